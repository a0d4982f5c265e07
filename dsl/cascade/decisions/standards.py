"""Whether a standard is met. `above` and `below` are strict."""

import math
from typing import Literal

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.floats import natural_log
from cascade.inference.outcomes import Outcomes
from cascade.inference.results import LN10, Belief
from cascade.model.declarations import Standard

# A margin this small, from floats, may really be 0.
ON_THE_EDGE = 1e-11

# It is not settled where the threshold lies within the error of the integration.
Verdict = Literal["met", "not met", "not settled"]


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
        if standard.rival is not None:
            others = [standard.rival]
        over = LOGARITHMS.total(weights[list(standard.of)], 0) + natural_log(1 - threshold)
        under = LOGARITHMS.total(weights[others], 0) + natural_log(threshold)
    return (over, under) if standard.is_above else (under, over)


def margin(standard: Standard, likelihoods: Array, priors: Array) -> Array:
    """Above ON_THE_EDGE where the standard is met; nan where the result is undefined."""
    with np.errstate(invalid="ignore"):
        result: Array = np.subtract(*sides(standard, likelihoods, priors))
    return result


def met_in(standard: Standard, outcomes: Outcomes) -> Array:
    """For each column."""
    error = (
        outcomes.odds_error
        if standard.against is None
        else outcomes.ratio_errors[standard.against - 1] * LN10
    )
    return _is_clear(margin(standard, outcomes.likelihoods, outcomes.priors), error)


def _is_clear(margins: Array, error: Array | float) -> Array:
    return margins > ON_THE_EDGE + error


def verdict_on(standard: Standard, belief: Belief) -> Verdict:
    """On the exact value where there is one. An undefined ratio meets no standard."""
    if standard.against is None:
        assert belief.posterior
        exact = belief.posterior.rational(*standard.of) if belief.posterior.exact else None
        margins = margin(standard, np.array(belief.posterior.logs)[:, None], np.zeros(1))
        error = belief.posterior.error
    else:
        ratio = belief.ratios[standard.against - 1]
        log_ratio = math.nan if ratio.log10 is None else ratio.log10 * LN10
        margins = margin(standard._replace(against=1), np.array([[log_ratio], [0]]), np.zeros(1))
        exact, error = ratio.exact, ratio.error * LN10
    if exact is not None:
        is_past = exact > standard.threshold if standard.is_above else exact < standard.threshold
        return "met" if is_past else "not met"
    if _is_clear(margins, error)[0]:
        return "met"
    return "not settled" if _is_clear(margins, -error)[0] else "not met"


def is_met(standard: Standard, belief: Belief) -> bool:
    return verdict_on(standard, belief) == "met"
