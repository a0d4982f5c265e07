"""The table of the hypotheses, for a tool that will also be given what is known.

Written priors already include the background K, but a network updates on all that is entered. So each
is divided by P(K | H) here, and entering K brings it back to what was written.
"""

from fractions import Fraction

from cascade.inference.beliefs import written_priors
from cascade.inference.evaluation import Evaluation
from cascade.inference.network import Network
from cascade.inference.results import LN10, from_log10
from cascade.inference.terms import terms_of
from cascade.inference.valuations import WHOLE_NUMBERS
from cascade.model.case import Case


def starting_weights(case: Case) -> list[Fraction]:
    """Without priors they are equal, which makes the posterior odds equal to Λ."""
    return shares(written_priors(case) or [Fraction(1)] * len(case.hypotheses))


def adjusted_priors(evaluation: Evaluation) -> list[Fraction]:
    weights = starting_weights(evaluation.case)
    return shares([weight / chance for weight, chance in zip(weights, _background(evaluation), strict=True)])


def shares(weights: list[Fraction]) -> list[Fraction]:
    total = sum(weights)
    return [weight / total for weight in weights]


def _background(evaluation: Evaluation) -> list[Fraction]:
    """In proportion to P(K | H)."""
    network = Network(evaluation.case, terms_of(evaluation.case, evidence=()), in_sequence=True)
    if network.affords_exact():
        return [Fraction(weight) for weight in network.sequence(WHOLE_NUMBERS, [0])[:, 0].tolist()]
    logs = evaluation.background[:, 0]
    return [from_log10(log / LN10) for log in (logs - logs.max()).tolist()]
