"""Cuts a piece of a formula that is too long for a line into pieces that mean the same."""

import re
from collections.abc import Iterator, Sequence

from cascade.report.writers.widths import formula_width

# In ems: a line on a phone, and one on paper. A fraction keeps its bar for as long as paper can hold it.
LONGEST_PIECE, LONGEST_FRACTION = 18, 32
_NESTING = re.compile(r"(\\left(?![a-z])|\{)|(\\right(?![a-z])|\})|\\[a-zA-Z]+|\\.")
_BEFORE_A_TERM = re.compile(r"(?<=[^=+\-(]) (?<!\\approx )(?=[+-] )")
_BEFORE_A_FACTOR = re.compile(r"(?<!\{\}) (?=\\times (?!10\^))")
_BEFORE_AN_UNSIGNED_FACTOR = re.compile(
    r"(?<=[)}]) (?=\\left\(|\\frac|\\text|[A-Za-z]|\\mu|\\theta|\\pi|\\Lambda)"
)
# What follows one of these is its operand, and no factor.
_OPERATOR = re.compile(r"\\(?:prod|sum|int|log_|lim)")
_BEFORE_A_SLASH = re.compile(" (?=/ )")
_BRACKET = re.compile(r"\\left(?=\()|\\right(?=\))")
_ENDS_IN_A_SIGN = re.compile(r"(?:^|[=+\-(]|\\approx) *$")


def _depths(latex: str) -> list[int]:
    """Of each character, in braces and brackets. What opens or closes one counts as outside it."""
    depths: list[int] = []
    depth = 0
    for token in _NESTING.finditer(latex):
        depths += [depth] * (token.start() - len(depths))
        opens, closes = token.groups()
        if closes:
            depth -= 1
        depths += [depth] * len(token[0])
        if opens:
            depth += 1
    return depths + [depth] * (len(latex) - len(depths))


def _group(latex: str, depths: Sequence[int], start: int) -> tuple[str, int]:
    end = depths.index(0, start + 1)
    return latex[start + 1 : end], end + 1


def _with_a_slash(latex: str, depths: Sequence[int]) -> str:
    for fraction in re.finditer(r"\\frac(?=\{)", latex):
        if not depths[fraction.start()]:
            above, middle = _group(latex, depths, fraction.end())
            below, end = _group(latex, depths, middle)
            before, after = latex[: fraction.start()], latex[end:]
            if formula_width(latex[fraction.start() : end]) > LONGEST_FRACTION:
                quotient = rf"\left({above}\right) / \left({below}\right)"
                is_alone = not after and _ENDS_IN_A_SIGN.search(before)
                return before + (quotient if is_alone else f"[{quotient}]") + after
    return latex


def _cut(latex: str) -> Iterator[str]:
    if formula_width(latex) <= LONGEST_PIECE:
        yield latex
        return
    depths = _depths(latex)
    for places, joint in (
        (_BEFORE_A_TERM, "{}"),
        (_BEFORE_A_FACTOR, "{}"),
        (_BEFORE_AN_UNSIGNED_FACTOR, r"{}\times "),
        (_BEFORE_A_SLASH, "{}"),
    ):
        if places is _BEFORE_AN_UNSIGNED_FACTOR and _OPERATOR.search(latex):
            continue
        if cuts := [place.start() for place in places.finditer(latex) if not depths[place.start()]]:
            for start, end in zip([-1, *cuts], [*cuts, None], strict=True):
                yield from _cut((joint if start >= 0 else "") + latex[start + 1 : end])
            return
    opened = _BRACKET.sub(lambda bracket: bracket[0] if depths[bracket.start()] else "", latex)
    if opened == latex:
        opened = _with_a_slash(latex, depths)
    yield from [latex] if opened == latex else _cut(opened)


def short_pieces(pieces: Sequence[str]) -> list[str]:
    return [each for piece in pieces for each in _cut(piece)]
