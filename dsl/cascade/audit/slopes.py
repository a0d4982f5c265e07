"""From the reverse pass: the likelihoods' slope in every input, and their values at the ends of its range."""

from typing import NamedTuple

import numpy as np

from cascade.audit.dependence import Dependence
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.beliefs import log_priors
from cascade.inference.gradients import Reverse, reverse
from cascade.inference.results import LN10
from cascade.inference.valuations import exact_values
from cascade.inference.variants import as_float
from cascade.model.quantities import Density

# Below this share of a sum, what a subtraction leaves of it is mostly rounding.
FRAGILE = 1e-5


class Ends(NamedTuple):
    """Logarithms as (end, hypothesis, input). With no upper limit, the second end is the slope."""

    likelihoods: Array
    priors: Array


class Entries:
    """One entry for each pair of an input and a cell that depends on it, grouped by input."""

    def __init__(self, dependence: Dependence, reverse: Reverse) -> None:
        position, partials = dependence.position, dependence.partials
        cells = [cell for term in reverse.terms for cell in term.cells]
        found = [partials(cell).slopes for cell in cells]
        inputs = np.array([position[number] for slopes in found for number in slopes], dtype=int)
        order = np.argsort(inputs, kind="stable")
        self.input = inputs[order]
        self.cell = np.repeat(np.arange(len(cells)), list(map(len, found)))[order]
        self.slope = np.array([slope for slopes in found for slope in slopes.values()])[order]
        self.starts = np.flatnonzero(np.diff(self.input, prepend=-1))
        self.used = self.input[self.starts]
        self.is_density = np.array([isinstance(cell, Density) for cell in cells])
        self.count = len(position)
        self.reverse = reverse

    def relative_slopes(self) -> Array:
        """d log(result) / d input, as (input, hypothesis)."""
        slopes, logs, total = self.reverse.slopes, self.reverse.cells, self.reverse.result
        scale = np.where(self.is_density, logs, 0)[self.cell, None]
        result = np.zeros((self.count, len(total)))
        if len(self.cell):
            parts = np.exp(slopes[self.cell] + scale - total) * self.slope[:, None]
            result[self.used] = np.add.reduceat(np.where(self.slope[:, None] == 0, 0, parts), self.starts)
        return result

    def sums(self, logs: Array) -> Array:
        """For each input, the part of the result that its cells make if they have these values."""
        result = np.full((self.count, len(self.reverse.result)), -np.inf)
        if len(self.cell):
            result[self.used] = np.logaddexp.reduceat(
                self.reverse.slopes[self.cell] + logs[:, None], self.starts
            )
        return result

    def remainders(self, wanted: Array) -> Array:
        """For each `wanted` input, which is in one table, the part of the result that its other cells make."""
        _, starts, logs, total, slopes, _ = self.reverse
        share = -np.expm1(np.minimum(self.sums(logs[self.cell]) - total, 0))
        remainders: Array = np.where(np.isneginf(total), -np.inf, total + np.log(share))
        stops = [*self.starts[1:], len(self.cell)]
        fragile = (share[self.used] < FRAGILE) & wanted[self.used, None]
        for index in np.flatnonzero(fragile.any(axis=1)):
            own = self.cell[self.starts[index] : stops[index]]
            term = starts.searchsorted(own[0], side="right")
            cells = slice(starts[term - 1], starts[term])
            parts = slopes[cells, fragile[index]] + logs[cells, None]
            parts[own - cells.start] = -np.inf
            remainders[self.used[index], fragile[index]] = LOGARITHMS.total(parts, 0)
        return remainders


@np.errstate(all="ignore")
def ratio_slopes(dependence: Dependence, entries: Entries) -> Array:
    """d log10 Λ / d input for the first ratio; nan where that is not a finite number."""
    evidence = entries.relative_slopes()[:, :2]
    background, before = np.zeros_like(evidence), dependence.variants.background
    if len(before.terms) > 1:
        background = Entries(dependence, reverse(before)).relative_slopes()[:, :2]
    slopes = (evidence - background) @ np.array([1.0, -1.0])
    noise = 1e-13 * (np.abs(evidence) + np.abs(background)).sum(axis=1)
    is_finite = np.isfinite(slopes) & np.isfinite(entries.reverse.result[:2]).all()
    return np.where(is_finite, np.where(np.abs(slopes) <= noise, 0, slopes / LN10), np.nan)


def _moved(values: Array, slopes: Array, changes: Array) -> Array:
    """The logarithms of cells that are linear in an input, after it changes; for an endless change, their slopes."""
    steps = slopes * changes
    moved = np.where(values + steps <= 1e-14 * np.abs(steps), 0, values + steps)
    logs: Array = np.log(np.where(np.isinf(changes), np.maximum(slopes, 0), moved))
    return logs


@np.errstate(all="ignore")
def range_ends(dependence: Dependence, entries: Entries, simple: Array) -> Ends:
    """For the inputs marked `simple`. Each end is a sum of positive parts, so it is accurate."""
    case, background = dependence.case, dependence.evaluation.background
    changes = dependence.valid - dependence.values
    values, remainders = np.exp(entries.reverse.cells[entries.cell]), entries.remainders(simple)
    likelihoods = np.array(
        [
            np.logaddexp(
                np.where(np.isinf(change)[:, None], -np.inf, remainders),
                entries.sums(_moved(values, entries.slope, change[entries.input])),
            ).T
            - background
            for change in changes
        ]
    )
    prior = log_priors(case, background)
    priors = np.zeros_like(likelihoods) + (0 if prior is None else prior)
    for number, cells in dependence.in_prior.items():
        if simple[index := dependence.position[number]]:
            likelihoods[:, :, index] = entries.reverse.result - background[:, 0]
            now = np.array(list(map(as_float, exact_values(cells))))
            slopes = np.array([dependence.partials(cell).slopes.get(number, 0.0) for cell in cells])
            others = background[:, 0] - np.log(now) if case.priors == "model" else 0
            priors[:, :, index] = _moved(now, slopes, changes[:, index, None]) + others
    return Ends(likelihoods[..., simple], priors[..., simple])
