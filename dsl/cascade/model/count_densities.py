"""The distributions of counts, one class for each. Any number may be an array."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from cascade.model.densities import Family
from cascade.model.gauss import Array
from cascade.model.roles import Role

# Up to here the logarithm of a factorial keeps seven decimals, and a tail is summed in a moment.
LARGEST_MEASURED_COUNT = 10**7
_COUNTS_IN_A_STEP = 16
# A term that is e⁻⁴⁰ of a sum is below its last bit.
_NEGLIGIBLE = -40


class CountFamily(Family):
    """'Above' and 'below' leave the count itself out."""

    noun = "probability"

    @abstractmethod
    def log_mass(self, arguments: Sequence[Any], counts: Any) -> Array:
        """Of whole numbers that are 0 or more."""

    @abstractmethod
    def mean(self, arguments: Sequence[Any]) -> Any: ...

    @np.errstate(all="ignore")
    def log_density(self, censoring: str, arguments: Sequence[Any], measured: Sequence[Any]) -> Array:
        count, *arguments = np.broadcast_arrays(np.asarray(measured[0], dtype=float), *arguments)
        if not censoring:
            return self._log_mass_or_nothing(arguments, count)
        # The tail that leads away from the mean is summed, and the other is what that leaves.
        first_above = count + 1 if censoring == "above" else count
        is_upper = first_above > self.mean(arguments)
        first, direction = np.where(is_upper, first_above, first_above - 1), np.where(is_upper, 1, -1)
        tail = self._log_tail(arguments, first, direction)
        return np.where(is_upper == (censoring == "above"), tail, np.log(-np.expm1(tail)))

    def _log_mass_or_nothing(self, arguments: Sequence[Any], counts: Array) -> Array:
        return np.where(counts < 0, -np.inf, self.log_mass(arguments, np.maximum(counts, 0)))

    def _log_tail(self, arguments: Sequence[Any], first: Array, direction: Array) -> Array:
        total = np.full(first.shape, -np.inf)
        steps = np.arange(_COUNTS_IN_A_STEP).reshape(-1, *[1] * first.ndim)
        while True:
            masses = self._log_mass_or_nothing(arguments, first + direction * steps)
            total = np.logaddexp(total, np.logaddexp.reduce(masses, axis=0))
            if not (masses[-1] > total + _NEGLIGIBLE).any():
                return np.asarray(total)
            steps = steps + _COUNTS_IN_A_STEP

    def is_sound(self, logs: Any, measured: Sequence[Any]) -> Any:
        return ~np.isnan(logs)

    def formula(self, algebra: Any, censoring: str, arguments: Sequence[Any], measured: Sequence[Any]) -> Any:
        if not censoring:
            return self.mass_formula(algebra, arguments, measured[0])
        index, last = algebra.Symbol("j"), measured[0] if censoring == "above" else measured[0] - 1
        below = algebra.Sum(self.mass_formula(algebra, arguments, index), (index, 0, last))
        return 1 - below if censoring == "above" else below

    @abstractmethod
    def mass_formula(self, algebra: Any, arguments: Sequence[Any], count: Any) -> Any: ...

    def likely_counts(self, arguments: Sequence[Any]) -> tuple[int, int]:
        """The least and the greatest that have any weight to speak of. Neither variance is above the mean."""
        means = np.atleast_1d(self.mean(arguments))
        reach = 8 * np.sqrt(means) + 12
        return max(0, math.floor((means - reach).min())), math.ceil((means + reach).max())


class Poisson(CountFamily):
    name = "poisson"
    arguments: ClassVar = {"mean": Role.MEAN_COUNT}

    def log_mass(self, arguments: Sequence[Any], counts: Any) -> Array:
        return np.asarray(_times_log(counts, arguments[0]) - arguments[0] - _log_factorial(counts))

    def mean(self, arguments: Sequence[Any]) -> Any:
        return arguments[0]

    def log_density_slopes(
        self, censoring: str, arguments: Sequence[float], measured: Sequence[float]
    ) -> list[float]:
        (mean,), (count,) = arguments, measured
        if not censoring:
            return [(count / mean if count else 0) - 1, 0]
        edge, sign = (count, 1) if censoring == "above" else (count - 1, -1)
        tail = self.log_density(censoring, arguments, measured)
        return [sign * _share(self.log_density("", arguments, [edge]), tail), 0]

    def mass_formula(self, algebra: Any, arguments: Sequence[Any], count: Any) -> Any:
        return arguments[0] ** count * algebra.exp(-arguments[0]) / algebra.factorial(count)

    def draws(self, arguments: Sequence[Any], random: "np.random.Generator", count: int) -> Array:
        return random.poisson(arguments[0], (1, count))


class Binomial(CountFamily):
    name = "binomial"
    arguments: ClassVar = {"rate": Role.RATE, "trials": Role.TRIALS}

    def log_mass(self, arguments: Sequence[Any], counts: Any) -> Array:
        rate, trials = arguments
        others = np.maximum(trials - counts, 0)
        ways = _log_factorial(trials) - _log_factorial(counts) - _log_factorial(others)
        logs = ways + _times_log(counts, rate) + np.where(others == 0, 0, others * np.log1p(-rate))
        return np.where(counts > trials, -np.inf, logs)

    def mean(self, arguments: Sequence[Any]) -> Any:
        return arguments[0] * arguments[1]

    def log_density_slopes(
        self, censoring: str, arguments: Sequence[float], measured: Sequence[float]
    ) -> list[float]:
        (rate, trials), (count,) = arguments, measured
        if not censoring:
            others = trials - count
            return [(count / rate if count else 0) - (others / (1 - rate) if others else 0), 0, 0]
        edge, sign = (count, 1) if censoring == "above" else (count - 1, -1)
        tail = self.log_density(censoring, arguments, measured)
        return [sign * trials * _share(self.log_density("", [rate, trials - 1], [edge]), tail), 0, 0]

    def mass_formula(self, algebra: Any, arguments: Sequence[Any], count: Any) -> Any:
        rate, trials = arguments
        return algebra.binomial(trials, count) * rate**count * (1 - rate) ** (trials - count)

    def draws(self, arguments: Sequence[Any], random: "np.random.Generator", count: int) -> Array:
        return random.binomial(np.asarray(arguments[1]).astype(int), arguments[0], (1, count))


def _share(log_part: Array, log_whole: Array) -> float:
    """A tail that holds nothing, as past the trials, does not move."""
    return 0.0 if log_whole == -math.inf else math.exp(log_part - log_whole)


def _times_log(count: Any, value: Any) -> Array:
    """With 0 × log 0 as 0."""
    return np.where(count == 0, 0, count * np.log(value))


def _log_factorial(counts: Any) -> Array:
    """A table's column has few different counts, and each is worked out once."""
    different, places = np.unique(counts, return_inverse=True)
    logs = np.array([math.lgamma(each + 1) if each >= 0 else math.nan for each in different.tolist()])
    return np.asarray(logs[places].reshape(np.shape(counts)))
