"""Reading GeNIe's XDSL."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from cascade.diagnostics.messages import Log, fault
from cascade.diagnostics.spans import SourceFile
from cascade.exchange.bayes_network import BayesNetwork, NodeRow
from cascade.exchange.decimals import probability, read_numbers
from cascade.exchange.declared_nodes import DeclaredNodes, Word, certain_row, unsupported
from cascade.exchange.genie_elements import name_of, parents_of, words_in
from cascade.exchange.genie_noisy_max import noisy_max_rows
from cascade.exchange.genie_utilities import UTILITY_TAGS, set_utilities
from cascade.exchange.influence_diagram import InfluenceDiagram
from cascade.exchange.parent_order import depends_on_order
from cascade.exchange.xml_tree import XmlTree

_TO_TABLE = "in GeNIe, change its type to Chance - General, which writes its table out"


def read_genie(file: SourceFile, log: Log) -> InfluenceDiagram:
    tree = XmlTree(file)
    root, declared = tree.root, DeclaredNodes(file)
    if root.tag != "smile":
        raise fault(tree.spans[root], f"this is <{root.tag}>, not a GeNIe network", "expected <smile>")
    shown = {
        node.get("id"): node for extension in root.iterfind("extensions") for node in extension.iter("node")
    }
    elements = root.findall("nodes/*")
    for element in root.iterfind("dynamic/*"):
        log.add(unsupported(name_of(tree, element), "dynamic", "unroll the network in GeNIe first"))
    for element in elements:
        with log:
            _declare(declared, name_of(tree, element), element, shown.get(element.get("id"), Element("node")))
    log.finish()
    _refuse_parents_with_spaces(tree, elements)
    for element in elements:
        _set_table(tree, declared, element)
    set_utilities(tree, declared, [element for element in elements if element.tag in UTILITY_TAGS])
    genie = next(root.iterfind("extensions/genie"), Element("genie"))
    captions = [caption.text or "" for caption in genie.iterfind("textbox/caption")]
    diagram = declared.finish(
        genie.get("name", root.get("id", "")), "\n".join([genie.findtext("comment", ""), *captions])
    )
    if "agrum" in genie.get("app", "").lower():
        _refuse_uncertain_order(diagram.network)
        # Its utilities are in the same doubt.
        return diagram._replace(utilities=tuple(each._replace(weight=None) for each in diagram.utilities))
    return diagram


def _refuse_uncertain_order(network: BayesNetwork) -> None:
    for node in network.nodes:
        if node.kind in ("table", "deterministic") and depends_on_order(network, node):
            raise fault(
                node.span,
                f"pyAgrum wrote this file, and may have put the rows of '{node.name}' in another order "
                "than GeNIe's",
                "save the network from pyAgrum as .bif or .net, and import that",
            )


def _declare(declared: DeclaredNodes, name: Word, element: Element, shown: Element) -> None:
    if element.tag in UTILITY_TAGS:
        declared.declare_utility(name)
        return
    if element.tag == "noisyadder":
        # The manual leaves open whether a cause that is absent takes part in the average.
        raise fault(
            name.span, f"the table of the noisy-adder '{name.text}' cannot be told from this file", _TO_TABLE
        )
    if element.tag not in ("cpt", "deterministic", "noisymax", "decision"):
        raise unsupported(name, element.tag, _TO_TABLE if element.tag == "demorgan" else "")
    states = [
        state.get("id") or f"state_{number}" for number, state in enumerate(element.iterfind("state"), 1)
    ]
    label, note = shown.findtext("name", ""), shown.findtext("comment", "")
    declared.declare(name, states, label, note, "decision" if element.tag == "decision" else "table")


def _refuse_parents_with_spaces(tree: XmlTree, elements: Sequence[Element]) -> None:
    """Otherwise the message would be that there is no node for half of the id."""
    names = [name_of(tree, element) for element in elements]
    known = {name.text for name in names}
    unknown = {word for element in elements for word in words_in(tree, element, "parents")} - known
    for name in names:
        if len(words := name.text.split()) > 1 and unknown.intersection(words):
            raise fault(
                name.span,
                f"the id '{name.text}' has a space, and spaces separate the ids in <parents>",
                f"rename it, here and there, as in '{'_'.join(words)}'",
            )


def _set_table(tree: XmlTree, declared: DeclaredNodes, element: Element) -> None:
    name, parents = name_of(tree, element), parents_of(tree, element)
    if element.tag == "noisymax":
        declared.set_table(name, parents, noisy_max_rows(tree, declared, element), "first state strongest")
    elif element.tag == "cpt":
        count = declared.row_count(name, parents)
        numbers = read_numbers(tree.texts[tree.only(element, "probabilities")], probability)
        declared.set_table(name, parents, declared.rows(name, numbers, count))
    elif element.tag == "deterministic":
        results = words_in(tree, element, "resultingstates")
        declared.set_table(name, parents, _resulting_rows(declared, name, parents, results), "deterministic")


def _resulting_rows(
    declared: DeclaredNodes, name: Word, parents: Sequence[Word], results: Sequence[str]
) -> list[NodeRow]:
    count, states = declared.row_count(name, parents), declared.node(name).states
    if len(results) != count or not set(states).issuperset(results):
        raise fault(
            name.span,
            f"'{name.text}' needs one of its states for each combination of its parents' states",
            f"list {count:,} of them in <resultingstates>",
        )
    certain = {result: certain_row(states, result, name.span) for result in set(results)}
    return [certain[result] for result in results]
