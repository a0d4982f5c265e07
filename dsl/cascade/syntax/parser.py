"""One file's text -> its statements. A faulty line is logged and the next is still read."""

import re
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files

from lark import Lark, UnexpectedInput
from platformdirs import user_cache_path

from cascade.syntax.diagnostics import HIDDEN_CHARACTER, CaseError, Log, fault, listing
from cascade.syntax.keywords import KEYWORDS
from cascade.syntax.mistakes import explain, intended_keyword
from cascade.syntax.nodes import NodeBuilder, name_key, words_of
from cascade.syntax.source import SourceFile, Span
from cascade.syntax.tree import Line, Name, Prose, Rates, Row, Statement, Unreadable

_FIRST_WORD = re.compile(r"[^\W\d]+")
_builder = NodeBuilder()
_builder_in_use = threading.Lock()


@cache
def _grammar() -> Lark:
    # Lark's cache is a pickle, so it belongs in the user's own folder and not in the shared temporary one.
    cache_file: str | bool = False
    with suppress(OSError):
        folder = user_cache_path("cascade-evidence", ensure_exists=True)
        cache_file = str(folder / f"casc-{sys.implementation.cache_tag}.lark")
    text = files("cascade.grammar").joinpath("casc.lark").read_text(encoding="utf-8")
    return Lark(text, parser="lalr", start="line", transformer=_builder, cache=cache_file)


def text_pattern() -> str:
    """The regular expression for quoted text."""
    return str(_grammar().get_terminal("TEXT").pattern.to_regexp())


@cache
def _logical_line() -> re.Pattern[str]:
    """A line without its comment, with any lines that a final comma or a triple quote carries it into."""
    text = text_pattern()
    return re.compile(rf'#[^\n]*|(?=\S)((?:[^\n"“”„#,]+|{text}|,(?:\s|#[^\n]*)*|[^\n#])++)')


def parse_file(file: SourceFile, log: Log) -> list[Statement]:
    statements: list[Statement] = []
    with _builder_in_use:
        for span in _line_spans(file):
            try:
                _add_line(statements, span)
            except CaseError as error:
                log.add(error)
                _mark_unreadable(statements, span)
    for hidden in HIDDEN_CHARACTER.finditer(file.text):
        log.add(
            fault(
                Span(file, *hidden.span()),
                f"the invisible character U+{ord(hidden[0]):04X} could hide or reorder text for a reader",
                "delete it, or save the file again as plain text (UTF-8)",
            )
        )
    return statements


def _line_spans(file: SourceFile) -> Iterator[Span]:
    for match in _logical_line().finditer(file.text):
        if match[1]:
            yield Span(file, match.start(), match.start() + len(match[1].rstrip()))


def _add_line(statements: list[Statement], span: Span) -> None:
    text = span.text
    _builder.origin = span
    try:
        parsed: tuple[object, str | None] = _grammar().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        raise CaseError([]) if HIDDEN_CHARACTER.search(text) else explain(error, span) from None
    content, basis = parsed
    if content is not None:
        line = Line(_keyword(content, text), content, span)  # type: ignore[arg-type]
        if KEYWORDS[line.keyword].under:
            _attach(statements, line)
        else:
            statements.append(Statement(line))
    if basis is not None:
        _attach_basis(statements, basis, span)


def _keyword(content: object, text: str) -> str:
    if isinstance(content, Prose):
        return content.keyword
    if isinstance(content, Row) and not content.keyword and isinstance(content.body, Rates):
        return content.body.entries[0].word
    first = _FIRST_WORD.match(text)
    assert first
    return words_of(first[0])


def _attach(statements: list[Statement], line: Line) -> None:
    use = KEYWORDS[line.keyword]
    owner = statements[-1] if statements else None
    if owner and isinstance(owner.head.content, Unreadable):
        return
    if owner is None or owner.head.keyword not in use.under:
        homes = "a statement" if line.keyword == "note" else listing([f"'{w}'" for w in use.under], "or")
        raise fault(
            line.span,
            f"'{line.keyword}' belongs under {homes}" + (f", not '{owner.head.keyword}'" if owner else ""),
            "move it below the statement that it describes",
        )
    earlier = None if use.repeats else next((d for d in owner.details if d.keyword == line.keyword), None)
    if earlier:
        raise fault(line.span, f"'{line.keyword}' is given twice", "keep one", (earlier.span, "first here"))
    owner.details.append(line)


def _attach_basis(statements: list[Statement], basis: str, span: Span) -> None:
    owner = statements[-1] if statements else None
    if owner and owner.damaged:
        return
    line = None if owner is None else [owner.head, *owner.details][-1]
    if owner is None or line is None or not KEYWORDS[line.keyword].has_basis:
        raise fault(
            span,
            "this basis has no numbers to stand for",
            "put it at the end of a line with numbers, or alone on the next line; use 'note' for other prose",
        )
    if line.basis:
        raise fault(span, "the line above already has a basis", "join the two into one text")
    if owner.details:
        owner.details[-1] = line._replace(basis=basis)
    else:
        owner.head = line._replace(basis=basis)


def _mark_unreadable(statements: list[Statement], span: Span) -> None:
    """Keeps what depends on a faulty line from drawing errors of its own."""
    keyword = intended_keyword(span.text) or ""
    if statements and (statements[-1].head.span == span or not keyword or KEYWORDS[keyword].under):
        statements[-1].damaged = True
        return
    second = re.match(r"\w+\W+([\w-]+)", span.text)
    name = Name(second[1], name_key(second[1]), span) if second else None
    statements.append(Statement(Line(keyword, Unreadable(name), span), damaged=True))
