"""A .casc file that a command writes. It ends in a checksum, which shows whether anyone has since worked on it."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from cascade.diagnostics.messages import CallError
from cascade.files.disk import stored_bytes
from cascade.files.outputs import replacing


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
    checksum = hashlib.sha256(body).hexdigest()[:12]
    return (
        body
        + f"\n\n# Once this file is edited, 'cascade {command}' will not replace it. {checksum}\n".encode()
    )


def _is_untouched(stored: bytes, command: str) -> bool:
    content = stored.replace(b"\r\n", b"\n")
    return not content.strip() or content == _stamped(content.rpartition(b"\n\n")[0], command)
