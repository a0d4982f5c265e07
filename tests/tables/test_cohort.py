"""The cohort report and its measures."""

import html
import re
from math import inf, log2

import numpy as np
import pytest
from pytest import approx
from scipy.stats import binomtest, mannwhitneyu

from cascade.tables.batch.measures import Calibration, Separation
from cascade.tables.io import delimited
from command_line import run, saved
from small_cases import HYPOTHESES, event, source, with_prior

DIRECT = source("a", 0.8, 0.2) + "ask a about guilty\n"
# The ratios are 4 and 1/4, and the source is wrong as often as its rates say.
TABLE = (
    "id,a,outcome\n"
    + "p,yes,guilty\n" * 8
    + "<b>&,no,guilty\n" * 2
    + "q,no,innocent\n" * 8
    + "r,yes,innocent\n" * 2
)


def report(folder, case, table, *options, name="r.html"):
    run(
        "batch",
        saved(folder, case),
        saved(folder, table, "t.csv"),
        "-o",
        folder / "o.csv",
        "--report",
        folder / name,
        *options,
    )
    return folder / name


def words_of(path):
    body = path.read_text(encoding="utf-8").partition("<main>")[2]
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


def test_the_area_is_mann_and_whitneys():
    random = np.random.default_rng(0)
    first, other = random.integers(0, 9, 200) / 2, random.integers(-3, 6, 150) / 2
    assert Separation(first, other).area == approx(mannwhitneyu(first, other).statistic / (200 * 150))


@pytest.mark.parametrize(
    ("first", "other", "cllr", "least"),
    [
        ([1], [1, 1], 1, 1),
        ([3], [1 / 3], log2(4 / 3), 0),
        ([1 / 3], [3], 2, 1),
        ([1, 7], [3, 1 / 7], (1 + 2 + 2 * log2(8 / 7)) / 4, 0.5),
        ([inf], [inf, 1], inf, (log2(3 / 2) + log2(3) / 2) / 2),
    ],
)
def test_cllr(first, other, cllr, least):
    separation = Separation(np.log10(first), np.log10(other))
    assert (separation.cllr, separation.least_cllr) == approx((cllr, least))


def test_calibration():
    calibration = Calibration()
    calibration.add(np.array([0.3, 0.3, 0.3, 1]), np.array([True, False, False, True]))
    assert calibration.brier_score == approx((0.49 + 2 * 0.09) / 4)
    assert calibration.interval(3) == approx(tuple(binomtest(1, 3).proportion_ci()))


def test_the_report_has_the_measures_of_the_whole_table(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "CHARACTERS_IN_BLOCK", 64)
    case = with_prior(0.5) + DIRECT + 'standard "Likely": guilty above 75%'
    text = words_of(report(tmp_path, case, TABLE + "s,yse,guilty\nt,yes,\n", "--truth", "outcome"))
    assert "wrong way in 4 (20%) of 20 cases" in text
    assert "Area under the ROC curve 0.800" in text
    assert f"Cllr {0.8 * log2(5 / 4) + 0.2 * log2(5):.3f}" in text
    assert "Brier score is 0.160" in text
    assert "guilty above 75% 11 (52.4%) 8 (80%) 2 (20%)" in text
    assert "10 <b>& guilty 4.0 20%" in text
    assert "22 column a: 'yse'" in text and "Tippett" in text


@pytest.mark.parametrize(
    ("case", "table"),
    [
        (HYPOTHESES + DIRECT, TABLE),
        (with_prior(0.5) + DIRECT, "a,outcome\n"),
        (with_prior(0.5) + DIRECT, "a,outcome\n?,guilty\n"),
        (with_prior(0.5) + DIRECT, "a,outcome\nyes,guilty\n"),
        (with_prior(0.5) + event(1, 0), "x,outcome\nyes,innocent\nno,guilty\nyes,guilty\n"),
        (
            HYPOTHESES + "hypothesis c\nhypothesis d\nhypothesis e\nevent x\n given e: 0.5\n otherwise: 0",
            "x,outcome\nyes,c\nno,guilty\nno,c\n",
        ),
    ],
    ids=["no priors", "no rows", "no results", "one truth", "infinite", "undefined"],
)
@pytest.mark.parametrize("options", [(), ("--truth", "outcome")])
def test_awkward_cohorts(tmp_path, case, table, options):
    assert not re.search(
        r"\b(nan|inf)\b",
        report(tmp_path, case, table, *options)
        .read_text(encoding="utf-8")
        .partition("<main>")[2]
        .partition("<a download")[0],
    )


def test_the_report_as_pdf(tmp_path, lualatex):
    from pypdf import PdfReader

    path = report(tmp_path, with_prior(0.5) + DIRECT, TABLE, "--truth", "outcome", name="r.pdf")
    assert "Tippett" in "".join(page.extract_text() for page in PdfReader(path).pages)
