from fractions import Fraction as F

import pytest
import sympy

import cascade
from oracle.comparison import formula_values
from small_cases import BASE, HYPOTHESES, event, source, witness

YES, NO = witness("a", "x", 0.8, 0.2), witness("b", "not x", 0.7, 0.1)  # A = 4, B = 3


def derived(text, keep=()):
    derivation = cascade.derive(cascade.parse(text), keep)
    assert derivation.holds
    return derivation


@pytest.mark.parametrize(
    ("reports", "table_case", "v"),
    [
        (YES, 1, F(1, 3)),
        (NO, 2, F(-3, 2)),
        (YES + witness("c"), 3, F(1, 35)),
        (NO + witness("c", "not x"), 4, F(-27, 26)),
        (YES + NO, 5, F(3)),
        (YES + witness("c", "not x"), 5, F(-9, 5)),
    ],
)
def test_the_five_cases_of_table_1(reports, table_case, v):
    derivation = derived(HYPOTHESES + event() + reports)
    (working,) = derivation.workings
    assert (working.event.table_case, working.event.v) == (table_case, v)
    assert formula_values(derivation.to_dict()) == [(F(4, 5) + v) / (F(1, 5) + v)]
    assert sympy.sympify(derivation.to_dict()["ratios"][0]["expression"]) == sympy.sympify(
        "(p_1 + v)/(p_2 + v)"
    )
    assert len(derivation.identities) == 6 and derivation.not_applicable == ()


@pytest.mark.parametrize(
    ("reports", "expected", "reasons"),
    [
        (witness("a", "x", 1, 0), 4, []),
        (witness("a", "not x", 1, 0), F(1, 4), []),
        (witness("a", "x", 0.5, 0) + NO, 4, []),
        (witness("a", "x", 0.1, 0.9), F(13, 37), ["h > f"]),
        (witness("a", "x", 0, 1), F(1, 4), ["h > f"]),
        (witness("a", "x", 0.5, 0.5), 1, ["v is undefined", "h > f"]),
        (witness("a") + witness("b", "not x"), 1, ["v is undefined"] * 2),
    ],
    ids=["perfect yes", "perfect no", "no false alarms", "reversed", "always wrong", "worthless", "balanced"],
)
def test_what_the_paper_excludes_is_still_derived(reports, expected, reasons):
    derivation = derived(HYPOTHESES + event() + reports)
    assert formula_values(derivation.to_dict()) == [expected]
    assert all(words in each.reason for words, each in zip(reasons, derivation.not_applicable, strict=True))


@pytest.mark.parametrize(
    "text",
    [
        "source b\n stage eyes\n correct 0.9 either way\n stage word\n hit rate 0.8, false alarm rate 0.3\n"
        "report b says x",
        witness("b", "alice says x", 0.8, 0.3),
    ],
)
def test_stages_and_hearsay_reduce_to_effective_rates(text):
    derivation = derived(BASE + text)
    (rated,) = derivation.workings[0].event.witnesses
    # 0.9 × 0.8 + 0.1 × 0.3, and 0.1 × 0.8 + 0.9 × 0.3.
    assert (rated.hit, rated.false_alarm) == (F(75, 100), F(35, 100))
    assert "Table 1, case 1" in derivation.identities[0].name and derivation.departures == ()


def depending_on(condition):
    rows = f"given {condition}: correct 0.6 either way\n otherwise: correct 0.9 either way"
    return f"source b\n {rows}\nreport b says x\n"


@pytest.mark.parametrize(
    ("text", "words", "line"),
    [
        (
            "event y\n given x: 0.9\n otherwise: 0.3\nreport alice says x\nobserved y",
            "open problem 1: y depends on x",
            9,
        ),
        (
            depending_on("dark") + "event dark\n probability 0.3",
            "problem 2a: the rates of b depend on dark",
            9,
        ),
        (depending_on("guilty"), "problem 2b: the rates of b depend on the hypothesis", 9),
        (
            depending_on("alice says x") + "report alice says x",
            "problem 3: the rates of b depend on what alice says",
            9,
        ),
        (witness("b", "alice says x") + witness("c", "alice says x"), "pass on the one statement", 13),
        ("report alice says x\nobserved x", "this one is observed", 9),
        (
            "source e\n given x: hi 0.6, lo rest\n otherwise: hi 0.1, lo rest\nreport e answers hi",
            "on a scale",
            8,
        ),
    ],
)
def test_a_departure_names_the_assumption_and_the_line(text, words, line):
    derivation = derived(BASE + text)
    (departure,) = derivation.departures
    assert words in departure.reason and departure.reason.endswith(f"(line {line})")
    assert not any("Table 1" in check.name for check in derivation.identities)


def test_a_condition_that_is_known_is_no_departure():
    derivation = derived(BASE + depending_on("dark") + "event dark\nknown dark")
    assert derivation.workings[0].event.v == 2  # A = 0.6/0.4


def test_each_event_is_checked_apart_and_the_ratios_multiply():
    derivation = derived(
        HYPOTHESES + event() + event(0.6, 0.15, "y") + witness("a") + witness("b", "not y", 1, 0)
    )
    assert [each.event.table_case for each in derivation.workings] == [1, 2]
    assert formula_values(derivation.to_dict()) == [F(37, 13) * F(8, 17)]


def test_hundreds_of_witnesses_give_a_formula_that_can_be_read_back():
    text = HYPOTHESES + event() + "".join(witness(f"w{i}", "x" if i <= 120 else "not x") for i in range(241))
    assert formula_values(derived(text).to_dict()) == [F(37, 13)]


def test_keep_gives_the_ratio_as_a_function_of_one_input():
    text = HYPOTHESES + event() + witness("a", "x", 0.9, "glare") + "parameter glare = 0.1"
    found = derived(text, ["GLARE"]).to_dict()
    assert list(found["symbols"]) == ["glare"]
    by_hand = sympy.sympify("(72 + 20*glare)/(18 + 80*glare)")
    assert sympy.cancel(sympy.sympify(found["ratios"][0]["expression"]) - by_hand) == 0


@pytest.mark.parametrize(
    "evidence",
    [
        "finding f\n given c: 1\n given a: 2 * zero\n given b: zero",
        "finding f\n given a: zero\n otherwise: 1\nfinding g\n given b: zero\n otherwise: 1",
        "finding f\n given a: 0\n otherwise: 1\nfinding g\n given b: zero\n otherwise: 1",
        witness("w", "c", 1, "zero"),
    ],
)
def test_keep_never_cancels_an_undefined_ratio_into_a_number(evidence):
    text = f"hypothesis a\nhypothesis b\nhypothesis c\nparameter zero = 0\n{evidence}"
    assert formula_values(derived(text, ["zero"]).to_dict())[0] is sympy.nan


def test_keep_leaves_an_infinite_ratio_infinite():
    text = HYPOTHESES + event(0.5, "zero") + "observed x\nparameter zero = 0\nparameter glare = 0.5\n"
    text += "finding f\n given guilty: 1 - glare / 3\n otherwise: 1"
    assert formula_values(derived(text, ["zero", "glare"]).to_dict()) == [sympy.zoo]


def test_keep_suggests_the_name_that_was_meant():
    with pytest.raises(cascade.CallError, match="did you mean 'alice'"):
        derived(BASE + "report alice says x", ["alise"])


@pytest.mark.parametrize("name", ["gamma", "lambda", "pi", "E", "v", "p_1", "证据", "d-dimer", "sum"])
def test_no_name_of_a_parameter_confuses_the_formula(name):
    text = HYPOTHESES + event() + source("w", name) + f"report w says x\nparameter {name} = 0.9"
    assert formula_values(derived(text).to_dict()) == [F(37, 13)]


def test_a_notebook_shows_the_formula_in_the_inputs_that_were_kept():
    case = HYPOTHESES + event(0.8, 0.2) + witness("a", "x", 0.9, 0.1)
    # (0.8h + 0.2 × 0.1) / (0.2h + 0.8 × 0.1), times 50 above and below.
    assert "(40*h_1 + 1)/(10*h_1 + 4)" in derived(case, ["h_1"])._repr_html_()
