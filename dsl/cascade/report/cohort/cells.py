"""What the tables of a cohort report hold."""

from collections.abc import Callable
from fractions import Fraction

from cascade.report.charts.labels import shortened
from cascade.report.document import Text
from cascade.report.prose import name
from cascade.syntax.naming import one_line
from cascade.tables.validation.estimates import Estimate, Share
from cascade.text.figures import NO_FIGURE, percent, score_figure


def share(count: float, total: float) -> str:
    return f"{round(count):,}" + (f" ({percent(Fraction(round(count), round(total)))})" if count else "")


def shown(cell: object, most: int = 40) -> str:
    """A table's own text, which may hold anything."""
    return shortened(one_line(str(cell))[: 4 * most], most)


def unbroken(hypothesis: str) -> Text:
    """In a narrow column, 'not' must not be left on a line of its own."""
    return name(hypothesis.replace("not ", "not\u00a0"))


def share_interval(found: Share) -> str:
    """With as many figures as keep its ends apart."""
    for digits in range(2, 6):
        low, high = (percent(Fraction(end), digits) for end in found.interval)
        if low != high:
            break
    return f"{low} to {high}"


def share_cells(found: Share) -> list[str]:
    """Its value, its interval and its counts."""
    if not found.total:
        return [NO_FIGURE, NO_FIGURE, "no such case"]
    return [percent(Fraction(*found)), share_interval(found), f"{found.cases:,} of {found.total:,}"]


def estimate_cells(estimate: Estimate | None, spelled: Callable[[float], str] = score_figure) -> list[str]:
    """Its value and its interval."""
    if estimate is None:
        return [NO_FIGURE, NO_FIGURE]
    return [spelled(estimate.value), " to ".join(map(spelled, estimate.interval or ())) or NO_FIGURE]


def with_interval(estimate: Estimate, spelled: Callable[[float], str] = score_figure) -> str:
    """For a sentence."""
    value, interval = estimate_cells(estimate, spelled)
    return (
        f"{value} (95% interval {interval})"
        if estimate.interval
        else f"{value} (these cases give no interval)"
    )
