"""The state of belief, the standards and the best action: at the end, and at each moment."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any, Literal, NamedTuple

import numpy as np

from cascade.decisions.payoffs import payoff_scope, payoff_table
from cascade.decisions.standards import is_met
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.evaluation import Evaluation
from cascade.inference.network import Network
from cascade.inference.results import Belief, Probabilities
from cascade.inference.terms import probes, terms_of
from cascade.inference.variants import Variants, as_float
from cascade.model.case import Case, Standard

Outcome = Literal["met", "not met", "not settled"]


class Stretch(NamedTuple):
    """An action is best while the first hypothesis has a probability from `low` to `high`."""

    action: str
    low: Fraction
    high: Fraction


class Position(NamedTuple):
    """`outcomes` and `payoffs` are in the order of the case's standards and actions. `best` has all that tie."""

    label: str
    step: int
    belief: Belief
    outcomes: tuple[Outcome, ...]
    payoffs: tuple[Fraction, ...]
    best: tuple[str, ...]
    stretches: tuple[Stretch, ...]

    def to_dict(self, case: Case) -> dict[str, Any]:
        return self.belief._replace(label=self.label).to_dict() | {
            "standards": {
                each.text: outcome for each, outcome in zip(case.standards, self.outcomes, strict=True)
            },
            "payoffs": {
                each.name: float(payoff) for each, payoff in zip(case.actions, self.payoffs, strict=True)
            },
            "best": list(self.best),
            "best_between": [
                {"action": name, "from": float(low), "to": float(high)} for name, low, high in self.stretches
            ],
        }


def joint_likelihoods(evaluation: Evaluation, step: int, scope: tuple[int, ...]) -> Array:
    """log P(evidence, the variables of `scope` | H, K), with the hypotheses' axis moved to the front."""
    case = evaluation.case
    network = Network(
        case, [*terms_of(case, case.evidence[:step], wanted=set(scope)), *probes(case, scope)], scope
    )
    joint = np.moveaxis(network.log_weights(Variants(case, 1, {}))[..., 0], scope.index(case.compared), 0)
    likelihoods: Array = joint - evaluation.background.reshape(-1, *[1] * (len(scope) - 1))
    return likelihoods


def point_payoffs(case: Case, scope: tuple[int, ...]) -> Array:
    """As (action, hypothesis, the other variables of `scope`…)."""
    table = payoff_table(case, scope, lambda payoff: as_float(payoff.value))[..., 0]
    return np.moveaxis(table, 1 + scope.index(case.compared), 1)


def _outcome(standard: Standard, point: Belief, averaged: Belief | None) -> Outcome:
    met = is_met(standard, point)
    return "not settled" if averaged and is_met(standard, averaged) != met else "met" if met else "not met"


def position(evaluation: Evaluation, label: str, step: int, averaged: Belief | None) -> Position:
    case, belief = evaluation.case, evaluation.after(step)
    outcomes = tuple(_outcome(standard, belief, averaged) for standard in case.standards)
    if not (case.actions and belief.posterior):
        return Position(label, step, belief, outcomes, (), (), ())
    chances = [belief.posterior.rational(state) for state in range(len(case.hypotheses))]
    given, is_exact = _payoffs_given_each(evaluation, step, belief.posterior)
    payoffs = [
        sum((p * payoff for p, payoff in zip(chances, row, strict=True)), Fraction(0)) for row in given
    ]
    slack = 0 if is_exact else Fraction(1, 10**12) * max(abs(payoff) for row in given for payoff in row)
    best = [
        each.name
        for each, payoff in zip(case.actions, payoffs, strict=True)
        if payoff >= max(payoffs) - slack
    ]
    return Position(
        label, step, belief, outcomes, tuple(payoffs), tuple(best), _stretches(case, given, chances)
    )


def _payoffs_given_each(
    evaluation: Evaluation, step: int, posterior: Probabilities
) -> tuple[list[list[Fraction]], bool]:
    """Each action's expected payoff under each hypothesis, and whether the expectations will be exact."""
    case, scope = evaluation.case, payoff_scope(evaluation.case)
    if len(scope) == 1:
        table = payoff_table(case, scope, lambda payoff: payoff.value)
        return table[..., 0].tolist(), posterior.exact is not None
    joint = joint_likelihoods(evaluation, step, scope).reshape(len(case.hypotheses), -1)
    # Under a hypothesis that the evidence rules out, the other variables are as they were before it.
    ruled_out = np.isneginf(joint.max(axis=1))
    if ruled_out.any():
        joint = np.where(
            ruled_out[:, None], joint_likelihoods(evaluation, 0, scope).reshape(joint.shape), joint
        )
    shares = np.exp(joint - LOGARITHMS.total(joint, 1)[:, None])
    expected = (point_payoffs(case, scope).reshape(-1, *joint.shape) * shares).sum(axis=2)
    return [list(map(Fraction, row)) for row in expected.tolist()], False


def _stretches(
    case: Case, given: Sequence[Sequence[Fraction]], chances: Sequence[Fraction]
) -> tuple[Stretch, ...]:
    """As the first hypothesis goes from 0 to 1, with the others keeping their proportions."""
    # Long exact fractions would add nothing here but time.
    others = [
        Fraction(float(chance / sum(chances[1:]))) if any(chances[1:]) else Fraction(1)
        for chance in chances[1:]
    ]
    at_zero = [
        sum((p * payoff for p, payoff in zip(others, row[1:], strict=True)), Fraction(0)) / sum(others)
        for row in given
    ]
    lines = [(start, row[0] - start) for start, row in zip(at_zero, given, strict=True)]
    meetings = {(b - a) / (s - t) for (a, s), (b, t) in combinations(lines, 2) if s != t}
    stretches: list[Stretch] = []
    for low, high in pairwise(sorted({Fraction(0), Fraction(1), *(p for p in meetings if 0 < p < 1)})):
        heights = [start + slope * (low + high) / 2 for start, slope in lines]
        name = case.actions[heights.index(max(heights))].name
        stretches.append(
            Stretch(name, stretches.pop().low if stretches and stretches[-1].action == name else low, high)
        )
    return tuple(stretches)
