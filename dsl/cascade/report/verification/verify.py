"""Whether an HTML report is what the sources inside it give. That shows consistency, not authorship.

The page is made again and must be the same, character for character. So nothing has to be known of what a browser
would do with anything else.
"""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import zip_longest
from pathlib import PurePath
from typing import Any, Literal

from cascade.compile.build import build_case
from cascade.diagnostics.messages import CallError
from cascade.disclosure.disclose import Disclosure, disclose
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate, evaluate_at_estimates
from cascade.inference.results import LN10, MOST_ERROR, SCHEMA
from cascade.report.case.posteriors_hidden import as_reported
from cascade.report.case.provenance import FORMAT, build, recorded_results
from cascade.report.compose import compose
from cascade.report.document import Document
from cascade.report.verification.page_comparison import (
    Difference,
    in_listings,
    in_page,
    is_plain,
    letterhead_of,
    without_letterhead,
    words_of,
)
from cascade.report.verification.stored_report import read_report, unverifiable
from cascade.report.writers.html import replaced_templates, to_html
from cascade.syntax.decoding import decode_file
from cascade.syntax.folder import Folder, StoredFolder
from cascade.text.figures import log_figure
from cascade.text.phrases import listing
from cascade.version import VERSION

LETTERHEAD = "letterhead.html.j2"


class Verification:
    """Raises CaseError if the file is no report, or its sources do not give one."""

    def __init__(self, data: bytes, path: PurePath, templates: Folder | None = None) -> None:
        self._path, self._templates = path, templates
        self.stored = stored = read_report(data, path)
        main = next(iter(stored.files))
        try:
            source = decode_file(stored.files[main], main, main)
            self._case = build_case(source, StoredFolder(stored.files), stored.changes, is_stored=True)
            self.evaluation = evaluate(CompiledCase.of(as_reported(self._case)))
            self.differences = [*self._in_page(), *self._in_results()]
            if self.differences and stored.format > FORMAT:
                raise unverifiable(
                    path, "it was made by a later Cascade, which may compute otherwise", "upgrade Cascade"
                )
        except CallError as error:
            raise unverifiable(path, f"its options do not fit its sources: {error}") from None

    @property
    def verdict(self) -> Literal["verified", "differs", "not vouched for"]:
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
        if restyled := [name for name in self.stored.templates if name != LETTERHEAD]:
            return f"it was made with its own {listing(restyled, most=4)}, which can hide or add anything"
        if self._lacking_templates:
            return "it has a letterhead; if you have that file, give its folder with --templates"
        if not is_plain(self.letterhead):
            return "its letterhead has styles or other markup that could hide the report"
        return ""

    @property
    def letterhead(self) -> str:
        return letterhead_of(self.stored.page) if self.is_page_compared else ""

    @property
    def is_page_compared(self) -> bool:
        """If need be, all but its letterhead."""
        return self._is_of_this_build and set(self._lacking_templates) <= {LETTERHEAD}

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
        own_ratios, own_posterior = own["ratios"] or [], own["posterior"] or []
        for old, new in _unlike(stored.ratios, own_ratios, rel_tol=1e-9, abs_tol=leeway):
            yield Difference("a ratio in the recorded results", _ratio(old), _ratio(new))
        for old, new in _unlike(stored.posterior, own_posterior, rel_tol=leeway, abs_tol=1e-300):
            yield Difference("a probability in the recorded results", str(old), str(new))

    @property
    def superseded_ratios(self) -> list[str]:
        """Those of a report in format 1 that this release finds otherwise, because it allows for uncertainty."""
        now = recorded_results(self.evaluation)["ratios"] or []
        is_older = self.stored.format == 1 and not self.differences
        return [_ratio(old) for old, _ in _unlike(self.stored.ratios, now, abs_tol=MOST_ERROR) if is_older]

    def _in_page(self) -> Iterator[Difference]:
        page = self.stored.page
        if not self.is_page_compared:
            return in_listings(self.stored, [file.text for file in self._case.files])
        fresh = to_html(self.fresh, self._templates if self.stored.templates else None)
        if self._lacking_templates:
            return in_page(without_letterhead(page), without_letterhead(fresh))
        return in_page(page, fresh)

    def to_dict(self) -> dict[str, Any]:
        final = self.evaluation.final.to_dict()
        return {
            "schema": SCHEMA,
            "verdict": self.verdict,
            "consistent": self.verdict == "verified",
            "made_by": self.made_by.removeprefix("Cascade "),
            "compared": "everything" if self.is_page_compared else "sources and results",
            "differences": [each._asdict() for each in self.differences],
            "unverified": list(filter(None, [self.why_not_vouched_for, words_of(self.letterhead)])),
            "ratios": final["ratios"],
            "contrasts": [each.as_contrast() for each in self.evaluation.contrasts],
            "posterior": final["posterior"],
            "originals": self.stored.originals,
        }


def _unlike(found: list[Any], recomputed: list[Any], **leeway: float) -> Iterator[tuple[Any, Any]]:
    for old, new in zip_longest(found, recomputed):
        is_close = isinstance(old, float) and isinstance(new, float) and math.isclose(old, new, **leeway)
        if not (is_close or old == new):
            yield old, new


def _ratio(log10: object) -> str:
    return log_figure(log10, 4) if isinstance(log10, float) and abs(log10) < 1e15 else str(log10)
