"""Changes to a case's text that leave every other character, comments and layout included, where it was."""

import re
import textwrap
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from cascade.compile.expressions import names_in
from cascade.compile.settings import parsed_setting
from cascade.diagnostics.messages import CallError
from cascade.diagnostics.spans import SourceFile, Span
from cascade.editor.outline import Outline
from cascade.syntax.grammar import parse_line
from cascade.syntax.naming import LINE_WIDTH, one_line, quoted
from cascade.syntax.parser import line_spans
from cascade.syntax.tree import Line, Statement
from cascade.workbench.case_files import Contents, Json, encoded, place

HOW_TO_WRITE_A_NUMBER = "Write a number, such as 80%, 0.8, 1 in 500, 40 of 50, or 0.8 (0.7 to 0.9)."


class Edit(NamedTuple):
    span: Span
    text: str

    def to_dict(self) -> Json:
        return place(self.span) | {"insert": self.text}


def edited_text(file: SourceFile, edits: Iterable[Edit]) -> str:
    """Insertions at one place keep their order."""
    pieces, done = [], 0
    own = (each for each in edits if each.span.file is file)
    for span, text in sorted(own, key=lambda each: (each.span.start, each.span.end)):
        pieces += [file.text[done : span.start], text]
        done = span.end
    return "".join([*pieces, file.text[done:]])


def edited_contents(contents: Contents, edits: Sequence[Edit]) -> Contents:
    touched = {each.span.file for each in edits}
    return {**contents, **{file.name: encoded(edited_text(file, edits)) for file in touched}}


def after(span: Span, text: str) -> Edit:
    return Edit(span._replace(start=span.end), text)


def below(span: Span, *lines: str) -> Edit:
    """Past any comment at the end of the span's last line."""
    return after(to_end_of_line(span), "".join(f"\n{line}" for line in lines))


def at_the_end(file: SourceFile, *lines: str) -> Edit:
    """As a paragraph of its own."""
    written = file.text.rstrip()
    gap = "\n" * (2 - file.text[len(written) :].count("\n")) if written else ""
    return after(Span(file, 0, len(file.text)), gap + "\n".join(lines) + "\n")


def to_end_of_line(span: Span) -> Span:
    end = span.file.text.find("\n", span.end)
    return span._replace(end=len(span.file.text) if end < 0 else end)


def removal(span: Span) -> Edit:
    """Of whole lines. A comment at the end of the last is the author's, and stays."""
    text, end = span.file.text, to_end_of_line(span).end
    if comment := text[span.end : end].lstrip():
        return Edit(span._replace(end=end - len(comment)), "")
    start = span.start - span.column + 1
    is_a_paragraph = text.endswith("\n\n", 0, start) and not text[end + 1 : end + 2].strip("\n")
    if is_a_paragraph:
        start -= 1  # the blank line above goes too
    return Edit(Span(span.file, start, min(end + 1, len(text))), "")


@lru_cache(maxsize=16)
def _logical_lines(file: SourceFile) -> list[Span]:
    return list(line_spans(file))


def with_its_basis(line: Line) -> Span:
    """The line, and the one below it if that is its basis."""
    if not line.basis:
        return line.span
    lines = _logical_lines(line.span.file)
    position = bisect_right(lines, line.span.start, key=lambda each: each.start)
    if position < len(lines) and re.match(r"basis\b", lines[position].text, re.IGNORECASE):
        return line.span.to(lines[position])
    return line.span


def extent(statement: Statement) -> Span:
    return statement.head.span.to(with_its_basis((statement.head, *statement.details)[-1]))


def tokens_of(span: Span, kind: str) -> list[Span]:
    """In the logical lines of a span that is known to parse."""
    lines = (each for each in _logical_lines(span.file) if span.start <= each.start < span.end)
    return [token.span for line in lines for token in parse_line(line)[1] if token.type == kind]


def indentation(statement: Statement) -> str:
    """That of its details, or else of the formatter."""
    first = statement.details[0].span if statement.details else None
    return first.source_line[: first.column - 1] if first else "  "


def as_text(typed: str) -> str:
    """In quotes, whatever it holds. Paragraphs, and what is too long for a line, go in triple quotes."""
    paragraphs = [line for each in re.split(r"\n\s*\n", typed) if (line := one_line(each))]
    if not paragraphs:
        return '""'
    if len(paragraphs) == 1 and len(paragraphs[0]) < LINE_WIDTH:
        return quoted(paragraphs[0])
    wrapper = textwrap.TextWrapper(
        LINE_WIDTH - 16, "    ", "    ", break_long_words=False, break_on_hyphens=False
    )
    body = "\n\n".join(wrapper.fill(re.sub('(["“”]{2})(?=["“”])', r"\1 ", each)) for each in paragraphs)
    return f'"""{body.lstrip()}"""'


def as_number(typed: str, outline: Outline) -> str:
    """One value and nothing else. Raises CallError."""
    text = " ".join(typed.split())
    try:
        (_, value), _ = parsed_setting(f"value = {text}")
    except CallError:
        raise CallError(HOW_TO_WRITE_A_NUMBER) from None
    unknown = {name.key for name in names_in(value) if name.key not in outline.declared}
    if value.span.text != text or unknown - {"always", "never"}:
        raise CallError(HOW_TO_WRITE_A_NUMBER)
    return text
