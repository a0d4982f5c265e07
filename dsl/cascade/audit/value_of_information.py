"""What each open question is worth: its answers, its expected information and gain, and how many it would take."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from cascade.audit.moments import joint_likelihoods, point_payoffs
from cascade.audit.witnesses_needed import Needed, witnesses_needed
from cascade.decisions.payoffs import payoff_scope
from cascade.decisions.standards import is_met
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.beliefs import float_beliefs, log_priors, normalised
from cascade.inference.evaluation import Evaluation
from cascade.inference.network import Network
from cascade.inference.results import Belief
from cascade.inference.terms import probes, terms_of
from cascade.inference.variants import Variants, as_float
from cascade.model.case import Case, Finding, Question
from cascade.model.densities import log_density
from cascade.model.quantities import Density

POINTS_ON_A_LINE = 1000
RINGS, SPOKES = 60, 36


class Answer(NamedTuple):
    """`chances` is its probability under each hypothesis, `chance` the overall one. It is impossible if no `belief`."""

    wording: str
    chances: tuple[float, ...]
    chance: float | None
    belief: Belief | None


class Worth(NamedTuple):
    """`information` is in bits, about the hypotheses. It needs priors, and `gain` needs actions too."""

    question: Question
    answers: tuple[Answer, ...]
    information: float | None
    gain: float | None
    needed: tuple[Needed, ...]

    @property
    def cost(self) -> float:
        return as_float(self.question.cost.value) if self.question.cost else 0.0

    def to_dict(self) -> dict[str, Any]:
        return {
            "label": self.question.label,
            "question": self.question.wording,
            "answers": [
                {"answer": each.wording, "probability": each.chance}
                | (each.belief.to_dict() if each.belief else {"ratios": None, "posterior": None})
                for each in self.answers
            ],
            "information": self.information,
            "gain": self.gain,
            "cost": self.cost,
            "net_gain": None if self.gain is None else self.gain - self.cost,
            "needed": [
                {"standard": standard.text, "count": count, "answer": answer}
                for standard, count, answer in self.needed
            ],
        }


@np.errstate(all="ignore")
def worth(evaluation: Evaluation, question: Question) -> Worth:
    case, variable = evaluation.case, question.variable
    if variable is None:
        assert question.finding
        own = question.finding.rows.parents
    else:
        own = (*case.outside_stages(variable), variable)
    scope = payoff_scope(case, own)
    axes = [case.compared, *(each for each in scope if each != case.compared)]
    joint = joint_likelihoods(evaluation, len(case.evidence), scope)
    # Every combination of the variables, flat, with each variable's state in it.
    states = dict(zip(axes, np.indices(joint.shape).reshape(len(axes), len(joint), -1), strict=True))
    joint = joint.reshape(len(joint), -1)
    if question.finding:
        answered = _measurements(case, question.finding, states)
    else:
        answered = np.log(states[own[-1]][..., None] == np.arange(case.sizes[own[-1]]))
    split = joint[..., None] + answered
    likelihoods = LOGARITHMS.total(split, 1)

    priors = log_priors(case, evaluation.background)
    information = gain = chances = None
    if priors is not None:
        shares = np.exp(normalised((split + priors[..., None]).ravel())).reshape(split.shape)
        both = shares.sum(axis=1)
        chances = both.sum(axis=0)
        information = max(
            0.0, float(np.nansum(both * np.log2(both / chances / both.sum(axis=1, keepdims=True))))
        )
        if case.actions:
            payoffs = np.einsum("ahs,hsk->ak", point_payoffs(case, scope).reshape(-1, *joint.shape), shares)
            gain = float((payoffs - payoffs[payoffs.sum(axis=1).argmax()]).max(axis=0).sum())
    if variable is None:
        return Worth(question, (), information, gain, ())

    claims = case.variables[variable].claims
    beliefs = float_beliefs(case, claims, likelihoods + evaluation.background, evaluation.background)
    given = np.exp(likelihoods - LOGARITHMS.total(likelihoods, 1)[:, None]).T.tolist()
    possible = np.isfinite((likelihoods + (0 if priors is None else priors)).max(axis=0))
    answers = [
        Answer(
            claim,
            tuple(given[k]),
            None if chances is None else float(chances[k]),
            beliefs[k] if possible[k] else None,
        )
        for k, claim in enumerate(claims)
    ]
    needed = []
    if unmet := [standard for standard in case.standards if not is_met(standard, evaluation.final)]:
        rates = _own_rates(case, own)
        weights = np.full((len(split), *rates.shape), -np.inf)
        np.logaddexp.at(
            weights, (np.arange(len(split))[:, None], _combination(case, own[:-1], states)), split
        )
        needed = witnesses_needed(
            unmet, claims, weights, rates, np.zeros((len(split), 1)) if priors is None else priors
        )
    return Worth(question, tuple(answers), information, gain, tuple(needed))


def _combination(case: Case, variables: Sequence[int], states: dict[int, Array]) -> Array:
    """The number of each combination of these variables' states, the last changing fastest."""
    number = np.zeros_like(states[case.compared])
    for variable in variables:
        number = number * case.sizes[variable] + states[variable]
    return number


def _own_rates(case: Case, variables: Sequence[int]) -> Array:
    """log P(the last variable | the others), as (combination, state).

    No evidence is in it: another report may hang on this source's answer, but not on a further source's.
    """
    scope = tuple(sorted({case.compared, *variables}))
    known = [item for item in case.known if variables[-1] not in case.with_ancestors(item.variables)]
    network = Network(case, [*terms_of(case, (), known, wanted=scope), *probes(case, scope)], scope)
    joint = network.log_weights(Variants(case, 1, {}))[..., 0]
    joint = np.moveaxis(joint, [scope.index(each) for each in variables], range(len(variables)))
    combinations = math.prod(case.sizes[each] for each in variables[:-1])
    joint = LOGARITHMS.total(joint.reshape(combinations, case.sizes[variables[-1]], -1), 2)
    return np.where(np.isneginf(joint), -np.inf, normalised(joint.T).T)


def _measurements(case: Case, finding: Finding, states: dict[int, Array]) -> Array:
    """A measurement as a scale of many answers: points that divide each distribution evenly, weighted by all."""
    densities = [cell for row in finding.rows.rows for cell in row.cells if isinstance(cell, Density)]
    arguments = [[as_float(number.value) for number in density.arguments] for density in densities]
    points = np.concatenate(
        [_even_points(d.family, each) for d, each in zip(densities, arguments, strict=True)], axis=1
    )
    logs = np.array(
        [log_density(d.family, "", each, list(points)) for d, each in zip(densities, arguments, strict=True)]
    )
    logs = normalised(normalised(logs).T).T
    chosen: Array = logs[np.array(finding.rows.choice)[_combination(case, finding.rows.parents, states)]]
    return chosen


def _even_points(family: str, arguments: list[float]) -> Array:
    if family == "circular":
        x, y, cep = arguments
        radii = cep * np.sqrt(-np.log2((np.arange(RINGS)[:, None] + 0.5) / RINGS))
        angles = 2 * math.pi * (np.arange(SPOKES) + np.arange(RINGS)[:, None] * 0.618) / SPOKES
        return np.array([x + radii * np.cos(angles), y + radii * np.sin(angles)]).reshape(2, -1)
    scores = np.array(
        [[NormalDist().inv_cdf((index + 0.5) / POINTS_ON_A_LINE) for index in range(POINTS_ON_A_LINE)]]
    )
    centre, spread = arguments
    points: Array = centre * spread**scores if family == "lognormal" else centre + spread * scores
    return points
