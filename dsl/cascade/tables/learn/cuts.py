"""Where to cut a measurement into bands: at round numbers, in a few ways for the search to choose among."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import TypeAlias

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.model.declarations import OFF_THE_SCALE
from cascade.tables.learn.association import log_evidence, log_likelihood
from cascade.tables.learn.readings import Measured

Cuts: TypeAlias = tuple[float, ...]

NUMBERS_OF_BANDS = (2, 3, 4, 6, 8)
# A cut may move by this share of a band's cases, to reach a rounder number.
LEEWAY = 0.25
# Thresholds that follow the truth are sought among this many places, and up to this many are taken.
PLACES, MOST_THRESHOLDS = 40, 3
# In natural logarithms of likelihood. Such a threshold is the best of many, which cross-validation within the
# same rows cannot see.
PRICE_OF_A_THRESHOLD = 3.0


class SortedValues:
    """The values of one column, among the rows that are learnt from."""

    def __init__(self, reading: Measured, truth: Array, hypotheses: int) -> None:
        filled = reading.is_filled
        order = reading.values[filled].argsort(kind="stable")
        self._values = reading.values[filled][order]
        is_true = truth[filled][order] == np.arange(hypotheses)[:, None]
        self._running = np.pad(is_true.cumsum(axis=1), ((0, 0), (1, 0)))
        # `batch` can place `<5` only if all that it leaves open is in one band.
        self._floor = reading.values[filled & (reading.sides < 0)].max(
            initial=self._values.min(initial=math.inf)
        )
        self._ceiling = reading.values[filled & (reading.sides > 0)].min(
            initial=self._values.max(initial=-math.inf)
        )
        distinct, starts = np.unique(self._values, return_index=True)
        self._starts = starts[(distinct > self._floor) & (distinct <= self._ceiling)]

    @property
    def can_be_cut(self) -> bool:
        return bool(len(self._starts))

    def choices(self) -> dict[Cuts, float]:
        """Each with the price of having looked at the truth to find it."""
        if not self.can_be_cut:
            return {}
        found = {self._without_reversals(self._even(bands)): 0.0 for bands in NUMBERS_OF_BANDS}
        for cuts in self.thresholds():
            found.setdefault(cuts, PRICE_OF_A_THRESHOLD * len(cuts))
        return {self.readable(cuts): price for cuts, price in reversed(found.items())}

    def counts(self, cuts: Sequence[float]) -> Array:
        """By hypothesis and band."""
        return np.diff(self._running[:, [0, *self._values.searchsorted(cuts), len(self._values)]])

    def readable(self, cuts: Cuts) -> Cuts:
        """With any cut that `batch` needs, lest it take these very values for codes or for another unit."""
        if cuts[0] <= 0 or not len(self._values):
            return cuts
        if self._values[0] < 0:
            return (0.0, *cuts)
        above_zero = self._values[self._values > 0]
        usual, margin = float(np.median(above_zero)) if len(above_zero) else cuts[0], OFF_THE_SCALE / 4
        if cuts[0] / margin < usual < cuts[-1] * margin or not self._floor < usual <= self._ceiling:
            return cuts
        return tuple(sorted([*cuts, float(f"{usual:.0e}")]))

    def _even(self, bands: int) -> Cuts:
        """About as many cases in each band; or a band for each value, if they are that few."""
        if len(self._starts) < bands:
            return tuple(self._round_cut(start, 0) for start in self._starts.tolist())
        size = len(self._values) / bands
        cuts = [self._round_cut(self._start_near(size * each), size * LEEWAY) for each in range(1, bands)]
        by_place = dict(zip(self._values.searchsorted(cuts).tolist(), cuts, strict=True))
        return tuple(sorted(by_place.values()))

    def _start_near(self, place: float) -> int:
        return int(self._starts[np.abs(self._starts - place).argmin()])

    def _round_cut(self, start: int, leeway: float) -> float:
        """The roundest number with about `start` values below it."""
        values, reach = self._values, int(leeway)
        low = max(values[max(start - 1 - reach, 0)], self._floor)
        high = min(values[min(start + reach, len(values) - 1)], self._ceiling)
        # Beyond a run of equal values lie more cases than the leeway allows.
        if values.searchsorted(high) < start or values.searchsorted(low, "right") > start:
            low, high = values[start - 1], values[start]
        return roundest(float(low), float(high), float(values[start]))

    def _without_reversals(self, cuts: Cuts) -> Cuts:
        """Pools neighbours that go against the trend of two hypotheses, unless that loses more than chance would."""
        if len(self._running) != 2:
            return cuts
        mean_ranks = 1 - self._running.mean(axis=1) / np.maximum(self._running[:, -1], 1)
        trend, pooled = np.sign(mean_ranks[0] - mean_ranks[1]), list(cuts)
        while len(pooled) > 1:
            counts = self.counts(pooled)
            steps = np.diff(counts[0] / counts.sum(axis=0)) * trend
            if steps.min() >= 0:
                break
            del pooled[steps.argmin()]
        loss = log_likelihood(self.counts(cuts)) - log_likelihood(self.counts(pooled))
        return cuts if loss > len(cuts) - len(pooled) + 2 else tuple(pooled)

    def thresholds(self, most: int = MOST_THRESHOLDS, places: int = PLACES) -> Iterator[Cuts]:
        """The cut that best parts the hypotheses, then that and the next best, and so on."""
        if not self.can_be_cut:
            return
        size = len(self._values)
        evenly = self._starts.searchsorted(np.linspace(0, size, places + 1)).clip(max=len(self._starts) - 1)
        # A rare hypothesis may lie wholly between two of those.
        rarest = self._running[self._running[:, -1].argmin()]
        among_rare = rarest.searchsorted(np.linspace(1, rarest[-1], places // 4)) - 1
        nearest = self._starts.searchsorted(among_rare).clip(max=len(self._starts) - 1)
        starts, chosen = self._starts[np.union1d(evenly, nearest)], [0, size]
        for _ in range(most):
            gain, start = max(self._best_split(starts, *ends) for ends in pairwise(chosen))
            if gain <= PRICE_OF_A_THRESHOLD:
                return
            chosen = sorted([*chosen, start])
            yield tuple(sorted({self._round_cut(each, size / places / 4) for each in chosen[1:-1]}))

    def _best_split(self, starts: Array, low: int, high: int) -> tuple[float, int]:
        inside = starts[(starts > low) & (starts < high)]
        if not len(inside):
            return -math.inf, low
        below = self._running[:, inside] - self._running[:, [low]]
        whole = np.diff(self._running[:, [low, high]])
        shares = self._running[:, -1] + 0.5
        gains = (
            log_evidence(below, shares) + log_evidence(whole - below, shares) - log_evidence(whole, shares)
        )
        return float(gains.max()), int(inside[gains.round(9).argmax()])


def roundest(low: float, high: float, near: float) -> float:
    """Of the numbers above `low` and up to `high`, a multiple of the largest of … 50, 20, 10, 5, 2, 1 …"""
    if low < 0 <= high:
        return 0.0
    first = math.floor(math.log10(max(abs(low), abs(high))))
    for power, digit in product(range(first, first - 17, -1), (5, 2, 1)):
        # 40 is no rounder than 30, so twos count only where they are the first figure.
        place = near / (digit * 10.0**power) if power > -300 else 0
        multiples = sorted({math.floor(place), math.ceil(place)}, key=lambda each: abs(each - place))
        for multiple in multiples:
            cut = float(f"{multiple * digit}e{power}")
            if (digit != 2 or abs(multiple) == 1) and low < cut <= high:
                return cut
    return high
