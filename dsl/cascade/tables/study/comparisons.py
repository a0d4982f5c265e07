"""Is the difference between the two kinds of response more than chance? The assessor is the unit."""

import itertools
import warnings
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.study.responses import LIKELIHOOD, POSTERIOR

CONFIDENCE = 0.95
# statsmodels fits a dense regression with a column for every assessor and cell.
MOST_CELL_MEANS = 1500
_DUST = 1e-12


class Paired(NamedTuple):
    """Likelihoods less direct posteriors. Without any spread among the assessors there is no test."""

    assessors: int
    better: int
    difference: float
    interval: tuple[float, float] | None
    t: float | None
    p: float | None


class Effect(NamedTuple):
    """Tested against its own interaction with the assessors. `f` and `p` are None if that is 0."""

    factors: tuple[str, ...]
    df: int
    sum_of_squares: float
    error_df: int
    error_sum_of_squares: float
    f: float | None
    p: float | None


class Variance(NamedTuple):
    factors: tuple[str, ...]
    assessors: int
    between_assessors: float
    effects: tuple[Effect, ...]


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
    plain = Paired(len(both), int((differences > _DUST).sum()), float(differences.mean()), None, None, None)
    if np.ptp(differences) < _DUST:
        return plain
    from scipy.stats import ttest_1samp

    test = ttest_1samp(differences, 0)
    low, high = test.confidence_interval(CONFIDENCE)
    return plain._replace(interval=(float(low), float(high)), t=float(test.statistic), p=float(test.pvalue))


def analyses_of_variance(scores: Array, assessors: Array, factors: Mapping[str, Array]) -> list[Variance]:
    """Each has the first factor, if it varies, and as many others as are fully crossed with it and the assessors.

    A Latin square such as the paper's gives two: difficulty and the true hypothesis are not crossed in any one person.
    """
    levels = {name: len(np.unique(codes)) for name, codes in factors.items()}
    people = len(np.unique(assessors))

    def is_balanced(names: Sequence[str]) -> bool:
        if people < 2 or people * np.prod([levels[name] for name in names]) > MOST_CELL_MEANS:
            return False
        _, counts = cell_means(scores, [assessors, *(factors[name] for name in names)])
        return bool(counts.min() == counts.max())

    always = [name for name in list(factors)[:1] if levels[name] > 1]
    designs: list[list[str]] = []
    for name in list(factors)[1:]:
        if levels[name] > 1:
            if design := next((each for each in designs if is_balanced([*each, name])), None):
                design.append(name)
            elif is_balanced([*always, name]):
                designs.append([*always, name])
    if not designs and always and is_balanced(always):
        designs = [always]
    return [
        _analysis(cell_means(scores, [assessors, *map(factors.__getitem__, each)])[0], each)
        for each in designs
    ]


def _analysis(means: Array, names: Sequence[str]) -> Variance:
    import pandas as pd
    from statsmodels.stats.anova import AnovaRM

    # The library builds a formula from the columns' names, so it never sees the user's.
    axes = [f"axis{index}" for index in range(means.ndim)]
    frame = pd.DataFrame(np.indices(means.shape).reshape(means.ndim, -1).T, columns=axes).assign(
        score=means.ravel()
    )
    with warnings.catch_warnings(action="ignore"):  # of 0/0, where all assessors answer alike
        table = AnovaRM(frame, "score", axes[0], axes[1:]).fit().anova_table
    effects = []
    for size in range(1, means.ndim):
        for chosen in itertools.combinations(range(1, means.ndim), size):
            f, df, error_df, p = table.loc[":".join(axes[axis] for axis in chosen)].tolist()
            own, error = _sum_of_squares(means, chosen), _sum_of_squares(means, (0, *chosen))
            factors = tuple(names[axis - 1] for axis in chosen)
            test = (f, p) if error > _DUST else (None, None)
            effects.append(Effect(factors, int(df), own, int(error_df), error, *test))
    return Variance(tuple(names), len(means), _sum_of_squares(means, (0,)), tuple(effects))


def _sum_of_squares(means: Array, axes: Sequence[int]) -> float:
    """Table V prints them, and the library does not return them."""
    effect = means
    for axis in range(means.ndim):
        mean = effect.mean(axis=axis, keepdims=True)
        effect = effect - mean if axis in axes else mean
    return float((effect**2).mean() * means.size)
