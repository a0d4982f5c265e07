"""Intervals, the averaged ratio and bounds, against scipy's distributions and corner enumeration."""

import itertools
import math
import random

import numpy as np
import pytest
from scipy import integrate, stats

import cascade
from report_cases import Page, rendered
from small_cases import HYPOTHESES, event, source, with_prior, witness


def audited(text, **options):
    return cascade.audit(cascade.parse(text), **options).to_dict()


def logit(p):
    return math.log(p / (1 - p))


@pytest.mark.parametrize(
    ("written", "ends", "mean"),
    [
        ("45 of 50", stats.beta(45.5, 5.5).ppf([0.025, 0.975]), 45.5 / 51),
        ("0.3 (0.2 to 0.7)", stats.beta(1.8, 4.2, 0.2, 0.5).ppf([0.025, 0.975]), 0.35),
        (
            "0.6 (95% CI 0.3 to 0.7)",
            (0.3, 0.7),
            sum(
                integrate.quad(
                    lambda z, end=end: (
                        stats.norm.pdf(z)
                        / (1 + math.exp(-logit(0.6) - z * (logit(end) - logit(0.6)) / 1.959964))
                    ),
                    0,
                    12,
                )[0]
                for end in (0.3, 0.7)
            ),
        ),
    ],
)
def test_each_kind_of_number_is_drawn_as_documented(written, ends, mean):
    found = audited(HYPOTHESES + event(written, 1) + "observed x", draws=200_000)
    assert found["interval"] == pytest.approx(np.log10(ends), abs=4 * found["sampling"]["interval_error"])
    assert found["sampling"]["interval_error"] < 0.002
    assert found["averaged"] == pytest.approx(math.log10(mean), abs=1e-7)


@pytest.mark.parametrize(
    ("written", "ends"), [("4 (95% CI 2 to 20)", (2, 20)), ("10 + (1 (95% CI -2 to 2))", (8, 12))]
)
def test_other_intervals_are_drawn_on_the_log_or_linear_scale(written, ends):
    found = audited(f"{HYPOTHESES}finding f\n given guilty: {written}\n otherwise: 1")
    assert found["interval"] == pytest.approx(np.log10(ends), abs=0.03)


def test_a_row_of_counts_is_a_dirichlet():
    text = f"{HYPOTHESES}event c\n given guilty: counts a 12, b 30, z 58\n otherwise: a 0, b 0.5, z 0.5\n"
    text += "observed c is not a"
    found, share = audited(text), stats.beta(89, 12.5)
    assert found["interval"] == pytest.approx(np.log10(share.ppf([0.025, 0.975])), abs=0.003)
    assert [found["bounds"]["low"], found["bounds"]["high"]] == pytest.approx(
        np.log10(share.ppf([0.025, 0.975]))
    )


SHARED = (
    with_prior(0.01)
    + "parameter f = 0 of 50\n"
    + "".join(witness(name, "guilty", 0.9, "f") for name in "abc")
)


def test_the_averaged_ratio_divides_averaged_likelihoods():
    found = audited(SHARED, draws=400_000)
    # The third moment of Beta(0.5, 50.5), against the cube of its mean: 14.2-fold.
    assert found["averaged"] == pytest.approx(
        math.log10(0.729 * 51 * 52 * 53 / 1.875), abs=4 * found["sampling"]["averaged_error"]
    )
    assert found["ratios"][0]["log10"] - found["averaged"] == pytest.approx(math.log10(14.15), abs=0.02)


def test_the_stated_sampling_error_is_the_real_one():
    runs = [audited(SHARED, draws=4000, seed=seed) for seed in range(40)]
    assert np.std([run["averaged"] for run in runs]) == pytest.approx(
        np.mean([run["sampling"]["averaged_error"] for run in runs]), rel=0.4
    )
    assert np.std([run["interval"][1] for run in runs]) == pytest.approx(
        np.mean([run["sampling"]["interval_error"] for run in runs]), rel=0.4
    )


def test_the_weaker_band_stands_and_a_disputed_standard_is_not_settled(tmp_path):
    text = (
        SHARED.replace("0.9", "0.99") + 'standard "high": ratio above 500000\nstandard "low": ratio above 10'
    )
    assert audited(text)["decision"]["standards"] == {"high": "not settled", "low": "met"}
    first_page = Page(rendered(text, tmp_path)).text["conclusion"]
    assert (
        "about 1,000,000 times" in first_page
    )  # 0.99³ × 102³ = 1.03 million, which alone is extremely strong
    assert "is very strong support" in first_page
    assert "Averaged over that uncertainty" in first_page
    assert "is not settled" in first_page


def test_background_informs_the_average():
    text = (
        f"{HYPOTHESES}parameter q = 0 of 0\nevent k\n probability q\nknown k\n" + event("q", 1) + "observed x"
    )
    found = audited(text, draws=100_000)
    assert found["averaged"] == pytest.approx(math.log10(0.75), abs=0.003)  # E[q²]/E[q] for Beta(½, ½)


def test_many_uncertain_witnesses_add_no_noise_to_the_average():
    text = HYPOTHESES + "".join(witness(f"w{i}", "guilty", "6 of 10", "4 of 10") for i in range(300))
    assert audited(text, draws=200)["averaged"] == pytest.approx(300 * math.log10(6.5 / 4.5))


def test_nothing_uncertain_and_no_draws():
    certain = audited(HYPOTHESES + event() + witness("a"))
    assert [certain[key] for key in ("interval", "averaged", "bounds")] == [None] * 3
    undrawn = audited(SHARED, draws=0)
    assert (undrawn["interval"], undrawn["averaged"], undrawn["bounds"] is None) == (None, None, False)
    assert audited(SHARED, seed=1) == audited(SHARED, seed=1) != audited(SHARED, seed=2)


def test_an_invalid_draw_is_a_located_error():
    text = HYPOTHESES + "parameter q = 0.4 (0.3 to 0.6)\n" + event("2 * q") + "observed x"
    with pytest.raises(cascade.CaseError, match="never clipped") as caught:
        audited(text)
    assert caught.value.diagnostics[0].line == 5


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
