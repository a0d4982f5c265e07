"""Terms, planned once for the engine and run in any valuation."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from cascade.diagnostics.messages import CaseError, fault
from cascade.engine.arithmetic import Array
from cascade.engine.contraction import Factor, forward
from cascade.engine.ordering import TooDenseError
from cascade.engine.plan import LARGEST_TABLE, Plan, Scope, make_plan
from cascade.inference.folding import Folding
from cascade.inference.terms import Term
from cascade.inference.valuations import POINT_LOGARITHMS, Valuation, exact_bits
from cascade.inference.variants import InFloats, InLogarithms, Variants
from cascade.model.case import Case
from cascade.model.quantities import Density
from cascade.text.phrases import listing

CELLS_IN_MEMORY = 2**24
MOST_COLUMNS = 8192
LARGE_WORK = 200_000
# With no factor above 1, a sum this large has lost nothing that matters to underflow.
SAFE = 1e-280
MOST_EXACT_BITS = 1_500_000
MOST_EXACT_CELLS = 3_000_000
MOST_EXACT_WORDS = 300_000_000


class Network:
    """Raises CaseError if it is too dense. `keep` is in ascending order; by default it is the hypotheses."""

    def __init__(
        self,
        case: Case,
        terms: Sequence[Term],
        keep: tuple[int, ...] | None = None,
        *,
        in_sequence: bool = False,
    ) -> None:
        self.case = case
        self.terms = terms
        self.folding = Folding(terms, case.sizes)
        self.groups = self.folding.groups
        columns = (
            [1 + sum([term.step > 0 for term in group]) for group in self.groups] if in_sequence else None
        )
        self.plan = plan_for(case, self.folding.scopes, (case.compared,) if keep is None else keep, columns)

    @cached_property
    def point_values(self) -> list[Array]:
        return [bundle.values(POINT_LOGARITHMS) for bundle in self.folding.bundles]

    def tables(self, valuation: Valuation, *, keep_all: bool = False) -> list[Factor]:
        """The plan's tables with all the evidence in. The last is the result."""
        arithmetic = valuation.arithmetic
        inputs = [
            Factor(arithmetic.product(self.folding.stack(group, valuation)))
            for group in range(len(self.groups))
        ]
        return forward(self.plan, inputs, arithmetic, keep_all=keep_all)

    @cached_property
    def width(self) -> int:
        """How many columns to run at once."""
        cells = max(self.plan.largest, sum([len(term.cells) for term in self.terms]))
        return max(1, min(MOST_COLUMNS, CELLS_IN_MEMORY // 2 // cells))

    def log_weights(self, columns: Variants) -> Array:
        """The result's logarithm in each column: in plain floats, and again in logarithms near underflow."""
        floats = InFloats(columns)
        with np.errstate(all="ignore"):
            result = self._result(floats, columns.count)
            logs: Array = np.log(result) + sum(floats.scales.values())
            doubtful = np.flatnonzero((result < SAFE).reshape(-1, columns.count).any(axis=0))
            if len(doubtful):
                logs[..., doubtful] = self.in_logarithms(columns.part(doubtful))
        return logs

    def in_logarithms(self, columns: Variants) -> Array:
        """Like `log_weights`, where plain floats are not worth trying."""
        with np.errstate(all="ignore"):
            return self._result(InLogarithms(columns), columns.count).copy()

    def _result(self, valuation: Valuation, count: int) -> Array:
        result = self.tables(valuation)[-1].values
        return np.broadcast_to(result, (*result.shape[:-1], count))

    def log_sequence(self, steps: Sequence[int]) -> Array:
        """Like `sequence` in logarithms. A large plan is first tried in plain floats."""
        if self.plan.work > LARGE_WORK:
            floats = InFloats(Variants(self.case, 1, {}))
            result = self.sequence(floats, steps)
            if result.min() >= SAFE:
                scales = np.zeros(max([steps[-1], *floats.scales]) + 1)
                scales[list(floats.scales)] = [scale[0] for scale in floats.scales.values()]
                logs: Array = np.log(result) + scales.cumsum()[steps]
                return logs
        return self.sequence(POINT_LOGARITHMS, steps)

    def sequence(self, valuation: Valuation, steps: Sequence[int]) -> Array:
        """The result after each of the ascending `steps`, one to a column."""
        bundles, arithmetic = self.folding.bundles, valuation.arithmetic
        values = (
            self.point_values
            if valuation is POINT_LOGARITHMS
            else [each.values(valuation) for each in bundles]
        )
        fits = self.plan.peak <= CELLS_IN_MEMORY
        width, results = len(steps) if fits else max(1, CELLS_IN_MEMORY // self.plan.largest), []
        for first in range(0, len(steps), width):
            window = list(steps[first : first + width])
            result = forward(self.plan, self.folding.along(window, values, arithmetic), arithmetic)[-1]
            results.append(
                result.values.repeat(len(window), -1)
                if result.starts is None
                else result.at(np.arange(len(window)))
            )
        return np.concatenate(results, axis=-1)

    @cached_property
    def bits(self) -> int:
        return exact_bits(self.terms)

    @cached_property
    def first_density(self) -> int | None:
        """The step of the first measurement: from there on nothing is rational."""
        return next((term.step for term in self.terms if isinstance(term.cells[0], Density)), None)

    def affords_exact(self, columns: int = 1) -> bool:
        cells = min(self.plan.cells * columns, max(self.plan.work, self.plan.cells))
        # Most cells of a long chain hold short integers; in a wide table all are long.
        words = min(cells, self.plan.largest * columns * 50) * (self.bits // 64 + 1)
        return self.bits <= MOST_EXACT_BITS and cells <= MOST_EXACT_CELLS and words <= MOST_EXACT_WORDS


def plan_for(case: Case, scopes: Sequence[Scope], keep: Scope, columns: Sequence[int] | None = None) -> Plan:
    try:
        return make_plan(scopes, case.sizes, keep, columns)
    except TooDenseError as error:
        raise _too_dense(case, error.variables) from None


def _too_dense(case: Case, tangled: Sequence[int]) -> CaseError:
    variables = [case.variables[index] for index in tangled]
    variables = [variable for variable in variables if variable.kind != "hypotheses"] or variables
    return fault(
        variables[0].span,
        "this model is too dense for exact inference: "
        f"{listing([variable.name for variable in variables], most=30)} all have to be weighed together",
        "let fewer of them depend on each other, or pass their influence through one shared event; "
        f"no table may need more than {LARGEST_TABLE:,} cells",
    )
