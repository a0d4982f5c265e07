"""The distributions of measurements, as natural logarithms of floats."""

from math import log, pi
from typing import Any

import numpy as np

from cascade.engine.arithmetic import Array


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
