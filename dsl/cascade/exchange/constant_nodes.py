"""A node with one state tells nothing, and an event needs two. Leaving it out changes no table."""

from dataclasses import replace

from cascade.diagnostics.messages import Log
from cascade.exchange.declared_nodes import quoted_names
from cascade.exchange.influence_diagram import InfluenceDiagram


def without_constants(diagram: InfluenceDiagram, log: Log) -> InfluenceDiagram:
    network, utilities = diagram
    constants = {node.name: node.span for node in network.nodes if len(node.states) == 1}
    if not constants:
        return diagram
    log.warn(
        next(iter(constants.values())),
        f"left out {quoted_names(constants)}, with only one state",
        "a node that cannot vary has no effect on the others",
    )

    def varying(parents: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(parent for parent in parents if parent not in constants)

    nodes = [node._replace(parents=varying(node.parents)) for node in network.nodes if len(node.states) > 1]
    return InfluenceDiagram(
        replace(network, nodes=tuple(nodes)),
        tuple(utility._replace(parents=varying(utility.parents)) for utility in utilities),
    )
