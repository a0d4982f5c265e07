"""For every input: its slope, what its range does to Λ, and its tipping points."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from cascade.audit.dependence import Dependence
from cascade.audit.pairs import FIRST_PAIR, in_file_order, span_for
from cascade.audit.probing import is_lost, is_shared, probe
from cascade.audit.ranges import default_ranges, stated_range
from cascade.audit.slopes import Ends, Entries, held_slopes, range_ends, ratio_slopes
from cascade.audit.tipping import Crossing, solved
from cascade.audit.tipping_search import searched
from cascade.engine.arithmetic import Array
from cascade.inference.floats import as_float
from cascade.inference.outcomes import log10_ratios
from cascade.inference.results import Pair, json_log
from cascade.model.quantities import Number
from cascade.model.uncertainty import Limits

# In cells multiplied: about two seconds. Past it the least influential inputs are not searched.
SEARCH_BUDGET = 600_000_000
COLUMNS_IN_A_SEARCH = 300
POINTS_IN_A_SWING = 17
# What Python spends on a term, in cells. An input with an integral of its own pays that in every round.
CELLS_FOR_A_TERM = 3_000
ROUNDS_IN_A_SEARCH = 10

Method = Literal["solved", "searched", "not searched"]


class Sensitivity(NamedTuple):
    """`slope` is d log10 Λ / d value. `swings` are the least and greatest log10 ratios over the `range`."""

    number: Number
    slope: float | None
    range: tuple[float, float]
    swings: Mapping[Pair, tuple[float, float] | None]
    crossings: tuple[Crossing, ...]
    method: Method
    is_in_use: bool
    is_integrated: bool  # the result is then not the one with the number held at its value

    @property
    def name(self) -> str:
        return self.number.name

    @property
    def value(self) -> float:
        return as_float(self.number.value)

    @property
    def is_stated(self) -> bool:
        return self.number.uncertainty is not None

    @property
    def limits(self) -> str:
        """What a stated range is: counts and intervals do not rule out values beyond theirs."""
        return "stated limits" if isinstance(self.number.uncertainty, Limits) else "95% limits"

    @property
    def swing(self) -> tuple[float, float] | None:
        return self.swings[FIRST_PAIR]

    def swing_for(self, pair: Pair) -> tuple[float, float] | None:
        found = self.swings[in_file_order(pair)]
        return found and span_for(pair, *found)

    def reach(self, pair: Pair) -> float:
        low, high = self.swing_for(pair) or (0, 0)
        return 0 if low == high else high - low

    def is_far_fetched(self, crossing: Crossing) -> bool:
        """Valid in its formula, but outside its range and of another kind: a time below 0, or a chance above 1."""
        is_of_another_kind = (
            crossing.value * self.value < 0 or 0 < self.value < self.range[1] <= 1 < crossing.value
        )
        return is_of_another_kind and not self.range[0] <= crossing.value <= self.range[1]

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
            "swings": [each and list(map(json_log, each)) for each in self.swings.values()],
            "tipping": tipping(False),
            "tipping_at_an_end": tipping(True),
            "method": self.method,
        }


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


def input_ranges(dependence: Dependence) -> Array:
    """As (end, input): the stated range or else the default, within what is valid."""
    ranges = default_ranges(dependence.case, dependence.inputs, dependence.values, dependence.valid)
    for index, number in enumerate(dependence.inputs):
        if number.uncertainty:
            ranges[:, index] = stated_range(dependence.case, number)
    clipped: Array = np.clip(ranges, *dependence.valid)
    return clipped


class _Findings(NamedTuple):
    """Filled in input by input. `swings` are log10 ratios, as (end, pair, input)."""

    slopes: Array
    ranges: Array
    swings: Array
    methods: list[Method]
    crossings: dict[Number, list[Crossing]]


@np.errstate(all="ignore")
def sensitivities(dependence: Dependence) -> tuple[Sensitivity, ...]:
    """In the order of the file. To move an input is to hold it at a value, with the rest integrated."""
    inputs, entries = dependence.inputs, Entries(dependence, dependence.gradients.found)
    now = np.array(
        [dependence.evaluation.final.between(pair).log10 for pair in dependence.pairs], dtype=float
    )
    found = _Findings(
        slopes=ratio_slopes(dependence, entries),
        ranges=input_ranges(dependence),
        swings=np.tile(now[:, None], (2, 1, len(inputs))),
        methods=["solved"] * len(inputs),
        crossings=defaultdict(list),
    )
    in_use = dependence.mask_of(dependence.uses)
    solvable = dependence.mask_of(dependence.solvable) & np.isfinite(dependence.valid[0] + dependence.values)
    if solvable.any():
        _solve(dependence, entries, solvable, found)
    if (in_use & ~solvable).any():
        _search(dependence, np.flatnonzero(in_use & ~solvable), found)

    least, most = _extremes(found.swings).tolist()
    swings_by_pair = [list(map(_span, *ends)) for ends in zip(least, most, strict=True)]
    swings = [dict(zip(dependence.pairs, own, strict=False)) for own in zip(*swings_by_pair, strict=True)]
    return tuple(
        map(
            Sensitivity,
            inputs,
            [None if math.isnan(slope) else slope for slope in found.slopes.tolist()],
            map(tuple, found.ranges.T.tolist()),
            swings,
            [tuple(found.crossings.get(number, ())) for number in inputs],
            found.methods,
            in_use.tolist(),
            dependence.mask_of(dependence.compiled.unknowns).tolist(),
        )
    )


def _span(least: float, most: float) -> tuple[float, float] | None:
    return None if math.isnan(least) else (least, most)


def _solve(dependence: Dependence, entries: Entries, solvable: Array, found: _Findings) -> None:
    ends = range_ends(dependence, entries, solvable)
    for number, crossing in solved(dependence, solvable, ends):
        found.crossings[number].append(crossing)
    valid, ranges = dependence.valid[:, solvable], found.ranges[:, solvable]
    found.swings[..., solvable] = _between(ends, dependence.pairs, valid, ranges)


def _search(dependence: Dependence, indices: Array, found: _Findings) -> None:
    """The most influential of these inputs first, for as long as the budget lasts."""
    position, (low, high) = dependence.position, found.ranges
    influence = np.nan_to_num(np.abs(found.slopes * (high - low)))[indices].round(9)
    ranked = [dependence.inputs[index] for index in indices[np.argsort(-influence, kind="stable")]]
    found.swings[..., indices] = np.nan
    for index in indices:
        found.methods[index] = "not searched"

    if held := [number for number in ranked if number in dependence.beside_unknowns]:
        found.slopes[[position[number] for number in held]] = np.nan
        held = _affordable(dependence, held, columns=2, rounds=1)
        found.slopes[[position[number] for number in held]] = held_slopes(dependence, held)

    chosen = _affordable(dependence, ranked, COLUMNS_IN_A_SEARCH, ROUNDS_IN_A_SEARCH)
    found.crossings.update(searched(dependence, chosen))
    swept = np.linspace(low, high, POINTS_IN_A_SWING)
    across = {number: swept[:, position[number]] for number in chosen}
    for number, outcomes in probe(dependence.compiled, across).items():
        if not is_lost(dependence.compiled, outcomes).any():
            found.methods[position[number]] = "searched"
            found.swings[..., position[number]] = _extremes(outcomes.between(dependence.pairs).T)


def _affordable(dependence: Dependence, ranked: Sequence[Number], columns: int, rounds: int) -> list[Number]:
    """The first of them, and as many more as the budget allows."""
    network, chosen, spent = dependence.evaluation.network, list[Number](), 0
    nodes = {number: rule.size for rule in network.rules if len(rule.points) == 1 for number in rule.points}
    for number in ranked:
        if is_shared(dependence.compiled, number):
            spent += columns * dependence.cells // nodes.get(number, 1)
            spent += rounds * CELLS_FOR_A_TERM * len(network.terms)
        else:
            spent += columns * dependence.cells
        if chosen and spent > SEARCH_BUDGET:
            break
        chosen.append(number)
    return chosen


def _extremes(log10s: Array) -> Array:
    return np.array([np.fmin.reduce(log10s), np.fmax.reduce(log10s)])


def _between(ends: Ends, pairs: Sequence[Pair], valid: Array, values: Array) -> Array:
    """As (value, pair, input): log10 ratios at some values, from the likelihoods at the ends of its valid range."""
    low, high = valid
    towards_low = np.log(np.where(np.isinf(high) | (low == high), 1, high - values))
    first, last = ends.likelihoods[:, :, None, :]
    return log10_ratios(np.logaddexp(first + towards_low, last + np.log(values - low)), pairs).swapaxes(0, 1)
