"""The other side's report, verified in plain words; and two cases or reports, compared."""

from base64 import b64decode
from collections.abc import Iterator
from os.path import commonprefix
from pathlib import PurePosixPath

from cascade.comparison.compare import compare
from cascade.comparison.result import Side
from cascade.compile.moments import THE_END
from cascade.model.declarations import Changes
from cascade.report.addendum.compose import compose_addendum
from cascade.report.addendum.sides import side_in_report
from cascade.report.document import Block, Document, Facts, Heading, Paragraph, Text
from cascade.report.prose import say, words
from cascade.report.verification.page_comparison import words_of
from cascade.report.verification.verify import Verification
from cascade.text.display import HIDDEN_CHARACTER
from cascade.text.phrases import listing
from cascade.workbench.advice import for_the_browser
from cascade.workbench.annotations import in_a_sentence
from cascade.workbench.case_files import Json, contents_of, page_file
from cascade.workbench.markup import blocks_html
from cascade.workbench.scene import case_of
from cascade.workbench.trials import changes_from_page

LONGEST_QUOTE = 300
_OUTCOMES = {
    "verified": "This report is what the case inside it gives.",
    "differs": "This report is NOT what the case inside it gives. Do not rely on it.",
    "not vouched for": "This workbench cannot vouch for this report.",
}


def verified(name: str, content: bytes) -> Json:
    """The report's own page is never shown: only this account of it, and the case inside it."""
    result = Verification(content, PurePosixPath(name))
    case = result.evaluation.case
    # The page knows a moment only by its text in the file, and not as it may have been typed.
    moment = (case.stands_at or THE_END) if case.changes.at else ""
    return {
        "verdict": result.verdict,
        "outcome": _OUTCOMES[result.verdict],
        "html": blocks_html(_account(result)),
        "files": [page_file(file.name, file.stored) for file in case.files],
        "changes": case.changes._replace(at=moment)._asdict(),
    }


def _account(result: Verification) -> Iterator[Block]:
    if result.verdict == "verified":
        yield Paragraph("It was made again from that case, and every sentence and figure came out the same.")
    elif result.verdict == "not vouched for":
        yield Paragraph(say("The reason is that {}.", _excerpt(for_the_browser(result.why_not_vouched_for))))
        yield Paragraph(
            "Apart from the letterhead, it is what its case gives."
            if result.is_page_compared
            else say(
                "**None of its printed sentences or figures has been checked**, only its case and its hidden "
                "record. Compare it with the report that this workbench gives."
            )
        )
    for where, found, recomputed in result.differences:
        shared = len(commonprefix([found, recomputed]))  # noqa: RUF071 (texts, not paths)
        start = max(0, shared - LONGEST_QUOTE // 2)
        yield Heading(say("A difference: {}", _excerpt(where)))
        yield Facts(
            [("The report has", _excerpt(found, start)), ("Its case gives", _excerpt(recomputed, start))]
        )
    if earlier := result.superseded_ratios:
        yield Paragraph(
            f"Its ratio of {listing(earlier, most=3)} differs from the answer here: it took every number at its "
            "estimate, and this release allows for their uncertainty."
        )
    if letterhead := words_of(result.letterhead):
        yield Paragraph(say("The letterhead is the author’s own, and reads: {}", _excerpt(letterhead)))
    yield Paragraph(
        "This tests the calculation. It does not show who wrote the report, or that its numbers are well founded: "
        "anyone can change the case and make the report again.",
        is_aside=True,
    )
    if result.stored.sources == "relevant":
        yield Paragraph(
            "The case inside it is an excerpt of its author’s files, so their SHA-256 is only the report’s own claim.",
            is_aside=True,
        )


def _excerpt(text: str, start: int = 0) -> Text:
    end = start + LONGEST_QUOTE
    return (
        "…" if start else "",
        words(HIDDEN_CHARACTER.sub("\ufffd", text[start:end])),
        "…" if text[end:] else "",
    )


def addendum(earlier: Json, later: Json) -> tuple[Document, list[str]]:
    """Also gives what the author should know before serving it."""
    comparison, traces = compare(_side(earlier), _side(later))
    return compose_addendum(comparison), [f"{in_a_sentence(each)}." for each in traces]


def _side(party: Json) -> Side:
    if party["kind"] == "report":
        case, check = side_in_report(b64decode(party["stored"]), PurePosixPath(party["name"]), None)
        assert check
        return Side(case, check._replace(why_not_vouched_for=for_the_browser(check.why_not_vouched_for)))
    changes = changes_from_page(party["changes"]) if "changes" in party else Changes()
    return Side(case_of(contents_of(party["files"]), changes))
