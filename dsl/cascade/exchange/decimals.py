"""Probabilities as decimal text: read exactly, written in full, and summed without rounding."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.exchange.bayes_network import MOST_CELLS
from cascade.syntax.numerals import MOST_DIGITS, TOO_LONG
from cascade.text.figures import rounded

# A double holds 17, so a reader gets the nearest one that it has.
DIGITS_WRITTEN = 20

_EXACT = Context(prec=MAX_PREC)
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,9})?")
_ITEM = re.compile(r"[^\s,]+")


class WrittenNumber(NamedTuple):
    value: Decimal
    span: Span


def read_numbers(spans: Iterable[Span], read: Callable[[str], Decimal]) -> list[WrittenNumber]:
    """The numbers in runs of text, with spaces or commas between them."""
    found: list[WrittenNumber] = []
    for span in spans:
        for item in _ITEM.finditer(span.file.text, span.start, span.end):
            place = Span(span.file, *item.span())
            if len(found) == MOST_CELLS:
                raise fault(
                    place, "this table is too large", f"a network may have up to {MOST_CELLS:,} numbers"
                )
            try:
                found.append(WrittenNumber(read(item[0]), place))
            except ValueError as error:
                raise fault(place, *error.args) from None
    return found


def any_number(text: str) -> Decimal:
    if not _NUMBER.fullmatch(text):
        raise ValueError("a number is needed here", "write it as in 0.25 or 1e-9, or check the punctuation")
    value = Decimal(text)
    if len(text) > MOST_DIGITS or abs(last_place(value)) > MOST_DIGITS:
        raise ValueError(*TOO_LONG)
    return value


@lru_cache(maxsize=4096)
def probability(text: str) -> Decimal:
    if not 0 <= (value := any_number(text)) <= 1:
        raise ValueError(
            "this is not a probability, which is from 0 to 1",
            "a decimal takes a point, not a comma; counts and percentages have to be normalised first",
        )
    return value.copy_abs()


@lru_cache(maxsize=4096)
def weight(text: str) -> Decimal:
    """An entry of a row that need not add up to 1."""
    if (value := any_number(text)) < 0:
        raise ValueError("a probability cannot be negative", "correct it in the tool that made the file")
    return value.copy_abs()


def last_place(value: Decimal) -> int:
    """-2 for 0.25."""
    return int(value.as_tuple().exponent)


def sum_of(values: Iterable[Decimal]) -> Decimal:
    return reduce(_EXACT.add, values, Decimal(0))


def left_of_one(values: Iterable[Decimal]) -> Decimal:
    return reduce(_EXACT.subtract, values, Decimal(1))


def largest_of(values: Sequence[Decimal]) -> int:
    """Where a row takes up its rounding: the change is least in proportion there, and a 0 stays 0."""
    return max(reversed(range(len(values))), key=values.__getitem__)


def decimal_row(exact: Sequence[Fraction]) -> tuple[Decimal, ...]:
    """Exact where the digits allow it, and else rounded so as still to sum to 1 as nearly as they can."""
    values = [rounded(value, DIGITS_WRITTEN) for value in exact]
    largest = largest_of(values)
    values[largest] = Context(prec=2 * DIGITS_WRITTEN).add(values[largest], left_of_one(values))
    return tuple(values)


@lru_cache(maxsize=4096)
def decimal_text(value: Decimal) -> str:
    shortest = value.normalize(_EXACT)
    return f"{shortest:f}" if shortest.adjusted() > -7 else f"{shortest:e}"
