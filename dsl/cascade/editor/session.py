"""The language server's state: the open files, their latest readings, and the diagnostics sent for them."""

import asyncio
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from cascade.diagnostics.messages import Diagnostic
from cascade.diagnostics.spans import SourceFile, Span
from cascade.editor.open_cases import OpenCase, Reader
from cascade.version import VERSION

SECONDS_TO_GATHER_KEYS = 0.05
# One wrong character can be an error on every line, and an editor stalls on thousands.
MOST_DIAGNOSTICS = 200
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class Place(NamedTuple):
    """An open file, and the case that it is part of."""

    reading: OpenCase
    file: SourceFile


class Session(LanguageServer):
    def __init__(self) -> None:
        # pygls applies partial changes by Python's idea of a line, which is not an editor's.
        super().__init__("cascade", VERSION, text_document_sync_kind=types.TextDocumentSyncKind.Full)
        self._reader = Reader()
        self._readings: list[OpenCase] = []
        self._uris: dict[Path, str] = {}
        self._published: set[str] = set()
        self._is_stale = False
        self._rereading: asyncio.Task[None] | None = None

    def reread(self) -> None:
        """Starts to bring the readings up to date. Changes made meanwhile are read together afterwards."""
        self._is_stale = True
        if self._rereading is None or self._rereading.done():
            self._rereading = asyncio.create_task(self._read_until_fresh())

    async def place(self, uri: str, *, fresh: bool = True) -> Place | None:
        """Unless it has to be `fresh`, the last reading will do, which saves the wait on a large file."""
        if self._rereading and (fresh or not self._place(uri)):
            await asyncio.shield(self._rereading)
        return self._place(uri)

    def _place(self, uri: str) -> Place | None:
        path = _path_of(uri)
        for reading in self._readings:
            if file := reading.outline.files.get(path):
                return Place(reading, file)
        return None

    async def _read_until_fresh(self) -> None:
        while self._is_stale:
            await asyncio.sleep(SECONDS_TO_GATHER_KEYS)
            self._is_stale = False
            documents = {_path_of(each.uri): each for each in self.workspace.text_documents.values()}
            self._uris = {path: each.uri for path, each in documents.items()}
            buffers = {path: each.source.encode(errors="surrogatepass") for path, each in documents.items()}
            # pygls's keys are decoded already, and a second decoding would cut `Case #12` short.
            folders = [each.uri for each in self.workspace.folders.values()]
            projects = [_path_of(uri) for uri in (self.workspace.root_uri, *folders) if uri]
            self._readings = await asyncio.to_thread(self._reader.read, buffers, projects)
        self._publish()

    def _publish(self) -> None:
        found: dict[str, list[types.Diagnostic]] = defaultdict(list)
        for reading in self._readings:
            for diagnostic in reading.diagnostics[:MOST_DIAGNOSTICS]:
                listed = found[self.location(reading, diagnostic.span).uri]
                sent = self._diagnostic(reading, diagnostic)
                if sent not in listed:  # two cases may share a file
                    listed.append(sent)
        versions = {each.uri: each.version for each in self.workspace.text_documents.values()}
        current = {*self._uris.values(), *found}
        # Clearing comes first: `c:` and `c%3A` are one file to an editor, which keeps what it heard last.
        for uri in (*sorted(self._published - current), *sorted(current)):
            self.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, found.get(uri, []), versions.get(uri))
            )
        self._published = current
        # A change in one file moves Λ in another, which the editor cannot know.
        abilities = self.client_capabilities.workspace
        if abilities and abilities.inlay_hint and abilities.inlay_hint.refresh_support:
            self.workspace_inlay_hint_refresh(None)

    def _diagnostic(self, reading: OpenCase, diagnostic: Diagnostic) -> types.Diagnostic:
        return types.Diagnostic(
            self.range(diagnostic.span),
            f"{diagnostic.message}\nhint: {diagnostic.hint}",
            _SEVERITIES[diagnostic.severity],
            source="cascade",
            related_information=[
                types.DiagnosticRelatedInformation(self.location(reading, span), label)
                for span, label in diagnostic.related
            ],
        )

    def location(self, reading: OpenCase, span: Span) -> types.Location:
        path = reading.outline.path_of(span.file)
        return types.Location(self._uris.get(path) or from_fs_path(str(path)) or "", self.range(span))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.file, span.start), self.position(span.file, span.end))

    def position(self, file: SourceFile, offset: int) -> types.Position:
        """Columns are in the units agreed with the editor: UTF-16, unless it asks for others."""
        point = Span(file, offset, offset)
        before = point.source_line[: point.column - 1]
        return types.Position(point.line - 1, self.workspace.position_codec.client_num_units(before))

    def offset(self, file: SourceFile, position: types.Position) -> int:
        if position.line >= len(file.lines):
            return len(file.text)
        line = file.lines[position.line]
        within = types.Position(0, position.character)
        column = self.workspace.position_codec.position_from_client_units([line + "\n"], within).character
        return file.line_starts[position.line] + min(column, len(line))


def _path_of(uri: str) -> Path:
    """A file that was never saved has no path, so it is put in a folder that does not exist."""
    return Path(to_fs_path(uri) or f"/unsaved/{uri.encode().hex()}/untitled.casc")
