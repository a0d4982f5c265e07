"""The charts of a cohort report."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.report.charts.axes import PERCENTS, Axes, AxisScale, linear_scale, ratio_scale
from cascade.report.charts.drawing import BLUE, INK, WHITE, Drawing, Pen, Point
from cascade.report.charts.labels import shortened
from cascade.report.charts.ratio_charts import AT_ONE, BOUND, LINES
from cascade.tables.validation.calibration import Tenths
from cascade.tables.validation.roc import Curve
from cascade.tables.validation.separation import Separation
from cascade.tables.validation.thresholds import DecisionCurve

BARS = 40
MOST_LINES = len(LINES)
MOST_POINTS = 300
RATIO_TITLE = "Λ, on a logarithmic scale"


def _ratio_axis(*groups: Array) -> AxisScale:
    """One case in 200 at either end may lie on the edge, so that a few do not squeeze the rest."""
    finite = [each[np.isfinite(each)] for each in groups]
    ends = [
        float(end)
        for each in finite
        if len(each)
        for end in np.quantile(each, [0.005, 0.995], method="nearest")
    ]
    return ratio_scale([0, *ends])


def histogram(ratios: Array) -> Drawing:
    x = _ratio_axis(ratios)
    counts, edges = np.histogram(ratios.astype(float).clip(x.low, x.high), BARS, (x.low, x.high))
    axes = Axes(
        x,
        linear_scale(0, 1.08 * int(counts.max()), whole=True, most=5),
        RATIO_TITLE,
        "Cases",
        height=170,
        right=24,
    )
    for count, start, end in zip(counts.tolist(), edges.tolist(), edges[1:].tolist(), strict=False):
        if count:
            (left, top), (right, bottom) = axes.at(start, count), axes.at(end, 0)
            height = max(0.8, bottom - top)
            axes.drawing.box(left + 0.5, bottom - height, right - left - 1, height, Pen(None, fill=BLUE))
    axes.plot([(0, 0), (0, axes.y.high)], BOUND)
    return axes.drawing


def tippett_plot(separation: Separation, names: Sequence[str]) -> Drawing:
    groups = separation.first, separation.other
    x = _ratio_axis(*groups)
    axes = Axes(x, PERCENTS, RATIO_TITLE, "Cases with a greater Λ", right=110)
    axes.plot([(0, 0), (0, 1)], AT_ONE)
    levels = np.linspace(x.low, x.high, MOST_POINTS)
    for ratios, pen in zip(groups, LINES, strict=False):
        shares = 1 - ratios.searchsorted(levels.astype(ratios.dtype), "right") / len(ratios)
        steps = np.flatnonzero(np.diff(shares))
        corners = [(levels[at + 1], shares[at + side]) for at in steps for side in (0, 1)]
        axes.plot([(x.low, shares[0]), *corners, (x.high, shares[-1])], pen)
    _legend(axes, [f"{name} true" for name in names])
    return axes.drawing


def roc_chart(curves: Sequence[tuple[str, Curve]]) -> Drawing:
    axes = _square("False alarm rate", "Hit rate")
    for (_, curve), pen in zip(curves, LINES, strict=False):
        axes.plot(zip(curve.false_alarm_rates.tolist(), curve.hit_rates.tolist(), strict=True), pen)
    if len(curves) > 1:
        _legend(axes, [text for text, _ in curves])
    return axes.drawing


def calibration_chart(tenths: Tenths) -> Drawing:
    axes = _square("Probability given", "Share that was true")
    for index, share in tenths.shares.items():
        given = float(tenths.expected[index] / share.total)
        axes.plot([(given, end) for end in share.interval], Pen(BLUE, 0.9))
        axes.drawing.dot(axes.at(given, share.cases / share.total), 2.8, Pen(WHITE, 0.6, BLUE))
    return axes.drawing


def decision_chart(benefit: DecisionCurve, prevalence: float) -> Drawing:
    """In cases per 100. No policy can gain more than the prevalence; a line stops where it falls off the chart."""
    y = linear_scale(-25 * prevalence, 105 * prevalence, most=6)
    axes = Axes(PERCENTS, y, "Threshold probability", "Net benefit, per 100 cases", right=110)
    for gains, pen in zip((benefit.model, benefit.act_on_all, 0 * benefit.model), LINES, strict=False):
        for run in _runs_above(y.low, zip(benefit.thresholds.tolist(), (100 * gains).tolist(), strict=True)):
            axes.plot(run, pen)
    _legend(axes, ["By the model", "In every case", "In no case"])
    return axes.drawing


def _runs_above(floor: float, points: Iterable[Point]) -> list[list[Point]]:
    """The parts of a line that are above the floor, each drawn to where it crosses."""
    runs: list[list[Point]] = []
    for start, end in pairwise(points):
        if max(start[1], end[1]) <= floor:
            continue
        along = (floor - start[1]) / (end[1] - start[1]) if min(start[1], end[1]) < floor else 0
        crossing = start[0] + along * (end[0] - start[0]), floor
        if start[1] <= floor or not runs:
            runs.append([crossing if start[1] < floor else start])
        runs[-1].append(crossing if end[1] < floor else end)
    return runs


def _square(x_title: str, y_title: str) -> Axes:
    axes = Axes(PERCENTS, PERCENTS, x_title, "", height=194, left=145, right=145)
    axes.drawing.labels.append(
        axes.drawing.labels[-1]._replace(
            x=107, y=(axes.top + axes.bottom) / 2 + 3, text=y_title, anchor="end"
        )
    )
    axes.plot([(0, 0), (1, 1)], BOUND)
    return axes


def _legend(axes: Axes, texts: Sequence[str]) -> None:
    for index, (text, pen) in enumerate(zip(texts, LINES, strict=False)):
        height = axes.y.low + (0.9 - 0.2 * index) * (axes.y.high - axes.y.low)
        y = axes.at(0, height)[1]
        axes.drawing.line([(axes.right + 6, y + 8), (axes.right + 34, y + 8)], pen)
        axes.margin_labels([(height, shortened(text, 23), pen.stroke or INK)])
