"""▸ marks where a warning points. Each sound file is a near miss of one."""

import pytest

import cascade
from command_line import run, saved
from small_cases import (
    BASE,
    HYPOTHESES,
    assert_marked,
    diagnostics,
    event,
    ratio,
    source,
    with_prior,
    witness,
)

USED = BASE + "report alice says x\n"
DARK = "event dark\n probability 0.3\n"
PORTER = "source porter\n given dark: correct 0.6 either way\n otherwise: correct 0.9 either way\n"
EFFECT = "event y\n given x: 0.9\n otherwise: 0.2\n"
NETWORK = "compare x\nevent x\n probability 0.5\n" + EFFECT + EFFECT.replace("event y", "event z")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (USED + "source bob\n ▸hit rate 0.1, false alarm rate 0.9\nreport bob says x", "impact reversal"),
        (USED + "source bob\n ▸correct 50% either way\nreport bob says x", "worthless"),
        (
            USED
            + "source b\n given x: correct 0.9 either way\n ▸otherwise: correct 0.2 either way\nask b about x",
            "given not x",
        ),
        (HYPOTHESES + event() + "▸known x", "write: observed x"),
        (USED + EFFECT + "▸known y", "leaves its weight out"),
        ("compare y\n" + EFFECT + "event x\n probability 0.5\n▸observed x", "write: known x"),
        (
            USED + "event y\n given x: 0.9\n given not x: 0.2\n ▸otherwise: 0.1\nobserved y",
            "cover every case",
        ),
        (
            USED + "event y\n given ▸guilty and innocent: 0.9\n given x: 0.5\n otherwise: 0.1\nobserved y",
            "'or'",
        ),
        (USED + "parameter ▸k = 2", "the parameter 'k' is never used"),
        (USED + "parameter ▸k = 2\nversion v\n set k = 3", "the parameter 'k' is never used"),
        (USED + source("▸bob"), "the source 'bob' is never used"),
        (USED + EFFECT.replace("event y", "event ▸y"), "the event 'y' is never used"),
        (NETWORK.replace("event y", "event ▸y"), "the events 'y' and 'z' are never used"),
        (NETWORK + DARK.replace("dark", "▸dark") + "observed y", "the event 'dark' is never used"),
    ],
)
def test_warnings(text, words):
    assert_marked(text, "warning", words)


@pytest.mark.parametrize(
    ("declared", "line"),
    [
        (DARK, "observed dark"),
        (DARK + source("bob"), "report bob says dark"),
        (DARK + "known dark\n" + PORTER, "report porter says dark"),
        (event(0.5, "50%", "y"), "observed y"),
        (event("a 0.5, b rest", "b 0.5, a rest", "y"), "observed y is a"),
        ("observed x\n" + source("bob"), "report bob says x"),
        ("observed x\n" + EFFECT, "observed y"),
        ("observed x\n", "observed x as again"),
        ("", "finding f\n given guilty: 3\n otherwise: 3"),
        (DARK, "finding f\n given dark: 3\n otherwise: 1"),
    ],
)
def test_evidence_that_cannot_affect_the_ratio(declared, line):
    assert_marked(f"{USED}{declared}▸{line}", "warning", "cannot affect the ratio")
    assert ratio(USED + declared + line) == ratio(USED + declared)


def test_idle_evidence_draws_one_warning_for_all():
    text = USED + DARK + "▸observed dark\n" + witness("bob", "dark")
    assert_marked(text, "warning", "'dark' cannot affect the ratio, nor can 'bob says dark'")


@pytest.mark.parametrize(
    "text",
    [
        USED + DARK + "known dark",
        USED + DARK + PORTER + "observed dark\nreport porter says x",
        USED + DARK + PORTER + "observed dark\nask porter about x",
        USED + "observed x",  # the report mattered when it was made
        USED + DARK + "observed dark\nfinding f\n given dark and x: 3\n otherwise: 1",
        USED + "parameter k = 0.5\n" + event("k", 0.5, "y") + "observed y",
        USED + event("0.5 (0.4 to 0.6)", 0.5, "y") + "observed y",
        USED + "parameter k = 0.9\nparameter m = 0.7\n" + witness("bob", hit="k") + "version v\n set k = m",
        BASE + source("officer") + "report officer says alice says x",
        BASE + "event y\n given alice says x: 0.9\n otherwise: 0.1\nobserved y",
        with_prior(0.5) + DARK + "observed dark\naction go\n given dark: 1\n otherwise: 0",
        NETWORK + "observed y",
    ],
)
def test_nothing_is_said_of_a_sound_file(text):
    assert diagnostics(text) == ()


def test_an_included_file_is_a_library(tmp_path):
    (tmp_path / "rates.casc").write_text(source("bob") + "parameter k = 2\n" + DARK)
    assert cascade.parse(USED + 'include "rates.casc"', folder=tmp_path).warnings == ()


@pytest.mark.parametrize(
    "written", ["▸80-90%", "▸10-9", "2*▸10–9", "1-0.9", "100%-5%", "10 - 9", "1e-9", "10^-9"]
)
def test_a_dash_that_may_not_be_meant_as_a_minus(written):
    text = HYPOTHESES + f"finding f\n given guilty: {written}\n otherwise: 3"
    assert_marked(text, "warning", *["read as a subtraction"] * written.count("▸"))


@pytest.mark.parametrize("change", [("--set", "glare=0.3"), ("--as", "defence")])
def test_a_change_keeps_the_warning_of_an_unused_source(tmp_path, change):
    text = USED + source("bob", "glare") + "parameter glare = 0.8\nversion defence\n set glare = 0.5\n"
    result = run("eval", saved(tmp_path, text), *change)
    assert "the source 'bob' is never used" in result.stderr


def test_a_warning_that_only_a_version_draws_names_it():
    text = USED + witness("bob", hit="h") + "parameter h = 0.8\nversion defence\n set h = 0.05\n"
    (warning,) = diagnostics(text)
    assert warning.message.startswith("in the version 'defence', impact reversal: bob")


@pytest.mark.parametrize("written", ["0.2% (0 to ▸0.5)", "0.2% (0 to 0.5%)", "0.2% (0 to 1 in 200)"])
def test_a_limit_that_may_have_lost_its_percent_sign(written):
    text = USED + witness("bob", false_alarm=written)
    assert_marked(text, "warning", *["write 0.5%"] * written.count("▸"))


@pytest.mark.parametrize(
    ("written", "is_moved"),
    [
        ("100 (95% CI 5 to 2000)", True),
        ("3.4 (95% CI 1.2 to 9.6)", False),
        ("0.92 (95% CI 0.88 to 0.95)", False),
    ],
)
def test_limits_that_cannot_have_the_estimate_as_their_mean_draw_a_warning(written, is_moved):
    case = cascade.parse(f"hypothesis a\nhypothesis b\nfinding f\n given a: {written}\n otherwise: 1\n")
    assert ["the limits used are" in each.message for each in case.warnings] == [True] * is_moved
