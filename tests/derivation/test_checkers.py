"""A check that cannot fail proves nothing, so each is shown something false."""

from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import pytest
import sympy

import cascade
from cascade.derivation.checks import check_agreement, check_event
from cascade.derivation.formulas import Check
from cascade.derivation.schum_kelly import closed_forms
from cascade.derivation.schum_kelly.closed_forms import P1, P2, standard_form
from cascade.derivation.schum_kelly.proofs import (
    A,
    B,
    check_equation,
    check_range,
    check_table_row,
    prove_paper,
)
from cascade.inference.results import Ratio
from small_cases import BASE

CASE = BASE + "report alice says x"


def failures(outcomes):
    return [each.name for each in outcomes if isinstance(each, Check) and not each.holds]


def test_the_papers_general_results_hold():
    checks = prove_paper()
    assert failures(checks) == []
    names = {check.name for check in checks}
    assert {f"Equation {name}" for name in ("1", "1a", "2b", "3", "3c")} <= names
    assert {f"The range of v in Table 1, case {case}" for case in range(1, 6)} <= names


@pytest.mark.parametrize(
    ("case", "stated", "holds"),
    [
        (5, (P1 * (A / B - 1) + 1) / (P2 * (A / B - 1) + 1), True),
        (5, P1 * ((A / B - 1) + 1) / (P2 * ((A / B - 1) + 1)), False),
        (4, standard_form(P1, P2, B / (1 - B)), True),
        (4, standard_form(P1, P2, B / 1 - B), False),
    ],
    ids=["3c", "3c as printed", "2b", "2b as printed"],
)
def test_equations(case, stated, holds):
    assert check_equation("", case, stated).holds == holds


@pytest.mark.parametrize(
    ("case", "v"), [(1, 1 / A), (2, 1 / (B - 1)), (3, 1 / (A + 1)), (4, B / (B - 1)), (5, 1 / (B / A - 1))]
)
def test_a_wrong_v_is_rejected(case, v):
    assert not check_table_row(case, v).holds


@pytest.mark.parametrize(
    ("case", "v"), [(1, 1 / (A - 2)), (2, 1 / (1 - B)), (3, -1 / A), (4, -1 / B), (5, 1 / (A - 1))]
)
def test_a_v_outside_its_range_is_rejected(case, v):
    assert not check_range(case, v).holds


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"v": F(-1, 2)}, "range"),
        ({"ratios": (Ratio.of("innocent", F(41), F(10)),)}, "lies between"),
        ({"ratios": (Ratio.of("innocent", F(13), F(37)),)}, "direction"),
        ({"against_product": F(10)}, "direction"),
    ],
)
def test_a_tampered_event_fails_its_check(change, words):
    event = cascade.derive(cascade.parse(CASE)).workings[0].event
    (failed,) = failures(check_event(event._replace(**change)))
    assert words in failed


def test_a_wrong_v_in_a_derivation_fails_twice(monkeypatch):
    monkeypatch.setattr(closed_forms, "table_v", lambda case, a, b: 1 / a)
    identity, agreement = failures(cascade.derive(cascade.parse(CASE)).identities)
    assert "Table 1, case 1" in identity and "symbolic and exact" in agreement


def test_results_that_differ_slightly_do_not_agree():
    evaluation, right = cascade.evaluate(cascade.parse(CASE)), sympy.Rational(37, 13)
    drifted = replace(
        evaluation,
        outcomes=evaluation.outcomes._replace(weights=evaluation.outcomes.weights + np.array([[2e-9], [0]])),
    )
    assert failures(check_agreement(evaluation, [right], "")) == []
    assert failures(check_agreement(drifted, [right], "")) == ["The float and exact results agree"]
    nearly = right + sympy.Rational(1, 10**40)
    assert failures(check_agreement(evaluation, [nearly], "")) == ["The symbolic and exact results agree"]
    inexact = replace(drifted, why_inexact="density")
    assert failures(check_agreement(inexact, [right], "")) == ["The symbolic and float results agree"]
