"""GeNIe and pyAgrum disagree on the order of the rows in an XDSL table.

In GeNIe, whose format it is, the last parent changes fastest. pyAgrum 3.3 reads and writes the first
fastest, and so gets other numbers from the same file without any error.
"""

import numpy as np

from cascade.exchange.bayes_network import BayesNetwork, Node, NodeRow
from cascade.exchange.declared_nodes import certain_row
from cascade.syntax.naming import distinct_names

_PURPOSE = "A constant. It lets GeNIe and pyAgrum, which order the rows of a table differently, read the same numbers."


def first_parent_fastest(network: BayesNetwork, node: Node) -> list[NodeRow]:
    sizes = [len(network.named[parent].states) for parent in node.parents]
    return [node.rows[index] for index in np.arange(len(node.rows)).reshape(sizes).ravel("F").tolist()]


def depends_on_order(network: BayesNetwork, node: Node) -> bool:
    return [row.values for row in node.rows] != [row.values for row in first_parent_fastest(network, node)]


def for_either_order(network: BayesNetwork) -> BayesNetwork:
    """The same distribution, with tables that both tools read rightly.

    A table gets two more parents: a first that is always in its first state, and a last that is always in
    its second. GeNIe then reaches only the first half of the rows, and pyAgrum only the second half,
    so each half can be in the order that its reader expects.
    """
    affected = {node.name for node in network.nodes if depends_on_order(network, node)}
    if not affected:
        return network
    *_, first, last = distinct_names([*network.named, "constant_first", "constant_last"], str)
    span = network.nodes[0].span
    constants = [
        Node(name, states, (), (certain_row(states, "always", span),), span, _PURPOSE)
        for name, states in ((first, ("always", "never")), (last, ("never", "always")))
    ]

    def doubled(node: Node) -> Node:
        rows = [row for row in (*node.rows, *first_parent_fastest(network, node)) for _ in range(2)]
        return node._replace(parents=(first, *node.parents, last), rows=tuple(rows))

    nodes = [doubled(node) if node.name in affected else node for node in network.nodes]
    note = f"Enter nothing for {first} and {last}; their comments say what they are for."
    return BayesNetwork(network.title, (*network.notes, note), (*nodes, *constants))
