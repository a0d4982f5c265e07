"""How well likelihood ratios tell two groups apart, where the truth is known."""

import math
from functools import cached_property

import numpy as np

from cascade.engine.arithmetic import Array


class Separation:
    """`first` and `other` are the log10 ratios of the cases in which each hypothesis was true; neither is empty."""

    def __init__(self, first: Array, other: Array) -> None:
        self.first, self.other = np.sort(first), np.sort(other)

    @cached_property
    def _counts(self) -> tuple[Array, Array]:
        """Of each group, at each ratio that occurs, in ascending order."""
        levels = np.union1d(self.first, self.other)
        first, other = (
            np.diff(each.searchsorted(levels, "right"), prepend=0) for each in (self.first, self.other)
        )
        return first, other

    @property
    def area(self) -> float:
        """Under the ROC curve. A tie counts half."""
        first, other = self._counts
        return float(first @ (other.cumsum() - other / 2) / (len(self.first) * len(self.other)))

    @property
    def curve(self) -> tuple[Array, Array]:
        """The false alarm and hit rates, as the threshold falls."""
        hits, alarms = (np.append(0, counts[::-1].cumsum()) / counts.sum() for counts in self._counts)
        return alarms, hits

    @property
    def cllr(self) -> float:
        """The log-likelihood-ratio cost of Brümmer and du Preez, in bits."""
        costs = (
            np.logaddexp(0, sign * math.log(10) * each.astype(float)).mean()
            for sign, each in ((-1, self.first), (1, self.other))
        )
        return float(sum(costs) / (2 * math.log(2)))

    @property
    def least_cllr(self) -> float:
        """After the best recalibration that keeps the ratios in order."""
        from scipy.optimize import isotonic_regression
        from scipy.special import xlogy

        first, other = (counts / counts.sum() for counts in self._counts)
        share = isotonic_regression(first / (first + other), weights=first + other).x.clip(0, 1)
        return abs(float((xlogy(first, share) + xlogy(other, 1 - share)).sum())) / (2 * math.log(2))

    @property
    def misleading(self) -> tuple[int, int]:
        """How many of each group have a ratio on the wrong side of 1."""
        return int((self.first < 0).sum()), int((self.other > 0).sum())


class Calibration:
    """One hypothesis's probabilities against how often it was true, in tenths, gathered a batch at a time."""

    BINS = 10

    def __init__(self) -> None:
        self.cases, self.expected, self.true = np.zeros((3, self.BINS))
        self._squared_error = 0.0

    def add(self, chances: Array, was_true: Array) -> None:
        bins = np.minimum((chances * self.BINS + 1e-9).astype(int), self.BINS - 1)
        self.cases += np.bincount(bins, minlength=self.BINS)
        self.expected += np.bincount(bins, chances, self.BINS)
        self.true += np.bincount(bins, was_true, self.BINS)
        self._squared_error += float(np.square(chances - was_true).sum())

    @property
    def brier_score(self) -> float:
        return self._squared_error / float(self.cases.sum())

    def interval(self, index: int) -> tuple[float, float]:
        """The exact (Clopper–Pearson) 95% interval for the share that was true in a bin."""
        from scipy.special import betaincinv

        true, false = self.true[index], self.cases[index] - self.true[index]
        low = betaincinv(true, false + 1, 0.025) if true else 0
        high = betaincinv(true + 1, false, 0.975) if false else 1
        return float(low), float(high)


def quartiles(ratios: Array) -> list[float]:
    """Of log ratios, interpolated as usual. numpy's own interpolation gives nan beside an infinite one."""
    shares = np.array([0.25, 0.5, 0.75])
    lower, higher = (np.quantile(ratios, shares, method=each).tolist() for each in ("lower", "higher"))
    found = []
    for low, high, along in zip(lower, higher, (shares * (len(ratios) - 1) % 1).tolist(), strict=True):
        if np.isinf(low) and np.isinf(high):
            found.append(high if along > 0.5 else low)
        else:
            found.append((1 - along) * low + along * high)
    return found
