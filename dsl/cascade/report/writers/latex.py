"""The document as one LaTeX file, with its figures inside it."""

from typing import Any

from markupsafe import Markup

from cascade.report.charts import drawing
from cascade.report.document import Document, Table
from cascade.report.writers.formula_breaks import short_pieces
from cascade.report.writers.latex_fonts import fallback_fonts, is_right_to_left
from cascade.report.writers.latex_text import escaped, inline
from cascade.report.writers.table_layout import GUTTER, column_shares, in_parts
from cascade.report.writers.templating import Sandbox
from cascade.syntax.folder import Folder

# The text block, in points, and in the ems of Times that it holds of a table's wider type.
TEXT_WIDTH, FIGURE_HEIGHT = 450, 560
EMS_ACROSS = 44
_PDF_OPERATORS = {"M": "m", "L": "l", "C": "c", "Z": "h"}
_FONTS_GO_HERE = "% fallback fonts"


def _laid_out(table: Table) -> list[tuple[Table, list[str]]]:
    """Each part of the table, with its columns' shares of what the gutters leave."""
    parts = []
    for part in in_parts(table, EMS_ACROSS):
        widths = [share * EMS_ACROSS - GUTTER for share in column_shares(part, EMS_ACROSS)]
        parts.append((part.table, [f"{max(each, 0.5) / sum(widths):.3f}" for each in widths]))
    return parts


def _pdf_path(path: drawing.Path, height: float) -> Markup:
    """In the PDF's own operators, which need no drawing package."""

    def colour(code: str) -> str:
        return " ".join(f"{part / 255:.3f}" for part in bytes.fromhex(code))

    stroke, width, fill_colour, dashes = path.pen
    parts = [f"{colour(stroke)} RG {width} w [{' '.join(map(str, dashes))}] 0 d 1 j"] if stroke else []
    parts += [f"{colour(fill_colour)} rg"] if fill_colour else []
    for letter, points in path.commands:
        parts.append(" ".join([*(f"{x:.1f} {height - y:.1f}" for x, y in points), _PDF_OPERATORS[letter]]))
    painting = "S" if stroke else "f"
    if stroke and fill_colour:
        painting = "B"
    return Markup("\n".join(["q", *parts, f"{painting} Q"]))


def _as_text(value: Any) -> Markup:
    return value if isinstance(value, Markup) else Markup(escaped(str(value)))


def to_latex(document: Document, templates: Folder | None = None) -> str:
    sandbox = Sandbox(
        templates,
        {
            "text": lambda text: Markup(inline(text)),
            "code": lambda text: Markup(inline(text).replace(r"\ ", " ").replace(" ", r"\ ")),
            "laid_out": _laid_out,
            "short_pieces": short_pieces,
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
