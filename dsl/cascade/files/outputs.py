"""Writing a file: whole or not at all, and never over an input."""

import os
import re
import stat
import sys
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from cascade.diagnostics.messages import CallError
from cascade.text.phrases import listing

SECONDS_BETWEEN_TRIES = (0, 0.05, 0.15, 0.3, 0.5)
_NOT_A_WINDOWS_NAME = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]\Z|\A(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\.|\Z)',
    re.IGNORECASE,
)


def format_of(path: Path, suffixes: Collection[str]) -> str:
    suffix = path.suffix.lower()
    if suffix not in suffixes:
        raise CallError(
            f"cannot tell the format of {path}: its name must end in {listing(list(suffixes), 'or')}"
        )
    return suffix


def check_name(path: Path) -> None:
    """Windows would send `aux.html` to a device, and hide `draft:2.html` inside a file named `draft`."""
    if sys.platform == "win32" and _NOT_A_WINDOWS_NAME.search(path.name):
        raise CallError(f"cannot write {path}: Windows does not allow that name for a file; choose another")


def check_writable(path: Path, inputs: Iterable[str | Path] = ()) -> None:
    """Raises the CallError that writing would, so that it can come before the work."""
    with _draft_for(path, inputs):
        pass


@contextmanager
def replacing(path: Path, inputs: Iterable[str | Path]) -> Iterator[Path]:
    """Gives a path to write. It takes the place of `path` only if the block finishes."""
    with _draft_for(path, inputs) as (draft, target):
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        yield draft
        # Some file systems tell of a full disk only now.
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        _when_free(lambda: draft.replace(target), path)


@contextmanager
def _draft_for(path: Path, inputs: Iterable[str | Path]) -> Iterator[tuple[Path, Path]]:
    """Gives an empty file that is removed afterwards, and beside it the one that `path` leads to."""
    check_name(path)
    try:
        target = Path(os.path.realpath(path))
        if target.exists():
            if any(Path(each).exists() and target.samefile(each) for each in inputs):
                raise CallError(f"{path} is an input, and will not be overwritten; choose another name")
            if not target.is_file():
                raise CallError(f"cannot write {path}: it is not an ordinary file")
            if not os.access(target, os.W_OK):
                raise CallError(f"cannot write {path}: it is read-only; choose another name")
            if sys.platform == "win32":
                _when_free(lambda: target.open("rb+").close(), path)
        draft = target.with_name(f".cascade-{os.urandom(6).hex()}{target.suffix}")
        try:
            draft.touch(exist_ok=False)
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CallError(f"cannot write {path}: {error.strerror or error}") from None


def _when_free(action: Callable[[], object], path: Path) -> None:
    """Windows locks a file that is open. A virus scanner soon lets go; Word does not."""
    if sys.platform != "win32":
        action()
        return
    for seconds in SECONDS_BETWEEN_TRIES:
        time.sleep(seconds)
        with suppress(PermissionError):
            action()
            return
    raise CallError(
        f"cannot write {path}: it is open in another program, such as Word or Excel, or is protected; "
        "close it, or choose another name"
    )


def write_whole(path: Path, content: str | bytes, inputs: Iterable[str | Path]) -> None:
    with replacing(path, inputs) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
