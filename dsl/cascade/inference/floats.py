"""Exact values and densities as floats, or as logarithms where a float has no room for them."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from cascade.diagnostics.messages import fault
from cascade.engine.arithmetic import Array
from cascade.model.quantities import Cell, Density, Number


def as_float(value: Fraction) -> float:
    above, below = value.as_integer_ratio()
    try:
        return above / below
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def natural_log(value: Fraction) -> float:
    """Right far outside the range of a float too."""
    above, below = value.as_integer_ratio()
    if not above:
        return -math.inf
    shift = above.bit_length() - below.bit_length()
    if -1000 < shift < 1000:
        return math.log(above / below)
    return math.log((above << max(0, -shift)) / (below << max(0, shift))) + shift * math.log(2)


def natural_logs(values: Sequence[Fraction]) -> Array:
    """The same for many values, of which few are near the ends of that range."""
    floats = np.array(list(map(as_float, values)))
    is_ordinary = (floats > 1e-300) & (floats < 1e300)
    logs: Array = np.log(np.where(is_ordinary, floats, 1))
    for index in np.flatnonzero(~is_ordinary).tolist():
        logs[index] = natural_log(values[index])
    return logs


def log_at_means(cell: Cell) -> float:
    """Raises CaseError for a density that floats cannot give."""
    if not isinstance(cell, Density):
        return natural_log(cell.value)
    arguments, measured = [*map(_in_range, cell.arguments)], [*map(_in_range, cell.measured)]
    value = float(cell.family.log_density(cell.censoring, arguments, measured))
    if not cell.family.is_sound(value, measured):
        raise fault(
            cell.arguments[0].span,
            "the measurement is too far from this distribution to compute its density",
            "check that the measurement and the distribution are in the same unit",
        )
    return value


def _in_range(number: Number) -> float:
    if number.value and not 1e-100 < abs(as_float(number.value)) < 1e100:
        raise fault(number.span, "this is out of range for a measurement", "keep it within 1e-100 to 1e100")
    return float(number.value)
