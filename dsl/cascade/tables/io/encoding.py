"""The encoding of a CSV file, which the file does not state."""

from functools import partial
from pathlib import Path

import webencodings

from cascade.diagnostics.messages import CallError

BYTES_SAMPLED = 2**18
# By Python's name and the web's. A table has too little prose to tell code pages apart: offered more of them,
# chardet reads Lefèvre as Czech and Chloé as Thai.
_LABELS = {"utf-8": "utf-8", "cp1252": "windows-1252"}


def encoding_of(path: Path, stated: str) -> webencodings.Encoding:
    """The `stated` one, or else what chardet finds. A byte-order mark overrules both."""
    if stated and webencodings.lookup(stated) is None:
        raise CallError(f"there is no encoding '{stated}'; Excel's CSV is often windows-1252")
    with path.open("rb") as stream:
        start = stream.read(4)
    return webencodings.decode(start, stated or _detected(path))[1]


def _detected(path: Path) -> str:
    with path.open("rb") as stream:
        # The only accent may be in the last row.
        pieces = iter(partial(stream.read, BYTES_SAMPLED), b"")
        sample = next((piece for piece in pieces if not piece.isascii()), b"")
        sample += stream.read(BYTES_SAMPLED)
    if not sample:
        return "utf-8"
    import chardet  # slow to load

    found = chardet.detect(sample, max_bytes=2 * BYTES_SAMPLED, include_encodings=_LABELS, compat_names=False)
    return _LABELS.get(found["encoding"] or "", "utf-8")
