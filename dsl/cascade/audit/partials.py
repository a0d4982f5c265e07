"""Each cell's slope in each input, by the chain rule, and whether the cell is linear in it."""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cascade.inference.floats import as_float
from cascade.model.functions import FUNCTIONS
from cascade.model.quantities import Cell, Density, Number, Quantity

_NONE: frozenset[Number] = frozenset()


class Partials(NamedTuple):
    """A quantity's slope in each input (for a density, its logarithm's), and those it is not linear in."""

    slopes: dict[Number, float]
    nonlinear: frozenset[Number]


_CONSTANT = Partials({}, _NONE)


class _ClosedRow:
    """With no `rest`, the entries that do not hold an input take up its change in proportion."""

    def __init__(self, entries: Sequence[Quantity], unbalanced: Callable[[Cell], Partials]) -> None:
        self.entries, self._unbalanced = entries, unbalanced

    @cached_property
    def _own(self) -> dict[Cell, Partials]:
        return {entry: self._unbalanced(entry) for entry in self.entries}

    @cached_property
    def _total(self) -> Partials:
        return _chain(list(self._own.values()), [1.0] * len(self._own))

    @cached_property
    def _others(self) -> dict[Number, tuple[int, float]]:
        """For each input, how many entries do not hold it, and what they add up to."""
        holders = defaultdict(list)
        for entry in self.entries:
            for number in self._own[entry].slopes:
                holders[number].append(entry.value)
        return {
            number: (len(self.entries) - len(own), as_float(1 - sum(own, Fraction(0))))
            for number, own in holders.items()
        }

    def partials(self, entry: Cell) -> Partials:
        assert isinstance(entry, Quantity)
        slopes, value, in_all = dict(self._own[entry].slopes), as_float(entry.value), []
        for number, change in self._total.slopes.items():
            count, share = self._others[number]
            if number not in slopes:
                slopes[number] = -change * (value / share if share else 1 / count)
            elif change and not count:
                in_all.append(number)
        return Partials(slopes, self._total.nonlinear.union(in_all))


class PartialsOfCells(dict[Cell, Partials]):
    """Each is worked out when it is first looked up. Numbers that are not among the `inputs` are constants."""

    def __init__(self, inputs: Collection[Number], closed_rows: Iterable[Sequence[Quantity]]) -> None:
        self._inputs = inputs
        self._row_of: dict[Cell, _ClosedRow] = {}
        for entries in closed_rows:
            self._row_of |= dict.fromkeys(entries, _ClosedRow(entries, self._unbalanced))

    def __missing__(self, cell: Cell) -> Partials:
        row = self._row_of.get(cell)
        found = self[cell] = row.partials(cell) if row else self._unbalanced(cell)
        return found

    def _unbalanced(self, cell: Cell) -> Partials:
        if isinstance(cell, Number) and cell in self._inputs:
            return Partials({cell: 1.0}, _NONE)
        if isinstance(cell, Density):
            numbers = (*cell.arguments, *cell.measured)
            values = [as_float(number.value) for number in numbers]
            weights = _density_slopes(cell, values[: len(cell.arguments)], values[len(cell.arguments) :])
            chained = _chain([self[number] for number in numbers], weights)
            return Partials(chained.slopes, frozenset(chained.slopes))
        if not cell.operands:
            return _CONSTANT
        if cell.operator == "rest" and len(cell.operands) == 1:  # half of all cells
            slopes, nonlinear = self[cell.operands[0]]
            return Partials({number: -slope for number, slope in slopes.items()}, nonlinear)
        parts = [self[operand] for operand in cell.operands]
        if not cell.operator:
            return parts[0]
        if cell.operator in ("rest", "negative", "sum"):
            return _chain(parts, [1.0 if cell.operator == "sum" else -1.0] * len(parts))
        if cell.operator in FUNCTIONS:
            slopes = _chain(parts, _function_slopes(cell)).slopes
            return Partials(slopes, frozenset(slopes))
        exact = _operator_slopes(cell.operator, cell.operands[0].value, cell.operands[1].value)
        slopes, nonlinear = _chain(parts, [as_float(Fraction(each)) for each in exact])
        left, right = (part.slopes.keys() for part in parts)
        made_nonlinear = {"*": left & right, "/": right, "^": left}.get(cell.operator, ())
        return Partials(slopes, nonlinear.union(made_nonlinear))


def _density_slopes(density: Density, arguments: list[float], measured: list[float]) -> list[float]:
    """nan where a float cannot tell the spread from none, as with a factor of 1.00000000000000000001."""
    try:
        return density.family.log_density_slopes(density.censoring, arguments, measured)
    except (ArithmeticError, ValueError):
        return [math.nan] * (len(arguments) + len(measured))


@np.errstate(all="ignore")
def _function_slopes(result: Quantity) -> list[float]:
    values = np.array([as_float(each.value) for each in (result, *result.operands)])
    return [float(each) for each in FUNCTIONS[result.operator].slopes(*values)]


def _operator_slopes(sign: str, left: Fraction, right: Fraction) -> tuple[Fraction | int, Fraction | int]:
    match sign:
        case "*":
            return right, left
        case "/":
            return 1 / right, -left / right**2
        case "^":
            return (right * left ** (int(right) - 1) if right else 0), 0
    return 1, 1 if sign == "+" else -1


def _chain(parts: Sequence[Partials], weights: Sequence[float]) -> Partials:
    slopes: dict[Number, float] = {}
    nonlinear = _NONE
    for part, weight in zip(parts, weights, strict=True):
        if part.nonlinear:
            nonlinear |= part.nonlinear
        for number, slope in part.slopes.items():
            slopes[number] = slopes.get(number, 0.0) + weight * slope
    return Partials(slopes, nonlinear)
