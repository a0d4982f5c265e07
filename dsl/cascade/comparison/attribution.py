"""The gap between two ratios, split among the differences by Shapley's rule.

Where some mixture of the two cases has no ratio, the differences that need each other become one part.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cascade.audit.shapley import MOST_EXACT, exact_parts, sampled_parts, usual_pairs
from cascade.comparison.differences import Difference
from cascade.comparison.mixtures import InvalidMixtureError, Mixtures, Part
from cascade.comparison.ratios import LikeRatios
from cascade.engine.arithmetic import Array
from cascade.inference.results import MOST_ERROR

# About three seconds of assembling cases, counted in statements so that no result depends on the machine.
MOST_STATEMENTS = 60_000
# What a case costs besides its statements.
STATEMENTS_FOR_A_CASE = 60
# About as long again, in cells of tables, where uncertain numbers are integrated for each mixture.
MOST_CELLS = 300_000_000
# However large a case is, four changes are split exactly.
FEWEST_MIXTURES = 16
# In log10: how nearly the parts have to add up to the whole gap.
ADDS_UP = 1e-10
# Floats leave about this of a part that is really 0.
ROUNDING = 1e-12
SEED = 0


class Attribution(NamedTuple):
    """`log10` is (ratio, part), and nan where a part has no size. `error` is 0 if every order was tried."""

    parts: list[Part]
    log10: Array
    is_exact: bool = True
    error: float = 0.0


class _UnfaithfulError(Exception):
    """A mixture is not the case that it stands for: with no differences made, say, it is not the old one."""


def attribute(mixtures: Mixtures, ratios: LikeRatios) -> Attribution:
    if not ratios.new:
        return Attribution(
            [(each,) for each in mixtures.differences], np.empty((0, len(mixtures.differences)))
        )
    start, end = (np.array([each.log10 for each in side]) for side in (ratios.old, ratios.new))
    errors = np.array(
        [old.ratio.error + new.ratio.error for old, new in zip(ratios.old, ratios.new, strict=True)]
    )
    if len(mixtures.differences) > 1 and np.isfinite([start, end]).all():
        by_strands = _by_strands(mixtures.strands(), errors)
        # Integration can leave the strands a little short of the whole, and the parts have to add up.
        if by_strands and np.allclose(by_strands.log10.sum(axis=1), end - start, rtol=0, atol=ADDS_UP):
            return by_strands
    return _Splitter(mixtures, start, end, errors).attribution()


def _by_strands(strands: Sequence[Mixtures], errors: Array) -> Attribution | None:
    found = []
    for strand in strands:
        whole = [tuple(strand.differences)]
        start, end = (strand.one(whole, np.array([is_made])) for is_made in (False, True))
        if start is None or end is None:
            return None
        found.append(_Splitter(strand, start, end, errors, share=1 / len(strands)).attribution())
    if not found:
        return None
    return Attribution(
        [part for each in found for part in each.parts],
        np.hstack([each.log10 for each in found]),
        all(each.is_exact for each in found),
        max(each.error for each in found),
    )


def _bound_to_the_hypotheses(differences: Sequence[Difference]) -> Part:
    """Priors have to total 1, and nothing can name a hypothesis that is not there. That needs no search to find."""
    own = [each for each in differences if each.entry.sort in ("hypothesis", "compare")]
    of_one_case = {each.key for each in own if each.kind != "changed"}
    return tuple(
        each
        for each in differences
        if each in own or any(entry and entry.needs & of_one_case for entry in (each.old, each.new))
    )


def _tidied(log10: Array) -> Array:
    return np.where(np.abs(log10) < ROUNDING, 0.0, log10)


def _merged(parts: Sequence[Part], chosen: Sequence[int]) -> list[Part]:
    whole = tuple(each for index in chosen for each in parts[index])
    return [whole, *(part for index, part in enumerate(parts) if index not in chosen)]


class _Splitter:
    """`start` and `end` are in log10, for each ratio. It may spend a `share` of the work that is allowed."""

    def __init__(self, mixtures: Mixtures, start: Array, end: Array, errors: Array, share: float = 1) -> None:
        self._mixtures, self._start, self._end, self._share = mixtures, start, end, share
        self._is_finite = np.isfinite(start) & np.isfinite(end)
        # How far a mixture with none or all of the differences may be from the case that it stands for.
        self._leeway = 1e-7 + np.where(errors > 0, 3 * errors + MOST_ERROR, 0)
        with np.errstate(invalid="ignore"):
            self._gaps = end - start

    def attribution(self) -> Attribution:
        differences = self._mixtures.differences
        hypotheses = _bound_to_the_hypotheses(differences)
        parts: list[Part] = [(each,) for each in differences if each not in hypotheses]
        parts += [hypotheses] if hypotheses else []
        while len(parts) > 1:
            try:
                try:
                    return self._split(parts)
                except InvalidMixtureError as error:
                    parts = _merged(parts, self._needing_each_other(parts, error.made))
            except _UnfaithfulError:
                if not self._mixtures.uses_shortcuts:
                    parts = _merged(parts, range(len(parts)))
                self._mixtures.uses_shortcuts = False
        return Attribution(parts, _tidied(self._gaps[:, None].repeat(len(parts), axis=1)))

    def _split(self, parts: list[Part]) -> Attribution:
        count, finite = len(parts), self._is_finite
        log10, error = np.full((len(finite), count), np.nan), 0.0
        if not finite.all():
            log10[~finite] = self._decisive(parts)[~finite]
        pairs = self._pairs_of_orders(parts) if finite.any() else None

        def values(made: Array) -> Array:
            return self._finite_ratios(parts, made)

        if pairs:
            log10[finite], error = sampled_parts(values, count, pairs, SEED)
        elif finite.any():
            log10[finite] = exact_parts(values, count)
        return Attribution(parts, _tidied(log10), not pairs, error)

    def _pairs_of_orders(self, parts: Sequence[Part]) -> int | None:
        """None if every order can be afforded."""
        mixtures, count = self._mixtures, len(parts)
        apart = sum(not mixtures.is_in_columns(part) for part in parts)
        cost_of_a_case = mixtures.size + STATEMENTS_FOR_A_CASE
        most_cases = max(FEWEST_MIXTURES, int(self._share * MOST_STATEMENTS / cost_of_a_case))
        most_columns = max(FEWEST_MIXTURES, int(self._share * MOST_CELLS / mixtures.cells))
        affords_every_case = 2**apart <= most_cases
        if count <= MOST_EXACT and affords_every_case and 2**count <= most_columns:
            return None
        # Each of a pair's two orders costs a column for every part, and a case for every part that is apart.
        pairs = min(usual_pairs(count), most_columns // (2 * count))
        if not affords_every_case:
            pairs = min(pairs, most_cases // (2 * apart))
        return max(2, pairs)  # a standard error needs two

    def _finite_ratios(self, parts: Sequence[Part], made: Array) -> Array:
        found = self._ratios(parts, made)[self._is_finite]
        if (lacking := ~np.isfinite(found).all(axis=0)).any():
            raise InvalidMixtureError(made[:, lacking.argmax()])
        return found

    def _ratios(self, parts: Sequence[Part], made: Array) -> Array:
        """The ends are the two cases' own, so the parts add up whatever the integration has left."""
        try:
            found = self._mixtures.ratios(parts, made)
        except InvalidMixtureError as error:
            if error.made.all() or not error.made.any():
                raise _UnfaithfulError from None
            raise
        for own, columns in ((self._start, ~made.any(axis=0)), (self._end, made.all(axis=0))):
            if not np.isclose(found[:, columns].T, own, rtol=1e-9, atol=self._leeway, equal_nan=True).all():
                raise _UnfaithfulError
            found[:, columns] = own[:, None]
        return found

    def _decisive(self, parts: Sequence[Part]) -> Array:
        """An infinite gap goes to each part that alone would rule a hypothesis out, or alone keeps it ruled out."""
        alone = np.eye(len(parts), dtype=bool)
        with_it, without_it = np.hsplit(self._ratios(parts, np.hstack([alone, ~alone])), 2)
        with np.errstate(invalid="ignore"):
            gaps = self._gaps[:, None]
            is_decisive = (with_it - self._start[:, None] == gaps) | (self._end[:, None] - without_it == gaps)
        return np.where(is_decisive, gaps, math.nan)

    def _needing_each_other(self, parts: Sequence[Part], made: Array) -> list[int]:
        """Given an invalid mixture: the fewest made parts that spoil it, and the fewest others that would mend it."""

        def is_invalid(chosen: Array) -> bool:
            if chosen.all() or not chosen.any():
                return False
            found = self._mixtures.one(parts, chosen)
            return found is None or not np.isfinite(found[self._is_finite]).all()

        if not is_invalid(made):
            raise _UnfaithfulError
        spoiling = _fewest(made, is_invalid)
        mending = _fewest(~spoiling, lambda left_out: is_invalid(~left_out))
        return np.flatnonzero(spoiling | mending).tolist()


def _fewest(chosen: Array, holds: Callable[[Array], bool]) -> Array:
    """Delta debugging: drops ever smaller runs of the chosen, for as long as the rest still `holds`."""
    run = int(chosen.sum())
    while run > 1:
        run = (run + 1) // 2
        members = np.flatnonzero(chosen)
        for start in range(0, len(members), run):
            fewer = chosen.copy()
            fewer[members[start : start + run]] = False
            if holds(fewer):
                chosen = fewer
    return chosen
