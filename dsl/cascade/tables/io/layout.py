"""Where a table starts among the rows of a file, and what its columns are called."""

from collections.abc import Collection, Mapping, Sequence
from statistics import median_high
from typing import NamedTuple

import polars as pl

from cascade.tables.io.cells import loose_key

ROWS_SAMPLED = 60
MOST_COLUMNS = 16_384


class Layout(NamedTuple):
    header_row: int  # counted from 1
    header: tuple[str, ...]  # as written, so some may be empty or alike
    title: tuple[str, ...]  # the text of the rows above it
    most_cells: int = 0  # in a sound row of text, with any empty ones that trail


class Block(NamedTuple):
    """Rows as they stand in the file, empty ones too."""

    frame: pl.DataFrame
    progress: float  # the share of the file that has been read
    overlong: Mapping[int, Sequence[str]] = {}  # by its number, the cells of each row that has too many


def reach(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last that is filled."""
    return next((count for count in range(len(cells), 0, -1) if cells[count - 1].strip()), 0)


def find_layout(sample: Sequence[Sequence[str]], expected: Collection[str]) -> Layout | None:
    """The header is the row with the most `expected` names; among equals, the first as wide as the table."""
    filled = [[cell for cell in row if cell.strip()] for row in sample]
    used = [index for index, cells in enumerate(filled) if cells]
    if not used:
        return None
    usual = median_high([reach(sample[index]) for index in used if len(filled[index]) > 1] or [0])
    keys = set(map(loose_key, expected))

    def likeness(index: int) -> tuple[int, bool]:
        is_wide = reach(sample[index]) >= usual and len(filled[index]) >= min(2, usual)
        return len(keys.intersection(map(loose_key, filled[index]))), is_wide

    first = max(used, key=likeness)
    width = min(len(sample[first]), max(map(reach, sample[first:])))
    title = tuple(" ".join(cells) for cells in filled[:first] if cells)
    # Some programs end every row but the header with a separator. In only some rows, one more has moved the cells.
    shortest = min((len(sample[index]) for index in used if index > first), default=0)
    return Layout(first + 1, tuple(sample[first][:width]), title, max(len(sample[first]), shortest))


def distinct_names(header: Sequence[str]) -> list[str]:
    """Names that a frame can have: one that is empty or repeated gets its column's number."""
    names: dict[str, None] = {}
    for position, written in enumerate(header, 1):
        name = written if written.strip() else f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)
