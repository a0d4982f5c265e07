"""A case -> its report, and a document -> the file to download."""

from base64 import b64encode
from importlib.resources import files
from pathlib import PurePosixPath

from cascade.disclosure.disclose import Sources, disclose
from cascade.model.case import Case
from cascade.model.declarations import Changes
from cascade.report.compose import compose
from cascade.report.document import Document
from cascade.text.phrases import listing
from cascade.workbench.annotations import in_a_sentence
from cascade.workbench.case_files import Json
from cascade.workbench.markup import document_html
from cascade.workbench.scene import case_of


def report(case: Case, sources: Sources, *, brief: bool) -> tuple[Document, list[str]]:
    """Also gives what the author should know before serving it."""
    disclosure = disclose(case, sources)
    document, unmet = compose(disclosure, brief=brief)
    notes = [f"{in_a_sentence(each)}." for each in (*unmet, *disclosure.warnings)]
    if disclosure.withheld:
        notes.append(f"Left out, as not bearing on this result: {listing(disclosure.withheld, most=8)}.")
    return document, notes


def warm_up() -> None:
    """Makes a small report, so that the user's first does not wait for imports and templates."""
    starter = {"starter.casc": (files("cascade.editor") / "starter.casc").read_bytes()}
    document_html(report(case_of(starter, Changes()), "relevant", brief=False)[0])


def as_file(document: Document, source_name: str, suffix: str) -> Json:
    name = f"{PurePosixPath(source_name).stem}.{suffix}"
    if suffix == "docx":
        from cascade.report.writers.word import to_word

        return {"name": name, "stored": b64encode(to_word(document)).decode()}
    if suffix == "tex":
        from cascade.files.seals import sealed
        from cascade.report.writers.latex import to_latex

        return {"name": name, "text": sealed(to_latex(document).encode(), ".tex").decode()}
    return {"name": name, "text": document_html(document)}
