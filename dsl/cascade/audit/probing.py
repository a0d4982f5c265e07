"""Evaluates the case with one input held at a time, and the rest integrated. Many inputs share a run."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate
from cascade.inference.floats import as_float
from cascade.inference.outcomes import Outcomes
from cascade.inference.results import LN10, MOST_ERROR
from cascade.inference.variants import Variants
from cascade.model.quantities import Number

# Each input in a run makes every column's tables a little dearer.
MOST_INPUTS_IN_A_RUN = 48
# A search has many columns, and can do without those that would cost much more than the case itself.
DEAREST_COLUMN, CELLS_ALWAYS_ALLOWED = 8, 40_000


def probe(compiled: CompiledCase, trials: Mapping[Number, Array]) -> dict[Number, Outcomes]:
    """For each input, the outcomes at each of its trial values."""
    most_work = math.inf
    if compiled.integrates:
        most_work = max(DEAREST_COLUMN * evaluate(compiled).network.cells, CELLS_ALWAYS_ALLOWED)
    # A shared unknown runs alone, which spares every table that holds it an axis.
    alone = [number for number in trials if is_shared(compiled, number)]
    together = [number for number in trials if not is_shared(compiled, number)]
    found = {
        number: held_at(
            compiled,
            Variants(compiled.case, len(trials[number]), {number: trials[number]}, most_work=most_work),
        )
        for number in alone
    }
    for first in range(0, len(together), MOST_INPUTS_IN_A_RUN):
        found |= _in_one_run(compiled, together[first : first + MOST_INPUTS_IN_A_RUN], trials, most_work)
    return found


def is_shared(compiled: CompiledCase, number: Number) -> bool:
    return number in compiled.unknowns and compiled.unknowns[number].is_shared


def held_at(compiled: CompiledCase, variants: Variants) -> Outcomes:
    """A column that could not be integrated as closely as the case itself is given no result."""
    outcomes = compiled.outcomes(variants)
    outcomes.weights[:, is_lost(compiled, outcomes)] = np.nan
    return outcomes


def is_lost(compiled: CompiledCase, outcomes: Outcomes) -> Array:
    if not outcomes.error.any():
        return np.zeros(outcomes.weights.shape[-1], dtype=bool)
    own = evaluate(compiled).outcomes.error[:, -1].max()
    lost: Array = outcomes.error.max(axis=0) > max(MOST_ERROR * LN10, 4 * own)
    return lost


def _in_one_run(
    compiled: CompiledCase, numbers: Sequence[Number], trials: Mapping[Number, Array], most_work: float
) -> dict[Number, Outcomes]:
    owners = np.repeat(np.arange(len(numbers)), [len(trials[number]) for number in numbers])
    all_values = np.concatenate([trials[number] for number in numbers])
    moved = {number: owners == index for index, number in enumerate(numbers)}
    values = {number: np.where(moved[number], all_values, as_float(number.value)) for number in numbers}
    outcomes = held_at(compiled, Variants(compiled.case, len(owners), values, moved, most_work=most_work))
    return {number: outcomes.part(moved[number]) for number in numbers}
