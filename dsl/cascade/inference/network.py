"""Terms, planned once for the engine and run in any valuation."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from math import prod

import numpy as np

from cascade.diagnostics.messages import CaseError, fault
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.engine.contraction import Factor, backward, forward
from cascade.engine.ordering import TooDenseError
from cascade.engine.plan import LARGEST_TABLE, Plan, Scope, make_plan, plan_in_order
from cascade.inference.folding import Folding, Valuation
from cascade.inference.outcomes import normalised
from cascade.inference.rules import Rule
from cascade.inference.terms import Term
from cascade.inference.valuations import InLogarithms, floats_then_logarithms
from cascade.inference.variants import Variants
from cascade.model.case import Case
from cascade.text.phrases import listing

# 128 MB of floats.
CELLS_IN_MEMORY = 2**24
# Wider than this, the tables no longer stay in the processor's cache.
MOST_COLUMNS = 8192
CELLS_TO_SCALE_A_TERM = 8


class Network:
    """Raises CaseError if it is too dense. Results have an axis for the hypotheses, then one for each of `over`.

    Hidden variables follow the case's own, one for each of `hidden_sizes`. Their `rules` are needed only to run
    it in floats. An `order` saves looking for one, and is then never refused.
    """

    def __init__(
        self,
        case: Case,
        terms: Sequence[Term],
        over: Sequence[int] = (),
        *,
        in_sequence: bool = False,
        hidden_sizes: Sequence[int] = (),
        order: list[int] | None = None,
    ) -> None:
        self.case = case
        self.terms = terms
        self.rules: Sequence[Rule] = ()
        self.sizes = (*case.sizes, *hidden_sizes) if hidden_sizes else case.sizes
        self.folding = Folding(terms, self.sizes)
        self.groups = self.folding.groups
        self.keep = tuple(sorted({case.compared, *over}))
        self._axes = [*map(self.keep.index, (case.compared, *over)), len(self.keep)]
        columns = self.folding.columns if in_sequence else None
        if order is None:
            self.plan = plan_for(case, self.folding.scopes, self.keep, columns, self.sizes)
        else:
            self.plan = plan_in_order(self.folding.scopes, self.sizes, order, columns)

    @cached_property
    def table_cells(self) -> int:
        hidden = self.sizes[len(self.case.sizes) :]
        return sum(
            [
                len(term.cells) * (prod([hidden[rule] for rule in term.piece.rules]) if term.piece else 1)
                for term in self.terms
            ]
        )

    @cached_property
    def _is_mostly_logarithms(self) -> bool:
        """Whether turning findings into floats would cost more than floats then save."""
        unbounded = sum([term.is_unbounded for term in self.terms if not term.piece])
        return unbounded * CELLS_TO_SCALE_A_TERM > self.plan.work + self.table_cells

    @property
    def cells(self) -> int:
        """About what one column costs."""
        return self.plan.cells + self.table_cells

    @property
    def width(self) -> int:
        """How many columns to run at once."""
        return max(1, min(MOST_COLUMNS, CELLS_IN_MEMORY // 2 // max(self.plan.largest, self.table_cells)))

    def tables(self, valuation: Valuation, *, keep_all: bool = False) -> list[Factor]:
        """The plan's tables with all the evidence in. The last is the result."""
        arithmetic = valuation.arithmetic
        inputs = [
            Factor(arithmetic.product(self.folding.stack(group, valuation)))
            for group in range(len(self.groups))
        ]
        return forward(self.plan, inputs, arithmetic, keep_all=keep_all)

    def log_weights(self, variants: Variants) -> Array:
        def run(valuation: InLogarithms) -> Array:
            return valuation.to_logs(self.tables(valuation)[-1].values.transpose(self._axes))

        return floats_then_logarithms(
            run, variants.parts(self.width), self.rules, skips_floats=self._is_mostly_logarithms
        )

    def log_sequence(self, variant: Variants, steps: Sequence[int]) -> Array:
        """As (hypothesis, step), for one variant."""

        def run(valuation: InLogarithms) -> Array:
            return valuation.to_logs(self.sequence(valuation, steps)[..., None], steps)

        return floats_then_logarithms(run, [variant], self.rules)[..., 0]

    def sequence(
        self, valuation: Valuation, steps: Sequence[int], revise: Callable[[int, Array], Array] | None = None
    ) -> Array:
        """The result after each of the ascending `steps`, one to a column."""
        arithmetic = valuation.arithmetic
        values = [bundle.values(valuation) for bundle in self.folding.bundles]
        fits = self.plan.peak <= CELLS_IN_MEMORY
        width = len(steps) if fits else max(1, CELLS_IN_MEMORY // self.plan.largest)
        results = []
        for first in range(0, len(steps), width):
            window = list(steps[first : first + width])
            inputs = self.folding.along(window, values, arithmetic)
            result = forward(self.plan, inputs, arithmetic, revise)[-1]
            if result.starts is None:
                results.append(result.values.repeat(len(window), -1))
            else:
                results.append(result.at(np.arange(len(window))))
        return np.concatenate(results, axis=-1)

    def log_marginals(
        self, valuation: InLogarithms, variables: Collection[int], seed: Callable[[Array], Array]
    ) -> dict[int, Array]:
        """For each variable that has a term of its own, the result split by its states, as (state, column).

        That is one reverse pass. `seed` takes the result, and gives the weight of each of its cells.
        """
        arithmetic, tables = valuation.arithmetic, self.tables(valuation, keep_all=True)
        table_over = {scope: index for index, scope in enumerate(self.folding.scopes)}
        wanted = {table_over[variable,]: variable for variable in variables}
        slopes = backward(self.plan, tables, seed(tables[-1].values), wanted, arithmetic)
        found = {
            variable: arithmetic.multiply(slopes[index], tables[index].values)
            for index, variable in wanted.items()
        }
        if arithmetic is LOGARITHMS:
            return found
        # Floats cannot show a state to be impossible, so none is called so.
        return {
            variable: np.log(np.maximum(each, np.finfo(float).smallest_subnormal))
            for variable, each in found.items()
        }

    def node_posteriors(self, variant: Variants, hypotheses: Sequence[int]) -> list[Array]:
        """For each rule, the logarithm of each node's probability given the evidence, as (node, hypothesis)."""

        def one_each(result: Array) -> Array:
            axis, seed = self._axes[0], np.full((*result.shape[:-1], len(hypotheses)), -np.inf)
            for column, hypothesis in enumerate(hypotheses):
                seed.swapaxes(0, axis)[hypothesis, ..., column] = 0
            return seed

        return [normalised(each) for each in self._by_node(variant, one_each)]

    def node_shares(self, variants: Variants) -> list[Array]:
        """The same added up over the hypotheses, each counting alike, as (node, column)."""

        def reciprocals(result: Array) -> Array:
            others = tuple(axis for axis in range(result.ndim - 1) if axis != self._axes[0])
            totals = np.logaddexp.reduce(result, axis=others, keepdims=True)
            return np.broadcast_to(np.where(np.isfinite(totals), -totals, -np.inf), result.shape)

        width = max(1, CELLS_IN_MEMORY // self.cells)
        parts = [self._by_node(part, reciprocals) for part in variants.parts(width)]
        return [np.concatenate(columns, axis=1) for columns in zip(*parts, strict=True)]

    def _by_node(self, variants: Variants, seed: Callable[[Array], Array]) -> list[Array]:
        hidden = range(len(self.case.sizes), len(self.sizes))
        found = self.log_marginals(InLogarithms(variants, self.rules), hidden, seed)
        return [found[variable] for variable in hidden]


def plan_for(
    case: Case,
    scopes: Sequence[Scope],
    keep: Scope,
    columns: Sequence[int] | None = None,
    sizes: Sequence[int] = (),
) -> Plan:
    try:
        return make_plan(scopes, sizes or case.sizes, keep, columns)
    except TooDenseError as error:
        raise _too_dense(case, error.variables) from None


def _too_dense(case: Case, tangled: Sequence[int]) -> CaseError:
    variables = [case.variables[index] for index in tangled if index < len(case.variables)]
    written = [each for each in variables if each.kind not in ("hypotheses", "link")]
    variables = written or [case.variables[case.compared]]
    return fault(
        variables[0].span,
        "this model is too dense for exact inference: "
        f"{listing([variable.name for variable in variables], most=30)} all have to be weighed together",
        "let fewer of them depend on each other, or pass their influence through one shared event; "
        f"no table may need more than {LARGEST_TABLE:,} cells",
    )
