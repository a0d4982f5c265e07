"""The numbers of a case, and how each follows from the inputs."""

import operator
from collections.abc import Callable, Iterable
from enum import Enum
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypeVar

from cascade.diagnostics.spans import Span

T = TypeVar("T")

OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "negative": operator.neg,
    "rest": lambda *others: 1 - sum(others),
}


class Limits(NamedTuple):
    low: Fraction
    high: Fraction


class Interval(NamedTuple):
    low: Fraction
    high: Fraction
    confidence: Fraction


class Counts(NamedTuple):
    """Beta(seen + prior, total - seen + the other states' priors), with a prior of ½ for each state."""

    seen: int
    total: int
    states: int = 2

    @property
    def mean(self) -> Fraction:
        return Fraction(2 * self.seen + 1, 2 * self.total + self.states)


Uncertainty: TypeAlias = Limits | Interval | Counts


class Domain(Enum):
    PROBABILITY = "from 0 to 1"
    NOT_NEGATIVE = "0 or more"
    POSITIVE = "more than 0"
    ABOVE_ONE = "more than 1"
    ANY = "any number"

    def holds(self, value: Any) -> Any:
        """For one number, or for each of an array."""
        match self:
            case Domain.PROBABILITY:
                return (value >= 0) & (value <= 1)
            case Domain.NOT_NEGATIVE:
                return value >= 0
            case Domain.POSITIVE:
                return value > 0
            case Domain.ABOVE_ONE:
                return value > 1
        return value == value

    def holds_exactly(self, value: Fraction) -> bool:
        """`holds`, with the commonest case in whole numbers, which compare ten times as fast as fractions."""
        return 0 <= value.numerator <= value.denominator if self is Domain.PROBABILITY else self.holds(value)


class Role(NamedTuple):
    """What a number is for. `letter` is the stem of its symbol in a formula."""

    meaning: str
    letter: str
    domain: Domain


class Quantity:
    """An exact value: a constant, or `operator` applied to `operands`. Compared by identity."""

    __slots__ = ("depth", "is_uncertain", "operands", "operator", "value")

    def __init__(self, value: Fraction, operator: str = "", operands: "tuple[Quantity, ...]" = ()) -> None:
        self.value = value
        self.operator = operator
        self.operands = operands
        self.depth: int = 0
        self.is_uncertain: bool = False
        for operand in operands:
            if operand.depth >= self.depth:
                self.depth = operand.depth + 1
            self.is_uncertain |= operand.is_uncertain


class Number(Quantity):
    """A quantity written in the file. It is an input, unless it stands for the one in `operands`."""

    __slots__ = ("basis", "parameter", "role", "span", "uncertainty")

    def __init__(
        self,
        value: Fraction,
        role: Role,
        span: Span,
        basis: str,
        *,
        formula: Quantity | None = None,
        uncertainty: Uncertainty | None = None,
        parameter: str = "",
    ) -> None:
        super().__init__(value, "", (formula,) if formula else ())
        self.role = role
        self.span = span
        self.basis = basis
        self.uncertainty = uncertainty
        self.parameter = parameter
        self.is_uncertain |= uncertainty is not None

    @property
    def is_input(self) -> bool:
        return not self.operands

    @property
    def name(self) -> str:
        return self.parameter or self.role.meaning


class Density(NamedTuple):
    """How probable a measurement is under one distribution: the only value that is not rational."""

    family: str
    arguments: tuple[Number, ...]
    measured: tuple[Number, ...]
    censoring: str


Cell: TypeAlias = Quantity | Density

ZERO = Quantity(Fraction(0))
ONE = Quantity(Fraction(1))


def combine(sign: str, *operands: Quantity) -> Quantity:
    return Quantity(OPERATIONS[sign](*[operand.value for operand in operands]), sign, operands)


def complement(part: Quantity) -> Quantity:
    """What it leaves of 1."""
    above, below = part.value.as_integer_ratio()
    return Quantity(Fraction(below - above, below), "rest", (part,))


def compute(
    quantity: Quantity,
    known: dict[Quantity, T],
    leaf: Callable[[Quantity], T],
    stand_in: Callable[[Quantity, T], T] = lambda _, value: value,
) -> T:
    """`quantity` in any arithmetic. `known` holds overrides and is filled in.

    `leaf` converts an input or a constant; `stand_in` sees each Number that stands for a formula.
    """
    if quantity not in known:
        operands: list[Any] = [compute(operand, known, leaf, stand_in) for operand in quantity.operands]
        if quantity.operator:
            known[quantity] = OPERATIONS[quantity.operator](*operands)
        else:
            known[quantity] = stand_in(quantity, operands[0]) if operands else leaf(quantity)
    return known[quantity]


def inputs_of(cells: Iterable[Cell]) -> list[Number]:
    """The inputs that the cells are computed from, each once."""
    seen: dict[Quantity, None] = {}
    waiting = list(cells)[::-1]
    while waiting:
        cell = waiting.pop()
        if isinstance(cell, Density):
            waiting += cell.arguments + cell.measured
        elif cell not in seen:
            seen[cell] = None
            waiting += cell.operands[::-1]
    return [quantity for quantity in seen if isinstance(quantity, Number) and quantity.is_input]
