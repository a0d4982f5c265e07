"""The engine's weights, P(evidence, K, H), -> ratios and posteriors. K is all that is known."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.results import LN10, Belief, Probabilities, Ratio
from cascade.inference.valuations import natural_log
from cascade.model.case import Case


def written_priors(case: Case) -> list[Fraction]:
    return [hypothesis.prior.value for hypothesis in case.hypotheses if hypothesis.prior]


def log_priors(case: Case, background: Array) -> Array | None:
    """Not normalised. `background` is the weights with no evidence, as (hypothesis, column)."""
    if case.priors == "none":
        return None
    if case.priors == "model":
        return background
    return np.array([[natural_log(prior)] for prior in written_priors(case)])


def log10_ratios(likelihoods: Array) -> Array:
    """The first hypothesis against each other; nan where both are ruled out."""
    with np.errstate(invalid="ignore"):
        ratios: Array = (likelihoods[0] - likelihoods[1:]) / LN10
    return ratios


def normalised(logs: Array) -> Array:
    with np.errstate(invalid="ignore"):
        result: Array = logs - LOGARITHMS.total(logs, 0)
    return result


def float_beliefs(
    case: Case, labels: Sequence[str], weights: Array, background: Array, priors: Array | None = None
) -> list[Belief]:
    """One for each column of `weights`. `priors`, as logarithms, stand in for the case's own."""
    names = tuple(hypothesis.name for hypothesis in case.hypotheses)
    likelihoods = weights - background
    ratios = [
        [Ratio(name, None if math.isnan(log10) else log10) for log10 in row]
        for name, row in zip(names[1:], log10_ratios(likelihoods).tolist(), strict=True)
    ]
    posteriors: Sequence[Probabilities | None] = [None] * len(labels)
    if case.priors != "none":
        priors = log_priors(case, background) if priors is None else priors
        posteriors = [
            Probabilities(names, tuple(logs)) for logs in normalised(likelihoods + priors).T.tolist()
        ]
    return list(map(Belief, labels, zip(*ratios, strict=True), posteriors))


def exact_belief(case: Case, label: str, weights: Sequence[int], background: Sequence[int]) -> Belief:
    names = tuple(hypothesis.name for hypothesis in case.hypotheses)
    likelihoods = list(map(Fraction, weights, background))
    ratios = tuple(
        Ratio.of(name, likelihoods[0], below) for name, below in zip(names[1:], likelihoods[1:], strict=True)
    )
    if case.priors == "none":
        return Belief(label, ratios, None)
    priors = written_priors(case) or list(map(Fraction, background))
    return Belief(
        label,
        ratios,
        Probabilities.of(names, [p * each for p, each in zip(priors, likelihoods, strict=True)]),
    )
