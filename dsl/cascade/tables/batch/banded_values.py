"""The column of an event with bands: a value as it was measured, or the name of a band."""

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.floats import as_float
from cascade.model.declarations import OFF_THE_SCALE, Bands, Event, Notation
from cascade.tables.batch.cell_column import CellColumn, without_missing
from cascade.tables.batch.missing_codes import FAR_FOR_A_CODE, refuse_likely_codes
from cascade.tables.io.amounts import (
    Amounts,
    has_percent_sign,
    read_amounts,
    within_limits,
)
from cascade.tables.io.cells import BLANK, Vocabulary
from cascade.text.phrases import listing


def read_bands(event: Event, states: tuple[str, ...], column: CellColumn, *, allows_extreme: bool) -> Array:
    """The band in each row, or -1."""
    assert event.bands
    unit = "" if event.unit == "%" and event.bands.notation is not Notation.PLAIN else event.unit
    amounts, vocabulary = read_amounts(column.cells, column.decimal_mark, unit), Vocabulary.of_states(states)
    has_value, named = ~np.isnan(amounts.values), np.full(len(column.cells), BLANK)
    first_cells = without_missing(column.first_cells(), column.options.missing).drop_nulls()
    could_all_be_names = bool((vocabulary.read(first_cells) >= BLANK).all())
    if could_all_be_names or amounts.is_unreadable.any():
        named = vocabulary.read(column.cells, column.has_plus)
    found = np.where(has_value, _band_of(event.bands, amounts, column), named)

    is_unread = amounts.is_unreadable & (named < 0)
    column.refuse_unreadable(
        [amounts._replace(is_blank=~is_unread)], f"is neither a number nor {listing(states, 'or', most=8)}"
    )
    if could_all_be_names:
        column.refuse(
            has_value & (named >= 0) & (named != found),
            f"could be a value or a code for a band; write {listing(states, 'or', most=8)}",
        )
    column.refuse(has_value & (found == BLANK), "could be in more than one band")
    _refuse_other_notations(event, event.bands, amounts, column)
    if not allows_extreme:
        _refuse_other_scales(
            event, event.bands, amounts, read_amounts(first_cells, column.decimal_mark, unit), column
        )
    return np.maximum(found, BLANK)


def _band_of(bands: Bands, amounts: Amounts, column: CellColumn) -> Array:
    values = within_limits(amounts, column.cells)
    found = np.zeros(len(values), dtype=int)
    for edge, has_its_edge in zip(map(as_float, bands.edges), bands.has_its_edge, strict=True):
        found += values > edge if has_its_edge else values >= edge
    return band_or_blank(found, amounts.sides, len(bands.edges))


def band_or_blank(bands: Array, sides: Array, highest: int) -> Array:
    """A limit such as `<5` has a band only if all that it leaves open is in that one, which is an outer one."""
    is_in_one = (sides == 0) | (bands == np.where(sides < 0, 0, highest))
    return np.where(is_in_one, bands, BLANK)


def _refuse_other_notations(event: Event, bands: Bands, amounts: Amounts, column: CellColumn) -> None:
    has_sign = has_percent_sign(column.cells)
    if bands.notation is Notation.PERCENT and max(bands.edges) <= 1:
        column.refuse(
            ~has_sign & (amounts.values > 1), f"has no % sign, but the bands of '{event.name}' have"
        )
    elif bands.notation is not Notation.PERCENT and (event.unit != "%" or bands.notation is Notation.UNCLEAR):
        column.refuse(has_sign, f"has a % sign, but the bands of '{event.name}' have none")


def _refuse_other_scales(
    event: Event, bands: Bands, amounts: Amounts, first: Amounts, column: CellColumn
) -> None:
    """The outer bands have no end, so they would take any code for 'not measured', and a column in any unit."""
    lowest, highest = as_float(bands.edges[0]), as_float(bands.edges[-1])
    is_far = (amounts.sides == 0) & (np.abs(amounts.values) > FAR_FOR_A_CODE * max(-lowest, highest))
    is_code = refuse_likely_codes(
        column, amounts.values, is_far, first.values, f"the bands of '{event.name}'"
    )
    if lowest <= 0:
        return
    values = np.where(is_code, np.nan, amounts.values)
    way_through = f"or if it is real add {column.options.spelled('allow_extreme', column.cells.name)}"
    column.refuse(values < 0, f"is below 0; if it means 'not measured' make it blank, {way_through}")
    unit = f", which are in {event.unit}" if event.unit else ""
    usual = first.values[(first.values > 0) & (first.sides == 0)]
    if len(usual) and not lowest / OFF_THE_SCALE < np.median(usual) < highest * OFF_THE_SCALE:
        column.refuse(
            values >= 0,
            f"is in a column whose median is far from the bands of '{event.name}'{unit}; check its unit, {way_through}",
        )
    else:
        # A single small value may be real, as near a limit of detection.
        column.refuse(
            values >= highest * OFF_THE_SCALE,
            f"is far above the bands of '{event.name}'{unit}; check its unit, {way_through}",
        )
