"""The document as one HTML file that needs no network and no script."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from html import escape
from pathlib import PurePath

from markupsafe import Markup

from cascade.report.charts import drawing
from cascade.report.document import Document, Mark, Text
from cascade.report.writers.formula_breaks import LONGEST_PIECE, short_pieces
from cascade.report.writers.mathml import formula_in_a_line, mathml
from cascade.report.writers.table_layout import GUTTER, LONGEST_WORD, Part, in_parts
from cascade.report.writers.templating import PACKAGED, Sandbox
from cascade.report.writers.widths import formula_width, widest_word
from cascade.syntax.folder import Folder

# <bdi> keeps a right-to-left name from reordering the sentence around it.
_TAGS = {
    "strong": "<strong>{}</strong>",
    "words": "<bdi>{}</bdi>",
    "name": '<bdi class="name">{}</bdi>',
    "flag": '<em class="flag">{}</em>',
    "code": "<code>{}</code>",
    "keyword": "<b>{}</b>",
    "comment": "<i>{}</i>",
    "quoted": '<bdi class="quoted">{}</bdi>',
}


# In ems of a table's type: the text's width on A4, and the screens on which a table may have to be stacked.
_ACROSS_A4 = 47
_SCREENS = (("wider", 33), ("wide", 24.5))
_MOST_ROWS_KEPT_TOGETHER = 12


@lru_cache(maxsize=4096)
def _mathml(latex: str) -> str:
    if r"\frac" not in latex:  # browsers stretch a bracket around a mere subscript
        latex = latex.replace(r"\left", "").replace(r"\right", "")
    return mathml(latex)


def _displayed(pieces: Sequence[str]) -> Markup:
    """A piece that cannot be cut says how wide it is, so that its type can give way."""

    def opening(piece: str) -> str:
        ems = formula_width(piece)
        return '<math displaystyle="true"' + (f' style="--ems: {ems:.0f}">' if ems > LONGEST_PIECE else ">")

    return Markup("".join(_mathml(piece).replace("<math>", opening(piece)) for piece in short_pieces(pieces)))


def _bare(text: Text) -> str:
    if isinstance(text, Mark):
        return formula_in_a_line(text.text) if text.kind == "math" else text.text
    return text if isinstance(text, str) else "".join(map(_bare, text))


def _screen_too_narrow(part: Part) -> str:
    """The class of the widest screen that cannot hold it, or nothing."""
    return next((name for name, room in _SCREENS if part.least_width - GUTTER > room), "")


def _table_classes(part: Part) -> str:
    length = "short" if len(part.table.rows) <= _MOST_ROWS_KEPT_TOGETHER else ""
    return f"{length} {_screen_too_narrow(part)}".strip()


def _body_rows(part: Part) -> Iterator[Markup]:
    columns = [_body_cells(part, index) for index in range(len(part.table.columns))]
    return (Markup(f"<tr>{''.join(cells)}</tr>") for cells in zip(*columns, strict=True))


def _body_cells(part: Part, index: int) -> list[str]:
    """Of one column. Where a table is stacked, each cell shows its column's heading."""
    column, cells = part.table.columns[index], [row[index] for row in part.table.rows]
    tag, scope = ("td", "") if index else ("th", ' scope="row"')
    label = f' data-heading="{escape(_bare(column.heading))}"' if _screen_too_narrow(part) else ""
    classes = (' class="n"', ' class="n long"') if index and column.is_numeric else ("", ' class="long"')
    usual, long = (f"<{tag}{scope}{each}{label}>" for each in classes)
    may_be_long = part.needs[index].least >= LONGEST_WORD
    return [
        f"{long if may_be_long and widest_word(cell) > LONGEST_WORD else usual}{_inline(cell)}</{tag}>"
        for cell in cells
    ]


def _inline(text: Text) -> str:
    if isinstance(text, (str, Mark)):
        return _run(text)
    return "".join(map(_inline, text))


# The same figures and names fill one long table after another.
@lru_cache(maxsize=65536)
def _run(text: str | Mark) -> str:
    if isinstance(text, str):
        return escape(text, quote=False).replace(" × 10", "\u00a0×\u00a010")
    if text.kind == "math":
        return _mathml(text.text)
    return _TAGS[text.kind].format(escape(text.text, quote=False))


def _coordinate(value: float) -> str:
    """Rounded twice, so that a tie falls the same way on every machine."""
    return f"{round(value, 6):z.1f}"


def _path_data(path: drawing.Path) -> str:
    return "".join(
        letter + " ".join(f"{_coordinate(x)} {_coordinate(y)}" for x, y in points)
        for letter, points in path.commands
    )


def html_environment(templates: Folder | None) -> Sandbox:
    """Our own templates are compiled once. A user's may have changed since the last time."""
    return _packaged_sandbox() if templates is None else _sandbox(templates)


@cache
def _packaged_sandbox() -> Sandbox:
    return _sandbox(None)


def _sandbox(templates: Folder | None) -> Sandbox:
    return Sandbox(
        templates,
        {
            "text": lambda text: Markup(_inline(text)),
            "in_parts": lambda table: in_parts(table, _ACROSS_A4),
            "table_classes": _table_classes,
            "body_rows": _body_rows,
            "has_a_long_word": lambda text: widest_word(text) > LONGEST_WORD,
            "displayed": _displayed,
            "path_data": _path_data,
            "coordinate": _coordinate,
            "base64": lambda data: b64encode(data).decode(),
            "font": lambda name: (PACKAGED / "fonts" / PurePath(name).name).read_bytes(),
        },
    )


def replaced_templates(templates: Folder | None) -> list[str]:
    """Those that an HTML report is made from."""
    found = []
    for name in ("report.html.j2", "blocks.html.j2", "drawing.svg.j2", "report.css", "letterhead.html.j2"):
        with suppress(FileNotFoundError):
            if templates is not None:
                templates.read(name)
                found.append(name)
    return found


def to_html(document: Document, templates: Folder | None = None) -> str:
    if document.record and (replaced := replaced_templates(templates)):
        document = document._replace(record=json.dumps(json.loads(document.record) | {"templates": replaced}))
    return html_environment(templates).fill("report.html.j2", document=document)
