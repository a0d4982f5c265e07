"""Files on disk -> statements, with every `include` expanded in place."""

import posixpath
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias

import webencodings

from cascade.syntax.characters import SAVE_AS_TEXT
from cascade.syntax.diagnostics import CaseError, Log, fault
from cascade.syntax.limits import DEEPEST_INCLUDE, LARGEST_FILE, MOST_FILES, Volume
from cascade.syntax.parser import parse_file
from cascade.syntax.source import SourceFile, Span
from cascade.syntax.tree import Include, Statement, Unreadable

__all__ = ["LARGEST_FILE", "Expansion", "Folder", "decode_file", "find_in", "read_file", "text_file"]


def text_file(text: str, name: str) -> SourceFile:
    return _source_file(name, name, text, text.encode("utf-8", "replace"))


def read_file(path: Path, name: str, wanted_at: Span | None = None) -> SourceFile:
    """`wanted_at` is blamed if the file cannot be read."""
    blamed = wanted_at or Span(text_file("", str(path)), 0, 0)
    try:
        with path.open("rb") as stream:
            stored = stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise fault(blamed, f"cannot read {name}: {error.strerror}", "check the name and folder") from None
    return decode_file(stored, str(path), name)


def decode_file(stored: bytes, path: str, name: str) -> SourceFile:
    """UTF-8, or UTF-16 with a byte-order mark."""
    if len(stored) > LARGEST_FILE:
        start = Span(text_file("", path), 0, 0)
        raise fault(start, f"{name} is too large", f"a file may have up to {LARGEST_FILE:,} bytes")
    try:
        text, _ = webencodings.decode(stored, "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        readable = text_file(error.object[: error.start].decode(error.encoding) + "\ufffd", path)
        raise fault(
            Span(readable, len(readable.text) - 1, len(readable.text)),
            "this file is not plain text in UTF-8, so the character here cannot be read",
            SAVE_AS_TEXT,
        ) from None
    return _source_file(path, name, text, stored)


def _source_file(path: str, name: str, text: str, stored: bytes) -> SourceFile:
    text = text.removeprefix("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n")
    stray = text.find("\r", 0, -1) if "\n" in text[:-1] else -1
    return SourceFile(path, name, text.replace("\r", "\n"), stored, None if stray < 0 else stray)


# A folder on disk, or the stored bytes of its files by their names.
Folder: TypeAlias = Path | Mapping[str, bytes]


class Expansion:
    """The statements of a file and of all that it includes. With no `folder`, nothing may be included."""

    def __init__(self, main: SourceFile, folder: Folder | None, log: Log) -> None:
        self.files = [main]
        self.statements: list[Statement] = []
        self._folder = folder
        self._log = log
        self._names = {main.name}
        self.volume = Volume()
        self._expand(main, (main.name,))

    def _expand(self, file: SourceFile, trail: tuple[str, ...]) -> None:
        for statement in parse_file(file, self._log, self.volume):
            self.statements.append(statement)
            head = statement.head
            if isinstance(head.content, Include):
                try:
                    self._include(head.content.path, head.span, trail)
                except CaseError as error:
                    self._log.add(error)
                    statement.head = head._replace(content=Unreadable(None))

    def _include(self, written: str, span: Span, trail: tuple[str, ...]) -> None:
        folder = self._folder
        if folder is None:
            raise fault(span, "text with no folder cannot include a file", "save it and load it from there")
        name = posixpath.normpath(posixpath.join(posixpath.dirname(trail[-1]), written.replace("\\", "/")))
        if name in self._names and name not in trail:
            return
        inside, present = find_in(folder, name) if isinstance(folder, Path) else (True, name in folder)
        if not inside:
            raise fault(span, f"{written} is outside the case's folder", "copy it into that folder or below")
        if not present:
            raise fault(span, f"there is no file {written}", "the path starts from this file's folder")
        if name in trail:
            circle = " includes ".join([*trail[trail.index(name) :], name])
            raise fault(span, f"files include each other in a circle: {circle}", "remove one include")
        if len(trail) > DEEPEST_INCLUDE:
            raise fault(span, f"includes are more than {DEEPEST_INCLUDE} deep", "include from the main file")
        if len(self.files) == MOST_FILES:
            raise fault(span, f"this case has more than {MOST_FILES:,} files", "join some of them")
        file = (
            read_file(folder / name, name, span)
            if isinstance(folder, Path)
            else decode_file(folder[name], name, name)
        )
        self._names.add(name)
        self.files.append(file)
        self._expand(file, (*trail, name))


def find_in(folder: Path, name: str) -> tuple[bool, bool]:
    """Whether the name stays inside the folder, links followed, and whether it is a file there."""
    if name.startswith(("/", "../")):
        return False, False
    try:
        path = (folder / name).resolve()
        return path.is_relative_to(folder.resolve()), path.is_file()
    except (OSError, RuntimeError, ValueError):
        return True, False
