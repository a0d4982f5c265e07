"""What the result rests on: the case without each item and each source, and items that add nothing or conflict."""

import math
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.beliefs import float_beliefs, log10_ratios
from cascade.inference.evaluation import Evaluation
from cascade.inference.gradients import Reverse
from cascade.inference.results import Belief, Ratio
from cascade.inference.variants import Variants

# In log10 Λ: a change of less than 5% does not show in two significant figures.
VISIBLE = 0.02
TWOFOLD = math.log10(2)


def change(before: Ratio, after: Ratio) -> float:
    if before.log10 == after.log10:
        return 0
    return math.inf if before.log10 is None or after.log10 is None else abs(before.log10 - after.log10)


class Omission(NamedTuple):
    """The case without one item, which is then unobserved, not deleted.

    Redundant: alone it would move a ratio twofold, yet leaving it out shows in none.
    Opposed: it visibly pulls the first ratio the other way from the rest.
    Surprising: under every hypothesis, the rest makes it less than half as probable as it would be alone.
    """

    belief: Belief
    is_redundant: bool
    is_opposed: bool
    is_surprising: bool

    def to_dict(self) -> dict[str, Any]:
        flags = {"redundant": self.is_redundant, "conflicts": self.is_opposed or self.is_surprising}
        return self.belief.to_dict() | flags


def _by_step(reverse: Reverse, logs: Array) -> Array:
    """Sums (cell, hypothesis) over each item's cells, as (hypothesis, item)."""
    steps = np.array([term.step for term in reverse.terms])
    sums: Array = np.logaddexp.reduceat(logs, reverse.starts[:-1])
    return sums[np.argsort(steps)[(steps == 0).sum() :]].T


@np.errstate(invalid="ignore")
def omissions(evaluation: Evaluation, reverse: Reverse) -> tuple[Omission, ...]:
    """In the order of the evidence, all from one reverse pass."""
    case, background = evaluation.case, evaluation.background
    without = _by_step(reverse, reverse.slopes)
    alone = _by_step(reverse, reverse.slopes_before + reverse.cells[:, None]) - background
    now = reverse.result[:, None]

    ratios, others = log10_ratios(now - background), log10_ratios(without - background)
    pull = np.where(ratios == others, 0, ratios - others)
    counts_alone = (np.abs(log10_ratios(alone)) >= TWOFOLD).any(axis=0)
    redundant: Any = counts_alone & (np.abs(pull) < VISIBLE).all(axis=0)
    opposed = (pull[0] * others[0] < 0) & (np.abs(pull[0]) >= VISIBLE) & (np.abs(others[0]) >= VISIBLE)
    surprising: Any = ~(now - without - alone >= -math.log(2)).any(axis=0)
    beliefs = float_beliefs(case, [item.label for item in case.evidence], without, background)
    return tuple(map(Omission, beliefs, redundant.tolist(), opposed.tolist(), surprising.tolist()))


def without_each_source(evaluation: Evaluation, items: tuple[Omission, ...]) -> tuple[Belief, ...]:
    """Without all that a source said or passed on. Each belief is labelled with the source."""
    case = evaluation.case
    steps = defaultdict(set)
    for step, item in enumerate(case.evidence, 1):
        for source in item.sources:
            steps[source].add(step)
    found = {source: items[min(own) - 1].belief._replace(label=source) for source, own in steps.items()}
    several = [source for source, own in steps.items() if len(own) > 1]
    width = min(evaluation.network.width, 256)
    for first in range(0, len(several), width):
        sources = several[first : first + width]
        present: dict[int, Array] = defaultdict(lambda: np.ones(width, dtype=bool))
        for column, source in enumerate(sources):
            for step in steps[source]:
                present[step][column] = False
        columns = Variants(case, width, {}, dict(present)).part(slice(len(sources)))
        weights = evaluation.network.log_weights(columns)
        found.update(zip(sources, float_beliefs(case, sources, weights, evaluation.background), strict=True))
    return tuple(found.values())
