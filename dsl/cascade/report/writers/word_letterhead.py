"""A laboratory's own Word file -> the stationery that a report is written on.

Only what is printed on the page is taken. The file's author, history, comments and macros are never served.
"""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import unquote
from xml.dom.minidom import Element, parseString
from xml.parsers.expat import ExpatError

from cascade.diagnostics.messages import CaseError, fault
from cascade.diagnostics.spans import Span
from cascade.report.writers.templating import WORD_LETTERHEADS
from cascade.syntax.decoding import text_file
from cascade.syntax.folder import Folder
from cascade.syntax.limits import LARGEST_FILE
from cascade.text.display import HIDDEN_CHARACTER

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
_OWN = "Letterhead"  # before the name of each of its styles, so that none restyles the report
_STYLE_REFERENCES = ("w:pStyle", "w:rStyle", "w:tblStyle")
_UNSETTLED = ("w:ins", "w:del", "w:moveFrom", "w:moveTo", "w:commentReference", "w:rPrChange", "w:pPrChange")
# These point at parts of the file that are not taken.
_LEFT_BEHIND = (
    "w:numPr",
    "w:dataBinding",
    "w:placeholder",
    "w:sectPr",
    "w:link",
    "w:next",
    "w:footnoteReference",
)
_PLACEHOLDER = re.compile(r"\{\{\s*(.*?)\s*\}\}")
_SMALLEST_TEXT = 5000


class Paper(NamedTuple):
    """In twentieths of a point. The default is A4."""

    width: int = 11906
    height: int = 16838
    top: int = 1134
    right: int = 1304
    bottom: int = 1247
    left: int = 1304
    header: int = 624
    footer: int = 624

    @property
    def text_width(self) -> int:
        return self.width - self.left - self.right

    @property
    def text_height(self) -> int:
        return self.height - abs(self.top) - abs(self.bottom)


class Link(NamedTuple):
    id: str
    kind: str
    target: str
    is_external: bool = False


class Piece(NamedTuple):
    """A header, footer or theme, as XML."""

    markup: str
    links: tuple[Link, ...] = ()


class Image(NamedTuple):
    content_type: str
    content: bytes


class Stationery(NamedTuple):
    """Headers and footers are for the `first` page, or by `default`."""

    paper: Paper = Paper()
    has_first_page: bool = False
    headers: Mapping[str, Piece] = {}
    footers: Mapping[str, Piece] = {}
    pictures: Mapping[str, Image] = {}
    styles: str = ""
    theme: Piece | None = None


def stationery_in(templates: Folder | None, fillers: Mapping[str, str]) -> Stationery:
    """Plain A4 if there is no letterhead. `fillers` are for its {{ placeholders }}."""
    for name in WORD_LETTERHEADS:
        with suppress(FileNotFoundError):
            if templates is not None:
                return _read(templates.read(name), templates.path_of(name), fillers)
    return Stationery()


def _read(data: bytes, path: str, fillers: Mapping[str, str]) -> Stationery:
    if len(data) > LARGEST_FILE:
        raise _unusable(path, f"it has more than {LARGEST_FILE:,} bytes", "compress its pictures in Word")
    try:
        return _Letterhead(zipfile.ZipFile(io.BytesIO(data)), path, fillers).stationery()
    except CaseError:
        raise
    except (zipfile.BadZipFile, zlib.error, ExpatError, LookupError, ValueError, RuntimeError, EOFError):
        raise _unusable(
            path,
            "it is damaged, has a password, or is not a .docx inside",
            "open it in Word, and save it as a Word Document with no password",
        ) from None


def _unusable(path: str, why: str, hint: str) -> CaseError:
    return fault(Span(text_file("", path), 0, 0), f"this letterhead cannot be used: {why}", hint)


def _all(root: Element, *tags: str) -> list[Element]:
    return [each for tag in tags for each in root.getElementsByTagName(tag)]


def _children(parent: Element, tag: str) -> list[Element]:
    return [each for each in parent.childNodes if isinstance(each, Element) and each.tagName == tag]


def _remove(elements: list[Element]) -> None:
    for each in elements:
        if isinstance(each.parentNode, Element):
            each.parentNode.removeChild(each)


def _words(text: Element) -> str:
    return "".join(node.nodeValue or "" for node in text.childNodes)


def _is_blank(root: Element) -> bool:
    return not _all(root, "w:drawing", "w:pict") and not any(
        _words(each).strip() for each in _all(root, "w:t")
    )


class _Letterhead:
    def __init__(self, package: zipfile.ZipFile, path: str, fillers: Mapping[str, str]) -> None:
        self._package, self._path, self._fillers = package, path, fillers
        self._pictures: dict[str, Image] = {}
        self._main = self._linked("", "officeDocument")[0]
        self._document = self._xml(self._main)
        if self._document.tagName != "w:document" or self._document.namespaceURI != _WORD:
            raise ValueError
        self._style_sheets = [self._xml(name) for name in self._linked(self._main, "styles")]
        self._styles = {
            each.getAttribute("w:styleId"): each
            for sheet in self._style_sheets
            for each in _all(sheet, "w:style")
        }
        self._used_styles: list[str] = []

    def _bytes(self, name: str) -> bytes:
        if self._package.getinfo(name).file_size > LARGEST_FILE:
            raise _unusable(self._path, "a part of it is too large", "compress its pictures in Word")
        return self._package.read(name)

    def _xml(self, name: str) -> Element:
        parsed = parseString(self._bytes(name))
        if parsed.doctype or not parsed.documentElement:
            raise ValueError
        return parsed.documentElement

    def _links(self, part: str) -> dict[str, Link]:
        folder, name = posixpath.split(part)
        listed = posixpath.join(folder, "_rels", f"{name}.rels")
        links = {}
        for each in _all(self._xml(listed), "Relationship") if listed in self._package.namelist() else ():
            name, kind, target, mode = map(each.getAttribute, ("Id", "Type", "Target", "TargetMode"))
            link = Link(name, kind, target, mode == "External")
            inside = posixpath.normpath(posixpath.join(folder, unquote(link.target))).lstrip("/")
            links[link.id] = link if link.is_external else link._replace(target=inside)
        return links

    def _linked(self, part: str, kind: str) -> list[str]:
        return [link.target for link in self._links(part).values() if link.kind == f"{RELATIONSHIPS}/{kind}"]

    def stationery(self) -> Stationery:
        section = _all(self._document, "w:sectPr")[0]
        paper = self._paper(section)
        has_first_page = any(
            each.getAttribute("w:val") not in ("0", "false", "off")
            for each in _children(section, "w:titlePg")
        )
        headers, footers = (self._margins(section, kind, has_first_page) for kind in ("header", "footer"))
        body = _children(self._document, "w:body")[0]
        if ("first" if has_first_page else "default") not in headers and not _is_blank(body):
            # It was typed at the top of the page, and not into the header.
            headers["first"] = self._piece(self._as_header(body), self._main)
            if not has_first_page and "default" in footers:
                footers["first"] = footers["default"]
            has_first_page = True
        if not headers and not footers:
            raise _unusable(self._path, "it is blank", "put the name or logo in its header")
        themes = [self._carried(self._xml(name), name) for name in self._linked(self._main, "theme")]
        return Stationery(
            paper,
            has_first_page,
            headers,
            footers,
            self._pictures,
            self._own_styles(),
            next(iter(themes), None),
        )

    def _paper(self, section: Element) -> Paper:
        given = {
            {"w": "width", "h": "height"}.get(name[2:], name[2:]): value
            for each in (*_children(section, "w:pgSz"), *_children(section, "w:pgMar"))
            for name, value in each.attributes.items()
        }
        paper = Paper(**{name: round(float(given[name])) for name in Paper._fields if name in given})
        if min(paper.text_width, paper.text_height) < _SMALLEST_TEXT:
            raise _unusable(self._path, "its margins leave under 9 cm for the report", "use a larger page")
        return paper

    def _margins(self, section: Element, kind: str, has_first_page: bool) -> dict[str, Piece]:
        pieces = {}
        for reference in _children(section, f"w:{kind}Reference"):
            pages, part = (
                reference.getAttribute("w:type"),
                self._links(self._main)[reference.getAttribute("r:id")],
            )
            root = self._xml(part.target)
            if (pages == "default" or (pages == "first" and has_first_page)) and not _is_blank(root):
                pieces[pages] = self._piece(root, part.target)
        return pieces

    def _new(self, tag: str) -> Element:
        assert self._document.ownerDocument
        return self._document.ownerDocument.createElementNS(_WORD, tag)

    def _as_header(self, body: Element) -> Element:
        header = self._new("w:hdr")
        for name, value in self._document.attributes.items():
            if name.startswith(("xmlns", "mc:")):
                header.setAttribute(name, value)
        blocks = [each for each in body.childNodes if isinstance(each, Element)]
        while _is_blank(blocks[-1]):
            blocks.pop()
        for block in [*blocks, self._new("w:p")]:
            header.appendChild(block)
        return header

    def _piece(self, root: Element, part: str) -> Piece:
        if _all(root, *_UNSETTLED):
            raise _unusable(
                self._path,
                "it has tracked changes or comments, which would be served",
                "accept or delete them in Word",
            )
        _remove(_all(root, *_LEFT_BEHIND))
        for paragraph in _all(root, "w:p"):
            self._fill_in(paragraph)
            self._name_its_style(paragraph)
        for reference in _all(root, *_STYLE_REFERENCES):
            self._rename(reference)
        return self._carried(root, part)

    def _fill_in(self, paragraph: Element) -> None:
        """Word may cut a placeholder into several runs. Its value goes into the first."""
        texts = [text for run in _children(paragraph, "w:r") for text in _children(run, "w:t")]
        letters = [(text, letter) for text in texts for letter in _words(text)]
        found = list(_PLACEHOLDER.finditer("".join(letter for _, letter in letters)))
        for match in reversed(found):
            if match[1] not in self._fillers:
                known = " or ".join(f"{{{{ {name} }}}}" for name in self._fillers)
                raise _unusable(self._path, f"nothing is known of {match[0]!r}", f"write {known}")
            value = HIDDEN_CHARACTER.sub("\ufffd", self._fillers[match[1]])
            letters[match.start() : match.end()] = [(letters[match.start()][0], value)]
        for text in texts if found else ():
            assert text.ownerDocument
            for old in list(text.childNodes):
                text.removeChild(old)
            text.appendChild(
                text.ownerDocument.createTextNode("".join(each for at, each in letters if at is text))
            )
            text.setAttribute("xml:space", "preserve")

    def _name_its_style(self, paragraph: Element) -> None:
        """With none named, it would take the report's."""
        if not _children(paragraph, "w:pPr"):
            paragraph.insertBefore(self._new("w:pPr"), paragraph.firstChild)
        properties = _children(paragraph, "w:pPr")[0]
        if not _children(properties, "w:pStyle"):
            reference = self._new("w:pStyle")
            usual = (
                name
                for name, style in self._styles.items()
                if style.getAttribute("w:type") == "paragraph"
                and style.getAttribute("w:default") in ("1", "true")
            )
            reference.setAttribute("w:val", next(usual, ""))
            properties.insertBefore(reference, properties.firstChild)

    def _rename(self, reference: Element) -> None:
        name = reference.getAttribute("w:val")
        if name in self._styles and name not in self._used_styles:
            self._used_styles.append(name)
        reference.setAttribute("w:val", _OWN + name if name in self._styles else _OWN)
        if name not in self._styles and reference.tagName != "w:pStyle":
            _remove([reference])

    def _carried(self, root: Element, part: str) -> Piece:
        links = self._links(part)
        used = {
            value
            for each in _all(root, "*")
            for name, value in each.attributes.items()
            if value and (name.startswith("r:") or name == "o:relid")
        }
        return Piece(root.toxml(), tuple(self._carried_link(links[each]) for each in sorted(used)))

    def _carried_link(self, link: Link) -> Link:
        if link.is_external and link.kind == f"{RELATIONSHIPS}/hyperlink":
            return link
        content_type = "" if link.is_external else self._content_type(link.target)
        if not content_type.startswith("image/"):
            raise _unusable(
                self._path,
                "it has a linked picture or an embedded object, which would not reach the reader safely",
                "put an ordinary picture in its place, with Insert > Pictures",
            )
        picture = Image(content_type, self._bytes(link.target))
        suffix = re.sub("[^a-z0-9]", "", posixpath.splitext(link.target)[1].lower()) or "bin"
        known = (name for name, other in self._pictures.items() if other == picture)
        name = next(known, f"media/letterhead{len(self._pictures) + 1}.{suffix}")
        self._pictures[name] = picture
        return link._replace(target=name)

    def _content_type(self, part: str) -> str:
        types = self._xml("[Content_Types].xml")
        suffix = part.rpartition(".")[2].lower()
        fitting = [each for each in _all(types, "Override") if each.getAttribute("PartName") == f"/{part}"]
        fitting += [
            each for each in _all(types, "Default") if each.getAttribute("Extension").lower() == suffix
        ]
        return fitting[0].getAttribute("ContentType")

    def _own_styles(self) -> str:
        for sheet in self._style_sheets:
            _remove([each for each in _all(sheet, "*") if each.prefix != "w"] + _all(sheet, *_LEFT_BEHIND))
        defaults = "".join(
            properties.toxml()
            for sheet in self._style_sheets
            for tag in ("w:pPr", "w:rPr")
            for default in _all(sheet, f"{tag}Default")
            for properties in _children(default, tag)
        )
        written = [
            f'<w:style w:type="paragraph" w:styleId="{_OWN}"><w:name w:val="{_OWN}"/>{defaults}</w:style>'
        ]
        for name in self._used_styles:  # which grows by the styles that these are based on
            written.append(self._own_style(name))
        return "\n".join(written)

    def _own_style(self, name: str) -> str:
        style = self._styles[name]
        bases = [each.getAttribute("w:val") for each in _children(style, "w:basedOn")]
        _remove(_all(style, "w:name", "w:aliases", "w:basedOn"))
        for base in bases or ([""] if style.getAttribute("w:type") == "paragraph" else []):
            reference = style.insertBefore(self._new("w:basedOn"), style.firstChild)
            reference.setAttribute("w:val", base)
            if base:
                self._rename(reference)
            else:
                reference.setAttribute("w:val", _OWN)
        style.insertBefore(self._new("w:name"), style.firstChild).setAttribute("w:val", f"{_OWN} {name}")
        style.setAttribute("w:styleId", _OWN + name)
        if style.hasAttribute("w:default"):
            style.removeAttribute("w:default")
        return style.toxml()
