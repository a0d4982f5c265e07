"""Reading BIF."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import product
from math import prod
from operator import contains
from typing import Any, NoReturn

from lark import Token

from cascade.diagnostics.messages import Log, fault
from cascade.diagnostics.spans import SourceFile
from cascade.exchange.bayes_network import NodeRow
from cascade.exchange.decimals import WrittenNumber, probability, read_numbers
from cascade.exchange.declared_nodes import DeclaredNodes, Word, unsupported
from cascade.exchange.grammars import parse_blocks, parts_of, pattern_of, span_of
from cascade.exchange.influence_diagram import InfluenceDiagram
from cascade.text.phrases import counted

_OPENING_COMMENT = re.compile(r"(?:\s*+//[^\n]*)*+")
_FUNCTION_MAX = re.compile(r'property[\s"]+function[\s=:"]+max[\s"]*;', re.IGNORECASE)

Rows = dict[tuple[str, ...], NodeRow]


def read_bif(file: SourceFile, log: Log) -> InfluenceDiagram:
    blocks = parse_blocks(file, "bif", "BIF")
    declared, title = DeclaredNodes(file), ""
    for block in blocks:
        if block.data == "network":
            title = " ".join(_unquoted(token) for token in block.children[0].children)
        elif block.data == "variable":
            with log:
                _declare(file, declared, block)
    log.finish()
    for block in blocks:
        if block.data == "probability":
            name, *parents = (_word(file, token) for token in block.children[0].children)
            _set_table(file, declared, block, name, parents)
    comment = _OPENING_COMMENT.match(file.text)
    assert comment
    return declared.finish("" if title == "unknown" else title, re.sub(r"(?m)^[ \t]*//", "", comment[0]))


def _unquoted(word: str) -> str:
    return word.strip('"')


def _word(file: SourceFile, token: Token) -> Word:
    return Word(_unquoted(token), span_of(file, token))


@cache
def _within_brackets() -> re.Pattern[str]:
    blank, *kept = (pattern_of("bif", each) for each in ("BLANK", "COMMA", "STRING", "STATE"))
    return re.compile(f"{blank}|({'|'.join(kept)})")


def _names(pieces: Sequence[str], expected: int) -> list[str]:
    """From words and commas. Spaces separate names too, unless the commas alone give as many as are expected."""
    groups: list[list[str]] = [[]]
    for piece in pieces:
        if piece == ",":
            groups.append([])
        elif piece:
            groups[-1].append(_unquoted(piece))
    if len(names := [" ".join(group) for group in groups if group]) == expected:
        return names
    return [word for group in groups for word in group]


def _declare(file: SourceFile, declared: DeclaredNodes, block: Any) -> None:
    name, types = _word(file, block.children[0]), parts_of(block, "type")
    if len(types) != 1:
        raise fault(
            name.span,
            f"'{name.text}' needs one 'type' line",
            "write it as in: type discrete [ 2 ] { yes, no };",
        )
    kind, size, listed = types[0]
    if kind.lower() != "discrete":
        raise unsupported(name, kind)
    expected = int(size) if re.fullmatch("[0-9]{1,9}", size or "") else -1
    states = _names(listed.children, expected) if listed else []
    if size and len(states) != expected:
        raise fault(
            span_of(file, size),
            f"'{name.text}' is said to have {size} states, but lists {len(states)}",
            "correct the number or the list",
        )
    declared.declare(name, states)


def _numbers(file: SourceFile, runs: Sequence[Token]) -> list[WrittenNumber]:
    return read_numbers((span_of(file, run) for run in runs), probability)


def _set_table(
    file: SourceFile, declared: DeclaredNodes, block: Any, name: Word, parents: list[Word]
) -> None:
    choices = declared.states_of(name, parents)
    tables, defaults, entries = (parts_of(block, rule) for rule in ("table", "default", "row"))
    if len(tables) + bool(entries) > 1 or len(defaults) > 1:
        raise fault(
            name.span,
            f"the numbers of '{name.text}' are given twice",
            "keep one 'table', or rows and one 'default'",
        )
    listed = _listed_rows(file, declared, entries, name, choices)
    is_max = any(isinstance(each, Token) and _FUNCTION_MAX.fullmatch(each) for each in block.children)
    if is_max and not (tables or defaults) and len(listed) < prod(map(len, choices)):
        declared.set_table(name, parents, _noisy_max_rows(name, choices, listed), "last state strongest")
        return
    count = declared.row_count(name, parents)
    if tables:
        # Unlike everywhere else, the node's own state changes slowest in a `table`.
        numbers = _numbers(file, tables[0])
        rows = declared.rows(name, [each for row in range(count) for each in numbers[row::count]], count)
    else:
        default = declared.rows(name, _numbers(file, defaults[0]), 1)[0] if defaults else None
        rows = [listed.get(states) or default or _no_row(name, states) for states in product(*choices)]
    declared.set_table(name, parents, rows)


def _no_row(name: Word, states: Sequence[str]) -> NoReturn:
    missing = f"row for ({', '.join(states)})" if states else "table"
    raise fault(name.span, f"'{name.text}' has no {missing}", "give its probabilities")


def _listed_rows(
    file: SourceFile,
    declared: DeclaredNodes,
    entries: list[list[Any]],
    name: Word,
    choices: list[tuple[str, ...]],
) -> Rows:
    rows: Rows = {}
    known = list(map(set, choices))
    for given, *written in entries:
        states = tuple(_names(_within_brackets().findall(given[1:-1]), len(choices)))
        (row,) = declared.rows(name, _numbers(file, written), 1)
        if len(states) != len(known) or not all(map(contains, known, states)):
            raise fault(
                span_of(file, given),
                f"({', '.join(states)}) are not states of the parents of '{name.text}'",
                f"it has {counted(len(choices), 'parent')}; name one state of each, in their order",
            )
        if first := rows.get(states):
            raise fault(
                span_of(file, given),
                f"this row of '{name.text}' is given twice",
                "keep one",
                (first.span, "first here"),
            )
        rows[states] = row
    return rows


def _noisy_max_rows(name: Word, choices: list[tuple[str, ...]], listed: Rows) -> list[NodeRow]:
    """The file has a row for each cause alone. A first state means that a cause, or the effect, is absent."""
    absent = tuple(states[0] for states in choices)
    leak = listed.get(absent) or _no_row(name, absent)
    if any(leak.values[1:]):
        raise fault(
            leak.span,
            f"the noisy-MAX node '{name.text}' has a leak, and the file does not say whether its other rows "
            "include that",
            "save the network with full tables",
        )
    rows, unused = [], dict(listed)
    for position, states in enumerate(choices):
        for state in states:
            alone = (*absent[:position], state, *absent[position + 1 :])
            rows.append(listed.get(alone) or _no_row(name, alone))
            unused.pop(alone, None)
    if unused:
        raise fault(
            next(iter(unused.values())).span,
            f"this row of the noisy-MAX node '{name.text}' is for several causes at once",
            "give a row for each cause alone, or all the rows",
        )
    return [*rows, leak]
