"""LaTeX -> Word's own equations (OMML), by way of MathML."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element

from cascade.report.writers.formula_breaks import short_pieces
from cascade.report.writers.mathml import formula_tree
from cascade.report.writers.widths import formula_width

_MATH_FONT = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
_AS_TEXT = "<m:rPr><m:nor/></m:rPr>"
_SCRIPTS = {"msub": ("sub",), "msup": ("sup",), "msubsup": ("sub", "sup")}
_SCRIPTED = {"msub": "sSub", "msup": "sSup", "msubsup": "sSubSup"}
_BIG_OPERATORS = ("∏", "∑", "∫")
_SIGNS = frozenset("=≈≥≤<>+−×·/")
_BRACKETS = frozenset("()[]|{}")
# LibreOffice shows an error for a sign with nothing on one side.
_NOTHING = "\u200b"
_STEPS = ("{}=", r"{}\approx")
HANGING_INDENT = 2  # ems


def _tag(name: str, *content: str) -> str:
    return f"<m:{name}>{''.join(content)}</m:{name}>"


def _setting(name: str, value: str) -> str:
    return f'<m:{name} m:val="{escape(value)}"/>'


def _run(text: str, properties: str = "") -> str:
    return _tag("r", properties, _MATH_FONT, f'<m:t xml:space="preserve">{escape(text)}</m:t>')


def _is_italic(token: Element) -> bool:
    return token.tag == "mi" and len(token.text or "") == 1 and token.get("mathvariant") != "normal"


def _token(token: Element) -> str:
    text = token.text or ""
    if token.tag == "mspace":
        return _run("\u2003" if token.get("width") == "1em" else "\u2009", _AS_TEXT)
    # LibreOffice would slant a name, and stumble on a bracket whose partner is on another line. Word would space
    # the comma in a number like one in a list.
    is_name = text.isalpha() and not _is_italic(token)
    is_text = token.tag == "mtext" or is_name or text in _BRACKETS or (token.tag == "mn" and "," in text)
    return _run(text, _AS_TEXT if is_text else "")


def _flattened(nodes: Sequence[Element]) -> Iterator[Element]:
    for node in nodes:
        if node.tag in ("math", "mrow", "mstyle") and not _is_fenced(node):
            yield from _flattened(list(node))
        else:
            yield node


def _is_fenced(node: Element) -> bool:
    """By brackets that have to grow. LibreOffice draws those too faintly to use for all."""
    has_brackets = (
        node.tag == "mrow" and len(node) > 1 and node[0].get("fence") == node[-1].get("fence") == "true"
    )
    return has_brackets and node.find(".//mfrac") is not None


def _scripts(node: Element) -> dict[str, str]:
    return {name: _row([part]) for name, part in zip(_SCRIPTS.get(node.tag, ()), node[1:], strict=True)}


def _operator(node: Element) -> str | None:
    return (node[0] if node.tag in _SCRIPTS else node).text


def _big_operator(node: Element, operand: Sequence[Element]) -> str:
    limits = _scripts(node)
    hidden = (_setting(f"{name}Hide", "1") for name in ("sub", "sup") if name not in limits)
    settings = _tag("naryPr", _setting("chr", _operator(node) or ""), _setting("limLoc", "undOvr"), *hidden)
    below, above = (_tag(name, limits.get(name, "")) for name in ("sub", "sup"))
    return _tag("nary", settings, below, above, _tag("e", _row(operand) or _run(_NOTHING, _AS_TEXT)))


def _element(node: Element) -> str:
    if _is_fenced(node):
        signs = _setting("begChr", node[0].text or ""), _setting("endChr", node[-1].text or "")
        return _tag("d", _tag("dPr", *signs), _tag("e", _row(node[1:-1])))
    if node.tag in _SCRIPTS:
        scripts = (_tag(name, content) for name, content in _scripts(node).items())
        return _tag(_SCRIPTED[node.tag], _tag("e", _row(node[:1])), *scripts)
    if node.tag == "mfrac":
        bar = _tag("fPr", _setting("type", "noBar")) if node.get("linethickness") == "0" else ""
        return _tag("f", bar, _tag("num", _row(node[:1])), _tag("den", _row(node[1:])))
    if node.tag == "msqrt":
        return _tag("rad", _tag("radPr", _setting("degHide", "1")), _tag("deg"), _tag("e", _row(node[:])))
    if node.tag == "mroot":
        return _tag("rad", _tag("deg", _row(node[1:])), _tag("e", _row(node[:1])))
    if node.tag in ("mover", "munder"):
        name = "limUpp" if node.tag == "mover" else "limLow"
        return _tag(name, _tag("e", _row(node[:1])), _tag("lim", _row(node[1:])))
    if node.tag in ("mi", "mn", "mo", "mtext", "mspace"):
        return _token(node)
    raise NotImplementedError(f"no Word form for MathML's {node.tag}")


def _end_of_operand(nodes: Sequence[Element], start: int) -> int:
    depth = 0
    for position, node in enumerate(nodes[start:], start):
        depth += (node.text == "(") - (node.text == ")")
        if depth < 0 or (not depth and _operator(node) in (*_SIGNS - {"×"}, *_BIG_OPERATORS)):
            return position
    return len(nodes)


def _row(parts: Sequence[Element]) -> str:
    nodes, written, position = list(_flattened(parts)), [], 0
    if nodes and nodes[0].text in _SIGNS - {"−"}:
        written.append(_run(_NOTHING, _AS_TEXT))
    while position < len(nodes):
        node, end = nodes[position], position + 1
        if _operator(node) in _BIG_OPERATORS:
            end = _end_of_operand(nodes, end)
            written.append(_big_operator(node, nodes[position + 1 : end]))
        else:
            written.append(_element(node))
        position = end
    if nodes and nodes[-1].text in _SIGNS:
        written.append(_run(_NOTHING, _AS_TEXT))
    return "".join(written)


def _as_text(tokens: Sequence[Element], placing: str = "") -> str:
    runs = []
    for token in tokens:
        slant = "<w:i/>" if _is_italic(token) else ""
        runs.append(f"<w:r><w:rPr>{slant}{placing}</w:rPr><w:t>{escape(token.text or '')}</w:t></w:r>")
    return "".join(runs)


@lru_cache(maxsize=4096)
def in_line(latex: str) -> str:
    """A lone symbol is set as text. That takes the size of a table or caption in every word processor."""
    nodes = list(_flattened([formula_tree(latex)]))
    if len(nodes) == 1:
        base, *lowered = _flattened(nodes[0][:]) if nodes[0].tag == "msub" else nodes
        if not any(map(len, (base, *lowered))):
            return _as_text([base]) + _as_text(lowered, '<w:vertAlign w:val="subscript"/>')
    return _tag("oMath", _row(nodes))


def displayed_lines(pieces: Sequence[str], room: float) -> list[str]:
    """Broken here, between pieces, because LibreOffice would let a long equation run off the page."""
    steps: list[list[str]] = []
    for piece in short_pieces(pieces):
        if not steps or piece.startswith(_STEPS):
            steps.append([])
        steps[-1].append(piece)
    lines: list[list[Element]] = [[]]
    used = 0.0
    for step in steps:
        whole = sum(map(formula_width, step))
        for position, piece in enumerate(step):
            # A step that a line of its own can hold is not broken.
            needed = whole if not position and whole <= room - HANGING_INDENT else formula_width(piece)
            if lines[-1] and used + needed > room:
                lines.append([])
                used = HANGING_INDENT
            lines[-1].append(formula_tree(piece))
            used += formula_width(piece)
    return [_tag("oMath", _row(line)) for line in lines]
