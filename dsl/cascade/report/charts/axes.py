"""The frame of a chart: scales, ticks, grid lines and their labels."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from cascade.report.charts.drawing import GREY, INK, RULE, Drawing, Label, Pen, Point
from cascade.text.figures import figure, float_figure

WIDTH = 440


class AxisScale(NamedTuple):
    low: float
    high: float
    ticks: Sequence[tuple[float, str]]

    def fraction(self, value: float) -> float:
        """How far along the scale a value is. One beyond it, even an infinite one, lies on its end."""
        return (min(max(value, self.low), self.high) - self.low) / (self.high - self.low)


PERCENTS = AxisScale(0, 1, [(fifth / 5, f"{20 * fifth}%") for fifth in range(6)])


def _round_step(span: float, most: int) -> float:
    magnitude = 10.0 ** math.floor(math.log10(span / most))
    return next(step for step in (magnitude * factor for factor in (1, 2, 5, 10)) if span / step <= most)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [step * count for count in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)]


def linear_scale(low: float, high: float, *, whole: bool = False, most: int = 8) -> AxisScale:
    step = max(_round_step(high - low, most), 1 if whole else 0)
    return AxisScale(low, high, [(value, float_figure(value, 8)) for value in _multiples(step, low, high)])


def _tick_text(mantissa: float, exponent: int) -> str:
    return figure(Fraction(f"{mantissa:.6g}") * Fraction(10) ** exponent, 6).removeprefix("1 × ")


def ratio_scale(log10s: Iterable[float], most: int = 7) -> AxisScale:
    """Logarithmic, with room around the finite values."""
    finite = [value for value in log10s if math.isfinite(value)] or [0.0]
    margin = max(0.08 * (max(finite) - min(finite)), 0.04)
    low, high = min(finite) - margin, max(finite) + margin
    if high - low < 0.7:
        base = math.floor(low)
        first, last = 10 ** (low - base), 10 ** (high - base)
        mantissas = _multiples(_round_step(last - first, most - 1), first, last)
        numbers = [(mantissa, base) for mantissa in mantissas]
    elif high - low < most / 2:
        mantissas = [1, 2, 5] if high - low < most / 3 else [1, 3]
        decades = range(math.floor(low), math.ceil(high))
        numbers = [(mantissa, exponent) for exponent in decades for mantissa in mantissas]
    else:
        numbers = [(1, round(each)) for each in _multiples(max(1, _round_step(high - low, most)), low, high)]
    ticks = [
        (math.log10(mantissa) + exponent, _tick_text(mantissa, exponent)) for mantissa, exponent in numbers
    ]
    return AxisScale(low, high, [(at, text) for at, text in ticks if low <= at <= high])


class Axes:
    """A drawing with a plotting area. Data go in as the scales' values."""

    def __init__(
        self,
        x: AxisScale,
        y: AxisScale,
        x_title: str,
        y_title: str,
        *,
        height: float = 200,
        left: float = 0,
        right: float = 14,
    ) -> None:
        self.x, self.y = x, y
        self.drawing = Drawing(WIDTH, height)
        self.left = left or 12 + 5.6 * max((len(text) for _, text in y.ticks), default=0)
        self.right, self.top, self.bottom = WIDTH - right, 24.0 if y_title else 8.0, height - 36
        labels = self.drawing.labels
        for value, text in y.ticks:
            self.rule(value, Pen(RULE, 0.4))
            labels.append(Label(self.left - 6, self.at(x.low, value)[1] + 3, text, "end", colour=GREY))
        for value, text in x.ticks:
            position = self.at(value, y.low)[0]
            self.drawing.line([(position, self.bottom), (position, self.bottom + 3)], Pen(GREY, 0.6))
            labels.append(Label(position, self.bottom + 15, text, colour=GREY))
        self.rule(y.low, Pen(GREY, 0.6))
        labels.append(Label((self.left + self.right) / 2, height - 4, x_title, colour=INK))
        if y_title:
            labels.append(Label(1, 11, y_title, "start", colour=INK))

    def at(self, x: float, y: float) -> Point:
        return (
            self.left + self.x.fraction(x) * (self.right - self.left),
            self.bottom - self.y.fraction(y) * (self.bottom - self.top),
        )

    def plot(self, points: Iterable[Point], pen: Pen) -> None:
        self.drawing.line([self.at(x, y) for x, y in points], pen)

    def rule(self, y: float, pen: Pen) -> None:
        self.plot([(self.x.low, y), (self.x.high, y)], pen)

    def margin_labels(self, entries: Iterable[tuple[float, str, str]]) -> None:
        """Text in a colour beside the right edge, each at its height or as near as the others let it be."""
        floor = self.top - 8
        for y, text, colour in sorted(entries, reverse=True):
            floor = max(floor + 11, self.at(self.x.high, y)[1] + 3)
            self.drawing.labels.append(
                Label(self.right + 6, floor, text, "start", 9, colour, room=WIDTH - self.right - 6)
            )
