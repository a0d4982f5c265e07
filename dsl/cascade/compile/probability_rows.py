"""Numbers that divide 1 among them: a row of states, a scale of answers, the priors."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from cascade.compile.budget import Resource
from cascade.compile.exact_values import in_decimal, total_of
from cascade.compile.names import Positions, as_written, distinct
from cascade.compile.numbers import Numbers
from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.model.quantities import (
    Counts,
    Domain,
    Interval,
    Limits,
    Number,
    Quantity,
    Role,
    complement,
    compute,
    inputs_of,
)
from cascade.syntax.tree import Line, Rest, Share, StateRow
from cascade.text.phrases import listing

MOST_CORNERS_INPUTS = 10


class Part(NamedTuple):
    share: Share
    role: Role
    basis: str


def probability(meaning: str, letter: str) -> Role:
    return Role(meaning, letter, Domain.PROBABILITY)


def read_parts(
    parts: Sequence[Part], numbers: Numbers, whole: str, span: Span, related: Sequence[tuple[Span, str]] = ()
) -> tuple[Number, ...]:
    """The parts' values, which sum to exactly 1. They are never rescaled. `whole` names them in messages."""
    rests = [part for part in parts if isinstance(part.share, Rest)]
    if len(rests) > 1:
        raise fault(rests[1].share.span, f"'rest' is used twice in {whole}", "give one of them a number")
    given = numbers.read_all(
        (share, role, basis) for share, role, basis in parts if not isinstance(share, Rest)
    )
    total = total_of([number.value for number in given], span)
    left = Quantity(1 - total, "rest", tuple(given))
    if left.value < 0:
        raise fault(
            span,
            f"{whole} add up to {in_decimal(total, 20)}, which is more than 1",
            "lower one, or write 'rest' for it",
            *related,
        )
    if not rests:
        if left.value:
            raise fault(
                span,
                f"{whole} add up to {in_decimal(total, 20)}, not to 1",
                "they are never rescaled: correct one, or write 'rest' in its place",
                *related,
            )
        if left.is_uncertain:
            raise fault(
                span,
                f"{whole} include an uncertain number, so they would not always add up to 1",
                "write 'rest' in place of one of the others, or give counts",
            )
        numbers.closed_rows.append(tuple(given))
        return tuple(given)
    share, role, basis = rests[0]
    if left.is_uncertain and _least(left, numbers, span) < 0:
        raise fault(
            share.span,
            f"'rest' could go negative, because {whole} can add up to more than 1 without it",
            "use hard limits whose upper ends add up to 1 at most, or give counts for the whole row",
        )
    rest = numbers.record(Number(left.value, role, share.span, basis, formula=left))
    position = parts.index(rests[0])
    return (*given[:position], rest, *given[position:])


def _least(rest: Quantity, numbers: Numbers, span: Span) -> Fraction:
    """The least value with every uncertain input at one end of all that it can be."""
    if len(rest.operands) == 1:
        return Fraction(0)
    is_plain = not any(part.operands for part in rest.operands)
    if is_plain or len(_uncertain_inputs(rest)) > MOST_CORNERS_INPUTS:
        return 1 - total_of([1 - _extreme(complement(part), numbers, span) for part in rest.operands], span)
    return _extreme(rest, numbers, span)


def _uncertain_inputs(quantity: Quantity) -> list[Number]:
    return [number for number in inputs_of([quantity]) if number.uncertainty]


def _extreme(quantity: Quantity, numbers: Numbers, span: Span) -> Fraction:
    numbers.budget.spend(Resource.TRIALS, 0, span)  # past the limit, even finding the inputs is too slow
    uncertain = _uncertain_inputs(quantity)[:MOST_CORNERS_INPUTS]
    values = [quantity.value]
    for corner in product(*map(_ends, uncertain)):
        known: dict[Quantity, Fraction] = dict(zip(uncertain, corner, strict=True))
        with suppress(ZeroDivisionError):
            values.append(compute(quantity, known, lambda each: each.value))
        if quantity.depth > 1:
            numbers.budget.spend(Resource.TRIALS, len(known), span)
    return min(values)


def _ends(number: Number) -> tuple[Fraction, Fraction]:
    spread = number.uncertainty
    if isinstance(spread, Limits) or (
        isinstance(spread, Interval) and not 0 <= spread.low <= spread.high <= 1
    ):
        return spread.low, spread.high
    return Fraction(0), Fraction(1)


def read_probability_row(
    shares: StateRow,
    line: Line,
    states: Positions,
    roles: Sequence[Role],
    numbers: Numbers,
    owner: str,
    noun: str,
) -> tuple[Number, ...]:
    """A row that names every state, in any order -> its numbers in the order of `states`."""
    distinct([name for name, _ in shares.entries], noun)
    placed = {states.of(name, owner, noun): share for name, share in shares.entries}
    missing = [as_written(state) for index, state in enumerate(states.choices) if index not in placed]
    if missing:
        raise fault(
            line.span,
            f"this row leaves out {listing(missing, most=6)}",
            f"every row names every {noun}; write '{missing[0]} 0' if it cannot happen",
        )
    parts = [Part(placed[index], role, line.basis) for index, role in enumerate(roles)]
    if shares.counted:
        return _read_counts(parts, numbers)
    return read_parts(parts, numbers, "the numbers of this row", line.span)


def _read_counts(parts: Sequence[Part], numbers: Numbers) -> tuple[Number, ...]:
    tallies = []
    for part in parts:
        if isinstance(part.share, Rest):
            raise fault(part.share.span, "'rest' cannot stand among counts", "give this count as a number")
        tallies.append(numbers.count(part.share))
    total = sum(tallies)
    counts = [Counts(seen, total, len(tallies)) for seen in tallies]
    row = tuple(
        numbers.record(Number(count.mean, role, share.span, basis, uncertainty=count))
        for (share, role, basis), count in zip(parts, counts, strict=True)
    )
    numbers.closed_rows.append(row)
    return row
