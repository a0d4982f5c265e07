"""The area under the ROC curve, with the variance of DeLong, DeLong and Clarke-Pearson (1988)."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.validation.estimates import LEAST_VARIANCE, Estimate, normal_estimate
from cascade.tables.validation.levels import Levels

MOST_POINTS = 600


class Curve(NamedTuple):
    """As the threshold falls."""

    false_alarm_rates: Array
    hit_rates: Array


class PairedAreas(NamedTuple):
    """Of two scores on the same cases. The difference is the first's area less the second's."""

    first: Estimate
    second: Estimate
    difference: Estimate
    p_value: float | None  # two-sided


def area(levels: Levels) -> float:
    """How often a true case scores above a false one; a tie counts half. There must be both."""
    beaten = levels.false.cumsum() - levels.false / 2
    return float(levels.true @ beaten / levels.true.sum() / levels.false.sum())


def thinned_curve(levels: Levels) -> Curve:
    hits, alarms = (np.append(0, each[::-1].cumsum()) / each.sum() for each in (levels.true, levels.false))
    kept = np.unique((alarms + hits).searchsorted(np.linspace(0, 2, MOST_POINTS)).clip(max=len(hits) - 1))
    return Curve(alarms[kept], hits[kept])


def auc_of(levels: Levels) -> Estimate:
    """There must be true and false cases. Probabilities very near 1 rank better as log odds."""
    value, variance = area(levels), 0.0
    for cases, placements in zip((levels.true, levels.false), _placements(levels), strict=True):
        count = float(cases.sum())
        variance += (
            float(cases @ np.square(placements - value)) / count / (count - 1) if count > 1 else math.nan
        )
    return normal_estimate(value, variance, 0, 1)


def mean_auc(scores: Iterable[tuple[int, Array]], truth: Array) -> Estimate:
    """The plain mean of the areas of several hypotheses, each against the rest.

    `scores` pairs a hypothesis with its score in each case. Each must be true in some cases, and not in all.
    """
    areas, influences = [], np.zeros(len(truth))
    for hypothesis, own in scores:
        value, influence = _influences(own, truth == hypothesis)
        areas.append(value)
        influences += influence
    return normal_estimate(float(np.mean(areas)), _variance(influences, truth) / len(areas) ** 2, 0, 1)


def compare(first: Array, second: Array, was_true: Array) -> PairedAreas:
    was_true = np.asarray(was_true, dtype=bool)
    truth = was_true.view(np.int8)
    (one, own), (other, others) = (_influences(each, was_true) for each in (first, second))
    variance = _variance(own - others, truth)
    return PairedAreas(
        normal_estimate(one, _variance(own, truth), 0, 1),
        normal_estimate(other, _variance(others, truth), 0, 1),
        normal_estimate(one - other, variance, -1, 1),
        math.erfc(abs(one - other) / math.sqrt(2 * variance)) if variance > LEAST_VARIANCE else None,
    )


def _placements(levels: Levels) -> Iterator[Array]:
    """At each level: the share of the false cases below it, and then that of the true cases above it."""
    yield (levels.false.cumsum() - levels.false / 2) / levels.false.sum()
    yield 1 - (levels.true.cumsum() - levels.true / 2) / levels.true.sum()


def _influences(scores: Array, was_true: Array) -> tuple[float, Array]:
    """The area, and each case's part in its error."""
    levels = Levels.of(scores, was_true)
    value, places, influences = area(levels), levels.places(scores), np.empty(len(scores))
    for kind, placements in zip((was_true, ~was_true), _placements(levels), strict=True):
        influences[kind] = (placements[places[kind]] - value) / np.count_nonzero(kind)
    return value, influences


def _variance(influences: Array, truth: Array) -> float:
    """The number of cases with each truth is taken as fixed. One case alone shows no spread, so gives nan."""
    total = 0.0
    for hypothesis in np.unique(truth):
        own = influences[truth == hypothesis]
        total += len(own) * float(own.var(ddof=1)) if len(own) > 1 else math.nan
    return total
