"""The table of the hypotheses, for a tool that will also be given what is known.

Written priors already include the background K, but a network updates on all that is entered. So each
is divided by P(K | H) here, and entering K brings it back to what was written.
"""

from fractions import Fraction

from cascade.inference.compiled import EVERYTHING
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import LN10, from_log10


def starting_weights(evaluation: Evaluation) -> list[Fraction]:
    """Without priors they are equal, which makes the posterior odds equal to Λ."""
    priors = evaluation.start.posterior
    return list(priors.rationals) if priors else shares([Fraction(1)] * len(evaluation.hypotheses))


def adjusted_priors(evaluation: Evaluation) -> list[Fraction]:
    weights = starting_weights(evaluation)
    return shares([weight / chance for weight, chance in zip(weights, _background(evaluation), strict=True)])


def shares(weights: list[Fraction]) -> list[Fraction]:
    total = sum(weights)
    return [weight / total for weight in weights]


def _background(evaluation: Evaluation) -> list[Fraction]:
    """In proportion to P(K | H)."""
    if not evaluation.network.rules and (
        whole := evaluation.compiled.exact(EVERYTHING.background).sequence([0])
    ):
        return list(map(Fraction, whole[0]))
    logs = evaluation.outcomes.background[:, 0]
    return [from_log10(log / LN10) for log in (logs - logs.max()).tolist()]
