"""Scores of probabilities. Their arrays have a row for each hypothesis and a column for each case."""

import numpy as np

from cascade.engine.arithmetic import Array

# Rounding to this many decimals makes logarithms that are really equal tie.
DECIMALS = 9


def brier_score(chances: Array, truth: Array) -> float:
    """The mean squared error, summed over the hypotheses; of two hypotheses only one counts, as is usual."""
    errors = np.square(chances - (np.arange(len(chances))[:, None] == truth)).sum(axis=0)
    return float(errors.mean()) / (2 if len(chances) == 2 else 1)


def brier_of_shares(shares: Array) -> float:
    """Of giving every case these probabilities, where the hypotheses are true just that often."""
    return float(shares @ (1 - shares)) / (2 if len(shares) == 2 else 1)


def log_odds(log_weights: Array) -> Array:
    """Of each hypothesis against the rest. Unlike probabilities, these stay apart near certainty."""
    if len(log_weights) == 2:
        first = (log_weights[0] - log_weights[1]).round(DECIMALS)
        return np.stack([first, -first])
    nothing = np.full((1, log_weights.shape[1]), -np.inf)
    before = np.logaddexp.accumulate(np.concatenate([nothing, log_weights[:-1]]))
    after = np.logaddexp.accumulate(np.concatenate([nothing, log_weights[:0:-1]]))[::-1]
    odds: Array = (log_weights - np.logaddexp(before, after)).round(DECIMALS)
    return odds


def leaders(log_weights: Array) -> Array:
    """The hypothesis with most weight in each case. A tie gives the number of hypotheses."""
    is_top = log_weights >= log_weights.max(axis=0) - 10.0**-DECIMALS
    return np.where(is_top.sum(axis=0) == 1, is_top.argmax(axis=0), len(log_weights))


def confusion_matrix(log_weights: Array, truth: Array) -> Array:
    """A row for each truth, a column for each leading hypothesis, and a last column for ties."""
    count = len(log_weights)
    cells = truth.astype(int) * (count + 1) + leaders(log_weights)
    return np.bincount(cells, minlength=count * (count + 1)).reshape(count, count + 1)
