"""Where the text of a report's page differs from what it should be."""

import re
from collections.abc import Iterator, Sequence
from html import unescape
from itertools import zip_longest
from typing import NamedTuple

from cascade.report.verification.stored_report import RECORD, StoredReport

_TAG = re.compile("<[^<>]*>")
_LISTED_LINES = re.compile("<pre>(.*?)(?:</pre>|$)", re.DOTALL)
# With no style and no class, none of these can hide or cover what follows it.
_PLAIN_TAG = re.compile(
    r"</?(?:p|div|header|address|span|small|strong|em|b|i|br|hr|img|h[1-6]|table|tr|td)"
    r"""(?:\s+(?:src|alt|width|height|align|lang)="[^"<>]*")*\s*/?>"""
)
_BODY, _MAIN = "\n<body>\n", "<main>\n<header>"


class Difference(NamedTuple):
    where: str
    found: str
    recomputed: str


def words_of(markup: str) -> str:
    return " ".join(unescape(_TAG.sub("", markup)).split())


def letterhead_of(page: str) -> str:
    return page.partition(_BODY)[2].rpartition(_MAIN)[0]


def without_letterhead(page: str) -> str:
    return page.replace(_BODY + letterhead_of(page), _BODY, 1)


def is_plain(letterhead: str) -> bool:
    return "<" not in _PLAIN_TAG.sub("", letterhead)


def in_page(page: str, fresh: str) -> Iterator[Difference]:
    """The first, if there is any."""
    # No browser shows the record, and its last digits may differ between machines.
    found, expected = (
        RECORD.sub("<meta>", each, count=1).rstrip("\n\t ").split("\n") for each in (page, fresh)
    )
    where = "the head of the page"
    for number, (line, own) in enumerate(zip_longest(found, expected), 1):
        if own and own.startswith(("<h2", "<h1")):
            where = f"section {words_of(own)}" if own.startswith("<h2") else "the title block"
        if line != own:
            markup = line or "nothing", own or "nothing"
            words = words_of(markup[0]), words_of(markup[1])
            is_in_the_words = all(words) and words[0] != words[1]
            yield Difference(f"{where} (line {number})", *(words if is_in_the_words else markup))
            return


def in_listings(stored: StoredReport, texts: Sequence[str]) -> Iterator[Difference]:
    """Of a page that cannot be made again, at least the sources must be the ones that it shows."""
    listed = {words_of(lines) for lines in _LISTED_LINES.findall(stored.page)}
    for (name, digest), text in zip(stored.originals.items(), texts, strict=False):
        if digest not in stored.page:
            yield Difference(f"the SHA-256 of {name}", "another", digest)
        elif " ".join(text.split()) not in listed:
            yield Difference(f"the listing of {name}", "other text", "the file that is inside the report")
