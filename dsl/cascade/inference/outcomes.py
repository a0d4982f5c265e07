"""The weights of the hypotheses -> likelihoods, ratios and posteriors. K is all that is known."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import repeat
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, Array, Axes
from cascade.inference.results import LN10, Belief, Pair, Probabilities, Ratio
from cascade.model.case import Case


class Outcomes(NamedTuple):
    """Natural logarithms, as (hypothesis, column). A column in which some number is invalid is nan."""

    weights: Array  # P(evidence, K, H), up to written priors
    background: Array  # P(K, H), likewise
    priors: Array  # not normalised; 0 where the case has none
    error: Array  # a bound on what integration may have done to the likelihoods
    prior_error: Array

    @classmethod
    def of(
        cls,
        weights: Array,
        background: Array,
        priors: Array,
        error: Array | float = 0.0,
        prior_error: Array | float = 0.0,
    ) -> "Outcomes":
        """All but the weights may have one column for all."""
        return cls(
            weights,
            *(np.broadcast_to(each, weights.shape) for each in (background, priors, error, prior_error)),
        )

    @classmethod
    def joined(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        return cls(*(np.concatenate(arrays, axis=1) for arrays in zip(*parts, strict=True)))

    def part(self, chosen: slice | Array | list[int]) -> "Outcomes":
        return Outcomes(*(array[:, chosen] for array in self))

    def with_weights(self, weights: Array, error: Array | float = 0.0) -> "Outcomes":
        """Other evidence, against the background and the priors of the first column."""
        return Outcomes.of(
            weights, self.background[:, :1], self.priors[:, :1], error, self.prior_error[:, :1]
        )

    @property
    @np.errstate(invalid="ignore")
    def likelihoods(self) -> Array:
        likelihoods: Array = self.weights - self.background
        return likelihoods

    @property
    @np.errstate(invalid="ignore")
    def ratios(self) -> Array:
        """In log10, as (other hypothesis, column); nan where both are ruled out."""
        likelihoods = self.likelihoods
        ratios: Array = (likelihoods[0] - likelihoods[1:]) / LN10
        return ratios

    def between(self, pairs: Sequence[Pair]) -> Array:
        return log10_ratios(self.likelihoods, pairs)

    @property
    def ratio_errors(self) -> Array:
        errors: Array = (self.error[0] + self.error[1:]) / LN10
        return errors

    @property
    def odds_error(self) -> Array:
        """Of the logarithm of any posterior odds, for each column."""
        error: Array = 2 * (self.error + self.prior_error).max(axis=0)
        return error

    @property
    def posterior(self) -> Array:
        return normalised(self.likelihoods + self.priors)

    @property
    def is_background_impossible(self) -> Array:
        """As (hypothesis, column). Every hypothesis has to allow what is known."""
        return np.isneginf(self.background)

    @property
    def is_evidence_impossible(self) -> Array:
        """For each column, whether it is so under every hypothesis whose prior is above 0."""
        return np.asarray((self.weights + self.priors).max(axis=0) == -np.inf)

    def differs_from(self, other: "Outcomes") -> Array:
        """For each column, whether some ratio does by more than rounding and integration could explain."""
        leeway = 1e-9 + self.ratio_errors + other.ratio_errors
        with np.errstate(invalid="ignore"):
            return np.asarray((np.abs(self.ratios - other.ratios) > leeway).any(axis=0))

    def beliefs(self, case: Case, labels: Sequence[str]) -> list[Belief]:
        """One for each column."""
        names = case.hypothesis_names
        log10s, errors = self.ratios.T, self.ratio_errors.T.tolist()
        if np.isnan(log10s).any():
            log10s = np.where(np.isnan(log10s), np.array(None), log10s)
        ratios = map(Ratio.in_floats, repeat(names[1:]), log10s.tolist(), errors)
        posteriors: Iterable[Probabilities | None] = repeat(None)
        if case.priors != "none":
            logs = map(tuple, self.posterior.T.tolist())
            posteriors = map(Probabilities, repeat(names), logs, repeat(None), self.odds_error.tolist())
        return list(map(Belief, labels, ratios, posteriors, map(tuple, self.likelihoods.T.tolist())))


def log10_ratios(likelihoods: Array, pairs: Sequence[Pair]) -> Array:
    """From natural logarithms as (hypothesis, …), to (pair, …); nan where both are ruled out."""
    firsts, others = map(list, zip(*pairs, strict=True))
    with np.errstate(invalid="ignore"):
        ratios: Array = (likelihoods[firsts] - likelihoods[others]) / LN10
    return ratios


@np.errstate(invalid="ignore")
def normalised(logs: Array, axes: Axes = 0) -> Array:
    """Logarithms of weights -> logarithms of their shares along `axes`; nan where all are 0."""
    totals = LOGARITHMS.total(logs, axes)
    result: Array = logs - (totals if axes == 0 else np.expand_dims(totals, axes))
    return result


def made_exact(belief: Belief, likelihoods: Sequence[Fraction], priors: Sequence[Fraction] | None) -> Belief:
    """Without exact `priors`, the posterior stays as it is."""
    ratios = tuple(
        Ratio.of(each.against, likelihoods[0], below)
        for each, below in zip(belief.ratios, likelihoods[1:], strict=True)
    )
    if belief.posterior is None or priors is None:
        return belief._replace(ratios=ratios)
    weights = [prior * likelihood for prior, likelihood in zip(priors, likelihoods, strict=True)]
    return belief._replace(ratios=ratios, posterior=Probabilities.of(tuple(belief.posterior), weights))
