"""`cascade learn` from a file to a file, and the tables that it refuses. Every table here is invented."""

import csv
import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from cascade.text.shell import shell_words
from command_line import run, strict_json

HEADER = ["Patient No", "Douleur à la toux", "CRP (mg/L)", "Temp °C", "Final diagnosis"]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(count=240):
    random = np.random.RandomState(0)
    for row in range(count):
        kind = row % 3
        pain = "oui" if random.rand() < (0.8, 0.4, 0.15)[kind] else "non"
        crp, heat = np.exp(4 - kind + 0.7 * random.randn()), (38, 38.5, 37)[kind] + 0.5 * random.randn()
        yield [
            f"P{row:04}",
            pain,
            f"{crp:.1f}",
            f"{heat:.1f}",
            ("appendicitis", "viral illness", "other")[kind],
        ]


def saved(table, header=HEADER, name="past.csv", separator=","):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows([header, *table])


def learn(*options):
    return run("learn", "past.csv", "--truth", "final diagnosis", "-o", "model.casc", *options)


def test_the_file_is_clean_and_the_printed_command_runs_it_on_new_rows():
    saved(rows())
    result = learn()
    assert result.exit_code == 0
    checked = run("check", "--strict", "model.casc")
    assert (checked.exit_code, checked.stderr) == (0, "")
    assert run("fmt", "--check", "model.casc").exit_code == 0

    saved([["x", "oui", "150", "38.0"], ["y", "peut-être", "", "36.5"]], HEADER[:-1], "NEW.csv")
    scored = run(*shlex.split(result.stdout.splitlines()[-1])[1:])
    assert scored.exit_code == 0
    assert "Observed events: Douleur à la toux, CRP (mg/L) and Temp °C" in scored.stdout
    assert (
        "cascade: warning: in the column 'Douleur à la toux', a value that is not non or oui" in scored.stderr
    )
    first, second = csv.DictReader(Path("results.csv").read_text(encoding="utf-8-sig").splitlines())
    assert float(first["p_appendicitis"]) > 0.7
    assert float(second["p_other"]) > 0.7


def test_batch_finds_headings_with_spaces_accents_and_units_by_itself():
    saved(rows())
    assert strict_json(learn("--ignore", "Temp °C", "--json").stdout)["renamed"] == {}
    found = strict_json(
        run("batch", "model.casc", "past.csv", "-o", "out.csv", "--truth", HEADER[-1], "--json").stdout
    )
    assert [each["column"] for each in found["columns"]] == HEADER[1:3]
    assert found["problems"] == 0


def test_an_unused_column_is_not_drawn_to_an_event_with_its_name():
    saved(rows(), ["id", "pain", "CRP (day 2)", "CRP", "Final diagnosis"])
    assert strict_json(learn("--use", "pain,CRP (day 2)", "--json").stdout)["used"][0]["event"] == "CRP_day_2"


def test_decimal_commas_and_a_row_of_totals_change_nothing():
    saved(rows())
    learn()
    plain = Path("model.casc").read_text(encoding="utf-8")
    saved(
        [*([cell.replace(".", ",") for cell in row] for row in rows()), ["Mean", "", "31,2", "37,8", ""]],
        separator=";",
    )
    assert "Set aside 1 row" in learn().stdout
    assert Path("model.casc").read_text(encoding="utf-8") == plain


def test_an_edited_file_is_replaced_only_by_force():
    saved(rows())
    learn()
    with Path("model.casc").open("a") as file:
        file.write("# mine\n")
    assert "--force" in learn().stderr
    assert Path("model.casc").read_text(encoding="utf-8").endswith("# mine\n")
    assert learn("--force").exit_code == 0


def test_codes_for_no_answer_are_pointed_out_and_can_be_declared():
    table = list(rows())
    table[4][3], table[9][2], table[11][4] = "999", "clotted", ""
    saved(table)
    result = learn()
    assert "past.csv:6:" in result.stderr and f"add --missing {shell_words('Temp °C=999')}" in result.stderr
    assert "past.csv:11:" in result.stderr and re.search(r"add --missing \S.*=clotted", result.stderr)
    assert "Left out 1 row where 'Final diagnosis' is blank" in result.stdout
    result = learn("--missing", "999", "--missing", "clotted")
    assert "--missing" not in result.stderr
    assert "--missing 999 --missing clotted" in result.stdout


def changed(column, cell, where=lambda number: True):
    return [[*row[:column], cell, *row[column + 1 :]] if where(at) else row for at, row in enumerate(rows())]


@pytest.mark.parametrize(
    ("table", "options", "status", "message"),
    [
        ([], [], 1, "this table has no rows"),
        (list(rows(12)), [], 1, "'Final diagnosis' gives the truth of only 12 rows"),
        (changed(4, "other"), [], 1, "'Final diagnosis' is 'other' wherever it is filled"),
        (changed(4, ""), [], 1, "'Final diagnosis' is blank in every row"),
        (changed(4, "apendicitis", lambda at: at == 5), [], 1, "is 'apendicitis' in only 1 row"),
        (list(rows()), ["--truth", "CRP (mg/L)"], 1, "'CRP (mg/L)' holds numbers, names or prose"),
        (changed(1, "oui"), ["--use", HEADER[1]], 1, "Douleur à la toux: has only one value"),
        (changed(2, ""), ["--keep", HEADER[2]], 1, "'CRP (mg/L)' is blank"),
        (list(rows()), ["--keep", HEADER[0]], 1, "'Patient No' holds names, dates or free text"),
        (list(rows()), ["--cuts", f"{HEADER[1]}=1"], 1, "holds no numbers, so it cannot be cut"),
        (changed(2, "4,250", lambda at: at == 5) + changed(3, "37,5")[:9], [], 1, "add --decimal"),
        (changed(0, "one"), ["--id", HEADER[0]], 1, "too few different identifiers"),
        (list(rows()), ["--cuts", "Temp °C=38,37"], 2, "must be numbers that rise"),
        (list(rows()), ["--cuts", "Temp °C"], 2, "write the column and then its cuts"),
        (list(rows()), ["--ignore", "age"], 2, "--ignore age: there is no such column"),
        (list(rows()), ["--use", "Temp °C", "--ignore", "Temp °C"], 2, "cannot be both"),
        (list(rows()), ["--known", HEADER[-1]], 2, "is the truth"),
        (
            list(rows()),
            ["--first", "flu"],
            2,
            "'Final diagnosis' is 'appendicitis', 'other' or 'viral illness'",
        ),
    ],
)
def test_a_table_that_cannot_give_a_model_is_refused_with_the_cause(table, options, status, message):
    saved(table)
    result = learn(*options)
    assert (result.exit_code, message in result.stderr) == (status, True), result.stderr
    assert not Path("model.casc").exists()


def test_the_opinion_on_a_patient_says_that_the_model_is_overconfident():
    """Each patient is counted four times, so the counts claim more than they know."""
    random = np.random.RandomState(0)
    people = [
        [f"H{7000 + at}", *(random.randn(5) + 0.7 * (at % 2)).round(2), "ab"[at % 2]] for at in range(80)
    ]
    saved(people * 4, ["Hosp No", *"vwxyz", HEADER[-1]])
    found = strict_json(learn("--json").stdout)
    assert found["validation"]["calibration_slope_interval"][1] < 1
    Path("one.casc").write_text(f'include "model.casc"\nobserved {found["used"][0]["event"]} = 1\n')
    assert run("render", "one.casc", "-o", "one.html").exit_code == 0
    opinion = Path("one.html").read_text(encoding="utf-8").partition("Assumptions in full</h")[0]
    assert "The model is overconfident" in opinion
    assert f"calibration slope {found['validation']['calibration_slope']:.2f}" in opinion


def test_a_cohorts_summary_has_no_figure_of_the_table_that_was_learnt_from():
    saved(rows())
    learn()
    model = Path("model.casc").read_text(encoding="utf-8")
    Path("model.casc").write_text(
        model.replace("  assume", '  note "AUC 0.999."\n  assume', 1), encoding="utf-8"
    )
    run("batch", "model.casc", "past.csv", "-o", "out.csv", "--truth", HEADER[-1], "--report", "cohort.html")
    page = Path("cohort.html").read_text(encoding="utf-8").partition("The table has 240 cases")[2]
    before, _, after = page.partition("not a result of this cohort")
    assert "was the true one in" in before
    assert "AUC 0.999" not in before and "AUC 0.999" in after[:40]
    assert "held-out" not in page.partition("The model as written")[0]
