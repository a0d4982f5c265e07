"""Where the case would stand without each item of evidence: all from one reverse pass."""

import numpy as np

from cascade.analysis.beliefs import float_beliefs
from cascade.analysis.evaluation import Evaluation
from cascade.analysis.results import Belief
from cascade.analysis.valuations import POINT_LOGARITHMS
from cascade.engine.arithmetic import LOGARITHMS
from cascade.engine.contraction import products_without_each


def without_each(evaluation: Evaluation) -> list[Belief]:
    """In the order of the evidence. An item that is left out is unobserved, not deleted."""
    case, network = evaluation.case, evaluation.network
    weights = np.empty((len(case.hypotheses), len(case.evidence) + 1))
    for group, stack, slope in zip(
        network.groups, network.stacks(POINT_LOGARITHMS), network.slopes, strict=True
    ):
        if group[-1].step:
            others = (products_without_each(stack, LOGARITHMS) + slope).reshape(len(group), -1, len(weights))
            weights[:, [term.step for term in group]] = LOGARITHMS.total(others, 1).T
    return float_beliefs(case, [item.label for item in case.evidence], weights[:, 1:], evaluation.background)
