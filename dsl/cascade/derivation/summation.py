"""Runs the engine on symbols, and names each sum so that a person can follow it."""

from collections.abc import Sequence

import numpy as np

from cascade.derivation.formulas import Expr
from cascade.derivation.notation import Notation
from cascade.derivation.products import claim_of, subject_of_sum, with_products_first
from cascade.derivation.tidying import as_written_by_hand
from cascade.engine.arithmetic import Array
from cascade.engine.contraction import Factor, forward
from cascade.engine.plan import Plan
from cascade.inference.network import Network
from cascade.inference.terms import Term, probes
from cascade.model.case import Case
from cascade.text.phrases import listing

MOST_CELLS = 20_000


class FormulaTooLargeError(Exception):
    pass


class Summation:
    def __init__(self, case: Case, notation: Notation) -> None:
        self._case = case
        self._notation = notation
        self._cells_left = MOST_CELLS

    def likelihoods(self, terms: Sequence[Term], background: Sequence[Term], about: str) -> list[Expr]:
        """For each hypothesis, the probability of what the terms assert, given the `background` among them."""
        sums = self._by_hypothesis(terms)
        if not background:
            return sums
        step = self._notation.step
        return [
            step(part, f"the weight of {about}, with {each.name} and what is known")
            / step(total, f"the weight of {each.name} with what is known")
            for part, total, each in zip(
                sums, self._by_hypothesis(background), self._case.hypotheses, strict=True
            )
        ]

    def _by_hypothesis(self, terms: Sequence[Term]) -> list[Expr]:
        """The sum of the terms' product over everything but the hypotheses."""
        case = self._case
        network = with_products_first(Network(case, [*probes(case, [case.compared]), *terms]))
        plan = network.plan
        cells = plan.cells + sum(len(term.cells) for term in terms)
        if cells > self._cells_left:
            raise FormulaTooLargeError
        self._cells_left -= cells

        inputs = []
        for index, (group, scope) in enumerate(zip(network.groups, plan.scopes, strict=False)):
            values = self._notation.arithmetic.product(network.folding.stack(index, self._notation))
            labels = [case.evidence[term.step - 1].label for term in group if term.step]
            if len(labels) > 1 and scope != (case.compared,):
                values = self._named(values, scope, f"the product for {listing(labels, most=4)}")
            inputs.append(Factor(values))

        def name_sums(table: int, values: Array) -> Array:
            summed = plan.moves[table - plan.inputs].summed
            if summed is not None and case.gates:
                values = np.frompyfunc(as_written_by_hand, 2, 1)(values, summed in case.gate_by_last_link)
            # The last sum is the strand's likelihood, and the caller names that.
            if summed is None or table == last_sum:
                return values
            return self._named(values, plan.scopes[table], f"the sum over {subject_of_sum(case, summed)}")

        last_sum = table_of_last_sum(plan)
        return list(forward(plan, inputs, self._notation.arithmetic, name_sums)[-1].values[:, 0])

    def _named(self, values: Array, scope: Sequence[int], what: str) -> Array:
        named = np.empty(values.shape, dtype=object)
        for cell in np.ndindex(values.shape):
            named[cell] = self._notation.step(values[cell], what + where_text(self._case, scope, cell))
        return named


def table_of_last_sum(plan: Plan) -> int:
    sums = (table for table, move in enumerate(plan.moves, plan.inputs) if move.summed is not None)
    return max(sums, default=0)


def where_text(case: Case, scope: Sequence[int], cell: Sequence[int]) -> str:
    """The states that a cell of a table is for. Hidden variables have none to tell."""
    claims = [
        claim_of(case, v, state) for v, state in zip(scope, cell, strict=False) if v < len(case.variables)
    ]
    return f", when {listing(claims)}" if claims else ""
