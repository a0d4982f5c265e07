"""What the uncertain inputs do together: intervals from seeded draws, and the averaged Λ."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cascade.audit.dependence import Dependence
from cascade.audit.ranges import TAIL, counted_rows, draw, mean
from cascade.diagnostics.messages import fault
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.beliefs import float_beliefs, normalised
from cascade.inference.outcomes import Outcomes
from cascade.inference.results import LN10, Belief
from cascade.inference.variants import Variants
from cascade.model.quantities import Number

NUMBERS_IN_MEMORY = 2**22
MOST_CELLS_DRAWN = 10**10
Interval = tuple[float, float]


class Averaged(NamedTuple):
    """`error` is the standard error of the first log10 Λ, and is 0 where nothing had to be drawn."""

    belief: Belief
    error: float
    effective_draws: float


class Uncertainty(NamedTuple):
    """95% intervals: in log10 for the ratios (None for an undefined one), as natural logs for the posteriors."""

    draws: int
    seed: int
    ratios: tuple[Interval | None, ...]
    posterior: tuple[Interval | None, ...] | None
    interval_error: float  # the larger standard error of the first interval's two ends, in log10
    averaged: dict[int, Averaged]  # by step


def uncertainty(dependence: Dependence, draws: int, seed: int) -> Uncertainty | None:
    case = dependence.case
    uncertain = [number for number in dependence.inputs if number.uncertainty]
    if not uncertain or not draws:
        return None
    if draws > (affordable := MOST_CELLS_DRAWN // dependence.variants.cells):
        raise fault(
            uncertain[0].span,
            f"this model is too large to draw its uncertain numbers {draws:,} times",
            f"ask for fewer: --draws {affordable}",
        )
    last = len(case.evidence)
    outcomes = _drawn(dependence, uncertain, {}, draws, seed, last)
    ratios = np.sort(outcomes.ratios, axis=1)
    steps = {last, *(moment.step for moment in case.moments if case.standards)}
    return Uncertainty(
        draws=draws,
        seed=seed,
        ratios=tuple(map(_interval, ratios)),
        posterior=None
        if case.priors == "none"
        else tuple(map(_interval, np.sort(outcomes.posterior, axis=1))),
        interval_error=_interval_error(ratios[0]),
        averaged={step: _averaged(dependence, uncertain, draws, seed, step) for step in steps},
    )


def _drawn(
    dependence: Dependence,
    numbers: Sequence[Number],
    fixed: dict[Number, float],
    draws: int,
    seed: int,
    step: int,
) -> Outcomes:
    case, generator, parts = dependence.case, np.random.default_rng(seed), []
    width = max(1, NUMBERS_IN_MEMORY // max(1, len(numbers)))
    for first in range(0, draws, width):
        count = min(width, draws - first)
        values = {number: np.broadcast_to(value, count) for number, value in fixed.items()}
        later = dict.fromkeys(range(step + 1, len(case.evidence) + 1), np.zeros(count, dtype=bool))
        columns = Variants(case, count, values | draw(case, numbers, count, generator), later)
        for number, invalid in columns.faults:
            value = np.broadcast_to(columns.value(number), count)[invalid][0]
            raise fault(
                number.span,
                f"a draw of the uncertain numbers makes {number.role.meaning} {value:.4g}, "
                f"and it must be {number.role.domain.value}",
                "a draw is never clipped: use hard limits that keep this valid, as in 0.8 (0.7 to 0.9)",
            )
        parts.append(dependence.variants.outcomes(columns))
    return Outcomes.joined(parts)


def _at(ordered: Array, share: float) -> float:
    return float(ordered[min(max(math.ceil(share * len(ordered)) - 1, 0), len(ordered) - 1)])


def _interval(ordered: Array) -> Interval | None:
    return None if np.isnan(ordered[-1]) else (_at(ordered, TAIL), _at(ordered, 1 - TAIL))


def _interval_error(ordered: Array) -> float:
    """How many draws fall below a true quantile is binomial, which says how far its estimate can be off."""
    slip = math.sqrt(TAIL * (1 - TAIL) / len(ordered))
    halves = [(_at(ordered, share + slip) - _at(ordered, share - slip)) / 2 for share in (TAIL, 1 - TAIL)]
    return max((half for half in halves if math.isfinite(half)), default=0.0)


@np.errstate(invalid="ignore")
def _averaged(
    dependence: Dependence, uncertain: Sequence[Number], draws: int, seed: int, step: int
) -> Averaged:
    """The ratio of averaged likelihoods, never the average of ratios.

    An input that they are linear in averages to its mean exactly, so only the others are drawn. Drawing all
    would let the noise of a few hundred witnesses swamp the result.
    """
    case, rows = dependence.case, counted_rows(dependence.case)
    # Prior odds are divided by their sum, so the probabilities are not linear in them.
    in_odds = dependence.in_prior if case.priors == "odds" else {}
    is_linear = {
        number: number not in in_odds and all(map(dependence.is_multilinear, rows.get(number, [number])))
        for number in uncertain
    }
    repeated = [number for number in uncertain if not is_linear[number]]
    means = {number: mean(case, number) for number in uncertain if is_linear[number]}
    count = draws if repeated else 1
    weights, background, priors = _drawn(dependence, repeated, means, count, seed, step)

    averaged_priors = LOGARITHMS.total(priors if case.priors == "model" else normalised(priors), 1)[:, None]
    if case.priors != "model":
        # A hypothesis with a prior of 0 still has a likelihood.
        emphasis = np.where(np.isneginf(averaged_priors), 0, normalised(priors))
        weights, background = weights + emphasis, background + emphasis
    above, below = (LOGARITHMS.total(each, 1)[:, None] for each in (weights, background))
    (belief,) = float_beliefs(case, [""], above, below, averaged_priors)

    shares = np.nan_to_num(np.exp(weights - above))
    influence = (shares - np.exp(background - below))[:2]
    error = math.sqrt(np.square(influence[0] - influence[1]).sum()) / LN10 if repeated else 0.0
    effective_draws = 1 / np.square(shares[:2]).sum(axis=1).max(initial=1 / draws) if repeated else math.inf
    return Averaged(belief, error, effective_draws)
