"""The document as one HTML file that needs no network and no script."""

from base64 import b64encode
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


def _path_data(path: drawing.Path) -> str:
    return "".join(
        letter + " ".join(f"{x:.1f} {y:.1f}" for x, y in points) for letter, points in path.commands
    )


def html_environment(templates: Folder | None) -> Sandbox:
    return Sandbox(
        templates,
        {
            "text": lambda text: Markup(_inline(text)),
            "beside": lambda row, numeric: zip(row, [None, *numeric[1:]], strict=True),
            "displayed": lambda latex: Markup(_mathml(latex).replace("<math>", '<math displaystyle="true">')),
            "path_data": _path_data,
            "base64": lambda data: b64encode(data).decode(),
            "font": lambda name: (PACKAGED / "fonts" / PurePath(name).name).read_bytes(),
        },
    )


def to_html(document: Document, templates: Folder | None = None) -> str:
    return html_environment(templates).fill("report.html.j2", document=document)
