"""The functions that a number may be written with. Their values are seldom rational, so they are rounded."""

import decimal
import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cascade.model.distributions import logistic
from cascade.syntax.numerals import MOST_DIGITS

FIGURES = 40
# An operand's zeros, as in 1e-30 or 1.000…01, need as many more figures. Past this they would take too long.
MOST_ZEROS = 400
# Of the power whose root is sought in whole numbers.
MOST_BITS_OF_A_ROOT = 2000


class Function(NamedTuple):
    """`slopes` takes the result and then the operands, and `formula` takes sympy and then the operands."""

    in_decimals: Callable[..., Decimal]
    in_floats: Callable[..., Any]
    slopes: Callable[..., tuple[Any, ...]]
    formula: Callable[..., Any]


FUNCTIONS = {
    "exp": Function(Decimal.exp, np.exp, lambda y, x: (y,), lambda algebra, x: algebra.exp(x)),
    "ln": Function(Decimal.ln, np.log, lambda y, x: (1 / x,), lambda algebra, x: algebra.log(x)),
    "sqrt": Function(Decimal.sqrt, np.sqrt, lambda y, x: (1 / (2 * y),), lambda algebra, x: algebra.sqrt(x)),
    "logistic": Function(
        lambda x: (-x).exp(),  # the odds against, which `rounded_value` turns into the probability
        logistic,
        lambda y, x: (y * logistic(-x),),
        lambda algebra, x: 1 / (1 + algebra.exp(-x)),
    ),
    # Any power but a whole one whose exact value is short enough, which is the operator ^.
    "power": Function(
        Decimal.__pow__,
        np.float_power,
        lambda y, base, exponent: (exponent * base ** (exponent - 1), y * np.log(base) if y else 0.0),
        lambda algebra, base, exponent: algebra.Pow(base, exponent, evaluate=False),
    ),
}


def rounded_value(name: str, *operands: Fraction) -> tuple[Fraction, bool]:
    """Also whether it had to be rounded. Decimals give the same on every platform, which floats do not.

    Raises decimal.InvalidOperation where the function has no value, and OverflowError where that is too long.
    """
    if name in ("sqrt", "power") and (root := _exact_root(*operands)) is not None:
        return root, False
    zeros = max(_zeros(part) for each in operands for part in (each, each - 1))
    if zeros > MOST_ZEROS:
        raise OverflowError
    traps = [decimal.InvalidOperation, decimal.Overflow, decimal.Underflow]
    context = decimal.Context(FIGURES + 2 * zeros, Emin=-MOST_DIGITS, Emax=MOST_DIGITS, traps=traps)
    with decimal.localcontext(context) as used:
        try:
            result = FUNCTIONS[name].in_decimals(
                *(Decimal(each.numerator) / each.denominator for each in operands)
            )
        except (decimal.Overflow, decimal.Underflow):
            raise OverflowError from None
        is_rounded = bool(used.flags[decimal.Inexact])
    if not result.is_finite():
        raise decimal.InvalidOperation
    # In fractions, so that what a probability near 1 leaves of 1 keeps all its figures.
    return (1 / (1 + Fraction(result)) if name == "logistic" else Fraction(result)), is_rounded


def _exact_root(base: Fraction, exponent: Fraction = Fraction(1, 2)) -> Fraction | None:
    """As for (8/1000)^(1/3), which decimals can only approach."""
    parts, degree = base.as_integer_ratio(), exponent.denominator
    bits = max(parts).bit_length()
    if base <= 0 or not 1 < degree <= bits or bits * abs(exponent.numerator) > MOST_BITS_OF_A_ROOT:
        return None
    root = Fraction(*(_whole_root(part, degree) for part in parts))
    return root**exponent.numerator if root**degree == base else None


def _whole_root(number: int, degree: int) -> int:
    """Rounded down, by Newton's method from above."""
    root: int = 1 << -(-number.bit_length() // degree)
    while (lower := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = lower
    return root


def _zeros(value: Fraction) -> int:
    """About how many powers of ten it is from 1."""
    bits = abs(value.numerator.bit_length() - value.denominator.bit_length()) if value else 0
    return math.ceil(bits * math.log10(2))
