"""People's direct opinions against the calculation: how far each moved, and how far the evidence warranted."""

import math
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from cascade.inference.evaluation import Evaluation
from cascade.inference.results import Ratio
from cascade.model.declarations import Judgment

# What rounding can leave of a change in log odds that is really 0.
_DUST = 1e-10


class ChangeInOdds(NamedTuple):
    """In log10 odds on the first hypothesis. nan or infinite where a probability is 0."""

    against: str
    judged: float
    calculated: float

    @property
    def accuracy_ratio(self) -> float | None:
        return accuracy_ratio([self.judged], [self.calculated])


class ChangeOfMind(NamedTuple):
    """`changes` is empty for an opinion that is itself the starting point."""

    judgment: Judgment
    changes: tuple[ChangeInOdds, ...]


class Assessment(NamedTuple):
    assessor: str
    revisions: tuple[ChangeOfMind, ...]

    @property
    def changes(self) -> list[ChangeInOdds]:
        return [change for revision in self.revisions for change in revision.changes]

    @property
    def accuracy_ratio(self) -> float | None:
        changes = self.changes
        return accuracy_ratio([each.judged for each in changes], [each.calculated for each in changes])


def accuracy_ratio(judged: ArrayLike, calculated: ArrayLike) -> float | None:
    """Judged change in log odds over calculated change: below 1 is conservative. None if nothing can be compared.

    Several changes give the least-squares slope through the origin. A ratio of sums would be wild where the
    evidence cancels, and a mean of ratios where one item is nearly worthless.
    """
    theirs, ours = np.asarray(judged, dtype=float), np.asarray(calculated, dtype=float)
    usable = np.isfinite(theirs) & np.isfinite(ours) & (np.abs(ours) > _DUST)
    if not usable.any():
        return None
    return float(theirs[usable] @ ours[usable] / (ours[usable] @ ours[usable]))


def assessments(evaluation: Evaluation) -> list[Assessment]:
    """One for each assessor, in the order in which they first speak."""
    by_assessor = defaultdict(list)
    for judgment in evaluation.case.judgments:
        by_assessor[judgment.assessor.casefold()].append(judgment)
    return [Assessment(each[0].assessor, _revisions(evaluation, each)) for each in by_assessor.values()]


def _revisions(evaluation: Evaluation, judgments: Sequence[Judgment]) -> tuple[ChangeOfMind, ...]:
    others = evaluation.hypotheses[1:]
    priors = evaluation.start.posterior
    # Someone who gave no opinion before the evidence is taken to have started from the priors.
    before: tuple[int, Sequence[Fraction]] | None = None
    if priors and judgments[0].step:
        before = 0, [priors.rational(state) for state in range(len(priors))]
    revisions = []
    for judgment in judgments:
        changes: tuple[ChangeInOdds, ...] = ()
        if before:
            step, probabilities = before
            judged = _differences(_odds(others, judgment.probabilities), _odds(others, probabilities))
            calculated = _differences(evaluation.after(judgment.step).ratios, evaluation.after(step).ratios)
            changes = tuple(map(ChangeInOdds, others, judged, calculated))
        revisions.append(ChangeOfMind(judgment, changes))
        before = judgment.step, judgment.probabilities
    return tuple(revisions)


def _odds(others: Sequence[str], probabilities: Sequence[Fraction]) -> list[Ratio]:
    first, *rest = probabilities
    return [Ratio.of(other, first, each) for other, each in zip(others, rest, strict=True)]


def _differences(after: Sequence[Ratio], before: Sequence[Ratio]) -> list[float]:
    differences = [
        math.nan if new.log10 is None or old.log10 is None else new.log10 - old.log10
        for new, old in zip(after, before, strict=True)
    ]
    return [0.0 if abs(each) <= _DUST else each for each in differences]
