"""The least and greatest of each ratio over the inputs' stated ranges. Nothing is integrated.

Λ is a quotient of two linear functions of a simple input, so it is extreme at an end of its range. Trying
every corner then proves the bounds. Strands multiply and are bounded apart, and any number of independent reports
on one proposition act through one product, so they count as one switch with two settings.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping

import numpy as np

from cascade.audit.dependence import Dependence
from cascade.audit.extremes import (
    Bounds,
    Extremes,
)
from cascade.audit.ranges import stated_range
from cascade.audit.switches import (
    Switches,
)
from cascade.derivation.strands import Strand, Strands
from cascade.inference.compiled import Inquiry
from cascade.inference.results import Pair
from cascade.model.quantities import Number


@np.errstate(all="ignore")
def bounds(dependence: Dependence, slopes: Mapping[Number, float]) -> dict[Pair, Bounds]:
    """Empty if no number that is in use has a range. `slopes` say where a search should start."""
    case = dependence.case
    ranges = {
        number: ends
        for number in dependence.inputs
        if number in dependence.uses and (ends := stated_range(case, number))
    }
    if not ranges:
        return {}
    strands = Strands(case).each
    held = [_inputs_of(strand, dependence) & ranges.keys() for strand in strands]
    holders = Counter(number for numbers in held for number in numbers)
    parts: dict[int | str, list[Strand]] = defaultdict(list)
    for index, (strand, numbers) in enumerate(zip(strands, held, strict=True)):
        # Strands that share an input go together, and so do those that have no uncertain one.
        if any(holders[number] > 1 for number in numbers):
            parts["shared"].append(strand)
        else:
            parts[index if numbers else "certain"].append(strand)
    finder = Switches(dependence, ranges)
    totals = dict.fromkeys(dependence.pairs, Bounds(0.0, 0.0, True))
    for own in parts.values():
        inquiry = Inquiry(tuple(sorted(step for strand in own for step in strand.steps)))
        switches = list(finder.of([term for strand in own for term in strand.terms]))
        extremes = Extremes(dependence.compiled.at_means, inquiry, switches, dependence.pairs)
        for pair, part in zip(dependence.pairs, extremes.found(slopes), strict=True):
            low, high, guaranteed = totals[pair]
            totals[pair] = Bounds(low + part.low, high + part.high, guaranteed and part.guaranteed)
    return {
        pair: each for pair, each in totals.items() if not (math.isnan(each.low) or math.isnan(each.high))
    }


def _inputs_of(strand: Strand, dependence: Dependence) -> set[Number]:
    return {number for term in strand.terms for number in dependence.inputs_in(term)}
