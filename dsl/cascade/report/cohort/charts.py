"""The charts of a cohort report."""

from collections.abc import Sequence

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.report.charts.axes import PERCENTS, Axes, AxisScale, linear_scale, ratio_scale
from cascade.report.charts.drawing import BLUE, INK, WHITE, Drawing, Pen
from cascade.report.charts.labels import shortened
from cascade.report.charts.ratio_charts import BOUND, LINES, NEUTRAL
from cascade.tables.batch.measures import Calibration, Separation

BARS = 40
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
    axes.plot([(0, 0), (0, 1)], NEUTRAL)
    levels = np.linspace(x.low, x.high, MOST_POINTS)
    for ratios, pen in zip(groups, LINES, strict=False):
        shares = 1 - ratios.searchsorted(levels.astype(ratios.dtype), "right") / len(ratios)
        steps = np.flatnonzero(np.diff(shares))
        corners = [(levels[at + 1], shares[at + side]) for at in steps for side in (0, 1)]
        axes.plot([(x.low, shares[0]), *corners, (x.high, shares[-1])], pen)
    _legend(axes, [f"{name} true" for name in names])
    return axes.drawing


def roc_chart(separations: dict[str, Separation]) -> Drawing:
    axes = _square("False alarm rate", "Hit rate")
    for separation, pen in zip(separations.values(), LINES, strict=False):
        alarms, hits = separation.curve
        kept = np.unique(
            (alarms + hits).searchsorted(np.linspace(0, 2, 2 * MOST_POINTS)).clip(max=len(hits) - 1)
        )
        axes.plot(zip(alarms[kept].tolist(), hits[kept].tolist(), strict=True), pen)
    if len(separations) > 1:
        _legend(axes, [f"against {name}" for name in separations])
    return axes.drawing


def calibration_chart(calibration: Calibration) -> Drawing:
    axes = _square("Probability given", "Share that was true")
    for index in np.flatnonzero(calibration.cases).tolist():
        given, true = (
            float(each[index] / calibration.cases[index]) for each in (calibration.expected, calibration.true)
        )
        axes.plot([(given, end) for end in calibration.interval(index)], Pen(BLUE, 0.9))
        axes.drawing.dot(axes.at(given, true), 2.8, Pen(WHITE, 0.6, BLUE))
    return axes.drawing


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
        height = 0.9 - 0.2 * index
        y = axes.at(0, height)[1]
        axes.drawing.line([(axes.right + 6, y + 8), (axes.right + 34, y + 8)], pen)
        axes.margin_labels([(height, shortened(text, 23), pen.stroke or INK)])
