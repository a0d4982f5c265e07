"""The sections of a cohort report that say what was read, and from where."""

from collections.abc import Iterator

from cascade.compile.lints.unused import warnings_for_a_table
from cascade.disclosure.disclose import disclose
from cascade.report.cohort.cells import share, shown
from cascade.report.document import Block, Bullets, Column, Heading, Paragraph, Text
from cascade.report.listings import as_written, table_digest
from cascade.report.numbering import Numbering, numeric
from cascade.report.prose import name, names, say, sentence, series, words
from cascade.tables.batch.cohort import Cohort
from cascade.tables.batch.problems import Complaint
from cascade.text.phrases import counted
from cascade.version import VERSION

_USES = {
    "answer": "The answer to a question",
    "measurement": "A measurement",
    "observed": "An event, observed: it is evidence",
    "known": "An event, known: it is background",
    "parameter": "A parameter, set for each case",
}


def the_table(cohort: Cohort, numbering: Numbering) -> Iterator[Block]:
    matching, titles = cohort.matching, [shown(each) for each in cohort.table.names]
    rows: list[list[Text]] = [
        [
            name(titles[at]),
            _USES[meaning.kind],
            "" if meaning.parameter else share(cohort.filled[at], cohort.rows),
        ]
        for at, meaning in matching.used.items()
    ]
    if matching.truth is not None:
        rows.append([name(titles[matching.truth]), "The truth: never evidence", ""])
    rows += [
        [name(titles[each.position]), "An existing score, to compare with", ""] for each in matching.scores
    ]
    if matching.identifier is not None:
        rows.append([name(titles[matching.identifier]), "The identifier of each case", ""])
    if rows:
        caption = "The columns that were used. A blank means that the question was not asked, and carries no weight."
        yield from numbering.table(caption, [Column("Column"), Column("Taken as"), numeric("Given in")], rows)
    notes: list[Text] = [words(note) for note in cohort.table.notes_for_a_report]
    if codes := matching.truth_codes:
        meant = [
            say("{} as {}", name(shown(code)), name(cohort.case.hypotheses[codes[code]].name))
            for code in codes
        ]
        notes.append(say("In the truth, codes were read as the user gave them: {}.", series(meant, 20)))
    if matching.unanswered:
        notes.append(say("Questions with no column: {}.", names(matching.unanswered, 40)))
    if matching.others:
        # A heading that the model does not know may be a title or a name.
        notes.append(f"Nothing was taken from {counted(len(matching.others), 'other column')}.")
    if stated := [item.wording for item in (*cohort.case.known, *cohort.case.evidence)]:
        notes.append(say("The model itself states, for every case: {}.", names(stated, 20)))
    yield from map(Paragraph, notes)
    if cohort.problems:
        yield from _problems(cohort, numbering)


def _problems(cohort: Cohort, numbering: Numbering) -> list[Block]:
    caption = "Rows with no result"
    if cohort.failed > len(cohort.problems):
        caption += f": the first {len(cohort.problems)} of {cohort.failed:,}"
    rows: list[list[Text]] = [
        [f"{row.number:,}", name(shown(cause.column)) if cause.column else "", words(_in_words(cause))]
        for row in cohort.problems
        for cause in row.causes
    ]
    columns = [Column("Row"), Column("Column"), Column("Cause")]
    return numbering.table(f"{caption}. The file of results has their cells.", columns, rows)


def _in_words(cause: Complaint) -> str:
    if cause.column is None:
        return sentence(cause.complaint)
    return sentence(f"{'a blank' if cause.is_blank else 'the cell'} {cause.complaint}")


def record(cohort: Cohort, numbering: Numbering) -> Iterator[Block]:
    used = [*cohort.asked.sources, *(meaning.name for meaning in cohort.matching.used.values())]
    disclosure = disclose(cohort.as_written, also=used)
    case = disclosure.case
    yield Paragraph(
        f"Computed by Cascade {VERSION}, by summation over the whole model for each case, with the uncertain numbers "
        "integrated out. Rows are numbered as a spreadsheet shows them. The intervals treat the cases as independent."
    )
    yield table_digest(cohort.table.path.name, cohort.table.digest)
    # A source that a column answers for is not unused.
    asked = {case.source_named[each].span for each in cohort.asked.sources}
    if warnings := [each for each in warnings_for_a_table(case) if each.span not in asked]:
        yield Heading("Warnings")
        yield Bullets(
            [
                say("At {}: {}", words(case.place(each.span)), words(sentence(each.message)))
                for each in warnings
            ]
        )
    yield from as_written(disclosure, numbering, "The model as written")
