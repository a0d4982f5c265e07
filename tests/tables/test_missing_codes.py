"""Codes for 'not known', in `learn`, `batch` and `fit`. Every table here is invented."""

import shlex
import sys
from math import log10

import numpy as np
import pandas as pd
import pytest

import cascade
from command_line import run, saved
from fit_tables import as_csv, fit, written
from table_cases import CLOT, batch, weight_of

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

BANDS = """compare ill
event ill
  probability 0.5
event wbc
  bands low below 17, high
  given ill: low 0.2, high 0.8
  given not ill: low 0.7, high 0.3
"""


def patients():
    """20 have a `fluid` of 9, which means unknown, and 10 a real `diameter` of 9."""
    row = np.arange(200)
    is_ill = row % 2 == 0
    fluid = np.where(row < 20, 9, is_ill ^ (row % 5 == 0))
    diameter = np.where(row >= 190, 9, 4.05 + 3 * is_ill + row % 47 / 10).round(2)
    return pd.DataFrame({"fluid": fluid, "diameter": diameter, "dx": np.where(is_ill, "ill", "well")})


@pytest.mark.parametrize("grades", [2, 6])
def test_a_few_codes_stay_states_and_a_9_apart_is_pointed_out(grades):
    table = patients().assign(fluid=lambda rows: rows.fluid.where(rows.index < 100, rows.index % grades))
    learnt = cascade.learn(table, truth="dx", use="fluid", keep="fluid")
    assert learnt.used[0].states == (*map(str, range(grades)), "9")
    assert any('missing="fluid=9"' in each.hint for each in learnt.warnings)


def test_999_among_measurements_is_not_counted_in_the_top_band():
    table = patients()
    learnt = cascade.learn(table.assign(diameter=table.diameter.mask(table.index < 30, 999)), truth="dx")
    assert learnt.text == cascade.learn(table.assign(diameter=table.diameter[30:]), truth="dx").text


def test_learn_counts_what_a_code_blanked_and_takes_one_for_a_column():
    everywhere = cascade.learn(patients(), truth="dx", missing=9)
    assert "'9' was taken as blank in 20 cells of 'fluid' and 10 cells of 'diameter'." in everywhere.notes
    assert any("9 lies among the measurements of 'diameter'" in each.message for each in everywhere.warnings)
    own = cascade.learn(patients(), truth="dx", missing={"Fluid": 9})
    assert "'9' was taken as blank in 20 cells of 'fluid'." in own.notes
    assert own.missing == ["fluid=9"]


def test_batch_does_the_same(tmp_path):
    case = cascade.learn(patients(), truth="dx", missing="fluid=9", keep="fluid,diameter")
    files = case.write(tmp_path / "m.casc"), saved(tmp_path, patients().to_csv(index=False), "new.csv")

    def batch(code):
        return run("batch", *files, "-o", tmp_path / "out.csv", "--missing", code)

    assert "in 20 cells of 'fluid' and 10 cells of 'diameter'." in batch("9").stdout
    assert "in 20 cells of 'fluid'." in batch("fluid=9").stdout
    assert "there is no column 'fluids'" in batch("fluids=9").stderr
    assert batch("<=5").exit_code == 0


@pytest.mark.parametrize("code", [99, 999, 999.9, 9999, -99])
def test_nines_far_beyond_the_bands_are_a_problem_with_two_ways_out(code):
    case, table = cascade.parse(BANDS), pd.DataFrame({"wbc": [7, 20, code]})
    problem = cascade.batch(case, table).problem[2]
    assert 'missing="wbc=CODE"' in problem and 'allow_extreme="wbc"' in problem
    assert cascade.batch(case, table, missing={"wbc": code}).p_ill[2] == pytest.approx(0.5)
    assert cascade.batch(case, table, allow_extreme="wbc").problem.isna().all()


def test_99_is_a_value_where_others_come_near_it():
    assert cascade.batch(cascade.parse(BANDS), pd.DataFrame({"wbc": [7, 64, 99]})).problem.isna().all()


def test_nines_far_from_a_findings_distributions_are_a_problem_too():
    text = "hypothesis a\nhypothesis b\nfinding wbc\n"
    text += "  given a: normal(mean 14, sd 4)\n  given b: normal(mean 8, sd 3)\n"
    problems = cascade.batch(cascade.parse(text), pd.DataFrame({"wbc": [7, 30, 99]})).problem
    assert list(problems.isna()) == [True, True, False]
    assert "looks like a code" in problems[2]


def ratings():
    """30 of the 100 ill are left blank, and 5 of the 100 well."""
    kinds = [("yes", "yes", 60), ("yes", "no", 10), ("yes", "", 30), ("no", "yes", 10), ("no", "no", 85)]
    rows = [(truth, said) for truth, said, count in [*kinds, ("no", "NA", 5)] for _ in range(count)]
    return as_csv(["item", "rater", "ill", "rating"], [(at, "ada", *row) for at, row in enumerate(rows)])


def test_fit_gives_the_number_of_blank_ratings_and_their_imbalance(tmp_path):
    result = fit(tmp_path, ratings(), "--truth", "ill")
    told = "35 of 200 ratings, for being blank: 30% where the truth is 'yes' and 5% where the truth is 'no'"
    assert told in result.stdout
    assert "--blank unanswered" in result.stderr
    assert told in written(tmp_path).partition("source ada")[2]


def test_fit_counts_a_blank_as_an_answer_if_asked(tmp_path):
    assert fit(tmp_path, ratings(), "--truth", "ill", "--blank", "unanswered").exit_code == 0
    assert "given ill: counts no 10, unanswered 30, yes 60" in written(tmp_path)
    assert "given not ill: counts no 85, unanswered 5, yes 10" in written(tmp_path)


def advised(message):
    """The option that ends the message, as a shell would split it."""
    return shlex.split(message[message.rindex("--missing") :])


@pytest.mark.skipif(sys.platform == "win32", reason="shlex splits as a POSIX shell does")
def test_following_the_advice_on_a_code_blanks_no_answer_in_another_column(tmp_path):
    table = "scan,level,outcome (30 days)\nyes,9,clot\nyes,300,9\n"
    result, _ = batch(tmp_path, table, "--truth", "outcome (30 days)")
    result, found = batch(tmp_path, table, "--truth", "outcome (30 days)", *advised(result.stderr))
    assert result.stderr == "" and found["weight"][0] == pytest.approx(log10(9) + weight_of(9))

    case = CLOT + "source echo\n  correct 80% either way\nask echo about clot\n"
    table = "scan,echo\n-,-\nyes,+\n"
    _, found = batch(tmp_path, table, case=case)
    _, found = batch(tmp_path, table, *advised(found["problem"][0]), case=case)
    assert found["weight"][0] == pytest.approx(log10(1 / 4))
