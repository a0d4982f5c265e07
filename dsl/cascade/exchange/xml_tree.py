"""XML -> elements that know their place. A DTD is refused, so no entity is ever expanded or fetched."""

import re
from collections import defaultdict
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import webencodings

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import SourceFile, Span

_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]{0,100}?encoding\s*=\s*["']([\w-]+)""")


def in_declared_encoding(stored: bytes) -> bytes:
    """As UTF-8, where the declaration names another encoding: older GeNIe writes ISO-8859-1."""
    declared = _DECLARED_ENCODING.match(stored)
    encoding = declared and webencodings.lookup(declared[1].decode())
    if not encoding or encoding.name.startswith("utf-"):
        return stored
    return webencodings.decode(stored, encoding)[0].encode()


class XmlTree:
    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._builder = TreeBuilder()
        self._open: list[Element] = []
        self.spans: dict[Element, Span] = {}
        self.texts: dict[Element, list[Span]] = defaultdict(list)  # as written; a comment divides a text
        self._parser = parser = expat.ParserCreate()
        parser.StartDoctypeDeclHandler = self._refuse_doctype
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._data
        try:
            parser.Parse(file.text, True)
        except expat.ExpatError as error:
            raise fault(
                self._here(1),
                f"this is not valid XML: {expat.ErrorString(error.code)}",
                "save the network again from the tool that made it",
            ) from None
        self.root = self._builder.close()

    def _here(self, length: int) -> Span:
        starts, parser = self._file.line_starts, self._parser
        start = starts[min(parser.CurrentLineNumber, len(starts)) - 1] + parser.CurrentColumnNumber
        return Span(self._file, start, start + length)

    def _refuse_doctype(self, *_: object) -> None:
        raise fault(
            self._here(1),
            "a DOCTYPE is not accepted, since its entities could change the text or read other files",
            "remove it; GeNIe writes none",
        )

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        element = self._builder.start(tag, attributes)
        self.spans[element] = self._here(len(tag) + 1)
        self._open.append(element)

    def _end(self, tag: str) -> None:
        self._builder.end(tag)
        self._open.pop()

    def _data(self, text: str) -> None:
        self._builder.data(text)
        pieces, span = self.texts[self._open[-1]], self._here(len(text))
        if pieces and pieces[-1].end == span.start:
            span = pieces.pop().to(span)
        pieces.append(span)
