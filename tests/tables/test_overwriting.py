"""`batch` and `simulate` replace no table that may be someone's work."""

import polars as pl
import pytest
from openpyxl import Workbook, load_workbook

from command_line import run, saved
from table_cases import CLOT

SUFFIXES = [".csv", ".tsv", ".xlsx", ".parquet"]
TABLE = "id;;scan\n1;a;yes\n2;b;no\n"


def simulate(output, *options):
    return run("simulate", saved(output.parent, CLOT), "-n", 5, "-o", output, *options)


def batch(output, *options, case=CLOT, table=TABLE):
    folder = output.parent
    return run("batch", saved(folder, case), saved(folder, table, "in.csv"), "-o", output, *options)


def real_patients(path):
    """With the very columns that `simulate` writes."""
    frame = pl.DataFrame({"truth": ["clot"], "scan": ["yes"], "level": [812.0]})
    if path.suffix == ".xlsx":
        book = Workbook()
        for row in (frame.columns, *frame.rows()):
            book.active.append(row)
        book.save(path)
    elif path.suffix == ".parquet":
        frame.write_parquet(path)
    else:
        frame.write_csv(path, separator="," if path.suffix == ".csv" else "\t")
    return path


def assert_is_kept(command, output):
    before = output.read_bytes()
    result = command(output)
    assert (result.exit_code, "--force" in result.stderr, output.read_bytes()) == (2, True, before)
    assert not list(output.parent.glob(".cascade*"))
    assert command(output, "--force").exit_code == 0
    assert output.read_bytes() != before


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("command", [simulate, batch])
def test_someones_table_is_kept(command, suffix, tmp_path):
    assert_is_kept(command, real_patients(tmp_path / f"patients{suffix}"))
    assert_is_kept(command, saved(tmp_path, '"not a table\0', f"damaged{suffix}"))


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("command", [simulate, batch])
def test_the_same_command_can_be_run_again(command, suffix, tmp_path):
    output = saved(tmp_path, "", f"out{suffix}")
    assert [command(output).exit_code for _ in range(2)] == [0, 0]


def test_results_give_way_to_those_of_another_case_and_other_rows(tmp_path):
    output = tmp_path / "out.csv"
    batch(output, case=CLOT + 'standard "Likely": clot above 40%\n')
    assert batch(output, table=TABLE + "3;c;no\n").exit_code == 0
    assert pl.read_csv(output, separator=";").shape == (3, 7)


def test_results_with_an_added_column_or_sheet_are_kept(tmp_path):
    text, workbook = tmp_path / "out.csv", tmp_path / "out.xlsx"
    batch(text)
    text.write_text(text.read_text().replace("id;", "reviewed;id;"))
    assert_is_kept(batch, text)

    batch(workbook)
    book = load_workbook(workbook)
    book.create_sheet("my totals")
    book.save(workbook)
    assert_is_kept(batch, workbook)
