"""A derivation -> a formula in a few inputs, with the numbers put in for all the rest."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import sympy

from cascade.derivation.formulas import Definition, Expr, Input, needed_for
from cascade.derivation.notation import Notation
from cascade.derivation.summation import FormulaTooLargeError
from cascade.diagnostics.messages import CallError
from cascade.inference.results import MOST_DIGITS_SHOWN
from cascade.model.case import Case
from cascade.model.quantities import inputs_of
from cascade.syntax.spelling import name_key
from cascade.text.suggestions import suggestion

MOST_SYMBOLS_TO_CANCEL = 6
MOST_OPERATIONS_TO_CANCEL = 400
MOST_OPERATIONS_INLINE = 60
ROUNDED_FIGURES = 15


def chosen_symbols(case: Case, notation: Notation, names: Iterable[str]) -> set[Expr]:
    """A name is a symbol, a parameter, or a profile, source, event or finding, which stands for all its inputs."""
    symbols = {symbol.name: symbol for symbol, value in notation.values.items() if value.is_Rational}
    owners = {name_key(number.parameter): [number] for number in case.numbers if number.parameter}
    wanted = {name_key(name) for name in names}
    cells = {
        each.name: [cell for rows in each.all_rows for cell in rows.cells]
        for each in (*case.sources, *case.profiles)
    }
    cells |= {finding.name: finding.rows.cells for finding in case.findings}
    cells |= {event.name: event.cells for event in case.events if event.cells}
    for owner, own in cells.items():
        owners[name_key(owner)] = inputs_of(own) if name_key(owner) in wanted else []

    chosen = set()
    for name in names:
        if name_key(name) in owners:
            numbers = owners[name_key(name)]
            chosen |= {notation.expressions[each] for each in numbers if each in notation.expressions}
            chosen |= {
                each.symbol for each in notation.inputs if each.moment_of and each.moment_of in numbers
            }
        elif name in symbols:
            chosen.add(symbols[name])
        else:
            hint = suggestion(name, [*owners, *symbols], "'cascade derive' lists the symbols")
            raise CallError(
                f"'{name}' is not a symbol of the formula, nor a parameter, profile, source, event or finding; {hint}"
            )
    return chosen


def narrowed(
    notation: Notation, ratios: Sequence[Expr], kept: set[Expr], *, is_rounded: bool
) -> tuple[list[Input], list[Definition], list[Expr]]:
    inputs = [each for each in notation.inputs if each.symbol in kept]
    standing_for = {
        each.symbol: notation.values[each.symbol] for each in notation.inputs if each.symbol not in kept
    }
    if is_rounded:
        standing_for = {symbol: _shortened(value) for symbol, value in standing_for.items()}
    varying, definitions = set(kept), []

    def put_in(expression: Expr, value: Expr, meaning: str) -> Expr:
        if any(_is_vast(power, standing_for) for power in expression.atoms(sympy.Pow)):
            raise FormulaTooLargeError
        if value.is_finite:
            return _tidied(expression.xreplace(standing_for))
        # Multiplied out, ∞ could become ∞ − ∞; and unless they have names, the factors of 0/0 could cancel.
        factors = []
        for base, exponent in (factor.as_base_exp() for factor in sympy.Mul.make_args(expression)):
            part = _tidied(base.xreplace(standing_for))
            if value is sympy.nan and not (base.is_Symbol and part == base):
                name = sympy.Symbol(f"S_{notation.fresh('S')}")
                definitions.append(Definition(name, part, notation.value_of(base), f"a factor of {meaning}"))
                part = name
            factors.append(part**exponent)
        return sympy.Mul(*factors)

    for definition in notation.definitions:
        symbol, expression, value, meaning = definition
        if symbol in kept:
            inputs.append(Input(symbol, Fraction(value.p, value.q), meaning, None))
        elif varying.isdisjoint(expression.free_symbols):
            standing_for[symbol] = _shortened(value) if is_rounded else value
        else:
            varying.add(symbol)
            expression = put_in(expression, value, meaning)
            is_short = (
                expression.free_symbols <= kept and sympy.count_ops(expression) <= MOST_OPERATIONS_INLINE
            )
            # For the same reason, a step whose value is 0 or infinite keeps its name.
            if is_short and value.is_finite and not value.is_zero:
                standing_for[symbol] = expression
            else:
                definitions.append(definition._replace(expression=expression))
    formulas = [put_in(ratio, notation.value_of(ratio), "the ratio") for ratio in ratios]
    return inputs, needed_for(formulas, definitions), formulas


def _shortened(value: Expr) -> Expr:
    """The long fraction that stands for a function's value is no more exact than its decimals."""
    return value.evalf(ROUNDED_FIGURES) if value.is_Rational and value.q > 10**ROUNDED_FIGURES else value


def _is_vast(power: Expr, standing_for: dict[Expr, Expr]) -> bool:
    """sympy would raise each number in a product to the power."""
    base, exponent = (each.xreplace(standing_for) for each in power.args)
    return bool(
        exponent.is_Rational and abs(exponent) > MOST_DIGITS_SHOWN and (base.is_Mul or base.is_Rational)
    )


def _tidied(expression: Expr) -> Expr:
    if expression.has(sympy.Sum):  # which would be written out, term by term
        return expression
    expression = expression.doit()
    if any(max(abs(each.p), each.q) >= 10**MOST_DIGITS_SHOWN for each in expression.atoms(sympy.Rational)):
        raise FormulaTooLargeError
    is_small = (
        len(expression.free_symbols) <= MOST_SYMBOLS_TO_CANCEL
        and sympy.count_ops(expression) <= MOST_OPERATIONS_TO_CANCEL
        and all(power.exp.is_Integer and abs(power.exp) <= 10 for power in expression.atoms(sympy.Pow))
    )
    if is_small and not expression.has(sympy.Float, sympy.Function, sympy.zoo, sympy.nan):
        return min(sympy.cancel(expression), expression, key=sympy.count_ops)
    return expression
