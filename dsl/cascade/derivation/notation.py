"""Symbols for a case's inputs, and named steps over them, each with its value."""

import builtins
import keyword
import math
import operator
import re
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, reduce
from typing import Any

import mpmath
import numpy as np
import sympy
from sympy.printing.str import StrPrinter

from cascade.derivation.formulas import Definition, Expr, Input
from cascade.engine.arithmetic import Arithmetic, Array
from cascade.inference.floats import log_at_means
from cascade.inference.results import LN10
from cascade.inference.terms import Term
from cascade.model.count_densities import CountFamily
from cascade.model.densities import Family
from cascade.model.functions import FUNCTIONS
from cascade.model.quantities import Cell, Density, Number, Quantity, compute
from cascade.text.figures import figure, log_figure

DIGITS = 40
# Of 2. Beyond it a float would make too long a fraction.
_LARGEST_EXPONENT = 70_000
LONGEST_PRODUCT = 12
_OPERATIONS = {sympy.Add: operator.add, sympy.Mul: operator.mul, sympy.Pow: operator.pow}


def in_reading_order(total: Expr) -> list[Expr]:
    """A sum's terms with the subtracted ones last: A - 1 and 1 - p, never -1 + A."""
    return sorted(total.args, key=lambda term: (bool(term.as_coeff_Mul()[0].is_negative), term.is_number))


class _Printer(StrPrinter):  # type: ignore[misc]
    def _as_ordered_terms(self, expr: Expr, order: object = None) -> list[Expr]:
        return in_reading_order(expr)


_PRINTER = _Printer({"order": "none"})


def plain(expression: Expr) -> str:
    """In sympy's syntax."""
    return str(_PRINTER.doprint(expression))


def rational(value: Fraction) -> Expr:
    return sympy.Rational.from_coprime_ints(*value.as_integer_ratio())


def untidied(operation: Expr, *operands: Expr) -> Expr:
    """A sum or product that sympy leaves alone. With `evaluate=False` its checks still take ten times as long."""
    return operation._from_args(operands, is_commutative=True)


def as_fraction(value: Expr) -> Fraction | None:
    """None for what a division by 0 leaves."""
    if value.is_Rational:
        return Fraction(value.p, value.q)
    if value.is_Float:
        sign, mantissa, exponent, _ = value._mpf_
        size = int(mantissa) * Fraction(2) ** max(-_LARGEST_EXPONENT, min(_LARGEST_EXPONENT, int(exponent)))
        return -size if sign else size
    return None


def log10_of(value: Expr) -> float | None:
    if value is sympy.nan:
        return None
    if value.is_infinite or value.is_zero:
        return math.inf if value.is_infinite else -math.inf
    return float(sympy.log(value.evalf(30))) / LN10


def value_figure(value: Expr, digits: int = 4) -> str:
    return (
        figure(Fraction(value.p, value.q), digits)
        if value.is_Rational
        else log_figure(log10_of(value), digits)
    )


def _can_be_a_symbol(name: str) -> bool:
    """Plain enough for any formula, and neither one of sympy's or Python's names nor like one of ours."""
    is_plain = re.fullmatch(r"[a-z]{3,}(_[a-z]+)*", name) and len(name) <= 24
    return bool(is_plain) and not (hasattr(sympy, name) or hasattr(builtins, name) or keyword.iskeyword(name))


class Notation:
    """Also a valuation: the engine runs on its symbols."""

    def __init__(self) -> None:
        self.inputs: list[Input] = []
        self.definitions: list[Definition] = []
        self.values: dict[Expr, Expr] = {}
        self.expressions: dict[Quantity, Expr] = {}
        self.arithmetic: Arithmetic = _ShortProducts(self)
        self._steps: dict[Expr, Expr] = {}
        self._densities: dict[Density, Expr] = {}
        self._counts: Counter[str] = Counter()
        self._taken: set[str] = set()

    def fresh(self, *letters: str) -> str:
        """A number that is still free as the subscript of each of the letters."""
        while True:
            self._counts[letters[0]] += 1
            subscript = str(self._counts[letters[0]])
            if not any(f"{letter}_{subscript}" in self._taken for letter in letters):
                return subscript

    def reserve(self, names: Sequence[str]) -> None:
        self._taken.update(names)

    def define(self, name: str, expression: Expr, meaning: str, value: Expr = None) -> Expr:
        expression = sympy.S(expression) if isinstance(expression, int) else expression
        if value is None:
            value = self.value_of(expression)
        symbol = self._symbol(name, value)
        self.definitions.append(Definition(symbol, expression, value, meaning))
        return symbol

    def value_of(self, expression: Expr) -> Expr:
        value = self._with_values(expression)
        return value if value.is_Atom else value.evalf(DIGITS)

    def _with_values(self, expression: Expr) -> Expr:
        """By the numbers' own arithmetic. `xreplace` would build and tidy each sum as if it had symbols."""
        if expression.is_Atom:
            return self.values.get(expression, expression)
        if operation := _OPERATIONS.get(expression.func):
            return reduce(operation, map(self._with_values, expression.args))
        value = expression.xreplace(self.values)
        return value.doit() if value is expression else value

    def step(self, expression: Expr, meaning: str) -> Expr:
        """A name for an intermediate result, the same one if it comes up again."""
        if isinstance(expression, int) or expression.is_Atom:
            return expression
        if expression not in self._steps:
            self._steps[expression] = self.define(f"S_{self.fresh('S')}", expression, meaning)
        return self._steps[expression]

    def named(self, quantity: Quantity, name: str, meaning: str) -> Expr:
        """The symbol `name` for a quantity: the input itself if that has no symbol yet, else a definition."""
        if isinstance(quantity, Number) and quantity.is_input and quantity not in self.expressions:
            self.expressions[quantity] = self._input(quantity, name)
            return self.expressions[quantity]
        return self.define(name, self.expression(quantity), meaning, rational(quantity.value))

    def moment(self, name: str, number: Number, power: int, value: Fraction) -> Expr:
        symbol = self._symbol(name, rational(value))
        meaning = (
            f"the mean of {number.name}" if power == 1 else f"the mean of {number.name} to the power {power}"
        )
        self.inputs.append(Input(symbol, value, meaning, None, number))
        return symbol

    def expression(self, cell: Cell) -> Expr:
        if isinstance(cell, Density):
            if cell not in self._densities:
                self._densities[cell] = self._define_density(cell)
            return self._densities[cell]
        return compute(cell, self.expressions, self._leaf, self._function, self._name_parameter)

    def _define_density(self, density: Density) -> Expr:
        formula, value = _worked_density(
            density, [*map(self.expression, (*density.measured, *density.arguments))]
        )
        noun, row = "probability" if density.censoring else density.family.noun, density.arguments[0].identity
        return self.define(
            f"d_{self.fresh('d')}", formula, f"the {noun} of {row.owner}{row.condition.suffix}", value
        )

    def stack(self, terms: Sequence[Term]) -> Array:
        cells = [self.expression(cell) for term in terms for cell in term.cells]
        return np.array(cells, dtype=object).reshape(len(terms), -1, 1)

    def _leaf(self, quantity: Quantity) -> Expr:
        if isinstance(quantity, Number):
            return self._input(quantity, self._name_for(quantity))
        return rational(quantity.value)

    def _function(self, result: Quantity, operands: list[Expr]) -> Expr:
        """Named, with the value that the evaluation used, so that what follows from it stays in fractions."""
        formula = FUNCTIONS[result.operator].formula(sympy, *operands)
        meaning = "a power" if result.operator == "power" else f"a value of {result.operator}"
        return self.define(f"F_{self.fresh('F')}", formula, meaning, rational(result.value))

    def _name_parameter(self, quantity: Quantity, expression: Expr) -> Expr:
        if isinstance(quantity, Number) and quantity.parameter:
            return self.define(
                self._name_for(quantity), expression, _meaning(quantity), rational(quantity.value)
            )
        return expression

    def _name_for(self, number: Number) -> str:
        if _can_be_a_symbol(number.parameter):
            return number.parameter
        return f"{number.role.letter}_{self.fresh(number.role.letter)}"

    def _input(self, number: Number, name: str) -> Expr:
        symbol = self._symbol(name, rational(number.value))
        self.inputs.append(Input(symbol, number.value, _meaning(number), number))
        return symbol

    def _symbol(self, name: str, value: Expr) -> Expr:
        symbol = sympy.Symbol(name)
        assert symbol not in self.values, name
        self._taken.add(name)
        self.values[symbol] = value
        return symbol


def _meaning(number: Number) -> str:
    if not number.parameter:
        return number.name
    described = f": {number.description}" if number.description else ""
    return f"the parameter {number.parameter}{described}"


@cache
def _density(family: Family, censoring: str) -> tuple[Expr, tuple[Expr, ...], Callable[..., Any]]:
    """The textbook formula, its symbols (the measurement, then the arguments), and a function for its value."""
    symbols = sympy.symbols(f"x:{family.dimensions + len(family.arguments)}", cls=sympy.Dummy)
    formula = family.formula(sympy, censoring, symbols[family.dimensions :], symbols[: family.dimensions])
    return formula, symbols, sympy.lambdify(symbols, formula, "mpmath")


def _worked_density(density: Density, numbers: Sequence[Expr]) -> tuple[Expr, Expr]:
    if density.family.excludes([each.value for each in density.measured]):
        certainty = sympy.S.One if density.censoring == "above" else sympy.S.Zero
        return certainty, certainty
    if isinstance(density.family, CountFamily) and density.censoring:
        # Taken from 1 as the formula has it, a far tail would lose every figure.
        tail = density.family.formula(sympy, density.censoring, numbers[1:], numbers[:1])
        log = log_at_means(density)
        return tail, sympy.S.Zero if log == -math.inf else sympy.exp(sympy.Float(log, DIGITS))
    formula, symbols, function = _density(density.family, density.censoring)
    with mpmath.workdps(DIGITS):
        exact = (number.value for number in (*density.measured, *density.arguments))
        value = sympy.Float(
            function(*(mpmath.mpf(each.numerator) / each.denominator for each in exact)), DIGITS
        )
    return _put_in(formula, dict(zip(symbols, numbers, strict=True))), value


def _put_in(formula: Expr, parts: dict[Expr, Expr]) -> Expr:
    """Like `xreplace`, but with no tidying, which for a thousand densities would take most of the time."""
    if formula.is_number or formula in parts:
        return parts.get(formula, formula)
    operands = [_put_in(each, parts) for each in formula.args]
    if formula.is_Add or formula.is_Mul:
        return untidied(formula.func, *operands)
    return formula.func(*operands, evaluate=False)


class _ShortProducts(Arithmetic):
    """Names a product before it grows too long to read."""

    def __init__(self, notation: Notation) -> None:
        def shortened(cell: Expr) -> Expr:
            is_long = len(sympy.Mul.make_args(cell)) > LONGEST_PRODUCT
            return notation.step(cell, "part of a long product") if is_long else cell

        self._shorten = np.frompyfunc(shortened, 1, 1)

    def multiply(self, left: Array, right: Array) -> Array:
        product: Array = self._shorten(left * right)
        return product
