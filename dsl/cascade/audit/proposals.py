"""Draws of the uncertain numbers, placed where the evidence puts them.

Draws from their own distributions can miss that place altogether: twenty witnesses who share a false alarm rate
of `0 of 50` put it at 0.29 if they are all wrong. So under each hypothesis each number is drawn from its own
marginal posterior, and importance weights make up for what the numbers do together.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.evaluation import Evaluation
from cascade.inference.floats import as_float
from cascade.inference.outcomes import normalised
from cascade.inference.rules import Rule
from cascade.model.distributions import Distribution
from cascade.model.quantities import Number
from cascade.model.uncertainty import HALF, Counts

# Of its own distribution, this much stays in each proposal, so that no value goes without draws.
DEFENSIVE_SHARE = 1e-4


class Draws(NamedTuple):
    values: dict[Number, Array]
    log_tilts: Array  # each proposal's density over the numbers' own, as (proposal, draw)


class _Tilted:
    """One number, on a grid of values. `log_likelihoods` is (proposal, interval of the grid)."""

    def __init__(
        self, number: Number, distribution: Distribution, scores: Array, log_likelihoods: Array
    ) -> None:
        self._number, self._values = number, distribution.at(scores).values
        own = normalised(distribution.log_density(_middles(scores)) + np.log(np.diff(scores)))
        tilts = log_likelihoods - LOGARITHMS.total(own + log_likelihoods, 1)[:, None]
        self._log_tilts = np.logaddexp(tilts + np.log1p(-DEFENSIVE_SHARE), np.log(DEFENSIVE_SHARE))
        self._below = np.pad(np.exp(own + self._log_tilts).cumsum(axis=1), ((0, 0), (1, 0)))

    def draw(self, random: np.random.RandomState, counts: Sequence[int]) -> Draws:
        places = np.arange(len(self._values), dtype=float)
        at = np.concatenate(
            [
                np.interp(random.random_sample(count) * below[-1], below, places)
                for count, below in zip(counts, self._below, strict=True)
            ]
        )
        intervals = np.minimum(at.astype(int), len(places) - 2)
        values = self._values.take(intervals) + (at - intervals) * np.diff(self._values).take(intervals)
        return Draws({self._number: values}, self._log_tilts.take(intervals, axis=1))


class _CountedRow:
    """A likelihood is linear in a Dirichlet, so the posterior is a mixture, each part with one more count."""

    def __init__(self, row: Sequence[Number], slopes: Array) -> None:
        self._row = row
        self._shapes = np.array(
            [float(each.uncertainty.seen + HALF) for each in row if isinstance(each.uncertainty, Counts)]
        )
        means = self._shapes / self._shapes.sum()
        at_corners = np.maximum(1 + slopes * (1 - means), DEFENSIVE_SHARE)
        self._at_corners, self._means = at_corners / (at_corners @ means)[:, None], means

    def draw(self, random: np.random.RandomState, counts: Sequence[int]) -> Draws:
        parts = [
            random.choice(len(self._row), count, p=own * self._means)
            for count, own in zip(counts, self._at_corners, strict=True)
        ]
        is_raised = np.arange(len(self._row))[:, None] == np.concatenate(parts)
        gammas = random.standard_gamma(self._shapes[:, None] + is_raised)
        values = gammas / gammas.sum(axis=0)
        return Draws(dict(zip(self._row, values, strict=True)), np.log(self._at_corners @ values))


class Proposals:
    """One for each of the `hypotheses`. `slopes` is d log P(evidence, K, H) / d number, for every hypothesis."""

    def __init__(
        self, evaluation: Evaluation, slopes: dict[Number, Array], hypotheses: Sequence[int]
    ) -> None:
        case, network = evaluation.case, evaluation.network
        self.count = len(hypotheses)
        posteriors = network.node_posteriors(evaluation.variant, hypotheses) if network.rules else []
        on_nodes = {
            number: (rule, logs)
            for rule, logs in zip(network.rules, posteriors, strict=True)
            for number in rule.points
        }
        self._parts: list[_Tilted | _CountedRow] = []
        for row in dict.fromkeys(case.counted_rows.get(number, (number,)) for number in slopes):
            own = np.array(
                [slopes[each][hypotheses] if each in slopes else np.zeros(self.count) for each in row]
            ).T
            if len(row) > 1:
                self._parts.append(_CountedRow(row, own))
                continue
            (number,), distribution = row, case.distribution_of(row[0])
            if number in on_nodes:
                self._parts.append(
                    _Tilted(number, distribution, *_from_nodes(number, distribution, *on_nodes[number]))
                )
            else:
                offsets = distribution.at(_middles(distribution.grid)).values - as_float(number.value)
                lines = np.log(np.maximum(1 + own * offsets, DEFENSIVE_SHARE))
                self._parts.append(_Tilted(number, distribution, distribution.grid, lines))

    def draw(self, random: np.random.RandomState, count: int) -> tuple[dict[Number, Array], Array]:
        """The proposals share the draws. Also gives the log density of their mixture, over the numbers' own."""
        counts = [len(range(turn, count, self.count)) for turn in range(self.count)]
        values, log_tilts = dict[Number, Array](), np.zeros((self.count, count))
        for part in self._parts:
            drawn = part.draw(random, counts)
            values |= drawn.values
            log_tilts += drawn.log_tilts
        return values, LOGARITHMS.total(log_tilts + np.log(np.array(counts) / count)[:, None], 0)


def _middles(scores: Array) -> Array:
    middles: Array = (scores[:-1] + scores[1:]) / 2
    return middles


def _from_nodes(
    number: Number, distribution: Distribution, rule: Rule, posteriors: Array
) -> tuple[Array, Array]:
    """A grid that takes in the rule's nodes, and each likelihood along it."""
    nodes = rule.scores[number]
    if len(rule.points) > 1:
        # Scattered points give no curve, so a normal is fitted to them.
        weights = np.exp(posteriors.T)
        centres = (weights @ nodes)[:, None]
        spreads = np.sqrt((weights * np.square(nodes - centres)).sum(axis=1, keepdims=True)) + 1e-6
        scores = np.union1d(distribution.grid, centres + spreads * np.linspace(-6, 6, 121))
        middles = _middles(scores)
        return scores, -np.square((middles - centres) / spreads) / 2 - distribution.log_density(middles)
    between = np.interp(np.arange(4 * len(nodes) - 3) / 4, np.arange(len(nodes)), nodes)
    scores = np.union1d(distribution.grid, between)
    middles, at_nodes = _middles(scores), np.maximum(posteriors.T - rule.log_weights, -1e9)
    curves = np.array([np.interp(middles, nodes, each) for each in np.nan_to_num(at_nodes, nan=-1e9)])
    # Beyond the last node of a short Gauss rule, a rising likelihood goes on along a straight line.
    values, ends = distribution.at(middles).values, rule.points[number].values
    for end, inner in ((0, 1), (-1, -2)):
        beyond = np.nan_to_num((values - ends[end]) / (ends[end] - ends[inner]), posinf=0).clip(0, 100)
        rise = np.nan_to_num(-np.expm1(at_nodes[:, inner] - at_nodes[:, end]), neginf=0).clip(0, 1)
        curves += np.log1p(rise[:, None] * beyond)
    return scores, curves
