"""Ratios and probabilities, exact where they can be, and their JSON."""

import math
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import repeat
from typing import Any, NamedTuple

from cascade.inference.floats import natural_log

SCHEMA = 1
MOST_DIGITS_SHOWN = 1000
_TOO_LONG_TO_SHOW = 10**MOST_DIGITS_SHOWN
LN10 = math.log(10)
# In log10: half a percent.
MOST_ERROR = math.log10(1.005)


def json_log(log10: float | None) -> float | str | None:
    if log10 is None or math.isnan(log10):
        return None
    return str(log10) if math.isinf(log10) else log10


def fraction_text(value: Fraction | None) -> str | None:
    if value is None or max(abs(value.numerator), value.denominator) >= _TOO_LONG_TO_SHOW:
        return None
    return str(value)


def from_log10(log10: float) -> Fraction:
    """A finite logarithm as a fraction, which unlike a float has no limit to its range."""
    exponent = max(-20_000, min(20_000, math.floor(log10)))
    above, below = (10 ** (log10 % 1)).as_integer_ratio()
    return Fraction(above * 10**exponent, below) if exponent > 0 else Fraction(above, below * 10**-exponent)


class Ratio(NamedTuple):
    """Λ for the first hypothesis against another. `log10` is None where both are ruled out.

    `exact` is None where Λ is infinite or undefined, rests on a density, or was too costly to find.
    `error` bounds what numerical integration may have done to `log10`. `at_estimates` is log10 Λ with every
    number at its written estimate, and nan where that is undefined; only a case's final ratios have it.
    """

    against: str
    log10: float | None
    exact: Fraction | None = None
    error: float = 0.0
    at_estimates: float | None = None

    @classmethod
    def of(cls, against: str, above: Fraction, below: Fraction) -> "Ratio":
        if not below:
            return cls(against, math.inf if above else None)
        exact = above / below
        return cls(against, natural_log(exact) / LN10, exact)

    @classmethod
    def in_floats(
        cls, against: Sequence[str], log10s: Sequence[float | None], errors: Sequence[float]
    ) -> "tuple[Ratio, ...]":
        """Many at once. A named tuple's own constructor would take a fifth of a query's time."""
        fields = zip(against, log10s, repeat(None), errors, repeat(None))
        return tuple(map(tuple.__new__, repeat(cls), fields))

    @property
    def value(self) -> float:
        """As a float: inf or 0.0 outside a float's range, nan where undefined."""
        if self.log10 is None:
            return math.nan
        if self.log10 > 308:
            return math.inf
        return 10**self.log10 if self.exact is None else float(self.exact)

    @property
    def is_range(self) -> bool:
        """Whether it could not be integrated closely enough to be given as one number."""
        return self.error > MOST_ERROR and self.log10 is not None and math.isfinite(self.log10)

    @property
    def ends(self) -> "tuple[Ratio, Ratio]":
        """The least and the greatest that it may be."""
        if self.log10 is None or math.isinf(self.log10) or not self.error:
            return self, self
        return Ratio(self.against, self.log10 - self.error), Ratio(self.against, self.log10 + self.error)

    @property
    def rational(self) -> Fraction | None:
        """The best finite value that is known, for comparing with a threshold."""
        if self.exact is not None or self.log10 is None or self.log10 == math.inf:
            return self.exact
        return Fraction(0) if self.log10 == -math.inf else from_log10(self.log10)

    def is_alike(self, other: "Ratio") -> bool:
        """As far as rounding and integration can tell."""
        if self.log10 is None or other.log10 is None or self.log10 == other.log10:
            return self.log10 == other.log10
        return abs(self.log10 - other.log10) <= 1e-9 + self.error + other.error

    def to_dict(self) -> dict[str, Any]:
        found = {
            "against": self.against,
            "log10": json_log(self.log10),
            "exact": fraction_text(self.exact),
            "error": json_log(self.error),
        }
        return found if self.at_estimates is None else found | {"at_estimates": json_log(self.at_estimates)}


class Probabilities(Mapping[str, float]):
    """Probabilities by name. `logs` are natural logarithms, which tell 1e-400 from 0.

    `error` bounds what numerical integration may have done to the logarithm of any odds.
    """

    __slots__ = ("_error", "_exact", "_logs", "_names", "_rationals")

    def __init__(
        self,
        names: tuple[str, ...],
        logs: tuple[float, ...],
        exact: tuple[Fraction, ...] | None = None,
        error: float = 0.0,
    ) -> None:
        self._names, self._logs, self._exact, self._error = names, logs, exact, error
        self._rationals = exact

    @classmethod
    def of(cls, names: tuple[str, ...], weights: list[Fraction]) -> "Probabilities":
        total = sum(weights)
        exact = tuple(weight / total for weight in weights)
        return cls(names, tuple(map(natural_log, exact)), exact)

    @property
    def error(self) -> float:
        return self._error

    @property
    def logs(self) -> tuple[float, ...]:
        return self._logs

    @property
    def exact(self) -> dict[str, Fraction] | None:
        return (self._exact and dict(zip(self._names, self._exact, strict=True))) or None

    @property
    def rationals(self) -> tuple[Fraction, ...]:
        if self._rationals is None:
            parts = [Fraction(0) if log == -math.inf else from_log10(log / LN10) for log in self._logs]
            total = sum(parts)
            self._rationals = tuple([part / total for part in parts])
        return self._rationals

    def rational(self, *states: int) -> Fraction:
        """The best value known for the states together; 0 or 1 only if it is exactly that."""
        return sum((self.rationals[state] for state in states), Fraction(0))

    def __getitem__(self, name: str) -> float:
        if name not in self._names:
            raise KeyError(name)
        index = self._names.index(name)
        return float(self._exact[index]) if self._exact else min(1.0, math.exp(self._logs[index]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return repr(dict(self))


class Pair(NamedTuple):
    """Two hypotheses, by their places in the file. Their ratio is for `first` against `other`."""

    first: int
    other: int

    @property
    def turned(self) -> "Pair":
        return Pair(self.other, self.first)


_ONE = Ratio("", 0.0, Fraction(1))


class Belief(NamedTuple):
    """Where some evidence leaves the hypotheses. `posterior` is None without priors."""

    label: str
    ratios: tuple[Ratio, ...]
    posterior: Probabilities | None
    # Natural logarithms. They still tell the others apart where the first hypothesis is ruled out.
    likelihoods: tuple[float, ...] = ()

    def labelled(self, label: str) -> "Belief":
        return Belief(label, self.ratios, self.posterior, self.likelihoods)

    def between(self, pair: Pair) -> Ratio:
        """Only a ratio for the first hypothesis has the name that it is `against`."""
        if pair.first == 0:
            return self.ratios[pair.other - 1]
        above = self.ratios[pair.other - 1] if pair.other else _ONE
        below = self.ratios[pair.first - 1]
        if above.exact and below.exact:
            return Ratio.of("", above.exact, below.exact)
        log10 = (self.likelihoods[pair.first] - self.likelihoods[pair.other]) / LN10
        exact = Fraction(0) if log10 == -math.inf else None
        return Ratio("", None if math.isnan(log10) else log10, exact, above.error + below.error)

    def to_dict(self) -> dict[str, Any]:
        return {
            "label": self.label,
            "ratios": [ratio.to_dict() for ratio in self.ratios],
            "posterior": None if self.posterior is None else dict(self.posterior),
        }
