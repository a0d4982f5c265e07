"""A comparison -> the addendum."""

from collections.abc import Iterator

from cascade.comparison.result import Assessment, Comparison
from cascade.report.addendum.changes import ChangeWriter
from cascade.report.addendum.conclusion import conclusion
from cascade.report.document import (
    Block,
    Bullets,
    Document,
    Facts,
    Heading,
    Mark,
    Paragraph,
    Section,
    Signature,
    Text,
)
from cascade.report.kinds import ADDENDUM
from cascade.report.numbering import Numbering
from cascade.report.prose import date_text, joined, name, paragraphs, quoted, say, sentence, words
from cascade.text.phrases import listing
from cascade.version import VERSION


def compose_addendum(comparison: Comparison) -> Document:
    numbering, case = Numbering(), comparison.after.case
    writer = ChangeWriter(comparison, numbering)
    details = case.details
    facts = {
        "Reference": details.reference,
        "For": details.client,
        "Author": details.author,
        "Qualifications": details.qualifications,
        "Date of the assessment": date_text(details.date),
    }
    parts = [
        ("conclusion", "Conclusion", conclusion(comparison, numbering)),
        ("changes", "What has changed", writer.table()),
        ("particulars", "Particulars", writer.particulars()),
        ("warnings", "New warnings", _new_warnings(comparison)),
        ("record", "Record", _record(comparison)),
    ]
    sections = numbering.sections(parts)
    return Document(
        kind=ADDENDUM,
        title=" ".join(case.title.split()),
        reference=" ".join(details.reference.split()),
        details=Facts([(term, words(text)) for term, text in facts.items() if text]),
        notice=joined([*doubts(comparison), *_departures(comparison)], " "),
        sections=sections,
        program=f"Cascade {VERSION}",
        opening=len(sections),  # it is too short to need contents
    )


def summary_sections(addendum: Document) -> list[Section]:
    """For a terminal or a notebook: the conclusion under the title and any notice, and no record or place to sign."""
    first, *others = (each for each in addendum.sections if each.anchor != "record")
    notice = [Paragraph(addendum.notice)] if addendum.notice else []
    return [first._replace(title=addendum.title, blocks=[*notice, *first.blocks]), *others]


def _sides(comparison: Comparison) -> tuple[tuple[str, Assessment], ...]:
    return ("earlier", comparison.before), ("present", comparison.after)


def doubts(comparison: Comparison) -> Iterator[Text]:
    """Why the figures here may not be those that a reader finds in one of the two reports."""
    for which, assessment in _sides(comparison):
        if (report := assessment.report) is None:
            continue
        subject = f"The {which} report, ", name(report.name), ", "
        own_figures = " Its figures here are worked out afresh from the sources inside it."
        if report.verdict == "differs":
            yield subject, "does not verify: it is not what its sources give.", own_figures
        elif report.verdict == "not vouched for":
            yield subject, "could not be verified: ", words(report.why_not_vouched_for), ".", own_figures
        if report.superseded_ratios:
            yield (
                f"It gave a ratio of {listing(report.superseded_ratios, most=3)}, with every number at its estimate. "
                "Its ratio here differs from that, because it allows for their uncertainty."
            )


def _departures(comparison: Comparison) -> Iterator[Text]:
    for which, assessment in _sides(comparison):
        case, subject = assessment.case, f"The {which} assessment"
        if case.changes.version:
            yield say("{} is the version {} of its case.", subject, quoted(case.changes.version))
        if case.changes.settings:
            yield say("{} has {} set from outside its file.", subject, words(listing(case.changes.settings)))
        if case.stands_at:
            yield say("{} is as at {}, and leaves out later evidence.", subject, quoted(case.stands_at))


def _new_warnings(comparison: Comparison) -> Iterator[Block]:
    earlier = {each.message for each in comparison.before.case.warnings}
    if new := [each.message for each in comparison.after.case.warnings if each.message not in earlier]:
        yield Bullets([words(sentence(message)) for message in dict.fromkeys(new)])


def _record(comparison: Comparison) -> Iterator[Block]:
    for which, assessment in _sides(comparison):
        case, report = assessment.case, assessment.report
        yield Heading(f"The {which} assessment")
        particulars = filter(None, [case.title, case.details.reference, date_text(case.details.date)])
        sentences: list[Text] = [(joined(map(words, particulars), ", "), ".")]
        digests = list(assessment.digests.items())
        if report:
            if report.verdict == "verified":
                sentences.append("The report is consistent with the sources inside it.")
            sentences.append("The digests of its sources are as the report gives them.")
            digests.insert(0, (report.name, report.digest))
        yield Paragraph(joined(sentences, " "))
        yield Bullets([("SHA-256 of ", name(file), ": ", Mark("code", digest)) for file, digest in digests])
    yield Paragraph(
        f"Computed by Cascade {VERSION}, from only those parts of each case that bear on its result. This addendum is "
        "to be read with the earlier report, whose assumptions and limits stand except as changed here. It does not "
        "repeat the tests of how far each number could be wrong."
    )
    yield Heading("Declaration")
    yield from map(Paragraph, paragraphs(comparison.after.case.details.declaration))
    yield Signature(("Name", "Signature", "Date"))
