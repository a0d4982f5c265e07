"""Λ and the posteriors, at the end and after each item of evidence."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal

import numpy as np

from cascade.inference.compiled import EVERYTHING, CompiledCase, Inquiry
from cascade.inference.conflicts import impossible_background, impossible_evidence
from cascade.inference.contrast_faults import refuse_a_contrast_without_a_ratio
from cascade.inference.floats import as_float
from cascade.inference.marginals import marginals
from cascade.inference.network import Network
from cascade.inference.outcomes import Outcomes, made_exact
from cascade.inference.results import LN10, SCHEMA, Belief, Probabilities, Ratio
from cascade.inference.shared_numbers import LearntNumber, learnt_from
from cascade.inference.variants import Variants
from cascade.model.case import Case
from cascade.model.quantities import Density, uncertain_inputs_of

# A sequence this small is exact at every step; a longer one only where something is decided.
MOST_STEPS_ALL_EXACT = 50
MOST_WORK_ALL_EXACT = 20_000
MOST_BITS_ALL_EXACT = 20_000

WhyInexact = Literal["", "density", "function", "integral", "size"]


WHY_INEXACT = {
    "density": "it rests on the distribution of a measurement or a count",
    "function": "it rests on a function or a power that no short fraction gives",
    "integral": "an uncertain number is integrated numerically",
    "size": "the fractions would be too large",
}


@dataclass(frozen=True)
class Evaluation:
    compiled: CompiledCase = field(repr=False, compare=False)
    start: Belief = field(repr=False)
    steps: tuple[Belief, ...] = field(repr=False)
    ratios: tuple[Ratio, ...]
    posterior: Probabilities | None
    why_inexact: WhyInexact = field(repr=False)
    # In floats, with a column for the start and each step.
    outcomes: Outcomes = field(repr=False, compare=False)
    network: Network = field(repr=False, compare=False)
    variant: Variants = field(repr=False, compare=False)
    contrasts: "tuple[Evaluation, ...]" = field(repr=False)  # each of a case that `asks` one

    @property
    def case(self) -> Case:
        return self.compiled.case

    @property
    def hypotheses(self) -> tuple[str, ...]:
        return self.case.hypothesis_names

    @property
    def final(self) -> Belief:
        return self.after(len(self.steps))

    def after(self, step: int) -> Belief:
        return self.steps[step - 1] if step else self.start

    @property
    def float_ratios(self) -> tuple[Ratio, ...]:
        """As floats alone gave them, to check the exact ones."""
        return self.outcomes.part([-1]).beliefs(self.case, [""])[0].ratios

    @property
    def log10_likelihoods(self) -> list[float]:
        """P(evidence | H, K)."""
        found: list[float] = (self.outcomes.likelihoods[:, -1] / LN10).tolist()
        return found

    @property
    def cells(self) -> int:
        """About what it costs to weigh one more variant of the case."""
        return self.network.cells

    @cached_property
    def learnt(self) -> tuple[LearntNumber, ...]:
        return learnt_from(self.compiled, self.network)

    @cached_property
    def events(self) -> Mapping[str, Probabilities | None] | None:
        """Each event's posterior, or None for one that makes the model too dense. None without priors."""
        if self.posterior is None:
            return None
        found = self.distributions([event.variable for event in self.case.events], len(self.steps))
        return MappingProxyType({event.name: found.get(event.variable) for event in self.case.events})

    def distributions(self, variables: Sequence[int], step: int) -> dict[int, Probabilities]:
        return marginals(self.compiled, self.variant, variables, step, self.outcomes, self.network.plan.cells)

    def as_contrast(self) -> dict[str, Any]:
        first, ratio = self.hypotheses[0], self.ratios[0].to_dict()
        return {
            "name": self.case.contrast_name,
            "for": first,
            **ratio,
            "steps": [each.to_dict() for each in self.steps],
        }

    def to_dict(self) -> dict[str, Any]:
        final, events = self.final.to_dict(), self.events
        return {
            "schema": SCHEMA,
            "hypotheses": list(self.hypotheses),
            "ratios": final["ratios"],
            "contrasts": [each.as_contrast() for each in self.contrasts],
            "posterior": final["posterior"],
            "events": None
            if events is None
            else {name: each and dict(each) for name, each in events.items()},
            "steps": [step.to_dict() for step in self.steps],
            "learnt": [each.to_dict() for each in self.learnt],
            "warnings": [warning.to_dict() for warning in self.case.warnings],
        }


def evaluate(compiled: CompiledCase) -> Evaluation:
    """Raises CaseError if the model is too dense, or the evidence or the background impossible."""
    return compiled.kept.get("evaluation", lambda: _evaluated(compiled, compiled.as_written, evaluate))


def evaluate_at_estimates(compiled: CompiledCase) -> Evaluation:
    """With every number at its written estimate, and nothing integrated."""
    return compiled.kept.get(
        "at estimates",
        lambda: _evaluated(compiled.at_means, _estimates(compiled.case), evaluate_at_estimates),
    )


def _estimates(case: Case) -> Variants:
    on_a_limit = [each for each in uncertain_inputs_of(case.weighed_numbers) if each.estimate != each.value]
    return Variants(case, values={number: np.array([as_float(number.estimate)]) for number in on_a_limit})


def _evaluated(
    compiled: CompiledCase, variant: Variants, of_contrast: Callable[[CompiledCase], Evaluation]
) -> Evaluation:
    case = compiled.case
    outcomes, network = compiled.sequence(variant)
    if case.asks:
        refuse_a_contrast_without_a_ratio(compiled, variant, outcomes)
    _refuse_the_impossible(variant, outcomes.part([-1]))
    beliefs = outcomes.beliefs(case, ["", *[item.label for item in case.evidence]])
    why_inexact = "integral" if variant.values else _make_exact(compiled, beliefs)
    at_estimates = _at_estimates(compiled, beliefs[-1].ratios)
    ratios = tuple(
        each._replace(at_estimates=log10)
        for each, log10 in zip(beliefs[-1].ratios, at_estimates, strict=True)
    )
    beliefs[-1] = beliefs[-1]._replace(ratios=ratios)
    return Evaluation(
        compiled,
        beliefs[0],
        tuple(beliefs[1:]),
        ratios,
        beliefs[-1].posterior,
        why_inexact,
        outcomes,
        network,
        variant,
        tuple(of_contrast(CompiledCase.of(each)) for each in case.contrast_cases),
    )


def _at_estimates(compiled: CompiledCase, ratios: Sequence[Ratio]) -> list[float]:
    if compiled.integrates and ((estimates := _estimates(compiled.case)).values or compiled.unknowns):
        found: list[float] = compiled.at_means.outcomes(estimates).ratios[:, 0].tolist()
        return found
    return [math.nan if ratio.log10 is None else ratio.log10 for ratio in ratios]


def _refuse_the_impossible(variant: Variants, final: Outcomes) -> None:
    if final.is_background_impossible.any():
        raise impossible_background(variant, int(final.is_background_impossible.argmax()))
    if final.is_evidence_impossible.any():
        is_always_impossible = np.isneginf(final.weights).all()
        raise impossible_evidence(variant, (np.isfinite(final.priors[:, 0]) | is_always_impossible).tolist())


def _make_exact(compiled: CompiledCase, beliefs: list[Belief]) -> WhyInexact:
    """As many of the beliefs as can be afforded. Says why the last is not among them, if it is not."""
    case = compiled.case
    # From the first measurement on, nothing is rational.
    measured = (
        step
        for step, item in enumerate(case.evidence)
        if item.likelihood and isinstance(item.likelihood.cells[0], Density)
    )
    last = next(measured, len(case.evidence))
    exact = compiled.exact(EVERYTHING if last == len(case.evidence) else Inquiry.up_to(last))
    decisive = {
        0,
        len(case.evidence),
        *(each.step for each in case.expectations),
        *(each.step for each in case.moments),
    }
    choices = [decisive, {0, len(case.evidence)}]
    if (
        len(case.evidence) <= MOST_STEPS_ALL_EXACT
        and exact.work <= MOST_WORK_ALL_EXACT
        and exact.bits <= MOST_BITS_ALL_EXACT
    ):
        choices.insert(0, set(range(last + 1)))
    is_exact = False
    for steps in dict.fromkeys(tuple(sorted(step for step in choice if step <= last)) for choice in choices):
        if whole := exact.sequence(steps):
            priors = list(map(Fraction, whole[0])) if case.priors == "model" else compiled.exact_priors
            for step, weights in zip(steps, whole, strict=True):
                beliefs[step] = made_exact(beliefs[step], list(map(Fraction, weights, whole[0])), priors)
            is_exact = True
            break
    if last < len(case.evidence):
        return "density"
    if exact.is_rounded:
        return "function"
    if is_exact:
        return ""
    return "size" if exact.is_rational else "integral"
