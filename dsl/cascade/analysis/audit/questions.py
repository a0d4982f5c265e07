"""What each open question is worth: its answers, its expected information and gain, and how many it would take."""

import math
from statistics import NormalDist
from typing import Any, Literal, NamedTuple

import numpy as np

from cascade.analysis.audit.decisions import joint_likelihoods, point_payoffs
from cascade.analysis.beliefs import float_beliefs, log_priors, normalised
from cascade.analysis.columns import as_float
from cascade.analysis.densities import log_density
from cascade.analysis.evaluation import Evaluation
from cascade.analysis.payoffs import payoff_scope
from cascade.analysis.results import Belief
from cascade.analysis.standards import ON_THE_EDGE, is_met, margin
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.model.case import Case, Finding, Question, Standard
from cascade.model.quantities import Density

MOST_WITNESSES_TRIED = 10_000
POINTS_ON_A_LINE = 1000
RINGS, SPOKES = 60, 36


class Answer(NamedTuple):
    """`chances` is its probability under each hypothesis, `chance` the overall one. It is impossible if no `belief`."""

    wording: str
    chances: tuple[float, ...]
    chance: float | None
    belief: Belief | None


class Needed(NamedTuple):
    """How many more such sources, all giving `answer`, would meet a standard that is not met now."""

    standard: Standard
    witnesses: int | Literal["too many", "none can", "none found"]
    answer: str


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
    situations = np.ravel_multi_index(
        [states[each] for each in own[:-1]] or [0 * states[variable]],
        [case.sizes[each] for each in own[:-1]] or [1],
    )
    unmet = [standard for standard in case.standards if not is_met(standard, evaluation.final)]
    needed = _needed(
        unmet, claims, split, situations, np.zeros((len(joint), 1)) if priors is None else priors
    )
    return Worth(question, tuple(answers), information, gain, tuple(needed))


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
    parents, first = finding.rows.parents, next(iter(states.values()))
    cells = (
        np.ravel_multi_index([states[each] for each in parents], [case.sizes[each] for each in parents])
        if parents
        else 0 * first
    )
    chosen: Array = logs[np.array(finding.rows.choice)[cells]]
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


def _needed(
    unmet: list[Standard], claims: tuple[str, ...], split: Array, situations: Array, priors: Array
) -> list[Needed]:
    """Further sources are like the one asked, and independent of it given all that its answer depends on."""
    if not unmet:
        return []
    # As (hypothesis, situation, answer), where a situation fixes what the answer depends on.
    weights = np.full((len(split), situations.max() + 1, len(claims)), -np.inf)
    np.logaddexp.at(weights, (np.arange(len(split))[:, None], situations), split)
    before = LOGARITHMS.total(weights, 2)
    rates = np.nan_to_num(
        LOGARITHMS.total(weights, 0) - LOGARITHMS.total(before, 0)[:, None], nan=-np.inf, neginf=-np.inf
    )
    counts = np.arange(1, MOST_WITNESSES_TRIED + 1)
    options: dict[Standard, list[tuple[float, Needed]]] = {standard: [] for standard in unmet}
    for claim, rate in zip(claims, rates.T, strict=True):
        levels, level = np.unique(rate.round(11), return_inverse=True)
        pooled = np.full((len(levels), len(before)), -np.inf)
        np.logaddexp.at(pooled, level, before.T)
        exact_levels = np.array([rate[level == index][0] for index in range(len(levels))])
        after = LOGARITHMS.total(pooled[..., None] + exact_levels[:, None, None] * counts, 0)
        for standard in unmet:
            enough = np.flatnonzero(margin(standard, after, priors) > ON_THE_EDGE)
            # Each level of the rate adds or takes away; if none adds, no count can do it.
            pulls = margin(standard, pooled.T, priors)[np.isfinite(levels)]
            pulls = pulls[np.abs(pulls) > ON_THE_EDGE]
            if len(enough):
                option = (float(counts[enough[0]]), Needed(standard, int(counts[enough[0]]), claim))
            elif len(pulls) and pulls[-1] > 0:
                option = (1e9, Needed(standard, "too many", claim))
            elif len(pulls) <= 2 or (pulls < 0).all():
                option = (3e9, Needed(standard, "none can", ""))
            else:
                option = (2e9, Needed(standard, "none found", ""))
            options[standard].append(option)
    return [min(each, key=lambda option: option[0])[1] for each in options.values()]
