"""A case's folder as its author sees it, with the editor's unsaved text in front of what is on disk."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from cascade.files.disk import DiskFolder, stored_bytes

# The text of the files that are open in the editor.
Buffers: TypeAlias = Mapping[Path, bytes]


def content_of(path: Path, buffers: Buffers) -> bytes | None:
    if path in buffers:
        return buffers[path]
    with suppress(OSError, ValueError):
        if path.is_file():
            return stored_bytes(path)
    return None


class LiveFolder(DiskFolder):
    """`asked_for` has each file that was wanted, and what it held: None if it was not there."""

    def __init__(self, path: Path, buffers: Buffers) -> None:
        super().__init__(path)
        self.asked_for: dict[Path, bytes | None] = {}
        self._buffers = buffers

    def content(self, name: str) -> bytes | None:
        path = self.path / name
        if path not in self.asked_for:
            self.asked_for[path] = content_of(path, self._buffers)
        return self.asked_for[path]

    def is_unchanged(self, buffers: Buffers) -> bool:
        return all(content_of(path, buffers) == content for path, content in self.asked_for.items())

    def read(self, name: str) -> bytes:
        self.find(name)
        content = self.content(name)
        # Where nothing was found, the disk says why.
        return super().read(name) if content is None else content

    def path_of(self, name: str) -> str:
        return name
