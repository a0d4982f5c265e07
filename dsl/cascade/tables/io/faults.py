"""Errors that point into a table, drawn like those in a .casc file."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from cascade.diagnostics.messages import CaseError, fault
from cascade.diagnostics.spans import SourceFile, Span


@dataclass(frozen=True, eq=False)
class _Row(SourceFile):
    """One row stands for its table, which may be far too large to hold."""

    number: int = 1


class _RowSpan(Span):
    @property
    def line(self) -> int:
        assert isinstance(self.file, _Row)
        return self.file.number

    @property
    def column(self) -> int:
        return self.start + 1

    @property
    def source_line(self) -> str:
        return self.file.text


def row_span(
    path: Path, row: int = 1, cells: Sequence[object] = (), at: int = 0, separator: str = ","
) -> Span:
    """The cell `at` of a row, which is numbered as a spreadsheet would show it."""
    texts = ["" if cell is None else " ".join(str(cell).splitlines()) for cell in cells] or [""]
    start = sum(len(text) + len(separator) for text in texts[:at])
    line = _Row(str(path), path.name, separator.join(texts), b"", number=row)
    return _RowSpan(line, start, start + len(texts[min(at, len(texts) - 1)]))


def table_fault(path: Path, message: str, hint: str, row: int = 1) -> CaseError:
    return fault(row_span(path, row), message, hint)
