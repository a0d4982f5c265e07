"""Why some rows of a table have no result."""

from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.tables.io.cells import as_text
from cascade.text.display import HIDDEN_CHARACTER

LONGEST_QUOTE = 40
MOST_IN_A_ROW = 5
_UNSHOWN = r"[\p{Cc}\u2028-\u202e\u2066-\u2069]"


class Complaint(NamedTuple):
    """Nothing in it comes from a cell, so a report may show it."""

    column: str | None  # None if it is of the whole row
    complaint: str  # in a column, it follows the cell: "is not yes or no"
    is_blank: bool


class Problems:
    def __init__(self, labels: pl.Series) -> None:
        self._labels = labels  # what each row is called
        self._counts = np.zeros(len(labels), dtype=np.uint8)
        self.is_unread = np.zeros(len(labels), dtype=bool)  # no cell of the row counts
        self._found: list[_Found] = []

    @property
    def rows(self) -> Array:
        return self._counts > 0

    def in_cells(self, where: Array, column: pl.Series, complaint: str) -> None:
        """`complaint` follows the cell's own text, and must not repeat it."""
        if where.any():
            at = np.flatnonzero(where & (self._counts < MOST_IN_A_ROW))
            self._add(_Found(at, _shown(complaint), _shown(column.name), as_text(column[at])))

    def in_rows(self, where: Array | np.bool, message: str) -> None:
        """Only for rows with no problem yet, since this may follow from that one."""
        if where.any():
            self._add(_Found(np.flatnonzero(where & ~self.rows), _shown(message)))

    def in_whole_rows(self, where: Array, message: str) -> None:
        """For rows in which no cell can be trusted, so that nothing more is said of them."""
        self.in_rows(where, message)
        self._counts[where] = MOST_IN_A_ROW
        self.is_unread |= where

    def set_aside(self, is_total: Array) -> None:
        self.in_whole_rows(
            is_total, "set aside as a row of totals or a note; if it is a case, start it with an identifier"
        )

    def _add(self, found: "_Found") -> None:
        self._counts[found.at] += 1
        self._found.append(found)

    def causes(self, row: int) -> list[Complaint]:
        return [
            Complaint(each.column, each.complaint, each.cells is not None and each.cells[place] is None)
            for each in self._found
            for place in np.flatnonzero(each.at == row).tolist()
        ]

    def column(self) -> pl.Series:
        """For the results, which hold the cells anyway."""
        texts = pl.repeat(None, len(self._labels), dtype=pl.String, eager=True)
        if not self._found:
            return texts
        messages = pl.concat(
            pl.DataFrame({"at": each.at, "message": each.messages()}) for each in self._found
        )
        joined = messages.group_by("at").agg(pl.col("message").str.join("; ")).sort("at")
        return texts.scatter(
            joined["at"],
            "row " + as_text(self._labels[joined["at"]]).fill_null("?") + ", " + joined["message"],
        )


class _Found(NamedTuple):
    """One complaint, of the rows `at`."""

    at: Array
    complaint: str
    column: str | None = None
    cells: pl.Series | None = None

    def messages(self) -> pl.Series:
        if self.cells is None:
            return pl.repeat(self.complaint, len(self.at), dtype=pl.String, eager=True)
        quoted = "'" + quotable_cells(self.cells) + "'"
        return f"column {self.column}: " + quoted.fill_null("a blank") + f" {self.complaint}"


def quotable_cells(texts: pl.Series) -> pl.Series:
    return texts.str.slice(0, LONGEST_QUOTE).str.replace_all(_UNSHOWN, " ")


def _shown(text: str) -> str:
    return HIDDEN_CHARACTER.sub(" ", text).replace("\n", " ")
