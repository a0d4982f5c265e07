"""Tipping points of inputs that the result is not linear in: a grid, and then finer ones around each change of sign."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from cascade.audit.dependence import Dependence
from cascade.audit.probing import probe
from cascade.audit.tipping import TOO_NEAR_AN_END, Crossing, targets
from cascade.decisions.standards import ON_THE_EDGE, margin
from cascade.engine.arithmetic import Array
from cascade.inference.floats import as_float
from cascade.inference.outcomes import Outcomes
from cascade.model.declarations import Standard
from cascade.model.quantities import Number

ROUNDS_OF_LOOKING = 3
MOST_ROUNDS = 12
_BETWEEN = np.linspace(0, 1, 17)[1:-1]


def _grid(valid: Sequence[float], now: float) -> Array:
    """Even steps, finer towards each end and around the present value."""
    (low, high), size = valid, abs(now) or 1
    near = now + size * np.outer([-1, 1], np.geomspace(1e-2, 1e2, 25)).ravel()
    if math.isfinite(high - low):
        towards_ends = 1 / (1 + np.exp([*np.linspace(-24, 24, 33), 30, 40, 60, 100, 200, 400]))
        spread = low + (high - low) * np.concatenate([np.linspace(0, 1, 49), towards_ends])
    else:
        reach = size * np.exp(np.linspace(-36, 36, 49))
        spread = np.concatenate([low + reach, high - reach, now + reach[24:], now - reach[24:], [low, high]])
    grid = np.unique([now, *near, *spread])
    chosen: Array = grid[(low <= grid) & (grid <= high) & np.isfinite(grid)]
    return chosen


class _Search:
    """What has been tried for one input: the values, and each target's margin at each."""

    def __init__(self, goals: Sequence[Standard]) -> None:
        self._goals = goals
        self._values, self._margins = np.empty(0), np.empty((len(goals), 0))

    def add(self, values: Array, outcomes: Outcomes) -> None:
        margins = np.array([margin(goal, outcomes.likelihoods, outcomes.priors) for goal in self._goals])
        rounding = 1e-14 * np.nan_to_num(np.abs(outcomes.weights), posinf=0).min(axis=0)
        margins[np.abs(margins) <= ON_THE_EDGE + rounding + np.minimum(outcomes.odds_error, 1e-7)] = 0
        self._values, order = np.unique(np.concatenate([self._values, values]), return_index=True)
        self._margins = np.concatenate([self._margins, margins], axis=1)[:, order]

    def _brackets(self) -> Iterator[tuple[Standard, Array, Array]]:
        for goal, margins in zip(self._goals, self._margins, strict=True):
            decided = np.flatnonzero(np.abs(margins) > 0)
            for index in np.flatnonzero(np.diff(margins[decided] > 0)):
                first, last = decided[index : index + 2]
                if not np.isnan(margins[first:last]).any():
                    yield goal, self._values[[first, last]], margins[[first, last]]

    def next_values(self, *, looking: bool) -> Array:
        """Closes in on each crossing. While `looking`, also on each dip that could hide two, and on invalid values."""
        spans = [
            ends
            for _, ends, margins in self._brackets()
            if looking or not abs(margins[1] - margins[0]) < 1e-6
        ]
        if looking:
            size = np.abs(self._margins)
            dips = size[:, 1:-1] * (1 + 1e-6) < np.minimum(size[:, :-2], size[:, 2:])
            dips &= np.sign(self._margins[:, :-2]) == np.sign(self._margins[:, 2:])
            spans += [self._values[[index, index + 2]] for index in np.flatnonzero(dips.any(axis=0))]
            edges = np.diff(np.isnan(self._margins), axis=1).any(axis=0)
            spans += [self._values[index : index + 2] for index in np.flatnonzero(edges)]
        return np.unique([low + (high - low) * _BETWEEN for low, high in spans])

    def crossings(self, valid: Sequence[float]) -> list[Crossing]:
        found = []
        for goal, (low, high), (first, last) in self._brackets():
            is_smooth = math.isfinite(last - first)
            value = low + (high - low) * (first / (first - last) if is_smooth else 0.5)
            is_at_an_end = not (is_smooth and abs(last - first) < 1e-3) or any(
                math.isclose(value, end, rel_tol=TOO_NEAR_AN_END) for end in valid
            )
            found.append(Crossing(goal, float(value), bool(last > 0), is_at_an_end))
        return found


@np.errstate(all="ignore")
def searched(dependence: Dependence, numbers: Sequence[Number]) -> dict[Number, list[Crossing]]:
    goals = targets(dependence.evaluation)
    searches = {number: _Search(goals) for number in numbers}
    trials = {number: _grid(dependence.valid_range(number), as_float(number.value)) for number in numbers}
    for turn in range(MOST_ROUNDS):
        trials = {number: values for number, values in trials.items() if len(values)}
        for number, outcomes in probe(dependence.compiled, trials).items():
            searches[number].add(trials[number], outcomes)
            trials[number] = searches[number].next_values(looking=turn < ROUNDS_OF_LOOKING)
    return {number: search.crossings(dependence.valid_range(number)) for number, search in searches.items()}
