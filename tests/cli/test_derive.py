from fractions import Fraction

import pytest

from cascade.derivation.schum_kelly import closed_forms
from command_line import run, strict_json
from oracle.comparison import formula_values
from small_cases import BASE, HYPOTHESES, event, witness

CASE = BASE + "report alice says x"


def test_text():
    result = run("derive", "-", stdin=CASE)
    assert result.exit_code == 0
    assert "Λ = (p_1 + v)/(p_2 + v) = 37/13" in result.stdout and "Table 1, case 1" in result.stdout


@pytest.mark.parametrize(
    ("keep", "values"),
    [
        ((), ["1/10", "1/5", "4/5", "9/10"]),
        (("--keep", "alice"), ["1/10", "9/10"]),
        (("--keep", "p_1, f_1"), ["1/10", "4/5"]),
    ],
)
def test_json(keep, values):
    found = strict_json(run("derive", "-", "--json", *keep, stdin=CASE).stdout)
    assert sorted(symbol["value"] for symbol in found["symbols"].values()) == values
    assert formula_values(found) == [Fraction(37, 13)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (BASE, "Λ = 1"),
        (HYPOTHESES + event(0.5, 0) + witness("w", "x", 1, 0), "is infinite"),
        (
            BASE + "finding f\n measured 1\n given x: normal(mean 0, sd 1)\n otherwise: normal(mean 2, sd 1)",
            "≈ 1.00",
        ),
    ],
)
def test_edges(text, words):
    result = run("derive", "-", stdin=text)
    assert result.exit_code == 0 and words in result.stdout
    assert all(
        check["holds"] for check in strict_json(run("derive", "-", "--json", stdin=text).stdout)["identities"]
    )


def test_a_check_that_fails_is_shown_and_is_status_1(monkeypatch):
    monkeypatch.setattr(closed_forms, "table_v", lambda case, a, b: 1 / a)
    result = run("derive", "-", stdin=CASE)
    assert result.exit_code == 1 and "FAILS" in result.stdout


def test_the_paper():
    result = run("derive", "--paper", "--json")
    checks = {check["name"]: check["holds"] for check in strict_json(result.stdout)["identities"]}
    assert result.exit_code == 0 and checks["Equation 3c"]


@pytest.mark.parametrize(
    "call", [(), ("-", "--paper"), ("--paper", "--keep", "x"), ("-", "--keep", "nobody")]
)
def test_a_faulty_call_is_status_2(call):
    result = run("derive", *call, stdin=CASE)
    assert (result.exit_code, result.stdout) == (2, "")
