"""Reading GeNIe's <utility> nodes, and the <mau> nodes that weigh them."""

from collections.abc import Sequence
from decimal import Decimal
from xml.etree.ElementTree import Element

from cascade.exchange.choices import PAYOFF_ARITHMETIC
from cascade.exchange.decimals import any_number, read_numbers
from cascade.exchange.declared_nodes import DeclaredNodes
from cascade.exchange.genie_elements import name_of, parents_of, words_in
from cascade.exchange.xml_tree import XmlTree

UTILITY_TAGS = ("utility", "mau")


def set_utilities(tree: XmlTree, declared: DeclaredNodes, elements: Sequence[Element]) -> None:
    weights = _weights_in_total(tree, elements)
    for element in elements:
        name = name_of(tree, element)
        if element.tag == "utility":
            values = _numbers_in(tree, element, "utilities")
            declared.set_utility(name, parents_of(tree, element), values, weights.get(name.text))
        else:
            # It adds nothing of its own to its parents.
            declared.set_utility(name, [], [Decimal(0)], Decimal(0))


def _numbers_in(tree: XmlTree, element: Element, tag: str) -> list[Decimal]:
    return [cell.value for cell in read_numbers(tree.texts[tree.only(element, tag)], any_number)]


def _weights_in_total(tree: XmlTree, elements: Sequence[Element]) -> dict[str, Decimal]:
    """Empty unless every <mau> is a weighted sum of the utilities above it. The last ones are added up."""
    unvisited = {name_of(tree, element).text for element in elements}
    weights: dict[str, Decimal] = {}
    for element in reversed(elements):
        unvisited.remove(name := name_of(tree, element).text)
        own = weights.setdefault(name, Decimal(1))
        if element.tag == "mau":
            parents, factors = words_in(tree, element, "parents"), _numbers_in(tree, element, "weights")
            is_linear = element.find("expressions") is None and len(factors) == len(parents)
            if not (is_linear and unvisited.issuperset(parents)):
                return {}
            for parent, factor in zip(parents, factors, strict=True):
                weights[parent] = PAYOFF_ARITHMETIC.fma(own, factor, weights.get(parent, 0))
    return weights
