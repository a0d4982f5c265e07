"""The least and greatest ratios over the settings of some switches: by trying them all, or by coordinate ascent."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cascade.audit.switches import (
    POINTS_ON_A_CURVE,
    Switch,
    index_of_greatest,
)
from cascade.engine.arithmetic import Array
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.results import Pair, json_log
from cascade.inference.variants import Variants
from cascade.model.quantities import Number

# Each budget is under a second's work.
MOST_CORNERS = 2**16
CELLS_FOR_CORNERS = 50_000_000
RANDOM_STARTS = 64
MOST_ASCENT_STEPS = 40
MOST_NARROWINGS = 6
# In log10: a smaller gain is rounding.
NO_GAIN = 1e-12
CELLS_FOR_AN_ASCENT = 100_000_000


class Bounds(NamedTuple):
    """In log10. If not `guaranteed` they were found by search, and the true ones may lie further out."""

    low: float
    high: float
    guaranteed: bool

    def to_dict(self) -> dict[str, Any]:
        return {"low": json_log(self.low), "high": json_log(self.high), "guaranteed": self.guaranteed}


class Extremes:
    def __init__(
        self, compiled: CompiledCase, inquiry: Inquiry, switches: list[Switch], pairs: Sequence[Pair]
    ) -> None:
        self._compiled, self._inquiry, self._pairs = compiled, inquiry, pairs
        self._cells = compiled.cells_at_means(inquiry)
        self._switches = switches
        self._met_invalid = False

    def _ratios(self, switches: Sequence[Switch], choices: Array) -> Array:
        """As (pair, column). `choices` is (switch, column)."""
        values = {
            number: settings
            for switch, chosen in zip(switches, choices, strict=True)
            for number, settings in zip(switch.inputs, switch.settings[chosen].T, strict=True)
        }
        outcomes = self._compiled.outcomes(
            Variants(self._compiled.case, choices.shape[1], values), self._inquiry
        )
        self._met_invalid |= bool(np.isnan(outcomes.weights).any())
        return outcomes.between(self._pairs)

    def found(self, slopes: Mapping[Number, float]) -> list[Bounds]:
        switches, sizes = self._switches, [len(switch.settings) for switch in self._switches]
        corners = math.prod(sizes)
        if corners <= max(2, min(MOST_CORNERS, CELLS_FOR_CORNERS // self._cells)):
            choices = np.indices(sizes).reshape(len(sizes), corners)
            ratios = self._ratios(switches, choices)
            if all(switch.is_complete for switch in switches):
                return [
                    Bounds(float(np.fmin.reduce(own)), float(np.fmax.reduce(own)), not self._met_invalid)
                    for own in ratios
                ]
        else:
            pulls = [each.settings @ [slopes.get(number, 0) for number in each.inputs] for each in switches]
            choices = np.random.RandomState(0).randint(
                np.array(sizes)[:, None], size=(len(sizes), RANDOM_STARTS)
            )
            choices[:, :2] = [(pull.argmin(), pull.argmax()) for pull in pulls]
            ratios = self._ratios(switches, choices)

        def extreme(pair: int, sign: int) -> float:
            return sign * self._coordinate_ascent(
                choices[:, index_of_greatest(sign * ratios[pair])], pair, sign
            )

        return [Bounds(extreme(pair, -1), extreme(pair, 1), False) for pair in range(len(ratios))]

    def _coordinate_ascent(self, choice: Array, pair: int, sign: int) -> float:
        """Takes every move of one switch that helps, or else the best alone; then looks closer along each curve."""
        switches, narrowings_left = self._switches, MOST_NARROWINGS
        columns_left = CELLS_FOR_AN_ASCENT // (self._cells * len(self._pairs))
        best = float(sign * self._ratios(switches, choice[:, None])[pair, 0])
        for _ in range(MOST_ASCENT_STEPS):
            moves = [
                (at, to)
                for at, switch in enumerate(switches)
                for to in range(len(switch.settings))
                if to != choice[at]
            ]
            moves = moves[:columns_left]
            columns_left -= len(moves)
            trials = np.repeat(choice[:, None], len(moves), axis=1)
            trials[[at for at, _ in moves], range(len(moves))] = [to for _, to in moves]
            gains = np.zeros(1)
            if moves:
                gains = np.nan_to_num(sign * self._ratios(switches, trials)[pair] - best, nan=0)
            if gains.max() > NO_GAIN:
                together = choice.copy()
                for move in np.argsort(gains)[np.sort(gains) > NO_GAIN]:
                    at, to = moves[move]
                    together[at] = to
                options = np.stack([together, trials[:, gains.argmax()]], axis=1)
                reached = sign * self._ratios(switches, options)[pair]
                choice, best = (
                    options[:, index_of_greatest(reached)],
                    float(reached[index_of_greatest(reached)]),
                )
            elif narrowings_left and (narrowed := _narrowed(switches, choice)):
                switches, choice = narrowed
                narrowings_left -= 1
            else:
                break
        return best


def _narrowed(switches: Sequence[Switch], choice: Array) -> tuple[list[Switch], Array] | None:
    """Finer settings around the chosen one, for each curve whose best point is not at an end."""
    finer, choice, changed = list(switches), choice.copy(), False
    for at, switch in enumerate(switches):
        if len(switch.inputs) == 1 and 0 < choice[at] < len(switch.settings) - 1:
            settings = np.linspace(
                switch.settings[choice[at] - 1], switch.settings[choice[at] + 1], POINTS_ON_A_CURVE
            )
            finer[at], choice[at], changed = switch._replace(settings=settings), POINTS_ON_A_CURVE // 2, True
    return (finer, choice) if changed else None
