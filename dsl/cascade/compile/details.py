"""The `case` statement, and the notes that stand under any other."""

from collections.abc import Iterable

from cascade.diagnostics.messages import fault
from cascade.model.declarations import Details, Note
from cascade.syntax.tree import Date, Declaration, Statement, Title, VerbalScaleName

SCALES = ("enfsi", "clinical", "none")


def read_details(statements: list[Statement]) -> Details:
    if not statements:
        return Details()
    case, *others = statements
    if others:
        raise fault(
            others[0].head.span, "there are two 'case' lines", "keep one", (case.head.span, "first here")
        )
    assert isinstance(case.head.content, Title)
    scale = next((each.name for each, _ in case.each(VerbalScaleName)), None)
    if scale and scale.key not in SCALES:
        raise fault(scale.span, f"there is no scale '{scale.text}'", "choose enfsi, clinical or none")
    reference, author, qualifications, client, question, background = (
        "".join(case.prose(word))
        for word in ("reference", "author", "qualifications", "for", "question", "background")
    )
    return Details(
        case.head.content.text,
        reference,
        author,
        qualifications,
        client,
        question,
        background,
        assumptions=case.prose("assume"),
        not_considered=case.prose("not considered"),
        date=next((date.day for date, _ in case.each(Date)), None),
        scale=scale.key if scale else SCALES[0],
    )


def read_notes(statements: Iterable[Statement]) -> tuple[Note, ...]:
    notes = []
    for statement in statements:
        keyword, head, span, _ = statement.head
        if statement.details and (texts := statement.prose("note")):
            about = head.name.text if isinstance(head, Declaration) else " ".join(span.text.split())
            notes += [Note(keyword, about, text) for text in texts]
    return tuple(notes)
