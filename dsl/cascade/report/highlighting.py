"""A source file's lines, with keywords, quoted text and comments marked.

Most keywords are also free as names, so the parser says which is which.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from typing import Literal, NamedTuple

from cascade.compile.certain_rows import certainty, states_in
from cascade.compile.names import Names
from cascade.diagnostics.messages import CaseError, Log
from cascade.diagnostics.spans import SourceFile, Span
from cascade.report.document import Mark, Text
from cascade.syntax import tree
from cascade.syntax.decoding import text_file
from cascade.syntax.grammar import parse_line
from cascade.syntax.keywords import KEYWORDS
from cascade.syntax.parser import line_spans, parse_file, text_pattern
from cascade.syntax.spelling import RESERVED

_NOT_KEYWORDS = ("NAME", "INPUT_NAME", "TIME")
_DIGITS_AS_ZEROS = str.maketrans("123456789", "0" * 9)

_Kind = Literal["quoted", "comment", "keyword"]


class _Stretch(NamedTuple):
    start: int
    end: int
    kind: _Kind


def highlighted(file: SourceFile) -> list[Text]:
    shown = text_file(file.text.removesuffix("\n").expandtabs(4), file.name)
    lines: list[list[Text]] = [[]]

    def add(text: str, kind: _Kind | None = None) -> None:
        *ended, rest = text.split("\n")
        for piece in ended:
            lines[-1].append(Mark(kind, piece) if kind else piece)
            lines.append([])
        if text:
            lines[-1].append(Mark(kind, rest) if kind else rest)

    text, done = shown.text, 0
    for start, end, kind in sorted([*_prose(shown), *_keywords(shown), *_certainties(shown)]):
        if start >= done:
            add(text[done:start])
            add(text[start:end], kind)
            done = end
    add(text[done:])
    return [*lines]


def _prose(file: SourceFile) -> Iterator[_Stretch]:
    for match in re.finditer(f"({text_pattern()})|#.*", file.text):
        yield _Stretch(*match.span(), "quoted" if match[1] else "comment")


def _keywords(file: SourceFile) -> Iterator[_Stretch]:
    """Lines that differ only in their digits have their keywords in the same places, so one is parsed for all."""
    digits_masked = file.text.translate(_DIGITS_AS_ZEROS)
    places: dict[str, list[tuple[int, int]]] = {}
    for line in line_spans(file):
        shape = digits_masked[line.start : line.end]
        if shape not in places:
            places[shape] = _keyword_places(line)
        for start, end in places[shape]:
            yield _Stretch(line.start + start, line.start + end, "keyword")


def _keyword_places(line: Span) -> list[tuple[int, int]]:
    """Counted from the start of the line."""
    try:
        _, tokens = parse_line(line, explained=False)
    except CaseError:  # as when it is still being typed
        return [match.span() for match in _keyword_pattern().finditer(line.text)]
    places = []
    for token in tokens:
        if token.type not in _NOT_KEYWORDS and token.text[0].isalpha():
            start = token.start - line.start
            places.append((start, start + len(token.text.rstrip("(:").rstrip())))
    return places


@cache
def _keyword_pattern() -> re.Pattern[str]:
    opening = "|".join(sorted([*KEYWORDS, "judged by"], key=len, reverse=True))
    anywhere = "|".join([*(word for word in KEYWORDS if word.endswith((" rate", " ratio"))), *RESERVED])
    return re.compile(rf"(?:\A(?:{opening})|(?<![\w-])(?:{anywhere}))(?![\w-])", re.IGNORECASE)


def _certainties(file: SourceFile) -> Iterator[_Stretch]:
    """`always` and `never` are parsed as names, since a parameter or a state may be called so."""
    if not re.search("always|never", file.text, re.IGNORECASE):
        return
    with suppress(CaseError):
        statements = parse_file(file, Log())
        names = Names(statements, Log())
        for statement in statements:
            for chance in _chances(names, statement):
                if isinstance(chance, tree.Name) and certainty(names, chance):
                    yield _Stretch(chance.span.start, chance.span.end, "keyword")


def _chances(names: Names, statement: tree.Statement) -> Iterator[tree.Body | None]:
    bodies = [row.body for row, _ in statement.each(tree.Row)]
    lists_states = any(isinstance(line.content, tree.States | tree.Bands) for line in statement.details)
    if not (lists_states or states_in(names, bodies)):
        yield from bodies
    yield from (share for body in bodies if isinstance(body, tree.StateRow) for _, share in body.entries)
    yield from (cause.chance for cause, _ in statement.each(tree.Cause))
