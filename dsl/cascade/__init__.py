"""What reports from fallible sources are worth: exact likelihood ratios, derived and reported."""

from importlib import import_module
from typing import TYPE_CHECKING

from cascade.version import VERSION as __version__

# Nothing is loaded until it is used, so that each command pays only for its own part.
_HOMES = {
    "api": (
        "Audit",
        "Derivation",
        "Evaluation",
        "audit",
        "derive",
        "evaluate",
        "load",
        "parse",
        "query",
        "render",
    ),
    "comparison_api": ("Diff", "diff"),
    "diagnostics.messages": ("CallError", "CaseError", "Diagnostic"),
    "model.case": ("Case",),
    "table_api": (
        "Fit",
        "Learnt",
        "Study",
        "Validation",
        "batch",
        "fit",
        "learn",
        "simulate",
        "study",
        "validate",
    ),
}

if TYPE_CHECKING:
    from cascade.api import Audit, Derivation, Evaluation, audit, derive, evaluate, load, parse, query, render
    from cascade.comparison_api import Diff, diff
    from cascade.diagnostics.messages import CallError, CaseError, Diagnostic
    from cascade.model.case import Case
    from cascade.table_api import Fit, Learnt, Study, Validation, batch, fit, learn, simulate, study, validate
else:
    # A folder takes its name here when it is first imported. This one has to leave it to the function.
    import_module("cascade.audit")
    globals().pop("audit", None)

    def __getattr__(name: str) -> object:
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"cascade.{home}"), name)
                return globals()[name]
        raise AttributeError(f"module 'cascade' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Audit",
    "CallError",
    "Case",
    "CaseError",
    "Derivation",
    "Diagnostic",
    "Diff",
    "Evaluation",
    "Fit",
    "Learnt",
    "Study",
    "Validation",
    "__version__",
    "audit",
    "batch",
    "derive",
    "diff",
    "evaluate",
    "fit",
    "learn",
    "load",
    "parse",
    "query",
    "render",
    "simulate",
    "study",
    "validate",
]
