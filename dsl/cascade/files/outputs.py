"""Writing a file: whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from cascade.diagnostics.messages import CallError
from cascade.text.phrases import listing


def format_of(path: Path, suffixes: Collection[str]) -> str:
    suffix = path.suffix.lower()
    if suffix not in suffixes:
        raise CallError(
            f"cannot tell the format of {path}: its name must end in {listing(list(suffixes), 'or')}"
        )
    return suffix


@contextmanager
def replacing(path: Path, inputs: Iterable[str | Path]) -> Iterator[Path]:
    """Gives a path to write. It takes the place of `path` only if the block finishes."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".cascade-{os.urandom(6).hex()}{target.suffix}")
    try:
        if target.exists() and any(Path(each).exists() and target.samefile(each) for each in inputs):
            raise CallError(f"{path} is an input, and will not be overwritten; choose another name")
        if target.exists() and not target.is_file():
            raise CallError(f"cannot write {path}: it is not an ordinary file")
        try:
            draft.touch(exist_ok=False)
            if target.exists():
                shutil.copymode(target, draft)
            yield draft
            # Some file systems tell of a full disk only now.
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CallError(f"cannot write {path}: {error.strerror or error}") from None


def write_whole(path: Path, content: str | bytes, inputs: Iterable[str | Path]) -> None:
    with replacing(path, inputs) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
