"""The step from Λ for given rates to Λ itself: the unknowns are integrated out of the strands that hold them.

A likelihood that is a polynomial in the unknowns is summed again with their powers kept apart, and each power is
then replaced by its moment. Any other is given as a number, beside the quadrature rule that found it.
"""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
import sympy

from cascade.derivation.formulas import Averaging, Expr, Working
from cascade.derivation.notation import Notation
from cascade.derivation.products import as_products, subject_of_sum, with_products_first
from cascade.derivation.strands import Strand
from cascade.derivation.summation import MOST_CELLS, FormulaTooLargeError, table_of_last_sum, where_text
from cascade.engine.arithmetic import OBJECTS, Arithmetic, Array
from cascade.engine.contraction import Factor, forward
from cascade.inference.compiled import EVERYTHING
from cascade.inference.degrees import DegreeFinder
from cascade.inference.evaluation import Evaluation
from cascade.inference.exact import integrating
from cascade.inference.hidden_variables import HiddenVariables
from cascade.inference.polynomials import Polynomial, Ring, TooManyTermsError
from cascade.inference.rules import Rule
from cascade.inference.terms import Term, restricted, settled_by
from cascade.model.distributions import Beta
from cascade.model.quantities import Cell, Density, Number, Quantity, uncertain_inputs_of
from cascade.text.figures import superscript

# More than this, and nobody would follow the expansion by hand.
MOST_PRODUCTS = 2_000
MOST_DEGREE = 200


def averaged(
    evaluation: Evaluation, notation: Notation, strands: Sequence[Strand], workings: Sequence[Working]
) -> tuple[Averaging, list[Expr]]:
    """The steps, and Λ against each other hypothesis as a formula."""
    unknowns = {number: None for rule in evaluation.network.rules for number in rule.points}
    is_pooled = [
        not unknowns.keys().isdisjoint(uncertain_inputs_of(_cells(strand.terms))) for strand in strands
    ]
    apart = [strand for strand, pooled in zip(strands, is_pooled, strict=True) if not pooled]
    tags = frozenset(working.tag for working, pooled in zip(workings, is_pooled, strict=True) if pooled)
    first_input, first_step = len(notation.inputs), len(notation.definitions)
    try:
        likelihoods = _Moments(evaluation, notation).likelihoods(apart)
        factors = [working for working in workings if working.tag not in tags]
        rules: tuple[Rule, ...] = ()
    except (FormulaTooLargeError, TooManyTermsError):
        del notation.inputs[first_input:], notation.definitions[first_step:]
        likelihoods, factors, rules = _as_numbers(evaluation, notation), [], tuple(evaluation.network.rules)
    formulas = [
        sympy.Mul(*(working.ratios[index].symbol for working in factors)) * likelihoods[0] / other
        for index, other in enumerate(likelihoods[1:])
    ]
    return Averaging(tuple(unknowns), tags, tuple(notation.definitions[first_step:]), rules), formulas


def _cells(terms: Sequence[Term]) -> list[Cell]:
    return [cell for term in terms for cell in term.cells]


def _as_numbers(evaluation: Evaluation, notation: Notation) -> list[Expr]:
    return [
        notation.define(
            f"M_{number}",
            sympy.S.Zero if log10 == -np.inf else sympy.Float(10, 17) ** sympy.Float(log10, 17),
            f"the likelihood of all the evidence given {name}, integrated numerically",
        )
        for number, (name, log10) in enumerate(
            zip(evaluation.hypotheses, evaluation.log10_likelihoods, strict=True), 1
        )
    ]


class _Moments:
    """Raises FormulaTooLargeError or TooManyTermsError. Also a valuation, whose cells are polynomials."""

    arithmetic: Arithmetic = OBJECTS

    def __init__(self, evaluation: Evaluation, notation: Notation) -> None:
        self._compiled, self._case, self._notation = evaluation.compiled, evaluation.case, notation
        ladder = self._compiled.integral(EVERYTHING, in_sequence=True).ladder(evaluation.variant)
        assert ladder
        self._unknowns = ladder.unknowns
        if not all(each.has_moments and each.degree <= MOST_DEGREE for each in self._unknowns.values()):
            raise FormulaTooLargeError
        self._ring = Ring(list(self._unknowns), MOST_PRODUCTS)
        self._found: dict[Quantity, Polynomial] = {}
        self._moments_of = cache(self._moments)

    def likelihoods(self, apart: Sequence[Strand]) -> list[Expr]:
        """Of all the evidence but that of the strands that stay `apart`."""
        case, notation = self._case, self._notation

        def without(terms: Sequence[Term], others: list[Term]) -> list[Term]:
            keys = {(term.table_of, term.step, term.scope) for term in others}
            probe, *tables = terms
            kept = [
                term
                for term in tables
                if (term.table_of, term.step, term.scope) not in keys or self._holds_unknown(term)
            ]
            return [probe, *kept]

        observed = settled_by(case, case.evidence)
        terms = without(
            as_products(case, self._compiled.terms()), [term for strand in apart for term in strand.terms]
        )
        sums = self._summed([restricted(case, term, observed) for term in terms])
        background = without(
            as_products(case, self._compiled.terms(EVERYTHING.background)),
            [term for strand in apart for term in strand.background],
        )
        if len(background) > 1:
            sums = [
                notation.step(
                    part, f"the averaged weight of the evidence, with {each.name} and what is known"
                )
                / notation.step(total, f"the averaged weight of {each.name} with what is known")
                for part, total, each in zip(sums, self._summed(background), case.hypotheses, strict=True)
            ]
        return [
            notation.define(
                f"M_{number}", total, f"the averaged likelihood of this evidence, given {each.name}"
            )
            for number, (total, each) in enumerate(zip(sums, case.hypotheses, strict=True), 1)
        ]

    def _holds_unknown(self, term: Term) -> bool:
        return not self._unknowns.keys().isdisjoint(uncertain_inputs_of(term.cells))

    def stack(self, terms: Sequence[Term]) -> Array:
        cells = [self._polynomial(cell) for cell in _cells(terms)]
        return np.array(cells, dtype=object).reshape(len(terms), -1, 1)

    def _polynomial(self, cell: Cell) -> Polynomial:
        if isinstance(cell, Density):
            return self._ring.constant(self._notation.expression(cell))
        return self._ring.of(cell, self._notation.expression, self._found)

    def _moments(self, number: Number) -> Callable[[int], Expr]:
        unknown, notation = self._unknowns[number], self._notation
        assert isinstance(unknown.distribution, Beta)
        values = unknown.distribution.moments(unknown.degree)
        suffix = f"_{list(self._unknowns).index(number) + 1}" if len(self._unknowns) > 1 else ""

        @cache
        def symbol(power: int) -> Expr:
            return (
                notation.moment(f"mu{suffix}_{power}", number, power, values[power]) if power else sympy.S.One
            )

        return symbol

    def _summed(self, terms: Sequence[Term]) -> list[Expr]:
        case, unknowns = self._case, list(self._unknowns)
        hidden = HiddenVariables(
            case,
            terms,
            {number: rule for rule, number in enumerate(unknowns)},
            DegreeFinder(),
            (),
            in_sequence=False,
        )
        if not (network := hidden.planned([1] * len(unknowns), MOST_CELLS)):
            raise FormulaTooLargeError
        if (network := with_products_first(network)).plan.cells > MOST_CELLS:
            raise FormulaTooLargeError
        plan, put_in_moments = network.plan, integrating(network, self._ring, self._moments_of)
        last_sum = table_of_last_sum(plan)

        def name_sums(table: int, values: Array) -> Array:
            values, summed = put_in_moments(table, values), plan.moves[table - plan.inputs].summed
            if summed is None or table == last_sum:
                return values
            is_hidden = summed >= len(case.variables)
            what = (
                f"the average over {unknowns[summed - len(case.variables)].name}"
                if is_hidden
                else f"the sum over {subject_of_sum(case, summed)}"
            )
            named = np.empty(values.shape, dtype=object)
            for cell in np.ndindex(values.shape):
                named[cell] = self._named(
                    values.item(cell), what + where_text(case, plan.scopes[table], cell)
                )
            return named

        inputs = [Factor(OBJECTS.product(network.folding.stack(group, self))) for group in range(plan.inputs)]
        result = forward(plan, inputs, OBJECTS, name_sums)[-1].values[:, 0]
        return [sympy.S(cell.coefficients.get(0, 0)) for cell in result]

    def _named(self, polynomial: Polynomial, what: str) -> Polynomial:
        named = {}
        for monomial, coefficient in polynomial.coefficients.items():
            powers = [
                f"{number.name}{superscript(power) if power > 1 else ''}"
                for number, power in self._ring.powers(monomial).items()
            ]
            if polynomial.coefficients.keys() == {0}:
                meaning = what
            elif powers:
                meaning = f"the coefficient of {' × '.join(powers)} in {what}"
            else:
                meaning = f"the constant term of {what}"
            named[monomial] = self._notation.step(coefficient, meaning)
        return Polynomial(self._ring, named)
