"""Expressions as written -> quantities, with each written number recorded once."""

import re
from collections.abc import Iterable, Iterator
from decimal import Context, Decimal
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from math import lcm

from cascade.model.allowance import ORDINARY_WORDING, Allowance, Resource
from cascade.model.names import Names
from cascade.model.quantities import (
    Counts,
    Domain,
    Interval,
    Limits,
    Number,
    Quantity,
    Role,
    Uncertainty,
    combine,
    inputs_of,
)
from cascade.syntax.characters import DASHES
from cascade.syntax.diagnostics import CaseError, Log, already_reported, chain_of, fault
from cascade.syntax.numerals import MOST_DIGITS, read_numeral
from cascade.syntax.source import Span
from cascade.syntax.tree import Expression, Name, Numeral, Operation, Spread

MOST_BITS = (10**MOST_DIGITS).bit_length()
ORDINARY_BITS = (10**100).bit_length()
LONGEST_CHAIN = 300
LARGEST_COUNT = 10**15


def in_decimal(value: Fraction, digits: int = 12) -> str:
    """For messages; safe far outside the range of a float."""
    rounded = Context(prec=digits).divide(Decimal(value.numerator), Decimal(value.denominator)).normalize()
    return f"{rounded:f}" if -7 < rounded.adjusted() < 16 else f"{rounded:e}"


class Numbers:
    """Reads every expression of a case. The parameters are read first, whatever their order in the file."""

    def __init__(self, names: Names, log: Log, allowance: Allowance) -> None:
        self.allowance = allowance
        self.written: list[Number] = []
        self.closed_rows: list[tuple[Quantity, ...]] = []
        self.powers: list[Quantity] = []
        self._names = names
        self._log = log
        self._parameters: dict[str, Number] = {}
        declared = {each.declaration.name.key: each for each in names.statements["parameter"]}
        needs = {
            key: [name.key for name in names_in(each.declaration.value) if name.key in declared]
            for key, each in declared.items()
        }
        order, circle = in_order(needs)
        if circle:
            path = chain_of([declared[key].declaration.name.text for key in circle], "needs")
            span = declared[circle[0]].declaration.name.span
            log.add(fault(span, f"a parameter is defined by itself: {path}", "give one of them a number"))
        for key in order:
            name, description, value = declared[key].declaration
            assert value is not None
            role = Role(description or name.text, "theta", Domain.ANY)
            with log:
                self._parameters[key] = self.read(value, role, declared[key].head.basis, name.text)

    def read(self, expression: Expression, role: Role, basis: str, parameter: str = "") -> Number:
        number = self._number(expression, role, basis, parameter)
        if not role.domain.holds_exactly(number.value):
            raise _out_of_range(number)
        if number.is_uncertain:
            _check_limits(number)
        self.written.append(number)
        return number

    def read_all(self, numbers: Iterable[tuple[Expression, Role, str]]) -> list[Number]:
        """Like `read` for each, but a fault in one hides none in the next."""
        found, sound = [], True
        for each in numbers:
            try:
                found.append(self.read(*each))
            except CaseError as error:
                self._log.add(error)
                sound = False
        if not sound:
            raise already_reported()
        return found

    def fixed(self, expression: Expression, role: Role) -> Number:
        """A number that is somebody's choice or opinion, and so neither uncertain nor an input."""
        number = self.read(expression, role, "")
        self.written.pop()
        if number.is_uncertain:
            raise fault(expression.span, f"{role.meaning} cannot be uncertain", "give one plain number")
        return number

    def record(self, number: Number) -> Number:
        self.written.append(number)
        return number

    def count(self, expression: Expression, *, beside_of: bool = False) -> int:
        _refuse_percentage(expression, "a count")
        value = self._constant(expression, beside_of) if _is_constant(expression) else None
        if value is None or value.denominator != 1 or value < 0:
            raise fault(expression.span, "a count must be a whole number, 0 or more", "write it as in: 45")
        if value > LARGEST_COUNT:
            raise fault(expression.span, "this count is too large", "a count may be up to 10^15")
        return value.numerator

    def _number(self, expression: Expression, role: Role, basis: str, parameter: str = "") -> Number:
        span = expression.span
        if len(role.meaning) > ORDINARY_WORDING:
            self.allowance.spend(Resource.WORDING, len(role.meaning), span)
        while isinstance(expression, Operation) and expression.operator == "group":
            expression = expression.operands[0]
        uncertainty: Uncertainty | None = None
        formula = None
        if _is_constant(expression):
            value = self._constant(expression)
        elif isinstance(expression, Spread):
            value, uncertainty = self._spread(expression)
        elif isinstance(expression, Operation) and expression.operator == "of":
            uncertainty = Counts(*(self.count(operand, beside_of=True) for operand in expression.operands))
            if uncertainty.seen > uncertainty.total:
                raise fault(span, "the count is larger than its total", "the total comes last: 45 of 50")
            value = uncertainty.mean
        else:
            formula = self._formula(expression, role, basis)
            value = formula.value
        return Number(value, role, span, basis, formula=formula, uncertainty=uncertainty, parameter=parameter)

    def _formula(self, expression: Expression, role: Role, basis: str, counting: bool = False) -> Quantity:
        if isinstance(expression, Name):
            self._names.find(expression, "parameter")
            if expression.key not in self._parameters:
                raise already_reported()
            return self._parameters[expression.key]
        if _is_constant(expression):
            value = self._constant(expression, counting)
            # The 1 of `1 - glare` is arithmetic; the 0.9 of `0.9 * glare` is somebody's estimate.
            if value.denominator == 1:
                return Quantity(value)
        elif isinstance(expression, Operation) and expression.operator != "of":
            beside_in = expression.operator == "in"
            operands = [self._formula(each, role, basis, beside_in) for each in expression.operands]
            if expression.operator == "^":
                self.powers.append(operands[1])
            return self._apply(expression, operands)
        written = " ".join(expression.span.text.split())
        return self._number(expression, Role(f"the {written} in {role.meaning}", "x", Domain.ANY), basis)

    def _constant(self, expression: Expression, counting: bool = False) -> Fraction:
        if isinstance(expression, Numeral):
            return self._paid_for(read_numeral(expression, counting=counting).value, expression.span)
        assert isinstance(expression, Operation)
        counting = expression.operator == "in" or (counting and expression.operator == "^")
        return self._apply(
            expression, [Quantity(self._constant(each, counting)) for each in expression.operands]
        ).value

    def _apply(self, operation: Operation, operands: list[Quantity]) -> Quantity:
        sign, span = operation.operator, operation.span
        if sign == "group":
            return operands[0]
        if sign == "in":
            for operand in operation.operands:
                _refuse_percentage(operand, "a number beside 'in'")
        if sign in ("*", "/"):
            _refuse_unclear_reach(operation)
        if sign == "^":
            base, exponent = operands
            if exponent.value.denominator != 1 or exponent.is_uncertain:
                raise fault(
                    operation.operands[1].span, "a power must be a whole number", "write it as in: 10^9"
                )
            if (_bits(base.value) - 1) * abs(exponent.value) > MOST_BITS:
                raise _too_long(span)
        try:
            result = combine("/" if sign == "in" else sign, *operands)
        except ZeroDivisionError:
            raise fault(span, "this divides by zero", "check the number that it divides by") from None
        if _bits(result.value) > MOST_BITS:
            raise _too_long(span)
        self._paid_for(result.value, span)
        if result.depth > LONGEST_CHAIN:
            raise fault(
                span, f"this is more than {LONGEST_CHAIN} steps of arithmetic deep", "shorten the chain"
            )
        return result

    def _spread(self, spread: Spread) -> tuple[Fraction, Uncertainty]:
        parts = (spread.estimate, spread.low, spread.high)
        for part in parts:
            if not _is_plain(part):
                raise fault(
                    part.span,
                    "limits and intervals go on plain numbers, not on expressions",
                    "put them on a parameter, as in: parameter glare = 0.2 (0.1 to 0.4)",
                )
        estimate, low, high = map(self._constant, parts)
        if low > high:
            raise fault(
                spread.low.span.to(spread.high.span),
                f"these limits are backwards: {in_decimal(low)} is more than {in_decimal(high)}",
                "put the smaller first; if they are percentages, each needs its own % sign",
            )
        if not low <= estimate <= high:
            raise fault(
                spread.span,
                f"the limits do not hold the estimate, {in_decimal(estimate)}",
                "the estimate must lie between them; if it has a % sign, each limit needs one too",
            )
        if spread.confidence is None:
            return estimate, Limits(low, high)
        confidence = self._constant(spread.confidence)
        if not 0 < confidence < 1:
            raise fault(spread.confidence.span, "a confidence level lies between 0% and 100%", "write 95% CI")
        return estimate, Interval(low, high, confidence)

    def _paid_for(self, value: Fraction, span: Span) -> Fraction:
        if (bits := _bits(value)) > ORDINARY_BITS:
            self.allowance.spend(Resource.LONG_DIGITS, bits * 3 // 10, span)
        return value

    def probability_inputs(self, log: Log) -> frozenset[Number]:
        """The inputs that are probabilities: used as one, or within 0 to 1 and a part of one."""
        used = (number for number in self.written if number.role.domain is Domain.PROBABILITY)
        found = []
        for number in inputs_of(used):
            spread = number.uncertainty
            ends = (spread.low, spread.high) if isinstance(spread, Limits | Interval) else (number.value,)
            if number.role.domain is Domain.PROBABILITY or all(0 <= end <= 1 for end in ends):
                found.append(number)
                if isinstance(spread, Interval) and {0, 1} & {*ends}:
                    log.add(
                        fault(
                            number.span,
                            "an interval for a probability cannot reach 0 or 1",
                            "give the study's counts instead, as in 50 of 50",
                        )
                    )
        return frozenset(found)


def in_order(needs: dict[str, list[str]]) -> tuple[list[str], list[str]]:
    """The keys, each after those it needs, and a circle if there is one. What waits on a circle is left out."""
    sorter, order, circle = TopologicalSorter(needs), list[str](), []
    try:
        sorter.prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
    while ready := sorter.get_ready():
        order += ready
        sorter.done(*ready)
    return order, circle


def total_of(values: list[Fraction], span: Span) -> Fraction:
    """Over one denominator, which is refused if it grows much longer than a number may be."""
    below = 1
    for denominator in {value.denominator for value in values}:
        below = lcm(below, denominator)
        if below.bit_length() > 2 * MOST_BITS:
            raise fault(span, "the exact total of these numbers is too long", "write them as decimals")
    return Fraction(sum([value.numerator * (below // value.denominator) for value in values]), below)


def names_in(expression: Expression | None) -> Iterator[Name]:
    if isinstance(expression, Name):
        yield expression
    elif isinstance(expression, Operation):
        for operand in expression.operands:
            yield from names_in(operand)


def _is_constant(expression: Expression) -> bool:
    if isinstance(expression, Operation):
        return expression.operator != "of" and all(map(_is_constant, expression.operands))
    return isinstance(expression, Numeral)


def _is_plain(expression: Expression) -> bool:
    if isinstance(expression, Operation):
        return expression.operator in ("/", "^", "in", "negative") and all(
            map(_is_plain, expression.operands)
        )
    return isinstance(expression, Numeral)


def _refuse_percentage(expression: Expression, what: str) -> None:
    """'100% of 50' would otherwise be read as 1 of 50."""
    if "%" in expression.span.text:
        raise fault(
            expression.span,
            f"{what} cannot be a percentage",
            "give the number of cases, as in 45 of 50 or 1 in 200, or give the percentage alone",
        )


def _refuse_unclear_reach(operation: Operation) -> None:
    """`1 in 2 * 10^9` and `1/2 in 10` each have two readings, with different values."""
    left, right = operation.operands
    ends_in_numeral = left.span.text[-1].isdigit() and _is_constant(left)
    for side, doubtful, words in (
        (left, ("in", "of"), "follows"),
        (right, ("in", "of") if operation.operator == "/" else ("of",) * ends_in_numeral, "comes before"),
    ):
        if isinstance(side, Operation) and side.operator in doubtful:
            raise fault(
                operation.span,
                f"it is unclear how far '{side.operator}' reaches",
                f"put parentheses around '{side.span.text}', or around all that {words} '{side.operator}'",
            )


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _too_long(span: Span) -> CaseError:
    return fault(span, "this number is too long", f"a number may have up to {MOST_DIGITS:,} digits")


def _check_limits(number: Number) -> None:
    meant: Quantity = number
    while isinstance(meant, Number) and meant.operands:
        meant = meant.operands[0]
    if isinstance(meant, Number) and isinstance(meant.uncertainty, Limits | Interval):
        domain = number.role.domain
        if not (domain.holds(meant.uncertainty.low) and domain.holds(meant.uncertainty.high)):
            raise fault(
                meant.span,
                f"these limits go outside what {number.role.meaning} can be",
                f"each limit must be {domain.value}",
            )


def _out_of_range(number: Number) -> CaseError:
    role, text = number.role, number.span.text
    hint, related = f"give a value that is {role.domain.value}", []
    if re.fullmatch(rf"[\d.,%]+\s*[-{DASHES}]\s*[\d.,%]+", text):
        hint = "a dash subtracts; a range follows a best estimate, as in 0.8 (0.7 to 0.9)"
    elif (
        role.domain is Domain.PROBABILITY
        and text[-1].isdigit()
        and 1 < number.value <= 100
        and number.is_input
    ):
        hint = f"if this is a percentage, write {text}%"
    elif number.operands:
        named = [
            each
            for each in (*number.operands, *inputs_of([number]))
            if isinstance(each, Number) and each.parameter
        ]
        related = [
            (each.span, f"'{each.parameter}' is {in_decimal(each.value)}") for each in dict.fromkeys(named)
        ]
    message = f"{role.meaning} must be {role.domain.value}, but it is {in_decimal(number.value)}"
    return fault(number.span, message, hint, *related[:3])
