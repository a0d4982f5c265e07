"""Counts by hypothesis for each column, which may also depend on one other: a tree-augmented naive Bayes model."""

import math
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.io.cells import BLANK
from cascade.tables.learn.codings import Coding

# What the language adds to each of a row's counts.
HALF = 0.5
ROWS_AT_ONCE = 5000


class Link(NamedTuple):
    """A column of the model, and the one that it depends on besides the truth."""

    coding: Coding
    parent: Coding | None = None


def tally(states: Sequence[Array], sizes: Sequence[int]) -> Array:
    """The rows with each combination of states. A row with any blank is left out. The arrays are broadcast."""
    cells = np.zeros(1, dtype=np.intp)
    for own, size in zip(states, sizes, strict=True):
        cells = cells * (size + 1) + (own - BLANK)
    padded = [size + 1 for size in sizes]
    without_blanks = (slice(1, None),) * len(sizes)
    return np.bincount(cells.ravel(), minlength=math.prod(padded)).reshape(padded)[without_blanks]


def shares(counts: Array) -> Array:
    """The mean of each row of counts, along the last axis."""
    means: Array = (counts + HALF) / (counts + HALF).sum(axis=-1, keepdims=True)
    return means


class Model:
    """`links` have each parent before its children. A column of the `background` is a cause of the truth."""

    def __init__(
        self, background: Sequence[Coding], links: Sequence[Link], rows: Array, truth: Array
    ) -> None:
        self.background, self.links = background, links
        self.cases = np.bincount(truth)
        states = {each: each.counted(rows) for each in (*background, *(link.coding for link in links))}

        def counts(*codings: Coding) -> Array:
            sizes = [len(self.cases), *(len(each.states) for each in codings)]
            return tally([truth, *(states[each] for each in codings)], sizes)

        self.background_counts = [counts(each).sum(axis=0) for each in background]
        # By the states of the background, then by hypothesis.
        self.prior_counts = np.moveaxis(counts(*background), 0, -1)
        # By hypothesis, state of the parent (one, if there is none) and own state.
        self.counts = [counts(parent, own) if parent else counts(own)[:, None] for own, parent in links]

    @property
    def priors(self) -> Array:
        """A background that no past case had takes the shares of them all."""
        return shares(np.where(self.prior_counts.any(axis=-1, keepdims=True), self.prior_counts, self.cases))

    def log_posteriors(self, rows: Array) -> Array:
        """By hypothesis and row. They are what `batch` gives, without the cost of a text for every fold."""
        parts = np.array_split(rows, 1 + len(rows) // ROWS_AT_ONCE)
        return np.concatenate([self._log_posteriors(part) for part in parts], axis=1)

    def _log_posteriors(self, rows: Array) -> Array:
        """Sums out the blanks from the leaves of each tree to its root."""
        below: dict[Coding | None, Array] = {None: np.ones((len(self.cases), 1, len(rows)))}
        for coding in (*self.background, *(link.coding for link in self.links)):
            seen = coding.observed(rows)
            is_possible = (seen == BLANK) | (seen == np.arange(len(coding.states))[:, None])
            below[coding] = np.ones((len(self.cases), 1, 1)) * is_possible
        for (coding, parent), counts in zip(self.links[::-1], self.counts[::-1], strict=True):
            below[parent] *= shares(counts) @ below[coding]
            below[parent] /= below[parent].max(axis=(0, 1))

        total, priors = np.zeros((len(self.cases), len(rows))), self.priors
        for situation in product(*map(range, priors.shape[:-1])):
            weight = priors[situation][:, None] * below[None][:, 0]
            for coding, counts, state in zip(self.background, self.background_counts, situation, strict=True):
                weight *= shares(counts)[state] * below[coding][:, state]
            total += weight
        with np.errstate(divide="ignore"):
            logarithms: Array = np.log(total / total.sum(axis=0))
        return logarithms
