"""The `case` statement, and the notes that stand under any other."""

from collections.abc import Iterable
from fractions import Fraction

from cascade.compile.expressions import is_constant
from cascade.compile.numbers import Numbers
from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import Details, Note, Titled
from cascade.syntax import tree
from cascade.syntax.spelling import name_key
from cascade.syntax.tree import Date, Declaration, Statement, Title, VerbalScaleName

SCALES = ("enfsi", "clinical", "none")


def read_details(statements: list[Statement], numbers: Numbers) -> Details:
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

    def prose(keyword: str) -> str:
        return "".join(case.prose(keyword))

    return Details(
        title=case.head.content.text,
        reference=prose("reference"),
        author=prose("author"),
        qualifications=prose("qualifications"),
        client=prose("for"),
        question=prose("question"),
        background=prose("background"),
        assumptions=case.prose("assume"),
        not_considered=case.prose("not considered"),
        date=next((date.day for date, _ in case.each(Date)), None),
        scale=_own_scale(case, scale, numbers) or (scale.key if scale else SCALES[0]),
        as_at=" ".join(prose("as at").split()),
        hides_posteriors=bool(case.each(tree.PosteriorsHidden)),
        declaration=prose("declaration"),
        sections=_titled(case, "section"),
        exhibits=_titled(case, "exhibit"),
    )


def _titled(case: Statement, keyword: str) -> tuple[Titled, ...]:
    found: dict[str, tuple[Titled, Span]] = {}
    for (title, text), line in case.each(tree.Titled):
        if line.keyword == keyword:
            _, first = found.setdefault(name_key(title), (Titled(title, text), line.span))
            if first is not line.span:
                raise fault(
                    line.span, f"the {keyword} '{title}' is given twice", "keep one", (first, "first here")
                )
    return tuple(each for each, _ in found.values())


def _own_scale(
    case: Statement, published: tree.Name | None, numbers: Numbers
) -> tuple[tuple[str, Fraction], ...]:
    bands: dict[Fraction, str] = {}
    for (words, above), line in case.each(tree.VerbalBand):
        if published:
            raise fault(
                line.span,
                "this case already has a scale",
                "remove its 'scale' line",
                (published.span, "here"),
            )
        if not (words and is_constant(above) and (edge := numbers.constant(above).value) >= 1):
            hint = 'write it as in: verbal "moderate support" above 10; it serves for either direction'
            raise fault(line.span, "a band needs its words, and a plain ratio of 1 or more", hint)
        if edge in bands:
            raise fault(
                above.span, f"the band '{bands[edge]}' already starts here", "give each band its own start"
            )
        bands[edge] = words
    return tuple((bands[edge], edge) for edge in sorted(bands))


def read_notes(statements: Iterable[Statement]) -> tuple[Note, ...]:
    notes = []
    for statement in statements:
        keyword, head, span, _ = statement.head
        if statement.details and (texts := statement.prose("note")):
            about = head.name.text if isinstance(head, Declaration) else " ".join(span.text.split())
            notes += [Note(keyword, about, text) for text in texts]
    return tuple(notes)
