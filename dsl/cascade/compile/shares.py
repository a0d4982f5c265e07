"""Numbers that divide 1 among them: a row of states, a scale of answers, the priors."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from cascade.compile.budget import Resource
from cascade.compile.exact_values import total_of
from cascade.compile.numbers import Numbers
from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.model.functions import rounded_value
from cascade.model.quantities import (
    Number,
    Quantity,
    combine,
    complement,
    compute,
    named,
    result_of,
    uncertain_inputs_of,
)
from cascade.model.roles import Identity
from cascade.model.uncertainty import Interval, Limits
from cascade.syntax.tree import Rest, Share
from cascade.text.figures import in_decimal

MOST_CORNERS_INPUTS = 10


class Part(NamedTuple):
    share: Share
    identity: Identity
    basis: str
    state: str = ""


def read_parts(
    parts: Sequence[Part], numbers: Numbers, whole: str, span: Span, related: Sequence[tuple[Span, str]] = ()
) -> tuple[Number, ...]:
    """The parts' values, which sum to exactly 1. As written they are never rescaled. `whole` names them in messages."""
    rests = [part for part in parts if isinstance(part.share, Rest)]
    if len(rests) > 1:
        raise fault(rests[1].share.span, f"'rest' is used twice in {whole}", "give one of them a number")
    given = numbers.read_all(
        (share, identity, basis) for share, identity, basis, _ in parts if not isinstance(share, Rest)
    )
    total = total_of([number.value for number in given], span)
    left = result_of("rest", tuple(given), 1 - total)
    if not rests and (left.value or left.is_uncertain):
        others = [number for number in given if not numbers.is_set(number)]
        if 0 < len(others) < len(given) and not any(number.is_uncertain for number in others):
            return _rebalanced(given, others, numbers, whole, span)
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
    share, identity, basis, _ = rests[0]
    if left.is_uncertain and _least(left, numbers, span) < 0:
        raise fault(
            share.span,
            f"'rest' could go negative, because {whole} can add up to more than 1 without it",
            "use hard limits whose upper ends add up to 1 at most, or write a later entry as a share of what "
            "the first leaves, as in (1 - p) * q; a row that nothing else shares can be given as counts",
        )
    rest = numbers.record(named(left, identity, share.span, basis))
    position = parts.index(rests[0])
    return (*given[:position], rest, *given[position:])


def _rebalanced(
    row: Sequence[Number], others: Sequence[Number], numbers: Numbers, whole: str, span: Span
) -> tuple[Number, ...]:
    """A setting has moved some entries of a row with no `rest`. The `others` take up the change in proportion."""
    total = sum(number.value for number in others)
    shares = [Quantity(number.value / total if total else Fraction(1, len(others))) for number in others]
    unmoved = set(others)
    left = left_by([number for number in row if number not in unmoved], numbers, whole, span)
    scaled = {
        number: named(combine("*", share, left), number.identity, number.span, number.basis)
        for number, share in zip(others, shares, strict=True)
    }
    numbers.written[-len(row) :] = rebalanced = [scaled.get(number, number) for number in row]
    numbers.log.warn(
        span,
        f"with the values that are set, {whole} would not add up to 1, so the others are scaled in proportion",
        "write 'rest' for the one that should take up the change, or set the others too",
    )
    return tuple(rebalanced)


def left_by(moved: Sequence[Number], numbers: Numbers, whole: str, span: Span) -> Quantity:
    left = combine("rest", *moved)
    if left.value < 0 or (left.is_uncertain and _least(left, numbers, span) < 0):
        raise fault(
            span, f"with the values that are set, {whole} can add up to more than 1", "set lower values"
        )
    return left


def _least(rest: Quantity, numbers: Numbers, span: Span) -> Fraction:
    """The least value with every uncertain input at one end of all that it can be."""
    if len(rest.operands) == 1:
        return Fraction(0)
    is_plain = not any(part.operands for part in rest.operands)
    if is_plain or len(uncertain_inputs_of([rest])) > MOST_CORNERS_INPUTS:
        return 1 - total_of([1 - _extreme(complement(part), numbers, span) for part in rest.operands], span)
    return _extreme(rest, numbers, span)


def _extreme(quantity: Quantity, numbers: Numbers, span: Span) -> Fraction:
    numbers.budget.spend(Resource.TRIALS, 0, span)  # past the limit, even finding the inputs is too slow
    inputs = uncertain_inputs_of([quantity])[:MOST_CORNERS_INPUTS]
    values = [quantity.value]
    for corner in product(*map(_ends, inputs)):
        known: dict[Quantity, Fraction] = dict(zip(inputs, corner, strict=True))
        with suppress(ArithmeticError):
            values.append(compute(quantity, known, lambda each: each.value, _function_value))
        if quantity.depth > 1:
            numbers.budget.spend(Resource.TRIALS, len(known), span)
    return min(values)


def _function_value(result: Quantity, operands: list[Fraction]) -> Fraction:
    return rounded_value(result.operator, *operands)[0]


def _ends(number: Number) -> tuple[Fraction, Fraction]:
    spread = number.uncertainty
    if isinstance(spread, Limits) or (
        isinstance(spread, Interval) and not 0 <= spread.low <= spread.high <= 1
    ):
        return spread.low, spread.high
    return Fraction(0), Fraction(1)
