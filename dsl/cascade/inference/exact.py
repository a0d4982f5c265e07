"""An integral in whole numbers. Each term is scaled to integers, which multiplies every hypothesis alike.

With unknowns the cells are polynomials in them, and to sum a hidden variable out is to put in its moments.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from cascade.engine.arithmetic import OBJECTS, Arithmetic, Array
from cascade.inference.integral import Integral, Ladder
from cascade.inference.network import Network
from cascade.inference.polynomials import Polynomial, Ring, TooManyTermsError
from cascade.inference.terms import Term
from cascade.inference.variants import Variants
from cascade.model.distributions import Beta
from cascade.model.quantities import Number, Quantity, exact_values
from cascade.model.uncertainty import Counts

# Each is about two seconds' work.
MOST_EXACT_BITS = 1_500_000
MOST_EXACT_CELLS = 3_000_000
MOST_EXACT_WORDS = 300_000_000
# Coefficients to multiply: about half a second for shared counts. Limits are a judgment, so a fraction that
# rests on them is worth having only where it costs nothing.
PRODUCTS_FOR_COUNTS, PRODUCTS_FOR_LIMITS = 1_500_000, 10_000
MOST_DEGREE = 4_000
# Two integers this long take as long to multiply as Python takes over the rest of a product.
_BITS_OF_A_PRODUCT = 700
_PRODUCTS_WORTH_REDUCING = 64
# With more possible monomials than this, only a sparse product can be afforded, and that shows early.
MOST_DENSE_MONOMIALS, PRODUCTS_IF_SPARSE = 100_000, 100_000


class WholeNumbers:
    arithmetic: Arithmetic = OBJECTS

    def stack(self, terms: Sequence[Term]) -> Array:
        whole = []
        for term in terms:
            ratios = [cell.value.as_integer_ratio() for cell in term.cells if isinstance(cell, Quantity)]
            common = math.lcm(*[below for _, below in ratios])
            whole += [above * (common // below) for above, below in ratios]
        return np.array(whole, dtype=object).reshape(len(terms), -1, 1)


class _IntegerRing(Ring):
    def product(self, left: Mapping[int, Any], right: Mapping[int, Any], cost: int = 1) -> dict[int, Any]:
        """Scaling leaves a long factor in every coefficient, which is taken out for the multiplication."""
        if len(left) * len(right) < _PRODUCTS_WORTH_REDUCING or Fraction in map(
            type, (*left.values(), *right.values())
        ):
            return super().product(left, right)
        factors = [math.gcd(*each.values()) or 1 for each in (left, right)]
        left, right = (
            {monomial: value // factor for monomial, value in each.items()}
            for each, factor in zip((left, right), factors, strict=True)
        )
        lengths = [
            1 + max(map(int.bit_length, each.values())) // _BITS_OF_A_PRODUCT for each in (left, right)
        ]
        common = math.prod(factors)
        return {
            monomial: value * common
            for monomial, value in super().product(left, right, math.prod(lengths)).items()
        }


class WholePolynomials:
    arithmetic: Arithmetic = OBJECTS

    def __init__(self, ring: Ring) -> None:
        self._ring = ring
        self._found: dict[Quantity, Polynomial] = {}

    def stack(self, terms: Sequence[Term]) -> Array:
        return np.array([self._scaled(term) for term in terms], dtype=object)[..., None]

    def _scaled(self, term: Term) -> list[Polynomial | int]:
        cells = [
            self._ring.of(cell, lambda each: each.value, self._found)
            for cell in term.cells
            if isinstance(cell, Quantity)
        ]
        common = math.lcm(*[each.denominator for cell in cells for each in cell.coefficients.values()])
        return [
            cell.map(lambda each: each.numerator * (common // each.denominator)).plainest for cell in cells
        ]


class ExactIntegral:
    """Its terms hold no density."""

    def __init__(self, integral: Integral) -> None:
        self._integral = integral
        self._ladder = integral.ladder(Variants(integral.case))

    @cached_property
    def _network(self) -> Network | None:
        if self.is_rounded:
            return None
        if not self._ladder:
            return self._integral.at_means
        unknowns = self._ladder.unknowns.values()
        if not all(each.has_moments and each.degree <= MOST_DEGREE for each in unknowns):
            return None
        return self._ladder.hidden.planned([1] * len(unknowns), MOST_EXACT_CELLS)

    @cached_property
    def is_rounded(self) -> bool:
        cells = (cell for term in self._integral.terms for cell in term.cells)
        return self._integral.case.has_rounded_numbers and any(cell.is_rounded for cell in cells)

    @property
    def is_rational(self) -> bool:
        return not self._ladder or all(each.has_moments for each in self._ladder.unknowns.values())

    @cached_property
    def bits(self) -> int:
        return exact_bits(self._integral.terms)

    @property
    def work(self) -> float:
        return self._network.plan.work if self._network else math.inf

    def sequence(self, steps: Sequence[int]) -> list[list[int]] | None:
        """For each step, in proportion to the weights of the hypotheses. None if that would cost too much."""
        if not (self._network and self._affords(self._network, len(steps))):
            return None
        if not self._ladder:
            whole: list[list[int]] = self._network.sequence(WholeNumbers(), steps).T.tolist()
            return whole
        try:
            return _with_moments(self._ladder, self._network, steps)
        except TooManyTermsError:
            return None

    def _affords(self, network: Network, columns: int) -> bool:
        plan = network.plan
        cells = min(plan.cells * columns, max(plan.work, plan.cells))
        # Most cells of a long chain hold short integers; in a wide table all are long.
        words = min(cells, plan.largest * columns * 50) * (self.bits // 64 + 1)
        return self.bits <= MOST_EXACT_BITS and cells <= MOST_EXACT_CELLS and words <= MOST_EXACT_WORDS


def _with_moments(ladder: Ladder, network: Network, steps: Sequence[int]) -> list[list[int]]:
    unknowns = list(ladder.unknowns)
    products = PRODUCTS_FOR_LIMITS
    if all(isinstance(number.uncertainty, Counts) for number in unknowns):
        dense = ladder.hidden.planned([each.degree + 1 for each in ladder.unknowns.values()], math.inf)
        products = (
            PRODUCTS_FOR_COUNTS
            if dense and dense.plan.largest <= MOST_DENSE_MONOMIALS
            else PRODUCTS_IF_SPARSE
        )
    ring = _IntegerRing(unknowns, products)

    def moments_of(number: Number) -> Callable[[int], int]:
        unknown = ladder.unknowns[number]
        assert isinstance(unknown.distribution, Beta)
        moments = unknown.distribution.moments(unknown.degree)
        common = math.lcm(*[each.denominator for each in reversed(moments)])
        return [each.numerator * (common // each.denominator) for each in moments].__getitem__

    found = network.sequence(WholePolynomials(ring), steps, integrating(network, ring, moments_of))
    return [[ring.polynomial(cell).coefficients.get(0, 0) for cell in column] for column in found.T]


def integrating(
    network: Network, ring: Ring, moments_of: Callable[[Number], Callable[[int], Any]]
) -> Callable[[int, Array], Array]:
    """Revises each table of the plan: where a hidden variable has just been summed out, its moments go in."""
    plan, first, unknowns = network.plan, len(network.case.sizes), list(ring.place)

    def revise(table: int, values: Array) -> Array:
        summed = plan.moves[table - plan.inputs].summed
        if summed is None or summed < first:
            return values
        number = unknowns[summed - first]
        moment = moments_of(number)
        averaged: Array = np.frompyfunc(lambda cell: ring.polynomial(cell).integrated(number, moment), 1, 1)(
            values
        )
        return averaged

    return revise


def exact_bits(terms: Sequence[Term]) -> int:
    """A bound on the length of the integers that an exact run makes."""
    bits = 0
    for term in terms:
        bits += sum(
            map(int.bit_length, {cell.value.denominator for cell in term.cells if isinstance(cell, Quantity)})
        )
        if term.is_unbounded:
            bits += int(max(exact_values(term.cells), default=0)).bit_length()
    return bits
