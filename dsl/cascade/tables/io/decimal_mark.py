"""Whether a table writes 4,250 or 4.250 for four and a quarter. All its columns settle that together."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import polars as pl

from cascade.tables.io.cells import as_text, holds_text

POINT, COMMA, UNSETTLED = ".", ",", ""
OTHER_MARK = {POINT: COMMA, COMMA: POINT}
# A spreadsheet parts cells by semicolons where the comma is taken for decimals.
USUAL_MARK = {",": POINT, ";": COMMA}
# One cell may be a slip, or a list such as 1,2.
FEWEST_SIGNS = 2

# A number that is a thousand times larger under one mark than under the other.
EITHER_WAY = r"[1-9][0-9]{0,2}[.,][0-9]{3}"

# The Swiss thousands mark, as it is typed and typeset.
APOSTROPHES = "'’ʼ"

# Between commas, a cell can show a decimal comma only if it is quoted, or has the form 4.250.000.
RAW_SIGN_OF_COMMA = r'"|\.[0-9]{3}\.'

# How many cells of one column have each form. The forms of two parts of a column add up to those of the whole.
Forms: TypeAlias = Counter[tuple[str, str]]


def _cell(number: str) -> str:
    """The number may be a limit, and may have a unit."""
    return rf"^[\s<>=≤≥+\-−]*(?:{number})(?:[eE][-+]?[0-9]+|\s*%|\s*[\p{{L}}°]\S*)?\s*$"


def _only_as_decimal(mark: str) -> str:
    own, other = re.escape(mark), re.escape(OTHER_MARK[mark])
    return _cell(
        rf"[0-9]+{own}(?:[0-9]{{1,2}}|[0-9]{{4,}})|(?:0?|[0-9]{{4,}}){own}[0-9]+"  # 4.25, 0.250
        rf"|[1-9][0-9]{{0,2}}(?:[{other}\s{APOSTROPHES}][0-9]{{3}})+{own}[0-9]+"  # 4,250.5
        rf"|[1-9][0-9]{{0,2}}(?:{other}[0-9]{{3}}){{2,}}"  # 4,250,000
    )


def _either_way(mark: str) -> str:
    return _cell(EITHER_WAY.replace("[.,]", re.escape(mark)))


_PATTERNS = {
    ("decimal", POINT): _only_as_decimal(POINT),
    ("either way", POINT): _either_way(POINT),
    ("decimal", COMMA): _only_as_decimal(COMMA),
    ("either way", COMMA): _either_way(COMMA),
}
_MARKED, _HUNDREDS = ("marked", ""), ("hundreds", "")


def forms_in(column: pl.Series) -> Forms:
    """Only text counts: a number that is stored as one has no mark."""
    forms: Forms = Counter()
    if not holds_text(column):
        return forms
    text = as_text(column)
    text = text.filter(text.str.contains("[0-9]"))
    has_mark = text.str.contains("[.,]")
    marked = text.filter(has_mark)
    forms[_MARKED] = len(marked)
    forms[_HUNDREDS] = _count(text.filter(~has_mark), _cell("[1-9][0-9]{2}"))
    # No cell has two forms, so the counting can stop once every cell has one.
    left = len(marked)
    for form, pattern in _PATTERNS.items():
        forms[form] = _count(marked, pattern) if left else 0
        left -= forms[form]
    return forms


def _count(cells: pl.Series, pattern: str) -> int:
    return int(cells.str.contains(pattern).sum()) if len(cells) else 0


def forms_by_column(parts: Iterable[Iterable[Forms]]) -> Mapping[int, Forms]:
    """Adds up the parts of a table, each of which gives the forms of every column."""
    totals: dict[int, Forms] = {}
    for part in parts:
        for position, forms in enumerate(part):
            totals.setdefault(position, Counter()).update(forms)
    return totals


def settled_mark(table: Iterable[Forms], separator: str = "") -> str:
    """POINT, COMMA or UNSETTLED."""
    columns = list(filter(_holds_numbers, table))
    signs = _signs(columns)
    usual = USUAL_MARK.get(separator, UNSETTLED)
    if len(signs) > 1:
        return UNSETTLED
    if usual in signs:
        return usual
    if signs.total() >= FEWEST_SIGNS:
        (mark,) = signs
    elif not signs and usual == POINT and not any(forms["either way", COMMA] for forms in columns):
        mark = POINT
    else:
        return UNSETTLED

    # The cells and the separator do not bear each other out, so any column that speaks against the mark counts.
    for forms in columns:
        is_unexplained = forms["either way", mark] and not forms["decimal", mark]
        if is_unexplained and (forms[_HUNDREDS] or usual == OTHER_MARK[mark]):  # 980 beside 4.250
            return UNSETTLED
    return mark


def shows_points(table: Iterable[Forms]) -> bool:
    return set(_signs(list(filter(_holds_numbers, table)))) == {POINT}


def commonest_mark(table: Iterable[Forms], separator: str) -> str:
    """For writing numbers as the table does, where a wrong guess misreads nothing."""
    signs = _signs(list(filter(_holds_numbers, table)))
    if signs[POINT] == signs[COMMA]:
        return USUAL_MARK.get(separator, POINT)
    return signs.most_common(1)[0][0]


def _holds_numbers(forms: Forms) -> bool:
    """As against prose, dates or lists, in which a cell may look like a number by chance."""
    return 2 * sum(forms[form] for form in _PATTERNS) > forms[_MARKED]


def _signs(columns: list[Forms]) -> Counter[str]:
    """For each mark that some cell can only mean as a decimal mark, how many do."""
    return +Counter({mark: sum(forms["decimal", mark] for forms in columns) for mark in OTHER_MARK})


def unmistakable(numbers: pl.Series) -> pl.Series:
    """Stored numbers that have become text, in a form that either mark reads alike: 1.125 as 1.1250."""
    return numbers.str.replace(rf"^(-?{EITHER_WAY})(%?)$", "${1}0${2}")
