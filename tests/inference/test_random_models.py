"""Seeded random cases against brute-force enumeration and pyAgrum.

Set CASCADE_SEEDS to a larger multiple of the usual number of cases for a longer run.
"""

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

import pytest

import cascade
from cascade.audit.leave_one_out import omissions
from cascade.derivation.derive import derive
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.evaluation import evaluate
from oracle import agrum, enumeration
from oracle.comparison import assert_belief, assert_events, assert_formula, load
from oracle.generator import generate
from oracle.model import ImpossibleBackground, ImpossibleEvidence, Model

BATCHES = range(10 * int(os.environ.get("CASCADE_SEEDS", "1")))
EVALUATED, DERIVED = 200, 30  # in each batch


def for_given_rates(case: cascade.Case) -> CompiledCase:
    """These models hold means. What integration makes of shared numbers is in test_random_integrals."""
    compiled = CompiledCase(case)
    everything = Inquiry(wanted=tuple(range(len(case.variables))))
    return compiled.at_means if compiled.unknowns or compiled.unknowns_with(everything) else compiled


def check_evaluation(model: Model, folder: Path) -> None:
    case, worlds = load(model, folder), enumeration.worlds(model)
    try:
        answer = enumeration.solve(model, listed=worlds)
    except ImpossibleBackground:
        with pytest.raises(cascade.CaseError, match=r"what is known is impossible|a probability of 0, so"):
            cascade.evaluate(case)
        return
    except ImpossibleEvidence:
        with pytest.raises(cascade.CaseError, match="the evidence is impossible under every hypothesis"):
            cascade.evaluate(case)
        return

    evaluation = evaluate(for_given_rates(case))
    found, net, count = evaluation.to_dict(), agrum.network(model), len(model.evidence)
    assert tuple(found["hypotheses"]) == model.hypotheses
    assert len(found["steps"]) == count
    for each in (answer, agrum.solve(model, net=net)):
        assert_belief(model, found, each, exact=each is answer and not model.has_densities)
        assert_events(found["events"], each)
    if model.has_densities:
        assert all(ratio["exact"] is None for ratio in found["ratios"])
    # The exact results take the place of the floats in the JSON, and would hide a fault in them.
    floats = {
        "ratios": [ratio.to_dict() for ratio in evaluation.float_ratios],
        "posterior": found["posterior"],
    }
    assert_belief(model, floats, answer)

    for index, (step, omission) in enumerate(
        zip(found["steps"], omissions(evaluation, evaluation.compiled.gradients()), strict=True)
    ):
        assert step["label"] == omission.belief.label == (model.evidence[index].label or step["label"])
        so_far, others = range(index + 1), [item for item in range(count) if item != index]
        assert_belief(model, step, enumeration.solve(model, so_far, worlds), exact=not model.has_densities)
        assert_belief(model, step, agrum.solve(model, so_far, net))
        assert_belief(model, omission.to_dict(), enumeration.solve(model, others, worlds))


def check_derivation(model: Model, folder: Path) -> None:
    try:
        answer = enumeration.solve(model)
    except (ImpossibleBackground, ImpossibleEvidence):
        return
    evaluation = evaluate(for_given_rates(load(model, folder)))
    derived = derive(evaluation).to_dict()
    assert derived["identities"]
    assert [check for check in derived["identities"] if not check["holds"]] == []
    assert_formula(model, derived, answer)
    if symbols := list(derived["symbols"]):
        keep = Random(model.text).sample(symbols, min(2, len(symbols)))
        narrowed = derive(evaluation, keep).to_dict()
        assert set(narrowed["symbols"]) == set(keep)
        assert_formula(model, narrowed, answer)


def run(check: Callable[[Model, Path], None], seeds: range, folder: Path) -> None:
    for seed in seeds:
        model = generate(seed)
        try:
            check(model, folder)
        except BaseException as error:
            error.add_note(f"seed {seed}:\n{model.text}\n{model.includes}")
            raise


@pytest.mark.parametrize("batch", BATCHES)
def test_evaluation_agrees_with_both_oracles(batch, tmp_path):
    run(check_evaluation, range(batch * EVALUATED, (batch + 1) * EVALUATED), tmp_path)


@pytest.mark.parametrize("batch", BATCHES)
def test_formulas_give_the_enumerated_ratio(batch, tmp_path):
    run(check_derivation, range(batch * DERIVED, (batch + 1) * DERIVED), tmp_path)


def test_the_cases_use_every_construct_and_reach_every_outcome():
    seen = Counter()
    for model in map(generate, range(500)):
        seen.update(model.features)
        try:
            first, second, *_ = enumeration.solve(model).likelihoods
            seen[
                {(1, 1): "finite", (0, 1): "zero", (1, 0): "infinite", (0, 0): "undefined"}[
                    first > 0, second > 0
                ]
            ] += 1
        except (ImpossibleBackground, ImpossibleEvidence) as error:
            seen[type(error).__name__] += 1
    wanted = """no priors, priors, odds, compare, compare with causes, states, rest, dirichlet, known, observed,
        event without numbers, condition with and, condition with or, condition with not, condition with (,
        condition with says, condition with answers, conditional reliability, stages, scale source,
        testimony at depth 3, several subjects, either way, ratios, sensitivity, miss rate, specificity,
        false positive rate, correct rejection rate, finding: judged, finding: laboratory, finding: measured,
        finding: above, finding: below, finding: position, counts, limits, interval, parameter, expression,
        label, include, zero or one, zero, infinite, undefined, ImpossibleBackground, ImpossibleEvidence"""
    assert [name for name in map(str.strip, wanted.split(",")) if not seen[name]] == []
    assert seen["finite"] > 350
