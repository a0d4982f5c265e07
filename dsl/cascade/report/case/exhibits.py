"""The items received, and where the case cites each."""

import re
from collections.abc import Iterator

from cascade.model.case import Case
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Column, Text
from cascade.report.prose import Declared, input_name, name, quoted, series, words

MOST_CITATIONS = 12


def exhibits(composer: Composer) -> Iterator[Block]:
    case = composer.case
    if not case.details.exhibits:
        return
    texts = [(place, " ".join(text.split())) for place, text in _texts(case) if text]
    rows = []
    for reference, description in case.details.exhibits:
        # JM/3 is not cited by JM/31, JM/3a or JM/3/1.
        cited = re.compile(rf"(?<![\w/-]){re.escape(' '.join(reference.split()))}(?![/.-]?\w)", re.IGNORECASE)
        places = list(dict.fromkeys(place for place, text in texts if cited.search(text)))
        rows.append([words(reference), words(description), series(places, MOST_CITATIONS) or "Not cited"])
    columns = [Column("Exhibit"), Column("Description"), Column("Cited in")]
    yield from composer.table("The items received", columns, rows)


def _texts(case: Case) -> Iterator[tuple[Text, str]]:
    """All that the author wrote, each with its place."""
    details = case.details
    yield "the question", details.question
    yield "the background", details.background
    yield from (("the assumptions", text) for text in details.assumptions)
    yield from (("what was not considered", text) for text in details.not_considered)
    yield from ((("the section ", quoted(title)), text) for title, text in details.sections)
    declared: list[Declared] = [*case.hypotheses, *case.events, *case.sources, *case.findings]
    for each in declared:
        yield ("the description of ", name(each.name)), each.description
    for item in (*case.known, *case.whole.evidence):
        yield ("the basis of ", name(item.label)), item.basis
    for number in case.numbers:
        yield ("the basis of ", input_name(number)), number.basis
        yield ("the description of ", name(number.parameter)), number.description
    yield from ((("a note on ", name(note.about or "the case")), note.text) for note in case.notes)
