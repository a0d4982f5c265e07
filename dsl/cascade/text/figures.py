"""Numbers for people: rounded once, from the exact value, and never into a certainty."""

import math
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Protocol

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_SMALLEST_PERCENT = Fraction(1, 100_000)


class _Ratio(Protocol):
    @property
    def log10(self) -> float | None: ...

    @property
    def exact(self) -> Fraction | None: ...


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def rounded(value: Fraction, digits: int) -> Decimal:
    above, below = value.numerator, value.denominator
    context = Context(prec=digits, rounding=ROUND_HALF_UP, Emax=MAX_EMAX, Emin=MIN_EMIN)
    if max(above.bit_length(), below.bit_length()) < 2000:
        return context.divide(Decimal(above), Decimal(below))
    # Turning a long integer into a Decimal takes quadratic time, so divide first.
    shift = digits + 5 - int((above.bit_length() - below.bit_length()) * math.log10(2))
    quotient = abs(above) * 10 ** max(0, shift) // (below * 10 ** max(0, -shift))
    return Decimal(quotient if above > 0 else -quotient).scaleb(-shift, context)


def _spelled(number: Decimal, zeros_to: int = 0) -> str:
    """`zeros_to` keeps that many significant digits, to show that 2.00 is rounded and 2 is not."""
    if not number:
        return "0"
    sign, digits, _ = number.as_tuple()
    figures, exponent = "".join(map(str, digits)).rstrip("0").ljust(zeros_to, "0"), number.adjusted()
    if -5 <= exponent < 9:
        text = format(Decimal(f"{figures}e{exponent - len(figures) + 1}"), ",f")
    else:
        mantissa = f"{figures[0]}.{figures[1:]}".removesuffix(".")
        text = f"{mantissa} × 10{str(exponent).translate(_SUPERSCRIPTS)}"
    return ("−" if sign else "") + text


def figure(value: Fraction, digits: int = 4) -> str:
    number = rounded(value, digits)
    is_exact = abs(number.adjusted()) < 5000 and Fraction(number) == value
    return _spelled(number, 0 if is_exact else digits)


def float_figure(value: float, digits: int = 3) -> str:
    return _spelled(rounded(Fraction(value), digits)) if math.isfinite(value) else "∞" if value > 0 else "−∞"


def log_figure(log10: float | None, digits: int = 3) -> str:
    """The number whose logarithm this is."""
    if log10 is None or math.isnan(log10):
        return "undefined"
    if math.isinf(log10):
        return "infinite" if log10 > 0 else "0"
    mantissa, exponent = Decimal(f"{10 ** (log10 % 1):.{digits - 1}e}").as_tuple()[1:]
    assert isinstance(exponent, int)
    return _spelled(Decimal((0, mantissa, exponent + math.floor(log10))), digits)


def ratio_figure(ratio: _Ratio, digits: int = 3) -> str:
    return log_figure(ratio.log10, digits) if ratio.exact is None else figure(ratio.exact, digits)


def tipping_figure(value: float, present: float) -> str:
    """Three figures, or as many as tell it from the present value and from 1."""
    digits = 3
    while (
        digits < 9
        and value not in (present, 1)
        and float_figure(value, digits) in (float_figure(present, digits), "1")
    ):
        digits += 1
    return float_figure(value, digits)


def log_percent(natural_log: float) -> str:
    """A probability found in floats, which cannot show that it is exactly 1."""
    return (
        "0%"
        if natural_log == -math.inf
        else percent(Fraction(min(max(math.exp(natural_log), 1e-9), 1 - 1e-9)))
    )


def percent(probability: Fraction, digits: int = 3) -> str:
    if 0 < probability < _SMALLEST_PERCENT:
        return "less than 0.001%"
    if 0 < 1 - probability < _SMALLEST_PERCENT:
        return "more than 99.999%"
    while probability < 1 and rounded(probability, digits) == 1:
        digits += 1
    return figure(100 * probability, digits) + "%"
