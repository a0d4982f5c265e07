"""A stored report -> the case inside it, with what `verify` makes of the report."""

import hashlib
from pathlib import PurePath

from cascade.comparison.result import ReportCheck, Side
from cascade.report.verification.verify import Verification
from cascade.syntax.folder import Folder


def side_in_report(data: bytes, path: PurePath, templates: Folder | None = None) -> Side:
    """Under the report's own version and settings. Raises CaseError if it is no report, or gives no case."""
    verification = Verification(data, path, templates)
    check = ReportCheck(
        path.name,
        hashlib.sha256(data).hexdigest(),
        verification.verdict,
        verification.why_not_vouched_for,
        tuple(verification.superseded_ratios),
        verification.stored.originals,
    )
    return Side(verification.evaluation.case, check)
