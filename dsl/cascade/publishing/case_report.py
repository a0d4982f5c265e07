"""A case -> a report on disk."""

from pathlib import Path

from cascade.audit.sampling import USUAL_SAMPLING, Sampling
from cascade.diagnostics.messages import Diagnostic
from cascade.files.outputs import format_of
from cascade.inference.compiled import CompiledCase
from cascade.publishing.documents import SUFFIXES, write_document
from cascade.report.case.compose import compose


def publish(
    compiled: CompiledCase, path: Path, templates: Path | None = None, sampling: Sampling = USUAL_SAMPLING
) -> list[Diagnostic]:
    """Gives the warnings that the report records."""
    format_of(path, SUFFIXES)
    document, warnings = compose(compiled, sampling)
    write_document(document, path, [file.path for file in compiled.case.files], templates)
    return warnings
