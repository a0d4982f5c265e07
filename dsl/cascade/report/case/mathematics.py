"""sympy's expressions -> LaTeX in pieces short enough for a line, in symbols and with the numbers put in."""

import unicodedata
from collections.abc import Callable, Mapping

import sympy
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE

from cascade.derivation.formulas import Definition, Expr
from cascade.derivation.notation import in_reading_order, value_figure

DIGITS = 5
LONGEST_FRACTION = 24
MOST_FACTORS_UNBROKEN = 4
# A longer fraction is shown as rounded, without the long work of finding out.
_MOST_BITS_CHECKED = 15_000
_GREEK = ("Lambda", "theta", "pi", "mu")


def _is_named(symbol: Expr) -> bool:
    stem = symbol.name.partition("_")[0]
    return len(stem) > 1 and stem not in _GREEK


def symbol_latex(symbol: Expr) -> str:
    stem, *subscripts = symbol.name.split("_")
    if _is_named(symbol):
        # A parameter's own name, which is only ever plain letters and underscores.
        return rf"\text{{{symbol.name.replace('_', ' ')}}}"
    stem = f"\\{stem}" if stem in _GREEK else stem
    parts = [rf"\text{{{part}}}" if part in ("yes", "no") else part for part in subscripts]
    return f"{stem}_{{{','.join(parts)}}}" if parts else str(stem)


def figure_latex(figure: str) -> str:
    words = {"infinite": r"\infty", "undefined": r"\text{undefined}"}
    mantissa, _, power = words.get(figure, figure).replace(",", "{,}").partition(" × 10")
    text = mantissa + (rf" \times 10^{{{unicodedata.normalize('NFKC', power)}}}" if power else "")
    return text.replace("−", "-")


class _Printer(LatexPrinter):  # type: ignore[misc]
    def __init__(self, spell: Callable[[Expr], str], times: str | None) -> None:
        super().__init__({"order": "none", "mul_symbol": times, "ln_notation": True})
        self._spell = spell

    def _as_ordered_terms(self, expr: Expr, order: object = None) -> list[Expr]:
        return in_reading_order(expr)

    def _print_Symbol(self, expr: Expr, style: str = "plain") -> str:
        return self._spell(expr)

    def _print_Pow(self, expr: Expr) -> str:
        """v has a fraction in its denominator, which is easier to read with a slash."""
        above, below = sympy.fraction(expr.base + 1)
        if expr.exp == -1 and below.is_Symbol and above.is_Atom:
            return rf"\frac{{1}}{{{self._print(above)} / {self._print(below)} - 1}}"
        return str(super()._print_Pow(expr))

    def pieces(self, expression: Expr) -> list[str]:
        """Sums break between terms, and long products between factors."""
        if expression.is_Add:
            pieces: list[str] = []
            for term in in_reading_order(expression):
                is_taken_away = term.could_extract_minus_sign()
                first, *others = self._factors(-term if is_taken_away else term)
                if is_taken_away:
                    first = "{}- " + first
                elif pieces:
                    first = "{}+ " + first
                pieces += [first, *others]
            return pieces
        return self._factors(expression)

    def _factors(self, term: Expr) -> list[str]:
        if (
            not term.is_Mul
            or len(term.args) <= MOST_FACTORS_UNBROKEN
            or any(factor.is_Pow for factor in term.args)
        ):
            return [self.parenthesize(term, PRECEDENCE["Add"] + 1) if term.is_Add else self.doprint(term)]
        first, *others = (self.parenthesize(factor, PRECEDENCE["Mul"] - 1) for factor in term.args)
        return [first, *(rf"{{}}\times {factor}" for factor in others)]


_IN_SYMBOLS, _IN_NAMES = _Printer(symbol_latex, None), _Printer(symbol_latex, "times")


def in_symbols(expression: Expr) -> list[str]:
    """Two names side by side would read as one, so their product has its sign."""
    has_names = any(map(_is_named, expression.free_symbols))
    return (_IN_NAMES if has_names else _IN_SYMBOLS).pieces(expression)


def _in_numbers(expression: Expr, values: Mapping[Expr, Expr]) -> list[str]:
    def spell(symbol: Expr) -> str:
        if symbol not in values:  # the index of a sum
            return symbol_latex(symbol)
        text = figure_latex(value_figure(values[symbol], DIGITS))
        return rf"\left({text}\right)" if text[0] == "-" or "times" in text else text

    return _Printer(spell, "times").pieces(expression)


def _equals(pieces: list[str], sign: str = "=") -> list[str]:
    return [f"{{}}{sign} {pieces[0]}", *pieces[1:]]


def _is_exact(value: Expr) -> bool:
    if not value.is_Rational:
        return not value.is_Float
    if max(abs(value.p), value.q).bit_length() > _MOST_BITS_CHECKED:
        return False
    mantissa, _, power = value_figure(value, DIGITS).replace(",", "").partition(" × 10")
    written = unicodedata.normalize("NFKC", f"{mantissa}e{power or 0}").replace("−", "-")
    return bool(sympy.Rational(written) == value)


def result(value: Expr, *, with_fraction: bool = False) -> list[str]:
    """'= 0.25', or '≈ 0.33333' with or without ', exactly 1/3'."""
    decimal = figure_latex(value_figure(value, DIGITS))
    if _is_exact(value):
        return _equals([decimal])
    is_short = value.is_Rational and max(abs(value.p), value.q) < 10**LONGEST_FRACTION
    if with_fraction and is_short:
        return _equals([decimal + r",\quad", r"\text{exactly}\;" + sympy.latex(value)], r"\approx")
    return _equals([decimal], r"\approx")


def worked(
    definition: Definition, values: Mapping[Expr, Expr], *, with_fraction: bool = False, abridged: str = ""
) -> list[str]:
    """The symbol, its formula, the numbers put in, and the result. `abridged` stands for the middle two."""
    symbol, expression, value, _ = definition
    pieces = [symbol_latex(symbol)]
    if abridged:
        pieces += _equals([abridged])
    elif not expression.is_number:
        pieces += _equals(in_symbols(expression))
        if not expression.is_Symbol:
            is_exact = all(_is_exact(values[each]) for each in expression.free_symbols)
            pieces += _equals(_in_numbers(expression, values), "=" if is_exact else r"\approx")
    return pieces + result(value, with_fraction=with_fraction)
