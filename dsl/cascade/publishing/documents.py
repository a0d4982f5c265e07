"""A document -> a file, in the format that its name asks for."""

from collections.abc import Iterable
from pathlib import Path

from cascade.diagnostics.messages import CallError
from cascade.files.disk import DiskFolder
from cascade.files.outputs import check_writable, format_of
from cascade.files.overwriting import check_replaceable, write_sealed
from cascade.report.document import Document
from cascade.text.phrases import listing

SUFFIXES = (".html", ".htm", ".docx", ".tex", ".pdf")


class _TemplateFolder(DiskFolder):
    """The user's own, so unlike a case's folder its links may lead anywhere."""

    def find(self, name: str) -> Path:
        return self.path / name


def template_folder(path: Path | None) -> _TemplateFolder | None:
    if path is None:
        return None
    from cascade.report.writers.templating import WORD_LETTERHEADS, replaceable_templates

    names = sorted([*replaceable_templates(), *WORD_LETTERHEADS])
    if not any((path / name).is_file() for name in names):
        raise CallError(f"{path} holds no template that can be replaced: {listing(names, 'or')}")
    return _TemplateFolder(path)


def _letterheads(templates: _TemplateFolder | None) -> set[str]:
    """The formats that it has one for."""
    from cascade.report.writers.templating import WORD_LETTERHEADS

    formats = {"letterhead.html.j2": ".html", "letterhead.tex.j2": ".tex"} | dict.fromkeys(
        WORD_LETTERHEADS, ".docx"
    )
    return {suffix for name, suffix in formats.items() if templates and templates.find(name).is_file()}


def _word(document: Document, templates: _TemplateFolder | None) -> bytes:
    from cascade.report.writers.word import to_word

    if templates and (letterheads := _letterheads(templates)) and ".docx" not in letterheads:
        raise CallError(
            f"{templates.path} has no letterhead for Word, which a .docx needs, and a PDF made without LuaLaTeX. "
            "Save your stationery there as letterhead.docx, or leave out --templates"
        )
    return to_word(document, templates)


def _pdf(document: Document, templates: _TemplateFolder | None) -> bytes:
    from cascade.publishing.libreoffice import BY_HAND, libreoffice, word_to_pdf
    from cascade.publishing.pdf import lualatex, to_pdf
    from cascade.report.writers.latex import to_latex

    needs_word = _letterheads(templates) - {".html"} == {".docx"}
    if not needs_word and (program := lualatex()):
        return to_pdf(to_latex(document, templates), program, templates.path if templates else None)
    if program := libreoffice():
        return word_to_pdf(_word(document, templates), program)
    if needs_word:
        raise CallError(
            f"a PDF on a Word letterhead needs LibreOffice, which is not installed. Instead, {BY_HAND}"
        )
    raise CallError(f"a PDF needs LibreOffice or LuaLaTeX, and neither is installed. Instead, {BY_HAND}")


def _with_stationery(inputs: Iterable[str | Path], templates: Path | None) -> list[str | Path]:
    from cascade.report.writers.templating import WORD_LETTERHEADS

    return [*inputs, *(templates / name for name in WORD_LETTERHEADS if templates)]


def check_destination(
    path: Path, inputs: Iterable[str | Path], templates: Path | None = None, *, force: bool
) -> None:
    """Raises the CallError that `write_document` would, so that it can come before the work."""
    format_of(path, SUFFIXES)
    check_writable(path, _with_stationery(inputs, templates))
    check_replaceable(path, force=force)


def write_document(
    document: Document,
    path: Path,
    inputs: Iterable[str | Path],
    templates: Path | None = None,
    *,
    force: bool,
) -> None:
    suffix = format_of(path, SUFFIXES)
    folder = template_folder(templates)
    content: str | bytes
    if suffix == ".pdf":
        content = _pdf(document, folder)
    elif suffix == ".docx":
        content = _word(document, folder)
    elif suffix == ".tex":
        from cascade.report.writers.latex import to_latex

        content = to_latex(document, folder)
    else:
        from cascade.report.writers.html import to_html

        content = to_html(document, folder)
    write_sealed(path, content, _with_stationery(inputs, templates), force=force)
