"""4.250 is 4250 or 4.25 by what the whole table shows, in every format, block and partition."""

import dask.dataframe as dd
import pandas as pd
import polars as pl
import pytest
from pytest import approx

import cascade
from cascade.tables.io import delimited, parquet
from cascade.tables.io.reading import TableFile
from cascade.tables.io.records import Records
from command_line import run, saved
from table_cases import CLOT, batch, sheet, weight_of

pytestmark = pytest.mark.filterwarnings("ignore:the frame has no column")
# A level of 1.125 would otherwise be taken for a slip.
REAL = ("--allow-extreme", "level")


@pytest.mark.parametrize(
    ("table", "level"),
    [
        ("level;temp\n4.250;37,5\n980;\n", 4250),
        ("level;temp\n4,250;37,5\n980;\n", 4.25),
        ("level,temp\n4.250,37.5\n980,\n", 4.25),
        ('level,temp\n"4,250",37.5\n', 4250),
        ("level\ttemp\n4.250\t37,5 °C\n980\t<36,9\n", 4250),
        ("level;temp\n4.250;37.5\n3.5;38.1\n", 4.25),
        ("level,id\n4.250,a\n1.125,b\n", 4.25),
        # Nothing shows the mark, or too little does.
        ("level;id\n4.250;1\n12.400;2\n", None),
        ("level\n4.250\n", None),
        ("level,id\n4.250,1\n980,2\n", None),
        ('level,id\n"4,250",1\n"12,400",2\n"see notes 1,2",3\n', None),
        ("level\tid\n4,250\t1\n12,400\t2\n1,2\t3\n", None),
        # Lists, dates, times and ragged rows are not numbers.
        ('level,symptoms\n"4,250","1,2"\n"12,400","2,3"\n', None),
        ("level;symptoms\n4,250;1,2\n12,400;1,2,3\n1,100;2,3,4\n", None),
        ("level;seen;at\n4.250;14.03.2026;14.30\n980;15.03.2026;09.15\n", None),
        ("level;temp\n4.250;\n1;37,5;x\n", None),
        # The table shows both.
        ("level;temp\n4.250;37,5\n3.5;38,2\n", None),
        ('level,temp\n4.250,"37,5"\n3.5,"38,2"\n', None),
    ],
)
def test_all_the_columns_settle_the_mark(tmp_path, table, level):
    _, found = batch(tmp_path, table)
    if level:
        assert found["weight"][0] == approx(weight_of(level))
    else:
        assert found["weight"][0] is None and "--decimal ," in found["problem"][0]


@pytest.mark.parametrize(("mark", "levels"), [(",", [4250, 1.125]), (".", [4.25, 1125])])
def test_the_user_may_name_the_mark(tmp_path, mark, levels):
    cells, expected = ["4.250", "1,125"], approx(list(map(weight_of, levels)))
    assert (
        batch(tmp_path, "\n".join(["level;", *(f"{each};" for each in cells)]), "--decimal", mark, *REAL)[1][
            "weight"
        ].to_list()
        == expected
    )
    found = cascade.batch(
        cascade.parse(CLOT), pl.DataFrame({"level": cells}), decimal=mark, allow_extreme="level"
    )
    assert found["log10_ratio_healthy"].to_list() == expected


def test_a_lone_column_of_decimal_commas(tmp_path):
    assert "--decimal ," in batch(tmp_path, "level\n310,5\n980\n")[1]["problem"][0]
    _, found = batch(tmp_path, "level\n310,5\n980\n", "--decimal", ",")
    assert found["weight"].to_list() == approx([weight_of(310.5), weight_of(980)])


def far_apart(first, last):
    """Rows of 4.250, with other numbers only at the two ends."""
    return pl.DataFrame({"level": ["4.250"] * 64, "temp": [first] * 2 + [None] * 60 + [last] * 2})


ENDS = [(None, "37,5", 4250), (None, "37.5", 4.25), ("37.5", "37,5", None)]


@pytest.mark.parametrize(("first", "last", "level"), ENDS)
@pytest.mark.parametrize("suffix", ["csv", "tsv", "parquet", "xlsx"])
def test_every_block_reads_alike(tmp_path, monkeypatch, suffix, first, last, level):
    monkeypatch.setattr(delimited, "CHARACTERS_IN_BLOCK", 64)
    monkeypatch.setattr(parquet, "CELLS_IN_BLOCK", 16)
    frame, path = far_apart(first, last), tmp_path / f"t.{suffix}"
    if suffix == "xlsx":
        sheet(tmp_path, [frame.columns, *frame.rows()])
    elif suffix == "parquet":
        frame.write_parquet(path)
    else:
        frame.write_csv(path, separator="," if suffix == "csv" else "\t")
    assert batch(tmp_path, path)[1]["weight"].to_list() == approx([level and weight_of(level)] * 64)


@pytest.mark.parametrize(("first", "last", "level"), ENDS)
def test_every_partition_reads_alike(first, last, level):
    frame = dd.from_pandas(far_apart(first, last).to_pandas(), npartitions=4)
    found = cascade.batch(cascade.parse(CLOT), frame).compute()
    if level:
        assert found["log10_ratio_healthy"].tolist() == approx([weight_of(level)] * 64)
    else:
        assert found["problem"].str.contains('decimal=","').tolist() == [True] * 64


def test_a_dash_reads_alike_in_every_partition():
    frame = dd.from_pandas(pd.DataFrame({"scan": ["-"] * 7 + ["+"]}), npartitions=4)
    found = cascade.batch(cascade.parse(CLOT), frame).compute()
    assert (10 ** found["log10_ratio_healthy"]).tolist() == approx([1 / 9] * 7 + [9])


@pytest.mark.parametrize("decimal", [None, ","])
def test_a_stored_number_has_no_mark_and_shows_none(tmp_path, decimal):
    cells = [1.125, 37.5, 38.2, "4.250"]
    expected = approx(
        [weight_of(1.125), weight_of(37.5), weight_of(38.2), weight_of(4250) if decimal else None]
    )
    options = ("--decimal", decimal) if decimal else ()
    _, found = batch(tmp_path, sheet(tmp_path, [["level"], *([each] for each in cells)]), *options, *REAL)
    assert found["weight"].to_list() == expected and found["level"][0] == "1.125"
    found = cascade.batch(
        cascade.parse(CLOT), pd.DataFrame({"level": cells}), decimal=decimal, allow_extreme="level"
    )
    assert pl.Series(found["log10_ratio_healthy"].to_numpy(), nan_to_null=True).to_list() == expected


def test_records_follow_the_tables_mark(tmp_path):
    records = Records(TableFile(saved(tmp_path, "count;share\n1.250;0,5\n980;0,25\n", "t.csv")))
    assert records.whole_numbers("count", 0).tolist() == [1250, 980]
    records = Records(TableFile(saved(tmp_path, "count;id\n1.250;a\n", "t.csv")))
    with pytest.raises(cascade.CaseError, match=r"(?s)t.csv:2:1.*--decimal"):
        records.numbers("count", "")


def test_swiss_thousands(tmp_path):
    cells = ["13’300", "1'250.500", "2’000’000", "1’250,5 ng/mL", "5'11", "13’30’000"]
    table = "id;level\n" + "".join(f"1;{cell}\n" for cell in cells)
    _, found = batch(tmp_path, table, "--allow-extreme", "level")
    weights = map(weight_of, [13300, 1250.5, 2e6, 1250.5])
    assert found["weight"].to_list() == approx([*weights, None, None])


def test_learn_says_that_it_read_a_point_as_thousands(tmp_path):
    rows = [
        f"{37 + row / 10:.1f};{1 + row % 2}.{200 + 7 * row};{'ill' if row % 2 else 'well'}"
        for row in range(40)
    ]
    text = "\n".join(["temp;count;dx", *(row.replace(".", ",", 1) for row in rows), ""])
    result = run("learn", saved(tmp_path, text, "t.csv"), "--truth", "dx", "--keep", "count")
    assert "a number such as 1.250 is read as 1250" in result.stderr
