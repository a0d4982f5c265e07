"""Terms, planned once for the engine and run in any valuation."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cascade.analysis.columns import Columns, InFloats, InLogarithms
from cascade.analysis.terms import Term
from cascade.analysis.valuations import POINT_LOGARITHMS, Valuation, exact_bits
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.engine.contraction import Factor, backward, forward, products_without_each
from cascade.engine.ordering import TooDenseError
from cascade.engine.plan import LARGEST_TABLE, make_plan
from cascade.model.case import Case
from cascade.model.quantities import Density
from cascade.syntax.diagnostics import CaseError, fault, listing

CELLS_IN_MEMORY = 2**24
MOST_COLUMNS = 8192
LARGE_WORK = 200_000
# With no factor above 1, a sum this large has lost nothing that matters to underflow.
SAFE = 1e-280
MOST_EXACT_BITS = 1_500_000
MOST_EXACT_CELLS = 3_000_000
MOST_EXACT_WORDS = 300_000_000


class Reverse(NamedTuple):
    """A reverse pass, in natural logarithms. `starts` says where each term's cells begin, and the last end."""

    slopes: Array  # of the result in each cell, as (cell, hypothesis)
    cells: Array
    result: Array
    starts: Array


class Network:
    """Terms of one scope are folded into one factor, so that n witnesses to an event cost O(n).

    Raises CaseError if it is too dense. `keep` is in ascending order; by default it is the hypotheses.
    """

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
        by_scope = defaultdict(list)
        for term in terms:
            by_scope[term.scope].append(term)
        self.groups = [sorted(group, key=lambda term: term.step) for group in by_scope.values()]
        columns = (
            [1 + sum([term.step > 0 for term in group]) for group in self.groups] if in_sequence else None
        )
        scopes = [tuple(sorted(scope)) for scope in by_scope]
        try:
            self.plan = make_plan(scopes, case.sizes, (case.compared,) if keep is None else keep, columns)
        except TooDenseError as error:
            raise _too_dense(case, error.variables) from None

    def stacks(self, valuation: Valuation) -> list[Array]:
        """For each group an array of (term, the variables in ascending order…, column)."""
        if valuation is POINT_LOGARITHMS:
            return self._point_stacks
        return [self._stack(group, valuation) for group in self.groups]

    @cached_property
    def _point_stacks(self) -> list[Array]:
        return [self._stack(group, POINT_LOGARITHMS) for group in self.groups]

    def _stack(self, group: Sequence[Term], valuation: Valuation) -> Array:
        scope = group[0].scope
        stack = valuation.stack(group).reshape(
            len(group), *[self.case.sizes[variable] for variable in scope], -1
        )
        ascending = sorted(range(1, len(scope) + 1), key=lambda axis: scope[axis - 1])
        return stack.transpose(0, *ascending, -1)

    def tables(self, valuation: Valuation, *, keep_all: bool = False) -> list[Factor]:
        """The plan's tables with all the evidence in. The last is the result."""
        arithmetic = valuation.arithmetic
        inputs = [Factor(arithmetic.product(stack)) for stack in self.stacks(valuation)]
        return forward(self.plan, inputs, arithmetic, keep_all=keep_all)

    @cached_property
    def grouped_terms(self) -> list[Term]:
        return [term for group in self.groups for term in group]

    @cached_property
    def reverse(self) -> Reverse:
        slopes, result = self._reverse(self._point_stacks)
        starts = np.cumsum([0, *[len(term.cells) for term in self.grouped_terms]])
        return Reverse(slopes, self._as_written(self._point_stacks)[:, 0], result, starts)

    def reverse_before_evidence(self) -> Array:
        """The slopes of `reverse`, with all the evidence left out."""
        stacks = [stack.copy() for stack in self._point_stacks]
        for group, stack in zip(self.groups, stacks, strict=True):
            stack[sum([not term.step for term in group]) :] = 0
        return self._reverse(stacks)[0]

    def _reverse(self, stacks: list[Array]) -> tuple[Array, Array]:
        tables = forward(
            self.plan, [Factor(LOGARITHMS.product(stack)) for stack in stacks], LOGARITHMS, keep_all=True
        )
        one_each = np.where(np.eye(len(self.case.hypotheses), dtype=bool), 0.0, -np.inf)
        of_groups = backward(self.plan, tables, one_each, range(self.plan.inputs), LOGARITHMS)
        of_terms = [
            of_groups[index][None]
            if len(stack) == 1
            else products_without_each(stack, LOGARITHMS) + of_groups[index]
            for index, stack in enumerate(stacks)
        ]
        return self._as_written(of_terms), tables[-1].values[:, 0]

    def _as_written(self, stacks: list[Array]) -> Array:
        """Undoes `stacks`: (cell, column), with the cells of `grouped_terms` one after another."""
        flat = []
        for group, stack in zip(self.groups, stacks, strict=True):
            ascending = sorted(group[0].scope)
            stack = stack.transpose(0, *[1 + ascending.index(variable) for variable in group[0].scope], -1)
            flat.append(stack.reshape(-1, stack.shape[-1]))
        return np.concatenate(flat)

    @cached_property
    def width(self) -> int:
        """How many columns to run at once."""
        cells = max(self.plan.largest, sum([len(term.cells) for term in self.terms]))
        return max(1, min(MOST_COLUMNS, CELLS_IN_MEMORY // 2 // cells))

    def log_weights(self, columns: Columns) -> Array:
        """The result's logarithm in each column: in plain floats, and again in logarithms near underflow."""
        floats = InFloats(columns)
        with np.errstate(all="ignore"):
            result = self.tables(floats)[-1].values
            result = np.broadcast_to(result, (*result.shape[:-1], columns.count))
            logs: Array = np.log(result) + sum(floats.scales.values())
            doubtful = np.flatnonzero((result < SAFE).reshape(-1, columns.count).any(axis=0))
            if len(doubtful):
                logs[..., doubtful] = self.tables(InLogarithms(columns.part(doubtful)))[-1].values
        return logs

    def log_sequence(self, steps: Sequence[int]) -> Array:
        """Like `sequence` in logarithms. A large plan is first tried in plain floats."""
        if self.plan.work > LARGE_WORK:
            floats = InFloats(Columns(self.case, 1, {}))
            result = self.sequence(floats, steps)
            if result.min() >= SAFE:
                scales = np.zeros(max([steps[-1], *floats.scales]) + 1)
                scales[list(floats.scales)] = [scale[0] for scale in floats.scales.values()]
                logs: Array = np.log(result) + scales.cumsum()[steps]
                return logs
        return self.sequence(POINT_LOGARITHMS, steps)

    def sequence(self, valuation: Valuation, steps: Sequence[int]) -> Array:
        """The result after each of the ascending `steps`, one to a column."""
        stacks = self.stacks(valuation)
        width = (
            len(steps) if self.plan.peak <= CELLS_IN_MEMORY else max(1, CELLS_IN_MEMORY // self.plan.largest)
        )
        windows = [np.array(steps[first : first + width]) for first in range(0, len(steps), width)]
        return np.concatenate([self._window(valuation, stacks, window) for window in windows], axis=-1)

    def _window(self, valuation: Valuation, stacks: list[Array], steps: Array) -> Array:
        arithmetic, inputs = valuation.arithmetic, []
        for group, stack in zip(self.groups, stacks, strict=True):
            if group[-1].step <= steps[0]:
                inputs.append(Factor(arithmetic.product(stack)))
                continue
            arrivals = steps.searchsorted([term.step for term in group])
            starts = np.array(sorted({0, *arrivals.tolist()} - {len(steps)}))
            running = arithmetic.running_products(stack, arrivals.searchsorted(starts, side="right"))
            inputs.append(Factor(running.swapaxes(0, -1)[0], starts if len(starts) > 1 else None))
        result = forward(self.plan, inputs, arithmetic)[-1].at(np.arange(len(steps)))
        return np.broadcast_to(result, (*result.shape[:-1], len(steps)))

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
