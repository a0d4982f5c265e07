"""From the crossings of an input: the stretches of its values in which the conclusion is not what it is now."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from cascade.audit.sensitivity import Sensitivity
from cascade.audit.tipping import TOO_NEAR_AN_END, Crossing
from cascade.decisions.standards import is_met
from cascade.decisions.verbal_scales import favoured_side
from cascade.inference.results import Belief
from cascade.model.declarations import Standard


class Turn(NamedTuple):
    """In this stretch a target comes out the other way from now: it `holds`, or it does not."""

    sensitivity: Sensitivity
    near: Crossing  # its end nearest to the present value
    far: Crossing | None
    is_above: bool  # the stretch lies above `near`
    holds: bool
    takes_in_the_mean: bool = False  # as it can for an unknown, which the result does not hold at its mean

    @property
    def target(self) -> Standard:
        return self.near.target

    @property
    def is_inside(self) -> bool | None:
        """Of the stated range, if there is one."""
        return self.takes_in_the_mean or self.sensitivity.is_inside(self.near)

    @property
    def distance(self) -> float:
        """From the present value, in multiples of the way to the end of the range on that side."""
        value, (low, high) = self.sensitivity.value, self.sensitivity.range
        if self.takes_in_the_mean or is_at(self.near, value):
            return 0
        room = high - value if self.near.value > value else value - low
        return abs(self.near.value - value) / room if room > 0 else math.inf


def is_at(crossing: Crossing, value: float) -> bool:
    return math.isclose(crossing.value, value, rel_tol=TOO_NEAR_AN_END)


def nearest_turns(inputs: Iterable[Sensitivity], belief: Belief) -> list[Turn]:
    """Of all the inputs: those inside a stated range, and then the nearest."""
    turns = [
        turn
        for each in inputs
        for target in dict.fromkeys(crossing.target for crossing in each.crossings)
        for turn in turns_of(each, target, belief)
        if not each.is_far_fetched(turn.near)
    ]
    return sorted(turns, key=lambda turn: (not turn.is_inside, round(turn.distance, 9)))


def turns_of(sensitivity: Sensitivity, target: Standard, belief: Belief) -> Iterator[Turn]:
    """Outwards from the present value, downwards and then upwards."""
    present, holds_now = sensitivity.value, _holds_now(target, belief)
    crossings = [each for each in sensitivity.crossings if each.target == target]
    if sensitivity.is_integrated:
        yield from _stretches(sensitivity, sorted(crossings, key=lambda each: each.value), holds_now)
        return
    for is_above in (False, True):
        # Rounding may put a crossing at the present value on either side of it, so it is tried on both.
        side = [each for each in crossings if (each.value > present) == is_above or is_at(each, present)]
        side.sort(key=lambda each: each.value, reverse=not is_above)
        for near, far in zip_longest(side, side[1:]):
            if (holds := near.holds_above == is_above) != holds_now:
                yield Turn(sensitivity, near, far, is_above, holds)


def _holds_now(target: Standard, belief: Belief) -> bool | None:
    """None for a ratio that favours neither side, from which either way is a change."""
    if target.rival is not None:
        return True
    if target.wording:
        return is_met(target, belief)
    assert target.against
    favours = favoured_side(belief.ratios[target.against - 1])
    return favours > 0 if favours else None


def _stretches(sensitivity: Sensitivity, crossings: list[Crossing], holds_now: bool | None) -> Iterator[Turn]:
    """Every stretch between crossings in which the target comes out the other way."""
    mean = sensitivity.value
    for low, high in pairwise([None, *crossings, None]):
        if not (edge := low or high) or (holds := edge.holds_above == (edge is low)) == holds_now:
            continue
        near = min(filter(None, (low, high)), key=lambda each: abs(each.value - mean))
        takes_in_the_mean = (not low or low.value < mean) and (not high or mean < high.value)
        yield Turn(sensitivity, near, high if near is low else low, near is low, holds, takes_in_the_mean)
