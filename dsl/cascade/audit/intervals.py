"""95% intervals: of Λ as a function of the uncertain numbers, with their values weighted by the evidence.

Half the weight is from their posterior under each of the two hypotheses. Only these intervals are sampled.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cascade.audit.dependence import Dependence
from cascade.audit.pairs import in_file_order, span_for
from cascade.audit.proposals import Proposals
from cascade.audit.ranges import TAIL
from cascade.audit.sampling import Sampling
from cascade.audit.slopes import Entries
from cascade.diagnostics.messages import fault
from cascade.engine.arithmetic import Array
from cascade.inference.importance import flattened
from cascade.inference.outcomes import Outcomes
from cascade.inference.results import Pair
from cascade.inference.variants import Variants
from cascade.model.quantities import Number, uncertain_inputs_of

NUMBERS_IN_MEMORY = 2**22
# Draws times hypotheses. A dozen arrays of this size are held at once.
MOST_RESULTS = 10_000_000
# About a minute's work.
MOST_CELLS_DRAWN = 10**10
# Further hypotheses are served by the draws for these, which are the first two and those that differ most.
MOST_PROPOSALS = 8
# If fewer draws than this carry the weight, an interval would shrink towards a point.
FEWEST_THAT_COUNT = 200
# In a logarithm: what rounding leaves of an interval when no uncertain number reaches the result.
NO_WIDTH = 1e-9

Interval = tuple[float, float]


class Uncertainty(NamedTuple):
    """In log10 for the ratios, and as natural logs for the posteriors. None where nothing uncertain reaches one."""

    draws: int
    seed: int
    ratios: tuple[Interval | None, ...]
    posterior: tuple[Interval | None, ...] | None
    interval_error: float  # the larger standard error of the first interval's two ends, in log10
    is_rough: bool  # the weights rested on too few draws, and were flattened
    among_others: Mapping[Pair, Interval | None]  # where the first hypothesis is not one of the pair

    def between(self, pair: Pair) -> Interval | None:
        first, other = in_file_order(pair)
        found = self.among_others[Pair(first, other)] if first else self.ratios[other - 1]
        return found and span_for(pair, *found)


@np.errstate(all="ignore")
def intervals(dependence: Dependence, sampling: Sampling, *, with_slopes: bool) -> Uncertainty | None:
    """None if no uncertain number is in use, or there are no draws."""
    case = dependence.case
    numbers = [number for number in dependence.inputs if number.uncertainty and number in dependence.uses]
    if not (numbers and sampling.draws):
        return None
    sampling = sampling._replace(draws=min(sampling.draws, MOST_RESULTS // len(case.hypotheses)))
    if sampling.draws > (affordable := MOST_CELLS_DRAWN // dependence.cells_at_means):
        message = f"this model is too large to draw its uncertain numbers {sampling.draws:,} times"
        raise fault(numbers[0].span, message, f"ask for fewer: --draws {affordable}")
    outcomes, log_weights = _drawn(
        dependence, _proposals(dependence, numbers, with_slopes), numbers, sampling
    )
    weights, is_rough = np.zeros_like(log_weights), False
    for own, logs in zip(weights, log_weights, strict=True):
        if np.isfinite(logs).any():
            own[:], was_flattened = flattened(logs, min(FEWEST_THAT_COUNT, sampling.draws / 10))
            is_rough |= was_flattened
    ratios = [
        _Weighted(ratio, weights[0] + other)
        for ratio, other in zip(outcomes.ratios, weights[1:], strict=True)
    ]
    posterior = None
    if case.priors != "none":
        under_any = weights.sum(axis=0)
        posterior = tuple(_Weighted(logs, under_any).interval for logs in outcomes.posterior)
    among_others = {
        pair: _Weighted(outcomes.between([pair])[0], weights[list(pair)].sum(axis=0)).interval
        for pair in dependence.pairs
        if pair.first
    }
    return Uncertainty(
        *sampling, tuple(each.interval for each in ratios), posterior, ratios[0].error, is_rough, among_others
    )


def _proposals(dependence: Dependence, numbers: list[Number], with_slopes: bool) -> Proposals:
    evaluation = dependence.evaluation
    slopes = np.zeros((len(dependence.inputs), len(evaluation.hypotheses)))
    if with_slopes:
        slopes = np.nan_to_num(
            Entries(dependence, dependence.gradients.found).relative_slopes(), posinf=0, neginf=0
        )
    places = [dependence.position[number] for number in numbers]
    own = slopes[places]
    possible = np.flatnonzero(np.isfinite(evaluation.outcomes.weights[:, -1])).tolist()
    sizes = np.abs(own * dependence.values[places, None]).sum(axis=0)
    chosen = [*possible[:2], *sorted(possible[2:], key=lambda each: -round(sizes[each], 9))][:MOST_PROPOSALS]
    return Proposals(evaluation, dict(zip(numbers, own, strict=True)), chosen)


def _drawn(
    dependence: Dependence, proposals: Proposals, numbers: list[Number], sampling: Sampling
) -> tuple[Outcomes, Array]:
    """Also each draw's log weight under each hypothesis. One whose values are invalid together has none."""
    case, compiled = dependence.case, dependence.evaluation.compiled.at_means
    # Unlike numpy's newer generators, this one gives the same draws in every release, so a report can be verified.
    random = np.random.RandomState(np.random.MT19937(sampling.seed))
    gaps = [gap for gap in case.ratio_gaps if not set(numbers).isdisjoint(uncertain_inputs_of([gap]))]
    width, parts, log_weights = max(1, NUMBERS_IN_MEMORY // len(numbers)), [], []
    for first in range(0, sampling.draws, width):
        count = min(width, sampling.draws - first)
        values, log_proposal = proposals.draw(random, count)
        variants = Variants(case, count, values)
        parts.append(compiled.outcomes(variants))
        log_weights.append(parts[-1].weights + sum(map(variants.log, gaps)) - log_proposal)
    return Outcomes.joined(parts), np.nan_to_num(
        np.concatenate(log_weights, axis=1), nan=-np.inf, neginf=-np.inf
    )


class _Weighted:
    """Draws of one result, in rising order."""

    def __init__(self, values: Array, weights: Array) -> None:
        counted = np.flatnonzero((weights > 0) & ~np.isnan(values))
        order = counted[values[counted].argsort()]
        self._values, self._weights = values[order], weights[order] / weights[order].sum()
        self._below = self._weights.cumsum()

    def _index(self, share: float) -> int:
        return min(int(self._below.searchsorted(share)), len(self._values) - 1)

    def _at(self, share: float) -> float:
        return float(self._values[self._index(share)])

    @property
    def interval(self) -> Interval | None:
        if not len(self._values):
            return None
        low, high = self._at(TAIL), self._at(1 - TAIL)
        return (low, high) if high - low > NO_WIDTH else None

    @property
    def error(self) -> float:
        """From the standard error of the weight that falls below each end."""
        halves = []
        for share in (TAIL, 1 - TAIL) if self.interval else ():
            is_below = np.arange(len(self._values)) <= self._index(share)
            slip = math.sqrt(np.square(self._weights * (is_below - share)).sum())
            halves.append((self._at(share + slip) - self._at(share - slip)) / 2)
        return max((half for half in halves if math.isfinite(half)), default=0.0)
