"""How well likelihood ratios tell two groups apart, where the truth is known."""

import math
from functools import cached_property

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.validation import roc
from cascade.tables.validation.levels import Levels


class Separation:
    """`first` and `other` are the log10 ratios of the cases in which each hypothesis was true; neither is empty."""

    def __init__(self, first: Array, other: Array) -> None:
        self.first, self.other = np.sort(first), np.sort(other)

    @cached_property
    def _levels(self) -> Levels:
        ratios = np.concatenate([self.first, self.other])
        return Levels.of(ratios, np.arange(len(ratios)) < len(self.first))

    @property
    def area(self) -> float:
        return roc.area(self._levels)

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

        first, other = (counts / counts.sum() for counts in (self._levels.true, self._levels.false))
        share = isotonic_regression(first / (first + other), weights=first + other).x.clip(0, 1)
        return abs(float((xlogy(first, share) + xlogy(other, 1 - share)).sum())) / (2 * math.log(2))

    @property
    def misleading(self) -> tuple[int, int]:
        """How many of each group have a ratio on the wrong side of 1."""
        return int((self.first < 0).sum()), int((self.other > 0).sum())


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
