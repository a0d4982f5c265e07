"""Is the difference between the two kinds of response more than chance? The assessor is the unit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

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
    # Student's t, without the half second that `scipy.stats` takes to load.
    freedom, error = len(both) - 1, float(differences.std(ddof=1)) / math.sqrt(len(both))
    t, reach = plain.difference / error, float(special.stdtrit(freedom, (1 + CONFIDENCE) / 2)) * error
    interval = plain.difference - reach, plain.difference + reach
    return plain._replace(interval=interval, t=t, p=2 * float(special.stdtr(freedom, -abs(t))))
