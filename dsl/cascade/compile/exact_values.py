"""Exact values: how long one may grow, their sums, and their digits in a message."""

from fractions import Fraction
from math import lcm

from cascade.diagnostics.messages import CaseError, fault
from cascade.diagnostics.spans import Span
from cascade.syntax.numerals import MOST_DIGITS

MOST_BITS = (10**MOST_DIGITS).bit_length()


def total_of(values: list[Fraction], span: Span) -> Fraction:
    """Over one denominator, which is refused if it grows much longer than a number may be."""
    below = 1
    for denominator in {value.denominator for value in values}:
        below = lcm(below, denominator)
        if below.bit_length() > 2 * MOST_BITS:
            raise fault(span, "the exact total of these numbers is too long", "write them as decimals")
    return Fraction(sum([value.numerator * (below // value.denominator) for value in values]), below)


def bits_of(value: Fraction) -> int:
    """Of its numerator or its denominator, whichever is longer."""
    above, below = value.as_integer_ratio()
    return (abs(above) | below).bit_length()


def too_long(span: Span) -> CaseError:
    return fault(span, "this number is too long", f"a number may have up to {MOST_DIGITS:,} digits")
