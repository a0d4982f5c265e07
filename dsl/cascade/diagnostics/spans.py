"""Source files, and the spans that point into them."""

from bisect import bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


@dataclass(frozen=True, eq=False)
class SourceFile:
    """`path` is for messages; `name` is relative to the case's folder, so a report is the same anywhere."""

    path: str
    name: str
    text: str = field(repr=False)
    stored: bytes = field(repr=False)
    stray_return: int | None = None  # the first line end that was a carriage return alone, unlike the others

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.lines[:-1])]


class Span(NamedTuple):
    file: SourceFile
    start: int
    end: int

    @property
    def line(self) -> int:
        return bisect_right(self.file.line_starts, self.start)

    @property
    def column(self) -> int:
        return self.start - self.file.line_starts[self.line - 1] + 1

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    @property
    def source_line(self) -> str:
        return self.file.lines[self.line - 1]

    def to(self, last: "Span") -> "Span":
        return Span(self.file, self.start, last.end)

    def place(self, seen_from: SourceFile) -> str:
        """'line 7', with the file's name where that is another file."""
        return f"line {self.line}" + ("" if self.file is seen_from else f" of {self.file.name}")
