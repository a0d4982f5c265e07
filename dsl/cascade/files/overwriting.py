"""Writing a report, chart or network, but not over someone's work."""

from collections.abc import Iterable
from pathlib import Path

from cascade.diagnostics.messages import CallError
from cascade.files.disk import stored_bytes
from cascade.files.outputs import replacing
from cascade.files.seals import is_untouched, sealed

# Anything larger is someone else's.
LARGEST_OUTPUT = 500_000_000


def someones_work(path: Path) -> CallError:
    return CallError(
        f"{path} already exists, and may hold someone's work; choose another name, or add --force"
    )


def check_replaceable(path: Path, *, force: bool) -> None:
    """Raises CallError, unless by `force`, for any file but an empty one or one that is as Cascade wrote it."""
    if force or not path.is_file():
        return
    try:
        stored = stored_bytes(path, LARGEST_OUTPUT)
    except OSError:
        raise someones_work(path) from None
    if stored and not is_untouched(stored, path.suffix.lower()):
        raise someones_work(path)


def write_sealed(path: Path, content: str | bytes, inputs: Iterable[str | Path], *, force: bool) -> None:
    with replacing(path, inputs) as draft:
        check_replaceable(path, force=force)
        draft.write_bytes(
            sealed(content.encode() if isinstance(content, str) else content, path.suffix.lower())
        )
