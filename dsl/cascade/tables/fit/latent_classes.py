"""The model of Dawid and Skene (1979): raters answer independently, given an item's true class."""

from typing import NamedTuple

import numpy as np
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
    offered: Array  # (rater, answer)

    def plus(self, extra: float) -> "Tallies":
        return self._replace(items=self.items + extra, answers=self.answers + extra * self.offered)

    @property
    def prevalence(self) -> Array:
        return _shares(self.items)

    @property
    def rates(self) -> Array:
        return _shares(self.answers, self.offered)


class Solution(NamedTuple):
    tallies: Tallies
    membership: Array  # (pattern, class): the probability of each class, given the ratings
    log_likelihood: float
    has_converged: bool = True


def _shares(counts: Array, offered: Array | int = 1) -> Array:
    """A row with no counts is uniform."""
    filled = np.where(counts.sum(axis=-1, keepdims=True) > 0, counts, offered)
    shares: Array = filled / filled.sum(axis=-1, keepdims=True)
    return shares


def tallied(ratings: Ratings, membership: Array, offered: Array | None = None) -> Tallies:
    """`offered` saves working it out again in every round."""
    weighted = membership * ratings.weights[:, None]
    answers = (ratings.given.T @ weighted).T.reshape(-1, *ratings.shape[1:])
    return Tallies(weighted.sum(axis=0), answers, ratings.offered if offered is None else offered)


def known_membership(ratings: Ratings) -> Array:
    """(pattern, class). It is all 0 where the truth is not known."""
    membership: Array = (ratings.truth[:, None] == np.arange(ratings.shape[0])).astype(float)
    return membership


def with_truth(ratings: Ratings) -> Solution:
    """From the items whose truth is known."""
    membership = known_membership(ratings)
    tallies = tallied(ratings, membership)
    joint = xlogy(tallies.items, tallies.prevalence).sum() + xlogy(tallies.answers, tallies.rates).sum()
    return Solution(tallies, membership, float(joint))


def one_class_log_likelihood(ratings: Ratings) -> float:
    """If the ratings had nothing to do with the items."""
    tallies = tallied(ratings, np.ones((len(ratings.weights), 1)))
    return float(xlogy(tallies.answers, tallies.rates).sum())


def most_likely(ratings: Ratings) -> tuple[Solution, Solution | None]:
    """The maximum that the known truths or else the raters' votes lead to, unless another start does clearly
    better; and any close rival.

    A rare grade has few items, and moving one of them makes a new maximum of much the same height.
    """
    shares = _shares(ratings.given @ np.tile(ratings.votes, (len(ratings.raters), 1)))
    votes = tallied(ratings, np.where(ratings.is_verified[:, None], known_membership(ratings), shares))
    has_truths = ratings.is_verified.any()
    chosen = expectation_maximisation(
        ratings, with_truth(ratings).tallies.plus(HALF) if has_truths else votes
    )
    generator = np.random.default_rng(0)
    count = min(MOST_STARTS, WORK_FOR_TRIALS // (ratings.given.nnz * ROUNDS_OF_A_TRIAL))
    starts = [_varied(votes.plus(HALF), generator) for _ in range(count)]
    if has_truths:
        starts.append(votes.plus(HALF))
    trials = [expectation_maximisation(ratings, start, rounds=ROUNDS_OF_A_TRIAL) for start in starts]
    other = (
        expectation_maximisation(ratings, max(trials, key=lambda trial: trial.log_likelihood).tallies)
        if trials
        else chosen
    )
    gain = other.log_likelihood - chosen.log_likelihood
    if not has_truths:
        chosen, other = _named(ratings, chosen), _named(ratings, other)
    if gain <= SAME_HEIGHT:
        return chosen, None
    if gain > CLEAR_GAIN:
        return other, None
    return (other, chosen) if ratings.classes.is_yes_no else (chosen, other)


def _varied(tallies: Tallies, generator: np.random.Generator) -> Tallies:
    items, answers = (
        each * generator.uniform(0.1, 1, each.shape) for each in (tallies.items, tallies.answers)
    )
    return tallies._replace(items=items, answers=answers)


def _named(ratings: Ratings, solution: Solution) -> Solution:
    """The likelihood cannot tell the classes' names: each gets the answer that its items mostly draw."""
    from scipy.optimize import linear_sum_assignment  # slow to load, and not needed where the truth is known

    tallies = solution.tallies
    _, order = linear_sum_assignment(_shares(tallies.answers.sum(axis=1) @ ratings.votes).T, maximize=True)
    tallies = tallies._replace(items=tallies.items[order], answers=tallies.answers[order])
    return solution._replace(tallies=tallies, membership=solution.membership[:, order])


def expectation_maximisation(
    ratings: Ratings, tallies: Tallies, *, extra: float = 0, rounds: int = MOST_ROUNDS
) -> Solution:
    """With `extra` added to every count in each round. A known truth stays as it is."""
    ruled_out = np.nonzero((ratings.is_verified[:, None] & (known_membership(ratings) == 0)).T)
    for _ in range(min(rounds, max(ROUNDS_OF_A_TRIAL, MOST_WORK_IN_A_FIT // ratings.given.nnz))):
        model = tallies.plus(extra)
        with np.errstate(divide="ignore"):
            log_rates, log_prevalence = np.log(model.rates), np.log(model.prevalence)
        joint = np.ascontiguousarray(
            (ratings.given @ log_rates.reshape(len(log_rates), -1).T + log_prevalence).T
        )
        joint[ruled_out] = -np.inf
        totals = LOGARITHMS.total(joint, 0)
        membership = np.exp(joint - totals).T
        before, tallies = tallies, tallied(ratings, membership, tallies.offered)
        if has_converged := bool(
            np.abs(tallies.answers - before.answers).max() < TOLERANCE * tallies.items.sum()
        ):
            break
    return Solution(tallies, membership, float(ratings.weights @ totals), has_converged)
