"""Reading Hugin's NET language."""

import re
from itertools import pairwise
from typing import Any

from lark import Token

from cascade.diagnostics.messages import Log, fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.exchange.bayes_network import BayesNetwork
from cascade.exchange.decimals import read_probabilities
from cascade.exchange.declarations import Declarations, Word, unsupported
from cascade.exchange.grammars import parse_blocks, parts_of, span_of

_CLASS = re.compile(r"(?:\s|%[^\n]*)*+class\s+(\w+)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "", '"': '"', "\\": "\\"}

Attributes = dict[str, list[Token]]


def read_hugin(file: SourceFile, log: Log) -> BayesNetwork:
    if opening := _CLASS.match(file.text):
        raise fault(
            Span(file, *opening.span(1)),
            f"'{opening[1]}' is a class of an object-oriented network, which a case cannot represent",
            "have Hugin save it as a plain .net file",
        )
    blocks = parse_blocks(file, "hugin", "Hugin NET")
    declared = Declarations(file)
    header: Attributes = {}
    for block in blocks:
        if block.data == "block":
            *kind, name = (child for child in block.children if isinstance(child, Token))
            with log:
                if not kind and name == "net":
                    header = _attributes(file, block)
                else:
                    _declare(declared, " ".join(kind), _word(file, name), _attributes(file, block))
    log.finish()
    for block in blocks:
        if block.data == "potential":
            _set_table(file, declared, block, log)
    return declared.finish(_text(header, "name"), _text(header, "HR_Desc"))


def _word(file: SourceFile, token: Token) -> Word:
    return Word(str(token), span_of(file, token))


def _attributes(file: SourceFile, block: Any) -> Attributes:
    found: Attributes = {}
    for name, *values in parts_of(block, "attribute"):
        if name in found and name in ("states", "data"):
            raise fault(span_of(file, name), f"'{name}' is given twice", "keep one")
        found[name] = values
    return found


def _items(attributes: Attributes, name: str) -> list[str]:
    items = []
    for token in attributes.get(name, ()):
        if token.type == "STRING":
            items.append(re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), token[1:-1]))
        else:
            items += token.replace(",", " ").split()
    return items


def _text(attributes: Attributes, name: str) -> str:
    return "".join(_items(attributes, name))


def _declare(declared: Declarations, kind: str, name: Word, attributes: Attributes) -> None:
    if not kind:
        raise fault(
            name.span, f"'{name.text}' does not open a block", "expected 'net', 'node NAME' or 'potential'"
        )
    if kind not in ("node", "discrete node"):
        raise unsupported(name, kind)
    # A numbered or interval node may leave its labels empty, and go by its values.
    values = _items(attributes, "state_values")
    if _text(attributes, "subtype") == "interval":
        values = [f"{low} to {high}" for low, high in pairwise(values)]
    states = [
        label or (values[index] if index < len(values) else f"state_{index + 1}")
        for index, label in enumerate(_items(attributes, "states"))
    ]
    declared.declare(name, states, _text(attributes, "label"), _text(attributes, "HR_Desc"))


def _set_table(file: SourceFile, declared: Declarations, block: Any, log: Log) -> None:
    heads, parents = (
        [_word(file, token) for token in each.children] if each else [] for each in block.children[:2]
    )
    name = heads[0]
    if len(heads) > 1:
        raise fault(name.span, "this potential is for several nodes at once", "give each node its own")
    attributes = _attributes(file, block)
    if "model_data" in attributes:
        if "data" not in attributes:
            raise unsupported(name, "table from expressions", "have Hugin generate the table and save it too")
        log.warn(
            name.span,
            f"'{name.text}' has expressions, and the table saved beside them is used instead",
            "make sure that Hugin generated the table after the expressions last changed",
        )
    numbers = [
        each for token in attributes.get("data", ()) for each in read_probabilities(span_of(file, token))
    ]
    declared.set_table(name, parents, declared.rows(name, numbers, declared.row_count(name, parents)))
