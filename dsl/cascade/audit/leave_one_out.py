"""What the result rests on: the case without each item and each source, and items that add nothing or conflict."""

import math
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np

from cascade.audit.pairs import rivals
from cascade.inference.compiled import Inquiry
from cascade.inference.evaluation import Evaluation
from cascade.inference.gradients import Gradients
from cascade.inference.integral import Estimate
from cascade.inference.outcomes import Outcomes
from cascade.inference.results import Belief, Ratio
from cascade.inference.variants import Variants

# In log10 Λ: a change of less than 5% does not show in two significant figures.
VISIBLE = 0.02
# Each is a column, with a mask for every item that any of them said.
SOURCES_IN_A_RUN = 256
TWOFOLD = math.log10(2)


def change(before: Ratio, after: Ratio) -> float:
    if before.log10 == after.log10:
        return 0
    return math.inf if before.log10 is None or after.log10 is None else abs(before.log10 - after.log10)


class Omission(NamedTuple):
    """The case without one item, which is then unobserved, not deleted.

    Redundant: alone it would move a ratio twofold, yet leaving it out shows in none.
    Opposed: it visibly pulls the first hypothesis's ratio against its strongest rival the other way from the result.
    Surprising: under every hypothesis, the rest makes it less than half as probable as it would be alone.
    """

    belief: Belief
    is_redundant: bool
    is_opposed: bool
    is_surprising: bool
    alone: tuple[float, ...]  # the natural logarithm of its own likelihood, under each hypothesis

    def to_dict(self) -> dict[str, Any]:
        flags = {"redundant": self.is_redundant, "conflicts": self.is_opposed or self.is_surprising}
        return self.belief.to_dict() | flags


@np.errstate(invalid="ignore")
def omissions(evaluation: Evaluation, estimate: Estimate[Gradients]) -> tuple[Omission, ...]:
    """In the order of the evidence, all from one reverse pass."""
    case, gradients, start = evaluation.case, estimate.found, evaluation.outcomes
    error = np.asarray(estimate.error)[:, :-1] if np.ndim(estimate.error) else 0.0
    without = start.with_weights(gradients.by_item(gradients.slopes), error)
    alone = start.with_weights(gradients.by_item(gradients.parts_alone))
    without, alone = _with_items_of_many_terms(evaluation, gradients, without, alone)
    now = start.with_weights(gradients.result[:, None])
    ratios, others = now.ratios, without.ratios
    pull = np.where(ratios == others, 0, ratios - others)
    counts_alone = (np.abs(alone.ratios) >= TWOFOLD).any(axis=0)
    redundant: Any = counts_alone & (np.abs(pull) < VISIBLE).all(axis=0)
    rival = rivals(evaluation.final)[0] - 1
    # Where the result favours neither side, both sides' items pull against the rest.
    result = ratios[rival] if abs(ratios[rival, 0]) >= VISIBLE else others[rival]
    opposed = (
        (pull[rival] * result < 0) & (np.abs(pull[rival]) >= VISIBLE) & (np.abs(others[rival]) >= VISIBLE)
    )
    surprising: Any = ~(now.weights - without.weights - alone.likelihoods >= -math.log(2)).any(axis=0)
    beliefs = without.beliefs(case, [item.label for item in case.evidence])
    flags = redundant.tolist(), opposed.tolist(), surprising.tolist()
    return tuple(map(Omission, beliefs, *flags, map(tuple, alone.likelihoods.T.tolist())))


def _with_items_of_many_terms(
    evaluation: Evaluation, gradients: Gradients, without: Outcomes, alone: Outcomes
) -> tuple[Outcomes, Outcomes]:
    """The reverse pass leaves out one term at a time, so these items take runs of their own."""
    counts = Counter(term.step for term in gradients.terms if term.step)
    if not (steps := sorted(step for step, count in counts.items() if count > 1)):
        return without, alone
    compiled, items = evaluation.compiled, np.array(steps) - 1
    present = {step: np.array(steps) != step for step in steps}
    found = compiled.outcomes(Variants(compiled.case, len(steps), present=present))
    singly = Outcomes.joined([compiled.outcomes(inquiry=Inquiry((step,))) for step in steps])

    def replaced(outcomes: Outcomes, own: Outcomes) -> Outcomes:
        arrays = [np.array(each) for each in outcomes]
        for array, columns in zip(arrays, own, strict=True):
            array[:, items] = columns
        return Outcomes(*arrays)

    return replaced(without, found), replaced(alone, singly)


def without_each_source(evaluation: Evaluation, items: tuple[Omission, ...]) -> tuple[Belief, ...]:
    """Without all that a source said or passed on. Each belief is labelled with the source."""
    case = evaluation.case
    steps = defaultdict(set)
    for step, item in enumerate(case.evidence, 1):
        for source in item.sources:
            steps[source].add(step)
    found = {source: items[min(own) - 1].belief.labelled(source) for source, own in steps.items()}
    several = [source for source, own in steps.items() if len(own) > 1]
    for first in range(0, len(several), SOURCES_IN_A_RUN):
        sources = several[first : first + SOURCES_IN_A_RUN]
        present = {step: np.ones(len(sources), dtype=bool) for source in sources for step in steps[source]}
        for column, source in enumerate(sources):
            for step in steps[source]:
                present[step][column] = False
        outcomes = evaluation.compiled.outcomes(Variants(case, len(sources), present=present))
        found.update(zip(sources, outcomes.beliefs(case, sources), strict=True))
    return tuple(found.values())
