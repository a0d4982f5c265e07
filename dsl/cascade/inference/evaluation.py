"""Λ and the posteriors, at the end and after each item of evidence."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from types import MappingProxyType
from typing import Any

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.beliefs import exact_belief, float_beliefs, log_priors, written_priors
from cascade.inference.conflicts import impossible_background, impossible_evidence
from cascade.inference.marginals import marginals
from cascade.inference.network import Network
from cascade.inference.results import LN10, SCHEMA, Belief, Probabilities, Ratio
from cascade.inference.terms import terms_of
from cascade.inference.valuations import WHOLE_NUMBERS
from cascade.model.case import Case

# A sequence this small is exact at every step; a longer one only where something is decided.
MOST_STEPS_ALL_EXACT = 50
MOST_WORK_ALL_EXACT = 20_000
MOST_BITS_ALL_EXACT = 20_000


@dataclass(frozen=True)
class Evaluation:
    case: Case = field(repr=False, compare=False)
    start: Belief = field(repr=False)
    steps: tuple[Belief, ...] = field(repr=False)
    ratios: tuple[Ratio, ...]
    posterior: Probabilities | None
    float_ratios: tuple[Ratio, ...] = field(repr=False)  # as floats alone gave them, to check the exact ones
    log10_likelihoods: tuple[float, ...] = field(repr=False)  # P(evidence | H, K)
    why_inexact: str = field(repr=False)
    network: Network = field(repr=False, compare=False)
    background: Array = field(repr=False, compare=False)  # log P(K, H), as a column

    @property
    def hypotheses(self) -> tuple[str, ...]:
        return tuple(hypothesis.name for hypothesis in self.case.hypotheses)

    @property
    def final(self) -> Belief:
        return self.after(len(self.steps))

    def after(self, step: int) -> Belief:
        return self.steps[step - 1] if step else self.start

    @cached_property
    def events(self) -> Mapping[str, Probabilities | None] | None:
        """Each event's posterior, or None for one that makes the model too dense. None without priors."""
        if self.posterior is None:
            return None
        found = self.distributions([event.variable for event in self.case.events], len(self.steps))
        return MappingProxyType({event.name: found.get(event.variable) for event in self.case.events})

    def distributions(self, variables: Sequence[int], step: int) -> dict[int, Probabilities]:
        priors = log_priors(self.case, self.background)
        assert priors is not None
        evidence = self.case.evidence[:step]
        return marginals(self.case, variables, evidence, priors - self.background, self.network.plan.cells)

    def to_dict(self) -> dict[str, Any]:
        final, events = self.final.to_dict(), self.events
        return {
            "schema": SCHEMA,
            "hypotheses": list(self.hypotheses),
            "ratios": final["ratios"],
            "posterior": final["posterior"],
            "events": None
            if events is None
            else {name: each and dict(each) for name, each in events.items()},
            "steps": [step.to_dict() for step in self.steps],
            "warnings": [warning.to_dict() for warning in self.case.warnings],
        }


@lru_cache(maxsize=2)
def evaluate(case: Case) -> Evaluation:
    """Raises CaseError if the model is too dense, or the evidence or the background impossible.

    A case never changes, so deriving, auditing and rendering it share one evaluation.
    """
    last = len(case.evidence)
    network = Network(case, terms_of(case), in_sequence=True)
    weights = network.log_sequence(range(last + 1))
    background = weights[:, :1]
    _refuse_the_impossible(case, np.isneginf(weights[:, 0]), np.isneginf(weights[:, -1]))

    labels = ["", *[item.label for item in case.evidence]]
    beliefs = float_beliefs(case, labels, weights, background)
    float_ratios = beliefs[-1].ratios
    exact_steps = _exact_steps(case, network)
    if exact_steps:
        rational = network
        if network.first_density:
            rational = Network(case, terms_of(case, case.evidence[: exact_steps[-1]]), in_sequence=True)
        whole = rational.sequence(WHOLE_NUMBERS, exact_steps).T.tolist()
        for step, column in zip(exact_steps, whole, strict=True):
            beliefs[step] = exact_belief(case, labels[step], column, whole[0])

    why_inexact = ""
    if last not in exact_steps:
        why_inexact = "it rests on a density" if network.first_density else "the fractions would be too large"
    return Evaluation(
        case=case,
        start=beliefs[0],
        steps=tuple(beliefs[1:]),
        ratios=beliefs[-1].ratios,
        posterior=beliefs[-1].posterior,
        float_ratios=float_ratios,
        log10_likelihoods=tuple(((weights[:, -1] - weights[:, 0]) / LN10).tolist()),
        why_inexact=why_inexact,
        network=network,
        background=background,
    )


def _refuse_the_impossible(case: Case, before: Array, after: Array) -> None:
    if before.any():
        raise impossible_background(case, int(before.argmax()))
    if after.all():
        raise impossible_evidence(case, [True] * len(after))
    possible = [prior > 0 for prior in written_priors(case)]
    if possible and after[possible].all():
        raise impossible_evidence(case, possible)


def _exact_steps(case: Case, network: Network) -> list[int]:
    last = len(case.evidence)
    rational = range(network.first_density or last + 1)
    if (
        last <= MOST_STEPS_ALL_EXACT
        and network.plan.work <= MOST_WORK_ALL_EXACT
        and network.bits <= MOST_BITS_ALL_EXACT
    ):
        return list(rational)
    for decisive in (
        {0, last, *(each.step for each in case.expectations), *(each.step for each in case.moments)},
        {0, last},
    ):
        steps = sorted(step for step in decisive if step in rational)
        if network.affords_exact(len(steps)):
            return steps
    return []
