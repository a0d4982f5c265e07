"""Files as people save them, and files that are not tables."""

import datetime
import re
import zipfile

import polars as pl
import pytest
from openpyxl import Workbook

from cascade import CaseError
from cascade.tables.io import delimited, workbook
from cascade.tables.io.reading import TableFile

CLEAN = "id,name,test\n007,Müller,yes\n008,,no\n"
ROWS = [("007", "Müller", "yes"), ("008", None, "no")]


def opened(folder, content, name="t.csv", **options):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return TableFile(folder / name, **options)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.rstrip(),
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,\n , ,\n"),
        CLEAN.replace("\n", ",,\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Audit, March 2026\n\n" + CLEAN.replace(",", ";"),
        "Audit,,\nExported:,today,\n,,\n" + CLEAN,
        '"id","name","test"\n"007","Müller","yes"\n"008",,"no"\n',
    ],
)
def test_each_dialect_gives_the_same_cells(tmp_path, content):
    text = opened(tmp_path, content).whole().text
    assert (text.columns, text.rows()) == (["id", "name", "test"], ROWS)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(("end", "is_noted"), [("2", True), ("", True), ("235\n", False), ('"235"', False)])
def test_a_file_that_may_be_cut_in_its_last_cell_draws_a_note(tmp_path, encoding, end, is_noted):
    table = opened(tmp_path, f"id,level\n1,76\n2,{end}".encode(encoding))
    assert table.whole().frame.height == 2
    assert any("cut short, the last cell of row 3" in note for note in table.notes) == is_noted
    assert not any("cut" in note for note in table.notes_for_a_report)


def test_a_title_is_reported_and_rows_keep_their_numbers(tmp_path):
    table = opened(tmp_path, "Ward 7\n\ntest\nyes\n\nno\n", expected=["Test"])
    assert table.notes == ["Skipped 1 title row above the header, which is row 3."]
    assert table.whole().numbers.tolist() == [4, 6]


@pytest.mark.parametrize("names", ["Müller", "Hélène Lefèvre, 37 °C", "Chloé", "O’Neil – 5 µg"])
def test_excels_plain_csv_opens_and_its_encoding_is_named(tmp_path, names):
    table = opened(tmp_path, f"id;name\n1;{names}\n".encode("cp1252"))
    assert table.whole().text.rows() == [("1", names)]
    assert "encoding windows-1252" in table.notes[0]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_be_in_the_last_row(tmp_path, encoding):
    content = "id,name\n" + "1,Smith\n" * 100_000 + "2,Müller\n"
    assert opened(tmp_path, content.encode(encoding)).whole().text.row(-1) == ("2", "Müller")


def test_a_named_encoding_is_kept_to(tmp_path):
    polish = opened(tmp_path, "id,name\n1,Łukasz\n".encode("cp1250"), encoding="windows-1250")
    assert polish.whole().text.rows() == [("1", "Łukasz")]
    with pytest.raises(CaseError, match=r"(?s)t.csv:2:6: error: .*UTF-8.*--encoding windows-1252"):
        opened(tmp_path, CLEAN.encode("cp1252"), encoding="utf-8")


@pytest.mark.parametrize("block", [64, 2**22])
def test_quotes_never_join_or_split_rows(tmp_path, monkeypatch, block):
    monkeypatch.setattr(delimited, "CHARACTERS_IN_BLOCK", block)
    lines = '1,5" tall\n2,6" wide\n3,"two\nlines, ""quoted"""\n4,\n'
    rows = [("1", '5" tall'), ("2", '6" wide'), ("3", 'two\nlines, "quoted"'), ("4", None)]
    whole = opened(tmp_path, "id,note\n" + lines * 40).whole()
    assert whole.text.rows() == rows * 40
    assert whole.numbers.tolist() == list(range(2, 162))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "t.csv:1:1: error: this table is empty"),
        ("t.csv", "a,b\n" + "1,2\n" * 99 + "1,2,3\n", "t.csv:101:5: error: this row has 3 cells"),
        ("t.csv", "a,b\n" + "1,2\n" * 99 + "1\n", "t.csv:101:1: error: this row has 1 cell, .* cut short"),
        ("t.csv", 'a,b\n1,2\n3,"4\n5,6\n', "t.csv:3:1: error: a quote"),
        ("t.csv", CLEAN.encode("utf-16-le"), "not text"),
        ("t.csv", "a," * 20_000, "too many columns"),
        ("t.csv", "a" * 2**21, "too long"),
        ("t.xlsx", CLEAN, "cannot be read as an Excel workbook"),
        ("t.parquet", CLEAN, "cannot be read as a Parquet file"),
    ],
    ids=range(9),
)
def test_what_is_not_a_table_is_refused_with_its_place(tmp_path, name, content, message):
    with pytest.raises(CaseError, match=message):
        opened(tmp_path, content, name).whole()


def test_a_sheet_keeps_small_numbers_errors_and_leading_zeros(tmp_path):
    book = Workbook()
    for row in (["Audit"], [], ["id", "p", "test", "on"], [7, 1e-12, "#DIV/0!", datetime.date(2026, 3, 14)]):
        book.active.append(row)
    book.active["A4"].number_format = "000"
    book.save(tmp_path / "t.xlsx")
    assert TableFile(tmp_path / "t.xlsx").whole().frame.rows() == [
        ("007", 1e-12, "#DIV/0!", datetime.date(2026, 3, 14))
    ]


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "LARGEST_UNPACKED", 1000)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 2000)
    with pytest.raises(CaseError, match="too large"):
        TableFile(tmp_path / "t.xlsx")


def test_parquet_keeps_its_types_and_every_row(tmp_path):
    frame = pl.DataFrame({"n": [1, None], "test": [True, None], "tags": [["a"], None], "": [None, None]})
    frame.write_parquet(tmp_path / "t[1].parquet")
    assert TableFile(tmp_path / "t[1].parquet").whole().frame.rows() == frame.rows()


def test_the_sheet_with_an_expected_column_is_read(tmp_path):
    book = Workbook()
    book.active.append(["About this audit"])
    book.active.append(["test", "The result of the test"])
    book.create_sheet("data").append(["id", "Test"])
    book.save(tmp_path / "t.xlsx")
    table = TableFile(tmp_path / "t.xlsx", ["id", "test"])
    assert (table.header, table.notes) == (("id", "Test"), ["Read the sheet 'data', one of 2."])


def test_a_formula_gives_its_saved_value(tmp_path):
    book = Workbook()
    for row in (["id", "test"], [1, "=A2"], [2, "=A3"]):
        book.active.append(row)
    book.save(tmp_path / "plain.xlsx")
    saved = {"B2": '<c r="B2" t="str"><f>A2</f><v>yes</v></c>', "B3": '<c r="B3" t="str"><f>A3</f><v/></c>'}
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as ours:
        for name in plain.namelist():
            text = plain.read(name).decode()
            ours.writestr(name, re.sub('<c r="(B[23])".*?</c>', lambda cell: saved[cell[1]], text))
    assert TableFile(tmp_path / "t.xlsx").whole().frame.rows() == [(1, "yes"), (2, None)]
