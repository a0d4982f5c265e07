"""The cohort report and its measures."""

import html
import re
from math import inf, log2

import numpy as np
import pytest
from openpyxl import Workbook
from pytest import approx
from scipy.stats import mannwhitneyu

from cascade.tables.io import delimited
from cascade.tables.validation.separation import Separation, quartiles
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


def test_the_report_has_the_measures_of_the_whole_table(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "CHARACTERS_IN_BLOCK", 64)
    case = with_prior(0.5) + DIRECT + 'standard "Likely": guilty above 75%'
    text = words_of(report(tmp_path, case, TABLE + "s,yse,guilty\nt,yes,\n", "--truth", "outcome"))
    assert "was the true one in 16 of 20 cases" in text
    assert "ROC curve of the probabilities is 0.800" in text
    assert "70% to 80%" not in text and "80% to 90% 10 8.0 8 (80%) 44% to 97%" in text
    assert f"Cllr {0.8 * log2(5 / 4) + 0.2 * log2(5):.3f}" in text
    assert "Brier score is 0.160" in text
    assert "10 guilty 4.0 20%" in text
    assert "22 a The cell is not yes or no." in text and "Tippett" in text


def test_the_columns_of_a_table_count_the_same_cases(tmp_path):
    """Ten more say yes, and their truth is not recorded. A yes gives 80%, and a no 20%."""
    case = with_prior(0.5) + DIRECT + 'standard "Likely": guilty above 75%'
    text = words_of(report(tmp_path, case, TABLE + "t,yes,\n" * 10, "--truth", "outcome"))
    all_cases, _, with_truth = text.partition("Hypotheses, in the 20 cases whose truth is recorded")
    assert "guilty 20 (66.7%) 18.0 innocent" in all_cases and "guilty above 75% 20 (66.7%) Table" in all_cases
    assert "guilty 10 (50%) 10.0 10 (50%)" in with_truth
    assert "guilty above 75% 10 (50%) 8 (80%) 2 (20%)" in with_truth


@pytest.mark.parametrize("name", ["r.html", "r.tex"])
def test_nobody_is_named_unless_the_user_names_the_column(tmp_path, name):
    table = "Patients of Dr Quill,,\nid,a,outcome\nMarlow,no,guilty\nOsric,yes,guilty\nPettifer,no\n"
    arguments = (tmp_path, with_prior(0.5) + DIRECT, table, "--truth", "outcome")
    assert not re.search("Quill|Marlow|Osric|Pettifer", report(*arguments, name=name).read_text("utf-8"))
    assert "Marlow" in report(*arguments, "--id", "ID", name=name).read_text("utf-8")


@pytest.mark.parametrize("name", ["r.html", "r.tex"])
def test_no_free_text_reaches_the_report(tmp_path, name):
    book = Workbook()
    book.active.title = "Quill"
    book.create_sheet("other")
    for row in (
        ["id", "a", "b", "outcome", "Seen by Dr Quill"],
        ["no", "Marlow", "yes", "guilty"],
        [2, "yes", "yes", "ask Osric"],
        [3, "no", "Pettifer refused", "guilty"],
    ):
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    case = saved(tmp_path, with_prior(0.5) + DIRECT + source("b") + "ask b about guilty")
    options = "--truth", "outcome", "--missing", "Pettifer refused", "--report", tmp_path / name
    run("batch", case, tmp_path / "t.xlsx", "-o", tmp_path / "o.csv", *options)
    text = (tmp_path / name).read_text("utf-8")
    assert not re.search("Quill|Marlow|Osric|Pettifer", text)
    assert "Read sheet 1 of 2" in text and "could not be read" in text
    assert "'Marlow' is not yes or no" in (tmp_path / "o.csv").read_text("utf-8")


def test_rows_with_no_result_are_counted_by_their_truth(tmp_path):
    table = TABLE + "s,?,innocent\n" * 6 + "t,?,\nu,yes,\n"
    text = words_of(report(tmp_path, with_prior(0.5) + DIRECT, table, "--truth", "outcome"))
    assert "guilty 10 0 innocent 16 6 (37.5%) Not known 2 1 (50%)" in text


def test_rows_with_no_evidence_are_counted(tmp_path):
    path = report(tmp_path, with_prior(0.5) + DIRECT, TABLE + "s,,guilty\nt,NA,\nu,?,\n")
    result = run("batch", tmp_path / "case.casc", tmp_path / "t.csv", "-o", tmp_path / "o.csv")
    for text in (words_of(path), result.stdout):
        assert "There is no evidence in 2 rows of 23" in text and "on the priors alone" in text


def test_the_median_lies_between_the_middle_two(tmp_path):
    """The ratios are 1/16, 1/4, 4 and 16, so the first quartile is 2 to the power -4 + 2 × 3/4."""
    case = with_prior(0.5) + DIRECT + source("b", 0.8, 0.2) + "ask b about guilty"
    text = words_of(report(tmp_path, case, "a,b\nno,no\nno,\nyes,\nyes,yes\n"))
    assert re.search(r"median is 1(\.0)?, and the middle half run from 0.18 to 5.7", text)


def test_quartiles_beside_infinite_ratios():
    assert quartiles(np.array([-inf, 1, 3, inf])) == [-inf, 2, inf]
    assert quartiles(np.array([-inf, 1, 2, 3, inf])) == [1, 2, 3]
    assert quartiles(np.array([-inf, inf])) == [-inf, -inf, inf]


def test_an_identifier_stays_text(tmp_path):
    path = report(tmp_path, with_prior(0.5) + DIRECT, TABLE, "--truth", "outcome", "--id", "id")
    assert "10 <b>& guilty 4.0 20%" in words_of(path)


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


def test_hidden_posteriors_stay_out_of_the_report_but_not_out_of_the_results(tmp_path):
    standards = 'standard "Probable": guilty above 50%\nstandard "Telling": ratio above 3\n'
    action = (
        "action charge\n given guilty: 1\n otherwise: -1\naction release\n given guilty: 0\n otherwise: 0\n"
    )
    case = with_prior(0.3) + DIRECT + standards + action
    of_posteriors = "Brier", "Calibration", "Expected", "Probability of the truth", "Best in", "Probable"

    def figures(text):
        return words_of(report(tmp_path, text, TABLE, "--truth", "outcome")).partition(
            "The model as written"
        )[0]

    shown, hidden = figures(case), figures('case "Audit"\n  posteriors hidden\n' + case)
    assert [each for each in of_posteriors if each in shown] == list(of_posteriors)
    assert [each for each in of_posteriors if each in hidden] == []
    # A ratio of 4 is given to 8 guilty cases and 2 innocent ones.
    assert re.search(r"Telling \D+3 10 \(50%\) 8 \(80%\) 2 \(20%\)", hidden)
    # 0.3 × 4 against 0.7.
    assert (tmp_path / "o.csv").read_text().splitlines()[1].split(",")[4] == f"{12 / 19:.12}"
