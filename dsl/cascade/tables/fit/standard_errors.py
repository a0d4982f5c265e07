"""How well the rates are known when the truth is not: the observed information, by Louis's (1982) formula.

Each row of rates is measured in logits against the last answer that its rater has. A class has a block of them, and
then the logit of its prevalence against the last class.

Louis, T. A. (1982). Finding the observed information matrix when using the EM algorithm. Journal of the Royal
Statistical Society, Series B, 44(2), 226–233.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, sparse

from cascade.engine.arithmetic import Array
from cascade.tables.fit.latent_classes import HALF, Solution
from cascade.tables.fit.ratings import Ratings

MOST_PARAMETERS = 5000


def _free(offered: Array) -> Array:
    """(rater, answer): the rates that are parameters. Each rater's last is what the others leave."""
    free: Array = offered & (offered.cumsum(axis=1) < offered.sum(axis=1, keepdims=True))
    return free


def rates_in_a_class(ratings: Ratings) -> int:
    return int(_free(ratings.offered).sum())


def parameter_count(ratings: Ratings) -> int:
    return ratings.shape[0] * (rates_in_a_class(ratings) + 1) - 1


def class_scores(ratings: Ratings, rates: Array) -> list[Any]:
    """For each class, sparse: the slope of each pattern's log-likelihood in that class's block."""
    free = _free(ratings.offered)
    given, looks = ratings.given[:, np.flatnonzero(free)], ratings.looks[:, np.nonzero(free)[0]]
    ones = np.ones((len(ratings.weights), 1))
    return [sparse.hstack([given - looks.multiply(own[free]), ones], format="csr") for own in rates]


def _spread(counts: Array) -> Array:
    """The information in a row of counts whose truth is known."""
    shares = counts[:-1] / counts.sum()
    information: Array = counts.sum() * (np.diag(shares) - np.outer(shares, shares))
    return information


class Precision:
    """Of a solution with ½ added to its counts. Raises LinAlgError if it is not a true maximum."""

    def __init__(self, ratings: Ratings, solution: Solution) -> None:
        self._tallies = solution.tallies.plus(HALF)
        information = (self._complete() - self._missing(ratings, solution.membership))[:-1, :-1]
        self.covariance: Array = linalg.cho_solve(linalg.cho_factor(information), np.eye(len(information)))

    def _known(self, state: int) -> list[Array]:
        """For each rater: the information in its counts, had the truth been known."""
        rows = zip(self._tallies.answers[state], self._tallies.offered, strict=True)
        return [_spread(counts[offered]) for counts, offered in rows]

    def _complete(self) -> Array:
        classes = range(len(self._tallies.items))
        blocks = [block for state in classes for block in (*self._known(state), [[0.0]])]
        information: Array = linalg.block_diag(*blocks)
        size = len(information) // len(self._tallies.items)
        information[size - 1 : -1 : size, size - 1 : -1 : size] = _spread(self._tallies.items)
        return information

    def _missing(self, ratings: Ratings, membership: Array) -> Array:
        """The variance of the scores over the classes that an item might belong to."""
        scores = class_scores(ratings, self._tallies.rates)
        blocks: dict[tuple[int, int], Array] = {}
        for first, left in enumerate(scores):
            for second, right in enumerate(scores[: first + 1]):
                weights = ratings.weights * membership[:, first] * ((first == second) - membership[:, second])
                blocks[first, second] = (left.T @ right.multiply(weights[:, None]).tocsr()).toarray()
                blocks[second, first] = blocks[first, second].T
        classes = range(len(scores))
        return np.block([[blocks[first, second] for second in classes] for first in classes])

    @cached_property
    def inflation(self) -> Array:
        """For each (class, rater): the variance of its rates, over what it would be with the truth known.

        With more than two answers it is the mean design effect of Rao and Scott.
        """
        found = np.empty(self._tallies.answers.shape[:2])
        first = 0
        for state in range(len(found)):
            for rater, known in enumerate(self._known(state)):
                own = slice(first, first + len(known))
                found[state, rater] = np.trace(self.covariance[own, own] @ known) / len(known)
                first = own.stop
            first += 1  # past the class's prevalence
        return found
