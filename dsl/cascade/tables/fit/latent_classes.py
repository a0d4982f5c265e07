"""The model of Dawid and Skene (1979): raters answer independently, given an item's true class."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import xlogy

from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.tables.fit.ratings import Ratings

# What the language adds to each of a row's counts.
HALF = 0.5
TOLERANCE = 1e-10
# In natural log-likelihood. Within 2 of the top is the usual support interval.
SAME_HEIGHT = 1e-3
CLEAR_GAIN = 2
MOST_ROUNDS = 20_000
MOST_STARTS = 20
ROUNDS_OF_A_TRIAL = 60
# In ratings visited. A large table has few rival maxima, and gets fewer starts and rounds.
WORK_FOR_TRIALS = 30_000_000
MOST_WORK_IN_A_FIT = 3_000_000_000


class Tallies(NamedTuple):
    """Counts, or expected counts where the truth is not known."""

    items: Array  # (class)
    answers: Array  # (class, rater, answer)

    def plus(self, extra: float) -> "Tallies":
        return Tallies(self.items + extra, self.answers + extra)

    @property
    def prevalence(self) -> Array:
        return _shares(self.items)

    @property
    def rates(self) -> Array:
        return _shares(self.answers)


class Solution(NamedTuple):
    tallies: Tallies
    membership: Array  # (pattern, class): the probability of each class, given the ratings
    log_likelihood: float
    has_converged: bool = True


def _shares(counts: Array) -> Array:
    """A row with no counts is uniform."""
    filled = np.where(counts.sum(axis=-1, keepdims=True) > 0, counts, 1)
    shares: Array = filled / filled.sum(axis=-1, keepdims=True)
    return shares


def tallied(ratings: Ratings, membership: Array) -> Tallies:
    weighted = membership * ratings.weights[:, None]
    return Tallies(weighted.sum(axis=0), (ratings.given.T @ weighted).T.reshape(-1, *ratings.shape[1:]))


def with_truth(ratings: Ratings) -> Solution:
    membership = np.eye(ratings.shape[0])[ratings.truth]
    tallies = tallied(ratings, membership)
    joint = xlogy(tallies.items, tallies.prevalence).sum() + xlogy(tallies.answers, tallies.rates).sum()
    return Solution(tallies, membership, float(joint))


def one_class_log_likelihood(ratings: Ratings) -> float:
    """If the ratings had nothing to do with the items."""
    tallies = tallied(ratings, np.ones((len(ratings.weights), 1)))
    return float(xlogy(tallies.answers, tallies.rates).sum())


def most_likely(ratings: Ratings) -> tuple[Solution, Solution | None]:
    """The maximum that the raters' votes lead to, unless another start does clearly better; and any close rival.

    A rare grade has few items, and moving one of them makes a new maximum of much the same height.
    """
    classes, raters, _ = ratings.shape
    votes = tallied(ratings, _shares(ratings.given @ np.tile(np.eye(classes), (raters, 1))))
    chosen = expectation_maximisation(ratings, votes)
    generator = np.random.default_rng(0)
    starts = [
        Tallies(*(each * generator.uniform(0.1, 1, each.shape) for each in votes.plus(HALF)))
        for _ in range(min(MOST_STARTS, WORK_FOR_TRIALS // (ratings.given.nnz * ROUNDS_OF_A_TRIAL)))
    ]
    trials = [expectation_maximisation(ratings, start, rounds=ROUNDS_OF_A_TRIAL) for start in starts]
    other = (
        expectation_maximisation(ratings, max(trials, key=lambda trial: trial.log_likelihood).tallies)
        if trials
        else chosen
    )
    gain = other.log_likelihood - chosen.log_likelihood
    if gain <= SAME_HEIGHT:
        return _named(chosen), None
    if gain > CLEAR_GAIN:
        return _named(other), None
    return (_named(other), _named(chosen)) if ratings.scale.is_yes_no else (_named(chosen), _named(other))


def _named(solution: Solution) -> Solution:
    """The likelihood cannot tell the classes' names: each gets the answer that its items mostly draw."""
    _, order = linear_sum_assignment(_shares(solution.tallies.answers.sum(axis=1)).T, maximize=True)
    tallies = Tallies(*(each[order] for each in solution.tallies))
    return solution._replace(tallies=tallies, membership=solution.membership[:, order])


def expectation_maximisation(
    ratings: Ratings, tallies: Tallies, *, extra: float = 0, rounds: int = MOST_ROUNDS
) -> Solution:
    """Expectation-maximisation, with `extra` added to every count in each round."""
    for _ in range(min(rounds, max(ROUNDS_OF_A_TRIAL, MOST_WORK_IN_A_FIT // ratings.given.nnz))):
        model = tallies.plus(extra)
        with np.errstate(divide="ignore"):
            log_rates, log_prevalence = np.log(model.rates), np.log(model.prevalence)
        joint = np.ascontiguousarray(
            (ratings.given @ log_rates.reshape(len(log_rates), -1).T + log_prevalence).T
        )
        totals = LOGARITHMS.total(joint, 0)
        membership = np.exp(joint - totals).T
        before, tallies = tallies, tallied(ratings, membership)
        if has_converged := bool(
            np.abs(tallies.answers - before.answers).max() < TOLERANCE * tallies.items.sum()
        ):
            break
    return Solution(tallies, membership, float(ratings.weights @ totals), has_converged)
