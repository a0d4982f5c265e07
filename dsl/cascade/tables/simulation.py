"""Cases drawn from the model, given all that its file already holds, with the open questions answered."""

import math
from collections.abc import Iterator

import numpy as np
import polars as pl

from cascade.diagnostics.messages import fault
from cascade.engine.arithmetic import Array
from cascade.inference.beliefs import log_priors, normalised
from cascade.inference.evaluation import evaluate
from cascade.inference.network import Network
from cascade.inference.terms import Term, settled_by, terms_of
from cascade.inference.valuations import POINT_LOGARITHMS
from cascade.inference.variants import Variants, as_float
from cascade.model.case import Case, Finding
from cascade.model.quantities import ONE, Density
from cascade.tables.batch.matching import column_names
from cascade.tables.io.cells import plain_key
from cascade.text.phrases import listing

TRUTH = "truth"
CELLS_IN_BATCH = 2**21
# Measurements keep this many digits of their spread: readable, and too fine to move a ratio.
DIGITS = 5


class Simulation:
    """Raises CaseError if the file's own evidence is impossible. Inputs are taken at their best estimates."""

    def __init__(self, case: Case) -> None:
        evaluate(case)
        self.case = case
        self._awaited = [variable for variable, _ in case.awaited]
        self.header = [TRUTH, *(case.variables[each].name for each in self._awaited), *column_names(case)]
        spans = [
            *(case.variables[each].span for each in self._awaited),
            *(each.span for each in case.questions),
        ]
        taken = {TRUTH}
        for name, span in zip(self.header[1:], spans, strict=True):
            if plain_key(name) in taken:
                raise fault(
                    span, f"a simulated table already has a column '{name}'", "give this another name"
                )
            taken.add(plain_key(name))

        wanted = set(self._awaited)
        for question in case.questions:
            wanted.update(question.finding.rows.parents if question.finding else [question.variable or 0])
        # Written priors hold whatever is known, so they are set for each state of what the background rests on.
        causes = case.with_ancestors(item.variables[0] for item in case.known)
        self._first = tuple(sorted({case.compared, *causes.intersection(self._awaited)}))
        probes = [Term((variable,), [ONE] * case.sizes[variable]) for variable in wanted]
        self._network = Network(case, [*terms_of(case, wanted=wanted), *probes], self._first)
        self._tables = [
            table.values[..., 0] for table in self._network.tables(POINT_LOGARITHMS, keep_all=True)
        ]
        self._start = self._tables[-1]
        if case.priors != "model":
            background = Network(case, terms_of(case, (), wanted=self._first), self._first).log_weights(
                Variants(case, 1, {})
            )[..., 0]
            priors = log_priors(case, background)
            shape = [-1 if each == case.compared else 1 for each in self._first]
            self._start = (
                self._start
                - np.where(np.isfinite(background), background, 0)
                + (0 if priors is None else priors.reshape(shape))
            )

    @property
    def notes(self) -> list[str]:
        case, notes = self.case, []
        if case.priors == "none":
            notes.append("The case has no priors, so its hypotheses start out equally probable.")
        if self._awaited:
            names = listing(self.header[1 : 1 + len(self._awaited)], most=8)
            notes.append(f"With no numbers for {names}, every state starts out equally probable.")
        if case.evidence:
            notes.append("The cases are drawn given the evidence that the file already has.")
        if not case.questions:
            notes.append(
                "The case has no open questions; add 'ask' lines, or findings with no 'measured' line."
            )
        return notes

    def batches(self, count: int, seed: int) -> Iterator[pl.DataFrame]:
        case, random = self.case, np.random.default_rng(seed)
        size = max(1, CELLS_IN_BATCH // (len(case.variables) + 4 * len(self.header) + max(case.sizes)))
        for first in range(0, count, size):
            rows = min(size, count - first)
            states = self._world(random, rows)
            columns = [pl.Series([each.name for each in case.hypotheses]).gather(states[case.compared])]
            columns += [self._answers(variable, states) for variable in self._awaited]
            for question in case.questions:
                finding = question.finding
                columns.append(
                    _measurements(case, finding, states, random, rows)
                    if finding
                    else self._answers(question.variable or 0, states)
                )
            yield pl.DataFrame(dict(zip(self.header, columns, strict=True)))

    def _answers(self, variable: int, states: dict[int, Array]) -> pl.Series:
        subject = self.case.variables[variable]
        return pl.Series(("yes", "no") if subject.is_yes_no else subject.states).gather(states[variable])

    def _world(self, random: np.random.Generator, rows: int) -> dict[int, Array]:
        """Exact draws: the plan is walked backwards, and each variable drawn where it was summed out."""
        case, plan = self.case, self._network.plan
        states = {v: np.full(rows, state) for v, state in settled_by(case, case.known).items()}
        chances = np.exp(normalised(self._start.ravel()))
        drawn = random.choice(len(chances), rows, p=chances / chances.sum())
        states.update(zip(self._first, np.unravel_index(drawn, self._start.shape), strict=True))
        for move in reversed(plan.moves):
            if move.summed is None:
                continue
            states[move.summed] = np.arange(case.sizes[move.summed])[:, None]
            logs = random.gumbel(size=(case.sizes[move.summed], rows))  # the largest is then a fair draw
            for table in (move.left, move.right):
                if table is not None:
                    logs += self._tables[table][tuple(states[each] for each in plan.scopes[table])]
            states[move.summed] = logs.argmax(axis=0)
        return states


def _measurements(
    case: Case, finding: Finding, states: dict[int, Array], random: np.random.Generator, rows: int
) -> pl.Series:
    combination = np.zeros(rows, dtype=int)
    for parent in finding.rows.parents:
        combination = combination * case.sizes[parent] + states[parent]
    applies = np.array(finding.rows.choice)[combination]
    values, axes = np.zeros((2, rows)), 1
    for index, row in enumerate(finding.rows.rows):
        (density,) = row.cells
        assert isinstance(density, Density)
        at = np.flatnonzero(applies == index)
        drawn = _drawn(density, random, len(at))
        if not np.isfinite(drawn).all():
            raise fault(
                row.span, "this distribution is too wide or too narrow to draw from", "change its unit"
            )
        values[: (axes := len(drawn)), at] = drawn
    x, y = map(pl.Series, values)
    return x if axes == 1 else "(" + x.cast(pl.String) + ", " + y.cast(pl.String) + ")"


def _drawn(density: Density, random: np.random.Generator, count: int) -> Array:
    """As (axis, case)."""
    *centre, spread = (as_float(argument.value) for argument in density.arguments)
    noise = random.standard_normal((len(centre), count))
    with np.errstate(all="ignore"):
        if density.family == "lognormal":
            values = centre[0] * spread**noise
            grain = values * np.log(spread)
        else:
            grain = spread / math.sqrt(2 * math.log(2)) if density.family == "circular" else spread
            values = np.array(centre)[:, None] + grain * noise
        scale = 10.0 ** np.maximum(0, DIGITS - 1 - np.floor(np.log10(grain)))
        rounded: Array = np.round(values * scale) / scale
    return rounded
