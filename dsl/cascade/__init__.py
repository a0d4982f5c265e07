"""What reports from fallible sources are worth: exact likelihood ratios, derived and reported."""

from cascade.api import Audit, Derivation, Evaluation, audit, derive, evaluate, load, parse, render
from cascade.model.case import Case
from cascade.syntax.diagnostics import CallError, CaseError, Diagnostic
from cascade.version import VERSION as __version__

__all__ = [
    "Audit",
    "CallError",
    "Case",
    "CaseError",
    "Derivation",
    "Diagnostic",
    "Evaluation",
    "__version__",
    "audit",
    "derive",
    "evaluate",
    "load",
    "parse",
    "render",
]
