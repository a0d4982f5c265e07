"""Fits a table to a page. Lengths are in ems of the table's type."""

from collections.abc import Sequence
from typing import NamedTuple

from cascade.report.document import Column, Mark, Table, Text
from cascade.report.writers.widths import widest_word, width

# Only a word that is wider than this may be broken.
LONGEST_WORD = 11
GUTTER = 1.1
_BOLD = 1.08
_WIDEST_HEADING = 13


class Need(NamedTuple):
    """Of a column, with its gutter."""

    least: float
    unbroken: float


class Part(NamedTuple):
    table: Table
    needs: Sequence[Need]

    @property
    def least_width(self) -> float:
        return sum(need.least for need in self.needs)


def is_bare_number(cell: Text) -> bool:
    """In a column of numbers, a cell stays on one line unless it has the author's words in it."""
    if isinstance(cell, Mark):
        return cell.kind not in ("words", "name")
    return isinstance(cell, str) or all(map(is_bare_number, cell))


def _need(column: Column, cells: Sequence[Text]) -> Need:
    least = min(LONGEST_WORD, _BOLD * widest_word(column.heading))
    widths = list(map(width, cells))
    unbroken = max([min(_WIDEST_HEADING, _BOLD * width(column.heading)), *widths])
    for cell, whole in zip(cells, widths, strict=True):
        if whole > least:
            stays_whole = column.is_numeric and is_bare_number(cell)
            least = max(least, whole if stays_whole else min(LONGEST_WORD, widest_word(cell)))
    return Need(least + GUTTER, unbroken + GUTTER)


def in_parts(table: Table, room: float) -> list[Part]:
    """The columns that do not fit go on below, under the same row headings."""
    needs = [_need(column, [row[index] for row in table.rows]) for index, column in enumerate(table.columns)]

    # A step's number means little without the words beside it.
    is_numbered = len(needs) > 3 and needs[0].unbroken < 5 and not table.columns[1].is_numeric
    headings = [0, 1] if is_numbered else [0]

    def filled(limit: float) -> list[list[int]]:
        groups = [[*headings]]
        for index in range(len(headings), len(needs)):
            if groups[-1] != headings and sum(needs[each].least for each in (*groups[-1], index)) > limit:
                groups.append([*headings])
            groups[-1].append(index)
        return groups

    groups = filled(room)
    if len(groups) == 1:
        return [Part(table, needs)]
    # Parts of like width, and no last column left by itself.
    while room > 0 and len(narrower := filled(room := room - 1)) == len(groups):
        groups = narrower
    return [
        Part(
            table._replace(
                caption=table.caption if group is groups[0] else "Further columns",
                columns=[table.columns[index] for index in group],
                rows=[[row[index] for index in group] for row in table.rows],
            ),
            [needs[index] for index in group],
        )
        for group in groups
    ]


def column_shares(part: Part, room: float) -> list[float]:
    """Each column's share of the line: what it needs if that fits, and else the wide ones give way."""
    widths = [need.unbroken for need in part.needs]
    if sum(widths) > room:
        widths = [need.least for need in part.needs]
        spare = max(0, room - part.least_width)
        # A column that lacks little is served in full, and the others share what is left.
        lacking = sorted((need.unbroken - need.least, index) for index, need in enumerate(part.needs))
        for position, (lack, index) in enumerate(lacking):
            wants = sum(each**0.6 for each, _ in lacking[position:])
            given = min(lack, spare * lack**0.6 / wants) if wants else 0
            widths[index] += given
            spare -= given
    return [each / sum(widths) for each in widths]
