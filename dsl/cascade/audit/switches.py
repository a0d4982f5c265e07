"""The inputs that have ranges -> switches, each with the few settings at which a ratio could be extreme."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

import numpy as np

from cascade.audit.dependence import Dependence
from cascade.engine.arithmetic import Array
from cascade.inference.terms import Term
from cascade.inference.variants import Variants
from cascade.model.quantities import Number

MOST_INPUTS_IN_A_REPORT = 6
MOST_CELLS_OF_A_REPORT = 100
MOST_STATES_PROVED = 6
ORDERS_OF_A_LONG_ROW = 200
POINTS_ON_A_CURVE = 9


class Switch(NamedTuple):
    """Inputs that are set together: `settings` is (setting, input). If `is_complete`, an extreme lies at one."""

    inputs: tuple[Number, ...]
    settings: Array
    is_complete: bool


class Switches:
    def __init__(self, dependence: Dependence, ranges: dict[Number, tuple[float, float]]) -> None:
        self._dependence = dependence
        self._ranges = ranges
        self._rows = dependence.case.counted_rows

    def of(self, terms: Sequence[Term]) -> Iterator[Switch]:
        dependence, reports, loose = self._dependence, defaultdict(list), {}
        for term in terms:
            numbers = [number for number in dependence.inputs_in(term) if number in self._ranges]
            pattern = _pattern_of_a_report(term)
            is_free = all(number in dependence.simple and number not in self._rows for number in numbers)
            if pattern and is_free and 0 < len(numbers) <= MOST_INPUTS_IN_A_REPORT:
                reports[term.scope, pattern].append((term, numbers))
            else:
                loose.update(dict.fromkeys(self._rows.get(number, (number,)) for number in numbers))
        for (_, pattern), group in reports.items():
            yield self._of_reports(group, other_cell=max(pattern))
        for row in loose:
            is_simple = dependence.simple.issuperset(row)
            if len(row) > 1:
                yield self._of_counts(row, is_simple)
            else:
                settings = np.linspace(*self._ranges[row[0]], 2 if is_simple else POINTS_ON_A_CURVE)
                yield Switch(row, settings[:, None], is_simple)

    def _of_reports(self, group: Sequence[tuple[Term, list[Number]]], other_cell: int) -> Switch:
        """Every report at its weakest, and every one at its strongest."""
        corners = np.arange(2 ** max(len(numbers) for _, numbers in group))
        values = {
            number: np.array(self._ranges[number])[corners >> bit & 1]
            for _, numbers in group
            for bit, number in enumerate(numbers)
        }
        columns, settings = Variants(self._dependence.case, len(corners), values), []
        for term, numbers in group:
            weights = np.broadcast_to(
                columns.log(term.cells[0]) - columns.log(term.cells[other_cell]), corners.shape
            )
            chosen = [index_of_greatest(-weights), index_of_greatest(weights)]
            settings += [values[number][chosen] for number in numbers]
        return Switch(tuple(values), np.array(settings).T, not columns.faults)

    def _of_counts(self, row: tuple[Number, ...], is_simple: bool) -> Switch:
        """The corners of the rows that sum to 1 within each entry's limits: fill the entries up in every order."""
        low, high = np.array([self._ranges[number] for number in row]).T
        is_small, generator = len(row) <= MOST_STATES_PROVED, np.random.RandomState(0)
        if is_small:
            orders = np.array(list(permutations(range(len(row)))))
        else:
            orders = np.array([generator.permutation(len(row)) for _ in range(ORDERS_OF_A_LONG_ROW)])
        room = (high - low)[orders]
        added = np.clip(1 - low.sum() - (room.cumsum(axis=1) - room), 0, room)
        corners = low + np.take_along_axis(added, orders.argsort(axis=1), axis=1)
        corners = corners[np.unique(corners.round(13), axis=0, return_index=True)[1]]
        if is_simple:
            return Switch(row, corners, is_complete=is_small)
        centre = corners.mean(axis=0, keepdims=True)
        return Switch(row, np.concatenate([corners, (corners + centre) / 2, centre]), is_complete=False)


def _pattern_of_a_report(term: Term) -> tuple[int, ...] | None:
    """If it is evidence with just two different cells: for each cell, the place of the first that is the same."""
    if not term.step or len(term.cells) >= MOST_CELLS_OF_A_REPORT or len(set(term.cells)) != 2:
        return None
    return tuple(map(term.cells.index, term.cells))


def index_of_greatest(values: Array) -> int:
    return int(np.where(np.isnan(values), -np.inf, values).argmax())
