"""One rule for all the unknowns together, where there are too many for a rule each.

It is importance sampling on a Kronecker lattice, so it needs no seed. The points come from a mixture: one part
follows the unknowns' own distributions, and the others are fitted, by the cross-entropy method, to what the
evidence makes of them under each of the first hypotheses.
"""

from collections.abc import Mapping
from itertools import count, islice
from math import isqrt
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.hidden_variables import HiddenVariables
from cascade.inference.network import Network
from cascade.inference.rules import Rule
from cascade.inference.unknowns import Unknown
from cascade.inference.variants import Variants
from cascade.model.distributions import Points
from cascade.model.gauss import log_total
from cascade.model.quantities import Number

# The spread among this many runs of points gives the error.
BLOCKS = 8
MOST_POINTS, FEWEST_POINTS, POINTS_FOR_A_FIT = 2**16, 2**7, 2**12
MOST_HYPOTHESES_FITTED = 4
MOST_FITS = 40
# A fit is made from weights that have been flattened until this share of the points count.
SHARE_THAT_COUNTS = 0.03
# Gives a logistic distribution a variance of 1. Its tails are heavier than a normal's, which keeps weights bounded.
_LOGISTIC_SCALE = np.sqrt(3) / np.pi


class _Proposal(NamedTuple):
    centre: Array
    root: Array  # of the covariance

    def log_density(self, scores: Array) -> Array:
        standard = np.abs(np.linalg.solve(self.root, scores - self.centre[:, None])) / _LOGISTIC_SCALE
        logs: Array = (-standard - 2 * np.log1p(np.exp(-standard))).sum(axis=0)
        return logs - float(np.log(np.diag(self.root)).sum())


@np.errstate(all="ignore")
def sampled_networks(
    hidden: HiddenVariables, unknowns: Mapping[Number, Unknown], variant: Variants, most_work: float
) -> tuple[Network, list[Network], bool] | None:
    """On all the points, on each block of them, and whether the fit found where the weight lies.

    None if even a few points would cost too much.
    """
    points = MOST_POINTS
    while not (hidden.planned([points], most_work) and points * len(unknowns) <= most_work):
        if (points := points // 2) < FEWEST_POINTS:
            return None

    def network_on(rule: Rule) -> Network:
        network = hidden.network([rule], np.inf)
        assert network
        return network

    hypotheses = range(min(MOST_HYPOTHESES_FITTED, len(variant.case.hypotheses)))
    proposals = [_Proposal(np.zeros(len(unknowns)), np.eye(len(unknowns)))] * (1 + len(hypotheses))
    settled = 0
    for _ in range(MOST_FITS):
        scores, rule = _rule(unknowns, proposals, min(points, POINTS_FOR_A_FIT))
        (posteriors,) = network_on(rule).node_posteriors(variant, hypotheses)
        fits = [
            _fitted(scores, logs, each)
            for logs, each in zip((rule.log_weights, *posteriors.T), proposals, strict=True)
        ]
        proposals = [fit for fit, _ in fits]
        # One more fit after the first that needs no flattening, so that it rests on points from the right place.
        settled = 0 if any(was_flattened for _, was_flattened in fits) else settled + 1
        if settled == 2:
            break
    _, rule = _rule(unknowns, proposals, points)
    blocks = [
        _block(rule, slice(first, first + points // BLOCKS)) for first in range(0, points, points // BLOCKS)
    ]
    return network_on(rule), list(map(network_on, blocks)), settled > 0


def lattice(dimensions: int, points: int) -> Array:
    """Multiples of the square roots of the primes, modulo 1."""
    primes = (n for n in count(2) if all(n % divisor for divisor in range(2, isqrt(n) + 1)))
    return (np.sqrt(list(islice(primes, dimensions)))[:, None] * np.arange(1, points + 1) + 0.5) % 1


def _rule(unknowns: Mapping[Number, Unknown], proposals: list[_Proposal], points: int) -> tuple[Array, Rule]:
    """The proposals take turns, so that every block has its share of each."""
    shares = lattice(len(unknowns), points)
    scores = _LOGISTIC_SCALE * (np.log(shares) - np.log1p(-shares))
    for turn, (centre, root) in enumerate(proposals):
        own = scores[:, turn :: len(proposals)]
        own[:] = centre[:, None] + root @ own
    distributions = [unknown.distribution for unknown in unknowns.values()]
    log_weights = sum(each.log_density(own) for each, own in zip(distributions, scores, strict=True))
    log_weights -= LOGARITHMS.total(np.array([proposal.log_density(scores) for proposal in proposals]), 0)
    values = {number: each.at(own) for number, each, own in zip(unknowns, distributions, scores, strict=True)}
    return scores, Rule(
        dict(zip(unknowns, scores, strict=True)), values, log_weights - log_total(log_weights)
    )


def _block(rule: Rule, chosen: slice) -> Rule:
    points = {number: Points(*(each[chosen] for each in own)) for number, own in rule.points.items()}
    scores = {number: own[chosen] for number, own in rule.scores.items()}
    return Rule(scores, points, rule.log_weights[chosen] - log_total(rule.log_weights[chosen]))


def flattened(log_weights: Array, fewest: float) -> tuple[Array, bool]:
    """Normalised, and tempered until they rest on that many points. Also whether they had to be."""
    for step in range(120):
        tempered = log_weights * 0.8**step
        weights = np.exp(tempered - log_total(tempered))
        if 1 / np.square(weights).sum() >= fewest:
            break
    return weights, step > 0


def _fitted(scores: Array, log_weights: Array, last: _Proposal) -> tuple[_Proposal, bool]:
    """Also whether the weights had to be flattened. There is no fit under a hypothesis that is ruled out."""
    if not np.isfinite(log_weights).any():
        return last, False
    weights, was_flattened = flattened(log_weights, SHARE_THAT_COUNTS * len(log_weights))
    effective = 1 / np.square(weights).sum()
    centre = scores @ weights
    offsets = scores - centre[:, None]
    covariance = offsets * weights @ offsets.T
    if was_flattened:  # it is still on its way, and would stall if it narrowed
        covariance += np.outer(centre - last.centre, centre - last.centre)
    # With few points for each unknown, the correlations are mostly noise.
    trust = effective / (effective + len(scores) ** 2)
    covariance = trust * covariance + (1 - trust) * np.diag(np.diag(covariance) + 1e-12)
    # Half of the last fit stays, which keeps the noise in the variances from adding up.
    covariance = (covariance + last.root @ last.root.T) / 2 if effective < 20 * len(scores) else covariance
    return _Proposal(centre, np.linalg.cholesky(covariance)), was_flattened
