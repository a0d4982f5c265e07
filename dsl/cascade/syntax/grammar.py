"""One line -> its node, by shifting and reducing as the grammar's tables say.

Lark makes the tables but does not run them: loading it takes longer than the rest of a small case's evaluation,
and its parser is slow on a file of many short lines.
"""

from contextlib import suppress
from typing import Any

from cascade.diagnostics.messages import CaseError, already_reported
from cascade.diagnostics.spans import SourceFile, Span
from cascade.syntax.limits import LONGEST_HEARSAY
from cascade.syntax.nodes import Token, nested_too_deeply
from cascade.syntax.parse_tables import END_OF_LINE, FINISH, PATTERNS, START, State

# More than any sound line needs. Exact limits are checked as rules close, which in `not not not …` is late.
MOST_OPEN_RULES = 5 * LONGEST_HEARSAY
_CALLS = ("FUNCTION", "FAMILY")


def pattern_of(terminal: str) -> str:
    return PATTERNS[terminal]


def parse_line(
    line: Span, *, explained: bool = True, without: tuple[str, ...] = ()
) -> tuple[Any, list[Token]]:
    """What the rule `line` builds, and the tokens. It starts with no blank. Raises CaseError.

    Only the terminals that can stand at a place are looked for there, and never those that it is to do `without`.
    """
    file, position, end = line
    text = file.text
    tokens: list[Token] = []
    states: list[State] = [START]
    values: list[Any] = [None]
    while position < end:
        for kind, match, build in states[-1].terminals[text[position : position + 2]]:  # noqa: B007
            if (found := match(text, position, end)) and kind not in without:
                break
        else:
            break
        token = Token(kind, found[1], file, position)
        tokens.append(token)
        state = states[-1].shifts.get(kind) or _reduce(states, values, kind).shifts.get(kind)
        if state is None:
            break
        states.append(state)
        values.append(build(token) if build else token)
        if len(states) > MOST_OPEN_RULES:
            raise nested_too_deeply(token.span)
        position = found.end()
    if position == end and _reduce(states, values, END_OF_LINE) is FINISH:
        return values[-1], tokens

    if any(token.type in _CALLS for token in tokens):
        # In `exp (1 - p), other rest`, what looked like a function is the name of a state.
        with suppress(CaseError):
            return parse_line(line, explained=False, without=_CALLS)
    if not explained:
        raise already_reported()
    from cascade.syntax.mistakes import explain  # only a faulty file pays for loading it

    accepted = {kind for kind in (*PATTERNS, END_OF_LINE) if _accepts(states, kind)}
    raise explain(line, position, accepted, _parses)


def _reduce(states: list[State], values: list[Any], following: str) -> State:
    """Closes every rule that ends before the terminal `following`, and gives the state that this leaves."""
    state = states[-1]
    while following in state.reductions:
        symbol, size, build, children = state.reductions[following]
        if build:
            node = build(*children(values))
            if size > 1:
                del values[1 - size :], states[1 - size :]
            values[-1] = node
        state = states[-1] = states[-2].shifts[symbol]
    return state


def _accepts(states: list[State], terminal: str) -> bool:
    """A rule can close for a terminal that then turns out not to fit, so this looks ahead, building nothing."""
    states = states.copy()
    while terminal in states[-1].reductions:
        symbol, size, _, _ = states[-1].reductions[terminal]
        del states[-size:]
        states.append(states[-1].shifts[symbol])
    return states[-1] is FINISH if terminal == END_OF_LINE else terminal in states[-1].shifts


def _parses(text: str) -> bool:
    text = text.strip()
    try:
        parse_line(Span(SourceFile("", "", text, b""), 0, len(text)), explained=False)
    except CaseError:
        return False
    return True
