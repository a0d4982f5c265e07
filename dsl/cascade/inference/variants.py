"""Many variants of one case at once, a variant to a column: draws, a sweep, the rows of a table."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, REALS, Arithmetic, Array
from cascade.inference.terms import Term
from cascade.inference.valuations import natural_log, point_log
from cascade.model.case import Case
from cascade.model.densities import log_density
from cascade.model.quantities import OPERATIONS, Cell, Density, Domain, Number, Quantity

# What rounding can leave of a `rest` that is really 0.
_DUST = 4e-16


def as_float(value: Fraction) -> float:
    above, below = value.as_integer_ratio()
    try:
        return above / below
    except OverflowError:
        return math.inf if value > 0 else -math.inf


_Node = Quantity | tuple[Quantity, ...]
_USERS: WeakKeyDictionary[Case, dict[_Node, list[_Node]]] = WeakKeyDictionary()


def _users(case: Case) -> dict[_Node, list[_Node]]:
    """What is computed from each quantity, as far as that has limits. A closed row links its entries."""
    if case not in _USERS:
        users = _USERS[case] = defaultdict(list)
        waiting: list[Quantity] = [number for number in case.constrained if number.operands]
        seen = set(waiting)
        while waiting:
            user = waiting.pop()
            for operand in user.operands:
                users[operand].append(user)
                if operand not in seen:
                    seen.add(operand)
                    waiting.append(operand)
        for row in case.closed_rows:
            users[row] += row
            for entry in row:
                users[entry].append(row)
    return _USERS[case]


class Variants:
    """`values` gives some quantities another value in each column; all that follows from them changes too.

    In a row with no `rest`, the entries that a column leaves alone take up the change in proportion.
    `present` says, for some steps, in which columns that item of evidence counts.
    """

    def __init__(
        self, case: Case, count: int, values: Mapping[Any, Array], present: Mapping[int, Array] | None = None
    ) -> None:
        self.case = case
        self.count = count
        self.values = values
        self.present = present or {}

    def part(self, chosen: slice | Array) -> Self:
        count = len(range(self.count)[chosen]) if isinstance(chosen, slice) else len(chosen)
        values = {quantity: column[chosen] for quantity, column in self.values.items()}
        return type(self)(
            self.case, count, values, {step: mask[chosen] for step, mask in self.present.items()}
        )

    @cached_property
    def _affected(self) -> dict[_Node, None]:
        """The quantities and closed rows that follow from `values`, so that a few cost little in a large case."""
        found: dict[_Node, None] = dict.fromkeys(self.values)
        waiting, users = list(found), _users(self.case) if found else {}
        while waiting:
            fresh = [user for user in users.get(waiting.pop(), ()) if user not in found]
            found.update(dict.fromkeys(fresh))
            waiting += fresh
        return found

    @cached_property
    def _known(self) -> dict[Quantity, Array | None]:
        known: dict[Quantity, Array | None] = dict(self.values)
        rebalanced: dict[Quantity, Array | None] = {}
        for row in self._affected:
            if isinstance(row, tuple) and sum(self._compute(entry, known) is not None for entry in row):
                rebalanced.update(zip(row, _in_proportion(row, known), strict=True))
        return known | rebalanced

    def _compute(self, quantity: Quantity, known: dict[Quantity, Array | None]) -> Array | None:
        if quantity in known:
            return known[quantity]
        operands = [self._compute(operand, known) for operand in quantity.operands]
        result: Any = None
        if any(operand is not None for operand in operands):
            numbers = [
                as_float(q.value) if a is None else a
                for q, a in zip(quantity.operands, operands, strict=True)
            ]
            with np.errstate(all="ignore"):
                result = OPERATIONS[quantity.operator](*numbers) if quantity.operator else numbers[0]
            if quantity.operator == "rest" and len(numbers) > 1:
                result = np.where(np.abs(result) < _DUST * len(numbers), 0, result)
        known[quantity] = result
        return known[quantity]

    def varied(self, quantity: Quantity) -> Array | None:
        """None if it has its own exact value in every column."""
        return self._compute(quantity, self._known)

    def value(self, quantity: Quantity) -> Array | float:
        varied = self.varied(quantity)
        return as_float(quantity.value) if varied is None else varied

    def log(self, cell: Cell) -> Array | float:
        """nan in a column where the cell is negative."""
        if isinstance(cell, Density):
            if all(self.varied(number) is None for number in (*cell.arguments, *cell.measured)):
                return point_log(cell)
            arguments, measured = ([*map(self.value, numbers)] for numbers in (cell.arguments, cell.measured))
            return log_density(cell.family, cell.censoring, arguments, measured)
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
            if not (domain.holds(lowest) and domain.holds(highest) and highest < math.inf):
                found.append((number, ~(domain.holds(varied) & np.isfinite(varied))))
        return sorted(found, key=lambda each: each[0].span[1:])

    def table(self, term: Term, *, in_logs: bool) -> Sequence[Array | float] | Array:
        """A term's cells, each one number or one for every column."""
        cells = [
            self.value(c) if isinstance(c, Quantity) and not in_logs else self.log(c) for c in term.cells
        ]
        if term.step in self.present:
            return [np.where(self.present[term.step], cell, 0.0 if in_logs else 1.0) for cell in cells]
        return cells


def _in_proportion(row: Sequence[Quantity], known: Mapping[Quantity, Any]) -> Array:
    points = np.array([[as_float(entry.value)] for entry in row])
    entries = np.array(
        np.broadcast_arrays(*(p if known[e] is None else known[e] for e, p in zip(row, points, strict=True)))
    )
    still = entries == points
    left = 1 - np.where(still, 0, entries).sum(axis=0)
    left = np.where(np.abs(left) < _DUST * len(row), 0, left)
    # Entries that are all 0 have no proportions, and share alike.
    weights = np.where((points * still).sum(axis=0) > 0, points, 1) * still
    with np.errstate(invalid="ignore"):
        shared = np.where(still, weights / weights.sum(axis=0) * left, entries)
    return np.where(still.any(axis=0) | (np.abs(left) < 1e-9), shared, np.nan)


class InLogarithms:
    """The valuation that is always right."""

    arithmetic: Arithmetic = LOGARITHMS

    def __init__(self, columns: Variants) -> None:
        self._columns = columns

    def stack(self, terms: Sequence[Term]) -> Array:
        return _stacked([self._columns.table(term, in_logs=True) for term in terms], LOGARITHMS)


class InFloats:
    """The valuation that is several times faster, and right unless a result comes near underflow.

    No cell is above 1: a finding is divided by its largest, whose logarithm is kept in `scales` by step.
    """

    arithmetic: Arithmetic = REALS

    def __init__(self, columns: Variants) -> None:
        self._columns = columns
        self.scales: dict[int, Array] = {}

    def stack(self, terms: Sequence[Term]) -> Array:
        return _stacked([self._table(term) for term in terms], REALS)

    def _table(self, term: Term) -> Sequence[Array | float] | Array:
        if not term.step or term.table_of is not None:
            return self._columns.table(term, in_logs=False)
        logs = _stacked([self._columns.table(term, in_logs=True)], LOGARITHMS)[0]
        peak = logs.max(axis=0)
        self.scales[term.step] = np.where(np.isfinite(peak), peak, 0)
        scaled: Array = np.exp(logs - self.scales[term.step])
        return scaled


def _stacked(tables: Sequence[Sequence[Array | float] | Array], arithmetic: Arithmetic) -> Array:
    """As (term, cell, column). Where some terms vary, only their product is needed, so the others become one."""
    widths = [
        max([np.size(cell) for cell in table if isinstance(cell, np.ndarray)], default=1) for table in tables
    ]
    if (width := max(widths)) > 1 and widths.count(1) > 1:
        steady = _stacked(
            [table for table, each in zip(tables, widths, strict=True) if each == 1], arithmetic
        )
        tables = [
            arithmetic.product(steady),
            *(table for table, each in zip(tables, widths, strict=True) if each > 1),
        ]
    elif width == 1 and not any(isinstance(cell, np.ndarray) for table in tables for cell in table):
        return np.array(tables, dtype=float)[..., None]
    stack = np.empty((len(tables), len(tables[0]), width))
    for layer, table in zip(stack, tables, strict=True):
        for index, cell in enumerate(table):
            layer[index] = cell
    return stack
