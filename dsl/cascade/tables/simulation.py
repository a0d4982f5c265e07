"""Cases drawn from the model, given all that its file already holds, with the open questions answered."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from cascade.diagnostics.messages import fault
from cascade.engine.arithmetic import Array
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate
from cascade.inference.variants import Variants
from cascade.inference.worlds import Worlds
from cascade.model.case import Case
from cascade.model.declarations import Finding, Question
from cascade.model.densities import ContinuousFamily
from cascade.model.quantities import Density
from cascade.tables.batch.meanings import column_names, meanings
from cascade.tables.io.cells import plain_key
from cascade.text.phrases import listing

TRUTH = "truth"
# It bounds the memory. A seed gives other cases if this is changed.
CELLS_IN_BATCH = 2**21
# Measurements keep this many digits of their spread: readable, and too fine to move a ratio.
DIGITS = 5


class Simulation:
    """Each case has its own values of the uncertain numbers. Raises CaseError if the file's evidence is impossible."""

    def __init__(self, case: Case) -> None:
        compiled = CompiledCase(case)
        evaluate(compiled)
        self.case = case
        self._awaited = [variable for variable, _ in case.awaited]
        self._events = [*self._awaited, *([] if case.questions else _open_effects(case))]
        self.header = [TRUTH, *(case.variables[each].name for each in self._events), *column_names(case)]
        spans = [
            *(case.variables[each].span for each in self._events),
            *(each.span for each in case.questions),
        ]
        taken = {TRUTH}
        for name, span in zip(self.header[1:], spans, strict=True):
            if plain_key(name) in taken:
                raise fault(
                    span, f"a simulated table already has a column '{name}'", "give this another name"
                )
            taken.add(plain_key(name))

        wanted = set(self._events)
        for question in case.questions:
            wanted.update(question.finding.rows.parents if question.finding else [_answered(question)])
        causes = case.with_ancestors(item.variables[0] for item in case.known)
        open_findings = [question.finding for question in case.questions if question.finding]
        arguments = [
            each for finding in open_findings for density in finding.densities for each in density.arguments
        ]
        self._worlds = Worlds(compiled, wanted, sorted(causes.intersection(self._awaited)), arguments)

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
        if not case.questions and self._events != self._awaited:
            notes.append(
                "The case has no open questions, so the columns are the events that nothing else depends on."
            )
        elif not case.questions:
            notes.append(
                "The case has no open questions; add 'ask' lines, or findings with no 'measured' line."
            )
        return notes

    def batches(self, count: int, seed: int) -> Iterator[pl.DataFrame]:
        case, random = self.case, np.random.default_rng(seed)
        size = max(
            1, CELLS_IN_BATCH // (len(case.variables) + 4 * len(self.header) + self._worlds.most_states)
        )
        for first in range(0, count, size):
            rows = min(size, count - first)
            states, variants = self._worlds.draw(random, rows)
            columns = [pl.Series(list(case.hypothesis_names)).gather(states[case.compared])]
            columns += [self._answers(variable, states) for variable in self._events]
            for question in case.questions:
                finding = question.finding
                columns.append(
                    _measurements(finding, states, variants, random)
                    if finding
                    else self._answers(_answered(question), states)
                )
            yield pl.DataFrame(dict(zip(self.header, columns, strict=True)))

    def _answers(self, variable: int, states: dict[int, Array]) -> pl.Series:
        subject = self.case.variables[variable]
        return pl.Series(("yes", "no") if subject.is_yes_no else subject.states).gather(states[variable])


def _answered(question: Question) -> int:
    """The variable of one that is not a measurement."""
    assert question.variable is not None
    return question.variable


def _open_effects(case: Case) -> list[int]:
    """The events that `batch` would weigh, and that are last in their chains: symptoms rather than diseases."""
    causes = {parent for parents in case.parents for parent in parents}
    causes.update(parent for finding in case.findings for parent in finding.rows.parents)
    # What a contrast is about is part of the truth, so a column for it would give the answer away.
    causes.update(variable for contrast in case.contrasts for variable in contrast.table.scope)
    weighed = [meaning.variable for _, meaning in meanings(case) if meaning.kind == "observed"]
    return [each for each in dict.fromkeys(weighed) if each is not None and each not in causes]


def _measurements(
    finding: Finding, states: dict[int, Array], variants: Variants, random: np.random.Generator
) -> pl.Series:
    combinations = np.broadcast_to(variants.case.combination_of(finding.rows.parents, states), variants.count)
    applies = np.array(finding.rows.choice)[combinations]
    values = np.zeros((finding.densities[0].family.dimensions, variants.count))
    for index, (row, density) in enumerate(zip(finding.rows.rows, finding.densities, strict=True)):
        at = np.flatnonzero(applies == index)
        try:
            values[:, at] = _drawn(density, variants.part(at), random)
        except ValueError:  # numpy draws no count that 64 bits could not hold
            values[:, at] = np.nan
        if not np.isfinite(values[:, at]).all():
            raise fault(
                row.span, "this distribution is too wide or too narrow to draw from", "change its unit"
            )
    if len(values) == 2:
        x, y = (pl.Series(axis).cast(pl.String) for axis in values)
        return "(" + x + ", " + y + ")"
    return pl.Series(values[0].astype(int) if finding.is_count else values[0])


@np.errstate(all="ignore")
def _drawn(density: Density, variants: Variants, random: np.random.Generator) -> Array:
    """As (dimension, case)."""
    family, arguments = density.family, list(map(variants.value, density.arguments))
    values = family.draws(arguments, random, variants.count)
    if not isinstance(family, ContinuousFamily):
        return values
    scale = 10.0 ** np.maximum(0, DIGITS - 1 - np.floor(np.log10(family.grain(arguments, values))))
    rounded: Array = np.round(values * scale) / scale
    return np.where(rounded == 0, values, rounded)  # `batch` takes a 0 for a reading too low to detect
