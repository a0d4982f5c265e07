"""Λ with the uncertain numbers integrated out, on invented cases, against moments by hand and scipy's quadrature."""

import gc
import math
import pickle
import weakref
from dataclasses import FrozenInstanceError
from fractions import Fraction

import numpy as np
import polars as pl
import pytest
from scipy import integrate, special, stats

import cascade
from cascade.inference import integral
from command_line import run, saved, strict_json
from oracle.unknowns import half_normals
from report_cases import Page, rendered
from small_cases import HYPOTHESES, diagnostics, evaluated, event, ratio, source, with_prior, witness


def moment(seen, trials, power, complement=0):
    """E[xᵖ(1 − x)ᶜ] for counts, as a ratio of rising factorials."""

    def rising(start, count):
        return math.prod(start + step for step in range(count))

    half = Fraction(1, 2)
    return (
        rising(seen + half, power)
        * rising(trials - seen + half, complement)
        / rising(trials + 1, power + complement)
    )


def parade(count, hit=0.9, rate="0 of 50", start=HYPOTHESES):
    return f"{start}parameter fa = {rate}\n" + "".join(
        witness(f"w{i}", "guilty", hit, "fa") for i in range(count)
    )


def assert_integrated(found, expected):
    """Within half a percent, and within the error that it states."""
    assert found.error <= math.log10(1.005)
    assert found.log10 == pytest.approx(math.log10(expected), abs=found.error + 1e-7)


def test_three_witnesses_who_share_a_rate(tmp_path):
    text = parade(3, 0.8)
    found = evaluated(text).to_dict()
    (first,) = found["ratios"]
    assert first["exact"] == "23988224/625" == str(Fraction(8, 10) ** 3 / moment(0, 50, 3))
    assert (first["error"], first["at_estimates"]) == (0, pytest.approx(3 * math.log10(0.8 * 102)))
    after = {"guilty": pytest.approx(0.5 / 51), "innocent": pytest.approx(3.5 / 54)}
    assert found["learnt"] == [
        {"name": "fa", "before": 0.5 / 51, "after": after, "shared_by": ["w0", "w1", "w2"]}
    ]
    page = Page(rendered(text, tmp_path)).text
    assert "about 38,000 times" in page["conclusion"] and "540,000" not in page["conclusion"]
    assert "fa is not known exactly, and is the same for w0, w1 and w2" in page["premises"]
    assert "share no cause of error" not in page["assumptions"]
    assert str(moment(0, 50, 3)) in page["derivation"]


@pytest.mark.parametrize("count", [20, 1000])
def test_many_witnesses_are_still_exact(count):
    found = evaluated(parade(count))
    assert found.ratios[0].exact == Fraction(9, 10) ** count / moment(0, 50, count)
    assert found.float_ratios[0].log10 == pytest.approx(found.ratios[0].log10, abs=1e-9)
    assert found.steps[19].ratios[0].log10 == pytest.approx(17.196, abs=5e-4)


def test_a_rate_next_to_1_keeps_its_complement():
    text = HYPOTHESES + "parameter s = 10^12 of 10^12\n"
    text += "".join(f"source {w}\n sensitivity 0.5, specificity s\nreport {w} says guilty\n" for w in "ab")
    found = evaluated(text)
    assert found.ratios[0].exact == Fraction(1, 4) / moment(10**12, 10**12, 0, 2)
    assert found.float_ratios[0].log10 == pytest.approx(found.ratios[0].log10, abs=1e-9)


def test_a_witness_who_speaks_twice_has_one_rate_even_with_no_parameter():
    text = (
        HYPOTHESES
        + event(1, 0)
        + event(1, 0, "y")
        + source("a", 1, "1 of 9")
        + "report a says x\nreport a says y"
    )
    assert ratio(text) == 1 / moment(1, 9, 2)


LIES = "".join(
    f"event c{i}\n probability 0.5\nobserved not c{i}\nreport informant says c{i}\n" for i in range(6)
)
CAUGHT = (
    HYPOTHESES + "parameter fa = 1 of 20\n" + event(0.9, 0.001) + witness("informant", "x", 0.9, "fa") + LIES
)


def test_an_informant_caught_lying_counts_for_less():
    """After six lies his rate has the mean 7.5/27, so Λ is (0.81 + 0.1 × 5/18)/(0.0009 + 0.999 × 5/18)."""
    assert (ratio(CAUGHT), diagnostics(CAUGHT)) == (Fraction(325, 108), ())
    found = cascade.audit(cascade.parse(CAUGHT)).to_dict()
    assert found["interval"][0] < math.log10(325 / 108) < found["interval"][1]
    assert "cannot affect" in diagnostics(CAUGHT.replace("1 of 20", "0.05"))[0].message


DECIDED = """standard "Sure": guilty above 95%
action convict
 given guilty: 0
 otherwise: -19
action acquit
 given guilty: -1
 otherwise: 0
"""


def test_standards_and_actions_rest_on_the_same_number_in_every_command(tmp_path):
    text = parade(3, start=with_prior("1 in 10000")) + DECIDED
    odds = Fraction(729, 1000) / moment(0, 50, 3) / 9999
    assert float(odds / (1 + odds)) == pytest.approx(0.8453, abs=5e-5)
    audited = cascade.audit(cascade.parse(text), draws=0).to_dict()["decision"]
    assert (audited["best"], audited["standards"]) == (["acquit"], {"Sure": "not met"})

    asked = cascade.parse(text.replace("report", "ask").replace("says", "about"))
    rows = cascade.batch(asked, pl.DataFrame({"w0": ["yes"] * 2, "w1": ["yes", None], "w2": ["yes", "no"]}))
    assert rows.row(0, named=True)["best_action"] == "acquit" and rows["standards_met"][0] is None
    assert 10 ** rows["log10_ratio_innocent"][1] == pytest.approx(0.09 / float(moment(0, 50, 1, 1)))
    queried = cascade.query(asked, *(f"w{i} says guilty" for i in range(3)))
    for found in (audited["posterior"]["guilty"], rows["p_guilty"][0], queried.posterior["guilty"]):
        assert found == pytest.approx(float(odds / (1 + odds)))

    page = Page(rendered(text, tmp_path)).text["conclusion"]
    assert "is met if the figure fa is known to be below 0.0156" in page  # (0.729/9999/19)^(1/3) = 0.01566


def test_simulated_witnesses_err_together(tmp_path):
    text = parade(2, rate="0 of 2").replace("report", "ask").replace("says", "about")
    run("simulate", saved(tmp_path, text), "-n", 40_000, "-o", tmp_path / "drawn.csv")
    innocent = pl.read_csv(tmp_path / "drawn.csv").filter(truth="innocent")
    assert innocent.filter(w0="yes", w1="yes").height / innocent.height == pytest.approx(
        moment(0, 2, 2), abs=0.006
    )


def test_further_sources_share_the_rates_of_the_one_that_is_asked():
    text = HYPOTHESES + source("a", 0.9, "0 of 50") + 'ask a about guilty\nstandard "s": ratio above 10^7'
    (needed,) = cascade.audit(cascade.parse(text), draws=0).to_dict()["questions"][0]["needed"]
    assert (
        needed["count"]
        == next(n for n in range(1, 50) if Fraction(9, 10) ** n / moment(0, 50, n) > 10**7)
        == 6
    )


def test_an_estimate_on_a_limit_is_the_mode():
    (found,) = evaluated(with_prior("1 in 1000") + witness("a", "guilty", 0.9, "0 (0 to 0.3)")).ratios
    assert (found.exact, found.at_estimates) == (18, math.inf)


def test_shared_limits_have_the_moments_of_their_beta():
    second = stats.beta(2, 4, 0.01, 0.03).moment(2)
    assert float(ratio(parade(2, rate="0.02 (0.01 to 0.04)"))) == pytest.approx(0.81 / second, rel=1e-12)


def test_background_teaches_too():
    text = (
        f"{HYPOTHESES}parameter q = 0 of 0\nevent k\n probability q\nknown k\n" + event("q", 1) + "observed x"
    )
    assert ratio(text) == moment(0, 0, 2) / moment(0, 0, 1)


def test_a_payoff_that_shares_an_unknown_follows_what_was_learnt():
    text = parade(3, start=with_prior(0)) + "action go\n given guilty: 0\n otherwise: 1 - 100 * fa\n"
    found = cascade.audit(cascade.parse(text), draws=0).to_dict()["decision"]
    assert found["payoffs"]["go"] == pytest.approx(1 - 100 * 3.5 / 54, rel=1e-4)


PUBLISHED = "source fever\n positive ratio 3.4 (95% CI 2.4 to 4.8), negative ratio {}\n"


@pytest.mark.parametrize("negative", ["0.32 (95% CI 0.16 to 0.64)", "0.9 (95% CI 0.7 to 1.2)"])
def test_published_ratios_are_worth_what_is_written(negative, tmp_path):
    text = with_prior(0.1) + PUBLISHED.format(negative) + "report fever says guilty"
    found = cascade.audit(cascade.parse(text)).to_dict()
    assert found["ratios"][0]["exact"] == "17/5"
    assert 10 ** np.array(found["interval"]) == pytest.approx([2.4, 4.8], rel=0.04)
    assert "about 3.4 times" in Page(rendered(text, tmp_path)).text["conclusion"]


def test_published_ratios_that_are_used_twice_are_still_worth_that_once():
    text = HYPOTHESES + event(1, 0) + event(1, 0, "y") + PUBLISHED.format("0.32 (95% CI 0.16 to 0.64)")
    first, both = evaluated(text + "report fever says x\nreport fever says y").steps
    assert_integrated(first.ratios[0], 3.4)
    assert 9 < both.ratios[0].value < 3.4**2 * 0.99


def residue(measured, sd, more=""):
    return (
        with_prior("1 in 1000000")
        + event(0.9, "1 in 100 million")
        + (
            'parameter m = 10 (95% CI 8 to 12)\nstandard "Sure": guilty above 95%\n'
            f"finding residue\n measured {measured}\n given x: normal(mean {measured}, sd {sd})\n"
            f" otherwise: normal(mean m, sd {sd})\n{more}"
        )
    )


def log_average(log_likelihood):
    """Over m, on a plain grid fine enough for the narrowest peak here."""
    scores = np.linspace(-60, 60, 2_400_001)
    values = half_normals(10, 8, 12, np.log, np.exp)(scores)
    return special.logsumexp(stats.norm.logpdf(scores) + log_likelihood(values)) + math.log(
        scores[1] - scores[0]
    )


@pytest.mark.parametrize(
    ("measured", "sd"), [(15.5, 0.2), (15.5, 0.002), (10.7, 0.001), (4, 0.05), (17.5, 3)]
)
def test_a_far_tail_or_a_narrow_peak_is_not_missed(measured, sd):
    peak, other = (
        stats.norm.pdf(0, 0, sd),
        math.exp(log_average(lambda m: stats.norm.logpdf(measured, m, sd))),
    )
    assert_integrated(
        evaluated(residue(measured, sd)).ratios[0],
        (0.9 * peak + 0.1 * other) / (1e-8 * peak + (1 - 1e-8) * other),
    )


def test_a_far_tail_loses_the_standard_whatever_the_seed():
    case = cascade.parse(residue(15.5, 0.2))
    first, second = (cascade.audit(case, seed=seed).to_dict() for seed in (1, 2))
    assert first["averaged"] == second["averaged"] < 6
    assert first["decision"]["standards"] == {"Sure": "not met"}
    assert first["interval"][0] < 0.1  # if he is innocent, m is about 15.5


def test_many_measurements_push_a_shared_mean_further_than_any_one():
    text = HYPOTHESES + "parameter m = 10 (95% CI 8 to 12)\n"
    text += "".join(
        f"finding f{i}\n measured 40\n given guilty: normal(mean 39, sd 9)\n otherwise: normal(mean m, sd 9)\n"
        for i in range(200)
    )
    log_ratio = 200 * stats.norm.logpdf(40, 39, 9) - log_average(lambda m: 200 * stats.norm.logpdf(40, m, 9))
    assert_integrated(evaluated(text).ratios[0], math.exp(log_ratio))


def test_each_row_of_a_table_gets_its_own_peak():
    case = cascade.parse(residue(15.5, 0.02).replace(" measured 15.5\n", ""))
    found = cascade.batch(case, pl.DataFrame({"residue": [15.5, 15.45, 15.6]}))["log10_ratio_innocent"]
    for measured, log10 in zip([15.5, 15.45, 15.6], found, strict=True):
        peak = stats.norm.pdf(measured, 15.5, 0.02)
        other = math.exp(log_average(lambda m, at=measured: stats.norm.logpdf(at, m, 0.02)))
        assert 10**log10 == pytest.approx((0.9 * peak + 0.1 * other) / (1e-8 * peak + other), rel=1e-4)


def test_values_that_are_invalid_have_no_weight():
    text = (
        HYPOTHESES
        + "parameter q = 3 of 9\n"
        + event("2 * q", 1)
        + event("q", 1, "y")
        + "observed x\nobserved y"
    )
    beta = stats.beta(3.5, 6.5)
    assert_integrated(
        evaluated(text).ratios[0],
        integrate.quad(lambda q: 2 * q * q * beta.pdf(q), 0, 0.5)[0] / beta.cdf(0.5),
    )


def tangle(count):
    """Each pair of rates is multiplied in one event, so no rate can be integrated apart from the others."""
    text = HYPOTHESES + "".join(f"parameter r{i} = {3 + i % 4} of 9\n" for i in range(count))
    pairs = [(i, j) for i in range(count) for j in range(i)]
    text += "".join(event(f"r{i} * r{j}", 0.3, f"e{i}_{j}") + f"observed e{i}_{j}\n" for i, j in pairs)
    log10 = sum(math.log10(moment(3 + i % 4, 9, count - 1)) for i in range(count)) - len(pairs) * math.log10(
        0.3
    )
    return text, log10


def test_a_tangle_that_can_be_integrated_is_one_number():
    text, log10 = tangle(7)
    assert_integrated(evaluated(text).float_ratios[0], 10**log10)


def test_a_tangle_that_cannot_be_is_an_honest_range(tmp_path, monkeypatch):
    monkeypatch.setattr(integral, "MOST_WORK", 8_000_000)
    text, log10 = tangle(22)
    text += f'standard "s": ratio above {10**log10:.5e}\n'
    (found,) = evaluated(text).ratios
    assert found.is_range and abs(found.log10 - log10) < found.error < 1
    page = Page(rendered(text, tmp_path)).text["conclusion"]
    assert (
        "The evidence is between" in page and "A range is given because" in page and "is not settled" in page
    )


def test_an_expectation_can_be_at_the_estimates():
    text = parade(3, 0.8, start=with_prior("1 in 10000"))
    met = "expect ratio 38381\nexpect ratio at estimates 543338\nexpect guilty at estimates 98.19%\n"
    assert run("check", "-", stdin=text + met).exit_code == 0
    for line, is_hinted in (
        ("expect ratio 543338", True),
        ("expect guilty 98.19%", True),
        ("expect ratio 7", False),
    ):
        failed = run("check", "-", stdin=text + line)
        assert (failed.exit_code, "'at estimates'" in failed.stderr) == (1, is_hinted)
    assert (
        "at the estimates the ratio is 543,338"
        in run("check", "-", stdin=text + "expect ratio at estimates 38381").stderr
    )


@pytest.mark.parametrize(
    "finding",
    [
        "finding m\n measured above 6\n given guilty: normal(mean 5, sd 9)\n"
        " otherwise: lognormal(median 7, factor 1.00000000000000000001)\n",
        "finding m\n given guilty: normal(mean 2, sd 9)\n otherwise: lognormal(median 1, factor 1e100)\n"
        + DECIDED,
    ],
)
def test_an_extreme_factor_still_gives_a_report(finding, tmp_path):
    path = saved(tmp_path, with_prior(0.5) + finding)
    assert run("render", path, "-o", tmp_path / "report.html").exit_code == 0
    assert strict_json(run("audit", path, "--json").stdout)["ratios"]


def test_a_query_does_not_depend_on_earlier_ones():
    text = (
        HYPOTHESES
        + event(0.7, 0.3)
        + "event y\n given x: 1e-300\n otherwise: 1e-305\n"
        + witness("a", "x", 0.71, 0.13)
    )
    alone, after = cascade.parse(text), cascade.parse(text)
    cascade.query(after, "y")
    assert cascade.query(after, "not y").ratios == cascade.query(alone, "not y").ratios


def test_nothing_outlives_its_case(tmp_path):
    case = cascade.parse(residue(15.5, 0.2) + witness("a"))
    cascade.query(case, "x")
    cascade.render(case, tmp_path / "report.html")
    file = weakref.ref(case.files[0])
    assert cascade.evaluate(pickle.loads(pickle.dumps(case))).ratios == cascade.evaluate(case).ratios
    del case
    gc.collect()
    assert file() is None


def test_garbage_is_still_collected_and_numbers_cannot_change(monkeypatch, tmp_path):
    monkeypatch.setattr(gc, "disable", lambda: pytest.fail("the collector belongs to the whole process"))
    cascade.render(cascade.parse(parade(2)), tmp_path / "report.html")
    with pytest.raises(FrozenInstanceError):
        cascade.parse(parade(2)).numbers[0].value = 1
