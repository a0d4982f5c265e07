"""`cascade batch`, from file to file."""

import csv

import polars as pl
import pytest
from openpyxl import load_workbook
from pytest import approx

from cascade.tables import delimited
from command_line import run, saved, strict_json
from small_cases import event, source, with_prior

CASE = with_prior(0.5) + event() + source("a") + source("b") + "ask a about x\nask b about x as second-look\n"


def batch(folder, table, *options, case=CASE, output="o.csv"):
    return run("batch", saved(folder, case), saved(folder, table, "t.csv"), "-o", folder / output, *options)


def written(folder):
    with (folder / "o.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream))


def test_other_columns_come_back_as_they_were(tmp_path):
    result = batch(tmp_path, 'Ward 7\n;n;A;n;Second Look\n1;007;yes; 1,50 ;POS\n\n2;"x;\ny";yse;=1+1;\n')
    header, first, second = written(tmp_path)
    assert header == [
        "",
        "n",
        "A",
        "n",
        "Second Look",
        "log10_ratio_innocent",
        "p_guilty",
        "p_innocent",
        "problem",
    ]
    assert first[:5] == ["1", "007", "yes", " 1,50 ", "POS"]
    assert float(first[6]) == approx(65 / 82)
    assert second == ["2", "x;\ny", "yse", "=1+1", "", "", "", "", "row 5, column A: 'yse' is not yes or no"]
    assert result.exit_code == 1
    assert "Skipped 1 title row" in result.stdout and "Answers: A and Second Look" in result.stdout
    assert "t.csv:5:1: error: row 5, column A" in result.stderr and "1 of 2 rows" in result.stderr


def test_json_says_what_was_used(tmp_path):
    found = strict_json(batch(tmp_path, "id,a\n1,yes\n", "--json").stdout)
    assert found["columns"] == [{"column": "a", "name": "a", "kind": "answer"}]
    assert (found["rows"], found["problems"], found["unanswered"]) == (1, 0, ["second-look"])


@pytest.mark.parametrize(("last", "first_result"), [("+", 13 / 50), ("yes", None)])
def test_a_dash_is_read_by_the_whole_column(tmp_path, monkeypatch, last, first_result):
    monkeypatch.setattr(delimited, "CHARACTERS_IN_BLOCK", 64)
    batch(tmp_path, "id,a\n" + "".join(f"{row},-\n" for row in range(50)) + f"50,{last}\n")
    found = pl.read_csv(tmp_path / "o.csv")
    assert found["id"].to_list() == list(range(51))
    assert found["p_guilty"].to_list() == approx([first_result] * 50 + [37 / 50])


@pytest.mark.parametrize("suffix", ["tsv", "xlsx", "parquet"])
def test_every_format_in_and_out(tmp_path, suffix):
    case, table, output = saved(tmp_path, CASE), tmp_path / f"s.{suffix}", tmp_path / f"o.{suffix}"
    assert run("simulate", case, "-n", 30, "-o", table).exit_code == 0
    assert run("batch", case, table, "-o", output).exit_code == 0
    if suffix == "xlsx":
        rows = list(load_workbook(output).active.values)[1:]
    else:
        rows = (
            pl.read_parquet(output) if suffix == "parquet" else pl.read_csv(output, separator="\t")
        ).rows()
    assert [row[4] for row in rows] == approx(
        [(17 / 82, 0.5, 65 / 82)[row[1:3].count("yes")] for row in rows]
    )
    assert len(rows) == 30


def test_text_never_becomes_a_formula(tmp_path):
    case = CASE + 'standard "=SUM(1)": ratio above 1'
    batch(tmp_path, "@note,a\n=1+1,+\n", case=case, output="o.xlsx")
    sheet = load_workbook(tmp_path / "o.xlsx").active
    assert [(sheet[at].value, sheet[at].data_type) for at in ("A2", "F2")] == [
        ("=1+1", "s"),
        ("=SUM(1)", "s"),
    ]
    pl.DataFrame({"=note": ["=1+1"], "a": ["+"]}).write_parquet(tmp_path / "t.parquet")
    run("batch", tmp_path / "case.casc", tmp_path / "t.parquet", "-o", tmp_path / "o.csv")
    header, row = written(tmp_path)
    assert (header[0], row[0], row[1], row[5]) == ("'=note", "'=1+1", "+", "'=SUM(1)")


@pytest.mark.parametrize("output", ["o.csv", "o.xlsx", "o.parquet"])
def test_a_late_fault_leaves_the_earlier_output_whole(tmp_path, monkeypatch, output):
    monkeypatch.setattr(delimited, "CHARACTERS_IN_BLOCK", 256)
    saved(tmp_path, "earlier", output)
    assert batch(tmp_path, "id,a\n" + "1,yes\n" * 100 + "2,no,extra\n", output=output).exit_code == 1
    assert (tmp_path / output).read_text() == "earlier"
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("output", "options"),
    [
        ("t.csv", ()),
        ("o.txt", ()),
        ("o.csv", ("--truth", "z")),
        ("o.csv", ("--report", "r.doc")),
        ("o.csv", ("--encoding", "z")),
    ],
)
def test_a_wrong_call(tmp_path, output, options):
    assert batch(tmp_path, "a\nyes\n", *options, output=output).exit_code == 2
    assert not (tmp_path / "o.csv").exists()


def test_only_the_table_commands_take_an_event_without_numbers(tmp_path):
    assert batch(tmp_path, "a,dark\nyes,no\n", case=CASE + "event dark").exit_code == 0
    assert "'dark' has no numbers" in run("eval", tmp_path / "case.casc").stderr
