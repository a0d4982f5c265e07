"""How a study's numbers are written."""

from cascade.tables.study.performance import Performance
from cascade.text.figures import mean_percent

KIND_TITLES = ("Likelihoods", "Direct posteriors")


def mean_of(performance: Performance | None) -> str:
    return mean_percent(performance.mean) if performance else ""


def median_of(performance: Performance | None) -> str:
    if not performance:
        return ""
    return "not reached" if performance.median_steps is None else f"{performance.median_steps:,g}"
