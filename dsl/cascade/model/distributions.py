"""The distributions of uncertain numbers, one class for each.

Each is laid along a line of scores, on which its weight is near 0 and about 1 wide. Tails, however far,
are then reached by large scores, and are weighed in logarithms.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from cascade.model.gauss import Array, gauss_rule, legendre_panels, log_total, recurrence_of


class Points(NamedTuple):
    """Values of a number. Near 1 a float loses 1 − value, so that is kept beside it."""

    values: Array
    complements: Array


class Distribution(ABC):
    # More than this, and its Gauss rule is not accurate, or takes too long to find.
    most_gauss_nodes: int

    @abstractmethod
    def at(self, scores: Array) -> Points: ...

    @abstractmethod
    def log_density(self, scores: Array) -> Array:
        """On the line of scores, and not normalised."""

    @abstractmethod
    def gauss(self, count: int) -> tuple[Array, Array]:
        """The scores of its Gauss rule, in rising order, and the logarithms of their weights."""

    @abstractmethod
    def central_range(self, tail: float) -> tuple[float, float]:
        """Each end leaves `tail` of the weight beyond it."""

    @cached_property
    def grid(self) -> Array:
        """Scores that reach into both tails, and are close enough to interpolate between."""
        scores = np.sinh(np.linspace(-4.4, 4.4, 705))
        return scores[self.log_density(scores) > -21]

    def quantiles(self, shares: Array) -> Array:
        """To about four figures, which is enough for draws."""
        middles = (self.grid[:-1] + self.grid[1:]) / 2
        below = np.concatenate([[0], (np.exp(self.log_density(middles)) * np.diff(self.grid)).cumsum()])
        return self.at(np.interp(shares * below[-1], below, self.grid)).values


@dataclass(frozen=True)
class Beta(Distribution):
    """Stretched from `low` to `high`. Its moments are rational, and its Gauss rule is exact for polynomials."""

    alpha: Fraction
    beta: Fraction
    low: Fraction = Fraction(0)
    high: Fraction = Fraction(1)

    most_gauss_nodes = 640

    def moments(self, degree: int) -> list[Fraction]:
        """E[xᵏ] for k from 0 to `degree`, by the recurrence of Pearson's distributions."""
        alpha, beta, low, high = self.alpha, self.beta, self.low, self.high
        moments = [Fraction(0), Fraction(1)]
        for k in range(degree):
            weighted = moments[-1] * (k * (low + high) + alpha * high + beta * low)
            moments.append((weighted - moments[-2] * (k * low * high)) / (k + alpha + beta))
        return moments[1:]

    @cached_property
    def _shapes(self) -> tuple[float, float]:
        return float(self.alpha), float(self.beta)

    def _offsets(self, scores: Array) -> Array:
        """From the mode, on the logit scale."""
        alpha, beta = self._shapes
        return scores * math.sqrt(1 / alpha + 1 / beta)

    def at(self, scores: Array) -> Points:
        alpha, beta = self._shapes
        logits = math.log(alpha / beta) + self._offsets(scores)
        width = float(self.high - self.low)
        values = np.minimum(float(self.low) + width * logistic(logits), float(self.high))
        return Points(values, float(1 - self.high) + width * logistic(-logits))

    def log_density(self, scores: Array) -> Array:
        """Relative to the mode, and from the side of the smaller shape, so that huge counts do not cancel."""
        alpha, beta = self._shapes
        offsets = self._offsets(scores) if alpha <= beta else -self._offsets(scores)
        smaller, total = min(alpha, beta), alpha + beta
        with np.errstate(over="ignore"):
            logs: Array = smaller * offsets - total * np.log1p(smaller / total * np.expm1(offsets))
        return logs

    def gauss(self, count: int) -> tuple[Array, Array]:
        """Gauss-Jacobi, from the terms of the Beta's continued fraction."""
        alpha, beta = sorted(self._shapes)
        k, total = np.arange(1, count), alpha + beta
        odd = (k + alpha) / (2 * k + total) * (k + total - 1) / (2 * k + total - 1)
        odd = np.concatenate([[alpha / total], odd])
        even = k / (2 * k + total - 1) * (k + beta - 1) / (2 * k + total - 2)
        nodes, log_weights = gauss_rule(odd + np.concatenate([[0], even]), np.sqrt(odd[:-1]) * np.sqrt(even))
        scores = (np.log(nodes / (1 - nodes)) - math.log(alpha / beta)) / self._offsets(np.ones(1))
        return (scores, log_weights) if self.alpha <= self.beta else (-scores[::-1], log_weights[::-1])

    def central_range(self, tail: float) -> tuple[float, float]:
        if tail not in self._ranges:
            self._ranges[tail] = self._solved_range(tail)
        return self._ranges[tail]

    @cached_property
    def _ranges(self) -> dict[float, tuple[float, float]]:
        return {}

    def _solved_range(self, tail: float) -> tuple[float, float]:
        """Newton's method on the distribution function, from the panel in which it passes each tail."""
        edges = np.linspace(-40, 40, 81)  # with a shape of ½, e⁻²⁸ of the weight lies beyond
        below = np.concatenate([[0], self._masses(edges[:-1], edges[1:]).cumsum()])
        wanted = np.array([tail, 1 - tail]) * below[-1]
        panels, scores = below.searchsorted(wanted) - 1, np.interp(wanted, below, edges)
        for _ in range(5):
            excess = below[panels] + self._masses(edges[panels], scores) - wanted
            scores -= excess / np.exp(self.log_density(scores))
        low, high = self.at(scores).values.tolist()
        return low, high

    def _masses(self, starts: Array, ends: Array) -> Array:
        scores, widths = legendre_panels(starts, ends, 12)
        masses: Array = (np.exp(self.log_density(scores)) * widths).sum(axis=1)
        return masses


class Support(NamedTuple):
    """All the line, all above a limit, or 0 to 1. These give the linear, the log and the logit scale."""

    lower: float
    upper: float

    def to_scale(self, value: Fraction) -> float:
        if self.upper == 1:
            return math.log(value) - math.log(1 - value)
        return float(value) if math.isinf(self.lower) else math.log(value - Fraction(self.lower))

    def from_scale(self, scaled: Array) -> Points:
        if self.upper == 1:
            return Points(logistic(scaled), logistic(-scaled))
        # Far enough out to have no weight, and near enough for a product with another number.
        values = scaled if math.isinf(self.lower) else self.lower + np.exp(np.minimum(scaled, 700))
        return Points(values, 1 - values)


@dataclass(frozen=True)
class SplitNormal(Distribution):
    """Two half-normals that meet at `median`, each with half the weight, on the scale of the `support`."""

    support: Support
    median: float
    sd_below: float
    sd_above: float

    most_gauss_nodes = 64

    @classmethod
    def fitted(
        cls, mean: Fraction, low: Fraction, high: Fraction, confidence: float, support: Support
    ) -> "SplitNormal":
        """Through both limits, with the median that gives this mean.

        If no median in the middle four fifths does, the best is taken and the whole is shifted until it does.
        """
        first, target, last = map(support.to_scale, (low, mean, high))
        reach = _normal_score(min(0.5 + confidence / 2, 1 - 1e-16))

        def through_limits(median: float) -> SplitNormal:
            return cls(support, median, (median - first) / reach, (last - median) / reach)

        medians = first + (last - first) * np.linspace(0.1, 0.9, 17)
        misses = np.array([through_limits(median)._scaled_mean() - target for median in medians])
        crossings = np.flatnonzero(misses[:-1] * misses[1:] < 0)
        median = float(medians[np.abs(misses).argmin()])
        if len(crossings):
            at = crossings[np.abs(medians[crossings] - target).argmin()]
            slope = (misses[at + 1] - misses[at]) / (medians[at + 1] - medians[at])
            for _ in range(4):
                median -= (through_limits(median)._scaled_mean() - target) / slope
                median = min(max(median, medians[at]), medians[at + 1])
        found = through_limits(float(median))
        for _ in range(200):  # on the logit scale a shift moves the mean by less than itself
            if abs(miss := found._scaled_mean() - target) <= 1e-14 * (last - first + abs(target)):
                break
            found = replace(found, median=found.median - miss)
        return found

    def _scaled(self, scores: Array) -> Array:
        scaled: Array = self.median + scores * np.where(scores < 0, self.sd_below, self.sd_above)
        return scaled

    def _scaled_mean(self) -> float:
        scores, log_weights = _normal_grid()
        scaled = self._scaled(scores)
        if self.support.upper == 1:
            log_mean = log_total(log_weights - np.logaddexp(0, -scaled))
            log_complement = log_total(log_weights - np.logaddexp(0, scaled))
            return log_mean - log_complement
        if math.isinf(self.support.lower):
            return float(np.exp(log_weights) @ scaled)
        return log_total(log_weights + scaled)

    def at(self, scores: Array) -> Points:
        return self.support.from_scale(self._scaled(scores))

    def log_density(self, scores: Array) -> Array:
        return -np.square(scores) / 2

    def gauss(self, count: int) -> tuple[Array, Array]:
        """For polynomials on its own scale, where the rule is well conditioned however wide the interval."""
        scores, log_weights = _normal_grid()
        skew = self.sd_below / self.sd_above if self.sd_below and self.sd_above else 1
        offsets = np.where(scores < 0, scores * skew, scores)
        nodes, log_weights = gauss_rule(*recurrence_of(offsets, log_weights, count))
        return np.where(nodes < 0, nodes / skew, nodes), log_weights

    def central_range(self, tail: float) -> tuple[float, float]:
        score = _normal_score(tail)
        low, high = self.at(np.array([score, -score])).values.tolist()
        return low, high


def _normal_score(share_below: float) -> float:
    from statistics import NormalDist  # only a case with an interval pays for loading it

    return NormalDist().inv_cdf(share_below)


@cache
def _normal_grid() -> tuple[Array, Array]:
    """Scores and log weights. 0 is the edge of a panel, because the two halves meet at an angle."""
    edges = np.arange(-36, 37, 2)
    scores, widths = (each.ravel() for each in legendre_panels(edges[:-1], edges[1:], 14))
    log_weights = np.log(widths) - np.square(scores) / 2
    return scores, log_weights - log_total(log_weights)


def logistic(logits: Array) -> Array:
    shares: Array = np.exp(-np.logaddexp(0, -logits))
    return shares
