"""What the text is shown with: the language server's messages, running ratio, completion and hover."""

from cascade.diagnostics.messages import Diagnostic
from cascade.diagnostics.spans import Span
from cascade.editor import explanations
from cascade.editor.colours import coloured
from cascade.editor.completion import suggestions
from cascade.editor.open_cases import OpenCase
from cascade.editor.outline import Outline
from cascade.text.display import HIDDEN_CHARACTER
from cascade.workbench.advice import for_the_browser
from cascade.workbench.case_files import Json, own_offset, page_offset, place


def message(diagnostic: Diagnostic) -> Json:
    related = (f"{label}: {span.place(diagnostic.span.file)}" for span, label in diagnostic.related)
    return place(diagnostic.span) | {
        "line": diagnostic.line,
        "severity": diagnostic.severity,
        "text": HIDDEN_CHARACTER.sub("\ufffd", diagnostic.message),
        "hint": HIDDEN_CHARACTER.sub("\ufffd", "; ".join([for_the_browser(diagnostic.hint), *related])),
    }


def in_a_sentence(diagnostic: Diagnostic) -> str:
    """With its file, since a case may have several and a comparison has two cases."""
    where = f"{diagnostic.file}, line {diagnostic.line}" if diagnostic.span.file.text else diagnostic.file
    return f"{where}: {diagnostic.message}"


def marks(reading: OpenCase, name: str) -> Json:
    if not (file := reading.outline.file_named(name)):
        return {"colours": [], "ratios": []}
    ratios = explanations.ratios_so_far(reading, file, range(1, len(file.lines) + 1))
    # Of several ratios each names its rival, but a lone one names nothing.
    case = reading.evaluation and reading.evaluation.case
    is_alone = case and len(case.hypotheses) == 2 and not case.contrasts
    sides = " for {} against {}".format(*(each.name for each in case.hypotheses)) if case and is_alone else ""
    return {
        "colours": [
            (page_offset(file, span.start), page_offset(file, span.end), kind)
            for span, kind in coloured(file)
        ],
        "ratios": [(page_offset(file, span.end), text + sides) for span, text in ratios],
    }


def completions(outline: Outline, name: str, cursor: int) -> list[Json]:
    if not (file := outline.file_named(name)):
        return []
    offset = own_offset(file, cursor)
    return [
        place(Span(file, offset - replaces, offset)) | {"text": text, "kind": kind, "detail": detail}
        for text, kind, detail, replaces in suggestions(outline, file.text[:offset])
    ]


def hover(reading: OpenCase, name: str, pointer: int) -> Json | None:
    file = reading.outline.file_named(name)
    explanation = explanations.hover(reading, file, own_offset(file, pointer)) if file else None
    return place(explanation.span) | {"text": explanation.text} if explanation else None
