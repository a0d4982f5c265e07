"""What reports from fallible sources are worth: exact likelihood ratios, derived and reported."""

from cascade.api import (
    Audit,
    Derivation,
    Evaluation,
    audit,
    batch,
    derive,
    evaluate,
    load,
    parse,
    query,
    render,
)
from cascade.diagnostics.messages import CallError, CaseError, Diagnostic
from cascade.model.case import Case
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
    "batch",
    "derive",
    "evaluate",
    "load",
    "parse",
    "query",
    "render",
]
