"""The validation statistics, against scikit-learn, statsmodels and their definitions. The data are invented."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats
from sklearn import metrics

from cascade.tables.validation.calibration import calibration_line
from cascade.tables.validation.estimates import Share
from cascade.tables.validation.levels import Levels
from cascade.tables.validation.probabilities import brier_score, confusion_matrix, log_odds
from cascade.tables.validation.roc import auc_of, compare, mean_auc
from cascade.tables.validation.thresholds import decision_curve


def auc(scores, was_true):
    return auc_of(Levels.of(scores, was_true))


def two_groups(count=300, seed=1):
    random = np.random.default_rng(seed)
    was_true = random.random(count) < 0.35
    return (random.normal(size=count) * 2 + 2.5 * was_true - 1).round(1), was_true


def three_groups(seed=2, truth=None):
    random = np.random.default_rng(seed)
    truth = random.choice(3, 240, p=[0.5, 0.3, 0.2]) if truth is None else truth
    weights = random.normal(size=(3, len(truth))) + 1.2 * (np.arange(3)[:, None] == truth)
    return special.log_softmax(weights, axis=0), truth


def delong_covariance(scores, was_true):
    """From every pair of cases, as the paper defines it."""
    wins = [(np.sign(each[was_true, None] - each[~was_true]) + 1) / 2 for each in scores]
    return (
        np.cov([each.mean(axis=1) for each in wins]) / was_true.sum()
        + np.cov([each.mean(axis=0) for each in wins]) / (~was_true).sum()
    )


def test_the_area_and_its_interval():
    scores, was_true = two_groups()
    found, area = auc(scores, was_true), metrics.roc_auc_score(was_true, scores)
    assert found.value == pytest.approx(area)
    error = np.sqrt(delong_covariance([scores], was_true))
    assert found.interval == pytest.approx(stats.norm.interval(0.95, area, error))


def test_rounding_noise_does_not_break_a_tie():
    assert auc(np.array([0.1 + 0.2, 0.3, 0.3, 0.3]), np.array([True, True, False, False])).value == 0.5


def test_infinite_scores_rank_and_a_perfect_area_has_no_interval():
    scores = np.array([-np.inf, -np.inf, 0, 1, np.inf])
    assert auc(scores, np.array([0, 0, 0, 1, 1])) == (1, None)
    assert auc(scores, np.array([1, 0, 0, 0, 1])).value == pytest.approx(3.5 / 6)


def test_a_paired_comparison():
    first, was_true = two_groups()
    second = (first + np.random.default_rng(3).normal(size=len(first)) * 2).round()
    found = compare(first, second, was_true)
    difference = metrics.roc_auc_score(was_true, first) - metrics.roc_auc_score(was_true, second)
    error = np.sqrt(np.array([1, -1]) @ delong_covariance([first, second], was_true) @ [1, -1])
    assert found.difference.interval == pytest.approx(stats.norm.interval(0.95, difference, error))
    assert found.p_value == pytest.approx(2 * stats.norm.sf(abs(difference) / error))
    assert compare(first, first, was_true).p_value is None


def test_many_hypotheses():
    weights, truth = three_groups()
    chances = np.exp(weights)
    found = mean_auc(enumerate(log_odds(weights)), truth)
    assert found.value == pytest.approx(metrics.roc_auc_score(truth, chances.T, multi_class="ovr"))
    assert brier_score(chances, truth) == pytest.approx(metrics.brier_score_loss(truth, chances.T))
    expected = metrics.confusion_matrix(truth, chances.argmax(axis=0))
    assert confusion_matrix(weights, truth)[:, :3].tolist() == expected.tolist()


def test_the_mean_area_varies_between_samples_as_its_interval_says():
    truth = three_groups()[1]
    found = [mean_auc(enumerate(log_odds(three_groups(seed, truth)[0])), truth) for seed in range(400)]
    errors = [(each.interval[1] - each.value) / 1.96 for each in found]
    assert np.mean(errors) == pytest.approx(np.std([each.value for each in found]), rel=0.1)


def test_the_brier_score_of_two_hypotheses_counts_one():
    scores, was_true = two_groups()
    chances = special.expit(scores)
    expected = metrics.brier_score_loss(was_true, chances)
    assert brier_score(np.stack([1 - chances, chances]), was_true.astype(int)) == pytest.approx(expected)


@pytest.mark.parametrize("stretch", [0.1, 1, 3])
def test_calibration_slope_and_intercept(stretch):
    scores, was_true = two_groups()
    scores *= stretch
    found, binomial = calibration_line(Levels.of(scores, was_true)), sm.families.Binomial()
    free = sm.GLM(was_true, sm.add_constant(scores), binomial).fit(tol=1e-12)
    held = sm.GLM(was_true, np.ones(len(scores)), binomial, offset=scores).fit(tol=1e-12)
    assert found.slope.value == pytest.approx(free.params[1])
    assert found.slope.interval == pytest.approx(tuple(free.conf_int()[1]), rel=1e-5)
    assert found.intercept.value == pytest.approx(held.params[0])
    assert found.intercept.interval == pytest.approx(tuple(held.conf_int()[0]), rel=1e-5)


def test_groups_that_do_not_overlap_have_no_slope_and_certainties_are_counted():
    found = calibration_line(Levels.of(np.array([-1, 1, np.inf, np.inf]), np.array([0, 1, 1, 0])))
    assert (found.slope, found.certain_and_wrong) == (None, 1)
    assert found.intercept.value == pytest.approx(0, abs=1e-9)


def test_net_benefit_counts_only_probabilities_above_the_threshold():
    chances, was_true = np.array([0.1, 0.2, 0.3, 0.3, 0.9]), np.array([0, 1, 0, 1, 1])
    found = decision_curve(Levels.of(log_odds(np.log([chances, 1 - chances]))[0], was_true))
    assert found.thresholds[19] == 0.2
    assert found.model[19] == pytest.approx((2 - 1 / 4) / 5)
    assert found.act_on_all[19] == pytest.approx((3 - 2 / 4) / 5)


@pytest.mark.parametrize("cases", [0, 7, 20])
def test_a_share_has_the_exact_interval(cases):
    assert Share(cases, 20).estimate.interval == pytest.approx(stats.binomtest(cases, 20).proportion_ci())
