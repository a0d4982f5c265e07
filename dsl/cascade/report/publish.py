"""A case -> a report on disk."""

from pathlib import Path

from cascade.analysis.evaluation import evaluate
from cascade.analysis.expectations import unmet_expectations
from cascade.model.case import Case
from cascade.outputs import format_of
from cascade.report.compose import compose
from cascade.report.formats import SUFFIXES, write_document
from cascade.syntax.diagnostics import Diagnostic


def publish(case: Case, path: Path, templates: Path | None = None) -> list[Diagnostic]:
    """Gives the warnings that the report records."""
    format_of(path, SUFFIXES)
    evaluation = evaluate(case)
    warnings = [*case.warnings, *unmet_expectations(evaluation, "warning")]
    write_document(compose(evaluation, warnings), path, [file.path for file in case.files], templates)
    return warnings
