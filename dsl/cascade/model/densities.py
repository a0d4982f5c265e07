"""The distributions of measurements, one class for each. Any number may be an array."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from cascade.model.gauss import Array
from cascade.model.roles import Role

# Past this, a float's logarithm leaves fewer than six digits for the rest of the evidence.
FURTHEST_LOG_DENSITY = 1e10
_LOG_ROOT_2PI = math.log(2 * math.pi) / 2
_erfc = np.vectorize(math.erfc, otypes=[float])


class Family(ABC):
    """`censoring` is "above", "below" or nothing. With it, a density is the probability of that side."""

    name: str
    arguments: ClassVar[dict[str, Role]]
    dimensions = 1
    noun = "density"

    @abstractmethod
    def log_density(self, censoring: str, arguments: Sequence[Any], measured: Sequence[Any]) -> Array: ...

    @abstractmethod
    def log_density_slopes(
        self, censoring: str, arguments: Sequence[float], measured: Sequence[float]
    ) -> list[float]:
        """In each argument, and then in each measured value."""

    @abstractmethod
    def formula(self, algebra: Any, censoring: str, arguments: Sequence[Any], measured: Sequence[Any]) -> Any:
        """The textbook form, in sympy as `algebra`. It is written apart from the logarithm, to check that."""

    @abstractmethod
    def draws(self, arguments: Sequence[Any], random: "np.random.Generator", count: int) -> Array:
        """As (dimension, draw)."""

    def excludes(self, measured: Sequence[Any]) -> Any:
        """Whether no arguments could give this measurement."""
        return False

    def is_sound(self, logs: Any, measured: Sequence[Any]) -> Any:
        """Whether floats can be trusted with these values of `log_density`."""
        return (np.abs(logs) < FURTHEST_LOG_DENSITY) | self.excludes(measured)


class ContinuousFamily(Family):
    """The spread is the last of its arguments."""

    @abstractmethod
    def at_scores(self, arguments: Sequence[Any], scores: Array) -> Array:
        """The measurements at standard normal scores. Both are (dimension, point)."""

    def draws(self, arguments: Sequence[Any], random: "np.random.Generator", count: int) -> Array:
        return self.at_scores(arguments, random.standard_normal((self.dimensions, count)))

    def grain(self, arguments: Sequence[Any], values: Array) -> Any:
        """About how far apart two measurements near `values` have to be to count differently."""
        return arguments[-1]

    def scores(self, count: int) -> tuple[Array, Array]:
        """About `count` evenly spaced scores, tails included, as (dimension, point), and their log weights."""
        scores = _reach(count) * ((2 * np.arange(count) + 1) / count - 1)
        return scores[None], -np.square(scores) / 2


class Normal(ContinuousFamily):
    name = "normal"
    arguments: ClassVar = {"mean": Role.MEAN, "sd": Role.SD}

    @np.errstate(all="ignore")
    def log_density(self, censoring: str, arguments: Sequence[Any], measured: Sequence[Any]) -> Array:
        mean, sd = arguments
        score = (measured[0] - mean) / sd
        if censoring:
            return _log_lower_tail(np.asarray(score if censoring == "below" else -score))
        return np.asarray(-np.square(score) / 2 - np.log(sd) - _LOG_ROOT_2PI)

    def log_density_slopes(
        self, censoring: str, arguments: Sequence[float], measured: Sequence[float]
    ) -> list[float]:
        mean, sd = arguments
        score = (measured[0] - mean) / sd
        if not censoring:
            return [score / sd, (score**2 - 1) / sd, -score / sd]
        standard = Normal().log_density
        hazard = math.exp(standard("", [0, 1], [score]) - standard(censoring, [0, 1], [score]))
        in_score = hazard if censoring == "below" else -hazard
        return [-in_score / sd, -in_score * score / sd, in_score / sd]

    def formula(self, algebra: Any, censoring: str, arguments: Sequence[Any], measured: Sequence[Any]) -> Any:
        mean, sd = arguments
        score = (measured[0] - mean) / sd
        if censoring:
            return algebra.erfc((score if censoring == "above" else -score) / algebra.sqrt(2)) / 2
        return algebra.exp(-(score**2) / 2) / (sd * algebra.sqrt(2 * algebra.pi))

    def at_scores(self, arguments: Sequence[Any], scores: Array) -> Array:
        return np.asarray(arguments[0] + arguments[1] * scores)


class LogNormal(ContinuousFamily):
    """Its logarithm is normal, with the standard deviation ln `factor`."""

    name = "lognormal"
    arguments: ClassVar = {"median": Role.MEDIAN, "factor": Role.FACTOR}

    @np.errstate(all="ignore")
    def log_density(self, censoring: str, arguments: Sequence[Any], measured: Sequence[Any]) -> Array:
        value = np.log(np.maximum(measured[0], 0))
        logs = Normal().log_density(censoring, [np.log(each) for each in arguments], [value])
        return logs if censoring else np.asarray(logs - np.where(np.isfinite(value), value, 0))

    def log_density_slopes(
        self, censoring: str, arguments: Sequence[float], measured: Sequence[float]
    ) -> list[float]:
        if self.excludes(measured):
            return [0.0] * 3
        (median, factor), (value,) = arguments, measured
        inner = Normal().log_density_slopes(
            censoring, [math.log(median), math.log(factor)], [math.log(value)]
        )
        stretch = 0 if censoring else 1
        return [inner[0] / median, inner[1] / factor, (inner[2] - stretch) / value]

    def formula(self, algebra: Any, censoring: str, arguments: Sequence[Any], measured: Sequence[Any]) -> Any:
        logs = [algebra.log(each) for each in arguments]
        of_logarithm = Normal().formula(algebra, censoring, logs, [algebra.log(measured[0])])
        return of_logarithm if censoring else of_logarithm / measured[0]

    def at_scores(self, arguments: Sequence[Any], scores: Array) -> Array:
        return np.asarray(arguments[0] * arguments[1] ** scores)

    def grain(self, arguments: Sequence[Any], values: Array) -> Any:
        return values * np.log(arguments[1])

    def excludes(self, measured: Sequence[Any]) -> Any:
        return measured[0] <= 0


class Circular(ContinuousFamily):
    """A bivariate normal with half its weight within `cep` of the centre."""

    name = "circular"
    arguments: ClassVar = {"x": Role.CENTRE_X, "y": Role.CENTRE_Y, "cep": Role.CEP}
    dimensions = 2

    @np.errstate(all="ignore")
    def log_density(self, censoring: str, arguments: Sequence[Any], measured: Sequence[Any]) -> Array:
        x, y, cep = arguments
        variance = np.square(cep) / (2 * math.log(2))
        distance = np.square(measured[0] - x) + np.square(measured[1] - y)
        return np.asarray(-distance / (2 * variance) - np.log(2 * math.pi * variance))

    def log_density_slopes(
        self, censoring: str, arguments: Sequence[float], measured: Sequence[float]
    ) -> list[float]:
        x, y, cep = arguments
        precision = 2 * math.log(2) / cep**2
        across, up = precision * (measured[0] - x), precision * (measured[1] - y)
        return [across, up, ((across**2 + up**2) / precision - 2) / cep, -across, -up]

    def formula(self, algebra: Any, censoring: str, arguments: Sequence[Any], measured: Sequence[Any]) -> Any:
        x, y, cep = arguments
        distance = (measured[0] - x) ** 2 + (measured[1] - y) ** 2
        return algebra.log(2) / (algebra.pi * cep**2) * 2 ** (-distance / cep**2)

    def at_scores(self, arguments: Sequence[Any], scores: Array) -> Array:
        sd = self.grain(arguments, scores)
        return np.array([arguments[0] + sd * scores[0], arguments[1] + sd * scores[1]])

    def grain(self, arguments: Sequence[Any], values: Array) -> Any:
        return arguments[-1] / math.sqrt(2 * math.log(2))

    def scores(self, count: int) -> tuple[Array, Array]:
        """A sunflower spiral, with twice as many points as a line would have."""
        radii = _reach(math.isqrt(count)) * np.sqrt((np.arange(2 * count) + 0.5) / (2 * count))
        angles = np.arange(2 * count) * math.pi * (3 - math.sqrt(5))
        return np.array([radii * np.cos(angles), radii * np.sin(angles)]), -np.square(radii) / 2


def _reach(count: int) -> float:
    """In standard deviations. A few points have to stay nearer the middle."""
    return min(6.5, 2.5 + math.sqrt(count) / 2)


def _log_lower_tail(scores: Array) -> Array:
    """log Φ. Past −30, where `erfc` is about to underflow, by the asymptotic series of Mills's ratio."""
    tails = _erfc(np.abs(scores) / math.sqrt(2)) / 2
    inverse = 1 / np.square(scores)
    series = np.polynomial.polynomial.polyval(inverse, [1, -1, 3, -15, 105, -945, 10395])
    far = -np.square(scores) / 2 - np.log(-scores) - _LOG_ROOT_2PI + np.log(series)
    return np.where(scores > 0, np.log1p(-tails), np.where(scores < -30, far, np.log(tails)))
