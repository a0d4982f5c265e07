"""`cascade fit`, on counts worked by hand, published counts, and tables drawn from known rates."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from scipy import optimize, special, stats

import cascade
from fit_tables import (
    FALSE_ALARMS,
    HITS,
    YES_NO_CASE,
    as_csv,
    drawn,
    fit,
    fitted,
    included,
    written,
)

# Ten ill, of whom a finds 9 and b 10 and, of 20 well, a flags 2 and b none of the 19 that it saw.
TRACK_RECORD = "patient,a,b,biopsy\n" + "".join(
    f"{number:03},{row}\n"
    for number, row in enumerate(
        ["yes,pos,1"] * 9 + ["no,pos,1"] + ["Y,neg,0"] * 2 + ["No,neg,0"] * 17 + ["no,,0"], 1
    )
)


def ratio(folder, text):
    return cascade.evaluate(included(folder, text)).ratios[0].exact


def test_with_truth_it_writes_counts(tmp_path):
    found = fitted(tmp_path, TRACK_RECORD, "--truth", "Biopsy")
    assert found["prevalence"] == pytest.approx(1 / 3)
    assert found["sources"] == {"a": {"hit": 0.9, "false_alarm": 0.1}, "b": {"hit": 1, "false_alarm": 0}}
    by_hand = 10 * math.log(1 / 3) + 20 * math.log(2 / 3) + 27 * math.log(0.9) + 3 * math.log(0.1)
    assert found["log_likelihood"] == pytest.approx(by_hand)
    # 10 of 10 and 0 of 19, each with ½ added.
    assert ratio(tmp_path, YES_NO_CASE + "report b says ill") == Fraction(21, 22) / Fraction(1, 40)
    assert all("table.csv" in number.basis for number in included(tmp_path, YES_NO_CASE).numbers)


def test_published_counts_give_a_scale_source(tmp_path):
    """Ulery and others (2011)."""
    answers = "identification", "inconclusive", "exclusion"
    rows = [("examiner", "yes", *each) for each in zip(answers, (3703, 3875, 611), strict=True)]
    rows += [("examiner", "no", *each) for each in zip(answers, (6, 1032, 3947), strict=True)]
    table = as_csv(["rater", "mated", "rating", "n"], rows)
    rates = fitted(tmp_path, table, "--truth", "mated", "--count", "n")["sources"]["examiner"]["given"]
    assert rates["yes"]["identification"] / rates["no"]["identification"] == pytest.approx(375.70, abs=0.005)
    case = 'hypothesis mated\nhypothesis other\ninclude "rates.casc"\nreport examiner answers identification'
    assert ratio(tmp_path, case) == Fraction(7407, 16381) / Fraction(13, 9973)


def test_exact_frequencies_give_back_their_rates(tmp_path):
    def frequency(pattern):
        ill, well = (np.where(pattern, rates, 1 - rates).prod() for rates in (HITS, FALSE_ALARMS))
        return round(10**7 * (0.3 * ill + 0.7 * well))

    rows = [(*pattern, frequency(pattern)) for pattern in itertools.product((0, 1), repeat=4)]
    found = fitted(tmp_path, as_csv([*"abcd", "freq"], rows), "--count", "freq")
    assert found["prevalence"] == pytest.approx(0.3, abs=1e-6)
    assert [each["hit"] for each in found["sources"].values()] == pytest.approx(HITS, abs=1e-6)
    assert [each["false_alarm"] for each in found["sources"].values()] == pytest.approx(
        FALSE_ALARMS, abs=1e-6
    )
    assert found["independence"]["holds"]


@pytest.fixture(scope="module")
def with_gaps():
    said = drawn(400, 1)[:, :4]
    return np.where(np.random.default_rng(2).random(said.shape) < 0.15, -1, said)


def log_likelihood(logits, said):
    prevalence, hits, false_alarms = np.split(special.expit(logits), [1, 5])
    ill, well = (np.choose(said + 1, [1, 1 - rates, rates]).prod(axis=1) for rates in (hits, false_alarms))
    return np.log(prevalence * ill + (1 - prevalence) * well).sum()


def highest(function):
    start = special.logit([0.3, *HITS, *FALSE_ALARMS])
    return optimize.minimize(lambda logits: -function(logits), start, method="BFGS").x


def test_both_layouts_reach_the_maximum_that_an_optimiser_finds(tmp_path, with_gaps):
    best = highest(lambda logits: log_likelihood(logits, with_gaps))
    wide = as_csv("abcd", with_gaps).replace("-1", "NA")
    long = [(item, "abcd"[rater], said) for (item, rater), said in np.ndenumerate(with_gaps) if said >= 0]
    for table in (wide, as_csv(["Item", "Rater", "Rating"], long[::-1])):
        found = fitted(tmp_path, table)
        assert found["log_likelihood"] == pytest.approx(log_likelihood(best, with_gaps), abs=1e-6)
        assert [found["sources"][name]["hit"] for name in "abcd"] == pytest.approx(
            special.expit(best[1:5]), abs=1e-4
        )


def test_the_intervals_follow_the_curvature_found_by_differences(tmp_path, with_gaps):
    def smoothed(logits):
        return (
            log_likelihood(logits, with_gaps)
            + np.log(special.expit(logits) * special.expit(-logits)).sum() / 2
        )

    best, steps = highest(smoothed), np.eye(9) * 1e-3
    curvature = [
        [sum(a * b * smoothed(best + a * i + b * j) for a in (1, -1) for b in (1, -1)) / 4e-6 for j in steps]
        for i in steps
    ]
    errors = np.sqrt(np.diag(np.linalg.inv(-np.array(curvature))))
    fit(tmp_path, as_csv("abcd", with_gaps).replace("-1", ""))
    hit_rates = included(tmp_path, YES_NO_CASE).numbers[::2]
    for number, logit, error in zip(hit_rates, best[1:5], errors[1:5], strict=True):
        written = [number.uncertainty.low, number.value, number.uncertainty.high]
        # The Beta with this mode and curvature on the logit scale, where the variance is 1/a + 1/b.
        low, high = stats.beta(*1 / (error**2 * special.expit([-logit, logit]))).interval(0.95)
        assert list(map(float, written)) == pytest.approx([low, special.expit(logit), high], abs=1e-3)


def test_raters_who_never_disagree_are_not_written_as_perfect(tmp_path):
    found = fitted(tmp_path, "a,b,c,n\n2,2,2,4000000\n1,1,1,6000000\n", "--yes", "2", "--count", "n")
    assert found["sources"]["a"] == {"hit": 1, "false_alarm": 0}
    for number in included(tmp_path, YES_NO_CASE).numbers:
        assert 0 < number.uncertainty.low < number.value < number.uncertainty.high < 1


def test_grades_without_truth(tmp_path):
    generator = np.random.default_rng(3)
    truth = generator.choice(3, (20_000, 1), p=[0.5, 0.3, 0.2])
    said = (truth + generator.choice(3, (20_000, 4), p=[0.8, 0.15, 0.05])) % 3
    rows = np.where(generator.random(said.shape) < 0.1, "", np.array(["0", "1", "2+"])[said])
    found = fitted(tmp_path, as_csv("abcd", rows), "--about", "stage")
    assert found["prevalence"] == pytest.approx({"0": 0.5, "1": 0.3, "2+": 0.2}, abs=0.03)
    assert found["sources"]["b"]["given"]["1"] == pytest.approx({"0": 0.05, "1": 0.8, "2+": 0.15}, abs=0.04)
    case = 'compare stage\nevent stage\n probability "0" 0.5, "1" 0.3, "2+" rest\ninclude "rates.casc"\n'
    assert float(ratio(tmp_path, case + 'report a answers "0"')) == pytest.approx(0.8 / 0.05, rel=0.3)
    # An item whose truth is not known is worth less than one whose truth is.
    assert included(tmp_path, case).sources[0].scale.rows[0].cells[0].uncertainty.total < 0.9 * 10_000


@pytest.mark.parametrize("options", [("--truth", "t"), ("--ignore", "t")])
def test_a_rater_who_copies_is_found_out(tmp_path, options):
    assert fitted(tmp_path, as_csv("abcdt", drawn(2000, 4)), *options)["independence"]["holds"]
    result = fit(tmp_path, as_csv("abcdt", drawn(2000, 4, copying=0.4)), *options)
    assert result.exit_code == 0
    assert "Assumption 2 fails" in result.stderr
    assert "a and b agree more" in result.stderr
    assert all("independence" in number.basis for number in included(tmp_path, YES_NO_CASE).numbers)


def test_a_failed_test_reaches_the_case_without_comments_and_names_no_other_rater(tmp_path):
    names = ["ann", "bob", "cat", "informant", "t"]
    reports = "report bob says ill\nreport cat says ill\n"
    fit(tmp_path, as_csv(names, drawn(2000, 4)), "--truth", "t")
    assert included(tmp_path, YES_NO_CASE + reports).warnings == ()

    fit(tmp_path, as_csv(names, drawn(2000, 4, copying=0.4)), "--truth", "t")
    copied = "\n".join(written(tmp_path).split("\n\n")[2:4])
    assert not any(word in copied for word in ("#", "ann", "informant"))
    (warning,) = cascade.parse(f"hypothesis ill\nhypothesis well\n{copied}\n{reports}").warnings
    assert "'bob' and 'cat' are used together, but the raters in table.csv failed" in warning.message


@pytest.mark.parametrize(("copying", "holds"), [(0, True), (0.3, False)])
def test_raters_on_different_scales_are_tested_too(tmp_path, copying, holds):
    rows = drawn(2000, 12, copying=copying)
    grades = np.array(["absent", "mild", "severe"])[rows[:, 1] + rows[:, 2]]
    table = as_csv(["sign", "grade", "t"], zip(rows[:, 0], grades, rows[:, 4], strict=True))
    assert fitted(tmp_path, table, "--truth", "t")["independence"]["holds"] is holds


def test_three_yes_no_raters_cannot_test_independence(tmp_path):
    assert fitted(tmp_path, as_csv("abc", drawn(500, 5)[:, :3]))["independence"]["holds"] is None


def test_a_rater_who_shares_no_item_is_left_out(tmp_path):
    rows = [[*row, ""] for row in drawn(200, 6)[:, :3]] + [["", "", "", said] for said in (0, 1)]
    found = fitted(tmp_path, as_csv("abcd", rows))
    assert list(found["sources"]) == ["a", "b", "c"]
    assert "left out d" in found["warnings"][0]["message"]


def test_any_name_comes_through_as_text(tmp_path):
    header = ["证人", "not", '"Smith, J. & ""50%"" #1"', "7", "t"]
    assert fit(tmp_path, as_csv(header, drawn(50, 7)), "--truth", "t").exit_code == 0
    sources = included(tmp_path, YES_NO_CASE).sources
    assert [source.name for source in sources] == ["证人", "not_", "Smith_J_50_1", "rater_7"]
    assert sources[2].description == 'Smith, J. & "50%" #1'


@pytest.mark.parametrize(
    ("table", "options", "status", "message"),
    [
        ("a,b\n1,1\n0,0\n1,0\n", (), 1, "2 raters and no truth"),
        ("a,b,c\n1,1,\n,0,0\n1,,1\n0,0,\n,1,1\n0,,0\n", (), 1, "no item was rated by three"),
        ("a,b,c\n1,1,1\n0,0,1\n1,1,1\n", (), 1, "no item was rated by three raters whose answers vary"),
        (as_csv("abc", list(itertools.product((0, 1), repeat=3)) * 9), (), 1, "no more than chance"),
        ("a,t\n1,1\n0,1\n", ("--truth", "t"), 1, "nobody rated items of every kind"),
        (TRACK_RECORD.replace("010,no", "010,yse"), ("--truth", "biopsy"), 1, "'yse' in row 11, column 'a'"),
        ("a,b,c\n1,2,1\n2,2,1\n", (), 2, "--yes 2"),
        ("a,b,c\n1,2,1\n2,2,1\n1,1,3\n", ("--yes", "2"), 1, "'3' in row 4, column 'c'"),
        ("a,b,c\n1,0,1\n", ("--yes", "2"), 2, "--yes 2 is not in the table"),
        ("a,b,c\n1,0,-\n0,1,1\n", (), 1, "'-' in row 2"),
        ("a,t\nyes,ill\nno,well\n", ("--truth", "t"), 2, "say which means yes"),
        ("a,b,c,freq\n1,1,1,30\n0,0,0,40\n", (), 2, "--count freq"),
        ("a,t,n\n1,1,1.000\n0,0,4\n", ("--truth", "t", "--count", "n"), 1, "needs a whole number"),
        ("item,rater,rating,t\n1,a,1,1\n1,b,1,0\n", ("--truth", "t"), 1, "another truth"),
        ("a,b\n1,1\n", ("--truth", "t"), 2, "no such column"),
        ("item,rater,rating,t\nNA,a,1,1\nNA,b,1,1\n", ("--truth", "t"), 1, "stands for a missing value"),
        ("a,b,c\n", (), 1, "no rows"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_refusals(tmp_path, table, options, status, message):
    result = fit(tmp_path, table, *options)
    assert (result.exit_code, message in result.stderr) == (status, True), result.stderr
    assert not (tmp_path / "rates.casc").exists()
