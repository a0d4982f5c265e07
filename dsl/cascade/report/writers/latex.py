"""The document as one LaTeX file, with its figures inside it."""

import re
from typing import Any

from markupsafe import Markup

from cascade.report.charts import drawing
from cascade.report.document import Document, Mark, Table, Text, unmarked
from cascade.report.writers.latex_text import escaped, fallback_fonts, inline, is_right_to_left
from cascade.report.writers.templating import Sandbox
from cascade.syntax.folder import Folder
from cascade.text.display import display_width

# The text block, in points and in characters of a table's type.
TEXT_WIDTH, FIGURE_HEIGHT = 450, 560
CHARACTERS_ACROSS = 112
_PDF_OPERATORS = {"M": "m", "L": "l", "C": "c", "Z": "h"}
_FONTS_GO_HERE = "% fallback fonts"


def _width(text: Text) -> float:
    if isinstance(text, Mark):
        return (
            len(re.sub(r"\\[a-zA-Z]+|[{}_^]", "", text.text)) + 1
            if text.kind == "math"
            else display_width(text.text) * 1.05
        )
    return display_width(text) if isinstance(text, str) else sum(map(_width, text))


def _column_shares(table: Table) -> list[str]:
    """Each column's share of the line: what it needs if that fits, and else the wide ones give way."""
    needs, least = [], []
    for column, cells in zip(table.columns, zip(*table.rows, strict=True), strict=True):
        longest_word = max(map(len, unmarked(column.heading).split()), default=1)
        needs.append(max(min(1.2 * _width(column.heading), 26), *map(_width, cells)) + 2.5)
        least.append(min(needs[-1], max(1.2 * longest_word + 3, min(max(map(_width, cells)) + 2.5, 17))))
    room = CHARACTERS_ACROSS - 2.5 * (len(needs) - 1)
    if sum(needs) > room:
        wants = [(need - floor) ** 0.7 for need, floor in zip(needs, least, strict=True)]
        spare = max(0, room - sum(least)) / (sum(wants) or 1)
        needs = [floor + spare * want for floor, want in zip(least, wants, strict=True)]
    return [f"{need / sum(needs):.3f}" for need in needs]


def _pdf_path(path: drawing.Path, height: float) -> Markup:
    """In the PDF's own operators, which need no drawing package."""

    def colour(code: str) -> str:
        return " ".join(f"{part / 255:.3f}" for part in bytes.fromhex(code))

    stroke, width, fill_colour, dashes = path.pen
    parts = [f"{colour(stroke)} RG {width} w [{' '.join(map(str, dashes))}] 0 d 1 j"] if stroke else []
    parts += [f"{colour(fill_colour)} rg"] if fill_colour else []
    for letter, points in path.commands:
        parts.append(" ".join([*(f"{x:.1f} {height - y:.1f}" for x, y in points), _PDF_OPERATORS[letter]]))
    return Markup("\n".join(["q", *parts, "B Q" if stroke and fill_colour else "S Q" if stroke else "f Q"]))


def _as_text(value: Any) -> Markup:
    return value if isinstance(value, Markup) else Markup(escaped(str(value)))


def to_latex(document: Document, templates: Folder | None = None) -> str:
    sandbox = Sandbox(
        templates,
        {
            "text": lambda text: Markup(inline(text)),
            "code": lambda text: Markup(inline(text).replace(r"\ ", " ").replace(" ", r"\ ")),
            "column_shares": _column_shares,
            "pdf_path": _pdf_path,
            "scale": lambda picture: (
                f"{min(1, TEXT_WIDTH / picture.width, FIGURE_HEIGHT / picture.height):.3f}"
            ),
        },
        finalize=_as_text,
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
    )
    # Which fonts are needed is known only once the text, letterhead and all, has been set.
    latex = sandbox.fill("report.tex.j2", document=document)
    characters = set(latex)
    fonts = sandbox.fill(
        "fonts.tex.j2",
        fallbacks=fallback_fonts(characters),
        bidirectional=is_right_to_left(characters),
    )
    return latex.replace(_FONTS_GO_HERE + "\n", fonts, 1)
