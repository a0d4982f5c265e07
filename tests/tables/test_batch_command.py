"""`cascade batch`, from file to file."""

import csv
import math

import polars as pl
import pytest
from openpyxl import Workbook, load_workbook
from pytest import approx

from cascade.tables.io import delimited
from command_line import run, saved, strict_json
from small_cases import event, source, with_prior

CASE = with_prior(0.5) + event() + source("a") + source("b") + "ask a about x\nask b about x as second-look\n"


def batch(folder, table, *options, case=CASE, output="o.csv"):
    return run("batch", saved(folder, case), saved(folder, table, "t.csv"), "-o", folder / output, *options)


def written(folder, separator=","):
    with (folder / "o.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.reader(stream, delimiter=separator))


def test_other_columns_come_back_as_they_were(tmp_path):
    result = batch(tmp_path, 'Ward 7\n;n;A;n;Second Look\n1;007;yes; 1,50 ;POS\n\n2;"x;\ny";yse;=1+1;\n')
    header, first, second = written(tmp_path, ";")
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
    assert float(first[6].replace(",", ".")) == approx(65 / 82)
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
    assert batch(tmp_path, "id,a\n" + "1,yes\n" * 100 + '2,"no\n', "--force", output=output).exit_code == 1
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


@pytest.mark.parametrize("block", [64, 2**22])
@pytest.mark.parametrize(("overlong", "last_cell"), [("2,70,1,0,1", "0,1"), ("2,70,1,0,", "0,")])
def test_a_row_with_too_many_cells_is_its_own_problem(tmp_path, monkeypatch, block, overlong, last_cell):
    """The weight 70,1 moves each answer one column on, where it could still be read."""
    monkeypatch.setattr(delimited, "CHARACTERS_IN_BLOCK", block)
    sound = "1,70,1,\n" * 70
    result = batch(tmp_path, f"id,weight,a,second look\n{sound}\n{overlong}\n{sound}")
    rows = written(tmp_path)[1:]
    refused = rows.pop(70)
    assert refused[:7] == ["2", "70", "1", last_cell, "", "", ""]
    assert refused[7].startswith("row 73, this row has 5 cells") and "column second" not in refused[7]
    assert [float(row[5]) for row in rows] == approx([37 / 50] * 140)
    assert result.exit_code == 1 and "1 of 141 rows" in result.stderr


def test_a_separator_at_the_end_of_every_row_is_harmless(tmp_path):
    assert batch(tmp_path, "id,a\n1,yes,\n2,no,\n").exit_code == 0
    assert [float(row[3]) for row in written(tmp_path)[1:]] == approx([37 / 50, 13 / 50])


def test_a_row_with_too_many_cells_does_not_decide_what_a_dash_means(tmp_path):
    batch(tmp_path, "id,a,note\n1,-,\n2,+,x,y\n3,yes,\n")
    assert "could be 'no' or 'not asked'" in written(tmp_path)[1][-1]


def from_sheet(folder, book, case=CASE):
    book.save(folder / "t.xlsx")
    run("batch", saved(folder, case), folder / "t.xlsx", "-o", folder / "o.csv")
    return written(folder)[1:]


def test_a_remark_far_down_beside_a_sheet_is_kept(tmp_path):
    book = Workbook()
    for row in [["id", "a"], *[[1, "yes"]] * 99, [2, "no", None, "checked"]]:
        book.active.append(row)
    last = from_sheet(tmp_path, book)[-1]
    assert (last[3], float(last[5])) == ("checked", approx(13 / 50))


def test_a_formula_that_was_never_calculated_is_not_a_blank(tmp_path):
    book = Workbook()
    for row in (["id", "a"], [1, "=1=1"]):
        book.active.append(row)
    assert from_sheet(tmp_path, book)[0][-1] == "row 2, column a: '=1=1' is not yes or no"


@pytest.mark.parametrize("sign", ["", "%"])
def test_a_percentage_is_measured_on_the_scale_of_its_distributions(tmp_path, sign):
    """92 is 1 sd from 90 and 3 from 98, so ln Λ = (9 - 1)/2."""
    case = with_prior(0.5) + (
        f'finding oxygen\n unit "%"\n given guilty: normal(mean 90{sign}, sd 2{sign})\n'
        f" otherwise: normal(mean 98{sign}, sd 2{sign})\n"
    )
    batch(tmp_path, "id,oxygen\n1,92%\n", case=case)
    assert float(written(tmp_path)[1][2]) == approx(4 / math.log(10))
    book = Workbook()
    for row in (["id", "oxygen"], [1, 0.92]):
        book.active.append(row)
    book.active["B2"].number_format = "0%"
    assert float(from_sheet(tmp_path, book, case)[0][2]) == approx(4 / math.log(10))
