"""Runs a plan forwards for its result, and backwards for the result's derivatives."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Arithmetic, Array
from cascade.engine.plan import Move, Plan, Scope


class Factor(NamedTuple):
    """An axis for each variable of its scope, then a last axis of columns.

    Along a sequence a factor has a column only where it changes: column i holds from `starts[i]` on.
    That keeps n witnesses from costing n² cells. Without `starts` the columns are a plain batch.
    """

    values: Array
    starts: Array | None = None

    def at(self, positions: Array) -> Array:
        if self.starts is None:
            return self.values
        return self.values[..., self.starts.searchsorted(positions, side="right") - 1]


def forward(
    plan: Plan,
    inputs: Sequence[Factor],
    arithmetic: Arithmetic,
    revise: Callable[[int, Array], Array] | None = None,
    *,
    keep_all: bool = False,
) -> list[Factor]:
    """The plan's tables, of which the last is the result. `revise` may replace each as it is made."""
    tables = list(inputs)
    spent = Factor(np.empty(0))
    for move in plan.moves:
        values, starts = _make(plan, move, tables, arithmetic)
        if not keep_all:
            tables[move.left] = tables[move.left if move.right is None else move.right] = spent
        tables.append(Factor(revise(len(tables), values) if revise else values, starts))
    return tables


def _make(plan: Plan, move: Move, tables: list[Factor], arithmetic: Arithmetic) -> tuple[Array, Array | None]:
    left, starts = tables[move.left]
    axis = None if move.summed is None else move.scope.index(move.summed)
    if move.right is None:
        return left if axis is None else arithmetic.total(left, axis), starts
    right, right_starts = tables[move.right]
    if starts is None:
        starts = right_starts
    elif right_starts is not None:
        starts = np.sort(np.concatenate([starts, right_starts[1:]]))
        starts = starts[np.concatenate([[True], starts[1:] != starts[:-1]])]
        left, right = tables[move.left].at(starts), tables[move.right].at(starts)
    left = _spread(left, plan.scopes[move.left], move.scope, plan.sizes)
    right = _spread(right, plan.scopes[move.right], move.scope, plan.sizes)
    return arithmetic.multiply(left, right) if axis is None else arithmetic.contract(
        left, right, axis
    ), starts


def _spread(values: Array, own: Scope, wider: Scope, sizes: Sequence[int]) -> Array:
    if len(own) == len(wider):
        return values
    return values.reshape([sizes[variable] if variable in own else 1 for variable in wider] + [-1])


def backward(
    plan: Plan, tables: Sequence[Factor], seed: Array, wanted: Collection[int], arithmetic: Arithmetic
) -> dict[int, Array]:
    """For each wanted input, the derivative in its cells of the result's total weighted by `seed`.

    `tables` come from `forward(keep_all=True)`. Nothing is divided, so exact zeros are safe.
    """
    leads_to_wanted = [index in wanted for index in range(plan.inputs)]
    for move in plan.moves:
        leads_to_wanted.append(
            leads_to_wanted[move.left] or (move.right is not None and leads_to_wanted[move.right])
        )

    slopes = {len(plan.scopes) - 1: seed}
    for result in reversed(range(plan.inputs, len(plan.scopes))):
        if result not in slopes:
            continue
        move = plan.moves[result - plan.inputs]
        outer = _spread(slopes.pop(result), plan.scopes[result], move.scope, plan.sizes)
        for own, other in ((move.left, move.right), (move.right, move.left)):
            if own is None or not leads_to_wanted[own]:
                continue
            slope = outer
            if other is not None:
                partner = _spread(tables[other].values, plan.scopes[other], move.scope, plan.sizes)
                slope = arithmetic.multiply(outer, partner)
            scope = plan.scopes[own]
            if axes := tuple([axis for axis, variable in enumerate(move.scope) if variable not in scope]):
                slope = arithmetic.total(slope, axes[0] if len(axes) == 1 else axes)
            shape = (*[plan.sizes[variable] for variable in scope], slope.shape[-1])
            slopes[own] = slope if slope.shape == shape else np.broadcast_to(slope, shape)
    return slopes


def products_without_each(stack: Array, arithmetic: Arithmetic) -> Array:
    """For each of the stack, the product of the others: those before times those after, with no division."""
    counts = np.arange(len(stack))
    before = arithmetic.running_products(stack, counts)
    return arithmetic.multiply(before, arithmetic.running_products(stack[::-1], counts)[::-1])
