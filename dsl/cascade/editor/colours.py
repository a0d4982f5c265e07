"""The report's own highlighting, as places in a file, for editors that have no grammar of the language."""

from collections.abc import Iterator

from cascade.diagnostics.spans import SourceFile, Span
from cascade.report.document import Mark, unmarked
from cascade.report.highlighting import highlighted
from cascade.syntax.decoding import text_file


def coloured(file: SourceFile) -> Iterator[tuple[Span, str]]:
    """Each stretch lies within one line, and is "keyword", "quoted" or "comment"."""
    # The report widens tabs, which would move the columns.
    lines = highlighted(text_file(file.text.replace("\t", " "), file.name))
    for start, pieces in zip(file.line_starts, lines, strict=False):
        for piece in pieces:
            assert isinstance(piece, str | Mark)
            end = start + len(unmarked(piece))
            if isinstance(piece, Mark) and start < end:
                yield Span(file, start, end), piece.kind
            start = end
