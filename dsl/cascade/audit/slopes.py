"""From the reverse pass: the likelihoods' slope in every input, and their values at the ends of its range."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cascade.audit.dependence import Dependence
from cascade.audit.probing import probe
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.compiled import EVERYTHING
from cascade.inference.floats import as_float
from cascade.inference.gradients import Gradients
from cascade.inference.results import LN10
from cascade.model.quantities import Density, Number, Quantity, exact_values

# Below this share of a sum, what a subtraction leaves of it is mostly rounding.
FRAGILE = 1e-5
# Of the room around a value. Rounding and curvature then each leave about 1e-9 of a slope.
STEP = 1e-4


class Ends(NamedTuple):
    """Logarithms as (end, hypothesis, input). With no upper limit, the second end is the slope."""

    likelihoods: Array
    priors: Array


class Entries:
    """One entry for each pair of an input and a cell that depends on it, grouped by input."""

    def __init__(self, dependence: Dependence, gradients: Gradients) -> None:
        position, partials = dependence.position, dependence.partials
        cells = [cell for term in gradients.terms for cell in term.cells]
        found = [partials[cell].slopes for cell in cells]
        inputs = np.array([position[number] for slopes in found for number in slopes], dtype=int)
        order = np.argsort(inputs, kind="stable")
        self.input = inputs[order]
        self.cell = np.repeat(np.arange(len(cells)), list(map(len, found)))[order]
        self.slope = np.array([slope for slopes in found for slope in slopes.values()])[order]
        self.starts = np.flatnonzero(np.diff(self.input, prepend=-1))
        self.used = self.input[self.starts]
        self.is_density = np.array([isinstance(cell, Density) for cell in cells])
        self.count = len(position)
        self.gradients = gradients
        self._cells = cells

    def relative_slopes(self) -> Array:
        """d log(result) / d input, as (input, hypothesis)."""
        # The slope of a density is that of its logarithm.
        slopes = np.where(self.is_density[:, None], self.gradients.parts, self.gradients.slopes)
        total = self.gradients.result
        result = np.zeros((self.count, len(total)))
        if len(self.cell):
            parts = np.exp(slopes[self.cell] - total) * self.slope[:, None]
            result[self.used] = np.add.reduceat(np.where(self.slope[:, None] == 0, 0, parts), self.starts)
        return result

    def values(self) -> Array:
        """Of each entry's cell; nan for a density."""
        values = [as_float(cell.value) if isinstance(cell, Quantity) else np.nan for cell in self._cells]
        return np.array(values)[self.cell]

    def sums(self, parts: Array) -> Array:
        """Adds up logarithms, as (entry, hypothesis), for each input."""
        result = np.full((self.count, len(self.gradients.result)), -np.inf)
        if len(self.cell):
            result[self.used] = np.logaddexp.reduceat(parts, self.starts)
        return result

    def remainders(self, wanted: Array) -> Array:
        """For each `wanted` input, which is in one table, the part of the result that its other cells make."""
        _, starts, total, _, of_cells, _ = self.gradients
        share = -np.expm1(np.minimum(self.sums(of_cells[self.cell]) - total, 0))
        remainders: Array = np.where(np.isneginf(total), -np.inf, total + np.log(share))
        stops = [*self.starts[1:], len(self.cell)]
        fragile = (share[self.used] < FRAGILE) & wanted[self.used, None]
        for index in np.flatnonzero(fragile.any(axis=1)):
            own = self.cell[self.starts[index] : stops[index]]
            term = starts.searchsorted(own[0], side="right")
            cells = slice(starts[term - 1], starts[term])
            parts = of_cells[cells, fragile[index]]
            parts[own - cells.start] = -np.inf
            remainders[self.used[index], fragile[index]] = LOGARITHMS.total(parts, 0)
        return remainders


@np.errstate(all="ignore")
def ratio_slopes(dependence: Dependence, entries: Entries) -> Array:
    """d log10 Λ / d input for the first ratio; nan where that is not a finite number."""
    evidence = entries.relative_slopes()[:, :2]
    background = np.zeros_like(evidence)
    if len(dependence.background_terms) > 1:
        before = dependence.compiled.gradients(EVERYTHING.background).found
        background = Entries(dependence, before).relative_slopes()[:, :2]
    slopes = (evidence - background) @ np.array([1.0, -1.0])
    noise = 1e-13 * (np.abs(evidence) + np.abs(background)).sum(axis=1)
    is_finite = np.isfinite(slopes) & np.isfinite(entries.gradients.result[:2]).all()
    return np.where(is_finite, np.where(np.abs(slopes) <= noise, 0, slopes / LN10), np.nan)


@np.errstate(all="ignore")
def held_slopes(dependence: Dependence, numbers: Sequence[Number]) -> Array:
    """The same by central differences, each input being held near its value with the rest integrated."""
    trials = {}
    for number in numbers:
        (low, high), value = dependence.valid_range(number), as_float(number.value)
        room = min([each for each in (abs(value), value - low, high - value) if each > 0], default=1)
        trials[number] = np.clip(value + STEP * room * np.array([-1, 1]), low, high)
    found = probe(dependence.compiled, trials)
    rises = np.array([np.diff(found[number].ratios[0])[0] for number in numbers])
    slopes = np.where(np.abs(rises) < 1e-13, 0, rises) / [np.diff(trials[number])[0] for number in numbers]
    return np.where(np.isfinite(slopes), slopes, np.nan)


def _moved(values: Array, slopes: Array, changes: Array) -> Array:
    """The logarithms of cells that are linear in an input, after it changes; for an endless change, their slopes."""
    steps = slopes * changes
    moved = np.where(values + steps <= 1e-14 * np.abs(steps), 0, values + steps)
    logs: Array = np.log(np.where(np.isinf(changes), np.maximum(slopes, 0), moved))
    return logs


@np.errstate(all="ignore")
def range_ends(dependence: Dependence, entries: Entries, simple: Array) -> Ends:
    """For the inputs marked `simple`. Each end is a sum of positive parts, so it is accurate."""
    case, start = dependence.case, dependence.evaluation.outcomes.part([0])
    background = start.background
    changes = dependence.valid - dependence.values
    values, remainders = entries.values(), entries.remainders(simple)
    likelihoods = np.array(
        [
            np.logaddexp(
                np.where(np.isinf(change)[:, None], -np.inf, remainders),
                entries.sums(
                    entries.gradients.slopes[entries.cell]
                    + _moved(values, entries.slope, change[entries.input])[:, None]
                ),
            ).T
            - background
            for change in changes
        ]
    )
    priors = np.zeros_like(likelihoods) + start.priors
    for number, cells in dependence.in_prior.items():
        if simple[index := dependence.position[number]]:
            likelihoods[:, :, index] = entries.gradients.result - background[:, 0]
            now = np.array(list(map(as_float, exact_values(cells))))
            slopes = np.array([dependence.partials[cell].slopes.get(number, 0.0) for cell in cells])
            others = background[:, 0] - np.log(now) if case.priors == "model" else 0
            priors[:, :, index] = _moved(now, slopes, changes[:, index, None]) + others
    return Ends(likelihoods[..., simple], priors[..., simple])
