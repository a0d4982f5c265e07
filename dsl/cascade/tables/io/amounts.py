"""Numbers as people type them: 0,5 and 12% and 1 in 1000, `<200`, and positions."""

import math
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CaseError
from cascade.diagnostics.spans import Span
from cascade.engine.arithmetic import Array
from cascade.inference.floats import as_float
from cascade.syntax.decoding import text_file
from cascade.syntax.numerals import read_numeral
from cascade.syntax.tree import Numeral
from cascade.tables.io.cells import BLANKS, as_text, plain_key
from cascade.tables.io.decimal_mark import (
    APOSTROPHES,
    COMMA,
    EITHER_WAY,
    OTHER_MARK,
    POINT,
    UNSETTLED,
    forms_in,
    settled_mark,
)

# A longer cell is prose, and not worth the pattern's time.
LONGEST_AMOUNT = 100
_NUMERAL = r"(?:\d[\d., ]{0,40}|[.,])?\d+(?:e[-+]?\d{1,4})?(?: ?(?:%|thousand|million|billion|trillion))?"
_AMOUNT = re.compile(rf"([-+]?) ?({_NUMERAL})(?: ?(/|in) ?({_NUMERAL}))?")
_EITHER_WAY = rf"^[-+]?{EITHER_WAY}$"
# The same among other signs, as in 1/1.000 and 1.250%. It is no part of a longer number, and has no exponent.
_EITHER_WAY_WITHIN = re.compile(r"(?<![\d.,])(?<!\d )(?!0)(\d{1,3})([.,])(\d{3})(?![\d.,e]| \d)")
_PERCENTAGE = r"^([-+]?[0-9]+(?:[.,][0-9]+)?) ?%$"
_SWISS_THOUSANDS = rf"^[-+]?[1-9][0-9]{{0,2}}(?:[{APOSTROPHES}][0-9]{{3}})+(?:[.,][0-9]+)?$"
_SIDES = {-1: r"(?i)^(?:<=?|≤|below|under|less than)\s*", 1: r"(?i)^(?:>=?|≥|above|over|more than)\s*"}
# Folding would run these into the digits before them: 10² is not 102.
_RAISED_OR_PARTED = "[²³¹⁰-⁹¼-¾⅐-⅞]"
_NOWHERE = Span(text_file("", ""), 0, 0)


class Amounts(NamedTuple):
    """A cell that is neither blank nor has a value could not be read."""

    values: Array  # nan where there is none
    is_blank: Array
    sides: Array  # -1 for `<200`, 1 for `>4000`, else 0
    is_either_way: Array  # it has no value because the table's decimal mark is not settled

    @property
    def is_unreadable(self) -> Array:
        unreadable: Array = np.isnan(self.values) & ~self.is_blank
        return unreadable


def exact_amount(text: str) -> Fraction | None:
    """By the rules for numerals in a .casc file."""
    if len(text) >= LONGEST_AMOUNT or re.search(_RAISED_OR_PARTED, text):
        return None
    match = _AMOUNT.fullmatch(plain_key(text))
    if match is None:
        return None
    sign, above, joiner, below = match.groups()
    try:
        numerator, denominator = (
            read_numeral(Numeral(text=each, span=_NOWHERE), counting=joiner == "in").value
            for each in (above, below or "1")
        )
        return (-numerator if sign == "-" else numerator) / denominator
    except (CaseError, ZeroDivisionError):
        return None


def read_amounts(column: pl.Series, mark: str | Callable[[], str] | None = None, unit: str = "") -> Amounts:
    """A cell may end in `unit`. The table's decimal `mark` decides 1,250 and 1.250, and no other cell.

    It may be a function, which is called only if there is such a cell. With none, the column is the whole table.
    """
    sides, is_either_way = np.zeros(len(column), dtype=np.int8), np.zeros(len(column), dtype=bool)
    if column.dtype.is_numeric():
        # By way of text, a single-precision 0.1 is the 0.1 that was meant.
        values = (as_text(column) if column.dtype == pl.Float32 else column).cast(pl.Float64).to_numpy()
        return Amounts(np.where(np.isinf(values), np.nan, values), np.isnan(values), sides, is_either_way)

    @cache
    def table_mark() -> str:
        if mark is None:
            return settled_mark([forms_in(column)])
        return mark() if callable(mark) else mark

    text = as_text(column).fill_null("")
    values = _plain(text)
    is_blank = (text == "").to_numpy().copy()
    is_odd = np.isnan(values) & ~is_blank
    is_pointed = text.str.contains(_EITHER_WAY).to_numpy() & ~is_odd
    if is_pointed.any() and table_mark() != POINT:
        is_odd |= is_pointed
    if is_odd.any():
        odd = np.flatnonzero(is_odd)
        values[odd], is_blank[odd], sides[odd], is_either_way[odd] = _read_odd(text[odd], table_mark, unit)
    return Amounts(values, is_blank, sides, is_either_way)


def _read_odd(cells: pl.Series, mark: Callable[[], str], unit: str) -> Amounts:
    """The cells that are not ordinary decimals."""
    cells = cells.str.strip_chars()
    is_blank = cells.str.to_lowercase().is_in(BLANKS).to_numpy()
    sides = np.zeros(len(cells), dtype=np.int8)
    for side, sign in _SIDES.items():
        sides[cells.str.contains(sign).to_numpy()] = side
    cells = cells.str.replace("|".join(_SIDES.values()), "").str.strip_suffix(unit).str.strip_chars()
    if (is_swiss := cells.str.contains(_SWISS_THOUSANDS)).any():
        cells = cells.str.replace_all(f"[{APOSTROPHES}]", "").zip_with(is_swiss, cells)

    digits = cells.str.replace(_PERCENTAGE, "$1")
    is_percentage = digits != cells
    is_either_way = digits.str.contains(_EITHER_WAY).to_numpy().copy()
    if is_either_way.any() and mark() != UNSETTLED:
        ungrouped = digits.str.replace(OTHER_MARK[mark()], "", literal=True)
        digits = ungrouped.zip_with(pl.Series(is_either_way), digits)
        is_either_way[:] = False
    # With an exponent, 0.7% is the float nearest to 0.007, which division by 100 would miss.
    digits = (digits + "e-2").zip_with(is_percentage, digits)
    values = _plain(digits.str.replace(",", ".", literal=True))
    rest = np.flatnonzero(np.isnan(values) & ~is_blank)
    if len(rest):
        spellings = cells[rest].unique()
        read = [_read_spelled(each, mark) for each in spellings]
        codes = cells[rest].cast(pl.Enum(spellings)).to_physical().to_numpy()
        values[rest], is_either_way[rest] = (np.take(each, codes) for each in zip(*read, strict=True))
    return Amounts(np.where(is_either_way, np.nan, values), is_blank, sides, is_either_way)


def _read_spelled(cell: str, mark: Callable[[], str]) -> tuple[float, bool]:
    """Its value, and whether it could be read either way."""
    if re.search(_RAISED_OR_PARTED, cell):
        return math.nan, False
    text = plain_key(cell)
    # Beside `in` a number counts cases, so 1 in 8,000 has one reading.
    doubtful = [
        each for each in _EITHER_WAY_WITHIN.finditer(text) if not (each[2] == COMMA and " in " in text)
    ]
    if doubtful and mark() == UNSETTLED:
        return math.nan, exact_amount(_EITHER_WAY_WITHIN.sub(r"\1\3", text)) is not None
    for each in reversed(doubtful):
        whole, own, rest = each.groups()
        plain = f"{whole}.{rest}0" if own == mark() else whole + rest
        text = text[: each.start()] + plain + text[each.end() :]
    return _as_float(exact_amount(text)), False


def read_positions(column: pl.Series, mark: Callable[[], str] = lambda: UNSETTLED) -> Sequence[Amounts]:
    """The x and y of `(21, 64)`, `21; 64` or `21 64`. `21,64` could be one number, and is not read."""
    text = as_text(column).fill_null("").str.strip_chars()
    is_blank = text.str.to_lowercase().is_in(BLANKS).to_numpy()
    parts = text.str.extract_groups(
        r"^[(\[]?\s*(\S+?)(?:\s*;\s*|\s*,\s+|\s+)(\S+?)\s*[)\]]?$"
    ).struct.unnest()
    # Brackets, or decimal points, show that a bare comma parts two numbers.
    tight = text.str.extract_groups(
        r"^(?:[(\[]([-\d.]+),([-\d.]+)[)\]]|(-?\d+\.\d+),(-?\d+\.\d+))$"
    ).struct.unnest()
    is_parted_by_comma = (
        text.str.contains(r",\s") | tight.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
    )

    def read_axis(axis: int) -> Amounts:
        cells = parts[:, axis].fill_null(tight[:, axis]).fill_null(tight[:, axis + 2])
        values, _, sides, is_either_way = read_amounts(cells, mark)
        # Whoever parts two numbers by a comma writes decimal points, unless the table shows otherwise.
        plain = _plain(cells.fill_null(""))
        is_decimal = is_either_way & is_parted_by_comma.to_numpy() & ~np.isnan(plain)
        values = np.where(sides == 0, np.where(is_decimal, plain, values), np.nan)
        return Amounts(values, is_blank, np.zeros_like(sides), is_either_way & ~is_decimal)

    return [read_axis(0), read_axis(1)]


def has_percent_sign(cells: pl.Series) -> Array:
    return _has_sign(cells, "[%％]")


def includes_its_limit(cells: pl.Series) -> Array:
    """As `≤5` does, and `<5` does not."""
    return _has_sign(cells, "[<>＜＞][=＝]|[≤≥]")


def _has_sign(cells: pl.Series, pattern: str) -> Array:
    if cells.dtype.is_numeric():
        return np.zeros(len(cells), dtype=bool)
    return as_text(cells).str.contains(pattern).fill_null(False).to_numpy()


def within_limits(amounts: Amounts, cells: pl.Series) -> Array:
    """The values, with a limit such as `<5` as the nearest number that it leaves open."""
    if not amounts.sides.any():
        return amounts.values
    beyond = np.nextafter(amounts.values, np.where(amounts.sides < 0, -np.inf, np.inf))
    return np.where((amounts.sides == 0) | includes_its_limit(cells), amounts.values, beyond)


def _plain(text: pl.Series) -> Array:
    """nan for all but ordinary decimals. A 0 with an exponent may have underflowed, and is read again exactly."""
    values: Array = text.cast(pl.Float64, strict=False).to_numpy().copy()
    small = np.flatnonzero(np.abs(values) < 1e-300)
    values[small[text[small].str.contains("[1-9]").to_numpy()]] = np.nan
    values[np.isinf(values)] = np.nan
    return values


def _as_float(value: Fraction | None) -> float:
    return as_float(value) if value is not None and (not value or 1e-300 < abs(value) < 1e300) else math.nan
