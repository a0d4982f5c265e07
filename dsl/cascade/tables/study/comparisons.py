"""Is the difference between the two kinds of response more than chance? The assessor is the unit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.study.responses import LIKELIHOOD, POSTERIOR

CONFIDENCE = 0.95
# What the logarithms may leave of a difference that is really 0.
DUST = 1e-12


class Paired(NamedTuple):
    """Likelihoods less direct posteriors. Without any spread among the assessors there is no test."""

    assessors: int
    better: int
    difference: float
    interval: tuple[float, float] | None
    t: float | None
    p: float | None


def cell_means(scores: Array, codes: Sequence[Array]) -> tuple[Array, Array]:
    """The mean and the number of scores, with an axis for the levels in use of each code. nan in an empty cell."""
    dense = tuple(np.unique(each, return_inverse=True)[1] for each in codes)
    totals, counts = np.zeros((2, *(each.max() + 1 for each in dense)))
    np.add.at(totals, dense, scores)
    np.add.at(counts, dense, 1)
    return totals / np.where(counts, counts, np.nan), counts


def paired_comparison(scores: Array, assessors: Array, kinds: Array) -> Paired | None:
    """None unless two assessors gave both kinds."""
    means, _ = cell_means(scores, [assessors, kinds])
    both = means[~np.isnan(means).any(axis=1)]
    if min(both.shape) < 2:
        return None
    differences = both[:, LIKELIHOOD] - both[:, POSTERIOR]
    differences[np.abs(differences) < DUST] = 0
    plain = Paired(len(both), int((differences > 0).sum()), float(differences.mean()), None, None, None)
    if np.ptp(differences) < DUST:
        return plain
    from scipy.stats import ttest_1samp

    test = ttest_1samp(differences, 0)
    low, high = test.confidence_interval(CONFIDENCE)
    return plain._replace(interval=(float(low), float(high)), t=float(test.statistic), p=float(test.pvalue))
