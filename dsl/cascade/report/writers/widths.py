"""How wide text will be, in ems of a face like Times. No writer can ask the program that will set it."""

import re
from functools import cache, lru_cache
from xml.etree.ElementTree import Element

from cascade.report.document import Mark, Text
from cascade.report.writers.mathml import formula_tree
from cascade.text.display import display_width

_EMS = {
    character: ems
    for characters, ems in (
        (" \u00a0.,", 0.25),
        ("ijlt:;/|'", 0.29),
        ("frI()[]-!‘’⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉", 0.35),
        ("acesz“”", 0.45),
        ("0123456789_–bdghknopquvxy", 0.51),
        ("mw%&", 0.8),
        ("MW—…@∞→", 1.0),
    )
    for character in characters
}
_OTHER = 0.7
_WIDER = {"strong": 1.08, "flag": 1.08}
_FIXED_PITCH, _SCRIPT, _ROOT_SIGN = 0.6, 0.72, 1
_SPACE_AROUND = {**dict.fromkeys("=≈≥≤<>∣", 0.65), **dict.fromkeys("+−×·", 0.55), ",": 0.2}
_BREAK = re.compile(r"(?<! ×) (?!× 10)|(?<=[\u3040-\u30ff\u3400-\u9fff])")


@cache
def _character_width(character: str) -> float:
    return _EMS.get(character) or min(1, _OTHER * display_width(character))


@lru_cache(maxsize=65536)
def _plain_width(text: str) -> float:
    return sum(map(_character_width, text))


@lru_cache(maxsize=65536)
def _widest_plain_word(text: str) -> float:
    return max(map(_plain_width, text.split(" ") if text.isascii() else _BREAK.split(text)))


def _node_width(node: Element) -> float:
    if not len(node):
        text = node.text or ""
        around = _SPACE_AROUND.get(text, 0.1) if node.tag in ("mo", "mi") else 0
        return 1.08 * _plain_width(text) + around + float(node.get("width", "0").removesuffix("em"))
    first, *others = parts = [_node_width(child) for child in node]
    if node.tag == "mfrac":
        return max(parts) + 0.3
    if node.tag in ("msub", "msup", "msubsup"):
        return first + _SCRIPT * max(others)
    return sum(parts) + (_ROOT_SIGN if node.tag == "msqrt" else 0)


@lru_cache(maxsize=4096)
def formula_width(latex: str) -> float:
    return _node_width(formula_tree(latex))


def width(text: Text) -> float:
    if isinstance(text, str):
        return _plain_width(text)
    if not isinstance(text, Mark):
        return sum(map(width, text))
    if text.kind == "math":
        return formula_width(text.text)
    if text.kind == "code":
        return _FIXED_PITCH * display_width(text.text)
    return _plain_width(text.text) * _WIDER.get(text.kind, 1)


def widest_word(text: Text) -> float:
    """The least width in which it can be set without breaking a word, a number or a formula."""
    if isinstance(text, str):
        return _widest_plain_word(text)
    if not isinstance(text, Mark):
        return max(map(widest_word, text), default=0)
    if text.kind in ("math", "code"):
        return width(text)
    return _widest_plain_word(text.text) * _WIDER.get(text.kind, 1)
