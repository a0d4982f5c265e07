"""The values at which the conclusion would change, as sentences and for every input."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from cascade.audit.sensitivity import Sensitivity
from cascade.audit.tipping import Crossing, targets
from cascade.audit.turns import Turn, is_at, turns_of
from cascade.inference.results import Belief
from cascade.model.case import Case
from cascade.model.declarations import Standard
from cascade.report.case.beliefs import rival_in
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Bullets, Column, Heading, Paragraph, Text
from cascade.report.numbering import numeric
from cascade.report.prose import input_name, joined, name, opening, quoted, say
from cascade.text.figures import figure, figure_beyond, float_figure
from cascade.text.phrases import counted, listing

MOST_SENTENCES = 6
TARGETS_IN_A_TABLE = 3
INPUTS_ALWAYS_LISTED, INPUTS_FOR_AN_ITEM = 40, 2
_INSIDE = {True: "inside", False: "outside"}
_NO_TURN = {"solved": "no value", "searched": "none found", "not searched": "not searched"}


def most_inputs_listed(case: Case) -> int:
    """So that a table of inputs grows with the evidence, and not with the hypotheses and states."""
    return INPUTS_ALWAYS_LISTED + INPUTS_FOR_AN_ITEM * len(case.evidence)


def _where(turn: Turn) -> str:
    """Each end is rounded into the stretch, so that the sentence holds for every value that it names."""
    near, far, present = turn.near, turn.far, turn.sensitivity.value

    def shown(crossing: Crossing, upwards: bool) -> str:
        if is_at(crossing, present):
            return float_figure(present, 9)
        others = [each.value for each in (near, far) if each and each is not crossing]
        return figure_beyond(crossing.value, [present, *others], upwards=upwards)

    if not is_at(near, present):
        if near.is_the_end:
            return f"exactly {float_figure(near.value, 6)}"
        if near.is_at_an_end:
            return (
                f"all but exactly {float_figure(near.value, 6)}"
                if math.isfinite(near.value)
                else "beyond 10³⁰⁸"
            )
    if far:
        low, high = (near, far) if turn.is_above else (far, near)
        return f"between {shown(low, True)} and {shown(high, False)}"
    return f"{'above' if turn.is_above else 'below'} {shown(near, turn.is_above)}"


def _present(turn: Turn) -> str:
    """With as many figures as keep it on its own side of the tipping point."""
    value, gap = turn.sensitivity.value, abs(turn.near.value - turn.sensitivity.value)
    needed = 2 + math.ceil(math.log10(abs(value) / gap)) if value and 0 < gap < math.inf else 0
    return figure(turn.sensitivity.number.value, min(max(4, needed), 11))


def turn_sentence(turn: Turn, hypothesis: Callable[[int], Text], number: Text) -> Text:
    target = turn.target
    if target.rival is not None:
        outcome = say(
            "the leader changes, as {} overtakes {},", hypothesis(target.rival), hypothesis(target.of[0])
        )
    elif target.wording:
        outcome = say("the standard {} is {}", quoted(target.text), "met" if turn.holds else "no longer met")
    else:
        assert target.against
        pair = (0, target.against) if turn.holds else (target.against, 0)
        outcome = say("the evidence favours {} rather than {}", *map(hypothesis, pair))
    where, now = _where(turn), _present(turn)
    limits = turn.sensitivity.limits.replace("stated limits", "stated range")
    inside = "" if turn.is_inside is None else f", which is {_INSIDE[turn.is_inside]} its {limits}"
    if turn.takes_in_the_mean:
        condition = (
            f"is known to be {where}. Its mean, {now}, would do, but it is not known, and the result allows for the "
            "other values that it could have."
        )
    elif turn.sensitivity.is_integrated:
        condition = f"is known to be {where}{inside} (its mean is {now})."
    else:
        condition = f"is {where}{inside} (it is {now})."
    return outcome, " if ", number, " ", condition


def _in_names(case: Case, turn: Turn) -> Text:
    number = input_name(turn.sensitivity.number)
    return opening(turn_sentence(turn, lambda state: name(case.hypotheses[state].name), number))


def _cell(case: Case, sensitivity: Sensitivity, turns: Sequence[Turn]) -> Text:
    """The `turns` are for one target, or for all the rivals to the leader."""
    if not turns:
        return _NO_TURN[sensitivity.method]
    if turns[0].target.rival is not None:
        # The first to overtake the leader on each side is the one that then leads.
        sides = ([each for each in turns if each.is_above == side] for side in (False, True))
        turns = [min(own, key=lambda each: abs(each.near.value - sensitivity.value)) for own in sides if own]
    return joined([_turn_in_a_cell(case, each) for each in turns], "; ")


def _turn_in_a_cell(case: Case, turn: Turn) -> Text:
    where, rival = _where(turn), turn.target.rival
    if turn.is_inside is not None:
        where += f" ({_INSIDE[turn.is_inside]})"
    return where if rival is None else (where, ": ", name(case.hypotheses[rival].name))


def tipping_points(composer: Composer) -> Iterator[Block]:
    case, inputs = composer.case, composer.audit.inputs
    if not inputs:
        return
    yield Heading("Tipping points")
    goals = targets(composer.evaluation)
    leads = [goal for goal in goals if goal.rival is not None]
    changes = {"the ratio cross 1": True, "the leader change": leads, "a standard flip": case.standards}
    what = listing([text for text, applies in changes.items() if applies], "or")
    if turns := composer.turns[:MOST_SENTENCES]:
        yield Paragraph(
            f"Each number was tried over all that it could be, for values that make {what}. The nearest:"
        )
        yield Bullets([_in_names(case, each) for each in turns])
    elif not any(each.crossings for each in inputs):
        if all(each.method == "solved" for each in inputs):
            yield Paragraph(f"No value of any one number would make {what}.")
            return
        yield Paragraph(f"No value of any one number was found that makes {what}.")

    rivals = set(map(rival_in, composer.beliefs.pairs)) - {None}
    groups = [[goal] for goal in goals if not goal.wording and goal.against in rivals]
    if leads:
        groups.append(leads)
    groups += [[goal] for goal in case.standards]
    for first in range(0, len(groups), TARGETS_IN_A_TABLE):
        yield from _table(composer, groups[first : first + TARGETS_IN_A_TABLE])
    note = "“No value” is proved. “None found” rests on a search."
    if any(each.is_stated for each in inputs):
        note += " “Inside” and “outside” refer to the stated range."
    if skipped := sum(each.method == "not searched" for each in inputs):
        note += f" The model is too large to search for all, and the {skipped:,} least influential were not."
    yield Paragraph(note, is_aside=True)


class _Tipping(NamedTuple):
    """One input's row."""

    sensitivity: Sensitivity
    turns: list[list[Turn]]  # for each column

    @classmethod
    def of(cls, sensitivity: Sensitivity, groups: Sequence[Sequence[Standard]], now: Belief) -> "_Tipping":
        def turns_for(goals: Sequence[Standard]) -> list[Turn]:
            return [turn for goal in goals for turn in turns_of(sensitivity, goal, now)]

        return cls(sensitivity, [turns_for(goals) if sensitivity.crossings else [] for goals in groups])

    def distance(self) -> float:
        return round(min(turn.distance for column in self.turns for turn in column), 9)


def _table(composer: Composer, groups: Sequence[Sequence[Standard]]) -> Iterator[Block]:
    case, final = composer.case, composer.evaluation.final
    inputs = [_Tipping.of(each, groups, final) for each in composer.audit.inputs]
    turning = sorted((each for each in inputs if any(each.turns)), key=_Tipping.distance)
    others = [each for each in inputs if not any(each.turns)]
    caption = "Where each number would change the conclusion"
    if len(inputs) > (most := most_inputs_listed(case)):
        caption += ", the nearest first"
        if turning[most:]:
            caption += f". It leaves out {counted(len(turning) - most, 'number')} with one further off"
        if others:
            caption += f". For {counted(len(others), 'other number')}, no such value was found"
        turning, others = turning[:most], []
    rows = [
        [
            composer.input_headings[sensitivity.number],
            figure(sensitivity.number.value, 6),
            *(_cell(case, sensitivity, own) for own in turns),
        ]
        for sensitivity, turns in (*turning, *others)
    ]
    columns = [
        Column("Number"),
        numeric("Value"),
        *(Column(_heading(composer, group[0])) for group in groups),
    ]
    if rows:
        yield from composer.table(caption, columns, rows)


def _heading(composer: Composer, target: Standard) -> Text:
    if target.rival is not None:
        return "The leader changes"
    if target.wording:
        return quoted(target.text), " flips"
    assert target.against
    hypotheses = composer.case.hypotheses
    return (
        "Λ crosses 1"
        if len(hypotheses) == 2
        else ("Λ against ", name(hypotheses[target.against].name), " crosses 1")
    )
