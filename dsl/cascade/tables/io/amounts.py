"""Numbers as people type them: 0,5 and 12% and 1 in 1000, `<200`, and positions."""

import math
import re
from collections.abc import Sequence
from fractions import Fraction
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
from cascade.tables.io.cells import BLANKS, Holds, as_text, holds_in, plain_key

_NUMERAL = r"(?:\d[\d., ]{0,40}|[.,])?\d+(?:e[-+]?\d{1,4})?(?: ?(?:%|thousand|million|billion|trillion))?"
_AMOUNT = re.compile(rf"([-+]?) ?({_NUMERAL})(?: ?(/|in) ?({_NUMERAL}))?")
_EITHER_WAY = r"^[-+]?[1-9]\d{0,2},\d{3}$"
_POINT_EITHER_WAY = r"^[^\d.,]*[1-9]\d{0,2}\.\d{3}[^\d.,]*$"
_DECIMAL_COMMA = r"(?:^|[^\d.,])(?:0,\d+|\d{4,},\d+|\d+,(?:\d{1,2}|\d{4,}))(?:$|[^\d.,])"
_SIDES = {-1: r"(?i)^(?:<=?|≤|below|under|less than)\s*", 1: r"(?i)^(?:>=?|≥|above|over|more than)\s*"}
_NOWHERE = Span(text_file("", ""), 0, 0)


class Amounts(NamedTuple):
    """A cell that is neither blank nor has a value could not be read."""

    values: Array  # nan where there is none
    is_blank: Array
    sides: Array  # -1 for `<200`, 1 for `>4000`, else 0

    @property
    def is_unreadable(self) -> Array:
        unreadable: Array = np.isnan(self.values) & ~self.is_blank
        return unreadable


def exact_amount(text: str) -> Fraction | None:
    """By the rules for numerals in a .casc file."""
    match = (
        _AMOUNT.fullmatch(plain_key(text))
        if len(text) < 100 and not re.search("[²³¹⁰-⁹¼-¾⅐-⅞]", text)
        else None
    )
    if match is None:
        return None
    sign, above, joiner, below = match.groups()
    try:
        numbers = [
            read_numeral(Numeral(text=each, span=_NOWHERE), counting=joiner == "in").value
            for each in (above, below or "1")
        ]
        return numbers[0] / numbers[1] * (-1 if sign == "-" else 1)
    except (CaseError, ZeroDivisionError):
        return None


def read_amounts(column: pl.Series, holds: Holds | None = None, unit: str = "") -> Amounts:
    """1,250 is read only in a column with other decimal commas, and 1.250 only in one with none.

    A cell may end in `unit`.
    """
    sides = np.zeros(len(column), dtype=np.int8)
    if column.dtype.is_numeric():
        # By way of text, a single-precision 0.1 is the 0.1 that was meant.
        values = (as_text(column) if column.dtype == pl.Float32 else column).cast(pl.Float64).to_numpy()
        return Amounts(np.where(np.isinf(values), np.nan, values), np.isnan(values), sides)
    text = as_text(column).fill_null("")
    values = _plain(text)
    is_blank = (text == "").to_numpy().copy()
    odd = np.flatnonzero(np.isnan(values) & ~is_blank)
    # Where decimals have commas, the point of 1.250 may part thousands. That is so for the whole column.
    pointed = text.str.contains(_POINT_EITHER_WAY).to_numpy()
    is_unclear = pointed.any() and (holds or holds_in(text))(_DECIMAL_COMMA)
    if not len(odd):
        return Amounts(np.where(pointed & is_unclear, np.nan, values), is_blank, sides)

    cells = text[odd].str.strip_chars()
    is_blank[odd] = cells.str.to_lowercase().is_in(BLANKS).to_numpy()
    for side, sign in _SIDES.items():
        sides[odd[cells.str.contains(sign).to_numpy()]] = side
    cells = cells.str.replace("|".join(_SIDES.values()), "").str.strip_suffix(unit).str.strip_chars()
    is_doubtful = cells.str.contains(_EITHER_WAY)
    if is_doubtful.any() and (holds or holds_in(cells))(_DECIMAL_COMMA):
        is_doubtful = is_doubtful & False
    found = _plain(cells.zip_with(is_doubtful, cells.str.replace(",", ".", literal=True)))
    rest = np.flatnonzero(np.isnan(found))
    spelled = {each: _as_float(exact_amount(each)) for each in cells[rest].unique()}
    found[rest] = [spelled[each] for each in cells[rest]]
    values[odd] = found
    return Amounts(np.where(pointed & is_unclear, np.nan, values), is_blank, sides)


def read_positions(column: pl.Series) -> Sequence[Amounts]:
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
    axes = [parts[:, axis].fill_null(tight[:, axis]).fill_null(tight[:, axis + 2]) for axis in (0, 1)]
    return [
        Amounts(np.where(each.sides == 0, each.values, np.nan), is_blank, each.sides * 0)
        for each in map(read_amounts, axes)
    ]


def _plain(text: pl.Series) -> Array:
    """nan for all but ordinary decimals. A 0 with an exponent may have underflowed, and is read again exactly."""
    values: Array = text.cast(pl.Float64, strict=False).to_numpy().copy()
    small = np.flatnonzero(np.abs(values) < 1e-300)
    values[small[text[small].str.contains("[1-9]").to_numpy()]] = np.nan
    values[np.isinf(values)] = np.nan
    return values


def _as_float(value: Fraction | None) -> float:
    return as_float(value) if value is not None and (not value or 1e-300 < abs(value) < 1e300) else math.nan
