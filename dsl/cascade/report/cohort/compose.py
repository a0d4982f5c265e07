"""A scored table -> the document of its cohort report."""

from collections.abc import Iterator

from cascade.engine.arithmetic import Array
from cascade.report.cohort.cells import share, shown
from cascade.report.cohort.charts import histogram
from cascade.report.cohort.counts import counts, losses
from cascade.report.cohort.record import record, the_table
from cascade.report.cohort.truth import discrimination, second_look
from cascade.report.cohort.validation import VALIDATION_SECTIONS, headline
from cascade.report.document import Block, Document, Facts, Heading, Paragraph, Text
from cascade.report.numbering import Numbering
from cascade.report.prose import name, paragraphs, quoted, say, words
from cascade.report.sentences import changes_sentence
from cascade.tables.batch.cohort import MOST_ALTERNATIVES, Cohort
from cascade.tables.validation.separation import quartiles
from cascade.text.figures import log_figure
from cascade.text.phrases import counted
from cascade.version import VERSION


def cohort_document(cohort: Cohort) -> Document:
    case, numbering = cohort.case, Numbering()
    validated = [
        (write.__name__, title, write(cohort.validation, numbering))
        for title, write in VALIDATION_SECTIONS
        if cohort.validation
    ]
    parts = (
        ("The weight of the evidence", weight),
        ("The ratios against the truth", discrimination),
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
            [
                ("summary", "Summary", summary(cohort, numbering)),
                *validated,
                *((write.__name__, title, write(cohort, numbering)) for title, write in parts),
            ]
        ),
        program=f"Cascade {VERSION}",
    )


def summary(cohort: Cohort, numbering: Numbering) -> Iterator[Block]:
    sound, known = cohort.rows - cohort.failed, int(cohort.true.sum())
    text = f"The table has {counted(cohort.rows, 'case')}, each weighed by the same model."
    if cohort.failed:
        text += (
            f" There is **no result** for {cohort.failed:,} of them, and the figures here leave those out."
        )
    if cohort.matching.truth is not None:
        which = "all" if known == sound > 0 else f"{known:,}"
        text += f" The truth is recorded for {which} of those with a result, and was not used to reach it."
    if unreadable := cohort.validator.unreadable:
        text += (
            f" In {unreadable:,} more it **could not be read**: they have a result, but are not validated."
        )
    yield Paragraph(say(text))
    yield from (Paragraph(words(shown(caution, 400))) for caution in cohort.cautions)
    yield from losses(cohort, numbering)
    if sound:
        if cohort.validation:
            yield from headline(cohort.validation)
        yield from counts(cohort, numbering)
    yield from _notes_on_the_model(cohort)


def _notes_on_the_model(cohort: Cohort) -> Iterator[Block]:
    """They may give the figures of the table that the model came from, so each says that it is not of this one."""
    notes = [each for note in cohort.case.notes if note.keyword == "case" for each in paragraphs(note.text)]
    if notes:
        yield Heading("Notes that came with the model")
    for note in notes:
        yield Paragraph(
            say("From the model’s file, and **not a result of this cohort**: {}", note), is_aside=True
        )


def weight(cohort: Cohort, numbering: Numbering) -> Iterator[Block]:
    hypotheses, contrasts = cohort.case.hypotheses, cohort.case.contrasts
    for index, contrast in enumerate(contrasts[:MOST_ALTERNATIVES]):
        sides = name(contrast.sides[0].name), name(contrast.sides[1].name)
        opening = say("For the contrast {}, ", quoted(contrast.name))
        yield from _spread(cohort.contrast_ratios(index), sides, opening, numbering)
    for other in cohort.alternatives:
        pair = name(hypotheses[0].name), name(hypotheses[other].name)
        yield from _spread(cohort.ratios(other), pair, "", numbering)
    for count, kind in (len(contrasts), "contrasts"), (len(hypotheses) - 1, "alternatives"):
        if count > MOST_ALTERNATIVES:
            yield Paragraph(
                f"This section has the first {MOST_ALTERNATIVES} {kind}; the results have them all.",
                is_aside=True,
            )


def _spread(ratios: Array, pair: tuple[Text, Text], opening: Text, numbering: Numbering) -> Iterator[Block]:
    if not len(ratios):
        return
    low, middle, high = (log_figure(each, 2) for each in quartiles(ratios))
    yield Paragraph(
        say(
            r"{}$\Lambda$ is how many times more probable a case’s evidence is if {} than if {}. It "
            r"is above 1 in {} of the cases, and below 1 in {}. Its median is {}, and the middle half run from {} "
            "to {}.",
            opening,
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
