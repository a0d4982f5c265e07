"""The one way in which a case's files reach the core, which does no I/O of its own."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol


class OutsideFolderError(Exception):
    """The name, or a link along it, leads out of the folder."""


class Folder(Protocol):
    """Names are relative to the folder, with `/` between their parts."""

    def read(self, name: str) -> bytes:
        """Raises OutsideFolderError, FileNotFoundError, or another OSError."""

    def path_of(self, name: str) -> str:
        """How a message names the file."""


class StoredFolder(NamedTuple):
    """Files that are in memory, such as those inside a report."""

    files: Mapping[str, bytes]

    def read(self, name: str) -> bytes:
        if name not in self.files:
            raise FileNotFoundError(name)
        return self.files[name]

    def path_of(self, name: str) -> str:
        return name
