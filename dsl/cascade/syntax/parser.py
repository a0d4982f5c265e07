"""One file's text -> its statements. A faulty line is logged and the next is still read."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from cascade.diagnostics.messages import CaseError, Log, fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.syntax.characters import check_nothing_is_hidden
from cascade.syntax.grammar import parse_line, pattern_of
from cascade.syntax.keywords import KEYWORDS
from cascade.syntax.limits import Volume
from cascade.syntax.nodes import Token
from cascade.syntax.openings import intended_keyword
from cascade.syntax.spelling import name_key, words_of
from cascade.syntax.tree import Line, Name, Statement, Unreadable
from cascade.text.display import HIDDEN_CHARACTER
from cascade.text.phrases import listing


def text_pattern() -> str:
    """The regular expression for quoted text."""
    return pattern_of("TEXT")


@cache
def _logical_line() -> re.Pattern[str]:
    """A line without its comment, with any lines that a final comma or a triple quote carries it into."""
    text, blank = text_pattern(), pattern_of("BLANK")
    return re.compile(rf'#[^\n]*|(?=\S)((?:[^\n"“”„#,]+|{text}|,(?:{blank})?|[^\n#])++)')


def parse_file(file: SourceFile, log: Log, volume: Volume | None = None) -> list[Statement]:
    """Raises CaseError if the file is too large or is not text. `volume` is what was read before it."""
    (volume or Volume()).add(file)
    check_nothing_is_hidden(file, log)
    statements: list[Statement] = []
    for span in line_spans(file):
        unread: Span | None = span
        while unread:
            unread = _read_line(statements, unread, log)
    return statements


def _read_line(statements: list[Statement], line: Span, log: Log) -> Span | None:
    """Gives any part of a faulty line that is still to be read."""
    try:
        _add_line(statements, line)
    except CaseError as error:
        _mark_unreadable(statements, line)
        if not HIDDEN_CHARACTER.search(line.text):  # that has an error of its own
            log.add(error)
            return _after_stray_comma(error.diagnostics[0].span, line)
    return None


def _after_stray_comma(blamed: Span, line: Span) -> Span | None:
    """The lines that a comma joined on by mistake, which are read on their own."""
    text = line.file.text
    joint = re.compile(f",(?:{pattern_of('BLANK')})").match(text, blamed.start, line.end)
    if joint and "\n" in joint[0] and intended_keyword(text[joint.end() : line.end]):
        return line._replace(start=joint.end())
    return None


def lexed_lines(file: SourceFile) -> Iterator[tuple[Span, list[Token]]]:
    """Each logical line with its tokens, for the formatter. Raises CaseError at a line that is faulty."""
    for span in line_spans(file):
        yield span, parse_line(span)[1]


def line_spans(file: SourceFile) -> Iterator[Span]:
    for match in _logical_line().finditer(file.text):
        if text := match[1]:
            start = match.start()
            yield Span(file, start, start + len(text.rstrip()))


def _add_line(statements: list[Statement], span: Span) -> None:
    (content, basis), tokens = parse_line(span)
    if content is not None:
        line = Line(_keyword(tokens[0].text), content, span)
        if KEYWORDS[line.keyword].under:
            _attach(statements, line)
        else:
            statements.append(Statement(line))
    if basis is not None:
        _attach_basis(statements, basis, span)


@lru_cache(maxsize=256)
def _keyword(opening: str) -> str:
    """Of 'measured above' and 'judged by', the first word."""
    words = words_of(opening)
    return words if words in KEYWORDS else words.split()[0]


def _attach(statements: list[Statement], line: Line) -> None:
    use = KEYWORDS[line.keyword]
    owner = statements[-1] if statements else None
    if owner and isinstance(owner.head.content, Unreadable):
        owner.details.append(line)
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
    if owner is None or not KEYWORDS[owner.last_line.keyword].has_basis:
        raise fault(
            span,
            "this basis has no numbers to stand for",
            "put it at the end of a line with numbers, or alone on the next line; use 'note' for other prose",
        )
    line = owner.last_line
    if line.basis:
        raise fault(span, "the line above already has a basis", "join the two into one text")
    line = Line(line.keyword, line.content, line.span, basis)
    if owner.details:
        owner.details[-1] = line
    else:
        owner.head = line


def _mark_unreadable(statements: list[Statement], span: Span) -> None:
    """Keeps what depends on a faulty line from drawing errors of its own."""
    keyword = intended_keyword(span.text) or ""
    if statements and (statements[-1].head.span == span or not keyword or KEYWORDS[keyword].under):
        statements[-1].damaged = True
        if keyword:
            return
    # A line with no keyword may have been meant as a detail or as a new statement, so it counts as both.
    second = re.match(r"\w++\W++([^\s\"“”:=,]+)", span.text)
    name = Name(second[1], name_key(second[1]), span) if second else None
    statements.append(Statement(Line(keyword, Unreadable(name), span), damaged=True))
