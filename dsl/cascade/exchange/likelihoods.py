"""A finding's rows -> probabilities in the same ratios, since a network has nothing else."""

import math
from fractions import Fraction
from typing import NamedTuple

from cascade.inference.floats import log_at_means
from cascade.inference.results import LN10, from_log10
from cascade.model.declarations import Potential
from cascade.model.quantities import exact_values
from cascade.text.figures import log_figure

# Judged probabilities are left as the author wrote them, unless all are smaller than this.
SMALLEST_UNSCALED = Fraction(1, 10**6)


class Scaled(NamedTuple):
    chances: list[Fraction]
    log10_divisor: float
    note: str


def scaled_likelihoods(table: Potential) -> Scaled:
    """At least one cell is above 0, or the evidence would have been refused as impossible."""
    logs = [log_at_means(cell) / LN10 for cell in table.cells]
    top = max(logs)
    values = exact_values(table.cells)
    if not values:
        chances = [Fraction(0) if log == -math.inf else from_log10(log - top) for log in logs]
        return Scaled(chances, top, divisor_note("densities", top))
    if SMALLEST_UNSCALED <= max(values) <= 1:
        return Scaled(values, 0, "")
    # A power of ten leaves the author's digits to be recognised.
    power = math.floor(top)
    while max(values) > Fraction(10) ** power:
        power += 1
    divisor = Fraction(10) ** power
    return Scaled([value / divisor for value in values], power, divisor_note("likelihoods", power, digits=1))


def divisor_note(what: str, log10_divisor: float, digits: int = 12) -> str:
    return f"The {what} are all divided by {log_figure(log10_divisor, digits)}; only their ratios matter."
