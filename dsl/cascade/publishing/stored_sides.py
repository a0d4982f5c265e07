"""A report on disk -> one side of a comparison."""

from pathlib import Path

from cascade.comparison.result import Side
from cascade.diagnostics.messages import CallError
from cascade.files.disk import read_bytes
from cascade.publishing.documents import SUFFIXES, template_folder

REPORT_SUFFIXES = (".html", ".htm")


def is_report(path: Path) -> bool:
    """Raises CallError for a report in a format that does not hold its sources."""
    suffix = path.suffix.lower()
    if suffix in SUFFIXES and suffix not in REPORT_SUFFIXES:
        raise CallError(f"cannot read a case from {path}: give the .casc file, or the report as .html")
    return suffix in REPORT_SUFFIXES


def read_report_side(path: Path, templates: Path | None = None) -> Side:
    from cascade.report.addendum.sides import side_in_report
    from cascade.report.verification.stored_report import LARGEST_REPORT

    return side_in_report(read_bytes(path, LARGEST_REPORT), path, template_folder(templates))
