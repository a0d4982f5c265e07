"""Reading Hugin's NET language: a network, or one class that has no instances."""

from itertools import pairwise
from typing import Any

from lark import Token, Tree

from cascade.diagnostics.messages import Log, fault
from cascade.diagnostics.spans import SourceFile
from cascade.exchange.declared_nodes import DeclaredNodes, Word, quoted_names, unsupported
from cascade.exchange.grammars import parse_blocks, parts_of, span_of
from cascade.exchange.hugin_attributes import Attributes
from cascade.exchange.hugin_tables import HuginTables
from cascade.exchange.influence_diagram import InfluenceDiagram

_FLATTEN = "have Hugin save the network as a plain .net file, with its instances unfolded"


def read_hugin(file: SourceFile, log: Log) -> InfluenceDiagram:
    body, title = _body(file, parse_blocks(file, "hugin", "Hugin NET"))
    blocks = [child for child in body.children if isinstance(child, Tree)]
    declared, header = DeclaredNodes(file), Attributes(file, body)
    nodes: dict[str, Attributes] = {}
    for block in blocks:
        if block.data == "block":
            *kind, name = (child for child in block.children if isinstance(child, Token))
            with log:
                if not kind and name == "net":
                    header = Attributes(file, block)
                else:
                    nodes[str(name)] = Attributes(file, block)
                    _declare(declared, " ".join(kind), _word(file, name), nodes[name])
    log.finish()
    tables = HuginTables(declared, nodes, log)
    for block in blocks:
        if block.data == "potential":
            tables.add(*_family(file, block), Attributes(file, block))
    tables.warn_of_changes()
    if inputs := header.items("inputs"):
        log.warn(
            header.spans["inputs"],
            f"the class takes {quoted_names(inputs)} from another network, so its own default tables are used",
            "make sure that they are more than placeholders",
        )
    return declared.finish(header.text("name") or title, header.text("HR_Desc"))


def _body(file: SourceFile, blocks: list[Any]) -> tuple[Any, str]:
    """The tree that holds the nodes, and the name of the class if it is one."""
    if not blocks or blocks[0].data != "network_class":
        return Tree("network", blocks), ""
    for each in blocks:
        for (instance,) in parts_of(each, "instance"):
            problem = "this is an instance of another class, which a case cannot represent"
            raise fault(span_of(file, instance), problem, _FLATTEN)
    if len(blocks) > 1:
        raise fault(span_of(file, blocks[1].children[0]), "this file has several classes", "keep one")
    return blocks[0], str(blocks[0].children[1])


def _word(file: SourceFile, token: Token) -> Word:
    return Word(str(token), span_of(file, token))


def _declare(declared: DeclaredNodes, kind: str, name: Word, attributes: Attributes) -> None:
    if not kind:
        raise fault(
            name.span, f"'{name.text}' does not open a block", "expected 'net', 'node NAME' or 'potential'"
        )
    if kind == "utility":
        declared.declare_utility(name)
    elif kind in ("node", "discrete node", "decision", "discrete decision"):
        label, note = attributes.text("label"), attributes.text("HR_Desc")
        declared.declare(
            name, _states(attributes), label, note, "decision" if "decision" in kind else "table"
        )
    else:
        raise unsupported(name, kind)


def _states(attributes: Attributes) -> list[str]:
    """A numbered, interval or Boolean node may leave its labels empty, and go by its values."""
    values = attributes.items("state_values")
    if attributes.text("subtype") == "interval":
        values = [f"{low} to {high}" for low, high in pairwise(values)]
    elif attributes.text("subtype") == "boolean":
        values = ["false", "true"]
    return [
        label or (values[index] if index < len(values) else f"state_{index + 1}")
        for index, label in enumerate(attributes.items("states"))
    ]


def _family(file: SourceFile, potential: Any) -> tuple[Word, list[Word]]:
    heads, given, *_ = potential.children
    name, *others = (_word(file, token) for token in heads.children)
    if others:
        raise fault(name.span, "this potential is for several nodes at once", "give each node its own")
    return name, [_word(file, token) for token in given.children] if given else []
