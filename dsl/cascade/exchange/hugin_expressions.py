"""The value of one of Hugin's expressions, where exact arithmetic can give it."""

import operator
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil, comb, floor
from typing import Any, NamedTuple, TypeVar

from lark import Token

from cascade.exchange.decimals import any_number
from cascade.exchange.hugin_attributes import unquoted

# Exact fractions grow with every operation, and a short expression could ask for 9 ^ 9 ^ 9.
MOST_BITS = 4000


class ExpressionError(Exception):
    """Why there is no value, as a clause."""


class StateWeights(NamedTuple):
    """What Hugin's `Distribution(…)` gives: a weight for each of the node's states, in their order."""

    weights: tuple[Fraction, ...]


class Binomial(NamedTuple):
    trials: int
    chance: Fraction

    def probability_of(self, successes: int) -> Fraction:
        if successes > self.trials:
            return Fraction(0)
        failures = self.trials - successes
        return comb(self.trials, successes) * self.chance**successes * (1 - self.chance) ** failures


Value = Fraction | bool | str | StateWeights | Binomial
_Kind = TypeVar("_Kind", Fraction, bool)

_EQUALITIES = {"=": True, "==": True, "!=": False, "<>": False}
_OF_TWO_NUMBERS: dict[str, Callable[[Fraction, Fraction], Fraction | bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_OF_ONE_NUMBER: dict[str, Callable[[Fraction], Fraction | int]] = {"abs": abs, "floor": floor, "ceil": ceil}


def value_of(expression: Any, parents: Mapping[str, Value]) -> Value:
    if isinstance(expression, Token):
        return _atom(expression, parents)
    if expression.data == "infix":
        left, sign, right = expression.children
        return _infix(value_of(left, parents), str(sign), value_of(right, parents))
    head, *arguments = expression.children
    if expression.data == "signed":
        return _infix(Fraction(0), str(head), value_of(arguments[0], parents))
    if head == "if" and len(arguments) == 3:
        # Only one branch is taken, since the other may divide by 0.
        holds = _as(bool, value_of(arguments[0], parents))
        return value_of(arguments[1 if holds else 2], parents)
    return _call(str(head), [value_of(argument, parents) for argument in arguments])


def _atom(token: Token, parents: Mapping[str, Value]) -> Value:
    if token.type == "NUMBER":
        return number(str(token))
    if token.type == "STRING":
        return unquoted(token)
    if token in ("true", "false"):
        return str(token) == "true"
    if token not in parents:
        raise ExpressionError(f"'{token}' is not a labelled, numbered or Boolean parent")
    return parents[token]


@lru_cache(maxsize=4096)
def number(text: str) -> Fraction:
    try:
        return _bounded(Fraction(any_number(text)))
    except ValueError:
        raise ExpressionError(f"'{text[:20]}' is not an ordinary number") from None


def _bits(value: Fraction) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length())


def _bounded(value: Fraction, power: int = 1) -> Fraction:
    if _bits(value) * abs(power) > MOST_BITS:
        raise ExpressionError("a number has too many digits")
    return value


def _as(kind: type[_Kind], value: Value) -> _Kind:
    if not isinstance(value, kind):
        raise ExpressionError(
            f"{'true or false' if kind is bool else 'a number'} is needed, and is not given"
        )
    return value


def _whole(value: Fraction) -> int:
    if value.denominator != 1:
        raise ExpressionError("a power or a count is not a whole number")
    return value.numerator


def _infix(left: Value, sign: str, right: Value) -> Value:
    if sign in _EQUALITIES:
        if type(left) is not type(right) or isinstance(left, tuple):
            raise ExpressionError("things of different kinds are compared")
        return (left == right) == _EQUALITIES[sign]
    first, second = _as(Fraction, left), _as(Fraction, right)
    try:
        if sign == "^":
            return _bounded(first, _whole(second)) ** _whole(second)
        result = _OF_TWO_NUMBERS[sign](first, second)
    except ZeroDivisionError:
        raise ExpressionError("it divides by 0") from None
    return result if isinstance(result, bool) else _bounded(result)


def _call(function: str, values: Sequence[Value]) -> Value:
    match function, values:
        case "and" | "or", _:
            return (all if function == "and" else any)([_as(bool, value) for value in values])
        case "not", [value]:
            return not _as(bool, value)
        case "min" | "max", _:
            return (min if function == "min" else max)(_as(Fraction, value) for value in values)
        case "abs" | "floor" | "ceil", [value]:
            return Fraction(_OF_ONE_NUMBER[function](_as(Fraction, value)))
        case "Distribution", _:
            return StateWeights(tuple(_as(Fraction, value) for value in values))
        case "Binomial", [Fraction() as trials, Fraction() as chance] if trials >= 0 and 0 <= chance <= 1:
            return Binomial(_whole(trials), _bounded(chance, _whole(trials)))
    raise ExpressionError(f"Cascade does not compute '{function}' as it is used here")
