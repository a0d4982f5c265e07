"""Whether a report, chart or network is still as Cascade wrote it, or may hold someone's work."""

import hashlib
import io
import re
import zipfile
import zlib
from collections.abc import Callable
from typing import NamedTuple

_LEGEND = b"Once this file is edited, Cascade will not replace it. "
_SEAL = re.compile(re.escape(_LEGEND) + rb"[0-9a-f]{12}")
_REPORT_HEAD = re.compile(rb'<meta name="(generator" content="Cascade \d|cascade-record")')
_WORD_PROPERTIES = re.compile(
    rb"<dc:description>Made by Cascade [^<]*</dc:description>\n</cp:coreProperties>"
)
_SWEEP = re.compile(rb"[^\n]*?,log10_ratio_[^,\n]*(,\"?(log10_ratio|p)_[^,\n]*)*\n[-+.,\deinf\s]*")


class _Comment(NamedTuple):
    """How a format holds a remark that its readers pass over."""

    holding: Callable[[bytes], bytes]
    before_last: bytes = b""  # at the very end, by default


def _png_text(remark: bytes) -> bytes:
    chunk = b"tEXtComment\0" + remark
    return (len(chunk) - len(b"tEXt")).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4)


_MARKUP_COMMENT = _Comment(lambda remark: b"<!-- " + remark + b" -->\n")
_PERCENT_COMMENT = _Comment(lambda remark: b"% " + remark + b"\n")
_COMMENTS = {
    **dict.fromkeys((".html", ".htm", ".svg", ".xdsl"), _MARKUP_COMMENT),
    **dict.fromkeys((".tex", ".net"), _PERCENT_COMMENT),
    ".bif": _Comment(lambda remark: b"// " + remark + b"\n"),
    # There it moves nothing that the file's offsets point to.
    ".pdf": _PERCENT_COMMENT._replace(before_last=b"startxref"),
    ".png": _Comment(_png_text, before_last=b"\0\0\0\0IEND"),
}


def sealed(content: bytes, suffix: str) -> bytes:
    if suffix not in _COMMENTS or _is_known_by_its_form(content, suffix):
        return content
    comment = _COMMENTS[suffix]
    place = content.rfind(comment.before_last)
    return content[:place] + comment.holding(_seal_of(content)) + content[place:]


def is_untouched(stored: bytes, suffix: str) -> bool:
    if _is_known_by_its_form(stored, suffix):
        return True
    if suffix not in _COMMENTS or not (seals := _SEAL.findall(stored)):
        return False
    seal: bytes = seals[-1]
    comment = with_plain_line_ends(_COMMENTS[suffix].holding(seal))
    return seal == _seal_of(with_plain_line_ends(stored).replace(comment, b"", 1))


def _seal_of(content: bytes) -> bytes:
    return _LEGEND + checksum(with_plain_line_ends(content)).encode()


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def with_plain_line_ends(content: bytes) -> bytes:
    """Git changes them on Windows, which is not an edit."""
    return content.replace(b"\r\n", b"\n")


def _is_known_by_its_form(stored: bytes, suffix: str) -> bool:
    """These carry no seal: a report must stay just what `verify` makes, and the others have no comments."""
    if suffix in (".html", ".htm"):
        return bool(_REPORT_HEAD.search(stored, endpos=2000))
    if suffix == ".csv":
        return bool(_SWEEP.fullmatch(stored))
    return suffix == ".docx" and _was_never_saved_again(stored)


def _was_never_saved_again(word_file: bytes) -> bool:
    """A word processor adds to the properties when it saves, and other programs date the parts."""
    try:
        with zipfile.ZipFile(io.BytesIO(word_file)) as package:
            is_undated = all(part.date_time == zipfile.ZipInfo().date_time for part in package.infolist())
            return is_undated and bool(_WORD_PROPERTIES.search(package.read("docProps/core.xml")))
    except Exception:  # a damaged file can raise anything
        return False
