"""A case's likelihoods and priors in each of many columns."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.beliefs import log10_ratios, normalised
from cascade.inference.network import SAFE, Network
from cascade.inference.terms import Term, terms_of
from cascade.inference.variants import Variants
from cascade.model.case import Case


class Outcomes(NamedTuple):
    """Natural logarithms, as (hypothesis, column). A column in which some number is invalid is nan."""

    weights: Array  # P(evidence, K, H), without written priors
    background: Array  # P(K, H), likewise
    priors: Array  # not normalised; 0 where the case has none

    @classmethod
    def joined(cls, parts: Sequence["Outcomes"]) -> "Outcomes":
        return cls(*(np.concatenate(arrays, axis=1) for arrays in zip(*parts, strict=True)))

    @property
    def likelihoods(self) -> Array:
        with np.errstate(invalid="ignore"):
            likelihoods: Array = self.weights - self.background
        return likelihoods

    @property
    def ratios(self) -> Array:
        """In log10, as (other hypothesis, column)."""
        return log10_ratios(self.likelihoods)

    @property
    def posterior(self) -> Array:
        return normalised(self.likelihoods + self.priors)


class Evaluator:
    """Plans once for the evidence and once for the background. By default the terms are the whole case's."""

    def __init__(self, network: Network, background: Sequence[Term] | None = None) -> None:
        self.case: Case = network.case
        self.network = network
        # Kept here and not on the network, which later calls share: their last digits would depend on it.
        self._last_underflowed = False
        self.background = Network(self.case, terms_of(self.case, ()) if background is None else background)

    @cached_property
    def cells(self) -> int:
        """About what one column costs."""
        return sum(
            each.plan.cells + sum(len(term.cells) for term in each.terms)
            for each in (self.network, self.background)
        )

    def outcomes(self, columns: Variants) -> Outcomes:
        width = self.network.width
        parts = [
            self._outcomes(columns.part(slice(first, first + width)))
            for first in range(0, columns.count, width)
        ]
        return Outcomes.joined(parts)

    def _outcomes(self, columns: Variants) -> Outcomes:
        weigh = self.network.in_logarithms if self._last_underflowed else self.network.log_weights
        weights, background = weigh(columns), self.background.log_weights(columns)
        self._last_underflowed = bool((weights.min(axis=0) < np.log(SAFE)).all())
        priors = background.copy() if self.case.priors == "model" else np.zeros_like(background)
        for row, hypothesis in zip(priors, self.case.hypotheses, strict=True):
            if hypothesis.prior:
                row[:] = columns.log(hypothesis.prior)
        for _, invalid in columns.faults:
            weights[:, invalid] = np.nan
        return Outcomes(weights, background, priors)
