"""A network -> the text of a file. Its names must be legal identifiers, and its text single lines."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from functools import partial
from importlib.resources import files
from itertools import takewhile
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from cascade.exchange.bayes_network import BayesNetwork, Node
from cascade.exchange.decimals import decimal_text
from cascade.exchange.identifiers import node_identifiers

MARGIN, COLUMN_WIDTH, ROW_HEIGHT = 20, 200, 110


class NodePosition(NamedTuple):
    x: int
    y: int


def network_text(network: BayesNetwork, suffix: str) -> str:
    # GeNIe needs each node after its parents.
    network = replace(network, nodes=network.parents_first())
    places = _places(network.nodes)
    environment = Environment(
        autoescape=suffix == ".xdsl", trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined
    )
    environment.filters |= {"real": _real, "hugin_string": _hugin_string}
    template = files("cascade.templates").joinpath(f"network{suffix}.j2").read_text(encoding="utf-8")
    return environment.from_string(template).render(
        network=network,
        identifier=node_identifiers([network.title])[0],
        places=places,
        height=max(place.y for place in places.values()) + MARGIN,
        brackets=partial(_brackets, network),
    )


def _places(nodes: Sequence[Node]) -> dict[str, NodePosition]:
    """Each node below its parents, so that the network does not open as one heap."""
    places: dict[str, NodePosition] = {}
    taken: Counter[int] = Counter()
    for node in nodes:
        y = max((places[parent].y + ROW_HEIGHT for parent in node.parents), default=MARGIN)
        places[node.name] = NodePosition(MARGIN + taken[y] * COLUMN_WIDTH, y)
        taken[y] += 1
    return places


def _real(value: Decimal) -> str:
    """Always with a point, which the BIF specification requires."""
    mantissa, mark, exponent = decimal_text(value).partition("e")
    return f"{mantissa}{'' if '.' in mantissa else '.0'}{mark}{exponent}"


def _hugin_string(text: str) -> str:
    # Readers disagree on an escaped quote, so there is none.
    return '"' + text.replace("\\", "\\\\").replace('"', "'").replace("\n", "\\n") + '"'


def _brackets(network: BayesNetwork, node: Node, states: Sequence[str]) -> tuple[str, str]:
    """What opens and closes one row of a Hugin table, which nests one level for each parent."""
    inner_first = [network.named[parent].states for parent in node.parents][::-1]

    def levels(end: int) -> int:
        at_end = (state == each[end] for state, each in zip(states[::-1], inner_first, strict=True))
        return 1 + len(list(takewhile(bool, at_end)))

    return ("(" * levels(0)).rjust(len(states) + 1), ")" * levels(-1)
