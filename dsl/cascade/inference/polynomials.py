"""Polynomials in the unknowns, with whole numbers or sympy's expressions as coefficients.

sympy has its own, but exact evaluation may not wait for it to load, and must give up before a product too large.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cascade.model.quantities import OPERATIONS, Number, Quantity, inputs_of

# A monomial is one integer, with this many bits for each unknown's exponent, so that multiplying is adding.
EXPONENT_BITS = 24
_MASK = (1 << EXPONENT_BITS) - 1


class TooManyTermsError(Exception):
    pass


class Ring:
    """`products` is how many short coefficients may be multiplied in all."""

    def __init__(self, unknowns: Sequence[Number], products: int) -> None:
        self.place = {number: index * EXPONENT_BITS for index, number in enumerate(unknowns)}
        self._products_left = products

    def product(self, left: Mapping[int, Any], right: Mapping[int, Any], cost: int = 1) -> dict[int, Any]:
        """`cost` is what one product of coefficients counts for. A product of constants is free."""
        self._products_left -= len(left) * len(right) * cost - 1
        if self._products_left < 0:
            raise TooManyTermsError
        product: dict[int, Any] = {}
        for first, a in left.items():
            for second, b in right.items():
                product[first + second] = product.get(first + second, 0) + a * b
        return product

    def powers(self, monomial: int) -> dict[Number, int]:
        return {number: power for number, place in self.place.items() if (power := monomial >> place & _MASK)}

    def constant(self, value: Any) -> "Polynomial":
        return Polynomial(self, {0: value} if value != 0 else {})

    def polynomial(self, value: "Polynomial | int") -> "Polynomial":
        return value if isinstance(value, Polynomial) else self.constant(value)

    def of(
        self, quantity: Quantity, coefficient: Callable[[Quantity], Any], found: dict[Quantity, "Polynomial"]
    ) -> "Polynomial":
        """`quantity` must be a polynomial in the unknowns. `coefficient` converts what holds none."""
        if quantity not in found:
            found[quantity] = self._expanded(quantity, coefficient, found)
        return found[quantity]

    def _expanded(
        self, quantity: Quantity, coefficient: Callable[[Quantity], Any], found: dict[Quantity, "Polynomial"]
    ) -> "Polynomial":
        if isinstance(quantity, Number) and quantity in self.place:
            return Polynomial(self, {1 << self.place[quantity]: 1})
        if not quantity.is_uncertain or not any(each in self.place for each in inputs_of([quantity])):
            return self.constant(coefficient(quantity))
        first, *others = (self.of(operand, coefficient, found) for operand in quantity.operands)
        match quantity.operator:
            case "":
                return first
            case "/":
                return first * self.constant(1 / coefficient(quantity.operands[1]))
            case "^":
                return first ** int(quantity.operands[1].value)
        result: Polynomial = OPERATIONS[quantity.operator](first, *others)
        return result


class Polynomial:
    __slots__ = ("coefficients", "ring")

    def __init__(self, ring: Ring, coefficients: dict[int, Any]) -> None:
        self.ring = ring
        self.coefficients = coefficients

    @property
    def plainest(self) -> "Polynomial | int":
        """An int if it is one, since those multiply many times as fast."""
        constant = self.coefficients.get(0, 0)
        return constant if isinstance(constant, int) and self.coefficients.keys() <= {0} else self

    def map(self, change: Callable[[Any], Any]) -> "Polynomial":
        return Polynomial(self.ring, {monomial: change(each) for monomial, each in self.coefficients.items()})

    def __add__(self, other: "Polynomial | int") -> "Polynomial":
        total = dict(self.coefficients)
        for monomial, coefficient in self.ring.polynomial(other).coefficients.items():
            total[monomial] = total[monomial] + coefficient if monomial in total else coefficient
            if total[monomial] == 0:
                del total[monomial]
        return Polynomial(self.ring, total)

    def __neg__(self) -> "Polynomial":
        return self.map(lambda each: -each)

    def __sub__(self, other: "Polynomial | int") -> "Polynomial":
        return self + -self.ring.polynomial(other)

    def __rsub__(self, other: int) -> "Polynomial":
        return -self + other

    def __mul__(self, other: "Polynomial | int") -> "Polynomial":
        if isinstance(other, int) and other == 1:
            return self
        return Polynomial(
            self.ring, self.ring.product(self.coefficients, self.ring.polynomial(other).coefficients)
        )

    def __pow__(self, exponent: int) -> "Polynomial":
        if exponent < 2:
            return self if exponent else self.ring.constant(1)
        half = self ** (exponent // 2)
        return half * half * (self if exponent % 2 else 1)

    __radd__ = __add__
    __rmul__ = __mul__

    def integrated(self, unknown: Number, moment: Callable[[int], Any]) -> "Polynomial":
        """With each power of the unknown replaced by its moment."""
        place, total = self.ring.place[unknown], dict[int, Any]()
        for monomial, coefficient in self.coefficients.items():
            power = monomial >> place & _MASK
            rest = monomial - (power << place)
            total[rest] = total.get(rest, 0) + coefficient * moment(power)
        return Polynomial(self.ring, total)
