"""Where a table starts among the rows of a file, and what its columns are called."""

from collections.abc import Callable, Collection, Mapping, Sequence
from statistics import median_high, multimode
from typing import NamedTuple

import polars as pl

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.engine.arithmetic import Array
from cascade.syntax.naming import one_line
from cascade.tables.io.cells import loose_key
from cascade.text.phrases import listing

ROWS_SAMPLED = 60
MOST_COLUMNS = 16_384


class Layout(NamedTuple):
    header_row: int  # counted from 1
    header: tuple[str, ...]  # as written, so some may be empty or alike
    title: tuple[str, ...]  # the text of the rows above it
    usual_cells: int = 0  # in a row of text, with any empty ones that trail
    most_cells: int = 0  # likewise, in a sound one

    def is_ragged(self, cells: Sequence[str]) -> bool:
        """Whether a row of text has lost or gained a cell, so that the others may be in the wrong columns."""
        width, filled = len(self.header), reach(cells)
        if not filled:
            return False
        if filled > width or not width <= len(cells) <= self.most_cells:
            return True
        # Where rows end in a separator, a row that has lost a cell ends in one too.
        return len(cells) < self.usual_cells and filled < len(cells)


class Block(NamedTuple):
    """Rows as they stand in the file, empty ones too."""

    frame: pl.DataFrame
    progress: float  # the share of the file that has been read
    # By its number, the cells of each row that has too many or too few.
    ragged: Mapping[int, Sequence[str]] = {}
    stored: Mapping[str, Array] = {}  # in each column that mixes text with numbers, which cells were numbers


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
    lengths = [len(sample[index]) for index in used if index > first and reach(sample[index]) <= width]
    cells = min(multimode(lengths), default=0)
    if cells < width or 2 * len(lengths) <= sum(index > first for index in used):
        cells = width
    return Layout(first + 1, tuple(sample[first][:width]), title, cells, max(len(sample[first]), cells))


def columns_named(header: Sequence[str], name: str) -> list[int]:
    """Their positions. Letter case and spacing make no difference."""
    key = loose_key(name)
    return [position for position, heading in enumerate(header) if loose_key(heading) == key]


def column_named(header: Sequence[str], name: str, locate: Callable[[int], Span]) -> int | None:
    """Raises CaseError if there are two."""
    found = columns_named(header, name)
    if len(found) > 1:
        raise fault(locate(found[1]), f"two columns are named '{name}'", "rename or remove one")
    return found[0] if found else None


def headings_in_words(header: Sequence[str]) -> str:
    """For a message about a column that is not among them."""
    return listing([f"'{one_line(heading)}'" for heading in header], most=12)


def frame_names(header: Sequence[str]) -> list[str]:
    """Names that a frame can have: one that is empty or repeated gets its column's number."""
    names: dict[str, None] = {}
    for position, written in enumerate(header, 1):
        name = written if written.strip() else f"column {position}"
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)
