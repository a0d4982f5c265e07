"""Why some rows of a table have no result."""

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.tables.io.cells import as_text
from cascade.text.display import HIDDEN_CHARACTER

LONGEST_QUOTE = 40
MOST_IN_A_ROW = 5
_UNSHOWN = r"[\p{Cc}\u2028-\u202e\u2066-\u2069]"


class Problems:
    def __init__(self, labels: pl.Series) -> None:
        self._labels = labels  # what each row is called
        self._counts = np.zeros(len(labels), dtype=np.uint8)
        self.is_unread = np.zeros(len(labels), dtype=bool)  # no cell of the row counts
        self._found: list[pl.DataFrame] = []

    @property
    def rows(self) -> Array:
        return self._counts > 0

    def in_cells(self, where: Array, column: pl.Series, complaint: str) -> None:
        """`complaint` follows the cell's own text."""
        if where.any():
            at = np.flatnonzero(where & (self._counts < MOST_IN_A_ROW))
            quoted = (
                "'" + as_text(column[at]).str.slice(0, LONGEST_QUOTE).str.replace_all(_UNSHOWN, " ") + "'"
            )
            self._add(
                at, _shown(f"column {column.name}: ") + quoted.fill_null("a blank") + _shown(f" {complaint}")
            )

    def in_rows(self, where: Array | np.bool, message: str) -> None:
        """Only for rows with no problem yet, since this may follow from that one."""
        if where.any():
            at = np.flatnonzero(where & ~self.rows)
            self._add(at, pl.repeat(_shown(message), len(at), eager=True))

    def in_whole_rows(self, where: Array, message: str) -> None:
        """For rows in which no cell can be trusted, so that nothing more is said of them."""
        self.in_rows(where, message)
        self._counts[where] = MOST_IN_A_ROW
        self.is_unread |= where

    def set_aside(self, is_total: Array) -> None:
        self.in_whole_rows(
            is_total, "set aside as a row of totals; if it is a case, start it with an identifier"
        )

    def _add(self, at: Array, messages: pl.Series) -> None:
        self._counts[at] += 1
        self._found.append(pl.DataFrame({"at": at, "message": messages}))

    def column(self) -> pl.Series:
        texts = pl.repeat(None, len(self._labels), dtype=pl.String, eager=True)
        if not self._found:
            return texts
        joined = pl.concat(self._found).group_by("at").agg(pl.col("message").str.join("; ")).sort("at")
        return texts.scatter(
            joined["at"],
            "row " + as_text(self._labels[joined["at"]]).fill_null("?") + ", " + joined["message"],
        )


def _shown(text: str) -> str:
    return HIDDEN_CHARACTER.sub(" ", text).replace("\n", " ")
