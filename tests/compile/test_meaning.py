"""What each construct means, against arithmetic done by hand."""

import math
from fractions import Fraction as F

import pytest
from scipy import stats

from small_cases import BASE, HYPOTHESES, evaluated, event, ratio, source, witness

DARK = "event dark\n probability 0.3\n"
PORTER = (
    "source porter\n given dark: hit rate 0.6, false alarm rate 0.2\n otherwise: correct 0.9 either way\n"
)
COLOUR = "event colour\n given guilty: blue 0.9, green 0.05, other rest\n otherwise: green 0.3, other rest, blue 0.2\n"


@pytest.mark.parametrize(
    "rates",
    [
        "hit rate 0.8, false alarm rate 0.1",
        "false positive rate 0.1\n sensitivity 80%",
        "miss rate 0.2, specificity 0.9",
        "correct rejection rate 0.9, hit rate 0.8",
        "positive ratio 8, negative ratio 2/9",
        "otherwise:\n hit rate 0.8\n false alarm rate 0.1",
    ],
)
def test_every_vocabulary_gives_the_same_rates(rates):
    text = f"{BASE}source bob\n {rates}\n"
    assert ratio(text + "report bob says x") == F(66, 24)
    assert ratio(text + "report bob says not x") == ratio(text + "report not bob says x") == F(34, 76)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", 1),
        ("observed x", 4),
        ("observed not x", F(1, 4)),
        ("observed x\nreport alice says not x", 4),
        ("known x\nreport alice says x", 1),
        ("report alice says guilty", 9),
        ("report alice says not innocent", 9),
        ("report alice says x\nreport alice says guilty", F(333, 13)),
        (COLOUR + "observed colour is not blue", F(1, 8)),
        (COLOUR + "report alice says colour is blue", F(82, 26)),
        (COLOUR + "report alice says colour is not blue", F(18, 74)),
        (DARK + PORTER + "known dark\nreport porter says x", F(52, 28)),
        # Not knowing the light, his rates are 0.81 and 0.13.
        (DARK + PORTER + "report porter says x", F(674, 266)),
        # Alice says yes with 0.74 or 0.26, and bob passes it on with 0.8 or invents it with 0.1.
        (source("bob", 0.8, 0.1) + "report bob says alice says x", F(618, 282)),
        (source("bob", 0.8, 0.1) + "report bob says alice says not x", F(382, 718)),
        (source("bob", 0.8, 0.1) + "report bob says not alice says not x", F(618, 282)),
        # A copy of alice's answer adds nothing.
        (
            "source bob\n given alice says x: hit rate 1, false alarm rate 1\n"
            " otherwise: hit rate 0, false alarm rate 0\n"
            "report alice says x\nreport bob says x",
            F(37, 13),
        ),
        # She sees it with 0.77 or 0.23, and shades what she tells only if he is guilty.
        (
            "source mother\n stage observation\n correct 95% either way\n stage veracity\n"
            " given guilty: hit rate 1, false alarm rate 0.5\n otherwise: correct 1 either way\nreport mother says x",
            F(885, 230),
        ),
        (
            'source e\n given x: "12+" 0.6, low rest\n otherwise: low 0.9, "12+" rest\nreport e answers "12+"',
            F(5, 2),
        ),
        (
            "event y\n given guilty: counts a 12, b 30, c 58\n otherwise: counts c 0, b 0, a 1\nobserved y is a",
            F(125, 609),
        ),
        ("finding dna\n given guilty: 1e9\n otherwise: 1", 10**9),
        ("finding f\n given x: 0.9\n otherwise: 0.1", F(37, 13)),
        ("finding open\n given x: normal(mean 1, sd 1)\n otherwise: normal(mean 9, sd 1)", 1),
        # `and` binds more tightly than `or`.
        (DARK + "finding f\n given guilty or x and dark: 1\n otherwise: 0", F(100, 6)),
        (DARK + "finding f\n given (guilty or x) and dark: 1\n otherwise: 0", 5),
        (DARK + "finding f\n given not (x or dark): 1\n otherwise: 0", F(1, 4)),
    ],
)
def test_ratio(text, expected):
    assert ratio(BASE + text) == expected


@pytest.mark.parametrize("row", ["counts a 1, b 2", "probability counts a 1, b 2"])
def test_counts_without_a_condition(row):
    found = evaluated(f"compare y\nevent y\n {row}").posterior.exact
    assert found == {"a": F(3, 8), "b": F(5, 8)}


def test_written_priors_already_include_what_is_known():
    hypotheses = "hypothesis guilty\n prior odds 1\nhypothesis innocent\n prior odds 3\n"
    assert evaluated(hypotheses + event() + "known x").posterior.exact["guilty"] == F(1, 4)
    assert evaluated(hypotheses + event() + "observed x").posterior.exact["guilty"] == F(4, 7)


def test_under_compare_what_is_known_sets_the_priors():
    text = "compare ill\nevent old\nknown old\nevent ill\n given old: 0.4\n otherwise: 0.1\n" + witness(
        "test", "ill"
    )
    result = evaluated(text)
    assert result.hypotheses == ("ill", "not ill")
    assert (result.ratios[0].exact, result.posterior.exact["ill"]) == (9, F(6, 7))


def test_not_h_means_the_other_listed_ones():
    text = "hypothesis a\nhypothesis b\nhypothesis c\nfinding f\n given not b: 0.6\n given b: 0.2"
    assert [(each.against, each.exact) for each in evaluated(text).ratios] == [("b", 3), ("c", 1)]


_LOGNORMAL, _NORMAL = stats.lognorm(math.log(3), scale=90), stats.norm(8, 20)


@pytest.mark.parametrize(
    ("measured", "log_ratio"),
    [
        ("52", _LOGNORMAL.logpdf(52) - _NORMAL.logpdf(52)),
        ("above 4000", _LOGNORMAL.logsf(4000) - _NORMAL.logsf(4000)),
        ("below 3", _LOGNORMAL.logcdf(3) - _NORMAL.logcdf(3)),
        ("above -1", -_NORMAL.logsf(-1)),
        ("-1", -math.inf),
        ("below 0", -math.inf),
    ],
)
def test_measurements(measured, log_ratio):
    rows = "given guilty: lognormal(median 90, factor 3)\n otherwise: normal(sd 20, mean 8)"
    (found,) = evaluated(f"{HYPOTHESES}finding f\n measured {measured}\n {rows}").ratios
    assert found.log10 == pytest.approx(log_ratio / math.log(10), rel=1e-11)
    assert found.exact is None


def test_a_position():
    # At one CEP from its centre the density has halved, and twice the CEP quarters the peak.
    rows = "given guilty: circular(x 0, y 0, cep 5)\n otherwise: circular(x 3, y -4, cep 10)"
    assert evaluated(f"{HYPOTHESES}finding f\n measured (3, -4)\n {rows}").ratios[0].value == pytest.approx(2)
