"""Numerals as people write them -> exact rationals."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from cascade.diagnostics.messages import fault
from cascade.syntax.characters import DASHES
from cascade.syntax.tree import Numeral

MOST_DIGITS = 4000
MULTIPLIERS = {"": 0, "%": -2, "thousand": 3, "million": 6, "billion": 9, "trillion": 12}
TOO_LONG = (
    "this number is too large, too small or too long",
    f"a number may have up to {MOST_DIGITS:,} digits when written out",
)

_PARTS = re.compile(rf"([\d.,·\s]*\d)(?:e([-+{DASHES}]?\d+))?\s*(.*)")
_QUARTERS = {"¼": "0.25", "½": "0.5", "¾": "0.75"}
_ONE_SEPARATOR = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_DECIMAL = re.compile(r"(?P<whole>\d*)(?:[.,](?P<decimals>\d+(?:\s\d{3})*))?")
# Groups of two before the last are the Indian way: 1,00,000.
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}([.,\s])(?:(?:\d{3}\2)*|(?:\d{2}\2)*)\d{3})(?:(?!\2)[.,](?P<decimals>\d+))?"
)


class Reading(NamedTuple):
    value: Fraction
    last_digit: Fraction  # the worth of one unit in the last place written


class _MisreadError(Exception):
    """Carries a message and a hint."""


def read_numeral(numeral: Numeral, *, counting: bool = False) -> Reading:
    """`counting` is for a numeral beside `in` or `of`, where 8,543 can only be thousands."""
    try:
        return _read(numeral.text, counting)
    except _MisreadError as error:
        raise fault(numeral.span, *error.args) from None


@lru_cache(maxsize=4096)
def _read(text: str, counting: bool) -> Reading:
    parts = len(text) <= MOST_DIGITS and _PARTS.fullmatch(_QUARTERS.get(text) or text.lower())
    if not parts:
        raise _MisreadError(*TOO_LONG)
    digits, power, multiplier = parts.groups()
    if multiplier not in MULTIPLIERS:
        raise _MisreadError(
            f"{text} cannot be read as a number", "write it in plain letters, as in 73 million"
        )
    whole, decimals = _split(_with_plain_point(digits) if "·" in digits else digits, counting)
    exponent = MULTIPLIERS[multiplier] - len(decimals)
    if power:
        exponent += int(re.sub(f"[{DASHES}]", "-", power))
    if max(-exponent, exponent + len(whole + decimals) - 1) > MOST_DIGITS:
        raise _MisreadError(*TOO_LONG)
    unit = _power_of_ten(exponent)
    above, below = unit.as_integer_ratio()
    return Reading(Fraction(int(whole + decimals) * above, below), unit)


@lru_cache(maxsize=64)
def _power_of_ten(exponent: int) -> Fraction:
    return Fraction(10) ** exponent


def _with_plain_point(digits: str) -> str:
    """The Lancet prints 0·89. Elsewhere the same dot multiplies, as in 3·10^-4."""
    before, _, after = digits.partition("·")
    has_another_point = "." in digits or "," in digits
    if has_another_point or (after == "10" and before != "0"):
        as_point = "" if has_another_point else f"{before}.{after} if it is a decimal point, or "
        raise _MisreadError(
            f"the dot in {digits} could be a decimal point or a multiplication",
            f"write {as_point}{before} * {after} to multiply",
        )
    return digits.replace("·", ".")


def _split(digits: str, counting: bool) -> tuple[str, str]:
    lone = _ONE_SEPARATOR.fullmatch(digits)
    if lone and lone[1] == ("." if counting else ","):
        before, after = digits.split(lone[1])
        decimal = f"{before}.{after}"
        if counting:  # there the same three decimals would be refused again
            decimal = decimal.rstrip("0").rstrip(".") if after[-1] == "0" else f"{decimal}0"
        raise _MisreadError(
            f"{digits} is ambiguous: it could be the whole number {before}{after}, or a decimal",
            f"write {before}{after} for the whole number, or {decimal} for the decimal",
        )
    match = (None if lone and counting else _DECIMAL.fullmatch(digits)) or _GROUPED.fullmatch(digits)
    if match is None:
        raise _MisreadError(
            f"{digits} cannot be read as one number",
            "write digits with one decimal point, as in 1234.5; between two numbers put a comma and a space",
        )
    return _digits_of(match["whole"]), _digits_of(match["decimals"] or "")


def _digits_of(grouped: str) -> str:
    return grouped if grouped.isdecimal() else re.sub(r"\D", "", grouped)
