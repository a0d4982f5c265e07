"""Evaluates the case with one input moved at a time, many inputs to a run of the engine."""

from collections.abc import Mapping

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.outcomes import Evaluator, Outcomes
from cascade.inference.variants import Variants, as_float
from cascade.model.quantities import Number

# Each input in a run makes every column's tables a little dearer.
MOST_INPUTS_IN_A_RUN = 48


def probe(variants: Evaluator, trials: Mapping[Number, Array]) -> dict[Number, Outcomes]:
    """For each input, the outcomes at each of its trial values."""
    found: dict[Number, Outcomes] = {}
    numbers = list(trials)
    for first in range(0, len(numbers), MOST_INPUTS_IN_A_RUN):
        batch = numbers[first : first + MOST_INPUTS_IN_A_RUN]
        edges = np.cumsum([0, *(len(trials[number]) for number in batch)]).tolist()
        own = dict(zip(batch, map(slice, edges, edges[1:]), strict=True))
        values = {number: np.full(edges[-1], as_float(number.value)) for number in batch}
        for number in batch:
            values[number][own[number]] = trials[number]
        outcomes = variants.outcomes(Variants(variants.case, edges[-1], values))
        found |= {number: Outcomes(*(array[:, own[number]] for array in outcomes)) for number in batch}
    return found
