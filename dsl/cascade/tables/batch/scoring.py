"""One case, planned once and run over the rows of a table."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.decisions.payoffs import payoff_scope, payoff_table
from cascade.decisions.standards import ON_THE_EDGE, margin
from cascade.engine.arithmetic import Array
from cascade.inference.beliefs import normalised
from cascade.inference.network import Network
from cascade.inference.outcomes import Evaluator, Outcomes
from cascade.inference.terms import Term, terms_of
from cascade.model.case import Case
from cascade.model.quantities import ONE
from cascade.tables.batch.entries import read_answers, read_measurements, read_parameter, read_truth
from cascade.tables.batch.matching import Matching
from cascade.tables.batch.problems import Problems
from cascade.tables.batch.row_evidence import Answers, Measurements, RowColumns, stand_in
from cascade.tables.batch.soundness import check_outcomes, check_parameters
from cascade.tables.io.cells import Holds

# Expected payoffs this close, as a share of the largest payoff, are a tie.
TIE = 1e-12


class Scores(NamedTuple):
    """The last axis is the rows. One that has a problem is nan or false throughout."""

    likelihoods: Array  # natural logarithms, by hypothesis
    ratios: Array  # log10, by other hypothesis
    posterior: Array | None  # natural logarithms
    met: Array  # by standard
    best: Array  # by action; true for all that tie
    truth: Array | None  # the true hypothesis, or -1
    filled: dict[int, Array]  # by column, whether it gave anything
    problems: pl.Series


class Scorer:
    """Raises CaseError if the model is too dense with these columns."""

    def __init__(self, case: Case, matching: Matching) -> None:
        self.case, self.matching = case, matching
        # A table's parameters are like `--set`: a row that then misses 1 is refused, never rescaled.
        self._unbalanced = replace(case, closed_rows=())
        # What is known comes first, so that it has the same steps in the background's network.
        used = sorted(matching.used.items(), key=lambda each: each[1].kind != "known")
        items = {position: stand_in(meaning) for position, meaning in used if not meaning.parameter}
        self._steps = {position: step for step, position in enumerate(items, 1)}
        evidence = [*items.values(), *case.evidence]
        background = terms_of(case, [item for item in items.values() if item.kind == "known"])
        self._variants = Evaluator(Network(case, terms_of(case, evidence)), background)
        self._scope = scope = payoff_scope(case)
        probes = [Term((variable,), [ONE] * case.sizes[variable]) for variable in scope]
        self._joint = (
            Network(case, [*terms_of(case, evidence, wanted=scope), *probes], scope)
            if len(scope) > 1
            else None
        )

    def score(
        self,
        cells: Callable[[int], pl.Series],
        problems: Problems,
        holds: Callable[[int], Holds | None] = lambda _: None,
    ) -> Scores:
        """`cells` and `holds` take a column's position. `problems` may already have some, and is added to."""
        case = self.case
        columns, filled = self._read(cells, holds, problems, len(problems.rows))
        position = self.matching.truth
        truth = None if position is None else read_truth(case, cells(position), holds(position), problems)
        if columns.count:
            check_parameters(case, columns, problems)
            outcomes = self._variants.outcomes(columns)
        else:
            outcomes = Outcomes(*np.zeros((3, len(case.hypotheses), 0)))
        with np.errstate(all="ignore"):  # rows with a problem carry nan
            check_outcomes(case, outcomes, problems)
            best = self._best(columns, outcomes, problems)
            outcomes.weights[:, problems.rows] = np.nan
            likelihoods = outcomes.likelihoods
            met = [
                margin(standard, likelihoods, outcomes.priors) > ON_THE_EDGE for standard in case.standards
            ]
            posterior = None if case.priors == "none" else outcomes.posterior
        standards = np.array(met, dtype=bool).reshape(len(met), columns.count)
        return Scores(
            likelihoods,
            outcomes.ratios,
            posterior,
            standards,
            best & ~problems.rows,
            truth,
            filled,
            problems.column(),
        )

    def _read(
        self,
        cells: Callable[[int], pl.Series],
        holds: Callable[[int], Holds | None],
        problems: Problems,
        count: int,
    ) -> tuple[RowColumns, dict[int, Array]]:
        values, given, filled = {}, dict[int, Answers | Measurements](), {}
        for position, meaning in self.matching.used.items():
            source = cells(position), holds(position), problems
            if meaning.parameter:
                values[meaning.parameter] = read_parameter(meaning.parameter, *source)
            elif meaning.finding:
                given[self._steps[position]] = measured = read_measurements(meaning.finding, *source)
                filled[position] = ~np.isnan(measured.values[0])
            elif meaning.variable is not None:
                given[self._steps[position]] = answers = read_answers(self.case, meaning.variable, *source)
                filled[position] = answers.states >= 0
        return RowColumns(self._unbalanced, count, values, given=given), filled

    def _best(self, columns: RowColumns, outcomes: Outcomes, problems: Problems) -> Array:
        actions = len(self.case.actions)
        if not (actions and columns.count):
            return np.zeros((actions, columns.count), dtype=bool)
        width, expected, slack = (self._joint or self._variants.network).width, [], []
        for first in range(0, columns.count, width):
            chosen = slice(first, first + width)
            part = columns.part(chosen)
            chances = self._chances(part, Outcomes(*(each[:, chosen] for each in outcomes)))
            payoffs = payoff_table(self.case, self._scope, part.value).reshape(actions, len(chances), -1)
            expected.append((payoffs * chances).sum(axis=1))
            slack.append(TIE * (np.abs(payoffs) * chances).sum(axis=1).max(axis=0))
        worth = np.concatenate(expected, axis=1)
        problems.in_rows(
            ~np.isfinite(worth).all(axis=0), "with this row's parameters, a payoff is not a number"
        )
        best: Array = worth >= worth.max(axis=0) - np.concatenate(slack)
        return best

    def _chances(self, columns: RowColumns, outcomes: Outcomes) -> Array:
        """Of each combination of the things that payoffs depend on."""
        if self._joint is None:
            return np.exp(outcomes.posterior)
        shape = [len(outcomes.priors) if each == self.case.compared else 1 for each in self._scope]
        joint = self._joint.log_weights(columns) + (outcomes.priors - outcomes.background).reshape(*shape, -1)
        return np.exp(normalised(joint.reshape(-1, columns.count)))
