"""One sheet of an .xlsx file. openpyxl, because calamine reads #DIV/0! as a blank, which would mean 'not asked'."""

import datetime
import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import polars as pl

from cascade.syntax.diagnostics import CallError, CaseError, fault, listing
from cascade.tables.cells import loose_key
from cascade.tables.faults import row_span, table_fault
from cascade.tables.layout import ROWS_SAMPLED, Layout, reach

LARGEST_UNPACKED = 400_000_000
MOST_CELLS = 20_000_000
MOST_ROWS = 2**20


class Worksheet:
    """Held whole, so that each column can keep one type."""

    separator = ","

    def __init__(self, path: Path, sheet: str, expected: Collection[str] = ()) -> None:
        self.path = path
        self._expected = set(map(loose_key, expected))
        self.notes: list[str] = []
        try:
            with warnings.catch_warnings(
                action="ignore"
            ):  # of styles and extensions, which do not matter here
                self._rows = self._read(sheet)
        except (CaseError, CallError):
            raise
        except Exception:  # a damaged workbook can raise anything
            raise table_fault(
                path, "this cannot be read as an Excel workbook", "save it again as .xlsx, with no password"
            ) from None

    def _read(self, wanted: str) -> list[list[Any]]:
        from openpyxl import load_workbook

        with self.path.open("rb") as stored:
            if sum(part.file_size for part in ZipFile(stored).infolist()) > LARGEST_UNPACKED:
                raise self._too_large()
            book = load_workbook(stored, read_only=True, data_only=True, keep_links=False)
            titles = [sheet.title for sheet in book.worksheets]
            sheets = [
                s
                for s in book.worksheets
                if (s.title.casefold() == wanted.casefold() if wanted else s.sheet_state == "visible")
            ]
            if wanted and not sheets:
                raise CallError(
                    f"{self.path.name} has no sheet '{wanted}'; it has {listing(titles, most=12)}"
                )
            for sheet in sorted(sheets, key=self._has_expected_name, reverse=True):
                if any(rows := self._values(sheet)):
                    if len(titles) > 1 and not wanted:
                        self.notes.append(f"Read the sheet '{sheet.title}', one of {len(titles)}.")
                    return rows
        return []

    def _has_expected_name(self, sheet: Any) -> bool:
        """A sheet of notes often comes before the data."""
        rows = sheet.iter_rows(max_row=ROWS_SAMPLED, values_only=True) if self._expected else ()
        return any(
            isinstance(cell, str) and loose_key(cell) in self._expected for row in rows for cell in row
        )

    def _values(self, sheet: Any) -> list[list[Any]]:
        sheet.reset_dimensions()  # some programs state too few rows
        rows, cells = list[list[Any]](), 0
        for row in sheet.iter_rows():
            cells += len(row)
            if cells > MOST_CELLS or len(rows) >= MOST_ROWS:
                raise self._too_large()
            rows.append(list(map(_value, row)))
            while rows[-1] and rows[-1][-1] is None:
                rows[-1].pop()
        return rows

    def _too_large(self) -> CaseError:
        limits = f"{MOST_CELLS:,} cells and {LARGEST_UNPACKED // 10**6} MB unpacked"
        return table_fault(
            self.path, "this workbook is too large", f"the limits are {limits}; save it as CSV"
        )

    def sample(self) -> list[list[str]]:
        rows = self._rows[:ROWS_SAMPLED]
        width = max(map(len, self._rows), default=0)
        if width * len(self._rows) > MOST_CELLS:
            raise self._too_large()
        return [[_text(value) for value in row] + [""] * (width - len(row)) for row in rows]

    def frames(self, layout: Layout, names: list[str]) -> Iterator[tuple[pl.DataFrame, float]]:
        rows = self._rows[layout.header_row :]
        for number, row in enumerate(rows, layout.header_row + 1):
            if len(row) > len(names) and reach(cells := list(map(_text, row))) > len(names):
                span = row_span(self.path, number, cells, reach(cells) - 1)
                raise fault(
                    span, "this cell is to the right of the table", "give its column a name, or clear it"
                )
        columns = ([row[index] if index < len(row) else None for row in rows] for index in range(len(names)))
        yield pl.DataFrame(dict(zip(names, map(_series, columns), strict=True))), 1.0


def _value(cell: Any) -> Any:
    value = cell.value
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # 007, as the sheet shows it
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date()
    return None if value == "" else value


def _text(value: Any) -> str:
    return "" if value is None else str(value).upper() if isinstance(value, bool) else str(value)


def _series(values: Sequence[Any]) -> pl.Series:
    """A column of one kind keeps it; a mixed one becomes text."""
    kinds = {type(value) for value in values if value is not None}
    if kinds and kinds <= {int, float} and all(abs(value) < 2**53 for value in values if value):
        return pl.Series(values, dtype=pl.Float64 if float in kinds else pl.Int64)
    if kinds in ({bool}, {datetime.date}, {datetime.datetime}, {datetime.time}):
        return pl.Series(values)
    return pl.Series([_text(value) or None for value in values], dtype=pl.String)
