"""The values of an input at which Λ crosses 1 or a standard flips, and how to solve for them where that is linear."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import compress
from typing import NamedTuple

import numpy as np

from cascade.audit.dependence import Dependence
from cascade.audit.pairs import MOST_PAIRS, ranking
from cascade.audit.slopes import Ends
from cascade.decisions.standards import ON_THE_EDGE, sides
from cascade.engine.arithmetic import Array
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import Belief
from cascade.model.case import Case
from cascade.model.declarations import Standard
from cascade.model.quantities import Number

# A float cannot tell a crossing this near to an end of the range from the end itself.
TOO_NEAR_AN_END = 1e-9


class Crossing(NamedTuple):
    """`holds_above`: just above `value` the standard is met, or the ratio is above 1.

    `is_at_an_end`: it is too near a limit of the input to tell apart, or the result is undefined there.
    `is_the_end`: it is that limit exactly.
    """

    target: Standard
    value: float
    holds_above: bool
    is_at_an_end: bool = False
    is_the_end: bool = False


def targets(evaluation: Evaluation) -> list[Standard]:
    """Λ = 1 against each alternative, and the leader's lead, as standards with no wording; then the file's own."""
    case = evaluation.case
    names = ["ratio 1", *(f"ratio 1 against {each.name}" for each in case.hypotheses[2:])]
    return [
        *(Standard(name, k, (), True, Fraction(1), "") for k, name in enumerate(names, 1)),
        *_leads(case, evaluation.final),
        *case.standards,
    ]


def _leads(case: Case, belief: Belief) -> Iterator[Standard]:
    """Without priors, the first hypothesis passes another where their ratio crosses 1: a target already."""
    leader, *others = ranking(belief)
    for rival in sorted(others[:MOST_PAIRS]) if len(others) > 1 else ():
        if belief.posterior or (leader and rival):
            text = (
                f"the leader changes: {case.hypotheses[rival].name} overtakes {case.hypotheses[leader].name}"
            )
            yield Standard(text, None, (leader,), True, Fraction(1, 2), "", rival=rival)


@np.errstate(all="ignore")
def solved(dependence: Dependence, solvable: Array, ends: Ends) -> Iterator[tuple[Number, Crossing]]:
    """For the inputs marked `solvable`. The margin is linear between the ends, so there is one crossing or none."""
    (low, high), numbers = dependence.valid[:, solvable], list(compress(dependence.inputs, solvable))
    likelihoods, priors = ends.likelihoods.swapaxes(0, 1), ends.priors.swapaxes(0, 1)
    is_possible = np.isfinite(likelihoods).any(axis=0)
    for target in targets(dependence.evaluation):
        # Each of these is (end, input).
        over, under = sides(target, likelihoods, priors)
        margins = np.where(np.abs(over - under) <= ON_THE_EDGE, 0, over - under)
        is_undefined = np.zeros(margins.shape, dtype=bool)
        if target.wording and target.against:
            # Where only a third hypothesis is left the ratio is undefined, and meets no standard.
            is_undefined = np.isneginf(over) & np.isneginf(under) & is_possible
            margins[is_undefined] = 0

        # A line that is a above 0 at one end and b below at the other crosses at odds of a to b along the way.
        log_distances = np.maximum(over, under) + np.log(-np.expm1(-np.abs(margins)))
        log_odds = log_distances[0] - log_distances[1]
        values = np.where(
            np.isinf(high), low + np.exp(log_odds), low + (high - low) / (1 + np.exp(-log_odds))
        )

        # A standard is strict, so it also flips where the margin only reaches 0.
        holds = margins > 0
        fails = (margins <= 0) if target.wording else (margins < 0)
        flips = (holds[0] & fails[1]) | (fails[0] & holds[1] & (low < high))
        flips &= np.isfinite(values) | np.isfinite(log_odds)
        from_an_end = np.minimum((values - low) / np.maximum(np.abs(low), 1e-290), 1 - values / high)
        is_too_near = ~(np.abs(from_an_end) > TOO_NEAR_AN_END) & np.isfinite(log_odds)
        is_at_an_end, is_the_end = is_too_near | is_undefined.any(axis=0), (margins == 0).any(axis=0)
        for index in np.flatnonzero(flips).tolist():
            crossing = Crossing(
                target,
                float(values[index]),
                holds_above=bool(holds[1, index]),
                is_at_an_end=bool(is_at_an_end[index]),
                is_the_end=bool(is_the_end[index]),
            )
            yield numbers[index], crossing
