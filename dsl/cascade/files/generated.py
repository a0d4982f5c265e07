"""A .casc file that a command writes. It ends in a checksum, which shows whether anyone has since worked on it."""

from collections.abc import Iterable
from pathlib import Path

from cascade.diagnostics.messages import CallError
from cascade.files.disk import stored_bytes
from cascade.files.outputs import replacing
from cascade.files.seals import checksum, with_plain_line_ends


def write_generated(
    path: Path, text: str, inputs: Iterable[str | Path], command: str, *, force: bool
) -> None:
    """Unless by `force`, it replaces only an empty file, or one that is just as the same command left it."""
    with replacing(path, inputs) as draft:
        if not force and path.exists() and not _is_untouched(stored_bytes(path), command):
            raise CallError(
                f"{path} is not as 'cascade {command}' left it, so it may hold someone's work; "
                "choose another name, or add --force"
            )
        draft.write_bytes(_stamped(text.rstrip("\n").encode(), command))


def _stamped(body: bytes, command: str) -> bytes:
    return (
        body
        + f"\n\n# Once this file is edited, 'cascade {command}' will not replace it. {checksum(body)}\n".encode()
    )


def _is_untouched(stored: bytes, command: str) -> bool:
    content = with_plain_line_ends(stored)
    return not content.strip() or content == _stamped(content.rpartition(b"\n\n")[0], command)
