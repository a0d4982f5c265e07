"""The bivariate model of Reitsma and others (2005): studies' true logit rates are drawn from one normal.

It is fitted by restricted maximum likelihood. A pair is always the hit rate, and then the false alarm rate.
"""

from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array

CONTINUITY_CORRECTION = 0.5
# The likelihood can have a second maximum at a correlation of 1 or -1.
_STARTING_CORRELATIONS = (-0.8, 0, 0.8)


class Bivariate(NamedTuple):
    """In logits."""

    mean: Array
    covariance: Array  # of that mean
    between: Array  # the covariance of the studies' true rates

    @property
    def in_a_new_setting(self) -> Array:
        """The covariance of its true rates about the mean that was found."""
        covariance: Array = self.between + self.covariance
        return covariance


def observed_logits(yeses: Array, noes: Array) -> tuple[Array, Array]:
    """Each (study, pair), and their variances. If any count is 0, every count is corrected."""
    if not (yeses.all() and noes.all()):
        yeses, noes = yeses + CONTINUITY_CORRECTION, noes + CONTINUITY_CORRECTION
    return np.log(yeses / noes), 1 / yeses + 1 / noes


def fit_bivariate(logits: Array, variances: Array) -> Bivariate:
    from scipy.optimize import minimize  # slow to load, and not needed for ratings

    def given(factor: Array) -> tuple[Bivariate, float]:
        """For the entries of a Cholesky factor; with minus twice the restricted log-likelihood."""
        lower = np.array([[factor[0], 0], factor[1:]])
        between = lower @ lower.T
        totals = between + variances[:, :, None] * np.eye(2)
        weights = np.linalg.inv(totals)
        covariance = np.linalg.inv(weights.sum(axis=0))
        mean = covariance @ np.einsum("sij,sj->i", weights, logits)
        misfit = np.einsum("si,sij,sj->", logits - mean, weights, logits - mean)
        deviance = misfit + np.linalg.slogdet(totals)[1].sum() - np.linalg.slogdet(covariance)[1]
        return Bivariate(mean, covariance, between), float(deviance)

    first, second = np.maximum(logits.std(axis=0, ddof=1), 0.1)
    starts = [[first, second * each, second * np.sqrt(1 - each**2)] for each in _STARTING_CORRELATIONS]
    options = {"xatol": 1e-7, "fatol": 1e-10, "maxfev": 5000, "maxiter": 5000}
    fits = [minimize(lambda x: given(x)[1], each, method="Nelder-Mead", options=options) for each in starts]
    return given(min(fits, key=lambda each: each.fun).x)[0]
