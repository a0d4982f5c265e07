"""Stored bytes, or text, -> a source file."""

import webencodings

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.syntax.characters import SAVE_AS_TEXT
from cascade.syntax.limits import LARGEST_FILE


def text_file(text: str, name: str) -> SourceFile:
    return _source_file(name, name, text, text.encode("utf-8", "replace"))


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
