"""A case -> a report on disk."""

from pathlib import Path

from cascade.analysis.evaluation import evaluate
from cascade.analysis.expectations import unmet_expectations
from cascade.model.case import Case
from cascade.outputs import format_of, write_whole
from cascade.report.compose import compose
from cascade.syntax.diagnostics import Diagnostic


def publish(case: Case, path: Path, templates: Path | None = None) -> list[Diagnostic]:
    """Gives the warnings that the report records."""
    suffix = format_of(path, (".html", ".htm", ".tex", ".pdf"))
    evaluation = evaluate(case)
    warnings = [*case.warnings, *unmet_expectations(evaluation, "warning")]
    document = compose(evaluation, warnings)
    content: str | bytes
    if suffix in (".tex", ".pdf"):
        from cascade.report.latex import to_latex
        from cascade.report.pdf import to_pdf

        latex = to_latex(document, templates)
        content = to_pdf(latex, templates) if suffix == ".pdf" else latex
    else:
        from cascade.report.html import to_html

        content = to_html(document, templates)
    write_whole(
        path, content, [*(file.path for file in case.files), *(templates.iterdir() if templates else ())]
    )
    return warnings
