"""The section of a study's report that tells each assessor how they did."""

from collections.abc import Iterator

from cascade.report.case.judgments import conservatism
from cascade.report.document import Block, Column, Facts, Heading, Paragraph, Text
from cascade.report.numbering import MOST_ROWS_IN_BODY, Numbering, numeric
from cascade.report.prose import words
from cascade.report.study.cells import KIND_TITLES, mean_of
from cascade.tables.study.feedback import Feedback
from cascade.tables.study.performance import ByKind, Study
from cascade.text.figures import two_places
from cascade.text.phrases import counted


def feedback(study: Study, numbering: Numbering) -> Iterator[Block]:
    people = study.assessors
    has_reference = study.responses.reference is not None
    text = "The means are of the posterior on the truth."
    if any(each.accuracy_ratio is not None for each, _ in people):
        text += (
            " The ratio is the change in an assessor’s direct log odds on the truth over the change calculated from "
            f"{'the reference’s' if has_reference else 'their own'} likelihoods for the same case: the least-squares "
            "slope through the origin, over all steps and alternatives. Below 1 is conservative. "
            "An opinion at the end of the scale can move no further, so changes to or from there are left out."
        )
    if has_reference:
        text += " The correlation is between their likelihoods and the reference’s."
    yield Paragraph(text)
    rows: list[list[Text]] = [
        [
            words(each.assessor),
            *map(mean_of, own),
            *(
                "" if value is None else two_places(value)
                for value in (each.accuracy_ratio, each.correlation)
            ),
        ]
        for each, own in people
    ]
    columns = [Column("Assessor"), *map(numeric, (*KIND_TITLES, "Ratio", "Correlation"))]
    yield from numbering.table("Each assessor’s results", columns, rows)
    messages = Facts([(words(each.assessor), _message(each, own)) for each, own in people])
    if len(people) <= MOST_ROWS_IN_BODY:
        yield messages
    else:
        numbering.appendix += [Heading("Feedback for each assessor"), messages]


def _message(person: Feedback, own: ByKind) -> Text:
    records = [
        f"{each.correct:,} of {counted(each.runs, 'case')} {way}"
        for way, each in zip(("by likelihoods", "directly"), own, strict=True)
        if each
    ]
    text = f"Ended on the truth in {' and '.join(records)}."
    if person.accuracy_ratio is None:
        return text
    return f"{text} In direct opinions, {conservatism(person.accuracy_ratio)}."
