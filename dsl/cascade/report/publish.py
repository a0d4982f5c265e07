"""A case -> a report on disk."""

from pathlib import Path

from cascade.analysis.sampling import USUAL_SAMPLING, Sampling
from cascade.model.case import Case
from cascade.outputs import format_of
from cascade.report.compose import compose
from cascade.report.formats import SUFFIXES, write_document
from cascade.syntax.diagnostics import Diagnostic


def publish(
    case: Case, path: Path, templates: Path | None = None, sampling: Sampling = USUAL_SAMPLING
) -> list[Diagnostic]:
    """Gives the warnings that the report records."""
    format_of(path, SUFFIXES)
    document, warnings = compose(case, sampling)
    write_document(document, path, [file.path for file in case.files], templates)
    return warnings
