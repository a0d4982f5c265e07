"""What a table that is about to be replaced holds. It has no room for a checksum, as a generated .casc file has."""

import warnings
from pathlib import Path
from zipfile import ZipFile

from cascade.files.disk import sha256_of
from cascade.tables.io.delimited import DelimitedFile
from cascade.tables.io.parquet import ParquetFile

# The part of a workbook that holds the time of saving.
_PROPERTIES = "docProps/core.xml"


def stored_header(path: Path) -> list[str]:
    """The first row, as `write_table` was given it. Empty for anything but a file of one table."""
    if not path.is_file():
        return []
    suffix = path.suffix.lower()
    try:
        if suffix == ".xlsx":
            cells = _first_row_of_only_sheet(path)
        elif suffix == ".parquet":
            cells = ParquetFile(path).sample()[0]
        else:
            cells = DelimitedFile(path, "").sample()[0]
    except Exception:  # a damaged file can raise anything
        return []
    return [cell.removeprefix("'") for cell in cells]


def _first_row_of_only_sheet(path: Path) -> list[str]:
    from openpyxl import load_workbook

    with path.open("rb") as stored, warnings.catch_warnings(action="ignore"):
        book = load_workbook(stored, read_only=True, keep_links=False)
        if len(book.sheetnames) > 1:
            return []
        return ["" if cell is None else str(cell) for cell in next(book.active.values)]


def are_alike(first: Path, second: Path) -> bool:
    """Byte for byte, but for when a workbook was saved."""
    if first.suffix.lower() == ".xlsx":
        return _checksums_of_parts(first) == _checksums_of_parts(second)
    return sha256_of(first) == sha256_of(second)


def _checksums_of_parts(path: Path) -> dict[str, int]:
    with ZipFile(path) as book:
        return {part.filename: part.CRC for part in book.infolist() if part.filename != _PROPERTIES}
