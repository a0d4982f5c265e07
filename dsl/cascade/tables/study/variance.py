"""The analysis of variance of a repeated-measures design, one error stratum at a time.

Each combination of the factors that are crossed within every assessor has a stratum with an error term of its own.
An effect is tested in whichever stratum it falls. The interaction of a Latin square's two factors falls partly
between assessors and partly within them, and so this gives the Type VII analysis of Kaplan and Newman's Table V.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, special

from cascade.engine.arithmetic import Array
from cascade.tables.study.comparisons import DUST, cell_means

# Each factor doubles the number of effects, and the regressions are dense.
MOST_FACTORS = 6
MOST_ENTRIES = 2_000_000
# The design's entries are near 1, so anything this small is a 0 that was rounded.
_NEGLIGIBLE = 1e-8

Term = tuple[str, ...]


class Effect(NamedTuple):
    """`f` and `p` are None if the error is 0."""

    factors: Term
    part: str  # "between" or "within" for an interaction that a Latin square splits, or else ""
    stratum: Term
    df: int
    sum_of_squares: float
    error_df: int
    error_sum_of_squares: float
    f: float | None
    p: float | None


class Stratum(NamedTuple):
    """How assessors who were treated alike differ in the effect of `crossed`; if that is empty, in their means."""

    crossed: Term
    df: int
    sum_of_squares: float
    error_df: int
    error_sum_of_squares: float


class Variance(NamedTuple):
    factors: Term
    latin_squares: tuple[Term, ...]  # the two factors of each
    group_sizes: tuple[int, ...]  # of the assessors who were treated alike
    strata: tuple[Stratum, ...]  # the one between assessors first
    effects: tuple[Effect, ...]

    @property
    def is_type_vii(self) -> bool:
        """Two factors in one whole Latin square, and a third that is crossed with it in every assessor."""
        if len(self.factors) != 3 or len(self.latin_squares) != 1 or len(self.strata) != 4:
            return False
        df = {(effect.factors, effect.part): effect.df for effect in self.effects}
        square, rows = self.latin_squares[0], len(self.group_sizes)
        return df.get((square[:1], "")) == df.get((square, "between")) == rows - 1 and (
            df.get((square, "within"), 0) == (rows - 1) * (rows - 2)
        )

    def to_dict(self) -> dict[str, Any]:
        return self._asdict() | {
            "assessors": sum(self.group_sizes),
            "between_assessors": self.strata[0].sum_of_squares,
            "strata": [each._asdict() for each in self.strata],
            "effects": [each._asdict() for each in self.effects],
        }


class _Design(NamedTuple):
    crossed: Term
    means: Array  # (assessor, cell), with a cell for each combination of the crossed factors
    levels: dict[str, Array]  # of each factor, by (assessor, cell)
    latin_squares: tuple[Term, ...] = ()

    def size(self, factor: str) -> int:
        return int(self.levels[factor].max()) + 1


def analysis_of_variance(scores: Array, assessors: Array, factors: Mapping[str, Array]) -> Variance | None:
    """Of as many factors as the design can tell apart. None if it cannot have the first, which matters most."""
    codes = {name: np.unique(each, return_inverse=True)[1] for name, each in factors.items()}
    varying = {name: each for name, each in codes.items() if each.any()}
    if len(np.unique(assessors)) < 2:
        return None
    design = _crossed_design(scores, assessors, varying)
    best = _analysed(design)
    if best is None:
        return None
    main = next(iter(factors))
    # The rows of a Latin square are often named in a column too, which must not take the square's place.
    others = [name for name in varying if name not in design.crossed]
    others.sort(key=lambda name: (name != main, _is_between(assessors, varying[name])))
    for name in others:
        wider = _with_factor(design, name, varying, assessors)
        analysis = _analysed(wider) if wider else None
        if wider and analysis and _is_gain(best, analysis):
            design, best = wider, analysis
    if not best.effects or (main in varying and main not in best.factors):
        return None
    return best


def _crossed_design(scores: Array, assessors: Array, factors: Mapping[str, Array]) -> _Design:
    """Of the factors in each combination of which every assessor has the same number of runs."""
    crossed: dict[str, Array] = {}
    for name, codes in factors.items():
        wider = [*crossed.values(), codes]
        cells = math.prod(int(each.max()) + 1 for each in wider)
        if len(wider) <= MOST_FACTORS and cells <= len(scores) and cells**2 <= MOST_ENTRIES:
            _, counts = cell_means(scores, [assessors, *wider])
            if counts.min() == counts.max():
                crossed[name] = codes
    means, _ = cell_means(scores, [assessors, *crossed.values()])
    grids = np.indices(means.shape).reshape(means.ndim, len(means), -1)
    return _Design(tuple(crossed), means.reshape(len(means), -1), dict(zip(crossed, grids[1:], strict=True)))


def _is_between(assessors: Array, codes: Array) -> bool:
    return _is_fixed_by(codes, [assessors])


def _is_fixed_by(codes: Array, others: Sequence[Array]) -> bool:
    means, _ = cell_means(codes, others)
    places = tuple(np.unique(each, return_inverse=True)[1] for each in others)
    return bool((means[places] == codes).all())


def _with_factor(
    design: _Design, name: str, factors: Mapping[str, Array], assessors: Array
) -> _Design | None:
    """None unless each assessor has just one of its levels, or has each with one level of a crossed factor."""
    codes, squares = factors[name], design.latin_squares
    if not _is_between(assessors, codes):
        partners = [
            other
            for other in design.crossed
            if _is_fixed_by(codes, [assessors, factors[other]])
            and _is_fixed_by(factors[other], [assessors, codes])
            and design.size(other) == codes.max() + 1
        ]
        if not partners:
            return None
        squares += ((partners[0], name),)
    levels, _ = cell_means(codes, [assessors, *(factors[each] for each in design.crossed)])
    own = levels.astype(int).reshape(design.means.shape)
    return design._replace(levels={**design.levels, name: own}, latin_squares=squares)


def _is_gain(before: Variance, after: Variance) -> bool:
    """Whether the last factor of `after` can be told from the others, and leaves something to test against."""

    def degrees(variance: Variance) -> Counter[Term]:
        found: Counter[Term] = Counter()
        for effect in variance.effects:
            found[effect.factors] += effect.df
        return found

    is_separate = degrees(before) <= degrees(after) and after.factors[-1:] in degrees(after)
    # Left out, a square's second factor would swell the error of its first. No test is better than that one.
    is_first_square = bool(after.latin_squares) and not before.latin_squares
    return is_separate and (is_first_square or all(each.error_df for each in after.strata))


def _subsets(names: Sequence[str]) -> Iterator[Term]:
    for size in range(len(names) + 1):
        yield from combinations(names, size)


def _contrasts(levels: int) -> Array:
    """(level, contrast), orthonormal."""
    contrasts: Array = linalg.helmert(levels).T
    return contrasts


def _analysed(design: _Design) -> Variance | None:
    """None if it is too large. Assessors who were treated alike share a row of the regression."""
    treatments = np.hstack([np.zeros((len(design.means), 1), dtype=int), *design.levels.values()])
    _, firsts, groups, sizes = np.unique(
        treatments, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    entries = len(sizes) * design.means.shape[1] * math.prod(map(design.size, design.levels))
    if len(design.levels) > MOST_FACTORS or entries > MOST_ENTRIES:
        return None
    columns = {term: _columns(design, term, firsts) for term in _subsets(list(design.levels))}
    strata, effects = [], []
    for crossed in _subsets(design.crossed):
        stratum, own = _in_stratum(design, crossed, columns, groups.ravel())
        strata.append(stratum)
        effects += own
    return Variance(
        tuple(design.levels), design.latin_squares, tuple(sizes.tolist()), tuple(strata), _with_parts(effects)
    )


def _columns(design: _Design, term: Term, assessors: Array) -> Array:
    """(assessor, cell, column) of the regression."""
    columns = np.ones((len(assessors), design.means.shape[1], 1))
    for factor in term:
        own = _contrasts(design.size(factor))[design.levels[factor][assessors]]
        columns = np.einsum("aci,acj->acij", columns, own).reshape(*own.shape[:2], -1)
    return columns


def _in_stratum(
    design: _Design, crossed: Term, columns: Mapping[Term, Array], groups: Array
) -> tuple[Stratum, list[Effect]]:
    """Each effect is adjusted for all that do not contain it (Type II), which matters only for unequal groups."""
    basis: Array = np.ones((1, 1))
    for factor in design.crossed:
        size = design.size(factor)
        basis = np.kron(basis, _contrasts(size) if factor in crossed else np.full((size, 1), size**-0.5))
    scores, sizes = design.means @ basis, np.bincount(groups)
    group_means = np.column_stack([np.bincount(groups, each) / sizes for each in scores.T])
    weights = np.sqrt(sizes)[:, None]
    response = (group_means * weights).ravel()
    projected = {
        term: (basis.T @ own * weights[:, None]).reshape(len(response), -1) for term, own in columns.items()
    }
    present = {term: own for term, own in projected.items() if np.abs(own).max() > _NEGLIGIBLE}

    rank, unexplained = _regression(response, list(present.values()))
    error_df = scores.size - rank
    error = unexplained + float(((scores - group_means[groups]) ** 2).sum())
    effects = []
    for term in filter(None, present):
        others = [own for other, own in present.items() if not set(term) <= set(other)]
        rank_without, without = _regression(response, others)
        rank_with, with_it = _regression(response, [*others, present[term]])
        if df := rank_with - rank_without:
            squares, f, p = max(0.0, without - with_it), None, None
            if error_df and error > DUST:
                f = (squares / df) / (error / error_df)
                p = float(special.fdtrc(df, error_df, f))
            effects.append(Effect(term, "", crossed, df, squares, error_df, error, f, p))
    if crossed:
        return Stratum(crossed, scores.size, float((scores**2).sum()), error_df, error), effects
    about_the_mean = float(((scores - scores.mean()) ** 2).sum())
    return Stratum(crossed, scores.size - 1, about_the_mean, error_df, error), effects


def _regression(response: Array, blocks: Sequence[Array]) -> tuple[int, float]:
    """The rank, and the residual sum of squares."""
    if not blocks:
        return 0, float(response @ response)
    span = linalg.orth(np.hstack(blocks), rcond=_NEGLIGIBLE)
    residuals = response - span @ (span.T @ response)
    return span.shape[1], float(residuals @ residuals)


def _with_parts(effects: Sequence[Effect]) -> tuple[Effect, ...]:
    """The first stratum that holds a split effect is the one in which it compares groups of assessors."""
    occurrences = Counter(effect.factors for effect in effects)
    seen, named = set(), []
    for effect in effects:
        if occurrences[effect.factors] > 1:
            effect = effect._replace(part="within" if effect.factors in seen else "between")
        seen.add(effect.factors)
        named.append(effect)
    return tuple(named)
