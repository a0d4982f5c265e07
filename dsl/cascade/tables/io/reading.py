"""A CSV, TSV, xlsx or Parquet file, or a frame -> polars frames, whole or in batches.

    table = TableFile(path, expected=["truth"])
    rows = table.whole()
    rows.text            # every column as text, null where empty
    table.notes          # what was skipped, to tell the user
    raise fault(table.cell_span(rows, index, "rater_a"), "…", "hint")

This module loads polars, so commands import it only when they run.
"""

from collections.abc import Collection, Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.engine.arithmetic import Array
from cascade.files.disk import sha256_of
from cascade.files.outputs import format_of
from cascade.syntax.naming import one_line
from cascade.tables.io.cells import as_text
from cascade.tables.io.closing_statistics import closing_labels, first_statistic
from cascade.tables.io.decimal_mark import (
    COMMA,
    POINT,
    RAW_SIGN_OF_COMMA,
    Forms,
    commonest_mark,
    forms_by_column,
    settled_mark,
    shows_points,
)
from cascade.tables.io.delimited import DelimitedFile
from cascade.tables.io.faults import row_span, table_fault
from cascade.tables.io.in_memory import InMemory
from cascade.tables.io.layout import MOST_COLUMNS, Layout, column_named, find_layout, frame_names
from cascade.tables.io.parquet import ParquetFile
from cascade.tables.io.rows import RowBatch
from cascade.tables.io.totals import LabelledTotals, sums_the_rest
from cascade.tables.io.workbook import Worksheet
from cascade.text.phrases import counted, listing

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet")
MOST_ROWS_NAMED = 6
FIRST_ROWS = 2000


class TableFile:
    """Raises CaseError for a file that is not a table.

    `expected` names help to tell the header from a title, and `answers` a case from a row of totals.
    The `encoding` and the `decimal` mark are found from the file unless they are given.
    """

    def __init__(
        self,
        source: Path | InMemory,
        expected: Collection[str] = (),
        *,
        encoding: str = "",
        sheet: str = "",
        decimal: str = "",
        answers: Collection[str] = (),
    ) -> None:
        self.path = path = Path("frame") if isinstance(source, InMemory) else source
        self._stated_encoding, self._stated_mark, self._answers = encoding, decimal, answers
        self._totals: set[int] = set()
        self._found_mark: str | None = None
        self.last_row = 0  # its number, known by the time that `batches` gives it
        self._file: DelimitedFile | Worksheet | ParquetFile | InMemory
        try:
            if isinstance(source, InMemory):
                self._file = source
            elif (suffix := format_of(path, SUFFIXES)) == ".xlsx":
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
        is_named = isinstance(self._file, ParquetFile | InMemory)
        layout = Layout(1, tuple(sample[0]), ()) if is_named else find_layout(sample, expected)
        if not (layout and layout.header):
            raise table_fault(
                path, "this table is empty", "it needs a row of column names, then a row for each case"
            )
        if isinstance(self._file, Worksheet):
            layout = self._file.widened(self._file.unmerged(layout))
        self._layout = layout
        self.separator = self.encoding = ""  # a workbook or a Parquet file has neither
        if isinstance(self._file, DelimitedFile):
            self.encoding = self._file.encoding.name
            if len(layout.header) > 1:
                self.separator = self._file.separator
            elif decimal == COMMA:  # a lone column has no separators, so its commas are decimal
                self._file.separator = ";"
        self.header = layout.header
        self.names = frame_names(layout.header)  # the frames' columns

    @property
    def digest(self) -> str:
        """A frame has none."""
        return "" if isinstance(self._file, InMemory) else sha256_of(self.path)

    @property
    def notes(self) -> list[str]:
        """For the terminal. Some are known only once the table has been read."""
        notes = self._how_it_was_read()
        if isinstance(self._file, Worksheet) and (sheet := self._file.choice):
            notes.insert(0, f"Read the sheet '{one_line(sheet.title)}', one of {sheet.among}.")
        if isinstance(self._file, DelimitedFile) and self.last_row and self._file.may_be_cut:
            notes.append(
                f"The file has no final line end. If it was cut short, the last cell of row {self.last_row} "
                "may be incomplete."
            )
        return notes

    @property
    def notes_for_a_report(self) -> list[str]:
        """They quote nothing of the file: a sheet's title may be a name."""
        sheet = self._file.choice if isinstance(self._file, Worksheet) else None
        return [
            *([f"Read sheet {sheet.number} of {sheet.among}."] if sheet else []),
            *self._how_it_was_read(),
        ]

    def _how_it_was_read(self) -> list[str]:
        notes = []
        if self.encoding not in ("", "utf-8"):
            is_guessed = not (self._stated_encoding or self.encoding.startswith("utf"))
            advice = " If its letters look wrong, name another with --encoding." if is_guessed else ""
            notes.append(f"Read the table in the encoding {self.encoding}.{advice}")
        if title := self._layout.title:
            row = self._layout.header_row
            notes.append(f"Skipped {counted(len(title), 'title row')} above the header, which is row {row}.")
        if self._found_mark == COMMA:
            notes.append("The table has decimal commas, so a number such as 1.250 is read as 1250.")
        if totals := [str(number) for number in sorted(self._totals)]:
            which = f"{'row' if len(totals) == 1 else 'rows'} {listing(totals, most=MOST_ROWS_NAMED)}"
            notes.append(f"Set aside {counted(len(totals), 'row')} of totals or notes: {which}.")
        return notes

    @property
    def decimal_mark(self) -> str:
        """Reads the whole table, so that no cell's value depends on where a batch ends. It may be UNSETTLED."""
        if self._stated_mark:
            return self._stated_mark
        if self._found_mark is None:
            self._found_mark = self._find_mark()
        return self._found_mark

    def _find_mark(self) -> str:
        text = self._file if isinstance(self._file, DelimitedFile) and self.separator == "," else None
        if text and shows_points(self._first_forms) and not text.holds(RAW_SIGN_OF_COMMA):
            return POINT  # the usual case, at a fraction of the cost
        columns = forms_by_column(rows.forms() for rows in self.cases())
        return settled_mark(columns.values(), self.separator)

    @cached_property
    def _first_forms(self) -> list[Forms]:
        rows = next(self.cases())
        return list(rows.only(np.arange(rows.frame.height) < FIRST_ROWS).forms())

    @property
    def usual_mark(self) -> str:
        """The decimal mark to write beside its cells."""
        return self._stated_mark or commonest_mark(self._first_forms, self.separator)

    def batches(self) -> Iterator[RowBatch]:
        """At least one, though it may have no rows. Empty rows are left out, except from Parquet."""
        batches = self._labelled()
        rows = next(batches)
        # A row of sums is the last of the table, so each batch waits until the next is known to have rows.
        for following in batches:
            if following.frame.height:
                self._totals.update(rows.totals)
                yield rows
                rows = following
        self.last_row = int(rows.numbers.max(initial=0))
        closing = self._closing_sums(rows) or self._closing_statistics(rows)
        rows = rows._replace(totals=[*rows.totals, *closing])
        self._totals.update(rows.totals)
        yield rows

    def cases(self) -> Iterator[RowBatch]:
        """For looking ahead: the rows that may speak for the table, without the ragged ones or labelled totals."""
        return (rows.cases for rows in self._labelled())

    def _labelled(self) -> Iterator[RowBatch]:
        first = start = self._layout.header_row + 1
        labelled = LabelledTotals(self._answers)
        for frame, progress, ragged, stored in self._file.blocks(self._layout, self.names):
            rows = RowBatch(frame, np.arange(frame.height) + first, progress, ragged, stored)
            if not isinstance(self._file, ParquetFile):
                rows = rows.only(_is_filled(frame))
            is_total = labelled.among(rows.frame.to_series, frame.width, rows.frame.height)
            totals = rows.numbers[is_total].tolist()
            ragged = {number: ragged[number] for number in sorted(ragged.keys() - totals)}
            yield rows._replace(ragged=ragged, totals=totals)
            first += frame.height
        if first == start and isinstance(self._file, DelimitedFile):
            yield RowBatch(pl.DataFrame(schema=dict.fromkeys(self.names, pl.String)), np.arange(0))

    def _closing_sums(self, rows: RowBatch) -> list[int]:
        """The number of the last row that has no label, if it holds the sums of the others."""
        last = rows.only(rows.numbers == rows.cases.numbers.max(initial=0))
        parts = (each.to_read for each in self.cases())
        is_sums = last.frame.height and sums_the_rest(last.to_read, parts, lambda: self.decimal_mark)
        return last.numbers.tolist() if is_sums else []

    def _closing_statistics(self, rows: RowBatch) -> list[int]:
        """The numbers of the last rows, if their labels could be names but their figures show them not to be."""
        cases = rows.cases
        closing = cases.only(closing_labels(cases.frame, self._answers))
        if not closing.frame.height:
            return []
        above = (each.only(each.numbers < closing.numbers[0]).to_read for each in self.cases())
        first = first_statistic(closing.to_read, above, lambda: self.decimal_mark)
        return [] if first is None else closing.numbers[first:].tolist()

    def whole(self) -> RowBatch:
        """Without the rows of totals. Raises CaseError at a ragged row."""
        parts = []
        for rows in self.batches():
            for number, cells in rows.ragged.items():
                at = min(len(self.names), len(cells) - 1)
                span = row_span(self.path, number, cells, at, self.separator or ",")
                raise fault(span, *self.why_ragged(len(cells), is_last=number == self.last_row))
            parts.append(rows.cases)
        frame, numbers = pl.concat(each.frame for each in parts), [each.numbers for each in parts]
        return RowBatch(frame, np.concatenate(numbers), stored=parts[0].stored)  # a sheet comes as one batch

    def why_ragged(self, count: int, *, is_last: bool) -> tuple[str, str]:
        """A message and a hint, for a ragged row with this many cells."""
        has = f"this row has {counted(count, 'cell')}"
        width, usual = len(self.names), self._layout.usual_cells
        expected = f"the other rows have {usual:,}" if width <= count < usual else f"the header has {width:,}"
        if count < usual and is_last:
            return (
                f"{has}, but {expected}: it is the last, so the file may have been cut short",
                "copy or export the file again; if it is whole, keep the row's empty cells",
            )
        if count < usual:
            return (
                f"{has}, but {expected}: a cell is missing, or a line break has split the row",
                "keep the empty cells, and put double quotes around a cell with a line break",
            )
        if not self.separator:
            return f"{has}, but {expected}", "if its commas are decimal, add --decimal ,"
        advice = f"put double quotes around a cell that holds {self.separator!r}, or name the extra column"
        return f"{has}, but {expected}", advice

    def find(self, name: str) -> str | None:
        """The column of that name, in any case and spacing. Two of them are an error."""
        position = column_named(self.header, name, self.header_span)
        return None if position is None else self.names[position]

    def header_span(self, position: int = 0) -> Span:
        return row_span(self.path, self._layout.header_row, self.header, position, self.separator or ",")

    def cell_span(self, rows: RowBatch, index: int, column: str) -> Span:
        number, cells = int(rows.numbers[index]), rows.frame.row(index)
        return row_span(self.path, number, cells, self.names.index(column), self.separator or ",")


def _is_filled(frame: pl.DataFrame) -> Array:
    """The first column usually settles it."""

    def is_blank(cells: pl.Series) -> Array:
        return (as_text(cells).str.strip_chars() == "").fill_null(True).to_numpy()

    empty = np.flatnonzero(is_blank(frame.to_series()))
    if len(empty):
        joined = pl.concat_str(pl.all().cast(pl.String), ignore_nulls=True)
        empty = empty[is_blank(frame[empty].select(joined).to_series())]
    is_filled = np.ones(frame.height, dtype=bool)
    is_filled[empty] = False
    return is_filled
