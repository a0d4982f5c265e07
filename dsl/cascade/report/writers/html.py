"""The document as one HTML file that needs no network and no script."""

import json
from base64 import b64encode
from contextlib import suppress
from functools import lru_cache
from html import escape
from pathlib import PurePath

from latex2mathml.converter import convert
from markupsafe import Markup

from cascade.report.charts import drawing
from cascade.report.document import Document, Mark, Text
from cascade.report.writers.templating import PACKAGED, Sandbox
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


@lru_cache(maxsize=4096)
def _mathml(latex: str) -> str:
    if r"\frac" not in latex:  # browsers stretch a bracket around a mere subscript
        latex = latex.replace(r"\left", "").replace(r"\right", "")
    upright = convert(latex).replace("<mi>&#x0039B;", '<mi mathvariant="normal">Λ')
    return upright.replace(' xmlns="http://www.w3.org/1998/Math/MathML" display="inline"', "")


def _inline(text: Text) -> str:
    if isinstance(text, str):
        return escape(text, quote=False).replace(" × 10", "\u00a0×\u00a010")
    if not isinstance(text, Mark):
        return "".join(map(_inline, text))
    return (
        _mathml(text.text) if text.kind == "math" else _TAGS[text.kind].format(escape(text.text, quote=False))
    )


def _coordinate(value: float) -> str:
    """Rounded twice, so that a tie falls the same way on every machine."""
    return f"{round(value, 6):z.1f}"


def _path_data(path: drawing.Path) -> str:
    return "".join(
        letter + " ".join(f"{_coordinate(x)} {_coordinate(y)}" for x, y in points)
        for letter, points in path.commands
    )


def html_environment(templates: Folder | None) -> Sandbox:
    return Sandbox(
        templates,
        {
            "text": lambda text: Markup(_inline(text)),
            "beside": lambda row, numeric: zip(row, [None, *numeric[1:]], strict=True),
            "displayed": lambda latex: Markup(_mathml(latex).replace("<math>", '<math displaystyle="true">')),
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
