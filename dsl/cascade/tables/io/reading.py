"""A CSV, TSV, xlsx or Parquet file -> polars frames, whole or in batches.

    table = TableFile(path, expected=["truth"])
    rows = table.whole()
    rows.text            # every column as text, null where empty
    table.notes          # what was skipped, to tell the user
    raise table.fault(rows, index, "rater_a", "…", "hint")

This module loads polars, so commands import it only when they run.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CaseError, fault
from cascade.diagnostics.spans import Span
from cascade.engine.arithmetic import Array
from cascade.files.disk import sha256_of
from cascade.files.outputs import format_of
from cascade.tables.io.cells import as_text, loose_key
from cascade.tables.io.delimited import DelimitedFile
from cascade.tables.io.faults import row_span, table_fault
from cascade.tables.io.layout import MOST_COLUMNS, Layout, distinct_names, find_layout
from cascade.tables.io.parquet import ParquetFile
from cascade.tables.io.workbook import Worksheet
from cascade.text.display import HIDDEN_CHARACTER
from cascade.text.phrases import counted

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")


class RowBatch(NamedTuple):
    frame: pl.DataFrame  # text from CSV and TSV; xlsx and Parquet columns keep their types
    numbers: Array  # of each row, as a spreadsheet would show it
    progress: float = 1.0  # the share of the file that has been read
    overlong: Mapping[int, Sequence[str]] = {}  # as in a Block; no cell of such a row can be trusted

    @property
    def is_overlong(self) -> Array:
        return np.isin(self.numbers, list(self.overlong))

    @property
    def text(self) -> pl.DataFrame:
        return pl.DataFrame([as_text(column) for column in self.frame])


class TableFile:
    """Raises CaseError for a file that is not a table. `expected` names help to tell the header from a title."""

    def __init__(
        self, path: Path, expected: Collection[str] = (), *, encoding: str = "utf-8", sheet: str = ""
    ) -> None:
        self.path = path
        suffix = format_of(path, SUFFIXES)
        self._file: DelimitedFile | Worksheet | ParquetFile
        try:
            if suffix == ".xlsx":
                self._file = Worksheet(path, sheet, expected)
            else:
                self._file = ParquetFile(path) if suffix == ".parquet" else DelimitedFile(path, encoding)
            sample = self._file.sample()
        except OSError as error:
            raise table_fault(
                path, f"cannot read {path.name}: {error.strerror}", "check the name and folder"
            ) from None
        if max(map(len, sample), default=0) > MOST_COLUMNS:
            raise table_fault(path, "this table has too many columns", f"keep {MOST_COLUMNS:,} at most")
        is_named = isinstance(self._file, ParquetFile)
        layout = Layout(1, tuple(sample[0]), ()) if is_named else find_layout(sample, expected)
        if not (layout and layout.header):
            raise table_fault(
                path, "this table is empty", "it needs a row of column names, then a row for each case"
            )
        if isinstance(self._file, Worksheet):
            layout = self._file.widened(layout)
        self._layout = layout
        self.separator = self._file.separator
        self.header = layout.header
        self.names = distinct_names(layout.header)  # the frames' columns

    @property
    def digest(self) -> str:
        return sha256_of(self.path)

    @property
    def notes(self) -> list[str]:
        notes = list(self._file.notes) if isinstance(self._file, Worksheet) else []
        if title := self._layout.title:
            notes.append(f"Skipped {counted(len(title), 'title row')} above the header: “{title[0][:60]}”.")
        return [HIDDEN_CHARACTER.sub("\ufffd", " ".join(note.split())) for note in notes]

    def batches(self) -> Iterator[RowBatch]:
        """At least one, though it may have no rows. Empty rows are left out, except from Parquet."""
        first = start = self._layout.header_row + 1
        for frame, progress, overlong in self._file.blocks(self._layout, self.names):
            kept = np.arange(frame.height) if isinstance(self._file, ParquetFile) else _filled_rows(frame)
            yield RowBatch(
                frame if len(kept) == frame.height else frame[kept], kept + first, progress, overlong
            )
            first += frame.height
        if first == start and isinstance(self._file, DelimitedFile):
            yield RowBatch(pl.DataFrame(schema=dict.fromkeys(self.names, pl.String)), np.arange(0))

    def whole(self) -> RowBatch:
        """Raises CaseError at a row with too many cells."""
        frames, numbers = [], []
        for rows in self.batches():
            for number, cells in rows.overlong.items():
                raise fault(
                    row_span(self.path, number, cells, len(self.names), self.separator),
                    f"this row has {len(cells):,} cells, but the header has {len(self.names):,}",
                    self.advice_on_overlong,
                )
            frames.append(rows.frame)
            numbers.append(rows.numbers)
        return RowBatch(pl.concat(frames), np.concatenate(numbers))

    @property
    def advice_on_overlong(self) -> str:
        return f"put double quotes around a cell that holds {self.separator!r}, or name the extra column"

    def find(self, name: str) -> str | None:
        """The column of that name, in any case and spacing. Two of them are an error."""
        found = [
            own
            for own, written in zip(self.names, self.header, strict=True)
            if loose_key(written) == loose_key(name)
        ]
        if len(found) > 1:
            raise fault(self.header_span(found[1]), f"two columns are named '{name}'", "rename or remove one")
        return found[0] if found else None

    def header_span(self, column: str | None = None) -> Span:
        at = self.names.index(column) if column else 0
        return row_span(self.path, self._layout.header_row, self.header, at, self.separator)

    def fault(self, rows: RowBatch, index: int, column: str, message: str, hint: str) -> CaseError:
        """An error that points at one cell."""
        cells = rows.frame.row(index)
        return fault(
            row_span(self.path, int(rows.numbers[index]), cells, self.names.index(column), self.separator),
            message,
            hint,
        )


def _filled_rows(frame: pl.DataFrame) -> Array:
    """The first column usually settles it."""

    def is_blank(cells: pl.Series) -> Array:
        return (as_text(cells).str.strip_chars() == "").fill_null(True).to_numpy()

    empty = np.flatnonzero(is_blank(frame.to_series()))
    if len(empty):
        joined = pl.concat_str(pl.all().cast(pl.String), ignore_nulls=True)
        empty = empty[is_blank(frame[empty].select(joined).to_series())]
    return np.delete(np.arange(frame.height), empty)
