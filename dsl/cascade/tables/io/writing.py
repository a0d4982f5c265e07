"""Frames -> a CSV, TSV, xlsx or Parquet file, a batch at a time."""

import codecs
import io
import math
import shutil
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.files.outputs import format_of, replacing
from cascade.files.overwriting import someones_work
from cascade.tables.io.cells import as_text
from cascade.tables.io.decimal_mark import COMMA, POINT
from cascade.tables.io.reading import TableFile
from cascade.tables.io.stored_tables import are_alike, stored_header
from cascade.tables.io.workbook import MOST_ROWS

SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
# Limits of a sheet.
LONGEST_CELL, DIGITS_IN_A_CELL = 32_767, 15
# A lone sign or a signed number is not a formula.
_FORMULA, _HARMLESS = r"^\s*[=+\-@]", r"^\s*[-+]([\d.,]+([eE][-+]?\d+)?%?|ve)?\s*$"


class _Dialect(NamedTuple):
    separator: str
    mark: str = POINT
    verbatim: int = 0  # how many of the first columns came from CSV, and go back into it as they were


def write_table(
    path: Path,
    header: Sequence[str],
    frames: Iterable[pl.DataFrame],
    inputs: Iterable[str | Path],
    *,
    force: bool,
    like: TableFile | None = None,
) -> None:
    """Whole or not at all. If the frames extend the rows of a table, CSV is written `like` it.

    Unless by `force`, it replaces only an empty file, or one that holds just what it would write.
    """
    suffix = format_of(path, SUFFIXES)
    with replacing(path, inputs) as draft:
        is_guarded = not force and path.exists() and path.stat().st_size > 0
        if is_guarded and stored_header(path) != list(header):  # known without the wait
            raise someones_work(path)
        try:
            if suffix == ".parquet":
                _write_parquet(draft, frames)
            elif suffix == ".xlsx":
                _write_workbook(draft, header, frames)
            else:
                _write_delimited(draft, header, frames, _dialect(suffix, like))
        except pl.exceptions.PolarsError as error:
            raise CallError(f"cannot write {path}: {str(error).splitlines()[0]}") from None
        if is_guarded and not are_alike(path, draft):
            raise someones_work(path)


def _dialect(suffix: str, like: TableFile | None) -> _Dialect:
    if like is None or not like.encoding:  # only text has a dialect
        return _Dialect("\t" if suffix == ".tsv" else ",")
    mark = like.usual_mark
    if suffix == ".tsv":
        separator = "\t"
    elif like.separator and like.path.suffix.lower() != ".tsv":
        separator = like.separator
    else:
        separator = ";" if mark == COMMA else ","
    return _Dialect(separator, mark, len(like.header))


def _write_delimited(
    path: Path, header: Sequence[str], frames: Iterable[pl.DataFrame], dialect: _Dialect
) -> None:
    is_ascii = True
    with path.open("wb") as stream:

        def write(frame: pl.DataFrame) -> None:
            nonlocal is_ascii
            frame = frame.with_columns(map(_defused, frame.get_columns()[dialect.verbatim :]))
            block = io.BytesIO()
            frame.write_csv(
                block, include_header=False, separator=dialect.separator, decimal_comma=dialect.mark == COMMA
            )
            is_ascii &= block.getvalue().isascii()
            stream.write(block.getvalue())

        write(pl.DataFrame([pl.Series(str(at), [name or None], pl.String) for at, name in enumerate(header)]))
        for frame in frames:
            write(frame)
    if not is_ascii:
        _mark_as_utf8(path)


def _mark_as_utf8(path: Path) -> None:
    """Excel garbles accents without a byte-order mark. Some programs trip on one, so plain ASCII has none."""
    with path.open("rb+") as stream, TemporaryFile(dir=path.parent) as copy:
        shutil.copyfileobj(stream, copy)
        copy.seek(0)
        stream.seek(0)
        stream.write(codecs.BOM_UTF8)
        shutil.copyfileobj(copy, stream)


def _defused(column: pl.Series) -> pl.Series:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    if column.dtype.is_numeric():
        return column
    text = as_text(column)
    if not (is_risky := text.str.contains(_FORMULA)).any():
        return text
    is_formula = (is_risky & ~text.str.contains(_HARMLESS)).fill_null(False)
    return ("'" + text).zip_with(is_formula, text).alias(column.name)


def _write_workbook(path: Path, header: Sequence[str], frames: Iterable[pl.DataFrame]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("cases")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if isinstance(value, float):
            return value if math.isfinite(value) else str(value)  # a sheet has no infinity
        if isinstance(value, int):
            return value if abs(value) < 10**DIGITS_IN_A_CELL else str(value)
        if not isinstance(value, str):
            return value
        if len(value) > LONGEST_CELL:
            raise CallError(
                f"a sheet cannot hold a cell of {len(value):,} characters; write .csv or .parquet"
            )
        value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", value)
        if not value.startswith(("=", "#")):
            return value
        # openpyxl would take it for a formula or an error. A cell object for every text would be far slower.
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"
        return text

    try:
        sheet.append([cell(name or None) for name in header])
        rows = 1
        for frame in frames:
            if (rows := rows + frame.height) > MOST_ROWS:
                raise CallError(f"a sheet holds {MOST_ROWS:,} rows at most; write .csv or .parquet")
            columns = [each if _suits_a_sheet(each) else as_text(each) for each in frame]
            for row in pl.DataFrame(columns).iter_rows():
                sheet.append(list(map(cell, row)))
    except BaseException:
        sheet.close()
        raise
    book.save(path)


def _suits_a_sheet(column: pl.Series) -> bool:
    kind = column.dtype
    is_local_time = isinstance(kind, pl.Datetime) and not kind.time_zone
    return kind.is_integer() or kind.is_float() or kind in (pl.Boolean, pl.Date, pl.Time) or is_local_time


def _write_parquet(path: Path, frames: Iterable[pl.DataFrame]) -> None:
    """polars cannot append to a file, so the batches wait on disk."""
    with TemporaryDirectory(dir=path.parent, prefix=".cascade-") as folder:
        parts = list[Path]()
        for frame in frames:
            parts.append(Path(folder) / f"{len(parts)}.parquet")
            frame.write_parquet(parts[-1], compression="lz4", statistics=False)
        pl.scan_parquet(parts, glob=False, hive_partitioning=False).sink_parquet(path)
