"""A document -> a file, in the format that its name asks for."""

from collections.abc import Iterable
from pathlib import Path

from cascade.outputs import format_of, write_whole
from cascade.report.document import Document

SUFFIXES = (".html", ".htm", ".tex", ".pdf")


def write_document(
    document: Document, path: Path, inputs: Iterable[str | Path], templates: Path | None = None
) -> None:
    suffix = format_of(path, SUFFIXES)
    content: str | bytes
    if suffix in (".tex", ".pdf"):
        from cascade.report.latex import to_latex
        from cascade.report.pdf import to_pdf

        latex = to_latex(document, templates)
        content = to_pdf(latex, templates) if suffix == ".pdf" else latex
    else:
        from cascade.report.html import to_html

        content = to_html(document, templates)
    write_whole(path, content, inputs)
