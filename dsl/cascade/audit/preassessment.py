"""What an examination could show, before any evidence: each result, its probability under two hypotheses, its ratio."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cascade.audit.bisection import narrowed
from cascade.audit.measurements import possible_values
from cascade.audit.pairs import NEUTRAL
from cascade.engine.arithmetic import Array
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.outcomes import normalised
from cascade.inference.results import LN10, Pair
from cascade.inference.terms import open_measurement
from cascade.inference.variants import Measurements, Variants
from cascade.model.declarations import Finding

# In log10: measurements are grouped by the powers of ten that their ratios lie between.
LEVELS = np.arange(-3.0, 4.0)
MOST_COUNTS_APART = 12
# Values that are this improbable under both hypotheses are left out.
NEGLIGIBLE = 1e-5
ROUNDS = 4


class Result(NamedTuple):
    """A `state`, or the `values` from the first to below the second; with neither, all the values of such `ratios`.

    `chances` are under the pair's two hypotheses. `ratios` are the least and the greatest, in log10.
    """

    chances: tuple[float, float]
    ratios: tuple[float, float]
    state: int | None = None
    values: tuple[float, float] | None = None

    @property
    def favours(self) -> int:
        """1 for the first of the pair, -1 for the other, or 0."""
        low, high = self.ratios
        for_first, for_other = high > NEUTRAL, low < -NEUTRAL
        if for_first == for_other:
            return 0
        return 1 if for_first else -1


class Preassessment(NamedTuple):
    subject: int | Finding  # a variable, or a measurement
    pair: Pair
    results: tuple[Result, ...]

    @property
    def is_informative(self) -> bool:
        return any(each.favours for each in self.results)

    @property
    def misleading(self) -> tuple[float, float]:
        """Under each of the pair, the probability of a result that favours the other."""
        return (
            math.fsum(each.chances[0] for each in self.results if each.favours < 0),
            math.fsum(each.chances[1] for each in self.results if each.favours > 0),
        )


@np.errstate(all="ignore")
def preassessment(compiled: CompiledCase, subject: int | Finding, pair: Pair) -> Preassessment:
    """It has no results if a measurement has too many distributions."""
    if isinstance(subject, Finding):
        results = [
            each for each in _Measurement(compiled, subject, pair).results() if max(each.chances) > NEGLIGIBLE
        ]
    else:
        results = list(_of_states(compiled, subject, pair))
    return Preassessment(subject, pair, tuple(results))


def _of_states(compiled: CompiledCase, variable: int, pair: Pair) -> Iterator[Result]:
    joint = compiled.joint(Inquiry((), over=(variable,)))[list(pair), :, 0]
    for state, (first, other) in enumerate(normalised(joint, 1).T.tolist()):
        if max(first, other) > -math.inf:
            ratio = (first - other) / LN10
            yield Result((math.exp(first), math.exp(other)), (ratio, ratio), state)


class _Measurement:
    def __init__(self, compiled: CompiledCase, finding: Finding, pair: Pair) -> None:
        self._compiled, self._finding, self._pair = compiled, finding, pair

    def _logs(self, points: Array, side: int = 0) -> Array:
        """As (one of the pair, point): of the density there or, on the side -1, of the probability below it."""
        count = points.shape[1]
        variants = Variants(
            self._compiled.case, count, measurements={1: Measurements(points, np.full(count, side))}
        )
        outcomes = self._compiled.outcomes(variants, Inquiry((), (open_measurement(self._finding),)))
        return outcomes.likelihoods[list(self._pair)]

    def _ratios(self, points: Array) -> Array:
        ratios: Array = np.subtract(*self._logs(points)) / LN10
        return ratios

    def results(self) -> Iterator[Result]:
        if (placed := possible_values(self._compiled.case, self._finding)) is None:
            return
        points, log_room = placed
        if len(points) > 1:
            yield from self._in_a_plane(points, log_room)
            return
        values = np.unique(points)
        ratios = self._ratios(values[None]) if len(values) else values
        values, ratios = values[~np.isnan(ratios)], ratios[~np.isnan(ratios)]
        if not len(values):
            return
        if self._finding.is_count:
            yield from self._of_counts(values, ratios)
        elif np.abs(ratios).max() <= NEUTRAL:
            yield Result((1.0, 1.0), (0.0, 0.0), values=(-math.inf, math.inf))
        else:
            yield from self._on_a_line(values, ratios)

    def _between(self, cuts: Array) -> list[tuple[float, float]]:
        """The probabilities below the first cut, from each to the next, and from the last on."""
        below = np.exp(self._logs(cuts[None], -1)) if len(cuts) else np.zeros((2, 0))
        return list(zip(*np.diff(below, prepend=0, append=1).clip(0, 1).tolist(), strict=True))

    def _on_a_line(self, values: Array, ratios: Array) -> Iterator[Result]:
        bands = _bands(ratios)
        changes = np.flatnonzero(np.diff(bands))
        crossed = [
            (place, band)
            for place in changes
            for band in range(bands[place], bands[place + 1], np.sign(bands[place + 1] - bands[place]))
        ]
        places, left = np.array(crossed, dtype=int).reshape(-1, 2).T
        is_falling = bands[places + 1] < bands[places]
        levels = LEVELS[np.where(is_falling, left - 1, left)]
        cuts = self._cuts(values[places], values[places + 1], ratios[places] > levels, levels)
        ends = pairwise([-math.inf, *cuts.tolist(), math.inf])
        for band, chances, span in zip([*left, bands[-1]], self._between(cuts), ends, strict=True):
            yield Result(chances, _ends_of(band), values=span)

    def _cuts(self, low: Array, high: Array, starts_above: Array, levels: Array) -> Array:
        """Where the ratio meets each level."""

        def is_past(trials: Array) -> Array:
            is_above = self._ratios(trials.reshape(1, -1)).reshape(trials.shape) > levels
            return np.asarray(is_above != starts_above)

        low, high = narrowed(is_past, low, high, ROUNDS)
        return np.asarray((low + high) / 2)

    def _of_counts(self, counts: Array, ratios: Array) -> Iterator[Result]:
        is_likely = np.exp(self._logs(counts[None])).max(axis=0) > 100 * NEGLIGIBLE
        is_new = np.diff(_bands(ratios), prepend=np.nan) != 0
        is_new[1:] |= np.diff(np.sign(ratios.round(9))) != 0
        if is_likely.sum() <= MOST_COUNTS_APART:
            is_new |= is_likely | np.roll(is_likely, 1)
        starts = np.flatnonzero(is_new)
        cuts = counts[starts[1:]]
        ends = pairwise([0.0, *cuts.tolist(), math.inf])
        for own, chances, span in zip(np.split(ratios, starts[1:]), self._between(cuts), ends, strict=True):
            is_one_count = span[1] - span[0] == 1 or own.min() == own.max()
            yield Result(chances, (own[0], own[0]) if is_one_count else _ends_of(_bands(own)[0]), values=span)

    def _in_a_plane(self, points: Array, log_room: Array) -> Iterator[Result]:
        logs = self._logs(points)
        weights, bands = np.nan_to_num(np.exp(logs + log_room)), _bands(np.subtract(*logs) / LN10)
        weights /= weights.sum(axis=1, keepdims=True)
        for band in np.unique(bands):
            first, other = weights[:, bands == band].sum(axis=1).tolist()
            yield Result((first, other), _ends_of(band))


def _bands(ratios: Array) -> Array:
    return np.asarray(LEVELS.searchsorted(ratios))


def _ends_of(band: int) -> tuple[float, float]:
    low, high = np.array([-math.inf, *LEVELS, math.inf])[band : band + 2].tolist()
    return low, high
