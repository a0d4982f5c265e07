"""A sweep as a picture: curves over one input, or a map over two."""

import math
from itertools import groupby, pairwise

import contourpy
import numpy as np

from cascade.audit.sweep import Axis, Sweep
from cascade.engine.arithmetic import Array
from cascade.report.charts.axes import Axes, AxisScale, linear_scale, ratio_scale
from cascade.report.charts.drawing import BLUE, INK, ORANGE, WHITE, Drawing, Label, Pen
from cascade.report.charts.labels import shortened
from cascade.report.charts.ratio_charts import AT_ONE, BOUND, LINES
from cascade.report.writers.html import html_environment

NOW = Pen(WHITE, 1, INK)


def _scale(axis: Axis) -> tuple[AxisScale, str]:
    title = axis.number.identity.label
    return linear_scale(float(axis.values[0]), float(axis.values[-1]), most=6), shortened(title, 70)


def _is_shown(axis: Axis) -> bool:
    return bool(axis.values[0] <= axis.now <= axis.values[-1])


def _curves(swept: Sweep) -> Drawing:
    (axis,), evaluation = swept.axes, swept.evaluation
    series, (x, title) = swept.outcomes.ratios[: len(LINES)], _scale(axis)
    dot = "the dot is this case"
    if axis.number in evaluation.compiled.unknowns:
        dot = "the dot is this case, where the value is not known"
    y_title = f"Λ for {shortened(evaluation.hypotheses[0], 16)}, on a logarithmic scale; {dot}"
    axes = Axes(x, ratio_scale([0, *series.ravel().tolist()]), title, y_title, height=260, right=110)
    axes.rule(0, AT_ONE)
    notes = []
    for values, pen, ratio in zip(series.tolist(), LINES, evaluation.ratios, strict=False):
        points = list(zip(axis.values.tolist(), values, strict=True))
        runs = [
            list(run) for is_gap, run in groupby(points, lambda point: math.isnan(point[1])) if not is_gap
        ]
        for run in runs:
            axes.plot(run, pen)
        notes += [
            (run[-1][1], shortened(f"against {ratio.against}", 22), pen.stroke or INK) for run in runs[-1:]
        ]
        if _is_shown(axis) and ratio.log10 is not None:
            axes.drawing.dot(axes.at(axis.now, ratio.log10), 3.2, NOW)
    axes.margin_labels(notes)
    return axes.drawing


def _tint(colour: str, strength: float) -> str:
    return bytes(round(255 + strength * (part - 255)) for part in bytes.fromhex(colour)).hex()


def _map(swept: Sweep) -> Drawing:
    (across, up), names = swept.axes, swept.evaluation.hypotheses
    (x, x_title), (y, y_title) = _scale(across), _scale(up)
    axes = Axes(x, y, x_title, y_title, height=320, right=120)
    heights: Array = swept.outcomes.ratios[0].reshape(len(across.values), -1).T
    scale = ratio_scale(heights.ravel().tolist(), most=9)
    edges = sorted(
        {scale.low, scale.high, *(at for at, _ in scale.ticks), *([0] if scale.low < 0 < scale.high else [])}
    )
    marks = {scale.low: "", scale.high: "", 0: "1", **dict(scale.ticks)}
    field = np.ma.masked_invalid(np.clip(heights, scale.low + 1e-9, scale.high - 1e-9))
    contours = contourpy.contour_generator(
        across.values, up.values, field, fill_type="OuterOffset", line_type="Separate"
    )
    drawing, reach = axes.drawing, max(-scale.low, scale.high)
    drawing.labels.append(
        Label(axes.right + 12, axes.top + 7, shortened(f"Λ against {names[1]}", 22), "start")
    )
    for row, (low, high) in enumerate(reversed(list(pairwise(edges)))):
        tint = _tint(BLUE if high > 0 else ORANGE, 0.08 + 0.75 * abs(low + high) / 2 / reach)
        for points, offsets in zip(*contours.filled(low, high), strict=True):
            drawing.region(
                [[axes.at(*point) for point in ring.tolist()] for ring in np.split(points, offsets[1:-1])],
                Pen(WHITE, 0.3, tint),
            )
        if not row:
            text = f"above {marks[low]}"
        elif low == edges[0]:
            text = f"below {marks[high]}"
        else:
            text = f"{marks[low]} to {marks[high]}"
        drawing.box(axes.right + 12, axes.top + 16 + 15 * row, 11, 11, Pen(None, fill=tint))
        drawing.labels.append(Label(axes.right + 28, axes.top + 25 + 15 * row, text, "start", 8.5))
    for line in contours.lines(0):
        axes.plot(np.asarray(line).tolist(), BOUND._replace(stroke=INK, width=1.1))
    drawing.labels.append(Label(axes.right + 12, axes.bottom - 12, "Dashed: Λ = 1", "start", 8.5))
    if _is_shown(across) and _is_shown(up):
        drawing.dot(axes.at(across.now, up.now), 3.2, NOW)
        drawing.labels.append(Label(axes.right + 12, axes.bottom, "Dot: this case", "start", 8.5))
    return drawing


def sweep_svg(swept: Sweep) -> str:
    drawing = _curves(swept) if len(swept.axes) == 1 else _map(swept)
    description = "The likelihood ratio against " + " and ".join(axis.number.name for axis in swept.axes)
    return html_environment(None).fill("picture.svg.j2", drawing=drawing, description=description)
