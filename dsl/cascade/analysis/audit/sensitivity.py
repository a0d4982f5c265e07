"""For every input: its slope, what its range does to Λ, and its tipping points."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from cascade.analysis.audit.dependence import Dependence
from cascade.analysis.audit.probing import probe
from cascade.analysis.audit.slopes import Ends, range_ends, ratio_slopes
from cascade.analysis.audit.spreads import default_range, stated_range
from cascade.analysis.audit.tipping import Crossing, searched, solved
from cascade.analysis.beliefs import log10_ratios
from cascade.analysis.columns import as_float
from cascade.analysis.results import json_log
from cascade.model.quantities import Number

# In cells multiplied: about two seconds. Past it the least influential inputs are not searched.
SEARCH_BUDGET = 600_000_000
COLUMNS_IN_A_SEARCH = 300
POINTS_IN_A_SWING = 17


class Sensitivity(NamedTuple):
    """`slope` is d log10 Λ / d value. `swing` is the least and greatest log10 Λ over the `range`."""

    number: Number
    slope: float | None
    range: tuple[float, float]
    is_stated: bool
    swing: tuple[float, float] | None
    crossings: tuple[Crossing, ...]
    method: Literal["solved", "searched", "not searched"]

    @property
    def name(self) -> str:
        return self.number.name

    @property
    def value(self) -> float:
        return as_float(self.number.value)

    @property
    def reach(self) -> float:
        return 0 if self.swing is None or self.swing[0] == self.swing[1] else self.swing[1] - self.swing[0]

    def is_inside(self, crossing: Crossing) -> bool | None:
        """None where no range is stated."""
        return self.range[0] <= crossing.value <= self.range[1] if self.is_stated else None

    def to_dict(self) -> dict[str, Any]:
        def tipping(at_an_end: bool) -> list[dict[str, Any]]:
            return [
                {"target": each.target.text, "value": _finite(each.value), "inside": self.is_inside(each)}
                for each in self.crossings
                if each.is_at_an_end == at_an_end
            ]

        return {
            "name": self.name,
            "file": self.number.span.file.name,
            "line": self.number.span.line,
            "value": _finite(self.value),
            "slope": self.slope,
            "range": list(map(_finite, self.range)),
            "range_is_stated": self.is_stated,
            "swing": self.swing and list(map(json_log, self.swing)),
            "tipping": tipping(False),
            "tipping_at_an_end": tipping(True),
            "method": self.method,
        }


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def range_of(dependence: Dependence, number: Number) -> tuple[float, float]:
    low, high = stated_range(dependence.case, number) or default_range(dependence.case, number)
    least, most = dependence.valid[number]
    return max(low, least), min(high, most)


@np.errstate(all="ignore")
def sensitivities(dependence: Dependence) -> tuple[Sensitivity, ...]:
    """In the order of the file."""
    slopes = dict(zip(dependence.inputs, ratio_slopes(dependence).tolist(), strict=True))
    ranges = {number: range_of(dependence, number) for number in dependence.inputs}
    in_use = [number for number in dependence.inputs if dependence.uses[number]]
    is_solvable = {
        n: dependence.is_simple(n) and math.isfinite(dependence.valid[n][0] + as_float(n.value))
        for n in in_use
    }
    simple = [number for number in in_use if is_solvable[number]]
    others = [number for number in in_use if not is_solvable[number]]
    others.sort(
        key=lambda number: -abs(np.nan_to_num(slopes[number] * (ranges[number][1] - ranges[number][0])))
    )
    affordable = max(1, SEARCH_BUDGET // (COLUMNS_IN_A_SEARCH * dependence.variants.cells))
    others, unsearched = others[:affordable], set(others[affordable:])

    crossings: dict[Number, list[Crossing]] = defaultdict(list, searched(dependence, others))
    across = {number: np.linspace(*ranges[number], POINTS_IN_A_SWING) for number in others}
    swings = {
        number: _extremes(found.ratios[0].tolist())
        for number, found in probe(dependence.variants, across).items()
    }
    if simple:
        ends = range_ends(dependence, simple)
        for number, crossing in solved(dependence, simple, ends):
            crossings[number].append(crossing)
        between = _between(dependence, simple, ends, [ranges[number] for number in simple])
        swings.update(zip(simple, map(_extremes, between), strict=True))

    now = dependence.evaluation.ratios[0].log10
    unmoved = None if now is None else (now, now)
    searched_for = set(others)
    return tuple(
        Sensitivity(
            number,
            _finite(slopes[number]),
            ranges[number],
            number.uncertainty is not None,
            None if number in unsearched else swings.get(number, unmoved),
            tuple(crossings.get(number, ())),
            "not searched" if number in unsearched else "searched" if number in searched_for else "solved",
        )
        for number in dependence.inputs
    )


def _extremes(log10s: list[float]) -> tuple[float, float] | None:
    defined = [each for each in log10s if not math.isnan(each)]
    return (min(defined), max(defined)) if defined else None


def _between(
    dependence: Dependence, simple: Sequence[Number], ends: Ends, values: Sequence[tuple[float, float]]
) -> list[list[float]]:
    """log10 Λ at two values of each input, from its likelihoods at the ends of its valid range."""
    low, high = np.array([dependence.valid[number] for number in simple]).T
    at = np.array(values).T
    towards_low = np.log(np.where(np.isinf(high) | (low == high), 1, high - at))
    first, last = ends.likelihoods[:, :2, None, :]
    ratios: list[list[float]] = log10_ratios(np.logaddexp(first + towards_low, last + np.log(at - low)))[
        0
    ].T.tolist()
    return ratios
