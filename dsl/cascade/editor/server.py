"""The Language Server Protocol's requests, each answered from the latest reading."""

from contextlib import suppress

from lsprotocol import types

from cascade.diagnostics.messages import CaseError
from cascade.diagnostics.spans import SourceFile, Span
from cascade.editor import explanations
from cascade.editor.colours import coloured
from cascade.editor.completion import suggestions
from cascade.editor.session import Session
from cascade.editor.symbols import symbols
from cascade.syntax.decoding import text_file
from cascade.syntax.formatter import formatted

server = Session()

_ITEM_KINDS = {
    "keyword": types.CompletionItemKind.Keyword,
    "state": types.CompletionItemKind.EnumMember,
    "event": types.CompletionItemKind.Event,
    "parameter": types.CompletionItemKind.Constant,
    "profile": types.CompletionItemKind.Class,
    "function": types.CompletionItemKind.Function,
}
_SYMBOL_KINDS = {
    "hypothesis": types.SymbolKind.EnumMember,
    "event": types.SymbolKind.Event,
    "profile": types.SymbolKind.Class,
    "source": types.SymbolKind.Object,
    "parameter": types.SymbolKind.Constant,
    "contrast": types.SymbolKind.Operator,
    "version": types.SymbolKind.Namespace,
}
_TOKEN_TYPES = {"keyword": "keyword", "quoted": "string", "comment": "comment"}


def _as_typed(uri: str) -> SourceFile:
    return text_file(server.workspace.get_text_document(uri).source, uri)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
@server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def reread(session: Session, params: object) -> None:
    session.reread()


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=['"']))
async def complete(params: types.CompletionParams) -> types.CompletionList | None:
    file = _as_typed(params.text_document.uri)
    if not (place := await server.place(params.text_document.uri, fresh=False)):
        return None
    offset = server.offset(file, params.position)
    # An editor closes a quote as soon as it is opened, and a name in quotes brings its own.
    is_in_quotes = file.text[:offset].rpartition("\n")[2].count('"') % 2 == 1
    end = offset + 1 if is_in_quotes and file.text.startswith('"', offset) else offset
    items = [
        types.CompletionItem(
            text,
            kind=_ITEM_KINDS.get(kind, types.CompletionItemKind.Variable),
            detail=detail or kind,
            text_edit=types.TextEdit(server.range(Span(file, offset - replaces, end)), text),
        )
        for text, kind, detail, replaces in suggestions(place.reading.outline, file.text[:offset])
    ]
    # Called incomplete, so that the editor asks again as more is typed.
    return types.CompletionList(True, items)


@server.feature(types.TEXT_DOCUMENT_DEFINITION)
async def define(params: types.DefinitionParams) -> types.Location | None:
    if not (place := await server.place(params.text_document.uri)):
        return None
    span = place.reading.outline.definition(place.file, server.offset(place.file, params.position))
    return server.location(place.reading, span) if span else None


@server.feature(types.TEXT_DOCUMENT_REFERENCES)
async def find_references(params: types.ReferenceParams) -> list[types.Location]:
    if not (place := await server.place(params.text_document.uri)):
        return []
    reading, file = place
    offset, with_origin = server.offset(file, params.position), params.context.include_declaration
    spans = reading.outline.references(file, offset, with_origin=with_origin)
    return [server.location(reading, span) for span in spans]


@server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
async def list_symbols(params: types.DocumentSymbolParams) -> list[types.DocumentSymbol]:
    if not (place := await server.place(params.text_document.uri)):
        return []
    return [
        types.DocumentSymbol(
            name.text,
            _SYMBOL_KINDS.get(kind, types.SymbolKind.Variable),
            server.range(extent),
            server.range(name.span),
            detail=kind,
        )
        for name, kind, extent in symbols(place.reading.outline, place.file)
    ]


@server.feature(types.TEXT_DOCUMENT_HOVER)
async def hover(params: types.HoverParams) -> types.Hover | None:
    if not (place := await server.place(params.text_document.uri)):
        return None
    if not (explanation := explanations.hover(*place, server.offset(place.file, params.position))):
        return None
    # Plain text, so that a description from the other side cannot hold a link or fetch a picture.
    return types.Hover(
        types.MarkupContent(types.MarkupKind.PlainText, explanation.text), server.range(explanation.span)
    )


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
async def show_ratios(params: types.InlayHintParams) -> list[types.InlayHint]:
    if not (place := await server.place(params.text_document.uri)):
        return []
    lines = range(params.range.start.line + 1, params.range.end.line + 2)
    return [
        types.InlayHint(server.position(span.file, span.end), text, padding_left=True)
        for span, text in explanations.ratios_so_far(*place, lines)
    ]


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def tidy(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    file = _as_typed(params.text_document.uri)
    with suppress(CaseError):  # the diagnostics say why
        if (text := formatted(file)) != file.text:
            return [types.TextEdit(server.range(Span(file, 0, len(file.text))), text)]
    return []


@server.feature(
    types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend([*_TOKEN_TYPES.values()], [])
)
def highlight(params: types.SemanticTokensParams) -> types.SemanticTokens:
    """Each token is placed from the one before it: by lines, and by columns if it is on the same line."""
    data: list[int] = []
    last = types.Position(0, 0)
    for span, kind in coloured(_as_typed(params.text_document.uri)):
        start = server.position(span.file, span.start)
        columns = start.character - last.character if start.line == last.line else start.character
        length = server.workspace.position_codec.client_num_units(span.text)
        data += [start.line - last.line, columns, length, [*_TOKEN_TYPES].index(kind), 0]
        last = start
    return types.SemanticTokens(data)
