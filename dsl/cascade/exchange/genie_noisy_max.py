"""Reading GeNIe's <noisymax>.

<parameters> has a row for each state of each parent, and then the leak, which the other rows do not include.
A parent's rows are not in the order of its states: <strengths> names the state that each row is for.
"""

from itertools import islice
from xml.etree.ElementTree import Element

from cascade.diagnostics.messages import fault
from cascade.exchange.bayes_network import NodeRow
from cascade.exchange.decimals import probability, read_numbers
from cascade.exchange.declared_nodes import DeclaredNodes
from cascade.exchange.genie_elements import name_of, parents_of, words_in
from cascade.exchange.xml_tree import XmlTree


def noisy_max_rows(tree: XmlTree, declared: DeclaredNodes, element: Element) -> list[NodeRow]:
    """With each parent's rows in the order of its states."""
    name, parents = name_of(tree, element), parents_of(tree, element)
    sizes = [len(states) for states in declared.states_of(name, parents)]
    numbers = read_numbers(tree.texts[tree.only(element, "parameters")], probability)
    *written, leak = declared.rows(name, numbers, sum(sizes) + 1)
    strengths = words_in(tree, element, "strengths") or [
        str(state) for size in sizes for state in range(size)
    ]
    remaining = zip(strengths, written, strict=False)
    rows = []
    for parent, size in zip(parents, sizes, strict=True):
        row_for, states = dict(islice(remaining, size)), [str(state) for state in range(size)]
        if len(strengths) != len(written) or row_for.keys() != set(states):
            raise fault(
                tree.spans[tree.only(element, "strengths")],
                f"the strengths of '{name.text}' do not list each state of each parent once",
                f"give {len(written):,} numbers, with 0 to {size - 1} in some order for '{parent.text}'",
            )
        *_, weakest = row_for.values()
        if any(weakest.values[:-1]):
            raise fault(
                weakest.span,
                f"the last row for '{parent.text}' is for its absence, so it cannot cause '{name.text}'",
                "GeNIe always gives the last state 1 there; save the network from GeNIe again",
            )
        rows += [row_for[state] for state in states]
    return [*rows, leak]
