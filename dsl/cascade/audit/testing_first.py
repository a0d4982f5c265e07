"""Whether to ask an open question before acting, and between which probabilities that is best."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from cascade.audit.bisection import narrowed
from cascade.audit.value_of_information import cost_of, expected_gain, payoffs_by_answer, split_by_answer
from cascade.decisions.actions import Stretch
from cascade.engine.arithmetic import Array
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import Probabilities
from cascade.model.declarations import Question

# The rounds narrow a step of the grid to 1e-14.
POINTS, ROUNDS = 101, 10
# As a share of the largest payoff: a smaller gain is rounding.
NO_GAIN = 1e-9


class TestFirst(NamedTuple):
    """`gain` is over the best action, after the cost. The first hypothesis's probability is `between` these where
    that is above 0: with two actions, the test threshold and the treatment threshold.
    """

    question: Question
    gain: float
    between: tuple[tuple[float, float], ...]

    @property
    def is_best(self) -> bool:
        return self.gain > 0

    def to_dict(self) -> dict[str, Any]:
        return {
            "label": self.question.label,
            "question": self.question.wording,
            "net_gain": self.gain,
            "best": self.is_best,
            "best_between": [{"from": low, "to": high} for low, high in self.between],
        }


def best_test(
    evaluation: Evaluation, step: int, posterior: Probabilities, stretches: tuple[Stretch, ...]
) -> TestFirst | None:
    """Of the open questions, the one that gains most on the evidence up to `step`."""
    chances, tables = np.exp(posterior.logs), {}
    for place, question in enumerate(evaluation.case.questions):
        inquiry, split = split_by_answer(evaluation, question, step)
        if split is not None:
            tables[place] = payoffs_by_answer(evaluation, inquiry, split)
    if not tables:
        return None

    def net_gain(place: int, chances: Array) -> Array:
        gain = expected_gain(tables[place], chances) - cost_of(evaluation.case.questions[place])
        return np.where(np.abs(gain) <= NO_GAIN * np.abs(tables[place]).sum(axis=2).max(), 0, gain)

    gains = {place: float(net_gain(place, chances[:, None])[0]) for place in tables}
    best = max(gains, key=lambda place: round(gains[place], 9))
    between: tuple[tuple[float, float], ...] = ()
    if chances[0] > 0 and (rest := chances[1:].sum()) > 0:
        between = _where_positive(
            lambda firsts: net_gain(best, np.vstack([firsts, np.outer(chances[1:] / rest, 1 - firsts)])),
            [float(each.low) for each in stretches],
        )
    return TestFirst(evaluation.case.questions[best], gains[best], between)


def _where_positive(gain: Callable[[Array], Array], switches: list[float]) -> tuple[tuple[float, float], ...]:
    """The gain peaks where the best action switches, so no stretch of it lies between the points that are tried."""
    grid = np.unique([*np.linspace(0, 1, POINTS), *switches])
    is_positive = gain(grid) > 0
    changes = np.flatnonzero(np.diff(is_positive))

    def is_past(trials: Array) -> Array:
        return np.asarray((gain(trials.ravel()) > 0).reshape(trials.shape) != is_positive[changes])

    edges = narrowed(is_past, grid[changes], grid[changes + 1], ROUNDS)[0].round(11).tolist()
    if is_positive[0]:
        edges.insert(0, 0.0)
    if is_positive[-1]:
        edges.append(1.0)
    return tuple(zip(edges[::2], edges[1::2], strict=True))
