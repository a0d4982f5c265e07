"""How well the rates are known when the truth is not: the observed information, by Louis's (1982) formula.

Each row of rates is measured in logits against its last answer. A class has a block of them, and then the logit
of its prevalence against the last class.
"""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg, sparse

from cascade.engine.arithmetic import Array
from cascade.tables.fit.latent_classes import HALF, Solution
from cascade.tables.fit.ratings import Ratings

MOST_PARAMETERS = 5000


def parameter_count(ratings: Ratings) -> int:
    classes, raters, answers = ratings.shape
    return classes * (raters * (answers - 1) + 1) - 1


def class_scores(ratings: Ratings, rates: Array) -> list[Any]:
    """For each class, sparse: the slope of each pattern's log-likelihood in that class's block."""
    answers, looks = ratings.shape[2], ratings.looks
    free = np.flatnonzero(np.arange(ratings.given.shape[1]) % answers < answers - 1)
    given, ones = ratings.given[:, free], np.ones((len(ratings.weights), 1))
    return [
        sparse.hstack(
            [given - looks @ sparse.block_diag(list(map(sparse.coo_array, own[:, None, :-1]))), ones],
            format="csr",
        )
        for own in rates
    ]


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

    def _complete(self) -> Array:
        blocks = [block for rows in self._tallies.answers for block in (*map(_spread, rows), [[0.0]])]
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
        classes, raters, answers = self._tallies.answers.shape
        found = np.empty((classes, raters))
        for state, rater in np.ndindex(classes, raters):
            first = state * (raters * (answers - 1) + 1) + rater * (answers - 1)
            own = slice(first, first + answers - 1)
            known = _spread(self._tallies.answers[state, rater])
            found[state, rater] = np.trace(self.covariance[own, own] @ known) / (answers - 1)
        return found
