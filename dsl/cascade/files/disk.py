"""Reading from the disk: a file, the folder that a case may include from, and a digest."""

import errno
from pathlib import Path

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.syntax.decoding import decode_file, text_file
from cascade.syntax.folder import OutsideFolderError
from cascade.syntax.limits import LARGEST_FILE


def stored_bytes(path: Path, most: int = LARGEST_FILE) -> bytes:
    """Up to one byte more than a file may have, which is enough to refuse it."""
    with path.open("rb") as stream:
        return stream.read(most + 1)


def read_bytes(path: Path, most: int = LARGEST_FILE) -> bytes:
    """Raises CaseError if the file cannot be read."""
    try:
        return stored_bytes(path, most)
    except OSError as error:
        start = Span(text_file("", str(path)), 0, 0)
        raise fault(
            start, f"cannot read {path.name}: {error.strerror}", "check the name and folder"
        ) from None


def read_file(path: Path) -> SourceFile:
    return decode_file(read_bytes(path), str(path), path.name)


def sha256_of(path: Path) -> str:
    import hashlib  # it loads OpenSSL, which reading a case has no use for

    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class DiskFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._spellings: dict[str, str] = {}

    def read(self, name: str) -> bytes:
        path = self.find(name)
        if not path.is_file():
            raise FileNotFoundError(name)
        return stored_bytes(path)

    def path_of(self, name: str) -> str:
        return str(self.path / name)

    def find(self, name: str) -> Path:
        """Raises OutsideFolderError unless the name stays inside the folder, with links followed."""
        if name.startswith(("/", "../")) or Path(name).drive:
            raise OutsideFolderError(name)
        try:
            resolved = (self.path / name).resolve()
            resolved.is_file()
        except (OSError, RuntimeError, ValueError):  # a loop of links, or a name that no file can have
            raise FileNotFoundError(name) from None
        if not resolved.is_relative_to(self.path.resolve()):
            raise OutsideFolderError(name)
        self._refuse_second_spelling(name)
        return self.path / name

    def _refuse_second_spelling(self, name: str) -> None:
        """Where the disk ignores capitals, one file would be included twice, and its evidence counted twice."""
        first = self._spellings.setdefault(name.casefold(), name)
        if first != name and (self.path / first).exists() and (self.path / first).samefile(self.path / name):
            raise OSError(errno.EEXIST, f"it is the same file as {first}, with other capitals")
