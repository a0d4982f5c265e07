"""An HTML report -> its record and the sources inside it. Nothing here is trusted: it only says what to make again."""

import hashlib
import json
import re
from base64 import b64decode
from html import unescape
from pathlib import PurePath
from typing import Any, NamedTuple

from cascade.audit.sampling import Sampling
from cascade.diagnostics.messages import CaseError, fault
from cascade.diagnostics.spans import Span
from cascade.disclosure.disclose import SOURCES, Sources
from cascade.model.declarations import Changes
from cascade.report.kinds import ADDENDUM, OPINION_ALONE, REPORT
from cascade.syntax.decoding import text_file
from cascade.text.display import HIDDEN_CHARACTER

LARGEST_REPORT = 200_000_000
RECORD = re.compile(r'<meta name="cascade-record" content="([^"<>]*)">')
_SOURCE = re.compile(r'<a download="([^"<>]*)" href="data:application/octet-stream;base64,([^"<>]*)">')
_KIND = re.compile(r'<p class="kind">([^<>]{1,100})</p>')
_LABEL = re.compile(r"[\w.+-]{1,40}")
_DIGEST = re.compile("[0-9a-f]{64}")


class StoredReport(NamedTuple):
    page: str
    format: int
    program: str
    build: str
    files: dict[str, bytes]  # the main one first
    sources: Sources
    originals: dict[str, str]
    templates: tuple[str, ...]  # those that the author replaced
    changes: Changes
    sampling: Sampling
    ratios: list[Any]
    posterior: list[Any]


def read_report(data: bytes, path: PurePath) -> StoredReport:
    """Raises CaseError if it is no report on a case, or is damaged."""
    if len(data) > LARGEST_REPORT:
        raise unverifiable(path, f"it has more than {LARGEST_REPORT:,} bytes")
    try:
        page = data.decode("utf-8-sig").replace("\r\n", "\n").replace("\r", "\n")  # as a browser does
    except UnicodeDecodeError:
        raise unverifiable(path, "it is not an HTML file in UTF-8") from None
    found, kind = RECORD.search(page), _KIND.search(page)
    if not found and kind and kind[1] == ADDENDUM:
        raise unverifiable(
            path,
            "it is an addendum, which does not hold the two cases that it compares",
            "get both, compare their SHA-256 with those under Record, and run 'cascade diff' on them",
        )
    if not found and kind and kind[1] == OPINION_ALONE:
        raise unverifiable(
            path,
            "it is an opinion alone, which does not hold the case that it was made from",
            "ask for the full report, verify that, and compare its first pages with these",
        )
    if not found and kind and kind[1] != REPORT:
        raise unverifiable(
            path,
            f"it is headed '{unescape(kind[1])}', and such a report does not hold the table that it was made from",
            "get that table, compare its SHA-256 with the one under Record, and run the same command on it",
        )
    if not found:
        raise unverifiable(path, "it has no record of how it was made")
    try:
        return _stored(page, json.loads(unescape(found[1])))
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError):
        raise unverifiable(
            path, "its record or its sources are missing, damaged, or from a later Cascade"
        ) from None


def _stored(page: str, record: dict[str, Any]) -> StoredReport:
    links = {unescape(name): content for name, content in _SOURCE.findall(page)}
    files = {name: b64decode(links[name], validate=True) for name in record["files"]}
    sources = SOURCES[SOURCES.index(record.get("sources", "whole"))]
    if sources == "whole":
        digests = [hashlib.sha256(content).hexdigest() for content in files.values()]
    else:
        digests = record["originals"]
    # These are printed as facts, so they must not be able to carry a sentence or steer the terminal.
    labels = [record["program"], record["build"], *record.get("templates", ())]
    is_plain = all(map(_LABEL.fullmatch, labels)) and not any(map(HIDDEN_CHARACTER.search, files))
    if not (files and is_plain and all(map(_DIGEST.fullmatch, digests))):
        raise ValueError
    return StoredReport(
        page=page,
        format=int(record["format"]),
        program=record["program"],
        build=record["build"],
        files=files,
        sources=sources,
        originals=dict(zip(files, digests, strict=True)),
        templates=tuple(record.get("templates", ())),
        changes=Changes(
            str(record["version"]), tuple(map(str, record["settings"])), str(record.get("at", ""))
        ),
        sampling=Sampling(int(record["draws"]), int(record["seed"])),
        ratios=list(record["ratios"]),
        posterior=list(record["posterior"] or ()),
    )


def unverifiable(
    path: PurePath, why: str, hint: str = "give the .html file that 'cascade render' wrote"
) -> CaseError:
    return fault(Span(text_file("", str(path)), 0, 0), f"this cannot be verified: {why}", hint)
