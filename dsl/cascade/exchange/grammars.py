"""Parsing a network file with one of the Lark grammars, so that a mistake has a place."""

from functools import cache
from importlib.resources import files
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.text.phrases import listing

_IN_WORDS = {
    "WORD": "a name",
    "NAME": "a name",
    "STRING": "text in quotes",
    "NUMBERS": "a number",
    "RUN": "a number",
    "PROPERTY": "'property …;'",
    "STATE": "a name",
    "GIVEN": "states in brackets",
    "NUMBER": "a number",
    "_POTENTIAL": "'potential'",
    "CLASS": "'class'",
    "INSTANCE": "'instance'",
    "MODEL_DATA": "a name",
    "COMPARISON": "an operator",
    "SIGN": "an operator",
    "TIMES": "an operator",
}


@cache
def _grammar(name: str) -> Lark:
    return Lark(files("cascade.grammar").joinpath(f"{name}.lark").read_text(encoding="utf-8"), parser="lalr")


def pattern_of(grammar: str, terminal: str) -> str:
    return str(_grammar(grammar).get_terminal(terminal).pattern.to_regexp())


def parse_blocks(file: SourceFile, grammar: str, format_name: str, part: Span | None = None) -> list[Any]:
    """The top-level trees of the file, or of a part, from whose start their tokens are then placed."""
    parser = _grammar(grammar)
    part = part or Span(file, 0, len(file.text))
    try:
        return list(parser.parse(part.text).children)
    except UnexpectedInput as error:
        at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        start = part.start + (len(part.text.rstrip()) if at_end else error.pos_in_stream or 0)
        names = getattr(error, "expected", None) or getattr(error, "allowed", None) or ()
        expected = {
            _IN_WORDS.get(name) or f"'{parser.get_terminal(name).pattern.value}'"
            for name in names
            if name not in ("$END", "<END-OF-FILE>")
        }
        raise fault(
            Span(file, start, start + 1),
            "the file ends in the middle of a block" if at_end else f"this is not valid {format_name}",
            f"expected {listing(sorted(expected), 'or')}",
        ) from None


def span_of(file: SourceFile, token: Token) -> Span:
    return Span(file, token.start_pos or 0, token.end_pos or 0)


def parts_of(block: Any, rule: str) -> list[list[Any]]:
    """The children of each tree of that rule directly under the block."""
    return [child.children for child in block.children if isinstance(child, Tree) and child.data == rule]
