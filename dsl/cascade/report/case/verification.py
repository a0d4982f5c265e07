"""Whether an HTML report is what the sources inside it give. That shows consistency, not authorship.

The page is made again and must be the same, character for character. So nothing has to be known of what a browser
would do with anything else.
"""

import math
import re
from collections.abc import Iterator
from functools import cached_property
from html import unescape
from itertools import zip_longest
from pathlib import PurePath
from typing import Any, Literal, NamedTuple

from cascade.compile.build import build_case
from cascade.diagnostics.messages import CallError
from cascade.disclosure.disclose import Disclosure, disclose
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate, evaluate_at_estimates
from cascade.inference.results import LN10, MOST_ERROR, SCHEMA
from cascade.report.case.compose import compose
from cascade.report.case.provenance import build, recorded_results
from cascade.report.case.stored_report import RECORD, StoredReport, read_report, unverifiable
from cascade.report.document import Document
from cascade.report.writers.html import replaced_templates, to_html
from cascade.syntax.decoding import decode_file
from cascade.syntax.folder import Folder, StoredFolder
from cascade.text.phrases import listing
from cascade.version import VERSION

Verdict = Literal["verified", "differs", "not vouched for"]
LETTERHEAD = "letterhead.html.j2"
_TAG = re.compile("<[^<>]*>")
_LISTED_LINES = re.compile("<pre>(.*?)(?:</pre>|$)", re.DOTALL)


class Difference(NamedTuple):
    where: str
    found: str
    recomputed: str


class Verification:
    """Raises CaseError if the file is no report, or its sources do not give one. `templates` are trusted."""

    def __init__(self, data: bytes, path: PurePath, templates: Folder | None = None) -> None:
        self._path, self._templates = path, templates
        self.stored = stored = read_report(data, path)
        main = next(iter(stored.files))
        try:
            source = decode_file(stored.files[main], main, main)
            self._case = build_case(source, StoredFolder(stored.files), stored.changes)
            self.evaluation = evaluate(CompiledCase.of(self._case))
            self.differences = [*self._in_results(), *self._in_page()]
        except CallError as error:
            raise unverifiable(path, f"its options do not fit its sources: {error}") from None

    @property
    def verdict(self) -> Verdict:
        if self.differences:
            return "differs"
        return "not vouched for" if self.why_not_vouched_for else "verified"

    @property
    def _is_of_this_build(self) -> bool:
        return (self.stored.program, self.stored.build) == (VERSION, build())

    @cached_property
    def _lacking_templates(self) -> list[str]:
        given = replaced_templates(self._templates)
        return [name for name in self.stored.templates if name not in given]

    @property
    def why_not_vouched_for(self) -> str:
        if not self._is_of_this_build:
            return (
                f"it says that it was made by {self.made_by}, and this is Cascade {VERSION}, build {build()}"
            )
        if self._lacking_templates:
            return f"it was made with its own {listing(self._lacking_templates, most=4)}; give that with --templates"
        return ""

    @property
    def made_by(self) -> str:
        return f"Cascade {self.stored.program}, build {self.stored.build}"

    @cached_property
    def fresh(self) -> Document:
        """The report that this release gives for the sources."""
        stored = self.stored
        # The first release embedded everything unasked, which is no reason to pass it on.
        if stored.format == 1:
            return compose(disclose(self._case), stored.sampling)[0]
        return compose(Disclosure(self._case, stored.sources, stored.originals), stored.sampling)[0]

    def _in_results(self) -> Iterator[Difference]:
        stored, evaluation = self.stored, self.evaluation
        if stored.format == 1:
            evaluation = evaluate_at_estimates(evaluation.compiled)
        # Another release may integrate by other rules, each within its own error.
        error = float(evaluation.outcomes.odds_error[-1])
        leeway = 1e-9 + (2 * (MOST_ERROR * LN10 + error) if error else 0)
        own = recorded_results(evaluation)
        for found, recomputed, leeways in (
            (stored.ratios, own["ratios"], {"rel_tol": 1e-9, "abs_tol": leeway}),
            (stored.posterior, own["posterior"], {"rel_tol": leeway, "abs_tol": 1e-300}),
        ):
            for old, new in zip_longest(found, recomputed or ()):
                is_close = (
                    isinstance(old, float) and isinstance(new, float) and math.isclose(old, new, **leeways)
                )
                if not (is_close or old == new):
                    yield Difference("the recorded results", str(old), str(new))

    def _in_page(self) -> Iterator[Difference]:
        page = self.stored.page
        if not (self._is_of_this_build and set(self._lacking_templates) <= {LETTERHEAD}):
            yield from _in_listings(self.stored, [file.text for file in self._case.files])
            return
        fresh = to_html(self.fresh, self._templates if self.stored.templates else None)
        if self._lacking_templates:
            page, fresh = _without_letterhead(page), _without_letterhead(fresh)
        # No browser shows the record, and its last digits may differ between machines.
        page, fresh = (RECORD.sub("<meta>", each, count=1).rstrip("\n\t ") for each in (page, fresh))
        if page != fresh:
            yield _first_difference(page.split("\n"), fresh.split("\n"))

    def to_dict(self) -> dict[str, Any]:
        final = self.evaluation.final.to_dict()
        return {
            "schema": SCHEMA,
            "verdict": self.verdict,
            "consistent": self.verdict == "verified",
            "made_by": self.made_by.removeprefix("Cascade "),
            "compared": "sources and results" if self.why_not_vouched_for else "everything",
            "differences": [each._asdict() for each in self.differences],
            "unverified": [f"the page: {why}"] if (why := self.why_not_vouched_for) else [],
            "ratios": final["ratios"],
            "posterior": final["posterior"],
            "originals": self.stored.originals,
        }


def _without_letterhead(page: str) -> str:
    head, _, rest = page.partition("\n<body>\n")
    return head + "".join(rest.rpartition("<main>\n<header>")[1:])


def _words(markup: str) -> str:
    return " ".join(unescape(_TAG.sub("", markup)).split())


def _in_listings(stored: StoredReport, texts: list[str]) -> Iterator[Difference]:
    """Of a page that cannot be made again, at least the sources must be the ones that it shows."""
    listed = {_words(lines) for lines in _LISTED_LINES.findall(stored.page)}
    for (name, digest), text in zip(stored.originals.items(), texts, strict=False):
        if digest not in stored.page:
            yield Difference(f"the SHA-256 of {name}", "another", digest)
        elif " ".join(text.split()) not in listed:
            yield Difference(f"the listing of {name}", "other text", "the file that is inside the report")


def _first_difference(lines: list[str], fresh: list[str]) -> Difference:
    where = "the head of the page"
    for number, (line, expected) in enumerate(zip_longest(lines, fresh, fillvalue="nothing"), 1):
        if expected.startswith(("<h2", "<h1")):
            where = f"section {_words(expected)}" if expected.startswith("<h2") else "the title block"
        if line != expected:
            shown = _words(line), _words(expected)
            is_in_the_words = all(shown) and shown[0] != shown[1]
            return Difference(f"{where} (line {number})", *(shown if is_in_the_words else (line, expected)))
    return Difference("the end of the page", "more", "nothing")
