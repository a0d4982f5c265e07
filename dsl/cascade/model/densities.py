"""The distributions of measurements, as natural logarithms of floats."""

from math import exp, log, pi
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def log_density(family: str, censoring: str, arguments: list[Any], measured: list[Any]) -> Array:
    """Each number may be an array. A censored value gives the probability of that side of it."""
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        if family == "circular":
            x, y, cep = arguments
            variance = np.square(cep) / (2 * log(2))
            distance = np.square(measured[0] - x) + np.square(measured[1] - y)
            return np.asarray(-distance / (2 * variance) - np.log(2 * pi * variance))
        (value,), (centre, spread) = measured, arguments
        stretch: Any = 0.0
        if family == "lognormal":
            value, centre, spread = np.log(np.maximum(value, 0)), np.log(centre), np.log(spread)
            stretch = np.where(np.isfinite(value), value, 0)
        score = (value - centre) / spread
        if censoring:
            from scipy.special import log_ndtr

            return np.asarray(log_ndtr(score if censoring == "below" else -score))
        return np.asarray(-np.square(score) / 2 - np.log(spread) - log(2 * pi) / 2 - stretch)


def log_density_slopes(family: str, censoring: str, numbers: list[float]) -> list[float]:
    """Of `log_density` in each of its arguments and then each measured value, as `numbers` lists them."""
    if family == "circular":
        x, y, cep, measured_x, measured_y = numbers
        pull = 2 * log(2) / cep**2
        across, up = pull * (measured_x - x), pull * (measured_y - y)
        return [across, up, ((across**2 + up**2) / pull - 2) / cep, -across, -up]
    centre, spread, value = numbers
    if family == "lognormal":
        if value <= 0:
            return [0.0] * 3
        inner = log_density_slopes("normal", censoring, [log(each) for each in numbers])
        return [inner[0] / centre, inner[1] / spread, (inner[2] - (not censoring)) / value]
    score = (value - centre) / spread
    in_score = -score
    if censoring:
        tail = float(log_density("normal", censoring, [0, 1], [score]))
        in_score = exp(float(log_density("normal", "", [0, 1], [score])) - tail) * (
            1 if censoring == "below" else -1
        )
    return [-in_score / spread, (-in_score * score - (not censoring)) / spread, in_score / spread]
