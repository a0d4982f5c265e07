"""A case's folder as its author sees it, with the editor's unsaved text in front of what is on disk."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from cascade.syntax.files import find_in
from cascade.syntax.limits import LARGEST_FILE

# The text of the files that are open in the editor.
Buffers: TypeAlias = Mapping[Path, bytes]


def content_of(path: Path, buffers: Buffers) -> bytes | None:
    if path in buffers:
        return buffers[path]
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as stream:
                return stream.read(LARGEST_FILE + 1)
    return None


class LiveFolder(Mapping[str, bytes]):
    """`asked_for` has each file that was wanted, and what it held: None if it was not there."""

    def __init__(self, path: Path, buffers: Buffers) -> None:
        self.path = path
        self.asked_for: dict[Path, bytes | None] = {}
        self._buffers = buffers

    def read(self, name: str) -> bytes | None:
        path = self.path / name
        if path not in self.asked_for:
            self.asked_for[path] = content_of(path, self._buffers)
        return self.asked_for[path]

    def is_unchanged(self, buffers: Buffers) -> bool:
        return all(content_of(path, buffers) == content for path, content in self.asked_for.items())

    def __getitem__(self, name: str) -> bytes:
        inside, _ = find_in(self.path, name)
        content = self.read(name) if inside else None
        if content is None:
            raise KeyError(name)
        return content

    def __iter__(self) -> Iterator[str]:
        found = [path for path, content in self.asked_for.items() if content is not None]
        return (path.relative_to(self.path).as_posix() for path in found)

    def __len__(self) -> int:
        return sum(1 for _ in self)
