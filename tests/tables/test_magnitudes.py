"""A measurement in another unit is a problem, and one that is merely extreme is scored."""

from math import log

import dask.dataframe as dd
import pandas as pd
import polars as pl
import pytest
from pytest import approx

import cascade
from cascade.diagnostics.messages import CallError
from cascade.tables.io import delimited
from small_cases import HYPOTHESES
from table_cases import batch, weight_of

WHITE_CELLS = "lognormal(median 13300, factor 1.5)", "lognormal(median 9200, factor 1.45)"
WIDE_WHITE_CELLS = "normal(mean 13300, sd 5000)", "normal(mean 9200, sd 3500)"
CREATININE = "lognormal(median 2, factor 1.6)", "lognormal(median 1, factor 1.6)"
CRP = "lognormal(median 14, factor 5)", "lognormal(median 2, factor 7)"
D_DIMER = "lognormal(median 2000, factor 2.2)", "lognormal(median 450, factor 2.2)"
CELSIUS = "normal(mean 38.5, sd 0.7)", "normal(mean 37, sd 0.4)"
AROUND_ZERO = "normal(mean -5, sd 4)", "normal(mean 0, sd 2)"
POSITION = "circular(x 0, y 0, cep 10)", "circular(x 50, y 50, cep 10)"


def model(first, second):
    return f"{HYPOTHESES}finding level\n given guilty: {first}\n otherwise: {second}\n"


def scored(densities, cells, **options):
    return cascade.batch(cascade.parse(model(*densities)), pl.DataFrame({"level": cells}), **options)


@pytest.mark.parametrize(
    ("densities", "cell", "advice"),
    [
        (WHITE_CELLS, "5.0", "multiplied by 1,000"),
        (D_DIMER, "5.0", "multiplied by 1,000"),
        (D_DIMER, "12", "multiplied by 1,000"),
        (WHITE_CELLS, "21", "multiplied by 1,000"),
        (WHITE_CELLS, "<4", "multiplied by 1,000"),
        (WHITE_CELLS, "5000000", "divided by 1,000"),
        (WIDE_WHITE_CELLS, "5.0", "multiplied by 1,000"),
        (("normal(mean 10, sd 1.5)", "normal(mean 14, sd 1.5)"), "130", "divided by 10)"),
        (CELSIUS, "98.6", "check its unit, or"),
        (CELSIUS, "0", "check its unit, or"),
        (AROUND_ZERO, "-3000", "check its unit"),
        (POSITION, "(21000, 64000)", "check its unit, or"),
    ],
)
def test_a_value_in_another_unit_is_a_problem(densities, cell, advice):
    _, weight, problem = scored(densities, [cell]).row(0)
    assert weight is None and advice in problem and 'allow_extreme="level"' in problem


@pytest.mark.parametrize(
    ("densities", "cells"),
    [
        pytest.param(WHITE_CELLS, ["100", "400000", "<100", ">4", "<5000000"], id="aplasia and leukaemia"),
        pytest.param(WIDE_WHITE_CELLS, ["100", "400000", "0"], id="the same under normals"),
        pytest.param(D_DIMER, ["30", "50000"], id="D-dimer"),
        pytest.param(CRP, ["0.02", "600", "<0.001"], id="CRP"),
        pytest.param(
            ("normal(mean 50, sd 40)", "normal(mean 5, sd 2)"), ["0.1", "600"], id="CRP under normals"
        ),
        pytest.param(("normal(mean 400, sd 150)", "normal(mean 40, sd 15)"), ["20000"], id="lipase"),
        pytest.param(("normal(mean 300, sd 60)", "normal(mean 250, sd 50)"), ["2", "2000"], id="platelets"),
        pytest.param(CREATININE, ["0.2", "25"], id="creatinine"),
        pytest.param(CELSIUS, ["24", "43"], id="temperature"),
        pytest.param(AROUND_ZERO, ["-35", "0", "0.001", "30"], id="base excess"),
        pytest.param(("normal(mean 1, sd 0.01)", "normal(mean 1000, sd 1)"), ["30"], id="between"),
        pytest.param(("normal(mean 8, sd 2)", "normal(mean 5, sd 2)"), ["-1", "0.004"], id="signed"),
        pytest.param(POSITION, ["(300, -200)"], id="position"),
    ],
)
def test_a_real_extreme_is_scored(densities, cells):
    assert scored(densities, cells)["problem"].to_list() == [None] * len(cells)


def test_the_user_may_vouch_for_a_column(tmp_path):
    """100 is 90 sd from 10 and 91 from 9, so ln Λ = (91² - 90²)/2."""
    densities = "normal(mean 10, sd 1)", "normal(mean 9, sd 1)"
    assert scored(densities, [100], allow_extreme="level").row(0)[1] == approx(90.5 / log(10))
    case = model(*densities).replace("guilty", "clot").replace("innocent", "healthy")
    result, found = batch(tmp_path, "level\n100\n", case=case)
    assert result.exit_code == 1 and "--allow-extreme level" in found["problem"][0]
    result, found = batch(tmp_path, "level\n100\n", "--allow-extreme", "level", case=case)
    assert result.exit_code == 0 and found["weight"][0] == approx(90.5 / log(10))


def test_only_measurements_can_be_extreme():
    frame = pl.DataFrame({"id": [1], "level": [5]})
    with pytest.raises(CallError, match="does not give a measurement"):
        cascade.batch(cascade.parse(model(*CRP)), frame, allow_extreme="id")


@pytest.mark.parametrize(
    ("densities", "cells"),
    [(CREATININE, [70, 88, 30, 95, 120]), (CRP, [0.001, 0.076, 0.005, 0.002, 0.3])],
    ids=["µmol/L for mg/dL", "g/L for mg/L"],
)
def test_a_column_in_another_unit_is_refused_whole(densities, cells):
    *problems, of_blank = scored(densities, [*cells, None])["problem"]
    assert all("whose median is too far" in each for each in problems) and of_blank is None


def test_limits_of_detection_do_not_set_the_scale_of_a_column():
    assert scored(CRP, ["<0.01"] * 6 + ["14"])["problem"].null_count() == 7


def test_a_parameter_sets_the_scale_of_its_own_row():
    text = model("lognormal(median 2 * usual, factor 1.5)", "lognormal(median usual, factor 1.5)")
    frame = pl.DataFrame({"level": [5, 5], "usual": [5, 5000]})
    problems = cascade.batch(cascade.parse(text + "parameter usual = 5"), frame)["problem"]
    assert problems[0] is None and "multiplied by 1,000" in problems[1]


def test_a_column_is_judged_alike_in_every_block_and_partition(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "CHARACTERS_IN_BLOCK", 64)
    cells, case = [88] * 60 + [3] * 40, model(*CREATININE)
    in_parts = dd.from_pandas(pd.DataFrame({"level": cells}), npartitions=25)
    assert cascade.batch(cascade.parse(case), in_parts).compute()["problem"].notna().all()
    case = case.replace("guilty", "clot").replace("innocent", "healthy")
    _, found = batch(tmp_path, "level\n" + "".join(f"{each}\n" for each in cells), case=case)
    assert found["weight"].null_count() == 100


def test_rows_are_counted_through_partitions_whose_index_restarts(tmp_path):
    for name, text in {"a.csv": "level\n1\n2\n3\n", "b.csv": "level\n4\nhigh\n"}.items():
        (tmp_path / name).write_text(text)
    found = cascade.batch(cascade.parse(model(*CRP)), dd.read_csv(tmp_path / "*.csv", dtype="string"))
    assert found.compute()["problem"].iloc[4].startswith("row 4,")
    assert found.partitions[1].compute()["problem"].iloc[1].startswith("row 4,")


def test_a_heading_in_another_unit_stops_the_run(tmp_path):
    table = "scan,level (mg/L)\nyes,0.3\n"
    result, found = batch(tmp_path, table)
    assert "another unit than 'level', which is in ng/mL" in result.stderr and found.is_empty()
    _, found = batch(tmp_path, "scan,level (µg/L)\n,300\n", "--column", "level (µg/L)=level")
    assert found["weight"].to_list() == approx([weight_of(300)])
    _, found = batch(tmp_path, "level,level (mg/L)\n300,0.3\n")
    assert found["weight"].to_list() == approx([weight_of(300)])


def test_a_query_is_advised_only_of_options_that_it_has():
    with pytest.raises(CallError, match="if it is one leave it out, or if it is real add allow_extreme"):
        cascade.query(cascade.parse(model(*CELSIUS)), "level = 999")
