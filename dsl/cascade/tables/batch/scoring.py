"""One case, planned once and run over the rows of a table."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.decisions.actions import expected_payoffs, payoff_variables, payoffs_given
from cascade.decisions.standards import met_in
from cascade.engine.arithmetic import Array
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.outcomes import Outcomes, normalised
from cascade.inference.terms import open_answer, open_measurement
from cascade.inference.variants import Measurements, Variants
from cascade.model.declarations import Evidence, Finding
from cascade.tables.batch.cell_column import CellColumn, WholeTable
from cascade.tables.batch.counted_values import read_counts, with_totals
from cascade.tables.batch.entries import read_answers, read_parameter
from cascade.tables.batch.magnitudes import refuse_other_scales
from cascade.tables.batch.matching import Matching
from cascade.tables.batch.meanings import Meaning
from cascade.tables.batch.measurements import read_measurements
from cascade.tables.batch.missing_codes import Blanked, MissingCodes
from cascade.tables.batch.options import BatchOptions
from cascade.tables.batch.patterns import Patterns
from cascade.tables.batch.problems import Problems
from cascade.tables.batch.soundness import check_contrast, check_measurement, check_outcomes, check_parameters
from cascade.tables.batch.truths import Truths, read_scores, read_truths
from cascade.tables.io.amounts import Amounts
from cascade.tables.io.cells import BLANK

# Actions times situations times rows: 64 MB of floats.
PAYOFFS_IN_MEMORY = 2**23
# What rounding can leave of a log10 ratio that is really 0.
_ROUNDING = 1e-9


class Scores(NamedTuple):
    """The last axis is the rows. One that has a problem is nan or false throughout."""

    likelihoods: Array  # natural logarithms, by hypothesis
    ratios: Array  # log10, by other hypothesis
    contrasts: Array  # log10, by contrast
    posterior: Array | None  # natural logarithms
    met: Array  # by standard
    best: Array  # by action; true for all that tie
    truth: Truths | None
    existing: list[Amounts]  # the scores to compare with
    filled: dict[int, Array]  # by column, whether it gave anything
    problems: Problems
    blanked: Blanked

    @property
    def is_weightless(self) -> bool:
        """Whether there are ratios, and all of them are 1."""
        return bool((~np.isnan(self.ratios)).any() and not (np.abs(self.ratios) > _ROUNDING).any())


class Scorer:
    """`score` raises CaseError if the model is too dense with these columns."""

    def __init__(
        self, compiled: CompiledCase, matching: Matching, whole: WholeTable, options: BatchOptions
    ) -> None:
        self.compiled, self.case, self.matching = compiled, compiled.case, matching
        self._whole, self._options = whole, options
        self._missing = MissingCodes(matching.header, options)
        used = sorted(matching.used.items(), key=lambda each: each[1].kind != "known")
        items = {position: _as_evidence(meaning) for position, meaning in used if not meaning.parameter}
        self._steps = {position: step for step, position in enumerate(items, 1)}
        self._inquiry = Inquiry(extra=tuple(items.values()))
        self._patterns = Patterns(compiled, self._inquiry)
        self._contrast_patterns = [
            Patterns(CompiledCase.of(each), self._inquiry) for each in self.case.contrast_cases
        ]

    def score(self, cells: Callable[[int], pl.Series], problems: Problems) -> Scores:
        """`cells` takes a column's position. `problems` may already have some, and is added to."""

        blanked: Blanked = Counter()

        @cache
        def column_at(position: int) -> CellColumn:
            present, own = self._missing.blank(cells(position), position)
            blanked.update(own)
            options = self._options._replace(missing=self._missing.of(position))
            whole = self._whole
            has_plus, first_cells = partial(whole.has_plus, position), partial(whole.first_cells, position)
            return CellColumn(present, whole.decimal_mark, has_plus, first_cells, options, problems)

        case = self.case
        variants, filled = self._read(column_at, len(problems.rows))
        truth = None
        if self.matching.truth is not None:
            truth = read_truths(case, column_at(self.matching.truth), self.matching.truth_codes)
            truth.states[problems.is_unread] = BLANK
        if variants.count:
            check_parameters(case, variants, problems)
            for position, finding, measured in self._measured(variants):
                if position not in self.matching.extreme and not finding.is_count:
                    refuse_other_scales(finding, measured, variants, column_at(position))
            outcomes = self._patterns.outcomes(variants)
        else:
            outcomes = Outcomes(*np.zeros((len(Outcomes._fields), len(case.hypotheses), 0)))
        with np.errstate(all="ignore"):  # rows with a problem carry nan
            if np.isnan(outcomes.weights).any():
                for position, finding, measured in self._measured(variants):
                    check_measurement(finding, measured, variants, column_at(position))
            check_outcomes(case, outcomes, problems)
            best = self._best(variants, outcomes, problems)
            contrasts = self._contrasts(variants, problems)
            outcomes.weights[:, problems.rows] = contrasts[:, problems.rows] = np.nan
            likelihoods = outcomes.likelihoods
            met = [met_in(standard, outcomes) for standard in case.standards]
            posterior = None if case.priors == "none" else outcomes.posterior
        return Scores(
            likelihoods=likelihoods,
            ratios=outcomes.ratios,
            contrasts=contrasts,
            posterior=posterior,
            met=np.array(met, dtype=bool).reshape(len(met), variants.count),
            best=best & ~problems.rows,
            truth=truth,
            existing=[read_scores(column_at(each.position)) for each in self.matching.scores],
            filled={position: each & ~problems.is_unread for position, each in filled.items()},
            problems=problems,
            blanked=blanked,
        )

    def _read(self, column_at: Callable[[int], CellColumn], count: int) -> tuple[Variants, dict[int, Array]]:
        values, answers, measurements, filled, totals = {}, {}, {}, {}, []
        for position, meaning in self.matching.used.items():
            column = column_at(position)
            if meaning.parameter:
                values[meaning.parameter] = read_parameter(self.case, meaning.parameter, column)
            elif meaning.finding:
                if meaning.finding.is_count:
                    measured, own_totals = read_counts(meaning.finding, column)
                    totals.append((meaning.finding, own_totals))
                else:
                    measured = read_measurements(meaning.finding, column)
                measurements[self._steps[position]] = measured
                filled[position] = ~np.isnan(measured.values[0])
            elif meaning.variable is not None:
                answers[self._steps[position]] = states = read_answers(
                    self.case, meaning.variable, column, allows_extreme=position in self.matching.extreme
                )
                filled[position] = states >= 0
        variants = Variants(self.case, count, values, answers=answers, measurements=measurements)
        for finding, own_totals in totals:
            variants = with_totals(variants, finding, own_totals)
        return variants, filled

    def _contrasts(self, variants: Variants, problems: Problems) -> Array:
        found = np.empty((len(self.case.contrasts), variants.count))
        if not variants.count:
            return found
        for ratios, case, patterns in zip(
            found, self.case.contrast_cases, self._contrast_patterns, strict=True
        ):
            outcomes = patterns.outcomes(replace(variants, case=case))
            check_contrast(case.contrast_name, outcomes, problems)
            ratios[:] = outcomes.ratios[0]
        return found

    def _measured(self, variants: Variants) -> Iterator[tuple[int, Finding, Measurements]]:
        for position, meaning in self.matching.used.items():
            if meaning.finding:
                yield position, meaning.finding, variants.measurements[self._steps[position]]

    def _best(self, variants: Variants, outcomes: Outcomes, problems: Problems) -> Array:
        case = self.case
        if not (case.actions and variants.count):
            return np.zeros((len(case.actions), variants.count), dtype=bool)
        inquiry = self._inquiry._replace(over=payoff_variables(case))
        situations = math.prod(case.sizes[each] for each in (case.compared, *inquiry.over))
        width, found = max(1, PAYOFFS_IN_MEMORY // (len(case.actions) * situations)), []
        for first in range(0, variants.count, width):
            part, own = variants.part(slice(first, first + width)), outcomes.part(slice(first, first + width))
            joint = self.compiled.joint(inquiry, part) if inquiry.over else own.likelihoods
            weights = joint.reshape(len(joint), -1, part.count) + own.priors[:, None]
            payoffs = payoffs_given(self.compiled, inquiry, part).reshape(len(case.actions), situations, -1)
            found.append(expected_payoffs(payoffs, np.exp(normalised(weights.reshape(situations, -1)))))
        expected, is_best = (np.concatenate(parts, axis=1) for parts in zip(*found, strict=True))
        problems.in_rows(
            ~np.isfinite(expected).all(axis=0), "with this row's parameters, a payoff is not a number"
        )
        return is_best


def _as_evidence(meaning: Meaning) -> Evidence:
    if meaning.finding:
        return open_measurement(meaning.finding)
    assert meaning.variable is not None
    return open_answer(meaning.kind, meaning.name, meaning.span, meaning.variable)
