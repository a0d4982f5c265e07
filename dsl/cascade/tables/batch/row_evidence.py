"""The rows of a table on the engine's batch axis: each brings its own answers, measurements and parameters."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.terms import Term, restricted, settled_by
from cascade.inference.valuations import FURTHEST_LOG_DENSITY
from cascade.inference.variants import Variants
from cascade.model.case import Evidence, Proposition
from cascade.model.densities import log_density
from cascade.model.quantities import Cell, Density
from cascade.tables.batch.matching import Meaning


class Answers(NamedTuple):
    states: Array  # -1 where it was not asked


class Measurements(NamedTuple):
    values: Array  # as (axis, row); nan where it was not measured
    sides: Array  # -1 below the value, 1 above it, 0 at it


def stand_in(meaning: Meaning) -> Evidence:
    """Gives a column its place in the network. `RowColumns` then supplies the term's cells."""
    if meaning.finding:
        return Evidence(
            "finding", meaning.name, meaning.name, meaning.span, None, meaning.finding.rows.table()
        )
    assert meaning.variable is not None
    return Evidence(meaning.kind, meaning.name, meaning.name, meaning.span, Proposition(meaning.variable, 0))


class RowColumns(Variants):
    """`given` has what the rows say, by the step of its stand-in. Where a row says nothing, the term is 1."""

    def __init__(self, *arguments: Any, given: Mapping[int, Answers | Measurements] | None = None) -> None:
        super().__init__(*arguments)
        self.given = given or {}
        self._same_in_every_row: dict[tuple[object, ...], Array] = {}

    def part(self, chosen: slice | Array) -> Self:
        part = super().part(chosen)
        part.given = {
            step: type(each)(*(array[..., chosen] for array in each)) for step, each in self.given.items()
        }
        part._same_in_every_row = self._same_in_every_row
        return part

    def table(self, term: Term, *, in_logs: bool) -> Sequence[Array | float] | Array:
        given = self.given.get(term.step)
        if given is None:
            return super().table(term, in_logs=in_logs)
        if isinstance(given, Measurements):
            logs = np.array([self._density(cell, given) for cell in term.cells])
            return logs if in_logs else np.exp(logs)
        key = term.step, term.scope, term.table_of, in_logs
        if key not in self._same_in_every_row:
            choices, is_varied = self._choices(term, in_logs)
            choices = np.concatenate([choices, np.full_like(choices[:, :1], 0.0 if in_logs else 1.0)], axis=1)
            if is_varied:
                return choices[:, given.states, np.arange(self.count)]
            self._same_in_every_row[key] = choices[..., 0]
        return self._same_in_every_row[key].take(given.states, axis=1)

    def _choices(self, term: Term, in_logs: bool) -> tuple[Array, bool]:
        """The term's cells for each answer, as (cell, answer, row), and whether they depend on the row."""
        if term.table_of is None:  # the variable keeps its axis, because others depend on it
            is_it = np.eye(len(term.cells))[..., None]
            return np.where(is_it, 0.0, -np.inf) if in_logs else is_it, False
        table = self.case.tables[term.table_of]
        assert table
        settled = {
            v: state for v, state in settled_by(self.case, self.case.known).items() if v not in term.scope
        }
        cells = super().table(restricted(self.case, Term(*table), settled), in_logs=in_logs)
        is_varied = any(isinstance(cell, np.ndarray) for cell in cells)
        values = np.array(np.broadcast_arrays(*cells) if is_varied else cells)
        return values.reshape(len(term.cells), self.case.sizes[term.table_of], -1), is_varied

    def _density(self, cell: Cell, given: Measurements) -> Array:
        """nan where the measurement is too far off to compute."""
        assert isinstance(cell, Density)
        arguments, measured = [*map(self.value, cell.arguments)], [*given.values]
        logs: Any = log_density(cell.family, "", arguments, measured)
        for side, censoring in ((-1, "below"), (1, "above")):
            if (is_censored := given.sides == side).any():
                logs = np.where(is_censored, log_density(cell.family, censoring, arguments, measured), logs)
        is_sound = (np.abs(logs) < FURTHEST_LOG_DENSITY) | ((cell.family == "lognormal") & (measured[0] <= 0))
        return np.where(np.isnan(measured[0]), 0.0, np.where(is_sound, logs, np.nan))
