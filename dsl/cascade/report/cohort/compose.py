"""A scored table -> the document of its cohort report."""

from collections.abc import Iterator

from cascade.report.cohort.charts import histogram
from cascade.report.cohort.counts import counts, losses
from cascade.report.cohort.record import record, the_table
from cascade.report.cohort.truth import calibration, discrimination, second_look, share, shown
from cascade.report.document import Block, Document, Facts, Paragraph
from cascade.report.numbering import Numbering
from cascade.report.prose import name, paragraphs, say, words
from cascade.report.sentences import changes_sentence
from cascade.tables.batch.cohort import Cohort
from cascade.tables.batch.measures import quartiles
from cascade.text.figures import log_figure, score_figure
from cascade.text.phrases import counted
from cascade.version import VERSION


def cohort_document(cohort: Cohort) -> Document:
    case, numbering = cohort.case, Numbering()
    parts = (
        ("Summary", summary),
        ("The weight of the evidence", weight),
        ("Discrimination", discrimination),
        ("Calibration", calibration),
        ("Cases for a second look", second_look),
        ("The table", the_table),
        ("Record", record),
    )
    details = {
        "Reference": case.details.reference,
        "Table": shown(cohort.table.path.name, 80),
        "Prepared for": case.details.client,
        "Author": case.details.author,
        "Question": case.details.question,
    }
    return Document(
        kind="Report on a cohort of cases",
        title=" ".join(case.title.split()),
        reference=" ".join(case.details.reference.split()),
        details=Facts([(term, words(text)) for term, text in details.items() if text]),
        notice=changes_sentence(case),
        sections=numbering.sections(
            (write.__name__, title, write(cohort, numbering)) for title, write in parts
        ),
        program=f"Cascade {VERSION}",
    )


def summary(cohort: Cohort, numbering: Numbering) -> Iterator[Block]:
    case, sound, known = cohort.case, cohort.rows - cohort.failed, int(cohort.true.sum())
    text = f"The table has {counted(cohort.rows, 'case')}, each weighed by the same model."
    if cohort.failed:
        text += (
            f" There is **no result** for {cohort.failed:,} of them, and the figures here leave those out."
        )
    if cohort.matching.truth is not None:
        which = "all" if known == sound > 0 else f"{known:,}"
        text += f" The truth is recorded for {which} of those with a result, and was not used to reach it."
    yield Paragraph(say(text))
    yield from (Paragraph(words(shown(caution, 400))) for caution in cohort.cautions)
    for note in case.notes:
        if note.keyword == "case":
            yield from (Paragraph(each, is_aside=True) for each in paragraphs(note.text))
    yield from losses(cohort, numbering)
    if not sound:
        return
    for other, each in cohort.separations.items():
        yield Paragraph(
            say(
                "Between {} and {}, the evidence pointed the wrong way in {} of {} cases. The area "
                "under the ROC curve is {}, "
                "where 0.5 is chance and 1 is perfect; Cllr is {}, where 1 is uninformative and 0 is perfect.",
                name(case.hypotheses[0].name),
                name(case.hypotheses[other].name),
                share(sum(each.misleading), total := len(each.first) + len(each.other)),
                f"{total:,}",
                score_figure(each.area),
                score_figure(each.cllr),
            )
        )
    yield from counts(cohort, numbering)


def weight(cohort: Cohort, numbering: Numbering) -> Iterator[Block]:
    hypotheses = cohort.case.hypotheses
    for other in cohort.alternatives:
        if not len(ratios := cohort.ratios(other)):
            continue
        pair = name(hypotheses[0].name), name(hypotheses[other].name)
        low, middle, high = (log_figure(each, 2) for each in quartiles(ratios))
        yield Paragraph(
            say(
                r"$\Lambda$ is how many times more probable a case’s evidence is if {} than if {}. It "
                r"is above 1 in {} of the cases, "
                "and below 1 in {}. Its median is {}, and the middle half run from {} to {}.",
                *pair,
                share((ratios > 0).sum(), len(ratios)),
                share((ratios < 0).sum(), len(ratios)),
                middle,
                low,
                high,
            )
        )
        caption = say(
            r"$\Lambda$ for {} against {}. The dashed line is 1; the end bars include any cases beyond them.",
            *pair,
        )
        yield numbering.figure(
            caption, histogram(ratios), f"A histogram of the ratios, whose median is {middle}."
        )
    if len(hypotheses) > cohort.alternatives.stop:
        yield Paragraph(
            f"This report compares the first {len(cohort.alternatives)} alternatives; the results have them all.",
            is_aside=True,
        )
