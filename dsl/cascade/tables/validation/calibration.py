"""Whether probabilities come true as often as they say."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.validation.estimates import Estimate, Share, normal_estimate
from cascade.tables.validation.levels import Levels

_MOST_STEPS = 100
# Levels at a time, so that the temporary arrays do not grow with the table.
_BLOCK = 2**18


class Tenths:
    """One hypothesis's probabilities against how often it was true, gathered a batch at a time."""

    BINS = 10

    def __init__(self) -> None:
        self.cases, self.expected, self.true = np.zeros((3, self.BINS))

    def add(self, chances: Array, was_true: Array) -> None:
        bins = np.minimum((chances * self.BINS + 1e-9).astype(int), self.BINS - 1)
        self.cases += np.bincount(bins, minlength=self.BINS)
        self.expected += np.bincount(bins, chances, self.BINS)
        self.true += np.bincount(bins, was_true, self.BINS)

    @property
    def shares(self) -> dict[int, Share]:
        """That were true, in each tenth that has cases."""
        return {at: Share(int(self.true[at]), int(cases)) for at, cases in enumerate(self.cases) if cases}


class CalibrationLine(NamedTuple):
    """Cox's (1958) logistic regression of the outcome on the log odds given, with Wald intervals."""

    slope: Estimate | None  # 1 is right, and less is overconfident; none if true and false do not overlap
    intercept: Estimate | None  # with the slope held at 1: 0 is right, and less means probabilities too high
    certain_and_wrong: int  # cases given 0 or 1 have no log odds and are left out; these ones were wrong


class _Likelihood(NamedTuple):
    """At one intercept and slope."""

    log: float
    gradient: Array
    information: Array


def calibration_line(log_odds: Levels) -> CalibrationLine:
    wrong = log_odds.true[log_odds.scores == -np.inf].sum() + log_odds.false[log_odds.scores == np.inf].sum()
    start, stop = log_odds.scores.searchsorted(-np.inf, "right"), log_odds.scores.searchsorted(np.inf)
    finite = Levels(*(each[start:stop] for each in log_odds))
    if not finite.has_both:
        return CalibrationLine(None, None, int(wrong))
    true, false = np.flatnonzero(finite.true), np.flatnonzero(finite.false)
    overlap = true.min() < false.max() and false.min() < true.max()
    return CalibrationLine(_slope(finite) if overlap else None, _intercept(finite), int(wrong))


def _intercept(levels: Levels) -> Estimate:
    """The shift that makes the number expected equal the number that were true."""
    from scipy.optimize import brentq

    # Beyond this shift every probability is all but 0 or 1, so the root lies within it.
    reach = float(np.abs(levels.scores[[0, -1]]).max()) + 40
    shift = brentq(lambda shift: _gradient(levels, shift), -reach, reach, xtol=1e-10, maxiter=2000)
    information = float(_likelihood(levels, np.array([shift, 1])).information[0, 0])
    return normal_estimate(float(shift), 1 / information if information > 1e-12 else 0)


def _gradient(levels: Levels, shift: float) -> float:
    from scipy.special import expit

    total = 0.0
    for scores, true, false in _blocks(levels):
        total += float(true @ expit(-scores - shift) - false @ expit(scores + shift))
    return total


def _slope(levels: Levels) -> Estimate | None:
    """By Newton's method, from a flat line, halving any step that overshoots."""
    line = np.array([np.log(levels.true.sum() / levels.false.sum()), 0])
    height, gradient, information = _likelihood(levels, line)
    for _ in range(_MOST_STEPS):
        if not np.linalg.det(information) > 0:
            return None
        covariance = np.linalg.inv(information)
        step = covariance @ gradient
        if gradient @ step < 1e-14:
            return normal_estimate(float(line[1] + step[1]), float(covariance[1, 1]))
        while (found := _likelihood(levels, line + step)).log < height - 1e-12 * abs(height):
            step /= 2
        line += step
        height, gradient, information = found
    return None


def _likelihood(levels: Levels, line: Array) -> _Likelihood:
    from scipy.special import expit, log_expit

    height, gradient, information = 0.0, np.zeros(2), np.zeros((2, 2))
    for scores, true, false in _blocks(levels):
        design = np.stack([np.ones(len(scores)), scores])
        odds = line[0] + line[1] * scores
        chances = expit(odds)
        height += float((true + false) @ log_expit(odds) - false @ odds)
        gradient += design @ (true - (true + false) * chances)
        information += design * ((true + false) * chances * (1 - chances)) @ design.T
    return _Likelihood(height, gradient, information)


def _blocks(levels: Levels) -> Iterator[Levels]:
    for start in range(0, len(levels.scores), _BLOCK):
        yield Levels(*(each[start : start + _BLOCK].astype(float) for each in levels))
