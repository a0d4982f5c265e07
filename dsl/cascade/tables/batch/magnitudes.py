"""Measurements so far from all of a finding's distributions that they must be in another unit.

Standard deviations alone cannot tell: under a narrow normal, real values of a skewed marker lie 40 of them out. So a
value has to be far on the logarithmic scale as well, and some way off in sheer size.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.variants import Measurements, Variants
from cascade.model.declarations import Finding
from cascade.tables.batch.cell_column import CellColumn
from cascade.tables.batch.distances import Shape, ceps_away, shapes_of
from cascade.tables.batch.measurements import first_measurements
from cascade.tables.batch.missing_codes import FAR_FOR_A_CODE, refuse_likely_codes

# Where sizes mean nothing, as around 0 or on a map, only a very great distance counts.
MOST_DEVIATIONS = 200
# The median of fewer values may be one extreme case.
FEWEST_FOR_A_MEDIAN = 5


@np.errstate(all="ignore")
def refuse_other_scales(
    finding: Finding, measured: Measurements, variants: Variants, column: CellColumn
) -> None:
    def refuse(where: Array, complaint: str, powers: Array) -> None:
        unit = f", which is in {finding.unit}" if finding.unit else ""
        way_through = column.options.spelled("allow_extreme", column.cells.name)
        for power in np.unique(powers[where]).tolist():
            column.refuse(
                where & (powers == power),
                f"{complaint} too far from every distribution of '{finding.name}'{unit}; "
                f"check its unit{_fitting(power)}, or if it is real add {way_through}",
            )

    if len(measured.values) == 2:
        ceps = [ceps_away(density, measured.values, variants) for density in finding.densities]
        refuse(np.min(ceps, axis=0) > MOST_DEVIATIONS, "is", np.zeros(variants.count))
        return

    shapes = [shape for density in finding.densities for shape in shapes_of(density, variants)]
    values, sides = measured.values[0], measured.sides
    first = first_measurements(finding, column)
    is_odd = (sides == 0) & _beyond_all(shapes, values, _is_far_for_a_code)
    is_code = refuse_likely_codes(column, values, is_odd, first, f"every distribution of '{finding.name}'")
    values = np.where(is_code, np.nan, values)
    is_far = partial(_is_far_for_a_cell, is_exact=sides == 0, is_signed=bool((first < 0).any()))
    # A limit that leaves room for the distributions, such as `<` a high one, says nothing against them.
    points_away = sides * (values - shapes[0].centre) >= 0
    is_off = points_away & _beyond_all(shapes, values, is_far)
    if len(first) < FEWEST_FOR_A_MEDIAN:
        fits_by_thousands = np.isin(np.abs(_powers_to_fit(shapes, values)), (3, 6, 9))
        is_off |= (sides == 0) & fits_by_thousands & _beyond_all(shapes, values, _is_far_for_one_of_few)
    if is_off.any():
        refuse(is_off, "is", _powers_to_fit(shapes, values))

    if len(first) >= FEWEST_FOR_A_MEDIAN:
        median = np.median(first, keepdims=True)
        is_column_off = _beyond_all(shapes, median, _is_far_for_a_median)
        if is_column_off.any():
            powers = np.broadcast_to(_powers_to_fit(shapes, median), len(values))
            refuse(is_column_off & ~is_off & ~np.isnan(values), "is in a column whose median is", powers)


def _beyond_all(shapes: Sequence[Shape], values: Array, is_far: Callable[[Shape, Array], Array]) -> Array:
    """A value between two distributions is on their scale, however far from each."""
    is_below: Array = np.array([True])
    is_above = is_below
    for shape in shapes:
        far = is_far(shape, values)
        is_below = is_below & far & (values < shape.centre)
        is_above = is_above & far & (values > shape.centre)
    return is_below | is_above


def _is_far_for_a_cell(shape: Shape, values: Array, *, is_exact: Array, is_signed: bool) -> Array:
    factor, log_deviations, deviations = shape.distances(values)
    on_both_scales = np.minimum(log_deviations, deviations)
    # Fahrenheit for Celsius.
    is_far: Array = (factor > 2) & (on_both_scales > 15)
    # Milligrams for grams. A limit of detection may well be that small.
    is_far |= is_exact & (factor > 100) & (on_both_scales > 6)
    # 5 for 5,000 under a wide normal, which gives any small value a fair density. A signed quantity does pass by 0.
    if not is_signed:
        is_far |= is_exact & (factor > 300) & (log_deviations > 12)
    # 0 or -999 for "not measured".
    is_far |= shape.has_size & (values <= 0) & (deviations > 15)
    is_far |= ~shape.has_size & (deviations > MOST_DEVIATIONS)
    return is_far


def _is_far_for_one_of_few(shape: Shape, values: Array) -> Array:
    """No median can show their unit, and among so few cases a one-in-100,000 value is likelier to be a slip.

    Only a lognormal is believed so far out.
    """
    factor, log_deviations, _ = shape.distances(values)
    return (factor > 30) & (log_deviations > 4.3) & shape.is_lognormal


def _is_far_for_a_code(shape: Shape, values: Array) -> Array:
    """Less is needed of 999 than of any other number."""
    factor, log_deviations, deviations = shape.distances(values)
    return (factor > FAR_FOR_A_CODE) & (np.minimum(log_deviations, deviations) > 4)


def _is_far_for_a_median(shape: Shape, median: Array) -> Array:
    """Less is needed than for a cell, since extreme cases do not come row after row."""
    factor, log_deviations, _ = shape.distances(median)
    return (factor > 8) & (log_deviations > 6) | (factor > 100) & (log_deviations > 2)


def _powers_to_fit(shapes: Sequence[Shape], values: Array) -> Array:
    """The power of ten that brings each value near a distribution, or 0. Thousands are the likeliest."""
    exact = np.mean(np.broadcast_arrays(*(np.log10(shape.centre / values) for shape in shapes)), axis=0)
    powers = np.zeros(len(exact))
    for power in (np.round(exact), 3 * np.round(exact / 3)):
        fits = np.any([shape.distances(values * 10**power).log_deviations < 3 for shape in shapes], axis=0)
        powers = np.where(fits & (np.abs(power) <= 12), power, powers)
    return powers


def _fitting(power: float) -> str:
    operation = "multiplied" if power > 0 else "divided"
    return f" (it would fit if {operation} by {10 ** abs(int(power)):,})" if power else ""
