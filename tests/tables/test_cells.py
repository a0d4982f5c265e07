"""Cells as people type them."""

from math import nan

import numpy as np
import polars as pl
import pytest

from cascade.tables.io.amounts import read_amounts, read_positions
from cascade.tables.io.cells import BLANK, LONE_DASH, UNREADABLE, Vocabulary


@pytest.mark.parametrize(
    ("cells", "states"),
    [
        (["Yes", " POSITIVE ", "pos", "TRUE", "1", "1.0", "y"], [0] * 7),
        (["No", "negative", "Neg", "false", "0", "0,0", "-ve"], [1] * 7),
        ([None, "", " ", "NA", "n/a", "#N/A"], [BLANK] * 6),
        (["yse", "2", "none", "?", "1.000"], [UNREADABLE] * 5),
        (["+", "-", "−"], [0, 1, 1]),
        (["yes", "-"], [0, LONE_DASH]),
        (["yes"] * 300 + ["no", None], [0] * 300 + [1, BLANK]),
        ([True, False, None], [0, 1, BLANK]),
        ([1.0, 0.0, nan, None], [0, 1, BLANK, BLANK]),
        ([1.0, 0.5, nan], [0, UNREADABLE, BLANK]),
        ([None, None], [BLANK, BLANK]),
    ],
)
def test_yes_and_no(cells, states):
    assert Vocabulary.yes_no().read(pl.Series(cells)).tolist() == states


@pytest.mark.parametrize(
    ("answers", "cells", "states"),
    [
        (["very_low", "12", "1-2", "NA"], ["Very low", "12.0", "1–2", "na", "1 2"], [0, 1, 2, 3, UNREADABLE]),
        (["A", "A-", "-"], ["a", "a-", "-", "A+"], [0, 1, 2, UNREADABLE]),
        (["negative", "unclear", "positive"], ["pos", "+", "-", "1"], [2, 2, 0, UNREADABLE]),
        (["negative", "neutral", "positive"], ["neg", "N"], [0, UNREADABLE]),
    ],
)
def test_a_scale(answers, cells, states):
    assert Vocabulary.of_states(answers).read(pl.Series(cells)).tolist() == states


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["0,5", " 12,5 %", "−3", "1e-3", "17/20", "1 in 8,000"], [0.5, 0.125, -3, 0.001, 0.85, 1 / 8000]),
        (["1,250", "1.250", "1,250,000", "1 250", "1,250.5"], [1250, 1.25, 1250000, 1250, 1250.5]),
        (["1,250", "1.250", "3,5", "1.250,5"], [1.25, 1250, 3.5, 1250.5]),
        (["inf", "1e999", "1e-400", "10²", "1/0", "5 mg", "5 ng/L", "0e5"], [*[nan] * 6, 5, 0]),
    ],
)
def test_numbers(cells, values):
    amounts = read_amounts(pl.Series(cells), unit="ng/L")
    np.testing.assert_array_equal(amounts.values, values)
    assert not amounts.is_blank.any()


def test_limits_of_detection():
    amounts = read_amounts(pl.Series(["<200", "> 4000", "≤0,5", "7", "NA", "<", "<>5"]))
    assert amounts.values[:4].tolist() == [200, 4000, 0.5, 7]
    assert amounts.sides[:4].tolist() == [-1, 1, -1, 0]
    assert amounts.is_unreadable[4:].tolist() == [False, True, True]


def test_positions():
    x, y = read_positions(pl.Series(["(21, 64)", "21,5; -64,5", "(21,64)", "21 64", "21,64", "1, 2, 3"]))
    np.testing.assert_array_equal(x.values + y.values, [85, -43, 85, 85, nan, nan])


@pytest.mark.parametrize(
    ("cell", "with_points", "with_commas"),
    [
        ("4.250", 4.25, 4250),
        ("-4,250", -4250, -4.25),
        (" > 4.250 ng/L", 4.25, 4250),
        ("1,250%", 12.5, 0.0125),
        ("1/1.000", 1, 0.001),
        ("1 in 8.000", 0.125, 1 / 8000),
        ("1.250 million", 1_250_000, 1_250_000_000),
        ("４.２５０", 4.25, 4250),
    ],
)
def test_only_the_tables_mark_decides_a_number_with_two_readings(cell, with_points, with_commas):
    point, comma, unsettled = (read_amounts(pl.Series([cell]), mark, "ng/L") for mark in (".", ",", ""))
    assert (point.values[0], comma.values[0]) == (with_points, with_commas)
    assert unsettled.is_either_way[0] and unsettled.is_unreadable[0]


@pytest.mark.parametrize("mark", [".", ",", ""])
def test_a_number_with_one_reading_has_it_under_any_mark(mark):
    cells = ["0.250", "0,250", "1234,567", "1.250e3", "1 250,500", "1.250,5", "1 in 8,000"]
    assert read_amounts(pl.Series(cells), mark).values.tolist() == [
        0.25,
        0.25,
        1234.567,
        1250,
        1250.5,
        1250.5,
        1 / 8000,
    ]


def test_a_position_parted_by_a_comma_has_decimal_points():
    x, _ = read_positions(pl.Series(["(1.250, 3)", "1.250; 3"]))
    assert (x.values[0], x.is_either_way.tolist()) == (1.25, [False, True])
