"""`independence rejected in`. The rates are invented."""

import pytest

import cascade
from cascade.compile.lints.dependent_sources import dependent_sources
from command_line import run, saved
from small_cases import HYPOTHESES, assert_marked, diagnostics, event, ratio, source


def rater(name, record="readings.csv"):
    return source(name) + f'  independence rejected in "{record}"\n'


RATES = rater("ann") + rater("bob") + rater("informant") + rater("dan", "other.csv") + source("eve")
CASE = HYPOTHESES + event() + 'include "rates.casc"\n'
ANN, BOB = "report ann says x\n", "report bob says x\n"


def warnings(folder, text, rates=RATES, **changes):
    saved(folder, rates, "rates.casc")
    return [each.message for each in cascade.load(saved(folder, CASE + text), **changes).warnings]


@pytest.mark.parametrize(
    "text",
    [
        ANN + BOB,
        ANN + "report bob says not guilty\n",
        ANN + "ask bob about x\n",
        "ask ann about x\nask bob about x\n",
        ANN + "report eve says bob says x\n",
        ANN + "finding f\n given bob says x: 3\n otherwise: 1\n",
    ],
)
def test_two_of_a_panel_draw_one_warning_that_names_only_them(tmp_path, text):
    (message,) = warnings(tmp_path, text)
    assert message.startswith("'ann' and 'bob' are used together, but the raters in readings.csv failed")


@pytest.mark.parametrize(
    "text", [ANN, ANN + "report ann says guilty\n", ANN + "report dan says x\n", ANN + "report eve says x\n"]
)
def test_one_of_a_panel_draws_none(tmp_path, text):
    assert warnings(tmp_path, text) == []


def test_a_version_that_excludes_one_of_the_two_is_not_warned(tmp_path):
    text = ANN + BOB + "version defence\n exclude bob\n"
    assert len(warnings(tmp_path, text)) == 1
    assert warnings(tmp_path, text, version="defence") == []


def test_it_goes_with_a_source_that_is_copied_and_renamed_and_leaves_the_ratio_alone():
    text = HYPOTHESES + event() + rater("first") + rater("second") + "report first says x\n"
    assert_marked(text + "report ▸second says x\n", "warning", "'first' and 'second' are used together")
    text += "report second says x\n"
    # (0.8 × 0.81 + 0.2 × 0.01)/(0.2 × 0.81 + 0.8 × 0.01)
    assert ratio(text) * 17 == 65
    (group,) = dependent_sources(cascade.parse(text))
    assert (group.record, group.names) == ("readings.csv", ("first", "second"))


def test_scale_sources_and_staged_sources_take_it():
    line = ' independence rejected in "panel"\n'
    scale = f"source lab\n{line} given x: high 0.8, low rest\n otherwise: high 0.1, low rest\n"
    staged = (
        f"source eye\n stage sight\n correct 0.9 either way\n{line} stage memory\n correct 0.8 either way\n"
    )
    text = HYPOTHESES + event() + scale + staged + "report lab answers high\nreport eye says x\n"
    assert "'eye' and 'lab' are used together" in diagnostics(text)[0].message


def test_its_words_are_still_names():
    text = HYPOTHESES + event(name="rejected") + rater("independence") + "report independence says rejected"
    assert (ratio(text) * 13, diagnostics(text)) == (37, ())


def test_it_belongs_under_a_source():
    assert_marked(HYPOTHESES + '▸independence rejected in "a"\n', "error", "belongs under 'source'")


def test_fmt_keeps_it():
    tidied = run("fmt", "-", stdin='source a\nIndependence   REJECTED in  "r.csv"\ncorrect 0.9 either way\n')
    assert tidied.stdout == 'source a\n  independence rejected in "r.csv"\n  correct 0.9 either way\n'


def test_the_report_carries_the_warning_and_not_the_unused_raters(tmp_path):
    warnings(tmp_path, ANN + BOB)
    assert run("render", tmp_path / "case.casc", "-o", tmp_path / "case.html").exit_code == 0
    page = (tmp_path / "case.html").read_text(encoding="utf-8")
    assert "the raters in readings.csv failed a test of independence" in page
    assert "informant" not in page
