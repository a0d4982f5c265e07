"""Reading GeNIe's XDSL."""

from decimal import Decimal
from xml.etree.ElementTree import Element

from cascade.diagnostics.messages import Log, fault
from cascade.diagnostics.spans import SourceFile
from cascade.exchange.bayes_network import BayesNetwork, NodeRow
from cascade.exchange.decimals import read_probabilities
from cascade.exchange.declarations import Declarations, Word, unsupported
from cascade.exchange.parent_order import depends_on_order
from cascade.exchange.xml_tree import XmlTree

_TO_TABLE = "in GeNIe, change its type to Chance - General, which writes its table out"


def read_genie(file: SourceFile, log: Log) -> BayesNetwork:
    tree = XmlTree(file)
    root, declared = tree.root, Declarations(file)
    if root.tag != "smile":
        raise fault(tree.spans[root], f"this is <{root.tag}>, not a GeNIe network", "expected <smile>")
    shown = {
        node.get("id"): node for extension in root.iterfind("extensions") for node in extension.iter("node")
    }
    elements = root.findall("nodes/*")
    for element in root.iterfind("dynamic/*"):
        log.add(unsupported(_name(tree, element), "dynamic", "unroll the network in GeNIe first"))
    for element in elements:
        with log:
            _declare(declared, _name(tree, element), element, shown.get(element.get("id"), Element("node")))
    log.finish()
    for element in elements:
        _set_table(tree, declared, element)
    genie = next(root.iterfind("extensions/genie"), Element("genie"))
    captions = [caption.text or "" for caption in genie.iterfind("textbox/caption")]
    network = declared.finish(
        genie.get("name", root.get("id", "")), "\n".join([genie.findtext("comment", ""), *captions])
    )
    if "agrum" in genie.get("app", "").lower():
        _refuse_uncertain_order(network)
    return network


def _refuse_uncertain_order(network: BayesNetwork) -> None:
    for node in network.nodes:
        if depends_on_order(network, node):
            raise fault(
                node.span,
                f"pyAgrum wrote this file, and may have put the rows of '{node.name}' in another order "
                "than GeNIe's",
                "save the network from pyAgrum as .bif or .net, and import that",
            )


def _name(tree: XmlTree, element: Element) -> Word:
    if not (name := element.get("id")):
        raise fault(tree.spans[element], f"this <{element.tag}> has no id", 'add one, as in id="rain"')
    return Word(name, tree.spans[element])


def _declare(declared: Declarations, name: Word, element: Element, shown: Element) -> None:
    if element.tag not in ("cpt", "deterministic"):
        raise unsupported(name, element.tag, _TO_TABLE if element.tag.startswith("noisy") else "")
    states = [
        state.get("id") or f"state_{number}" for number, state in enumerate(element.iterfind("state"), 1)
    ]
    declared.declare(name, states, shown.findtext("name", ""), shown.findtext("comment", ""))


def _only(tree: XmlTree, element: Element, tag: str) -> Element:
    """The child of that tag, or an empty one."""
    found = element.findall(tag)
    if len(found) > 1:
        raise fault(tree.spans[found[1]], f"<{tag}> is given twice", "keep one")
    return found[0] if found else Element(tag)


def _set_table(tree: XmlTree, declared: Declarations, element: Element) -> None:
    name, listed = _name(tree, element), _only(tree, element, "parents")
    parents = [Word(parent, tree.spans[listed]) for parent in (listed.text or "").split()]
    count = declared.row_count(name, parents)
    if element.tag == "cpt":
        pieces = tree.texts[_only(tree, element, "probabilities")]
        rows = declared.rows(
            name, [number for piece in pieces for number in read_probabilities(piece)], count
        )
    else:
        results = (_only(tree, element, "resultingstates").text or "").split()
        states = declared.node(name).states
        if len(results) != count or not set(states).issuperset(results):
            raise fault(
                name.span,
                f"'{name.text}' needs one of its states for each combination of its parents' states",
                f"list {count:,} of them in <resultingstates>",
            )
        certain = {
            result: NodeRow(tuple(Decimal(state == result) for state in states), name.span)
            for result in set(results)
        }
        rows = [certain[result] for result in results]
    declared.set_table(name, parents, rows)
