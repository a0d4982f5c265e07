"""Reading BIF."""

import re
from collections.abc import Sequence
from itertools import groupby, product
from typing import Any

from lark import Token

from cascade.diagnostics.messages import Log, fault
from cascade.diagnostics.spans import SourceFile
from cascade.exchange.bayes_network import BayesNetwork, NodeRow
from cascade.exchange.decimals import Probability, read_probabilities
from cascade.exchange.declarations import Declarations, Word, unsupported
from cascade.exchange.grammars import parse_blocks, parts_of, span_of
from cascade.text.phrases import counted

_OPENING_COMMENT = re.compile(r"(?:\s*+//[^\n]*)*+")


def read_bif(file: SourceFile, log: Log) -> BayesNetwork:
    blocks = parse_blocks(file, "bif", "BIF")
    declared, title = Declarations(file), ""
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
            declared.set_table(name, parents, _rows(file, declared, block, name, parents))
    comment = _OPENING_COMMENT.match(file.text)
    assert comment
    return declared.finish("" if title == "unknown" else title, re.sub(r"(?m)^[ \t]*//", "", comment[0]))


def _unquoted(token: Token) -> str:
    return str(token).strip('"')


def _word(file: SourceFile, token: Token) -> Word:
    return Word(_unquoted(token), span_of(file, token))


def _names(tokens: Sequence[Token], expected: int) -> list[str]:
    """Spaces separate names too, unless the commas alone give as many as are expected."""
    groups = [
        [_unquoted(token) for token in group]
        for is_comma, group in groupby(tokens, lambda token: token.type == "COMMA")
        if not is_comma
    ]
    if len(groups) == expected:
        return [" ".join(group) for group in groups]
    return [word for group in groups for word in group]


def _declare(file: SourceFile, declared: Declarations, block: Any) -> None:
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


def _numbers(file: SourceFile, tree: Any) -> list[Probability]:
    return [number for token in tree.children for number in read_probabilities(span_of(file, token))]


def _rows(
    file: SourceFile, declared: Declarations, block: Any, name: Word, parents: list[Word]
) -> list[NodeRow]:
    count = declared.row_count(name, parents)
    tables, defaults, entries = (parts_of(block, rule) for rule in ("table", "default", "row"))
    if len(tables) + bool(entries) > 1 or len(defaults) > 1:
        raise fault(
            name.span,
            f"the numbers of '{name.text}' are given twice",
            "keep one 'table', or rows and one 'default'",
        )
    if tables:
        # Unlike everywhere else, the node's own state changes slowest in a `table`.
        numbers = _numbers(file, tables[0][0])
        return declared.rows(name, [each for row in range(count) for each in numbers[row::count]], count)

    choices = [declared.node(parent).states for parent in parents]
    default = declared.rows(name, _numbers(file, defaults[0][0]), 1)[0] if defaults else None
    rows: dict[tuple[str, ...], NodeRow | None] = dict.fromkeys(product(*choices))
    for listed, written in entries:
        states = tuple(_names(listed.children, len(parents)))
        (row,) = declared.rows(name, _numbers(file, written), 1)
        span = span_of(file, listed.children[0]) if listed.children else row.span
        if states not in rows:
            raise fault(
                span,
                f"({', '.join(states)}) are not states of the parents of '{name.text}'",
                f"it has {counted(len(parents), 'parent')}; name one state of each, in their order",
            )
        if first := rows[states]:
            raise fault(
                span, f"this row of '{name.text}' is given twice", "keep one", (first.span, "first here")
            )
        rows[states] = row
    complete = []
    for states, given in rows.items():
        if not (chosen := given or default):
            missing = f"row for ({', '.join(states)})" if parents else "table"
            raise fault(name.span, f"'{name.text}' has no {missing}", "give its probabilities")
        complete.append(chosen)
    return complete
