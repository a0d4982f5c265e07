"""Numbers for people: rounded from the exact value, alike on every machine, and never into a certainty."""

import math
from collections.abc import Collection, Iterable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache, lru_cache
from typing import Protocol

_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
NO_FIGURE = "–"
_FEW_FIGURES, _SURE_FIGURES = 8, 11
# A probability below one in this many is not given as a percentage.
_RAREST_PERCENT = 100_000
# Turning an integer of more bits into a Decimal is slow, since that takes quadratic time.
_MOST_BITS_CONVERTED = 2000
_PLACES_IN_A_FLOAT = 16

Real = Fraction | Decimal | float


class _Ratio(Protocol):
    @property
    def log10(self) -> float | None: ...

    @property
    def exact(self) -> Fraction | None: ...

    @property
    def error(self) -> float: ...

    @property
    def is_range(self) -> bool: ...


def subscript(number: int) -> str:
    return str(number).translate(_SUBSCRIPTS)


def superscript(number: int) -> str:
    return str(number).translate(_SUPERSCRIPTS)


def rounded(value: Real, digits: int) -> Decimal:
    context = _first_context(digits)
    number = (
        context.plus(value) if isinstance(value, Decimal) else _quotient(*value.as_integer_ratio(), context)
    )
    return _context(digits).plus(number)


@cache
def _context(digits: int) -> Context:
    return Context(prec=digits, rounding=ROUND_HALF_UP, Emax=MAX_EMAX, Emin=MIN_EMIN)


@cache
def _first_context(digits: int) -> Context:
    """A few figures are taken from the first eleven, so that 0.1875 rounds alike whatever a float's last bits are."""
    return _context(_SURE_FIGURES if digits <= _FEW_FIGURES else digits)


def _quotient(above: int, below: int, context: Context) -> Decimal:
    if above.bit_length() < _MOST_BITS_CONVERTED and below.bit_length() < _MOST_BITS_CONVERTED:
        return context.divide(above, below)
    shift = context.prec + 5 - int((above.bit_length() - below.bit_length()) * math.log10(2))
    quotient = abs(above) * 10 ** max(0, shift) // (below * 10 ** max(0, -shift))
    return Decimal(quotient if above > 0 else -quotient).scaleb(-shift, context)


def power_of_ten(log10: float) -> Decimal:
    """Of a finite logarithm. Unlike a float, it has no limit to its range."""
    mantissa = round(10 ** (log10 % 1) * 10**_PLACES_IN_A_FLOAT)
    return Decimal(f"{mantissa}e{math.floor(log10) - _PLACES_IN_A_FLOAT}")


# With three or four figures, the same numbers come up again and again in a long table.
@lru_cache(maxsize=16384)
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
        text = f"{mantissa} × 10{superscript(exponent)}"
    return ("−" if sign else "") + text


def figure(value: Fraction | Decimal, digits: int = 4) -> str:
    return _figure(*value.as_integer_ratio(), digits)


# People write few different rates, however many sources there are. A Fraction is slow to hash, so this takes its parts.
@lru_cache(maxsize=4096)
def _figure(above: int, below: int, digits: int) -> str:
    number = _context(digits).plus(_quotient(above, below, _first_context(digits)))
    is_exact = abs(number.adjusted()) < 5000 and number.as_integer_ratio() == (above, below)
    return _spelled(number, 0 if is_exact else digits)


def float_figure(value: float, digits: int = 3) -> str:
    if not math.isfinite(value):
        return "∞" if value > 0 else "−∞"
    return _spelled(rounded(value, digits))


@lru_cache(maxsize=4096)
def log_figure(log10: float | None, digits: int = 3) -> str:
    """The number whose logarithm this is."""
    if log10 is None or math.isnan(log10):
        return "undefined"
    if math.isinf(log10):
        return "infinite" if log10 > 0 else "0"
    return _spelled(rounded(power_of_ten(log10), digits), digits)


def ratio_figure(ratio: _Ratio, digits: int = 3) -> str:
    """With no more figures than its integration can vouch for."""
    if ratio.exact is not None:
        return figure(ratio.exact, digits)
    if ratio.log10 is not None and ratio.is_range:
        return log_span(ratio.log10 - ratio.error, ratio.log10 + ratio.error, min(digits, 3))
    sure = max(3, math.floor(-math.log10(ratio.error))) if ratio.error else digits
    return log_figure(ratio.log10, min(digits, sure))


def log_span(low: float, high: float, digits: int) -> str:
    return f"{log_figure(low, digits)} to {log_figure(high, digits)}".replace("infinite", "infinity")


def _digits_to_tell(value: float, others: Iterable[float]) -> int:
    """Three, or as many as leave rounding a small part of the way to the nearest of the others."""
    gaps = [abs(value - each) for each in others if each != value]
    if not value or math.isinf(gap := min(gaps, default=math.inf)):
        return 3
    needed = 1 + math.ceil(math.log10(abs(value) / gap) + 0.3)
    return min(max(3, needed), 10)


def figure_beyond(value: float, others: Sequence[float], *, upwards: bool) -> str:
    """A limit, rounded towards the values that it lets in, and told apart from the `others` and from 1."""
    if not math.isfinite(value):
        return float_figure(value)
    digits = _digits_to_tell(value, [*others, 1] if value < 1 else others)
    # A search leaves a limit of 0.35 at 0.3499999, which must not be rounded down to 0.349.
    tidied = _quotient(*value.as_integer_ratio(), _context(min(digits + 3, _SURE_FIGURES)))
    return _spelled(Context(prec=digits, rounding=ROUND_CEILING if upwards else ROUND_FLOOR).plus(tidied))


@lru_cache(maxsize=4096)
def figure_among(value: float, others: tuple[float, ...]) -> str:
    """With as many figures as tell it from the `others`."""
    return (
        float_figure(value, _digits_to_tell(value, others)) if math.isfinite(value) else float_figure(value)
    )


def range_figures(*values: float) -> list[str]:
    return [figure_among(each, values) for each in values]


def digits_for(value: Real, digits: int, edges: Collection[Fraction | int]) -> int:
    """As many more as keep it from being rounded onto one of the `edges`, or past one."""
    if not edges:
        return digits
    sure = rounded(value, _SURE_FIGURES)

    def is_misplaced(shown: Decimal) -> bool:
        low, high = (shown, sure) if shown < sure else (sure, shown)
        return low != high and any(low <= edge <= high for edge in edges)

    while digits < _SURE_FIGURES and is_misplaced(rounded(value, digits)):
        digits += 1
    return digits


def _is_rare(part: int, whole: int) -> bool:
    return 0 < part * _RAREST_PERCENT < whole


def chance_figure(probability: Fraction, digits: int = 3) -> str:
    """A percentage or, where that would be lost among its zeros, so many to one."""
    if _is_rare(*probability.as_integer_ratio()):
        return f"1 in {figure(rounded(1 / probability, 2))}"
    return percent(probability, digits)


def log_percent(natural_log: float, digits: int = 3) -> str:
    """A probability found in floats, which cannot show that it is exactly 1."""
    if natural_log == -math.inf:
        return "0%"
    return percent_short_of_certain(max(math.exp(natural_log), 1e-9), digits)


def percent_short_of_certain(chance: float, digits: int = 3) -> str:
    """Of a float that is known not to be 1, but may have been rounded to it."""
    return percent(Fraction(min(chance, 1 - 1e-9)), digits)


def percent(probability: Fraction, digits: int = 3) -> str:
    return _percent(*probability.as_integer_ratio(), digits)


@lru_cache(maxsize=4096)
def _percent(part: int, whole: int, digits: int) -> str:
    if _is_rare(part, whole):
        return "less than 0.001%"
    if _is_rare(whole - part, whole):
        return "more than 99.999%"
    # Whether a float is exactly 90%, and so is shown without a zero, must not turn on its last bits.
    sure = _quotient(100 * part, whole, _context(_SURE_FIGURES))
    while (shown := _context(digits).plus(sure)) == 100 and part < whole:
        digits += 1
    return _spelled(shown, 0 if shown == sure else digits) + "%"


def in_decimal(value: Fraction, digits: int = 12) -> str:
    """For messages; safe far outside the range of a float."""
    number = Context(prec=digits).divide(value.numerator, value.denominator).normalize()
    return f"{number:f}" if -7 < number.adjusted() < 16 else f"{number:e}"


def mean_percent(probability: float) -> str:
    """To one decimal place. A mean that only rounds to 0% or 100% is not shown as either."""
    if probability > 0.9995:
        return "> 99.9%"
    return "< 0.1%" if probability < 0.0005 else f"{100 * probability:.1f}%"


def percentage_points(difference: float) -> str:
    return f"{100 * difference:.1f}".replace("-", "−")


def p_value(p: float | None) -> str:
    if p is None:
        return NO_FIGURE
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def two_places(value: float | None, *, signed: bool = False) -> str:
    if value is None or math.isnan(value):
        return NO_FIGURE
    size = "∞" if math.isinf(value) else f"{abs(value):,.2f}"
    if size == "0.00":
        return figure(Fraction(value), 1) if signed else size
    if value < 0:
        return f"−{size}"
    return f"+{size}" if signed else size


def score_figure(value: float) -> str:
    """Never rounded to a perfect 0 or 1."""
    if math.isinf(value):
        return "infinite"
    is_near = round(value, 12) not in (0, 1) and round(value, 3) in (0, 1)
    return f"{value:,.{math.ceil(-math.log10(abs(value - round(value)))) if is_near else 3}f}"
