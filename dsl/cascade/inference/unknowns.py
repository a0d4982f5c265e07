"""The uncertain inputs that have to be integrated for some terms, and what is needed to integrate each."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from cascade.inference.degrees import NONLINEAR, DegreeFinder
from cascade.inference.terms import Term
from cascade.model.case import Case
from cascade.model.distributions import Beta, Distribution
from cascade.model.quantities import Number


class Unknown(NamedTuple):
    distribution: Distribution
    degree: int  # added up over the terms
    uses: int  # how many terms hold it
    is_polynomial: bool
    is_rough: bool

    @property
    def is_shared(self) -> bool:
        return self.uses > 1

    @property
    def has_moments(self) -> bool:
        """Whether its integral is a sum of rational moments."""
        return self.is_polynomial and isinstance(self.distribution, Beta)

    @property
    def exact_nodes(self) -> int | None:
        """How many Gauss nodes leave no error, with one degree to spare for its own posterior mean."""
        count = (self.degree + 1) // 2 + 1
        return count if self.has_moments and count <= self.distribution.most_gauss_nodes else None


def unknowns_in(
    case: Case,
    terms: Sequence[Term],
    finder: DegreeFinder,
    held: Collection[Number],
    also: Collection[Number] = (),
) -> dict[Number, Unknown]:
    """In the order of their first use. Those of `also` are unknowns even if the terms are linear in them."""
    degrees, uses = Counter[Number](), Counter[Number]()
    non_polynomial, rough = set[Number](), set[Number]()
    for term in terms:
        found = finder.of_cells(term.cells)
        for number, degree in found.of.items():
            degrees[number] += degree
            uses[number] += 1
        non_polynomial |= found.non_polynomial
        rough |= found.rough
    return {
        number: Unknown(
            case.distribution_of(number), degree, uses[number], number not in non_polynomial, number in rough
        )
        for number, degree in degrees.items()
        if (degree >= NONLINEAR or number in also) and number not in held
    }
