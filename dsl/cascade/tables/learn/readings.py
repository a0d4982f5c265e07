"""A column's cells -> measurements or words, by the readers that `batch` will use on new rows."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.model.declarations import NO, YES
from cascade.syntax.naming import one_line
from cascade.tables.batch.cell_column import CellColumn
from cascade.tables.batch.missing_codes import NINES
from cascade.tables.batch.problems import LONGEST_QUOTE
from cascade.tables.io.amounts import (
    Amounts,
    read_amounts,
    within_limits,
)
from cascade.tables.io.cells import (
    BLANK,
    BLANKS,
    YES_NO_WORDS,
    Vocabulary,
    as_text,
    loose_key,
    nan_as_null,
    plain_key,
    without_zero_decimals,
)
from cascade.tables.learn.past_cases import PastCases
from cascade.text.phrases import counted

# Enough cells to tell words from numbers, without the cost of failing to read a whole column as numbers.
CELLS_SAMPLED = 300
# A column with this share of numbers is one of measurements, and its other cells are slips or remarks.
MOSTLY = 0.8
# Beyond this many, the values of a column can only be names or prose, and are not told apart.
MOST_WORDS = 1000
# So few whole numbers may be codes, whose order means nothing. There may be more if one is plainly for 'unknown'.
MOST_CODES, MOST_CODES_WITH_UNKNOWN = 4, 8
_LONG_CODES = tuple(sign * code for code in NINES for sign in (1, -1))
_SHORT_CODES = (-9, -1, 9)

_HEADING_WITH_UNIT = re.compile(r"(.+?) ?(?:\((.+)\)|\[(.+)\])")
_UNIT_OF_CELL = r"^[\s<>=≤≥+\-−]*[0-9][0-9.,]*\s*(%|[\p{L}°][^\s0-9]{0,12})\s*$"


@dataclass(frozen=True, eq=False)
class Measured:
    position: int
    heading: str
    unit: str
    values: Array  # nan where blank; a limit such as `<5` is just inside what it leaves open
    sides: Array  # -1 for `<5`, 1 for `>5`, else 0

    @property
    def is_filled(self) -> Array:
        filled: Array = ~np.isnan(self.values)
        return filled

    @property
    def cells(self) -> Array:
        return self.values

    def only(self, rows: Array) -> "Measured":
        return Measured(self.position, self.heading, self.unit, self.values[rows], self.sides[rows])


@dataclass(frozen=True, eq=False)
class Worded:
    position: int
    heading: str
    words: tuple[str, ...]
    codes: Array  # of the words; BLANK where there is none

    @property
    def is_filled(self) -> Array:
        filled: Array = self.codes != BLANK
        return filled

    @property
    def cells(self) -> Array:
        return self.codes

    def only(self, rows: Array) -> "Worded":
        return Worded(self.position, self.heading, self.words, self.codes[rows])


Reading: TypeAlias = Measured | Worded


def stem_and_unit(heading: str) -> tuple[str, str]:
    match = _HEADING_WITH_UNIT.fullmatch(heading)
    return (match[1], (match[2] or match[3]).strip()) if match else (heading, "")


def read_column(cases: PastCases, position: int, *, is_measured: bool = False) -> Reading | None:
    """None if it holds too many different words to be a finding."""
    column, heading = cases.column(position), cases.heading(position)
    sample = _sample_of(column.cells)
    unit = stem_and_unit(heading)[1] or _unit_of(sample)
    if _is_mostly_numbers(read_amounts(sample, column.decimal_mark, unit), sample) or is_measured:
        amounts = read_amounts(column.cells, column.decimal_mark, unit)
        if is_measured or not _is_a_few_codes(amounts, unit, sample):
            return _measured(cases, position, column, amounts, unit)
    return read_words(cases, position)


def _sample_of(cells: pl.Series) -> pl.Series:
    filled = nan_as_null(cells).drop_nulls()
    if filled.dtype == pl.String:
        filled = filled.filter(~filled.is_in([*BLANKS, *map(str.upper, BLANKS)]))
    return filled.gather_every(max(1, len(filled) // CELLS_SAMPLED))


def _unit_of(sample: pl.Series) -> str:
    """The one that most cells end in."""
    units = Counter(as_text(sample).str.extract(_UNIT_OF_CELL).drop_nulls())
    return next((unit for unit, cells in units.most_common(1) if 2 * cells > len(sample)), "")


def _is_mostly_numbers(amounts: Amounts, sample: pl.Series) -> bool:
    """Many different numbers beside one or two words, such as 'not done', are measurements too."""
    is_word = amounts.is_unreadable & ~amounts.is_either_way
    is_number = ~amounts.is_blank & ~is_word
    numbers, words = (as_text(sample).filter(each).n_unique() for each in (is_number, is_word))
    if numbers >= 10 * max(words, 1):
        return True
    # A grade may run 0, 1, 2, 3+.
    is_graded = words and numbers <= 6
    return bool(numbers and not is_graded and is_number.sum() >= MOSTLY * (~amounts.is_blank).sum())


def _is_a_few_codes(amounts: Amounts, unit: str, sample: pl.Series) -> bool:
    values = amounts.values[~amounts.is_blank]
    if not len(values) or amounts.sides.any() or (values % 1 != 0).any() or _unit_of(sample) == unit != "":
        return False
    different = np.unique(values)
    if unit or len(different) > MOST_CODES_WITH_UNKNOWN:
        return len(different) <= 2
    return len(different) <= MOST_CODES or bool(_codes_apart(different))


def _measured(cases: PastCases, position: int, column: CellColumn, amounts: Amounts, unit: str) -> Measured:
    heading, spelled = cases.heading(position), cases.options.spelled
    if amounts.is_either_way.any():
        raise cases.fault(
            f"in '{heading}', this could be a decimal or thousands, and the table does not show which",
            f"add {spelled('decimal', '.')} or {spelled('decimal', ',')}",
            position,
            int(amounts.is_either_way.argmax()),
        )
    codes = [code for code in _codes_apart(amounts.values) if code not in _SHORT_CODES]
    values = np.where(np.isin(amounts.values, codes), np.nan, within_limits(amounts, column.cells))
    return Measured(position, heading, unit, values, amounts.sides)


def warn_of_odd_cells(cases: PastCases, reading: Reading) -> None:
    """Words among the numbers, and numbers that seem to mean 'not measured'."""
    column = cases.column(reading.position)
    if isinstance(reading, Worded):
        if all(re.fullmatch(r"-?\d+", word) for word in reading.words):
            _warn_of_codes(cases, reading, read_amounts(column.cells, column.decimal_mark).values)
        return
    amounts = read_amounts(column.cells, column.decimal_mark, reading.unit)
    if count := int(amounts.is_unreadable.sum()):
        row = int(amounts.is_unreadable.argmax())
        word = one_line(as_text(column.cells)[row])[:LONGEST_QUOTE]
        cases.warn(
            f"'{reading.heading}' has {counted(count, 'cell')} with no number, taken as blank",
            "batch gives such a row no result: correct the cell, or if it means 'not measured' add "
            f"{cases.options.blanking(reading.heading, word)} to both commands",
            reading.position,
            row,
        )
    _warn_of_codes(cases, reading, amounts.values)
    _warn_of_lost_values(cases, reading)


def _warn_of_codes(cases: PastCases, reading: Reading, values: Array) -> None:
    for code in _codes_apart(values):
        declared = cases.options.blanking(reading.heading, str(code))
        fate, hint = "taken as blank", f"batch may give such a row no result: add {declared} to both commands"
        if isinstance(reading, Worded) or code in _SHORT_CODES:
            fate = "kept apart as a state" if isinstance(reading, Worded) else "counted as a measurement"
            hint = f"if it means 'not measured', add {declared}"
        cases.warn(
            f"in '{reading.heading}', {code} stands apart from the other values, and is {fate}",
            hint,
            reading.position,
            int((values == code).argmax()),
        )


def _warn_of_lost_values(cases: PastCases, reading: Measured) -> None:
    values = reading.values[reading.is_filled]
    for code in cases.missing.everywhere:
        count = cases.blanked[code, reading.position]
        if count and values.min() < read_amounts(pl.Series([code]), "").values[0] < values.max():
            cases.warn(
                f"{code} lies among the measurements of '{reading.heading}', yet it was taken as blank in "
                f"{counted(count, 'cell')}",
                "if those are real, give the code only for the columns that use it: "
                + cases.options.blanking("COLUMN", code),
                reading.position,
            )


def _codes_apart(values: Array) -> list[float]:
    """The largest first, so that 999 does not hide 99."""
    found, others = list[float](), np.unique(values[~np.isnan(values)])
    for code in (*_LONG_CODES, *_SHORT_CODES):
        if code in others and _stands_apart(code, others[others != code]):
            found.append(code)
            others = others[others != code]
    return found


def _stands_apart(code: float, others: Array) -> bool:
    if len(others) < 2:
        return False
    low, high = others.min(), others.max()
    if code in (-9, -1) and low >= 0 and high > 1:
        return True
    if code == 9 and np.isin(others, range(7)).all():
        return True
    return bool(max(low - code, code - high) > high - low or code <= -99 < 0 <= low)


def read_words(cases: PastCases, position: int) -> Worded | None:
    """Spellings that `batch` would read alike are one word."""
    column = cases.column(position)
    text = as_text(column.cells).alias("text")
    if text.n_unique() > MOST_WORDS:
        return None
    tally = text.drop_nulls().value_counts().sort(["count", "text"], descending=[True, False])
    spellings = {cell: count for cell, count in tally.iter_rows() if plain_key(cell) not in BLANKS}
    words = _yes_and_no(spellings)
    seeded, others = Vocabulary.of_states(words), dict[str, str]()
    for cell in spellings:
        if seeded.state_of(cell) < 0 and not (words and plain_key(cell) == "-"):
            others.setdefault(loose_key(cell), without_zero_decimals(one_line(cell)))
    words += sorted(others.values(), key=_natural_order)
    codes = Vocabulary.of_states(words).read(column.cells, column.has_plus)
    return Worded(position, cases.heading(position), tuple(words), np.maximum(codes, BLANK))


def _yes_and_no(spellings: dict[str, int]) -> list[str]:
    """The two words, if that is what the column says. Among grades or codes, '+' and 'n' mean something else."""
    keys: Counter[str] = Counter()
    for cell, count in spellings.items():
        keys[plain_key(cell)] += count
    if keys.keys() == {"+", "-"}:
        return ["positive", "negative"]
    sides = {YES_NO_WORDS[key] for key in keys if key in YES_NO_WORDS and key not in ("0", "1", "+")}
    others = [count for key, count in keys.items() if key not in YES_NO_WORDS]
    if sides != {YES, NO} or (len(others) > 2 and sum(others) > (1 - MOSTLY) * keys.total()):
        return []
    commonest = next(key for key, _ in keys.most_common() if key in YES_NO_WORDS)
    return ["positive", "negative"] if commonest[:3] in ("pos", "neg") else ["yes", "no"]


def _natural_order(word: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", plain_key(word))]
