"""Λ along the sequence, and Λ against v."""

import math
from collections.abc import Sequence

from cascade.derivation.formulas import ReportedEvent
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import Pair, Ratio
from cascade.report.charts.axes import Axes, linear_scale, ratio_scale
from cascade.report.charts.drawing import BLUE, GREY, INK, ORANGE, PALE, WHITE, Drawing, Label, Pen, Point
from cascade.report.charts.labels import shortened
from cascade.text.figures import figure, log_figure, ratio_figure

LINES = (
    Pen(BLUE, 1.5),
    Pen(ORANGE, 1.5, dashes=(5, 2)),
    Pen(INK, 1.2, dashes=(1.5, 2)),
    Pen(GREY, 1.2, dashes=(7, 2, 1.5, 2)),
)
BOUND = Pen(GREY, 0.7, dashes=(3, 2.5))
AT_ONE = Pen(GREY, 0.7)
MOST_POINTS = 600
MOST_DOTS = 40


def _finite(bounds: Sequence[Ratio]) -> list[tuple[float, Ratio]]:
    return [
        (bound.log10, bound) for bound in bounds if bound.log10 is not None and math.isfinite(bound.log10)
    ]


def thinned(points: list[Point]) -> list[Point]:
    """Keeps the highest and lowest point of each stretch, so no excursion is lost."""
    if len(points) <= MOST_POINTS:
        return points
    width = math.ceil(2 * len(points) / MOST_POINTS)
    stretches = [points[first : first + width] for first in range(0, len(points), width)]
    extremes = {pick(stretch, key=lambda point: point[1]) for stretch in stretches for pick in (min, max)}
    return sorted({points[0], *extremes, points[-1]})


def sequence_chart(evaluation: Evaluation, pairs: Sequence[Pair], bounds: Sequence[float]) -> Drawing:
    """`bounds` are in log10."""
    beliefs = [evaluation.start, *evaluation.steps]
    series = [
        [
            (float(step), log10)
            for step, each in enumerate(beliefs)
            if (log10 := each.between(pair).log10) is not None
        ]
        for pair in pairs
    ]
    limits = list(filter(math.isfinite, bounds))
    y = ratio_scale([0, *(value for points in series for _, value in points), *limits])
    x = linear_scale(0, len(evaluation.steps), whole=True, most=12 if len(beliefs) < 100 else 8)
    many = len(evaluation.ratios) > 1
    between = " against ".join(evaluation.hypotheses[each] for each in pairs[0])
    title = "The ratio" if many else f"The ratio for {shortened(between, 60)}"
    axes = Axes(
        x, y, "Items of evidence taken in", f"{title}, on a logarithmic scale", right=140 if many else 70
    )
    axes.rule(0, AT_ONE)
    notes = [(value, f"limit {log_figure(value)}", GREY) for value in limits]
    for value in limits:
        axes.rule(value, BOUND)
    for points, pen, pair in zip(series, LINES, pairs, strict=False):
        axes.plot(thinned(points), pen)
        for step, value in points if len(points) <= MOST_DOTS else points[-1:]:
            axes.drawing.dot(
                axes.at(step, value), 2.3, Pen(pen.stroke, 1, WHITE if math.isinf(value) else pen.stroke)
            )
        text = " against ".join(shortened(evaluation.hypotheses[each], 11) for each in pair)
        text = text if many else ratio_figure(evaluation.final.between(pair))
        notes.append((points[-1][1], text, pen.stroke or INK))
    axes.margin_labels(notes)
    return axes.drawing


def can_chart_v(event: ReportedEvent) -> bool:
    chances = event.chances[:2]
    in_range = all(1e-100 < chance < 1 and float(chance) < 1 for chance in chances)
    return event.v is not None and abs(event.v) < 1e6 and in_range and chances[0] != chances[1]


def v_chart(event: ReportedEvent) -> Drawing:
    """The paper's Figures 1 and 2, for the first ratio. v cannot lie between −1 and 0."""
    assert event.v is not None and event.ratios[0].log10 is not None
    p1, p2, v = float(event.chances[0]), float(event.chances[1]), float(event.v)
    reach = max(2.0, 1.3 * max(v, -1 - v))
    limits = _finite(event.bounds(1))
    y = ratio_scale([0, *(value for value, _ in limits)])
    axes = Axes(linear_scale(-1 - reach, reach), y, "v", "Λ, on a logarithmic scale", right=70)
    (left, top), (right, bottom) = axes.at(-1, y.high), axes.at(0, y.low)
    axes.drawing.box(left, top, right - left, bottom - top - 0.3, Pen(None, fill=PALE))
    axes.rule(0, AT_ONE)
    for value, _ in limits:
        axes.rule(value, BOUND)
    distances = [reach * (step / 80) ** 3 for step in range(81)]
    axes.plot([(d, math.log10((p1 + d) / (p2 + d))) for d in distances], LINES[0])
    axes.plot([(-1 - d, math.log10((1 - p1 + d) / (1 - p2 + d))) for d in distances], LINES[0])
    marker = Pen(WHITE, 1, ORANGE)
    axes.drawing.dot(axes.at(v, event.ratios[0].log10), 3.4, marker)
    axes.drawing.dot((190, 8), 3.4, marker)
    text = f"This case: v is {figure(event.v, 3)}, and Λ is {ratio_figure(event.ratios[0])}"
    axes.drawing.labels.append(Label(197, 11, text, "start", 9, ORANGE))
    axes.margin_labels((value, f"limit {ratio_figure(bound)}", GREY) for value, bound in limits)
    return axes.drawing
