"""A case's cells as numbers of one arithmetic or another."""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Protocol

import numpy as np

from cascade.diagnostics.messages import fault
from cascade.engine.arithmetic import LOGARITHMS, OBJECTS, Arithmetic, Array
from cascade.inference.terms import Term
from cascade.model.densities import log_density
from cascade.model.quantities import Cell, Density, Number, Quantity

# Past this, a float's logarithm leaves fewer than six digits for the rest of the evidence.
FURTHEST_LOG_DENSITY = 1e10


class Valuation(Protocol):
    arithmetic: Arithmetic

    def stack(self, terms: Sequence[Term]) -> Array:
        """Terms of one scope -> an array of (term, cell, column)."""


def natural_log(value: Fraction) -> float:
    """Right far outside the range of a float too."""
    above, below = value.as_integer_ratio()
    if not above:
        return -math.inf
    shift = above.bit_length() - below.bit_length()
    if -1000 < shift < 1000:
        return math.log(above / below)
    return math.log((above << max(0, -shift)) / (below << max(0, shift))) + shift * math.log(2)


class PointLogarithms:
    arithmetic: Arithmetic = LOGARITHMS

    def stack(self, terms: Sequence[Term]) -> Array:
        logs = [point_log(cell) for term in terms for cell in term.cells]
        return np.array(logs).reshape(len(terms), -1, 1)


def point_log(cell: Cell) -> float:
    return _point_density(cell) if isinstance(cell, Density) else natural_log(cell.value)


@lru_cache(maxsize=2**15)
def _point_density(density: Density) -> float:
    family, arguments, measured, censoring = density
    value = float(log_density(family, censoring, [*map(_as_float, arguments)], [*map(_as_float, measured)]))
    truly_zero = family == "lognormal" and measured[0].value <= 0
    if not (abs(value) < FURTHEST_LOG_DENSITY or truly_zero):
        raise fault(
            arguments[0].span,
            "the measurement is too far from this distribution to compute its density",
            "check that the measurement and the distribution are in the same unit",
        )
    return value


def _as_float(number: Number) -> float:
    if number.value and not 1e-100 < abs(number.value) < 1e100:
        raise fault(number.span, "this is out of range for a measurement", "keep it within 1e-100 to 1e100")
    return float(number.value)


class WholeNumbers:
    """Exact. Each term is scaled to integers, which multiplies every hypothesis alike and so cancels."""

    arithmetic: Arithmetic = OBJECTS

    def stack(self, terms: Sequence[Term]) -> Array:
        whole = []
        for term in terms:
            ratios = [cell.value.as_integer_ratio() for cell in term.cells if isinstance(cell, Quantity)]
            common = math.lcm(*[below for _, below in ratios])
            whole += [above * (common // below) for above, below in ratios]
        return np.array(whole, dtype=object).reshape(len(terms), -1, 1)


def exact_values(cells: Sequence[Cell]) -> list[Fraction]:
    return [cell.value for cell in cells if isinstance(cell, Quantity)]


def exact_bits(terms: Sequence[Term]) -> int:
    """A bound on the length of the integers that an exact run makes."""
    bits = 0
    for term in terms:
        bits += sum(
            map(int.bit_length, {cell.value.denominator for cell in term.cells if isinstance(cell, Quantity)})
        )
        if term.step and term.table_of is None:
            bits += int(max(exact_values(term.cells), default=0)).bit_length()
    return bits


POINT_LOGARITHMS = PointLogarithms()
WHOLE_NUMBERS = WholeNumbers()
