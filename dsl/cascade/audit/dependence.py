"""How each table depends on each input, and which values an input could validly take.

The likelihoods are linear in an input that one table uses linearly. That makes most of the audit exact.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.evaluation import Evaluation
from cascade.inference.gradients import Reverse, reverse
from cascade.inference.outcomes import Evaluator
from cascade.inference.terms import Term
from cascade.inference.variants import as_float
from cascade.model.densities import log_density_slopes
from cascade.model.quantities import Cell, Density, Domain, Number, Quantity, inputs_of

_ENDS = {
    Domain.PROBABILITY: (0.0, 1.0),
    Domain.NOT_NEGATIVE: (0.0, math.inf),
    Domain.POSITIVE: (0.0, math.inf),
    Domain.ANY: (-math.inf, math.inf),
    Domain.ABOVE_ONE: (1.0, math.inf),
}
_NONE: frozenset[Number] = frozenset()


class Partials(NamedTuple):
    """A quantity's slope in each input (for a density, its logarithm's), and those it is not linear in."""

    slopes: dict[Number, float]
    curved: frozenset[Number]


_CONSTANT = Partials({}, _NONE)


class Dependence:
    def __init__(self, evaluation: Evaluation) -> None:
        case = self.case = evaluation.case
        self.evaluation = evaluation
        self.variants = Evaluator(evaluation.network)
        self.priors = tuple(hypothesis.prior for hypothesis in case.hypotheses if hypothesis.prior)
        self.inputs = [number for number in inputs_of(case.weighed_numbers) if number not in case.held]
        self.position = {number: index for index, number in enumerate(self.inputs)}
        self.values = np.array([as_float(number.value) for number in self.inputs])
        self._partials: dict[Cell, Partials] = {
            number: Partials({number: 1.0}, _NONE) for number in self.inputs
        }
        for row in case.closed_rows:
            self._balance(row)

        self.uses: dict[Number, int] = {}
        self.curved: set[Number] = set()
        self.in_background: set[Number] = set()
        self.in_prior: dict[Number, Sequence[Cell]] = {}
        self._note(self.priors, is_prior=True)
        for term in evaluation.network.terms:
            self._note(term.cells, is_prior=self._is_prior(term))
        for term in self.variants.background.terms:
            if not self._is_prior(term):
                self.in_background.update(self.inputs_in(term))
        self.valid = self._valid_ranges()

    @cached_property
    def reverse(self) -> Reverse:
        return reverse(self.evaluation.network)

    def _is_prior(self, term: Term) -> bool:
        """Under `compare`, a table over the hypotheses alone is their prior, and cancels from the ratio."""
        return self.case.priors == "model" and not term.step and term.scope == (self.case.compared,)

    def inputs_in(self, term: Term) -> list[Number]:
        return list({number: None for cell in term.cells for number in self.partials(cell).slopes})

    def is_multilinear(self, number: Number) -> bool:
        """P(evidence, K, H) and P(K, H) are each linear in it."""
        return self.uses.get(number, 0) <= 1 and number not in self.curved

    def is_simple(self, number: Number) -> bool:
        """The likelihoods themselves are linear in it, or the priors are."""
        return self.is_multilinear(number) and number not in self.in_background

    def _note(self, cells: Sequence[Cell], *, is_prior: bool = False) -> None:
        used: set[Number] = set()
        for slopes, curved in map(self.partials, cells):
            used.update(slopes)
            if curved:
                self.curved |= curved
        for number in used:
            self.uses[number] = self.uses.get(number, 0) + 1
        if is_prior:
            self.in_prior.update(dict.fromkeys(used, cells))

    def partials(self, cell: Cell) -> Partials:
        found = self._partials.get(cell)
        if found is None:
            found = self._partials[cell] = self._differentiate(cell)
        return found

    def _differentiate(self, cell: Cell) -> Partials:
        if isinstance(cell, Density):
            numbers = (*cell.arguments, *cell.measured)
            values = [as_float(number.value) for number in numbers]
            chained = _chain(
                list(map(self.partials, numbers)), log_density_slopes(cell.family, cell.censoring, values)
            )
            return Partials(chained.slopes, frozenset(chained.slopes))
        if not cell.operands:
            return _CONSTANT
        if cell.operator == "rest" and len(cell.operands) == 1:  # half of all cells
            slopes, curved = self.partials(cell.operands[0])
            return Partials({number: -slope for number, slope in slopes.items()}, curved)
        parts = list(map(self.partials, cell.operands))
        if not cell.operator:
            return parts[0]
        if cell.operator in ("rest", "negative"):
            return _chain(parts, [-1.0] * len(parts))
        weights = _operator_slopes(cell.operator, cell.operands[0].value, cell.operands[1].value)
        slopes, curved = _chain(parts, [as_float(Fraction(weight)) for weight in weights])
        left, right = (part.slopes.keys() for part in parts)
        return Partials(
            slopes, curved.union({"*": left & right, "/": right, "^": left}.get(cell.operator, ()))
        )

    def _balance(self, row: Sequence[Quantity]) -> None:
        """With no `rest`, the entries that do not hold an input take up its change in proportion."""
        own = list(map(self.partials, row))
        slopes, values = [dict(each.slopes) for each in own], [as_float(entry.value) for entry in row]
        total = _chain(own, [1.0] * len(row))
        for number, change in total.slopes.items():
            others = [index for index, each in enumerate(own) if number not in each.slopes]
            share = math.fsum([values[index] for index in others])
            for index in others:
                slopes[index][number] = -change * (values[index] / share if share else 1 / len(others))
        curved = total.curved.union(
            number
            for number, change in total.slopes.items()
            if change and all(number in e.slopes for e in own)
        )
        self._partials.update(
            (entry, Partials(each, curved)) for entry, each in zip(row, slopes, strict=True)
        )

    def _valid_ranges(self) -> Array:
        """As (end, input), from the limits that are linear in an input. Others show as invalid columns in a search."""
        ranges = [_ENDS[number.role.domain] for number in self.inputs]
        for number in self.case.constrained:
            slopes, curved = self.partials(number) if number.operands else _CONSTANT
            for source, slope in slopes.items():
                if slope and math.isfinite(slope) and source not in curved:
                    value, index = as_float(number.value), self.position[source]
                    ends = (
                        _tidy(float(self.values[index]), (end - value) / slope)
                        for end in _ENDS[number.role.domain]
                    )
                    first, last = sorted(ends)
                    ranges[index] = max(ranges[index][0], first), min(ranges[index][1], last)
        return np.array(ranges).reshape(-1, 2).T

    def valid_range(self, number: Number) -> list[float]:
        ends: list[float] = self.valid[:, self.position[number]].tolist()
        return ends


def _tidy(start: float, change: float) -> float:
    """Their sum, without the rounding that would leave a limit of 1 at 0.9999999999999999."""
    end = start + change
    nearest = round(end) if math.isfinite(end) else end
    return float(nearest) if abs(end - nearest) <= 4e-16 * abs(start) + 4e-16 * abs(change) else end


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
    curved = _NONE
    for part, weight in zip(parts, weights, strict=True):
        if part.curved:
            curved |= part.curved
        for number, slope in part.slopes.items():
            slopes[number] = slopes.get(number, 0.0) + weight * slope
    return Partials(slopes, curved)
