"""A column of measurements -> values on the scale of its finding's distributions."""

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.floats import as_float
from cascade.inference.variants import Measurements
from cascade.model.declarations import Finding, Notation
from cascade.model.densities import ContinuousFamily
from cascade.tables.batch.cell_column import CellColumn, without_missing
from cascade.tables.io.amounts import Amounts, has_percent_sign, read_amounts, read_positions

NOT_A_NUMBER = "cannot be read as one number, such as 1250 or 1.25"
# A distribution gives a value beyond this many standard deviations about twice in a billion times.
FURTHEST_SCORE = 6.0


def read_measurements(finding: Finding, column: CellColumn) -> Measurements:
    if finding.densities[0].family.dimensions == 2:
        axes = read_positions(column.cells, column.decimal_mark)
        is_refused = column.refuse_unreadable(axes, "is not a position, such as (21, 64)")
    else:
        axes = [read_amounts(column.cells, column.decimal_mark, _unit_to_drop(finding))]
        is_refused = column.refuse_unreadable(axes, NOT_A_NUMBER)
        is_refused |= _refuse_unclear_percentages(finding, axes[0], column)
        is_refused |= _refuse_impossible(finding, axes[0], column)
    return Measurements(np.where(is_refused, np.nan, [axis.values for axis in axes]), axes[0].sides)


def first_measurements(finding: Finding, column: CellColumn) -> Array:
    """Those at the top of the whole table, which show the scale of the column. Limits of detection do not."""
    cells = without_missing(column.first_cells(), column.options.missing)
    amounts = read_amounts(cells, column.decimal_mark, _unit_to_drop(finding))
    measured: Array = amounts.values[~np.isnan(amounts.values) & (amounts.sides == 0)]
    return measured


def _unit_to_drop(finding: Finding) -> str:
    """Beside `mean 97%` a cell's 92% is 0.92, as in the file. Beside `mean 97` and `unit "%"` it is 92."""
    return "" if finding.unit == "%" and finding.notation is not Notation.PLAIN else finding.unit


def _refuse_unclear_percentages(finding: Finding, amounts: Amounts, column: CellColumn) -> Array:
    has_value = ~np.isnan(amounts.values)
    has_sign = has_percent_sign(column.cells) & has_value
    is_refused = np.zeros_like(has_sign)
    if finding.unit == "%" and finding.notation is Notation.UNCLEAR:
        is_refused = has_sign
        column.refuse(
            is_refused,
            f"has no certain scale, since some numbers of '{finding.name}' have a % sign and some do not; "
            "write them all one way",
        )
    elif finding.unit and "%" not in finding.unit and finding.notation is Notation.PLAIN:
        is_refused = has_sign
        column.refuse(is_refused, f"is a percentage, but '{finding.name}' is in {finding.unit}")

    may_be_percent = has_value if finding.unit == "%" or finding.notation is Notation.PERCENT else has_sign
    if may_be_percent.any():
        for factor, size in ((100, "small"), (1 / 100, "large")):
            is_off = may_be_percent & ~is_refused & _fits_only_if_scaled(finding, amounts.values, factor)
            column.refuse(
                is_off,
                f"is about 100 times too {size} for the distributions of '{finding.name}'; "
                "write it as the case writes their numbers, with or without the % sign",
            )
            is_refused = is_refused | is_off
    return is_refused


@np.errstate(all="ignore")
def _fits_only_if_scaled(finding: Finding, values: Array, factor: float) -> Array:
    """As 0.92 does beside `mean 97`. A value that is merely extreme is still nearer to the centres as it stands."""
    scores = np.array([-FURTHEST_SCORE, 0, FURTHEST_SCORE])
    lows, centres, highs = np.transpose(
        [
            each.family.at_scores([as_float(number.value) for number in each.arguments], scores)
            for each in finding.densities
            if isinstance(each.family, ContinuousFamily)
        ]
    )

    def fits(numbers: Array) -> Array:
        return np.asarray((lows.min() <= numbers) & (numbers <= highs.max()))

    sizes = np.abs(centres)
    is_far = np.abs(values) < sizes.min() / 10 if factor > 1 else np.abs(values) > sizes.max() * 10
    is_off: Array = is_far & ~fits(values) & fits(values * factor)
    return is_off


def _refuse_impossible(finding: Finding, amounts: Amounts, column: CellColumn) -> Array:
    """A laboratory's 0 means 'too little to detect'. Taken as exact, it would rule a hypothesis out for certain."""
    values, families = amounts.values, {density.family for density in finding.densities}
    excluded = [np.broadcast_to(family.excludes([values]), len(values)) for family in families]
    is_impossible = np.all(excluded, axis=0) | (np.any(excluded, axis=0) & (values == 0))
    is_refused: Array = is_impossible & (amounts.sides != 1)
    column.refuse(
        is_refused,
        "is impossible for a lognormal measurement, which is always above 0; "
        "if it was too low to detect, write the limit of detection, as in <1",
    )
    return is_refused
