"""The intervals that `fit` writes are fair near 0 and 1, and the language takes them as written."""

from itertools import product

import numpy as np
import pytest
from pytest import approx

import cascade
from cascade.tables.fit.intervals import with_interval
from fit_tables import YES_NO_CASE, as_csv, fit, included


def sampled_rates(said, draws=6000):
    """Gibbs's sampler with Jeffreys's priors, as (draw, rater, hit or false alarm)."""
    generator, is_ill, rates = np.random.default_rng(0), said.mean(axis=1) > 0.5, []
    for _ in range(draws):
        hits, alarms = (
            generator.beta(said[rows].sum(axis=0) + 0.5, (1 - said[rows]).sum(axis=0) + 0.5).clip(
                max=1 - 1e-15
            )
            for rows in (is_ill, ~is_ill)
        )
        prevalence = generator.beta(is_ill.sum() + 0.5, (~is_ill).sum() + 0.5)
        weights = said @ np.log(hits / alarms) + (1 - said) @ np.log((1 - hits) / (1 - alarms))
        is_ill = generator.logistic(size=len(said)) < weights + np.log(prevalence / (1 - prevalence))
        rates.append(np.column_stack([hits, alarms]))
    return np.array(rates)


@pytest.mark.parametrize("seed", range(3))
def test_the_limits_are_near_those_of_the_whole_posterior(tmp_path, seed):
    generator = np.random.default_rng(seed)
    rates = np.where(np.arange(120)[:, None] < 60, [1, 0.97, 0.7, 0.5, 1], [0.15, 0.3, 0, 0, 0.1])
    said = (generator.random(rates.shape) < rates).astype(int)
    fit(tmp_path, as_csv("abcde", said))
    written = [[*map(float, each.uncertainty.ends)] for each in included(tmp_path, YES_NO_CASE).numbers]
    limits = np.quantile(sampled_rates(said).reshape(-1, 10), [0.025, 0.975], axis=0).T
    assert np.array(written) == approx(limits, abs=0.025)


def test_doubt_leaves_the_priors_half():
    """Shapes of 66 and 2 shrink no further than 16.5 and ½, as for `16 of 16`: from 0.857 to 0.99997."""
    assert with_interval(66, 2, 10) == "0.9706 (95% CI 0.857 to 0.9999698)"
    assert with_interval(2, 66, 10) == "0.0294 (95% CI 0.0000302 to 0.143)"


def test_no_interval_draws_a_warning():
    counts = [0.5, 0.6, 0.9, 1.5, 4, 30, 1000, 3e5, 7e5, 1e9, 1e12]
    lines = ["hypothesis ill", "hypothesis well"]
    for at, (yes, no, inflation) in enumerate(product(counts, counts, [1, 1.7, 50])):
        rate = with_interval(yes, no, inflation)
        lines += [f"event e{at}", f" given ill: {rate}", " otherwise: 0.123", f"observed e{at}"]
    assert not cascade.parse("\n".join(lines)).warnings
