"""What the editor says about a place in a file: a name read back in words, and Λ so far."""

from collections.abc import Iterator
from typing import NamedTuple

from cascade.diagnostics.spans import SourceFile, Span
from cascade.editor.open_cases import OpenCase
from cascade.inference.results import Belief
from cascade.model.case import Case
from cascade.model.declarations import Clauses, Source
from cascade.model.quantities import exact_values
from cascade.report.sentences import weight_clause
from cascade.syntax.tree import Declaration, Row, Stage, Statement
from cascade.text.figures import figure, percent, ratio_figure
from cascade.text.phrases import listing

MOST_LINES = 30
MOST_RATIOS = 3


class Remark(NamedTuple):
    span: Span
    text: str


def hover(reading: OpenCase, file: SourceFile, offset: int) -> Remark | None:
    outline = reading.outline
    mention = outline.mention_at(file, offset)
    if mention and (statement := outline.declared.get((mention.owner or mention.name).key)):
        return Remark(mention.name.span, _described(statement, reading.case))
    if found := outline.line_at(file, offset):
        statement, line = found
        is_source = statement.head.keyword == "source" and isinstance(statement.head.content, Declaration)
        if is_source and isinstance(line.content, Row | Stage):
            return Remark(line.span, _described(statement, reading.case))
        for _, belief in _beliefs(reading, file.name, range(line.span.line, line.span.line + 1)):
            assert reading.case
            return Remark(line.span, _weighed(reading.case, belief))
    return None


def ratios_so_far(reading: OpenCase, file: SourceFile, lines: range) -> Iterator[Remark]:
    """For each piece of evidence on these lines, which count from 1."""
    for span, belief in _beliefs(reading, file.name, lines):
        ratios = belief.ratios
        shown = [
            f"{ratio_figure(each)} against {each.against}" if len(ratios) > 1 else ratio_figure(each)
            for each in ratios[:MOST_RATIOS]
        ]
        if len(ratios) > MOST_RATIOS:
            shown.append("…")
        yield Remark(span, f"Λ so far {'; '.join(shown)}")


def _beliefs(reading: OpenCase, name: str, lines: range) -> Iterator[tuple[Span, Belief]]:
    if evaluation := reading.evaluation:
        for item, belief in zip(evaluation.case.evidence, evaluation.steps, strict=True):
            if item.span.file.name == name and item.span.line in lines:
                yield item.span, belief


def _weighed(case: Case, belief: Belief) -> str:
    first = case.hypotheses[0].name
    lines = [
        f"The evidence so far is {weight_clause(ratio).format(first=first, other=ratio.against)}."
        for ratio in belief.ratios[:MOST_LINES]
    ]
    if belief.posterior:
        lines.append(f"The probability of {first} is then {percent(belief.posterior.rational(0))}.")
    return "\n".join(lines)


def _described(statement: Statement, case: Case | None) -> str:
    kind, (name, description, _) = statement.head.keyword, statement.declaration
    if case and kind == "source":
        lines = list(_rates(case.source_named[name.text]))
    elif case and name.key in case.parameters:
        lines = [f"It is taken as {figure(case.parameters[name.key].value, 6)}."]
    else:
        lines = [" ".join(line.span.text.split()) for line in statement.details]
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["…"]
    title = f"{kind} {name.text}" + (f": {description}" if description else "")
    return "\n".join([title, "", *lines]).strip()


def _rates(source: Source) -> Iterator[str]:
    if source.scale:
        for given, rates in _rows(source.scale):
            answers = [f"{answer} {rate}" for answer, rate in zip(source.answers, rates, strict=True)]
            yield f"{given or 'Always'}: answers {listing(answers)} of the time."
    for stage in source.stages:
        if stage.name:
            yield f"At the stage of {stage.name}:"
        for given, (hit, miss, false_alarm, rejection) in _rows(stage.rows):
            if given:
                yield f"{given}:"
            yield f"When it is so, says yes {hit} of the time (a hit) and no {miss} (a miss)."
            yield f"When it is not, says yes {false_alarm} of the time (a false alarm) and no {rejection}."


def _rows(rows: Clauses) -> Iterator[tuple[str, list[str]]]:
    for row in rows.rows:
        yield row.when and f"Given {row.when}", [percent(rate, 4) for rate in exact_values(row.cells)]
