"""What each open question is worth: its answers, its expected information and gain, and how many it would take."""

from typing import Any, NamedTuple

import numpy as np

from cascade.audit.measurements import answered_joint
from cascade.audit.witnesses_needed import Needed, witnesses_needed
from cascade.decisions.actions import payoff_variables, payoffs_given
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.compiled import Inquiry
from cascade.inference.evaluation import Evaluation
from cascade.inference.floats import as_float
from cascade.inference.outcomes import normalised
from cascade.inference.results import Belief
from cascade.model.declarations import Question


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
        return cost_of(self.question)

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
                {"standard": each.standard.text, "count": each.witnesses, "answer": each.answer}
                for each in self.needed
            ],
        }


def cost_of(question: Question) -> float:
    return as_float(question.cost.value) if question.cost else 0.0


@np.errstate(all="ignore")
def split_by_answer(evaluation: Evaluation, question: Question, step: int) -> tuple[Inquiry, Array | None]:
    """log P(evidence up to `step`, situation, answer | H), as (hypothesis, situation, answer).

    None for a measurement that has too many distributions.
    """
    case, compiled, variable = evaluation.case, evaluation.compiled, question.variable
    inquiry = Inquiry() if step == len(case.evidence) else Inquiry.up_to(step)
    if question.finding:
        inquiry = inquiry._replace(over=payoff_variables(case, question.finding.rows.parents))
        joint = compiled.joint(inquiry).reshape(len(case.hypotheses), -1)
        return inquiry, answered_joint(compiled, question.finding, inquiry, joint)
    assert variable is not None
    situation = [each for each in payoff_variables(case, case.outer_parents(variable)) if each != variable]
    inquiry = inquiry._replace(over=(*situation, variable))
    return inquiry, compiled.joint(inquiry).reshape(len(case.hypotheses), -1, case.sizes[variable])


@np.errstate(all="ignore")
def worth(evaluation: Evaluation, question: Question) -> Worth:
    case, variable = evaluation.case, question.variable
    inquiry, split = split_by_answer(evaluation, question, len(case.evidence))
    if split is None:
        return Worth(question, (), None, None, ())
    information, gain = _information_and_gain(evaluation, inquiry, split)
    if variable is None:
        return Worth(question, (), information, gain, ())
    joint = split.reshape(len(split), *(case.sizes[each] for each in inquiry.over))
    needed = witnesses_needed(evaluation, variable, inquiry.over, joint)
    return Worth(question, _answers(evaluation, variable, split), information, gain, needed)


def _chances(evaluation: Evaluation, split: Array) -> Array:
    """`split` is log P(evidence, situation, answer | H). This is the probability of each cell, given the evidence."""
    weights = split + evaluation.outcomes.priors[:, :1, None]
    chances: Array = np.exp(normalised(weights.ravel())).reshape(split.shape)
    return chances


def _information_and_gain(
    evaluation: Evaluation, inquiry: Inquiry, split: Array
) -> tuple[float | None, float | None]:
    case = evaluation.case
    if case.priors == "none":
        return None, None
    chances = _chances(evaluation, split)
    together = chances.sum(axis=1)
    over_independence = together / together.sum(axis=0) / together.sum(axis=1, keepdims=True)
    information = max(
        0.0, float(np.nansum(together * np.log2(over_independence)))
    )  # their mutual information
    if not case.actions:
        return information, None
    by_answer = payoffs_by_answer(evaluation, inquiry, split)
    return information, float(expected_gain(by_answer, chances.sum(axis=(1, 2))[:, None])[0])


@np.errstate(all="ignore")
def payoffs_by_answer(evaluation: Evaluation, inquiry: Inquiry, split: Array) -> Array:
    """As (action, hypothesis, answer): the payoff, times the probability of the answer under that hypothesis."""
    compiled = evaluation.compiled
    shares = np.nan_to_num(np.exp(normalised(split, (1, 2))))
    # An answer is among the inquiry's variables, and a measurement is not.
    payoffs = payoffs_given(compiled, inquiry, compiled.as_written)
    payoffs = payoffs.reshape(len(payoffs), *split.shape[:2], -1)
    return np.asarray(
        np.einsum("ahsk,hsk->ahk", np.broadcast_to(payoffs, (len(payoffs), *split.shape)), shares)
    )


def expected_gain(by_answer: Array, chances: Array) -> Array:
    """From choosing after the answer rather than before. `chances` is (hypothesis, column)."""
    payoffs = np.einsum("ahk,hc->akc", by_answer, chances)
    before = np.take_along_axis(payoffs, payoffs.sum(axis=1).argmax(axis=0)[None, None], axis=0)
    return np.asarray((payoffs - before).max(axis=0).sum(axis=0))


def _answers(evaluation: Evaluation, variable: int, split: Array) -> tuple[Answer, ...]:
    case, claims = evaluation.case, evaluation.case.variables[variable].claims
    likelihoods, now = LOGARITHMS.total(split, 1), evaluation.outcomes.part([-1])
    outcomes = now.with_weights(likelihoods + now.background, now.error)
    given = np.exp(normalised(likelihoods, 1)).T.tolist()
    overall = (
        [None] * len(claims)
        if case.priors == "none"
        else _chances(evaluation, split).sum(axis=(0, 1)).tolist()
    )
    return tuple(
        Answer(belief.label, tuple(own), chance, None if is_impossible else belief)
        for belief, own, chance, is_impossible in zip(
            outcomes.beliefs(case, claims), given, overall, outcomes.is_evidence_impossible, strict=True
        )
    )
