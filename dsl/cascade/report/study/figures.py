"""How a study's numbers are written."""

from cascade.report.case.judgments import NO_FIGURE
from cascade.tables.study.performance import Performance

KIND_TITLES = ("Likelihoods", "Direct posteriors")


def share(probability: float) -> str:
    """To one decimal place. A mean that only rounds to 0% or 100% is not shown as either."""
    if probability > 0.9995:
        return "> 99.9%"
    return "< 0.1%" if probability < 0.0005 else f"{100 * probability:.1f}%"


def mean_of(performance: Performance | None) -> str:
    return share(performance.mean) if performance else ""


def median_of(performance: Performance | None) -> str:
    if not performance:
        return ""
    return "not reached" if performance.median_steps is None else f"{performance.median_steps:,g}"


def points(difference: float) -> str:
    return f"{100 * difference:.1f}".replace("-", "−")


def p_value(p: float | None) -> str:
    return NO_FIGURE if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"
