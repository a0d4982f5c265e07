"""Figures 3 and 4 of Kaplan and Newman (1963)."""

from collections.abc import Mapping

import numpy as np

from cascade.report.charts.axes import PERCENTS, Axes, linear_scale
from cascade.report.charts.drawing import BLUE, INK, Drawing, Pen
from cascade.report.charts.ratio_charts import BOUND, LINES, MOST_DOTS, thinned
from cascade.tables.study.feedback import Agreement

SERIES = {"likelihood": "Likelihoods", "posterior": "Direct posteriors", "reference": "Reference"}
CELLS_ACROSS = 25
LARGEST_RADIUS = 4


def blocks_chart(blocks: Mapping[str, Mapping[int, float]], prior: float) -> Drawing:
    last = max(max(means) for means in blocks.values())
    x = linear_scale(0.5, last + 0.5, whole=True, most=10)
    axes = Axes(x, PERCENTS, "Blocks of five steps", "Mean posterior on the truth", right=84)
    axes.rule(prior, BOUND)
    labels = [(prior, "Prior", BOUND.stroke or INK)]
    for (series, title), pen in zip(SERIES.items(), LINES, strict=False):
        if points := [(float(block), mean) for block, mean in blocks.get(series, {}).items()]:
            axes.plot(thinned(points), pen)
            for point in points if len(points) <= MOST_DOTS else ():
                axes.drawing.dot(axes.at(*point), 2.3, Pen(None, fill=pen.stroke))
            labels.append((points[-1][1], title, pen.stroke or INK))
    axes.margin_labels(labels)
    return axes.drawing


def agreement_chart(agreement: Agreement) -> Drawing:
    """Responses repeat a few round numbers, so plain points would hide each other. A dot's area is their number."""
    tops = [max(1.0, float(values.max())) for values in (agreement.reference, agreement.judged)]
    x, y = (linear_scale(0, top, most=5) for top in tops)
    axes = Axes(x, y, "The reference’s likelihood", "Judged likelihood", height=280, left=110, right=110)
    axes.plot([(0, 0), (min(tops), min(tops))], BOUND)
    places = agreement.reference / tops[0], agreement.judged / tops[1]
    across, up = ((each * CELLS_ACROSS).astype(int).clip(max=CELLS_ACROSS - 1) for each in places)
    cells = across * CELLS_ACROSS + up
    counts = np.bincount(cells)
    used = np.flatnonzero(counts)
    centres = [
        (np.bincount(cells, each)[used] / counts[used] * top).tolist()
        for each, top in zip(places, tops, strict=True)
    ]
    # The few crowded cells at the ends of the scale would otherwise shrink all the rest to specks.
    full = max(4.0, float(np.quantile(counts[used], 0.97)))
    for across_at, up_at, count in zip(*centres, counts[used].tolist(), strict=True):
        radius = max(0.7, LARGEST_RADIUS * min(1, count / full) ** 0.5)
        axes.drawing.dot(axes.at(across_at, up_at), radius, Pen(None, fill=BLUE))
    return axes.drawing
