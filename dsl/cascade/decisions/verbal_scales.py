"""The verbal scales. A band is decided on the exact value, and an edge as a rule belongs to the weaker band."""

import math
from fractions import Fraction
from typing import NamedTuple

from cascade.inference.results import Ratio
from cascade.model.declarations import VerbalScale


class Band(NamedTuple):
    name: str
    up_to: int | Fraction | None
    has_its_edge: bool = True

    def reaches(self, value: Fraction | None, slack: Fraction | int) -> bool:
        """A value of None is infinite."""
        if self.up_to is None or value is None:
            return self.up_to is None
        return value <= self.up_to * slack if self.has_its_edge else value * slack < self.up_to


SCALES = {
    "enfsi": (
        Band("neither", 2, has_its_edge=False),  # the guideline's "weak" is from 2 to 10
        Band("weak", 10),
        Band("moderate", 100),
        Band("moderately strong", 1_000),
        Band("strong", 10_000),
        Band("very strong", 1_000_000),
        Band("extremely strong", None),
    ),
    "clinical": (
        Band("none", 1),
        Band("minimal", 2),
        Band("small", 5),
        Band("moderate", 10),
        Band("large", None),
    ),
    "none": (),
}


def bands_of(scale: VerbalScale) -> tuple[Band, ...]:
    """An author's own bands come after one without a name, for the ratios that reach none of them."""
    if isinstance(scale, str):
        return SCALES[scale]
    names, edges = zip(*scale, strict=True)
    return tuple(map(Band, ("", *names), (*edges, None)))


# Without an exact value, a ratio this close to an edge may be on it.
_FLOAT_EDGE = 1 + Fraction(1, 10**10)


# In log10: a ratio this near an edge, with an error as large, is taken to be on it.
_SAME = 1e-7


class Strength(NamedTuple):
    """Λ turned so that it is at least 1. `favours` is 1 for the first hypothesis, -1 for the other, or 0."""

    ratio: Ratio
    favours: int

    def band(self, scale: VerbalScale) -> Band | None:
        """Of a range, that of its weaker end."""
        value = self.ratio.ends[0].rational if self.ratio.is_range else self.ratio.rational
        slack = _FLOAT_EDGE + Fraction(3 * min(self.ratio.error, _SAME)) if self.ratio.exact is None else 1
        fitting = (band for band in bands_of(scale) if band.reaches(value, slack))
        return None if self.ratio.log10 is None else next(fitting, None)


def favoured_side(ratio: Ratio) -> int:
    """1 for the first hypothesis, -1 for the other, or 0."""
    if ratio.exact is not None:
        above, below = ratio.exact.as_integer_ratio()
        if above == below:
            return 0
        return 1 if above > below else -1
    if ratio.log10 is None or abs(ratio.log10) < math.log10(_FLOAT_EDGE) + min(ratio.error, _SAME):
        return 0
    return 1 if ratio.log10 > 0 else -1


def strength(ratio: Ratio) -> Strength:
    side = favoured_side(ratio)
    if side >= 0 or ratio.log10 is None:
        return Strength(ratio, side)
    return Strength(
        Ratio(ratio.against, -ratio.log10, 1 / ratio.exact if ratio.exact else None, ratio.error), -1
    )
