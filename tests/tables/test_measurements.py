"""A measurement is on the scale of its finding's distributions, or it is a problem."""

from math import log, log10

import polars as pl
import pytest
from pytest import approx
from scipy.stats import lognorm

import cascade
from small_cases import HYPOTHESES
from table_cases import CLOT

pytestmark = pytest.mark.filterwarnings("ignore:the frame has no column")
# 92 is 1 sd from 90 and 3 from 98, so ln Λ = (9 - 1)/2.
AT_92 = 4 / log(10)


def oxygen(cell, first, second, sd, more="", unit="%", settings=None):
    text = f"""{HYPOTHESES}{more}
        finding oxygen\n unit "{unit}"
          given guilty: normal(mean {first}, sd {sd})\n otherwise: normal(mean {second}, sd {sd})"""
    return cascade.batch(cascade.parse(text, settings=settings), pl.DataFrame({"oxygen": [cell]})).row(0)[1:]


@pytest.mark.parametrize(
    ("first", "second", "sd", "more"),
    [
        ("usual * 150%", "98", "2", "parameter usual = 60"),
        ("usual * 1.5", "98%", "2%", "parameter usual = 60%"),
        ("usual - drop", "usual", "2%", "parameter usual = 98%\nparameter drop = low\nparameter low = 8%"),
        ("usual / 2", "98", "2", "parameter usual = 180 # % of normal"),
        ("90%", "98%", "0.02", ""),
    ],
)
def test_the_scale_of_a_percentage_comes_from_the_model(first, second, sd, more):
    assert oxygen("92%", first, second, sd, more) == (approx(AT_92), None)


def test_a_small_percentage_beside_a_factor():
    """0.12 is at the first mean, and 4 sd from the second."""
    assert oxygen("0.12%", "limit * 150%", "0.04", "0.02", "parameter limit = 0.08")[0] == approx(8 / log(10))


def test_a_centre_of_zero_has_no_scale():
    assert oxygen("2%", "0", "8%", "2%")[0] == approx(AT_92)


def test_a_setting_changes_a_value_and_not_the_scale():
    found = oxygen("92%", "usual", "98%", "2%", "parameter usual = 80%", settings={"usual": 0.9})
    assert found == (approx(AT_92), None)


@pytest.mark.parametrize(
    ("cell", "numbers", "complaint"),
    [
        ("92%", ("90%", "0.98", "0.02"), "no certain scale"),
        ("92%", ("usual * k", "98", "2", "parameter usual = 60\nparameter k = 150%"), "no certain scale"),
        ("92", ("90%", "98%", "2%"), "100 times too large"),
        (92.0, ("90%", "98%", "2%"), "100 times too large"),
        ("92%", ("0.9", "0.98", "0.02"), "100 times too large"),
        (0.92, ("90", "98", "2"), "100 times too small"),
        ("92%", ("90", "98", "2", "", ""), "100 times too small"),
        ("92%", ("90", "98", "2", "", "mmHg"), "is in mmHg"),
    ],
)
def test_a_percentage_on_another_scale_is_a_problem(cell, numbers, complaint):
    weight, problem = oxygen(cell, *numbers)
    assert weight is None and complaint in problem


def test_a_value_that_is_merely_extreme_is_scored():
    """0.3 is 9 sd from 0.12 and 13 from 0.04."""
    assert oxygen("0.3%", "0.12", "0.04", "0.02")[0] == approx((169 - 81) / 2 / log(10))


def test_a_parameter_of_a_finding_in_percent_takes_no_sign():
    text = f"""{HYPOTHESES}parameter usual = 98
        finding oxygen\n unit "%"\n given guilty: normal(mean 90, sd 2)\n otherwise: normal(mean usual, sd 2)"""
    found = cascade.batch(cascade.parse(text), pl.DataFrame({"oxygen": ["92%"] * 2, "usual": ["98", "98%"]}))
    assert found["log10_ratio_innocent"].to_list() == approx([AT_92, None])


def test_a_reading_of_zero_names_its_cell_and_offers_a_limit():
    found = cascade.batch(cascade.parse(CLOT), pl.DataFrame({"level": ["0", "-99", "<0", "<1", ">0"]}))
    below = log10(lognorm(1, scale=2000).cdf(1) / lognorm(1, scale=300).cdf(1))
    assert found["log10_ratio_healthy"].to_list() == approx([None, None, None, below, 0])
    assert found["problem"][0].startswith("row 0, column level: '0'") and "<1" in found["problem"][0]


def test_a_reading_of_zero_does_not_rule_a_hypothesis_out():
    text = f"""{HYPOTHESES}finding level
        given guilty: lognormal(median 90, factor 3)\n otherwise: normal(mean 8, sd 20)"""
    assert "<1" in cascade.batch(cascade.parse(text), pl.DataFrame({"level": [0]}))["problem"][0]
