"""Many variants of one case at once, a variant to a column: draws, a sweep, the rows of a table."""

import math
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.floats import as_float, log_at_means, natural_log
from cascade.inference.rules import Rule
from cascade.inference.terms import Term
from cascade.model.case import Case
from cascade.model.distributions import Points
from cascade.model.functions import FUNCTIONS
from cascade.model.quantities import OPERATIONS, Cell, Density, Number, Quantity, numbers_in
from cascade.model.roles import Domain

# The operator of a cell that is 1 where its one operand is within its domain, and else 0.
IS_VALID = "is valid"
# What rounding can leave of a `rest` that is really 0, for each entry of its row.
_ROUNDING = 4e-16
# What it can leave of a total, or of a formula, that is really 1.
_NEARLY = 1e-12

# A term's cells, each one number or an array that ends in an axis of columns.
Cells = Sequence[Array | float] | Array


class Measurements(NamedTuple):
    values: Array  # as (dimension, column); nan where it was not measured
    sides: Array  # -1 below the value, 1 above it, 0 at it


@dataclass(frozen=True, eq=False)
class Variants:
    """To give a number `values` is to hold it at them: it is not integrated, and all that follows from it changes.

    In a row with no `rest`, the entries that are not moved take up the change in proportion.
    """

    case: Case
    count: int = 1
    values: Mapping[Number, Array] = field(default_factory=dict)
    # For a number that only some of the columns move, which those are.
    moved: Mapping[Number, Array] = field(default_factory=dict)
    # By step: in which columns that item counts; the state that each gives it, or -1; what each measured.
    present: Mapping[int, Array] = field(default_factory=dict)
    answers: Mapping[int, Array] = field(default_factory=dict)
    measurements: Mapping[int, Measurements] = field(default_factory=dict)
    # Unknowns at the nodes of their rules, each rule along an axis of its own.
    nodes: Mapping[Number, Points] = field(default_factory=dict)
    # In cells to a column. A run that would cost more settles for a larger error, even an infinite one.
    most_work: float = math.inf

    def part(self, chosen: slice | Array) -> "Variants":
        def cut(arrays: Mapping[Any, Array]) -> dict[Any, Array]:
            return {key: array[chosen] for key, array in arrays.items()}

        count = len(range(self.count)[chosen]) if isinstance(chosen, slice) else len(chosen)
        if count == self.count:
            return self
        measurements = {
            step: Measurements(each.values[:, chosen], each.sides[chosen])
            for step, each in self.measurements.items()
        }
        moved = {number: columns for number, columns in cut(self.moved).items() if columns.any()}
        values = {
            number: self.values[number] for number in self.values if number in moved or number in self.held
        }
        return Variants(
            self.case,
            count,
            cut(values),
            moved,
            cut(self.present),
            cut(self.answers),
            measurements,
            most_work=self.most_work,
        )

    def parts(self, width: int) -> "list[Variants]":
        return [self.part(slice(first, first + width)) for first in range(0, self.count, width)]

    def on_nodes(self, rules: Sequence[Rule]) -> "Variants":
        nodes = {}
        for axis, rule in enumerate(rules):
            shape = (-1, *[1] * (len(rules) - axis))
            for number, points in rule.points.items():
                values, complements = (each.reshape(shape) for each in points)
                if number in self.moved:
                    values = np.where(self.moved[number], self.values[number], values)
                    complements = np.where(self.moved[number], 1 - self.values[number], complements)
                nodes[number] = Points(values, complements)
        return replace(self, nodes=nodes) if nodes else self

    @property
    def is_as_written(self) -> bool:
        return not (self.values or self.nodes or self.present or self.answers or self.measurements)

    @cached_property
    def held(self) -> frozenset[Number]:
        """The numbers that have values in every column."""
        return frozenset(self.values.keys() - self.moved.keys())

    def affects(self, term: Term) -> bool:
        """Whether any column could give the term other cells than the case itself does."""
        if term.step in self.answers or term.step in self.measurements or term.step in self.present:
            return True
        return bool(self.values) and not self._affected.keys().isdisjoint(numbers_in(term.cells))

    @cached_property
    def _affected(self) -> dict[Hashable, None]:
        """The quantities and closed rows that follow from `values`, so that a few cost little in a large case."""
        found: dict[Hashable, None] = dict.fromkeys(self.values)
        waiting, dependents = list(found), self.case.dependents if found else {}
        while waiting:
            fresh = [each for each in dependents.get(waiting.pop(), ()) if each not in found]
            found.update(dict.fromkeys(fresh))
            waiting += fresh
        return found

    @cached_property
    def _known(self) -> dict[Quantity, Array | None]:
        known: dict[Quantity, Array | None] = {}
        known.update(self.values.items())
        rebalanced: dict[Quantity, Array | None] = {}
        for index in self._affected:
            if isinstance(index, int):
                row = self.case.closed_rows[index]
                rebalanced.update(
                    zip(row, self._in_proportion(row, dict(known) if self.nodes else known), strict=True)
                )
        known.update(rebalanced)
        known.update((number, points.values) for number, points in self.nodes.items())
        return known

    def _in_proportion(self, row: Sequence[Quantity], known: dict[Quantity, Array | None]) -> Array:
        """As (entry, column). A column in which every entry is moved, and they miss 1, is nan."""
        written = np.array([[as_float(entry.value)] for entry in row])
        entries, is_moved = written.repeat(self.count, axis=1), np.zeros((len(row), self.count), dtype=bool)
        for index, entry in enumerate(row):
            for number in numbers_in([entry]):
                if number in self.values:
                    entries[index] = self._compute(entry, known)
                    is_moved[index] |= self.moved.get(number, True)
        left = 1 - np.where(is_moved, entries, 0).sum(axis=0)
        left = np.where(np.abs(left) < _ROUNDING * len(row), 0, left)
        # Entries that are all 0 have no proportions, and share alike.
        weights = np.where((written * ~is_moved).sum(axis=0) > 0, written, 1) * ~is_moved
        with np.errstate(invalid="ignore"):
            balanced = np.where(is_moved, entries, weights / weights.sum(axis=0) * left)
        return np.where(~is_moved.all(axis=0) | (np.abs(left) < _NEARLY), balanced, np.nan)

    def _compute(self, quantity: Quantity, known: dict[Quantity, Array | None]) -> Array | None:
        if quantity in known:
            return known[quantity]
        if not quantity.operands:
            return None
        operands = [self._compute(operand, known) for operand in quantity.operands]
        result: Array | None = None
        if any(operand is not None for operand in operands):
            numbers = [
                as_float(operand.value) if varied is None else varied
                for operand, varied in zip(quantity.operands, operands, strict=True)
            ]
            result = self._applied(quantity, numbers)
        known[quantity] = result
        return result

    def _applied(self, quantity: Quantity, numbers: list[Any]) -> Any:
        if not quantity.operator:
            return numbers[0]
        if self.nodes and isinstance(whole := quantity.complement_of, Number) and whole in self.nodes:
            return self.nodes[whole].complements
        if quantity.operator == IS_VALID:
            (number,) = quantity.operands
            assert isinstance(number, Number)
            return _is_within(numbers[0], number.role.domain).astype(float)
        with np.errstate(all="ignore"):
            function = FUNCTIONS.get(quantity.operator)
            result = (function.in_floats if function else OPERATIONS[quantity.operator])(*numbers)
        if quantity.operator == "rest" and len(numbers) > 1:
            return np.where(np.abs(result) < _ROUNDING * len(numbers), 0, result)
        return result

    def varied(self, quantity: Quantity) -> Array | None:
        """None if it has its own exact value in every column."""
        return self._compute(quantity, self._known) if self.values or self.nodes else None

    def value(self, quantity: Quantity) -> Array | float:
        varied = self.varied(quantity)
        return as_float(quantity.value) if varied is None else varied

    def log(self, cell: Cell) -> Array | float:
        """nan in a column where the cell is negative."""
        if isinstance(cell, Density):
            if all(self.varied(number) is None for number in (*cell.arguments, *cell.measured)):
                return log_at_means(cell)
            arguments, measured = ([*map(self.value, numbers)] for numbers in (cell.arguments, cell.measured))
            return cell.family.log_density(cell.censoring, arguments, measured)
        varied = self.varied(cell)
        if varied is None:
            return natural_log(cell.value)
        with np.errstate(divide="ignore", invalid="ignore"):
            logs: Array = np.log(varied)
        return logs

    @cached_property
    def faults(self) -> list[tuple[Number, Array]]:
        """Each number that some columns take outside what it can be, with a mask of those columns."""
        found = []
        for number in self._affected:
            if not isinstance(number, Number) or (domain := number.role.domain) is Domain.ANY:
                continue
            if (varied := self.varied(number)) is None:
                continue
            lowest, highest = varied.min(), varied.max()
            if domain is Domain.COUNT or not (
                domain.holds(lowest) and domain.holds(highest) and highest < math.inf
            ):
                found.append((number, ~(domain.holds(varied) & np.isfinite(varied))))
        return sorted((each for each in found if each[1].any()), key=lambda each: each[0].span[1:])

    def cells(self, term: Term, *, in_logs: bool) -> Cells:
        """A density is always given as its logarithm."""
        cells: Cells
        if term.step in self.measurements:
            cells = [self._log_of_measured(cell, self.measurements[term.step]) for cell in term.cells]
        elif in_logs:
            cells = list(map(self.log, term.cells))
        else:
            cells = [
                self.value(cell) if isinstance(cell, Quantity) else self.log(cell) for cell in term.cells
            ]
        neutral = 0.0 if in_logs else 1.0
        if term.answers:
            cells = _chosen(cells, term.answers, self.answers[term.step], neutral)
        if term.step in self.present:
            return [np.where(self.present[term.step], cell, neutral) for cell in cells]
        return cells

    def _log_of_measured(self, cell: Cell, given: Measurements) -> Array | float:
        """nan where the measurement is too far off to compute."""
        if not isinstance(cell, Density):
            return self.log(cell)
        family, arguments, measured = cell.family, [*map(self.value, cell.arguments)], [*given.values]
        logs = family.log_density("", arguments, measured)
        for side, censoring in ((-1, "below"), (1, "above")):
            if (is_censored := given.sides == side).any():
                tails = family.log_density(censoring, arguments, [np.where(is_censored, measured[0], 0)])
                logs = np.where(is_censored, tails, logs)
        is_sound = family.is_sound(logs, measured)
        return np.where(np.isnan(measured[0]), 0.0, np.where(is_sound, logs, np.nan))


def _is_within(values: Array, domain: Domain) -> Array:
    if domain is Domain.PROBABILITY:
        return (values >= -_NEARLY) & (values <= 1 + _NEARLY)
    is_within: Array = domain.holds(values) & np.isfinite(values)
    return is_within


def _chosen(cells: Cells, answers: int, states: Array, neutral: float) -> Array:
    """For each combination of states, the cell for each column's answer. A state of -1 finds `neutral`."""
    is_varied = any(isinstance(cell, np.ndarray) for cell in cells)
    choices = np.array(np.broadcast_arrays(*cells)) if is_varied else np.array(cells)[:, None]
    choices = np.moveaxis(choices.reshape(-1, answers, *choices.shape[1:]), 1, -1)
    choices = np.concatenate([choices, np.full_like(choices[..., :1], neutral)], axis=-1)
    if choices.shape[-2] == 1:
        return choices[..., 0, :].take(states, axis=-1)
    return choices[..., np.arange(len(states)), states]
