"""The document as a Word file: XML from templates, in a ZIP."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple
from xml.parsers import expat

from markupsafe import Markup

from cascade.diagnostics.messages import CallError
from cascade.report.document import Document, Facts, Table
from cascade.report.writers.table_layout import Part, column_shares, in_parts
from cascade.report.writers.templating import Sandbox
from cascade.report.writers.widths import width
from cascade.report.writers.word_drawing import Group
from cascade.report.writers.word_letterhead import (
    RELATIONSHIPS,
    Link,
    Paper,
    Piece,
    Stationery,
    stationery_in,
)
from cascade.report.writers.word_math import displayed_lines
from cascade.report.writers.word_text import escaped, paragraph_content, sized
from cascade.syntax.folder import Folder

# The sizes in styles.docx.j2, in twentieths of a point. LibreOffice sets every formula in 12 points.
_BODY_EM, _TABLE_EM, _FORMULA_EM = 210, 190, 240
_FORMULA_INDENT = 284
_ROOM_FOR_A_CAPTION = 2400
_OFFICE = "application/vnd.openxmlformats-officedocument"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_PAGE_FIELD = re.compile(r'(?:<w:instrText[^<>]*>|w:instr=")\s*PAGE\b')


class _Entry(NamedTuple):
    """A part of the package, under word/. `kind` is how the main part is related to it."""

    name: str
    kind: str
    piece: Piece

    @property
    def content_type(self) -> str:
        return (
            f"{_OFFICE}.theme+xml" if self.kind == "theme" else f"{_OFFICE}.wordprocessingml.{self.kind}+xml"
        )


def _as_text(value: Any) -> Markup:
    return value if isinstance(value, Markup) else Markup(escaped(str(value)))


def _sandbox(templates: Folder | None, paper: Paper) -> Sandbox:
    across, shape_ids = paper.text_width, count(100_001)

    def laid_out(table: Table) -> Iterator[tuple[Part, list[int]]]:
        for part in in_parts(table, across / _TABLE_EM):
            yield part, [round(across * share) for share in column_shares(part, across / _TABLE_EM)]

    def term_width(facts: Facts) -> int:
        widest = max((width(term) for term, _ in facts.pairs), default=0)
        return round(min(0.35 * across, _BODY_EM * max(6, widest + 1.8)))

    return Sandbox(
        templates,
        {
            "text": lambda text: Markup(paragraph_content(text)),
            "sized": lambda *details: Markup(sized(*details)),
            "ems": width,
            "zip_with": lambda first, second: list(zip(first, second, strict=True)),
            "laid_out": laid_out,
            "term_width": term_width,
            "lines": lambda pieces: list(
                map(Markup, displayed_lines(pieces, (across - _FORMULA_INDENT) / _FORMULA_EM))
            ),
            "grouped": lambda drawing: Group(
                drawing, across / 20, (paper.text_height - _ROOM_FOR_A_CAPTION) / 20
            ),
            "with_id": lambda name: Markup('id="{}" name="{}"').format(next(shape_ids), _as_text(name)),
        },
        finalize=_as_text,
    )


def _footers(sandbox: Sandbox, document: Document, stationery: Stationery) -> Iterator[_Entry]:
    """Every page has the reference and its number, under the letterhead's own footer."""
    for pages in ("default", "first") if stationery.has_first_page else ("default",):
        own = [each[pages].markup for each in (stationery.headers, stationery.footers) if pages in each]
        line = sandbox.fill(
            "footer.docx.j2",
            document=document,
            paper=stationery.paper,
            is_numbered=any(map(_PAGE_FIELD.search, own)),
        )
        footer = stationery.footers.get(pages) or Piece(sandbox.fill("package.word.j2", part="footer"))
        markup = footer.markup.rpartition("</w:ftr>")[0] + line + "</w:ftr>"
        yield _Entry(f"footer-{pages}.xml", "footer", footer._replace(markup=markup))


def to_word(document: Document, templates: Folder | None = None) -> bytes:
    """The same document gives the same bytes."""
    stationery = stationery_in(
        templates, {"document.reference": document.reference, "document.title": document.title}
    )
    sandbox = _sandbox(templates, stationery.paper)

    def packaging(part: str, **context: Any) -> str:
        return sandbox.fill("package.word.j2", part=part, **context)

    entries = [
        _Entry("styles.xml", "styles", Piece(sandbox.fill("styles.docx.j2", own=Markup(stationery.styles)))),
        *(
            _Entry(f"{kind}.xml", kind, Piece(packaging(kind)))
            for kind in ("settings", "numbering", "fontTable")
        ),
        *(_Entry(f"header-{pages}.xml", "header", piece) for pages, piece in stationery.headers.items()),
        *_footers(sandbox, document, stationery),
        _Entry("theme.xml", "theme", stationery.theme or Piece(packaging("theme"))),
    ]
    body = sandbox.fill("report.docx.j2", document=document, stationery=stationery)
    links = (
        Link(each.name.removesuffix(".xml"), f"{RELATIONSHIPS}/{each.kind}", each.name) for each in entries
    )
    entries.insert(0, _Entry("document.xml", "document.main", Piece(body, tuple(links))))

    parts = {
        "[Content_Types].xml": packaging("types", entries=entries, pictures=stationery.pictures),
        "_rels/.rels": packaging("links", links=_PACKAGE_LINKS),
        "docProps/core.xml": packaging("properties", document=document),
    }
    for name, _, piece in entries:
        parts[f"word/{name}"] = piece.markup
        if piece.links:
            parts[f"word/_rels/{name}.rels"] = packaging("links", links=piece.links)
    if templates is not None:
        _check(parts, templates)
    return _zipped(
        [(name, (_DECLARATION + markup.strip()).encode()) for name, markup in parts.items()]
        + [(f"word/{name}", picture.content) for name, picture in stationery.pictures.items()]
    )


_PACKAGE_LINKS = (
    Link("document", f"{RELATIONSHIPS}/officeDocument", "word/document.xml"),
    Link(
        "properties",
        "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties",
        "docProps/core.xml",
    ),
)


def _check(parts: Mapping[str, str], templates: Folder) -> None:
    """Word would say only that the file is corrupt."""
    for name, markup in parts.items():
        try:
            expat.ParserCreate(namespace_separator=" ").Parse(markup.strip(), True)
        except expat.ExpatError as error:
            raise CallError(
                f"the templates in {templates.path_of('')} make faulty XML in {name}: {error}"
            ) from None


def _zipped(parts: Sequence[tuple[str, bytes]]) -> bytes:
    written = io.BytesIO()
    with zipfile.ZipFile(written, "w") as package:
        for name, content in parts:
            entry = zipfile.ZipInfo(name)  # dated 1980, and not now
            entry.create_system = 0
            package.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return written.getvalue()
