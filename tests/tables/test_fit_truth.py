"""`fit` where some items lack a truth, or are rated again. Every table here is invented."""

import numpy as np
import pytest
from scipy import optimize, special, stats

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


def without_blanks(header, rows):
    return as_csv(header, rows).replace("-1", "")


def test_items_without_a_truth_count_too(tmp_path):
    rows = drawn(300, 8)
    rows[20:, 4] = -1

    def log_likelihood(logits):
        prevalence, hits, false_alarms = np.split(special.expit(logits), [1, 5])
        ill, well = (np.where(rows[:, :4], rates, 1 - rates).prod(axis=1) for rates in (hits, false_alarms))
        return np.log(
            prevalence * ill * (rows[:, 4] != 0) + (1 - prevalence) * well * (rows[:, 4] != 1)
        ).sum()

    best = optimize.minimize(lambda x: -log_likelihood(x), special.logit([0.3, *HITS, *FALSE_ALARMS])).x
    found = fitted(tmp_path, without_blanks("abcdt", rows), "--truth", "t")
    assert (found["items"], found["items_with_truth"]) == (300, 20)
    assert found["log_likelihood"] == pytest.approx(log_likelihood(best), abs=1e-6)
    assert [each["hit"] for each in found["sources"].values()] == pytest.approx(
        special.expit(best[1:5]), abs=1e-4
    )


def test_following_up_more_positives_than_negatives_does_not_bias_the_rates(tmp_path):
    """Begg and Greenes's correction. All 170 positives were verified, and one in ten of the 830 negatives."""
    table = "test,t,n\n1,1,80\n1,0,90\n0,1,2\n0,0,81\n0,,747\n"
    found = fitted(tmp_path, table, "--truth", "t", "--count", "n")
    assert found["sources"]["test"] == pytest.approx({"hit": 80 / (80 + 20), "false_alarm": 90 / (90 + 810)})
    # Two missed cases stand for twenty, so the hit rate is far less certain than 80 of 100 would be.
    assert included(tmp_path, YES_NO_CASE).numbers[0].uncertainty.low < 0.6


def test_following_up_only_the_positives_of_one_test_is_refused(tmp_path):
    result = fit(tmp_path, "test,t,n\n1,1,80\n1,0,90\n0,,830\n", "--truth", "t", "--count", "n")
    assert (result.exit_code, "no item to which test answered 'no' has a truth" in result.stderr) == (1, True)


def test_a_grade_that_no_known_truth_has_is_pointed_out(tmp_path):
    table = "a,b,t\n" + "1,1,1\n1,1,1\n2,2,2\n1,2,2\n2,3,2\n3,3,\n" * 3
    assert "no known truth is '3'" in fit(tmp_path, table, "--truth", "t").stderr


def test_the_known_truths_decide_which_class_is_which(tmp_path):
    rows = drawn(500, 9)
    rows[:, :4] = 1 - rows[:, :4]
    rows[40:, 4] = -1
    found = fitted(tmp_path, without_blanks("abcdt", rows), "--truth", "t")
    assert [each["hit"] for each in found["sources"].values()] == pytest.approx(1 - HITS, abs=0.1)


def test_intervals_on_two_scales_follow_the_curvature_found_by_differences(tmp_path):
    rows = drawn(300, 10)
    grade = rows[:, 2] + rows[:, 3]
    truth = np.where(np.arange(300) < 60, rows[:, 4], -1)

    def smoothed(logits):
        prevalence, signs = special.expit(logits[0]), special.expit(logits[1:3])
        grades = special.softmax(np.column_stack([logits[3:].reshape(2, 2), [0, 0]]), axis=1)
        ill, well = (np.where(rows[:, 0], signs[k], 1 - signs[k]) * grades[k][grade] for k in (0, 1))
        every = [prevalence, 1 - prevalence, *signs, *(1 - signs), *grades.ravel()]
        items = np.log(prevalence * ill * (truth != 0) + (1 - prevalence) * well * (truth != 1))
        return items.sum() + np.log(every).sum() / 2

    best, steps = optimize.minimize(lambda x: -smoothed(x), np.zeros(7)).x, np.eye(7) * 1e-3
    curvature = [
        [sum(a * b * smoothed(best + a * i + b * j) for a in (1, -1) for b in (1, -1)) / 4e-6 for j in steps]
        for i in steps
    ]
    variance = np.linalg.inv(-np.array(curvature))[2, 2]
    table = zip(np.array(["low", "middle", "high"])[grade], rows[:, 0], truth, strict=True)
    fit(tmp_path, without_blanks(["grade", "sign", "ill"], table), "--truth", "ill")
    limits = included(tmp_path, YES_NO_CASE).numbers[-1].uncertainty
    assert [float(limits.low), float(limits.high)] == pytest.approx(
        stats.beta(*1 / (variance * special.expit([-best[2], best[2]]))).interval(0.95), abs=1e-3
    )


@pytest.mark.parametrize("truth", [("--truth", "t"), ("--ignore", "t")])
def test_a_table_that_was_pasted_in_twice_gives_what_one_copy_gives(tmp_path, truth):
    rows = [(item, "abcd"[at], row[at], row[4]) for item, row in enumerate(drawn(80, 11)) for at in range(4)]
    texts = []
    for copies in (1, 2):
        assert fit(tmp_path, as_csv(["item", "rater", "rating", "t"], rows * copies), *truth).exit_code == 0
        texts.append(written(tmp_path))
    assert texts[0] == texts[1]


def test_ten_items_rated_thrice_are_as_uncertain_as_ten(tmp_path):
    rows = [
        (item, "a", int(3 <= 3 * item + look < 31), int(item < 10)) for item in range(20) for look in range(3)
    ]
    fit(tmp_path, as_csv(["item", "rater", "rating", "t"], rows), "--truth", "t")
    hit = included(tmp_path, YES_NO_CASE).numbers[0]
    # 27 yeses and 3 noes, with ½ added to each, at a third of their weight.
    low, high = stats.beta(27.5 / 3, 3.5 / 3).interval(0.95)
    assert [float(each) for each in (hit.uncertainty.low, hit.value, hit.uncertainty.high)] == pytest.approx(
        [low, 27.5 / 31, high], abs=0.001
    )
