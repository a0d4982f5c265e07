"""The edges of evaluation, among them faults that other tools have shipped."""

import json
import math
from fractions import Fraction as F
from itertools import combinations
from random import Random

import pytest

import cascade
from cascade.audit.leave_one_out import omissions
from cascade.inference import network
from small_cases import BASE, HYPOTHESES, diagnostics, evaluated, event, ratio, source, with_prior, witness


def log10_close(value):
    return pytest.approx(math.log10(value.numerator) - math.log10(value.denominator), abs=4e-10)


def tangle(size):
    """Events that all depend on each other, through findings that happen to say nothing."""
    text = with_prior(0.5) + "".join(event(name=f"e{i}") for i in range(size))
    pairs = combinations(range(size), 2)
    return text + "".join(f"finding f{a}_{b}\n given e{a} and e{b}: 0.5\n otherwise: 0.5\n" for a, b in pairs)


def test_two_sources_are_not_two_events():
    assert ratio(BASE + "report alice says x\n" + witness("bob")) == F(65, 17)


@pytest.mark.parametrize("shuffled", [False, True])
def test_ten_thousand_witnesses_who_all_but_cancel(shuffled):
    answers = ["x"] * 5001 + ["not x"] * 5000
    if shuffled:
        Random(1).shuffle(answers)
    result = evaluated(
        with_prior(0.5) + event() + "".join(witness(f"w{i}", says) for i, says in enumerate(answers))
    )
    assert result.ratios[0].exact == F(37, 13)
    assert result.float_ratios[0].log10 == log10_close(F(37, 13))
    assert result.events["x"]["true"] == pytest.approx(0.9, rel=1e-9)
    for step in (1, 17, 5001, 9999, 10_000):
        odds = F(9) ** (2 * answers[:step].count("x") - step)
        assert result.after(step).ratios[0].log10 == log10_close((4 * odds + 1) / (odds + 4))
    left_out = {"x": log10_close(F(1)), "not x": log10_close(F(65, 17))}
    assert [each.belief.ratios[0].log10 for each in omissions(result, result.compiled.gradients())] == [
        left_out[says] for says in answers
    ]


@pytest.mark.parametrize("power", [10, 400])
def test_a_perfect_source_on_a_rare_event(power):
    result = evaluated(HYPOTHESES + event(0.9, f"1e-{power}") + witness("w", "x", 1, 0))
    assert result.ratios[0].exact == 9 * 10 ** (power - 1)
    assert result.float_ratios[0].log10 == log10_close(F(9 * 10 ** (power - 1)))


def test_overwhelming_evidence_is_reversed_through_deterministic_links():
    text = with_prior(0.5) + event(name="e0")
    text += "".join(f"event e{i + 1}\n given e{i}: 1\n otherwise: 0\n" for i in range(5))
    text += (
        "finding forth\n given e0: 1e-400\n otherwise: 1\nfinding back\n given e5: 1\n otherwise: 1e-400\n"
    )
    result = evaluated(text + witness("w", "e3"))
    assert [step.ratios[0].log10 for step in result.steps] == [
        log10_close(F(n)) for n in ("1/4", "1", "37/13")
    ]
    assert result.float_ratios[0].log10 == log10_close(F(37, 13))
    assert result.events["e2"]["true"] == pytest.approx(0.9, rel=1e-9)
    assert [each.belief.ratios[0].log10 for each in omissions(result, result.compiled.gradients())] == [
        log10_close(F(n)) for n in ("4", "1/4", "1")
    ]


def test_two_perfect_sources_that_disagree_are_both_named_and_no_others():
    text = (
        BASE + witness("b", "x", 1, 0) + "report alice says x\n" + witness("c", "not x", 1, 0) + witness("d")
    )
    (error,) = diagnostics(text)
    assert "'b says x' (line 10) and 'c says not x' (line 14) conflict" in error.message
    assert [error.line, *(span.line for span, _ in error.related)] == [14, 10]


def test_ruled_out_hypotheses():
    text = "".join(f"hypothesis {name}\n prior odds 1\n" for name in "abc")
    found = evaluated(text + "finding f\n given c: 0.5\n otherwise: 0").to_dict()
    assert [(each["log10"], each["exact"]) for each in found["ratios"]] == [(None, None), ("-inf", "0")]
    assert found["posterior"] == {"a": 0, "b": 0, "c": 1}
    assert evaluated(HYPOTHESES + event(0.5, 0) + "observed x").to_dict()["ratios"][0]["log10"] == "inf"


def test_the_order_of_rows_and_states_changes_nothing():
    rows = ["given guilty: a 0.5, b 0.3, c rest", "given innocent: c 0.6, a rest, b 0.3"]
    for ordered in (rows, rows[::-1]):
        assert ratio(HYPOTHESES + "\n".join(["event y", *ordered, witness("w", "y is a")])) == F(50, 18)


def test_names_and_text_come_out_unchanged():
    label = r"Smith, J. & 50%_<b> $5 \input{x}"
    text = (
        HYPOTHESES.replace("innocent", "Müller") + source("证人") + f'report 证人 says guilty as "{label}"\n'
    )
    found = evaluated(text + witness("w", "MÜLLER")).to_dict()
    assert found["hypotheses"] == ["guilty", "Müller"]
    assert [step["label"] for step in found["steps"]] == [label, "w says Müller"]


def test_no_analysis_changes_the_next():
    case = cascade.parse(with_prior(0.3) + event() + witness("a") + witness("b", "not x", 0.7))
    first = cascade.evaluate(case)
    before = json.dumps(first.to_dict())
    omitted = [each.to_dict() for each in omissions(first, first.compiled.gradients())]
    cascade.derive(case, keep=["a"])
    assert [each.to_dict() for each in omissions(first, first.compiled.gradients())] == omitted
    assert json.dumps(first.to_dict()) == json.dumps(cascade.evaluate(case).to_dict()) == before


def test_forty_unrelated_events():
    text = (
        HYPOTHESES + source("w") + "".join(event(name=f"e{i}") + f"report w says e{i}\n" for i in range(40))
    )
    assert ratio(text) == F(37, 13) ** 40


def test_hearsay_a_thousand_deep():
    text = BASE + "".join(source(f"w{i}", 1, 0) for i in range(1000))
    assert ratio(text + "report " + "".join(f"w{i} says " for i in range(1000)) + "alice says x") == F(37, 13)


def test_a_model_too_dense_is_refused_by_its_events():
    (error,) = diagnostics(tangle(40) + event(name="apart") + "observed apart")
    assert "too dense" in error.message and "e0, e1, e2" in error.message and "apart" not in error.message


def test_a_tangle_that_no_evidence_touches_costs_nothing():
    text = with_prior(0.5) + "".join(event(name=f"e{i}") for i in range(30))
    text += "".join(
        f"event c{a}_{b}\n given e{a} and e{b}: 1\n otherwise: 0\n" for a, b in combinations(range(30), 2)
    )
    result = evaluated(text + "observed e0")
    assert result.ratios[0].exact == 4
    assert result.events["c1_2"]["true"] == pytest.approx(0.8 * 0.64 + 0.2 * 0.04)


def test_a_sequence_too_wide_for_memory_is_run_in_parts(monkeypatch):
    monkeypatch.setattr(network, "CELLS_IN_MEMORY", 12)
    result = evaluated(HYPOTHESES + event() + "".join(witness(f"w{i}", "x", 0.55, 0.5) for i in range(70)))
    odds = [F(11, 10) ** n for n in range(1, 71)]
    assert [step.ratios[0].log10 for step in result.steps] == [
        log10_close((4 * a + 1) / (a + 4)) for a in odds
    ]


def test_fractions_too_large_still_give_floats_and_say_why():
    text = HYPOTHESES + "".join(
        f"finding f{i}\n given guilty: 3e-3000\n otherwise: 1e-3000\n" for i in range(200)
    )
    derivation = cascade.derive(cascade.parse(text))
    (found,) = derivation.evaluation.ratios
    assert (found.exact, found.log10) == (None, pytest.approx(200 * math.log10(3), abs=1e-8))
    assert "size" in derivation.evaluation.why_inexact and "too long" in derivation.why_no_formula


def test_a_formula_too_large_still_gives_the_number_and_says_why():
    derivation = cascade.derive(cascade.parse(tangle(14) + "observed e0"))
    assert derivation.evaluation.ratios[0].log10 == log10_close(F(4))
    found = derivation.to_dict()
    assert found["ratios"][0]["expression"] is None and "too many terms" in found["why_no_formula"]


@pytest.mark.parametrize(("power", "shown"), [(999, True), (1000, False)])
def test_json_gives_fractions_of_up_to_a_thousand_digits(power, shown):
    (found,) = evaluated(HYPOTHESES + event(1, f"1e-{power}") + "observed x").to_dict()["ratios"]
    assert found["log10"] == pytest.approx(power)
    assert found["exact"] == (str(10**power) if shown else None)
