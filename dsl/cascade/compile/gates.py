"""`or`, `and`, `at least` and causes -> chains of small tables, with a link for each part."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from cascade.compile.budget import Resource
from cascade.compile.conditions import wording_of
from cascade.compile.draft import Draft
from cascade.model.declarations import NO, YES, YES_NO, Potential, Proposition, Variable
from cascade.model.gates import NoisyOr
from cascade.model.quantities import ONE, ZERO, Quantity, complement
from cascade.syntax import tree


class Trigger(NamedTuple):
    """While `when` holds, it moves the event with this chance."""

    when: Proposition
    chance: Quantity = ONE


def define(draft: Draft, output: int, condition: tree.Condition) -> None:
    """Makes a yes/no variable hold exactly when the condition does."""
    if isinstance(condition, tree.Claim) or condition.operator == "not":
        chain_causes(draft, output, [Trigger(proposition_for(draft, output, condition))])
        return
    parts = draft.read_all(condition.operands, lambda each: proposition_for(draft, output, each))
    least = {"or": 1, "and": len(parts)}.get(condition.operator, condition.least)
    if least == 1:
        chain_causes(draft, output, list(map(Trigger, parts)))
    elif least == len(parts):
        # All of them hold unless one fails.
        chain_causes(draft, output, [Trigger(_denied(each)) for each in parts], moved=NO)
    else:
        _chain_count(draft, output, parts, least)


def proposition_for(draft: Draft, whole: int, condition: tree.Condition) -> Proposition:
    """A claim as it is. Any other condition becomes a link of the variable that it is a part of."""
    if isinstance(condition, tree.Claim):
        return draft.variables.resolve(condition)
    if condition.operator == "not":
        return _denied(proposition_for(draft, whole, condition.operands[0]))
    link = _yes_no_link(draft, whole, f"({worded(draft, condition)})")
    define(draft, link, condition)
    return Proposition(link, YES)


def worded(draft: Draft, condition: tree.Condition) -> str:
    return draft.variables.text_of(wording_of(condition, draft.variables.resolve))


def _denied(proposition: Proposition) -> Proposition:
    return proposition._replace(holds=not proposition.holds)


def _yes_no_link(draft: Draft, whole: int, name: str) -> int:
    return _link(draft, whole, name, YES_NO, (name, f"not {name}"))


def _link(draft: Draft, whole: int, name: str, states: tuple[str, ...], claims: tuple[str, ...]) -> int:
    of = draft.variables.all[whole]
    return draft.variables.add(Variable("link", name, states, claims, of.span, event=of.owner))


def _truths(draft: Draft, proposition: Proposition) -> list[bool]:
    return list(map(proposition.allows, range(len(draft.variables.all[proposition.variable].states))))


def chain_causes(
    draft: Draft, output: int, parts: Sequence[Trigger], leak: Quantity | None = None, moved: int = YES
) -> None:
    """The output is in the state `moved` if the leak or any part moves it."""
    whole, no_leak = draft.variables.all[output], complement(leak) if leak else ONE
    links, failures = list[int](), list[Potential]()
    if leak:
        links.append(_yes_no_link(draft, output, f"{whole.owner}, by other causes"))
        draft.tables[links[0]] = Potential((links[0],), (leak, no_leak))
    # One order for all events keeps those with the same causes from tangling more than they must.
    for count, (when, chance) in enumerate(sorted(parts, key=lambda part: part.when.variable), 1):
        truths, failure = _truths(draft, when), ZERO if chance is ONE else complement(chance)
        draft.budget.spend(Resource.CELLS, 4 * len(truths), whole.span)
        failures.append(Potential((when.variable,), tuple([failure if holds else ONE for holds in truths])))
        rows = [(chance, failure) if holds else (ZERO, ONE) for holds in truths]
        if links:
            rows = [(ONE, ZERO)] * len(truths) + rows
        earlier, is_last = links[-1:], count == len(parts)
        if not is_last:
            links.append(_yes_no_link(draft, output, f"{whole.name}, to part {count}"))
        elif moved == NO:
            rows = [(no, yes) for yes, no in rows]
        own = output if is_last else links[-1]
        draft.tables[own] = Potential(
            (*earlier, when.variable, own), tuple([cell for row in rows for cell in row])
        )
    if links:
        draft.gates[output] = NoisyOr(output, 1 - moved, no_leak, tuple(failures), tuple(links))


def _chain_count(draft: Draft, output: int, parts: Sequence[Proposition], least: int) -> None:
    """Each link counts the parts that hold so far, but only as far as the count can still matter."""
    whole, earlier, counts = draft.variables.all[output], list[int](), range(1)
    for taken, part in enumerate(parts, 1):
        truths, left = _truths(draft, part), len(parts) - taken
        reached = range(max(0, least - left - 1), min(taken, least) + 1)
        draft.budget.spend(Resource.CELLS, len(counts) * len(truths) * len(reached), whole.span)
        own, states = output, reached[::-1]  # yes comes before no
        if left:
            name, states = f"the count of the first {taken} parts of {whole.name}", reached
            claims = tuple(f"{name} is {_count_wording(count, reached, taken)}" for count in reached)
            own = _link(draft, output, name, tuple(f"count_{count}" for count in reached), claims)
        cells = [
            ONE if state == min(max(count + holds, reached[0]), least) else ZERO
            for count, holds, state in product(counts, truths, states)
        ]
        draft.tables[own] = Potential((*earlier, part.variable, own), tuple(cells))
        earlier, counts = [own], reached


def _count_wording(count: int, reached: range, taken: int) -> str:
    if count == reached[0] > 0:
        return f"{count} or less"
    return f"{count} or more" if count == reached[-1] < taken else str(count)
