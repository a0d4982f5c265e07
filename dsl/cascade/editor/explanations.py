"""What the editor says about a place in a file: a name read back in words, and Λ so far."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from cascade.diagnostics.spans import SourceFile, Span
from cascade.editor.open_cases import OpenCase
from cascade.editor.outline import Mention
from cascade.inference.evaluation import Evaluation
from cascade.model.case import Case
from cascade.model.declarations import Clauses, Source
from cascade.model.quantities import exact_values
from cascade.report.sentences import weight_clause
from cascade.syntax.spelling import typed_key
from cascade.syntax.tree import Declaration, Like, Row, Stage, Statement
from cascade.text.figures import figure, percent, ratio_figure
from cascade.text.phrases import capitalised, listing

MOST_LINES = 30
MOST_RATIOS = 3
_SOURCES = ("source", "profile")


class Explanation(NamedTuple):
    span: Span
    text: str


def hover(reading: OpenCase, file: SourceFile, offset: int) -> Explanation | None:
    outline = reading.outline
    if (mention := outline.mention_at(file, offset)) and (text := _explained(reading, mention)):
        return Explanation(mention.name.span, text)
    if not (found := outline.line_at(file, offset)):
        return None
    statement, line = found
    is_source = statement.head.keyword in _SOURCES and isinstance(statement.head.content, Declaration)
    if is_source and isinstance(line.content, Row | Stage | Like):
        return Explanation(line.span, _described(statement, reading.case))
    if reading.evaluation and (steps := _steps(reading.evaluation, file, [line.span.line])):
        return Explanation(line.span, _weighed(reading.evaluation, min(steps)))
    return None


def ratios_so_far(reading: OpenCase, file: SourceFile, lines: range) -> Iterator[Explanation]:
    """For each piece of evidence on these lines, which count from 1. Contrasts lead, as in the report."""
    if not (evaluation := reading.evaluation):
        return
    for step, span in _steps(evaluation, file, lines).items():
        shown = [
            f"{ratio_figure(each.after(step).ratios[0])} for “{each.case.contrast_name}”"
            for each in evaluation.contrasts
        ]
        ratios = evaluation.after(step).ratios
        is_alone = len(shown) + len(ratios) == 1
        shown += [ratio_figure(each) + ("" if is_alone else f" against {each.against}") for each in ratios]
        if len(shown) > MOST_RATIOS:
            shown[MOST_RATIOS:] = ["…"]
        yield Explanation(span, f"Λ so far {'; '.join(shown)}")


def _steps(evaluation: Evaluation, file: SourceFile, lines: Container[int]) -> dict[int, Span]:
    """The evidence on these lines, by its step."""
    spans = enumerate((item.span for item in evaluation.case.evidence), 1)
    return {step: span for step, span in spans if span.file.name == file.name and span.line in lines}


def _weighed(evaluation: Evaluation, step: int) -> str:
    lines = [
        f"{each.case.contrast_name}: the evidence so far is {clause}."
        for each in evaluation.contrasts
        for clause in _weights(each, step)
    ]
    lines += [f"The evidence so far is {clause}." for clause in _weights(evaluation, step)]
    del lines[MOST_LINES:]
    if posterior := evaluation.after(step).posterior:
        lines.append(
            f"The probability of {evaluation.hypotheses[0]} is then {percent(posterior.rational(0))}."
        )
    return "\n".join(lines)


def _weights(evaluation: Evaluation, step: int) -> Iterator[str]:
    first = evaluation.hypotheses[0]
    for ratio in evaluation.after(step).ratios[:MOST_LINES]:
        yield weight_clause(ratio).format(first=first, other=ratio.against)


def _explained(reading: OpenCase, mention: Mention) -> str:
    outline, name = reading.outline, mention.owner or mention.name
    if mention.among == "contrasts":
        return _contrast(reading.evaluation, name.text)
    if mention.among == "versions":
        version = outline.versions.get(name.key)
        return _title("version", version.name.text, version.description) if version else ""
    statement = outline.declared.get(name.key)
    is_label = mention.among == "labels" and name.key in outline.labels
    return _described(statement, reading.case) if statement and not is_label else ""


def _contrast(evaluation: Evaluation | None, name: str) -> str:
    for each in evaluation.contrasts if evaluation else ():
        if typed_key(each.case.contrast_name) == typed_key(name):
            (clause,) = _weights(each, len(each.steps))
            return f"contrast “{each.case.contrast_name}”\n\nAll the evidence together is {clause}."
    return ""


def _title(kind: str, name: str, description: str) -> str:
    return f"{kind} {name}" + (f": {description}" if description else "")


def _described(statement: Statement, case: Case | None) -> str:
    kind, (name, description, value) = statement.head.keyword, statement.declaration
    # A library's profile is in the case only if something is like it.
    rated = (*case.sources, *case.profiles) if case and kind in _SOURCES else ()
    if source := next((each for each in rated if each.name == name.text), None):
        lines = list(_rates(source))
    elif case and name.key in case.parameters:
        lines = [f"It is taken as {figure(case.parameters[name.key].value, 6)}."]
    else:
        written = [statement.head, *statement.details] if value else statement.details
        lines = [" ".join(line.span.text.split()) for line in written]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["…"]
    return "\n".join([_title(kind, name.text, description), "", *lines]).strip()


def _rates(source: Source) -> Iterator[str]:
    if source.like:
        yield f"It is like {source.like}."
    if source.scale:
        for given, rates in _rows(source.scale):
            answers = [f"{answer} {rate}" for answer, rate in zip(source.answers, rates, strict=True)]
            yield f"{given or 'Always'}: answers {listing(answers)} of the time."
    for stage in source.stages:
        if stage.name:
            is_borrowed = stage.profile not in ("", source.like)
            yield f"At the stage of {stage.name}" + (f", like {stage.profile}:" if is_borrowed else ":")
        for given, (hit, miss, false_alarm, rejection) in _rows(stage.rows):
            if given:
                yield f"{given}:"
            yield f"When it is so, says yes {hit} of the time (a hit) and no {miss} (a miss)."
            yield f"When it is not, says yes {false_alarm} of the time (a false alarm) and no {rejection}."


def _rows(rows: Clauses) -> Iterator[tuple[str, list[str]]]:
    for row in rows.rows:
        yield (
            capitalised(row.condition.suffix.strip()),
            [percent(rate, 4) for rate in exact_values(row.cells)],
        )
