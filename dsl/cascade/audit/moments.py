"""The state of belief, the standards and the best action: at the end, and at each moment."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cascade.audit.testing_first import TestFirst, best_test
from cascade.decisions.actions import (
    Stretch,
    expected_payoffs,
    has_unknowns,
    payoff_variables,
    payoffs_given,
    spread_over,
    stretches,
)
from cascade.decisions.standards import Verdict, verdict_on
from cascade.engine.arithmetic import Array
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.evaluation import Evaluation
from cascade.inference.outcomes import normalised
from cascade.inference.results import Belief
from cascade.model.case import Case


class Position(NamedTuple):
    """`verdicts` and `payoffs` are in the order of the case's standards and actions. `best` has all that tie.

    It is what to do if nothing more is asked. `test` says whether asking first would be better.
    """

    label: str
    step: int
    belief: Belief
    verdicts: tuple[Verdict, ...]
    payoffs: tuple[Fraction, ...]
    best: tuple[str, ...]
    stretches: tuple[Stretch, ...]
    test: TestFirst | None = None

    def to_dict(self, case: Case) -> dict[str, Any]:
        return self.belief.labelled(self.label).to_dict() | {
            "standards": {
                each.text: verdict for each, verdict in zip(case.standards, self.verdicts, strict=True)
            },
            "payoffs": {
                each.name: float(payoff) for each, payoff in zip(case.actions, self.payoffs, strict=True)
            },
            "best": list(self.best),
            "best_between": [
                {"action": name, "from": float(low), "to": float(high)} for name, low, high in self.stretches
            ],
            "test_first": self.test and self.test.to_dict(),
        }


def position(evaluation: Evaluation, label: str, step: int) -> Position:
    case, belief = evaluation.case, evaluation.after(step)
    verdicts = tuple(verdict_on(standard, belief) for standard in case.standards)
    if not (case.actions and belief.posterior):
        return Position(label, step, belief, verdicts, (), (), ())
    chances = belief.posterior.rationals
    given = _payoffs_given_each(evaluation.compiled, step)
    arithmetic = object if belief.posterior.exact and given.dtype == object else float
    expected, is_best = expected_payoffs(
        given[..., None].astype(arithmetic), np.array(chances, dtype=arithmetic)[:, None]
    )
    best = tuple(action.name for action, wins in zip(case.actions, is_best[:, 0], strict=True) if wins)
    lines = [list(map(Fraction, row)) for row in given.tolist()]
    payoffs = tuple(map(Fraction, expected[:, 0].tolist()))
    spans = stretches(case, lines, chances)
    return Position(
        label,
        step,
        belief,
        verdicts,
        payoffs,
        best,
        spans,
        best_test(evaluation, step, belief.posterior, spans),
    )


def _payoffs_given_each(compiled: CompiledCase, step: int) -> Array:
    """As (action, hypothesis). They are fractions if they depend on nothing else."""
    case = compiled.case
    inquiry = Inquiry.up_to(step)._replace(over=payoff_variables(case))
    if not (inquiry.over or any(has_unknowns(compiled, inquiry, action) for action in case.actions)):
        return np.array(
            [
                spread_over(case, each.payoffs.table(), (), lambda cell: cell.value)[:, 0]
                for each in case.actions
            ]
        )
    joint = compiled.joint(inquiry).reshape(len(case.hypotheses), -1)
    # Under a hypothesis that the evidence rules out, the other variables are as they were before it.
    ruled_out = np.isneginf(joint.max(axis=1))
    if ruled_out.any():
        joint = np.where(
            ruled_out[:, None], compiled.joint(inquiry._replace(steps=())).reshape(joint.shape), joint
        )
    shares = np.exp(normalised(joint, 1))
    given: Array = (
        payoffs_given(compiled, inquiry, compiled.as_written).reshape(-1, *joint.shape) * shares
    ).sum(axis=2)
    return given
