"""Whether a standard is met: exactly for one belief, and as a margin in each of many columns."""

import math
from fractions import Fraction

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.results import Belief
from cascade.inference.valuations import natural_log
from cascade.model.case import Standard

# A margin this small, from floats, may really be 0; `above` and `below` are strict.
ON_THE_EDGE = 1e-11


def sides(standard: Standard, likelihoods: Array, priors: Array) -> tuple[Array, Array]:
    """Two logarithms, each linear in the likelihoods; the standard is met where the first is greater.

    The arguments are natural logarithms, as (hypothesis, column).
    """
    threshold = standard.threshold
    if standard.against is not None:
        over, under = likelihoods[0], likelihoods[standard.against] + natural_log(threshold)
    else:
        weights = likelihoods + priors
        others = [state for state in range(len(weights)) if state not in standard.of]
        over = LOGARITHMS.total(weights[list(standard.of)], 0) + natural_log(1 - threshold)
        under = LOGARITHMS.total(weights[others], 0) + natural_log(threshold)
    return (over, under) if standard.is_above else (under, over)


def margin(standard: Standard, likelihoods: Array, priors: Array) -> Array:
    """Above ON_THE_EDGE where the standard is met; nan where the result is undefined."""
    with np.errstate(invalid="ignore"):
        result: Array = np.subtract(*sides(standard, likelihoods, priors))
    return result


def is_met(standard: Standard, belief: Belief) -> bool:
    """An undefined ratio meets no standard."""
    threshold = standard.threshold
    if standard.against is not None:
        ratio = belief.ratios[standard.against - 1]
        if ratio.rational is None:
            return standard.is_above and ratio.log10 == math.inf
        value, is_exact, scale = ratio.rational, ratio.exact is not None, threshold
    else:
        assert belief.posterior
        value, is_exact = belief.posterior.rational(*standard.of), belief.posterior.exact is not None
        scale = threshold * (1 - threshold)
    slack = 0 if is_exact else scale * Fraction(ON_THE_EDGE)
    return value > threshold + slack if standard.is_above else value < threshold - slack
