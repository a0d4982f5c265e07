"""Intervals and bounds, against scipy's distributions and corner enumeration."""

import itertools
import math
import random

import numpy as np
import pytest
from scipy import optimize, stats

import cascade
from command_line import run
from report_cases import Page, rendered
from small_cases import HYPOTHESES, event, source, with_prior, witness


def audited(text, **options):
    return cascade.audit(cascade.parse(text), **options).to_dict()


def mixture_ends(*posteriors):
    """The 95% limits of a number whose weight is half from each posterior."""
    return [
        optimize.brentq(
            lambda x, share=share: sum(each.cdf(x) for each in posteriors) / 2 - share, 0, 1, xtol=1e-300
        )
        for share in (0.025, 0.975)
    ]


def assert_interval(found, ratios):
    assert found["interval"] == pytest.approx(
        sorted(np.log10(ratios)), abs=4 * found["sampling"]["interval_error"] + 1e-4
    )
    assert not found["sampling"]["rough"]


def test_counts_are_weighted_by_the_evidence_under_each_hypothesis():
    found = audited(HYPOTHESES + event("4 of 9", 1) + "observed x", draws=200_000)
    assert_interval(found, mixture_ends(stats.beta(5.5, 5.5), stats.beta(4.5, 5.5)))
    assert found["sampling"]["interval_error"] < 0.003
    assert found["averaged"] == found["ratios"][0]["log10"] == pytest.approx(math.log10(0.45))


@pytest.mark.parametrize(
    ("written", "ends", "mean"),
    [
        ("0.3 (0.2 to 0.7)", stats.beta(1.2, 4.8, 0.2, 0.5).ppf([0.025, 0.975]), 0.3),
        ("0.21 (0.2 to 0.7)", stats.beta(0.5, 24.5, 0.2, 0.5).ppf([0.025, 0.975]), 0.21),
        ("0.2 (0.2 to 0.8)", stats.beta(1, 5, 0.2, 0.6).ppf([0.025, 0.975]), 0.3),
        ("0.6 (95% CI 0.4 to 0.75)", (0.4, 0.75), 0.6),
        ("4 (95% CI 2 to 7)", (2, 7), 4),
        ("1 (95% CI -1.5 to 3)", (-1.5, 3), 1),
    ],
)
def test_a_number_keeps_its_limits_and_has_its_estimate_as_its_mean(written, ends, mean):
    """So small a part of the likelihood leaves the evidence nothing to teach."""
    text = f"{HYPOTHESES}parameter k = {written}\nfinding f\n given guilty: 1000 + k\n otherwise: 1"
    found = audited(text, draws=200_000)
    assert 10 ** np.array(found["interval"]) - 1000 == pytest.approx(ends, abs=0.015 * (ends[1] - ends[0]))
    assert 10 ** found["averaged"] - 1000 == pytest.approx(mean)


@pytest.mark.parametrize(
    "written", ["4 (95% CI 2 to 20)", "0.001 (95% CI 0.00001 to 0.1)", "0.99 (80% CI 0.5 to 0.991)"]
)
def test_an_interval_too_lopsided_to_keep_still_has_its_mean(written):
    text = f"{HYPOTHESES}parameter k = {written}\nfinding f\n given guilty: k\n otherwise: 1\n"
    text += event("k", 1) if written[0] == "0" else "finding g\n given guilty: k\n otherwise: 1\n"
    text += "observed x" if written[0] == "0" else ""
    first = cascade.evaluate(cascade.parse(text)).steps[0].ratios[0]
    assert first.value == pytest.approx(float(written.split()[0]), rel=1e-6)


def test_a_row_of_counts_is_a_dirichlet():
    text = f"{HYPOTHESES}event c\n given guilty: counts a 2, b 3, z 1\n otherwise: a 0, b 0.5, z 0.5\n"
    found, share = audited(text + "observed c is not a", draws=100_000), stats.beta(5, 2.5)
    assert_interval(found, mixture_ends(share, stats.beta(6, 2.5)))
    assert [found["bounds"]["low"], found["bounds"]["high"]] == pytest.approx(
        np.log10(share.ppf([0.025, 0.975]))
    )


def sharing(count):
    return (
        with_prior(0.01)
        + "parameter f = 0 of 50\n"
        + "".join(witness(f"w{i}", "guilty", 0.9, "f") for i in range(count))
    )


@pytest.mark.parametrize("count", [3, 20, 300])
def test_the_interval_reaches_the_rates_that_the_evidence_points_to(count):
    rates = np.array(mixture_ends(stats.beta(0.5, 50.5), stats.beta(0.5 + count, 50.5)))
    found = audited(sharing(count), draws=40_000)
    expected = sorted(count * np.log10(0.9 / rates))
    assert found["interval"] == pytest.approx(expected, abs=4 * found["sampling"]["interval_error"])
    assert found["interval"][0] == pytest.approx(expected[0], rel=0.02)
    assert found["interval"][0] < found["averaged"] < found["interval"][1]


def test_the_stated_sampling_error_is_the_real_one_and_the_ratio_has_none():
    runs = [audited(sharing(3), draws=4000, seed=seed) for seed in range(40)]
    assert len({run["averaged"] for run in runs}) == 1
    assert np.std([run["interval"][1] for run in runs]) == pytest.approx(
        np.mean([run["sampling"]["interval_error"] for run in runs]), rel=0.4
    )


def test_many_uncertain_witnesses_leave_the_draws_their_weight():
    """Under each hypothesis 300 rates are Beta(7.5, 4.5) or (6.5, 4.5), and 300 are Beta(4.5, 6.5) or (5.5, 6.5)."""
    text = HYPOTHESES + "".join(witness(f"w{i}", "guilty", "6 of 10", "4 of 10") for i in range(300))
    found, draw = audited(text, draws=4000), np.random.default_rng(1).beta
    direct = [
        np.log10(draw(h, 4.5, (4000, 300)) / draw(f, 6.5, (4000, 300))).sum(axis=1)
        for h, f in ((7.5, 4.5), (6.5, 5.5))
    ]
    assert found["averaged"] == pytest.approx(300 * math.log10(6.5 / 4.5))
    assert found["interval"] == pytest.approx(np.quantile(direct, [0.025, 0.975]), abs=0.6)
    assert not found["sampling"]["rough"]


def test_nothing_uncertain_and_no_draws():
    certain = audited(HYPOTHESES + event() + witness("a"))
    assert [certain[key] for key in ("interval", "averaged", "bounds")] == [None] * 3
    undrawn = audited(sharing(3), draws=0)
    assert (undrawn["interval"], undrawn["averaged"]) == (None, undrawn["ratios"][0]["log10"])
    assert undrawn["bounds"]
    assert audited(sharing(3), seed=1) == audited(sharing(3), seed=1) != audited(sharing(3), seed=2)


def test_an_invalid_draw_has_no_weight():
    text = HYPOTHESES + "parameter q = 0.4 (0.3 to 0.6)\n" + event("2 * q", 1) + "observed x"
    found = audited(text)
    assert found["ratios"][0]["exact"] == "4/5"
    assert math.log10(0.6) < found["interval"][0] < found["interval"][1] < 0


@pytest.mark.parametrize(
    "uncertain",
    [
        "action go\n given guilty: 10\n otherwise: -(100 (50 to 200))",
        source("unheard", "9 of 10"),
        "event y\n probability 3 of 10\nobserved y",
    ],
)
def test_there_is_no_interval_where_no_uncertain_number_reaches_the_ratio(uncertain, tmp_path):
    text = with_prior(0.3) + "finding f\n given guilty: 0.9\n otherwise: 0.02\n" + uncertain
    assert audited(text)["interval"] is None
    first_page = Page(rendered(text, tmp_path)).text["conclusion"]
    assert "interval" not in first_page and "45 is moderate support" in first_page
    assert "45 is moderate support" in run("eval", "-", stdin=text).stdout


SHAPES = {
    "paper": (
        True,
        HYPOTHESES + event("a", "b") + witness("u", "x", "c", "d") + witness("v", "not x", "e", "f"),
    ),
    "two strands": (
        True,
        HYPOTHESES
        + event("a", "b")
        + event("c", 0.5, "y")
        + witness("u", "x", "d", "e")
        + witness("v", "y", "f", 0.4),
    ),
    "chain": (
        True,
        HYPOTHESES
        + event("a", "b")
        + "event y\n given x: c\n otherwise: d\n"
        + witness("u", "y", "e", 0.2)
        + witness("v", "x", 0.7, "f"),
    ),
    "hearsay": (
        True,
        HYPOTHESES + event("a", "b") + source("u", "c", "d") + witness("v", "u says x", "e", "f"),
    ),
    "shared": (
        False,
        HYPOTHESES
        + event("a", "b")
        + event("c", "d", "y")
        + witness("u", "x", "e", "f")
        + witness("v", "not y", "e", "f")
        + witness("w", "not x", "e", "f"),
    ),
    "cause": (
        False,
        "compare y\nevent x\n probability a\nevent y\n given x: b\n otherwise: c\nevent z\n given x "
        "and y: d\n given x and not y: e\n otherwise: f\nobserved z\n",
    ),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("shape", SHAPES)
def test_bounds_equal_the_corners_and_hold_every_draw(shape, seed):
    guaranteed, model = SHAPES[shape]
    draw = random.Random(seed)
    limits = {name: sorted(draw.sample(range(1, 100), 3)) for name in "abcdef"}
    text = model + "".join(
        f"parameter {n} = {mid}% ({low}% to {high}%)\n" for n, (low, mid, high) in limits.items()
    )

    def at(values):
        settings = {name: f"{value}%" for name, value in zip(limits, values, strict=True)}
        return cascade.evaluate(cascade.parse(text, settings=settings)).ratios[0].log10

    corners = list(map(at, itertools.product(*(ends[::2] for ends in limits.values()))))
    inside = [at([f"{draw.uniform(*ends[::2]):.4f}" for ends in limits.values()]) for _ in range(25)]
    found = audited(text, draws=0)["bounds"]
    assert found["guaranteed"] == guaranteed
    assert found["low"] - 1e-12 <= min(corners + inside) <= max(corners + inside) <= found["high"] + 1e-12
    if guaranteed:
        assert [found["low"], found["high"]] == pytest.approx([min(corners), max(corners)])


def test_the_papers_model_has_guaranteed_bounds_at_any_size():
    rates = "0.5005 (0.5 to 0.501)", "0.4995 (0.499 to 0.5)"
    found = audited(
        HYPOTHESES + event("0.8 (0.7 to 0.9)") + "".join(witness(f"w{i}", "x", *rates) for i in range(500)),
        draws=0,
    )
    strongest = (501 / 499) ** 500
    assert found["bounds"] == {
        "low": pytest.approx(0, abs=1e-12),
        "high": pytest.approx(math.log10((0.9 * strongest + 0.1) / (0.2 * strongest + 0.8))),
        "guaranteed": True,
    }


def test_a_search_finds_an_extreme_inside_the_range():
    text = (
        HYPOTHESES
        + "parameter q = 0.3 (0.2 to 0.93)\n"
        + event("q", 1)
        + event("1 - q", 1, "y")
        + "observed x\nobserved y"
    )
    assert audited(text, draws=0)["bounds"] == {
        "low": pytest.approx(math.log10(0.93 * 0.07)),
        "high": pytest.approx(math.log10(0.25), abs=1e-8),
        "guaranteed": False,
    }


def test_a_second_audit_gives_the_very_same_digits():
    """Some draws are near underflow and all the version's columns are, so both arithmetics are used."""
    text = HYPOTHESES + "parameter q = 0.5\n" + event("8 of 10") + witness("a", "x", "7 of 10")
    text += event(0.7, "q", "y") + event(0.5, "1e-279 (1e-281 to 1e-277)", "z") + event(0.5, 0.2, "w")
    case = cascade.parse(text + "observed y\nobserved z\nobserved w\nversion v\n set q = 0.4\n")
    assert cascade.audit(case).to_dict() == cascade.audit(case).to_dict()
