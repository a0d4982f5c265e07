"""What every kind of node has in XDSL."""

from xml.etree.ElementTree import Element

from cascade.diagnostics.messages import fault
from cascade.exchange.declared_nodes import Word
from cascade.exchange.xml_tree import XmlTree


def name_of(tree: XmlTree, element: Element) -> Word:
    if not (name := element.get("id")):
        raise fault(tree.spans[element], f"this <{element.tag}> has no id", 'add one, as in id="rain"')
    return Word(name, tree.spans[element])


def words_in(tree: XmlTree, element: Element, tag: str) -> list[str]:
    return (tree.only(element, tag).text or "").split()


def parents_of(tree: XmlTree, element: Element) -> list[Word]:
    listed = tree.only(element, "parents")
    return [Word(parent, tree.spans[listed]) for parent in words_in(tree, element, "parents")]
