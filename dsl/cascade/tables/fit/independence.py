"""Schum and Kelly's Assumption 2, tested: given the truth, does one rater's answer tell nothing of another's?"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse, special

from cascade.engine.arithmetic import Array
from cascade.tables.fit.latent_classes import HALF, Solution, Tallies
from cascade.tables.fit.ratings import Ratings
from cascade.tables.fit.standard_errors import class_scores

LEVEL = 0.05
FEWEST_SHARED_ITEMS = 10
MOST_PAIRS = 500
MOST_PATTERNS = 20_000


class RaterAgreement(NamedTuple):
    """`z` is above 0 if they agree more than their rates explain."""

    raters: tuple[str, ...]  # two, or none for all the pairs together
    z: float
    p: float


class Unanimity(NamedTuple):
    """Items with three or more raters, all of whom gave this answer."""

    answer: str
    observed: int
    expected: float
    p: float


@dataclass(frozen=True)
class Independence:
    agreements: tuple[RaterAgreement, ...]
    unanimity: tuple[Unanimity, ...]

    @property
    def tests(self) -> int:
        return len(self.agreements) + len(self.unanimity)

    def is_significant(self, test: RaterAgreement | Unanimity) -> bool:
        """By Bonferroni's rule, so that LEVEL holds for the table as a whole."""
        return test.p * self.tests < LEVEL

    @cached_property
    def holds(self) -> bool | None:
        """True if no test rejects it, and None if nothing could be tested."""
        tests: list[RaterAgreement | Unanimity] = [*self.agreements, *self.unanimity]
        return not any(map(self.is_significant, tests)) if tests else None


def check_independence(
    ratings: Ratings, best: Solution, smoothed: Solution, covariance: Array | None
) -> Independence:
    """`covariance` is of the `smoothed` rates, where some truth is not known."""
    is_three_yes_no = ratings.offered.sum(axis=1).tolist() == [2, 2, 2]
    if is_three_yes_no and not ratings.is_verified.any() and ratings.looks.max() == 1:
        return Independence((), ())  # seven rates fit eight patterns exactly, whatever the raters do
    return Independence(_agreements(ratings, smoothed, covariance), _unanimity(ratings, best))


def _unanimity(ratings: Ratings, solution: Solution) -> tuple[Unanimity, ...]:
    looks = ratings.looks
    is_panel = (looks > 0).sum(axis=1) >= 3
    if not is_panel.any():
        return ()
    weights, tallies = ratings.weights * is_panel, solution.tallies
    chances = solution.membership if ratings.is_verified.all() else tallies.prevalence
    found = []
    for index in np.flatnonzero(ratings.offered.sum(axis=0) >= 3).tolist():
        is_unanimous = ratings.given[:, index :: ratings.shape[2]].sum(axis=1) == looks.sum(axis=1)
        with np.errstate(divide="ignore"):
            each = (np.exp(looks @ np.log(tallies.rates[:, :, index].T)) * chances).sum(axis=1)
        observed, expected, total = int(weights @ is_unanimous), float(weights @ each), weights.sum()
        # The binomial's upper tail. Fitted rates lean toward the data, so it errs toward independence.
        p = special.betainc(observed, total - observed + 1, min(1, expected / total)) if observed else 1
        found.append(Unanimity(ratings.answers[index], observed, expected, float(p)))
    return tuple(found)


def _agreements(ratings: Ratings, solution: Solution, covariance: Array | None) -> tuple[RaterAgreement, ...]:
    """Score tests of a direct link: between each two raters, and then one link shared by all the pairs."""
    membership, model = solution.membership, solution.tallies.plus(HALF)
    if len(membership) > MOST_PATTERNS:
        total = ratings.weights.sum()
        drawn = np.random.default_rng(0).binomial(ratings.weights.astype(int), MOST_PATTERNS / total)
        kept = np.flatnonzero(drawn)
        ratings, membership = (
            ratings._replace(weights=drawn.astype(float)).of_patterns(kept),
            membership[kept],
        )
        covariance = None if covariance is None else covariance * total / drawn.sum()
    given, answers = ratings.given.tocsc(), ratings.shape[2]
    scores = None if covariance is None else _scores(ratings, model, membership)

    def surprises(rater: int, places: Array) -> Array:
        """(pattern, class, answer): the answers given, less those expected."""
        own = given[:, rater * answers : (rater + 1) * answers]
        expected = own.sum(axis=1)[:, None, None] * model.rates[:, rater, places]
        surprise: Array = own[:, places].toarray()[:, None] - expected
        return surprise

    def leanings(rater: int) -> Array:
        """(pattern, class): how much more the answer speaks for that class than was expected."""
        places = np.flatnonzero(model.offered[rater])
        weights = _weights_of_evidence(model.rates[:, rater, places])
        leaning: Array = np.einsum("pka,ka->pk", surprises(rater, places), weights)
        return leaning

    found, pooled, names = [], np.zeros(len(membership)), ratings.names
    for first, second in _best_observed_pairs(ratings.looks, ratings.weights):
        shared = np.flatnonzero(model.offered[first] & model.offered[second])
        if 2 * len(shared) > model.offered[[first, second]].sum(axis=1).max():
            links = (
                np.einsum("pka,pka,pk->p", surprises(first, shared), surprises(second, shared), membership)
                / 2
            )
        else:
            # On different scales they cannot give the same answer, but they can err in the same direction.
            links = (leanings(first) * leanings(second) * membership).sum(axis=1)
        if scores is not None:
            # The fitted rates have absorbed part of any link: take out what they could explain.
            links -= scores @ (covariance @ (scores.T @ (ratings.weights * links)))
        found.append(_score_test((names[first], names[second]), links, ratings.weights))
        pooled += links
    return (*found, _score_test((), pooled, ratings.weights)) if len(found) > 1 else tuple(found)


def _weights_of_evidence(rates: Array) -> Array:
    """(class, answer), for that class against the others; scaled to span 1, as a yes and a no do."""
    logs = np.log(rates)
    weights = logs - logs.mean(axis=0)
    span = np.ptp(weights, axis=1, keepdims=True)
    scaled: Array = weights / np.where(span > 0, span, 1)
    return scaled


def _scores(ratings: Ratings, model: Tallies, membership: Array) -> Any:
    """Sparse, (pattern, parameter): the slope of the pattern's log-likelihood."""
    blocks = []
    for state, own in enumerate(class_scores(ratings, model.rates)):
        share = membership[:, [state]]
        blocks += [own[:, :-1].multiply(share), share - model.prevalence[state]]
    return sparse.hstack(blocks[:-1], format="csr")


def _score_test(raters: tuple[str, ...], links: Array, weights: Array) -> RaterAgreement:
    # Not `@`: for one dot product, BLAS takes longer to wake its threads on a busy machine than to multiply.
    score, squares = (weights * links).sum(), (weights * links**2).sum()
    # Coincidences that fail to occur leave no trace in the squares, so add their Poisson variance; and add the ½
    # that every count gets, so that less than one coincidence is never significant.
    z = float(score / np.sqrt(squares + max(0, -score) + HALF))
    return RaterAgreement(raters, z, 2 * float(special.ndtr(-abs(z))))


def _best_observed_pairs(looks: Any, weights: Array) -> list[tuple[int, int]]:
    present = (looks > 0).astype(float)
    shared = sparse.triu(present.T @ present.multiply(weights[:, None]), k=1).tocoo()
    most_first = np.lexsort((shared.col, shared.row, -shared.data))[:MOST_PAIRS]
    return sorted(
        (int(shared.row[i]), int(shared.col[i])) for i in most_first if shared.data[i] >= FEWEST_SHARED_ITEMS
    )
