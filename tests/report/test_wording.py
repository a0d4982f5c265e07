"""Figures, verbal bands and the sentences made of them."""

import math
from fractions import Fraction as F

import pytest

from cascade.decisions.verbal_scales import strength
from cascade.inference.results import Ratio
from cascade.report.sentences import support_sentence, weight_sentence
from cascade.text.figures import figure, log_figure, percent
from small_cases import HYPOTHESES, evaluated, event, with_prior, witness

HAIR = F(1, 10**30)


def exactly(value):
    return Ratio.of("other", F(value), F(1))


@pytest.mark.parametrize(
    ("scale", "edge", "at", "above"),
    [
        ("enfsi", 2 - HAIR, "neither", "weak"),  # the guideline's "weak" starts at 2
        ("enfsi", 10, "weak", "moderate"),
        ("enfsi", 100, "moderate", "moderately strong"),
        ("enfsi", 1000, "moderately strong", "strong"),
        ("enfsi", 10**4, "strong", "very strong"),
        ("enfsi", 10**6, "very strong", "extremely strong"),
        ("clinical", 2, "minimal", "small"),
        ("clinical", 5, "small", "moderate"),
        ("clinical", 10, "moderate", "large"),
    ],
)
def test_an_edge_belongs_to_the_weaker_band_on_either_side_of_1(scale, edge, at, above):
    for value, name in ((F(edge), at), (edge + HAIR, above)):
        assert [strength(exactly(each)).band(scale).name for each in (value, 1 / value)] == [name, name]


@pytest.mark.parametrize(("first", "second"), [(0.7, 0.07), (0.9, 0.09), (0.011, 0.0011)])
def test_a_band_is_not_decided_by_the_rounding_of_floats(first, second):
    result = evaluated(HYPOTHESES + event(first, second) + "observed x")
    assert [strength(each[0]).band("enfsi").name for each in (result.ratios, result.float_ratios)] == [
        "weak"
    ] * 2


@pytest.mark.parametrize(
    ("probability", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (F(1, 2), "50%"),
        (F(12, 29), "41.4%"),
        (F(9994, 10**4), "99.9%"),
        (F(9995, 10**4), "99.95%"),
        (F(99_999, 10**5), "99.999%"),
        (F(1, 10**5), "0.001%"),
        (HAIR, "less than 0.001%"),
        (1 - HAIR, "more than 99.999%"),
    ],
)
def test_percent(probability, text):
    assert percent(F(probability)) == text


def test_a_posterior_in_floats_is_not_rounded_into_a_certainty():
    rows = "given guilty: normal(mean 60, sd 1)\n otherwise: normal(mean 0, sd 1)"
    posterior = evaluated(with_prior(0.5) + f"finding f\n measured 60\n {rows}").posterior
    assert [percent(posterior.rational(state)) for state in (0, 1)] == [
        "more than 99.999%",
        "less than 0.001%",
    ]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0, "0"),
        (2, "2"),
        (2 + HAIR, "2.00"),
        (F(2225, 1000), "2.23"),
        (F(-3, 2), "−1.5"),
        (F(9996, 1000), "10.0"),
        (1_234_567, "1,230,000"),
        (F(1, 8543), "0.000117"),
        (9 * 10**399, "9 × 10³⁹⁹"),
        (F(2, 3 * 10**6000), "6.67 × 10⁻⁶⁰⁰¹"),
    ],
    ids=range(10),
)
def test_figure(value, text):
    assert figure(F(value), 3) == text


@pytest.mark.parametrize(
    ("log10", "text"),
    [
        (None, "undefined"),
        (math.inf, "infinite"),
        (-math.inf, "0"),
        (-1e-17, "1.00"),
        (0.99999, "10.0"),
        (-400.5, "3.16 × 10⁻⁴⁰¹"),
    ],
)
def test_log_figure(log10, text):
    assert log_figure(log10) == text


@pytest.mark.parametrize(
    ("ratio", "weight", "support"),
    [
        (
            exactly(F(37, 13)),
            "2.8 times more probable if A than if B",
            "2.8 is weak support for A rather than B",
        ),
        (
            exactly(F(1, 250)),
            "250 times more probable if B than if A",
            "moderately strong support for B rather",
        ),
        (exactly(F(1001, 1000)), "1.001 times", "1.001 is below 2, which on this scale is too little"),
        (exactly(F(1004, 100)), "about 10 times", "10.04 is moderate"),
        (exactly(1), "equally probable", "supports neither"),
        (exactly(0), "possible if B, and impossible if A", "rules out A"),
        (Ratio("B", math.inf), "possible if A, and impossible if B", "rules out B"),
        (Ratio("B", None), "impossible both", "undefined"),
    ],
)
def test_sentences_point_the_right_way(ratio, weight, support):
    assert weight in weight_sentence(ratio).format(first="A", other="B")
    assert support in support_sentence(ratio, "enfsi").format(first="A", other="B")


def test_without_a_scale_there_is_no_verbal_band():
    assert support_sentence(evaluated(HYPOTHESES + event() + witness("w")).ratios[0], "none") == ""
