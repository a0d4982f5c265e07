"""How much text is read. Each limit is far above real use, and is checked before the work that it bounds."""

import re

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import SourceFile, Span

LARGEST_FILE = 20_000_000
MOST_LINES = 500_000
MOST_WORDS = 3_000_000
MOST_FILES = 1000
DEEPEST_INCLUDE = 32
DEEPEST_NESTING = 100
LONGEST_NAME = 200
LONGEST_HEARSAY = 2000

_WORD_OR_SIGN = r"[0-9][0-9.]*+|\w++|\S"


class Volume:
    """The size of a file together with all that it includes."""

    def __init__(self) -> None:
        self._bytes = self._lines = self._words = 0
        self._uncounted: list[str] = []

    def add(self, file: SourceFile) -> None:
        self._bytes += len(file.stored)
        self._lines += file.text.count("\n")
        self._uncounted.append(file.text)
        _check(file, self._bytes, LARGEST_FILE, "bytes")
        _check(file, self._lines, MOST_LINES, "lines")
        if self._bytes > MOST_WORDS:  # each takes at least one
            _check(file, self.words(), MOST_WORDS, "words, numbers and signs")

    def words(self) -> int:
        while self._uncounted:
            _, count = re.subn(_WORD_OR_SIGN, "", self._uncounted.pop(), count=MOST_WORDS + 1)
            self._words += count
        return self._words


def _check(file: SourceFile, count: int, most: int, what: str) -> None:
    if count > most:
        # Without its text, since finding a line in it is part of the work that is refused.
        raise fault(
            Span(SourceFile(file.path, file.name, "", b""), 0, 0),
            f"{file.name} is too large",
            f"a file, with any that it includes, may have up to {most:,} {what}",
        )
