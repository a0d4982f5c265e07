"""A rate's estimated counts -> the estimate and the interval that are written for it."""

import math
from decimal import Context, Decimal
from fractions import Fraction

from cascade.model.distributions import Beta
from cascade.tables.fit.latent_classes import HALF

CONFIDENCE = 0.95
FEWEST_DIGITS = 3


def with_interval(yes: float, no: float, inflation: float) -> str:
    """The mean and the central range of Jeffreys's posterior, as the language has them for `45 of 50`.

    `yes` and `no` have the prior's ½ in them. `inflation` items are worth one whose truth is known.
    """
    # Doubt can take away what the table shows, but not the prior: no shape falls below its ½.
    shrinkage = min(inflation, min(yes, no) / HALF)
    rarer, commoner = sorted((yes / shrinkage, no / shrinkage))
    # Each figure is kept as its distance from the nearer of 0 and 1, so that rounding makes it neither.
    mean = rarer / (rarer + commoner)
    near, far = Beta(Fraction(rarer), Fraction(commoner)).central_range((1 - CONFIDENCE) / 2)
    # A narrow interval needs more digits, or its estimate would be rounded onto a limit.
    digits = max(FEWEST_DIGITS, 2 + math.floor(math.log10(mean)) - math.floor(math.log10(mean - near)))
    estimate, *limits = (_rounded(each, digits) for each in (mean, near, far))
    if yes > no:
        estimate, limits = 1 - estimate, [1 - each for each in reversed(limits)]
    return f"{estimate:f} ({CONFIDENCE:.0%} CI {limits[0]:f} to {limits[1]:f})"


def _rounded(share: float, digits: int) -> Decimal:
    smaller = Context(prec=digits).create_decimal_from_float(min(share, 1 - share))
    return 1 - smaller if share > 0.5 else smaller
