"""From the reverse pass: the likelihoods' slope in every input, and their values at the ends of its range."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cascade.analysis.audit.dependence import Dependence
from cascade.analysis.beliefs import log_priors
from cascade.analysis.columns import as_float
from cascade.analysis.network import Network
from cascade.analysis.results import LN10
from cascade.analysis.valuations import exact_values
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.model.quantities import Density, Number

# Below this share of a sum, what a subtraction leaves of it is mostly rounding.
FRAGILE = 1e-5


class Ends(NamedTuple):
    """Logarithms as (end, hypothesis, input). With no upper limit, the second end is the slope."""

    likelihoods: Array
    priors: Array


class _Entries:
    """One entry for each pair of an input and a cell that depends on it, grouped by input."""

    def __init__(self, dependence: Dependence, network: Network, inputs: Sequence[Number]) -> None:
        position = {number: index for index, number in enumerate(inputs)}
        cells = [cell for term in network.grouped_terms for cell in term.cells]
        triples = [
            (position[number], index, slope)
            for index, cell in enumerate(cells)
            for number, slope in dependence.partials(cell).slopes.items()
            if number in position
        ]
        table = np.array(triples).reshape(-1, 3)
        table = table[np.argsort(table[:, 0], kind="stable")]
        self.input, self.cell, self.slope = table[:, 0].astype(int), table[:, 1].astype(int), table[:, 2]
        self.used, self.starts = np.unique(self.input, return_index=True)
        self.is_density = np.array([isinstance(cell, Density) for cell in cells])
        self.count = len(inputs)
        self.reverse = network.reverse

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

    def remainders(self) -> Array:
        """For an input in one table, the part of the result that the table's other cells make."""
        slopes, logs, total, starts = self.reverse
        share = -np.expm1(np.minimum(self.sums(logs[self.cell]) - total, 0))
        remainders: Array = np.where(np.isneginf(total), -np.inf, total + np.log(share))
        stops = [*self.starts[1:], len(self.cell)]
        for index in np.flatnonzero((share[self.used] < FRAGILE).any(axis=1)):
            own = self.cell[self.starts[index] : stops[index]]
            term = starts.searchsorted(own[0], side="right")
            parts = slopes[starts[term - 1] : starts[term]] + logs[starts[term - 1] : starts[term], None]
            parts[own - starts[term - 1]] = -np.inf
            remainders[self.used[index]] = LOGARITHMS.total(parts, 0)
        return remainders


@np.errstate(all="ignore")
def ratio_slopes(dependence: Dependence) -> Array:
    """d log10 Λ / d input for the first ratio; nan where that is not a finite number."""
    networks = dependence.variants.network, dependence.variants.background
    evidence, background = (
        _Entries(dependence, each, dependence.inputs).relative_slopes()[:, :2] for each in networks
    )
    slopes = (evidence - background) @ np.array([1.0, -1.0])
    noise = 1e-13 * (np.abs(evidence) + np.abs(background)).sum(axis=1)
    is_finite = np.isfinite(slopes) & np.isfinite(networks[0].reverse.result[:2]).all()
    return np.where(is_finite, np.where(np.abs(slopes) <= noise, 0, slopes / LN10), np.nan)


def _moved(values: Array, slopes: Array, changes: Array) -> Array:
    """The logarithms of cells that are linear in an input, after it changes; for an endless change, their slopes."""
    steps = slopes * changes
    moved = np.where(values + steps <= 1e-14 * np.abs(steps), 0, values + steps)
    logs: Array = np.log(np.where(np.isinf(changes), np.maximum(slopes, 0), moved))
    return logs


@np.errstate(all="ignore")
def range_ends(dependence: Dependence, simple: Sequence[Number]) -> Ends:
    """For inputs that are simple and have a lower limit. Each end is a sum of positive parts, so it is accurate."""
    case, background = dependence.case, dependence.evaluation.background
    entries = _Entries(dependence, dependence.variants.network, simple)
    changes = np.array([dependence.valid[each] for each in simple]).T - [
        as_float(each.value) for each in simple
    ]
    values, remainders = np.exp(entries.reverse.cells[entries.cell]), entries.remainders()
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
    for index, number in enumerate(simple):
        if cells := dependence.in_prior.get(number):
            likelihoods[:, :, index] = entries.reverse.result - background[:, 0]
            now = np.array(list(map(as_float, exact_values(cells))))
            slopes = np.array([dependence.partials(cell).slopes.get(number, 0.0) for cell in cells])
            others = background[:, 0] - np.log(now) if case.priors == "model" else 0
            priors[:, :, index] = _moved(now, slopes, changes[:, index, None]) + others
    return Ends(likelihoods, priors)
