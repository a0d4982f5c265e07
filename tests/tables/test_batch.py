"""`cascade.batch`, against hand arithmetic. In the base model one yes gives 37/13 and two give 65/17."""

import pickle
from math import inf, log10
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from pytest import approx
from scipy.stats import norm

import cascade
from command_line import run
from small_cases import HYPOTHESES, event, source, with_prior

ASKED = event() + source("a") + source("b") + "ask a about x\nask b about x\n"
BASE = with_prior(0.5) + ASKED


def scored(text, truth=None, **columns):
    return cascade.batch(cascade.parse(text), pl.DataFrame(columns), truth=truth)


def ratios(frame):
    return [None if each is None else 10**each for each in frame["log10_ratio_innocent"]]


def test_a_blank_is_not_asked_and_a_slip_spoils_only_its_row():
    found = scored(BASE, A=["yes", "yes", "yes", None, "yse"], b=["yes", "no", "NA", None, "no"])
    assert ratios(found) == approx([65 / 17, 1, 37 / 13, 1, None])
    assert found["p_guilty"].to_list() == approx([65 / 82, 0.5, 37 / 50, 0.5, None])
    assert found["problem"].to_list() == [None] * 4 + ["row 4, column A: 'yse' is not yes or no"]
    assert found.columns == ["A", "b", "log10_ratio_innocent", "p_guilty", "p_innocent", "problem"]


def test_a_question_with_no_column_draws_a_warning():
    with pytest.warns(UserWarning, match="no column for b"):
        assert scored(HYPOTHESES + ASKED, a=[True]).columns == ["a", "log10_ratio_innocent", "problem"]


def test_an_effect_is_observed_and_a_cause_is_known():
    text = """compare ill
        event old\n probability 0.5
        event ill\n given old: 0.2\n otherwise: 0.1
        event rash\n given ill: 0.9\n otherwise: 0.3"""
    found = scored(text, old=["yes", "no", None], rash=["yes", None, "no"], ill=["no", "yes", "?"])
    assert (10 ** found["log10_ratio_not_ill"]).to_list() == approx([3, 1, 1 / 7])
    assert found["p_ill"].to_list() == approx([18 / 42, 0.1, 15 / (15 + 595)])


def test_the_truth_is_never_evidence():
    text = HYPOTHESES + event() + event(name="y")
    assert ratios(scored(text, truth="X", x=["guilty"], y=["yes"])) == approx([4])


def test_an_event_without_numbers_comes_from_the_table():
    text = (
        HYPOTHESES
        + event()
        + "event dark\nask a about x\nsource a\n"
        + " given dark: correct 50% either way\n otherwise: correct 90% either way\n"
    )
    found = scored(text, a=["yes"] * 3, dark=["yes", "no", ""])
    assert ratios(found) == approx([1, 37 / 13, None])
    assert "column dark" in found["problem"][2]
    for attempt in (lambda: scored(text, a=["yes"]), lambda: cascade.evaluate(cascade.parse(text))):
        with pytest.raises(cascade.CaseError, match="'dark' has no numbers"):
            attempt()


def test_parameters_are_set_for_each_row_and_checked():
    text = (
        "parameter own = 0.5\nparameter hit = 0.9\n"
        + with_prior("own")
        + event()
        + source("a", "hit")
        + "ask a about x"
    )
    found = scored(text, a=["yes"] * 5, own=["10%", "0,5", "15", None, "<0.1"], hit=[0.9, 0.1, 0.9, 0.9, 0.9])
    assert found["p_guilty"].to_list() == approx([37 / (37 + 9 * 13), 0.5, None, None, None])
    assert "the prior of guilty" in found["problem"][2]
    assert "needs a value" in found["problem"][3]


@pytest.mark.parametrize(
    ("rows", "value", "message"),
    [
        ("event y\n probability u k/4, v k/4", 1, "do not sum to 1"),
        ("event y\n probability (k - 1.75)^k", 1.5, "not from 0 to 1"),
        ("event y\n probability 1/k", 0, "not from 0 to 1"),
        ("action go\n given guilty: 1/k\n otherwise: 0", 0, "payoff"),
    ],
)
def test_a_parameter_is_refused_where_set_would_be(rows, value, message):
    found = scored(with_prior(0.5) + "parameter k = 2\n" + rows, k=[2.0, value])
    assert ratios(found) == [1, None]
    assert message in found["problem"][1]


def test_impossible_evidence_and_certainty():
    text = HYPOTHESES + event(0.5, 0) + source("a", 1, 0) + source("b", 1, 0) + "ask a about x\nask b about x"
    found = scored(text, a=["yes", "yes", "no"], b=["no", "yes", None])
    assert ratios(found) == [None, inf, approx(0.5)]
    assert "impossible under every hypothesis" in found["problem"][0]


def test_nothing_underflows():
    text = HYPOTHESES + event(0.9, "1e-400") + source("a", 1, 0) + "ask a about x"
    assert scored(text, a=["yes", "no"])["log10_ratio_innocent"].to_list() == approx([399 + log10(9), -1])


def test_measurements_and_positions():
    text = f"""{HYPOTHESES}
        finding level\n given guilty: normal(mean 10, sd 2)\n otherwise: normal(mean 6, sd 4)
        finding burst\n given guilty: circular(x 0, y 0, cep 5)\n otherwise: circular(x 3, y 4, cep 5)"""
    found = scored(text, level=["8,5", "<7", ">12", None, "1e9"], burst=[None, None, None, "(0, 0)", None])
    first, second = norm(10, 2), norm(6, 4)
    expected = [
        first.pdf(8.5) / second.pdf(8.5),
        first.cdf(7) / second.cdf(7),
        first.sf(12) / second.sf(12),
        2,
        None,
    ]
    assert ratios(found) == approx(expected)
    assert "column level: '1e9' is too far" in found["problem"][4]


def test_standards_are_strict_and_tied_actions_are_all_named():
    text = f"""{BASE}
        standard "Likely": guilty above 74%
        standard "Some": ratio above 1
        action hold\n given guilty: 1\n otherwise: 0
        action free\n given guilty: 0\n otherwise: 1"""
    found = scored(text, a=["yes", "yes", "yes", "no", "?"], b=["yes", None, "no", None, None])
    assert found["standards_met"].to_list() == ["Likely; Some", "Some", None, None, None]
    assert found["best_action"].to_list() == ["hold", "hold", "hold; free", "free", None]


def test_payoffs_may_depend_on_an_event():
    # P(x) is 0.9 after one yes and 81/82 after two, against a sure 0.9.
    text = BASE + "action bet\n given x: 1\n otherwise: 0\naction keep\n given guilty: 0.9\n otherwise: 0.9"
    found = scored(text, a=["yes", "yes", "no"], b=["yes", None, None])
    assert found["best_action"].to_list() == ["bet", "bet; keep", "keep"]


@pytest.mark.parametrize(
    ("more", "columns", "message"),
    [
        ("", ["a", " A"], "are both 'a'"),
        ("", ["a", "problem"], "where a result goes"),
        ("", ["c"], "no column of this table"),
        ("observed x", ["x"], "already states it"),
        (event(name="y") + "ask a about y", ["a"], "could be 'a about x' or 'a about y'"),
        ('parameter t = 2\nparameter u = 2*t\nstandard "S": ratio above u', ["t"], "sets the threshold"),
    ],
)
def test_a_header_with_two_readings_is_refused(more, columns, message):
    with pytest.raises(cascade.CaseError, match=message):
        scored(BASE + more, **{name: ["1"] for name in columns})


def test_pandas_keeps_its_index_and_its_columns():
    frame = pd.DataFrame(
        {"a": [True, "no", None, [1]], "b": pd.array([1, 0, None, 1], "Int8"), 7: "007"}, index=list("wxxz")
    )
    found = cascade.batch(cascade.parse(BASE), frame)
    pd.testing.assert_frame_equal(found[frame.columns], frame)
    assert found["p_guilty"].tolist()[:3] == approx([65 / 82, 17 / 82, 0.5])
    assert found["problem"].isna().tolist() == [True, True, True, False]
    assert found["problem"].iloc[3].startswith("row z, column a")


def test_a_case_can_be_pickled_and_run_under_dask():
    import dask.dataframe as dd

    case = pickle.loads(pickle.dumps(cascade.parse(BASE + 'standard "Some": ratio above 1')))
    patients = dd.from_pandas(
        pd.DataFrame({"a": ["yes", "no", "yse"] * 4, "b": ["yes", None, "no"] * 4}), npartitions=3
    )
    found = patients.map_partitions(lambda part: cascade.batch(case, part)).compute()
    assert found["p_guilty"].fillna(-1).tolist() == approx([65 / 82, 13 / 50, -1] * 4)
    assert found["problem"].iloc[11].startswith("row 11,")


def test_the_command_and_dask_agree(tmp_path):
    import dask.dataframe as dd

    case = Path(__file__).parents[2] / "scenarios" / "embolism-audit.casc"
    simulated, results = tmp_path / "simulated.csv", tmp_path / "results.csv"
    assert run("simulate", case, "-n", 2000, "-o", simulated).exit_code == 0
    assert run("batch", case, simulated, "-o", results).exit_code == 0
    found = cascade.batch(cascade.load(case), dd.read_csv(simulated, dtype="string")).compute()
    assert found["p_embolism"].tolist() == approx(pl.read_csv(results)["p_embolism"].to_list())
