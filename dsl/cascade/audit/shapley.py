"""Shapley's split of a gap among the points that make it: each one's effect, averaged over every order of them.

So the parts add up, and do not depend on the order in which the points are written.
"""

import math
from collections.abc import Callable

import numpy as np

from cascade.engine.arithmetic import Array

# Up to this many points every mixture is tried: 4,096 of them.
MOST_EXACT = 12
SAMPLED_COLUMNS = 40_000

# Takes (point, column), true where the point is conceded. Gives (…, column), with any axes for several results.
Values = Callable[[Array], Array]


def exact_parts(values: Values, count: int) -> Array:
    """As (…, point)."""
    subsets = np.arange(2**count)
    conceded = (subsets >> np.arange(count)[:, None] & 1).astype(bool)
    found, sizes = values(conceded), conceded.sum(axis=0)
    orders = np.array([1 / (count * math.comb(count - 1, size)) for size in range(count)])
    parts = np.empty((*found.shape[:-1], count))
    for bit, chosen in enumerate(conceded):
        before = subsets[~chosen]
        parts[..., bit] = (found[..., before | 1 << bit] - found[..., before]) @ orders[sizes[before]]
    return parts


def usual_pairs(count: int) -> int:
    return max(2, SAMPLED_COLUMNS // (2 * count + 2))


def sampled_parts(values: Values, count: int, pairs: int, seed: int) -> tuple[Array, float]:
    """Over `pairs` of a random order and its reverse. Also gives the largest standard error of a part."""
    generator = np.random.RandomState(np.random.MT19937(seed))
    ranks = generator.random_sample((pairs, count)).argsort(axis=1)
    ranks = np.concatenate([ranks, count - 1 - ranks])
    found = values((ranks.T[..., None] < np.arange(count + 1)).reshape(count, -1))
    results = found.shape[:-1]
    steps = np.diff(found.reshape(*results, 2 * pairs, -1))
    effects = np.take_along_axis(steps, np.broadcast_to(ranks, steps.shape), axis=-1)
    effects = effects.reshape(*results, 2, pairs, count).mean(axis=-3)
    errors = effects.std(axis=-2, ddof=1) / math.sqrt(pairs)
    return effects.mean(axis=-2), float(np.fmax.reduce(errors, axis=None))
