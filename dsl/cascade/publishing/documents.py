"""A document -> a file, in the format that its name asks for."""

from collections.abc import Iterable
from pathlib import Path

from cascade.diagnostics.messages import CallError
from cascade.files.disk import DiskFolder
from cascade.files.outputs import format_of, write_whole
from cascade.report.document import Document
from cascade.text.phrases import listing

SUFFIXES = (".html", ".htm", ".tex", ".pdf")


class _TemplateFolder(DiskFolder):
    """The user's own, so unlike a case's folder its links may lead anywhere."""

    def find(self, name: str) -> Path:
        return self.path / name


def template_folder(path: Path | None) -> _TemplateFolder | None:
    if path is None:
        return None
    from cascade.report.writers.templating import replaceable_templates

    names = replaceable_templates()
    if not any((path / name).is_file() for name in names):
        raise CallError(f"{path} holds no template that can be replaced: {listing(names, 'or')}")
    return _TemplateFolder(path)


def write_document(
    document: Document, path: Path, inputs: Iterable[str | Path], templates: Path | None = None
) -> None:
    suffix = format_of(path, SUFFIXES)
    folder = template_folder(templates)
    content: str | bytes
    if suffix in (".tex", ".pdf"):
        from cascade.publishing.pdf import to_pdf
        from cascade.report.writers.latex import to_latex

        latex = to_latex(document, folder)
        content = to_pdf(latex, templates) if suffix == ".pdf" else latex
    else:
        from cascade.report.writers.html import to_html

        content = to_html(document, folder)
    write_whole(path, content, inputs)
