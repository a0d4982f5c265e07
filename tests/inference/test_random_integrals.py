"""Seeded random cases whose uncertain numbers are shared, against an enumeration that keeps them uncertain.

Counts are averaged by their moments and must agree exactly. Limits and intervals are averaged on scipy's rules.
"""

import math
import os

import pytest

import cascade
from cascade.audit.leave_one_out import omissions
from cascade.model.uncertainty import Interval
from oracle import enumeration
from oracle.comparison import assert_belief, assert_events, formula_values, load, log10_ratio
from oracle.generator import generate
from oracle.model import ImpossibleBackground, ImpossibleEvidence

BATCHES, IN_A_BATCH = range(4 * int(os.environ.get("CASCADE_SEEDS", "1"))), 60


def cases(batch, sharing, folder):
    """Each model that has a result, with its worlds and its evaluation."""
    for seed in range(batch * IN_A_BATCH, (batch + 1) * IN_A_BATCH):
        model = generate(seed, worlds=40, densities=False, sharing=sharing)
        print(f"seed {seed}:\n{model.text}\n{model.includes}")  # pytest shows it on a failure
        worlds = enumeration.worlds(model)
        try:
            enumeration.solve(model, listed=worlds)
        except (ImpossibleBackground, ImpossibleEvidence):
            with pytest.raises(cascade.CaseError, match=r"impossible|a probability of 0"):
                cascade.evaluate(load(model, folder))
        else:
            yield model, worlds, cascade.evaluate(load(model, folder))


def steps_and_omissions(model, worlds, evaluation):
    """Each belief as JSON, the answer for it, and whether it is a step."""
    items = range(len(model.evidence))
    for index, omission in enumerate(omissions(evaluation, evaluation.compiled.gradients())):
        yield evaluation.steps[index].to_dict(), enumeration.solve(model, items[: index + 1], worlds), True
        yield (
            omission.to_dict(),
            enumeration.solve(model, [each for each in items if each != index], worlds),
            False,
        )


def assert_formula_is_near(evaluation, answer, tolerance):
    derived = cascade.derive(evaluation.case).to_dict()
    assert [check for check in derived["identities"] if not check["holds"]] == []
    first, *others = answer.likelihoods
    for value, other in zip(formula_values(derived), others, strict=True):
        if first and other:
            assert math.isclose(value, first / other, rel_tol=tolerance)


@pytest.mark.parametrize("batch", BATCHES)
def test_shared_counts_agree_exactly_with_their_moments(batch, tmp_path):
    integrated = 0
    for model, worlds, evaluation in cases(batch, "counts", tmp_path):
        answer = enumeration.solve(model, listed=worlds)
        assert_events(evaluation.to_dict()["events"], answer)
        assert_formula_is_near(evaluation, answer, 1e-12)
        for found, expected, is_a_step in steps_and_omissions(model, worlds, evaluation):
            assert_belief(model, found, expected, exact=is_a_step)
            assert [ratio["error"] for ratio in found["ratios"]] == [0] * len(found["ratios"])
        integrated += bool(evaluation.compiled.unknowns)
    assert integrated > IN_A_BATCH / 2


@pytest.mark.parametrize("batch", BATCHES)
def test_other_distributions_agree_within_the_stated_error(batch, tmp_path):
    numerical = 0
    for model, worlds, evaluation in cases(batch, "others", tmp_path):
        if not evaluation.case.probability_inputs.issuperset(
            number for number in evaluation.compiled.unknowns if isinstance(number.uncertainty, Interval)
        ):
            continue  # the oracle has every interval on the logit scale, which is only for probabilities
        assert_formula_is_near(evaluation, enumeration.solve(model, listed=worlds), 1e-3)
        for found, expected, _ in steps_and_omissions(model, worlds, evaluation):
            first, *others = expected.likelihoods
            for ratio, other in zip(found["ratios"], others, strict=True):
                right = log10_ratio(first, other)
                assert ratio["error"] <= math.log10(1.005)
                assert ratio["log10"] == (
                    pytest.approx(right, abs=ratio["error"] + 1e-8) if first and other else right
                )
            if expected.posterior:
                assert list(found["posterior"].values()) == pytest.approx(
                    list(map(float, expected.posterior)), abs=1e-4
                )
        numerical += evaluation.why_inexact == "integral"
    assert numerical > IN_A_BATCH / 3
