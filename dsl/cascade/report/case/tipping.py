"""The values at which the conclusion would change, as sentences and for every input."""

import math
from collections.abc import Iterator
from itertools import pairwise, zip_longest
from typing import NamedTuple

from cascade.audit.sensitivity import Sensitivity
from cascade.audit.tipping import TOO_NEAR_AN_END, Crossing, targets
from cascade.decisions.standards import is_met
from cascade.decisions.verbal_scales import strength
from cascade.inference.results import Belief
from cascade.model.declarations import Standard
from cascade.report.case.beliefs import MOST_RATIO_COLUMNS
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Bullets, Column, Heading, Paragraph, Text
from cascade.report.numbering import numeric
from cascade.report.prose import about_pair, input_name, joined, name, quoted, say
from cascade.text.figures import figure, float_figure, tipping_figure

MOST_SENTENCES = 6
TARGETS_IN_A_TABLE = 3


class _Turn(NamedTuple):
    """A stretch of an input's values in which a target comes out the other way from now."""

    sensitivity: Sensitivity
    crossing: Crossing  # its end nearest to the present value
    where: str
    holds: bool
    takes_in_the_mean: bool = False  # as it can for an unknown, which the result does not hold at its mean

    @property
    def is_inside(self) -> bool | None:
        return self.takes_in_the_mean or self.sensitivity.is_inside(self.crossing)

    @property
    def distance(self) -> float:
        """From the present value, in multiples of the way to the end of the range on that side."""
        value, (low, high) = self.sensitivity.value, self.sensitivity.range
        if self.takes_in_the_mean or _is_at(self.crossing, value):
            return 0
        room = high - value if self.crossing.value > value else value - low
        return abs(self.crossing.value - value) / room if room > 0 else math.inf


def _holds_now(target: Standard, belief: Belief) -> bool | None:
    """None for a ratio that favours neither side, from which either way is a change."""
    if target.wording:
        return is_met(target, belief)
    assert target.against
    favours = strength(belief.ratios[target.against - 1]).favours
    return favours > 0 if favours else None


def _turns(sensitivity: Sensitivity, target: Standard, belief: Belief) -> Iterator[_Turn]:
    """Outwards from the present value, downwards and then upwards."""
    present, holds_now = sensitivity.value, _holds_now(target, belief)
    crossings = [each for each in sensitivity.crossings if each.target == target]
    if sensitivity.is_integrated:
        yield from _stretches(sensitivity, sorted(crossings, key=lambda each: each.value), holds_now)
        return
    for is_above in (False, True):
        # Rounding may put a crossing at the present value on either side of it, so it is tried on both.
        side = [each for each in crossings if (each.value > present) == is_above or _is_at(each, present)]
        side.sort(key=lambda each: each.value, reverse=not is_above)
        for near, far in zip_longest(side, side[1:]):
            if (holds := near.holds_above == is_above) != holds_now:
                yield _Turn(sensitivity, near, _where(near, far, present, is_above), holds)


def _stretches(
    sensitivity: Sensitivity, crossings: list[Crossing], holds_now: bool | None
) -> Iterator[_Turn]:
    """Every stretch between crossings in which the target comes out the other way."""
    mean = sensitivity.value
    for low, high in pairwise([None, *crossings, None]):
        if not (edge := low or high) or (holds := edge.holds_above == (edge is low)) == holds_now:
            continue
        near = min(filter(None, (low, high)), key=lambda each: abs(each.value - mean))
        where = _where(near, high if near is low else low, mean, is_above=near is low)
        takes_in_the_mean = (not low or low.value < mean) and (not high or mean < high.value)
        yield _Turn(sensitivity, near, where, holds, takes_in_the_mean)


def _is_at(crossing: Crossing, value: float) -> bool:
    return math.isclose(crossing.value, value, rel_tol=TOO_NEAR_AN_END)


def _where(near: Crossing, far: Crossing | None, present: float, is_above: bool) -> str:
    def shown(crossing: Crossing) -> str:
        return (
            float_figure(present, 9) if _is_at(crossing, present) else tipping_figure(crossing.value, present)
        )

    if not _is_at(near, present):
        if near.is_the_end:
            return f"exactly {shown(near)}"
        if near.is_at_an_end:
            return f"all but exactly {shown(near)}" if math.isfinite(near.value) else "beyond 10³⁰⁸"
    if far:
        low, high = (near, far) if is_above else (far, near)
        return f"between {shown(low)} and {shown(high)}"
    return f"{'above' if is_above else 'below'} {shown(near)}"


def _sentence(composer: Composer, turn: _Turn) -> Text:
    target, case = turn.crossing.target, composer.case
    if target.wording:
        outcome = say(
            "The standard {} is {} if ", quoted(target.text), "met" if turn.holds else "no longer met"
        )
    else:
        assert target.against
        pair = "{first} rather than {other}" if turn.holds else "{other} rather than {first}"
        outcome = about_pair(f"The evidence favours {pair} if ", case, target.against)
    inside = {
        True: ", which is inside its stated range",
        False: ", which is outside its stated range",
        None: "",
    }
    now = figure(turn.sensitivity.number.value)
    if turn.takes_in_the_mean:
        return (
            outcome,
            input_name(turn.sensitivity.number),
            f" is known to be {turn.where}. Its mean, {now}, would do, but it is not known, and the result "
            "allows for the other values that it could have.",
        )
    if turn.sensitivity.is_integrated:
        return (
            outcome,
            input_name(turn.sensitivity.number),
            f" is known to be {turn.where}{inside[turn.is_inside]} (its mean is {now}).",
        )
    return (
        outcome,
        input_name(turn.sensitivity.number),
        f" is {turn.where}{inside[turn.is_inside]} (it is {now}).",
    )


def tipping_sentences(composer: Composer, *, only_near: bool = False) -> list[Text]:
    """The nearest first. `only_near` keeps those within an input's stated or default range."""
    turns = [
        turn
        for each in composer.audit.inputs
        for goal in dict.fromkeys(crossing.target for crossing in each.crossings)
        for turn in _turns(each, goal, composer.evaluation.final)
    ]
    turns.sort(key=lambda turn: (not turn.is_inside, round(turn.distance, 9)))
    return [
        _sentence(composer, turn) for turn in turns[:MOST_SENTENCES] if turn.distance <= 1 or not only_near
    ]


def _cell(sensitivity: Sensitivity, target: Standard, belief: Belief) -> Text:
    marks = {True: " (inside)", False: " (outside)", None: ""}
    turns = [turn.where + marks[turn.is_inside] for turn in _turns(sensitivity, target, belief)]
    nothing = {"solved": "no value", "searched": "none found", "not searched": "not searched"}
    return joined(turns, "; ") if turns else nothing[sensitivity.method]


def tipping_points(composer: Composer) -> Iterator[Block]:
    case, inputs = composer.case, composer.audit.inputs
    if not inputs:
        return
    yield Heading("Tipping points")
    what = "the ratio cross 1" + (", or a standard flip" if case.standards else "")
    if sentences := tipping_sentences(composer):
        yield Paragraph(
            f"Each number was tried over all that it could be, for values that make {what}. The nearest:"
        )
        yield Bullets(sentences)
    elif all(each.method == "solved" for each in inputs):
        yield Paragraph(f"No value of any one number would make {what}.")
        return
    else:
        yield Paragraph(f"No value of any one number was found that makes {what}.")

    goals = [goal for goal in targets(case) if goal.wording or (goal.against or 0) <= MOST_RATIO_COLUMNS]
    ranked = sorted(inputs, key=lambda each: not each.crossings)
    for first in range(0, len(goals), TARGETS_IN_A_TABLE):
        shown = goals[first : first + TARGETS_IN_A_TABLE]
        columns = [Column("Number"), numeric("Value"), *(Column(_heading(composer, goal)) for goal in shown)]
        rows = [
            [
                input_name(each.number, as_heading=True),
                figure(each.number.value),
                *(_cell(each, goal, composer.evaluation.final) for goal in shown),
            ]
            for each in ranked
        ]
        yield from composer.table("Where each number would change the conclusion", columns, rows)
    note = "“No value” is proved. “None found” rests on a search."
    if any(each.is_stated for each in inputs):
        note += " “Inside” and “outside” refer to the stated range."
    if skipped := sum(each.method == "not searched" for each in inputs):
        note += f" The model is too large to search for all, and the {skipped:,} least influential were not."
    yield Paragraph(note, is_aside=True)


def _heading(composer: Composer, target: Standard) -> Text:
    if target.wording:
        return quoted(target.text), " flips"
    assert target.against
    hypotheses = composer.case.hypotheses
    return (
        "Λ crosses 1"
        if len(hypotheses) == 2
        else ("Λ against ", name(hypotheses[target.against].name), " crosses 1")
    )
