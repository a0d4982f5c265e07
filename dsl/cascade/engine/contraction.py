"""Runs a plan forwards for its result, and backwards for the result's derivatives."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Arithmetic, Array
from cascade.engine.plan import Move, Plan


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
        return self.values.take(self.starts[1:].searchsorted(positions, side="right"), axis=-1)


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
    for move in plan.moves:
        table = _make(move, tables, arithmetic)
        if not keep_all:
            _spend(move, tables)
        tables.append(Factor(revise(len(tables), table.values), table.starts) if revise else table)
    return tables


class RepeatedRun:
    """A plan of which only some inputs change. What does not follow from those is worked out once."""

    def __init__(
        self, plan: Plan, inputs: Sequence[Factor], changing: Collection[int], arithmetic: Arithmetic
    ) -> None:
        self._arithmetic, self._tables = arithmetic, list(inputs)
        self._left_to_do: list[tuple[int, Move]] = []
        changes = plan.following_from(changing)
        for result, move in enumerate(plan.moves, plan.inputs):
            if changes[result]:
                self._left_to_do.append((result, move))
                self._tables.append(_SPENT)
            else:
                self._tables.append(_make(move, self._tables, arithmetic))
                _spend(move, self._tables)

    def result(self, changed: Mapping[int, Array]) -> Array:
        tables = self._tables.copy()
        for index, values in changed.items():
            tables[index] = Factor(values)
        for result, move in self._left_to_do:
            tables[result] = _make(move, tables, self._arithmetic)
            _spend(move, tables)
        return tables[-1].values


_SPENT = Factor(np.empty(0))


def _spend(move: Move, tables: list[Factor]) -> None:
    """Each table is used once, and can then be freed."""
    tables[move.left] = _SPENT
    if move.right is not None:
        tables[move.right] = _SPENT


def _make(move: Move, tables: Sequence[Factor], arithmetic: Arithmetic) -> Factor:
    first, second, _, _, axis, left_shape, right_shape = move
    left, starts = tables[first]
    if second is None:
        return Factor(left if axis is None else arithmetic.total(left, axis), starts)
    right, right_starts = tables[second]
    if starts is None:
        starts = right_starts
    elif right_starts is not None and right_starts is not starts:
        starts = _union(starts, right_starts)
        left, right = tables[first].at(starts), tables[second].at(starts)
    if left_shape:
        left = left.reshape(left_shape)
    if right_shape:
        right = right.reshape(right_shape)
    return Factor(
        arithmetic.multiply(left, right) if axis is None else arithmetic.contract(left, right, axis), starts
    )


def _union(starts: Array, others: Array) -> Array:
    """As `np.union1d`, which takes several times as long on the few numbers that are usual here."""
    return np.array(sorted({*starts.tolist(), *others.tolist()}))


def product_of(move: Move, tables: Sequence[Factor], arithmetic: Arithmetic) -> Array:
    """The move's table before anything is summed out of it."""
    return _make(move._replace(axis=None), tables, arithmetic).values


def backward(
    plan: Plan, tables: Sequence[Factor], seed: Array, wanted: Collection[int], arithmetic: Arithmetic
) -> dict[int, Array]:
    """For each wanted input, the derivative in its cells of the result's total weighted by `seed`.

    `tables` come from `forward(keep_all=True)`. Nothing is divided, so exact zeros are safe.
    """
    leads_to_wanted = plan.following_from(wanted)
    slopes = {len(plan.scopes) - 1: seed}
    for result in reversed(range(plan.inputs, len(plan.scopes))):
        if result not in slopes:
            continue
        move = plan.moves[result - plan.inputs]
        outer = slopes.pop(result)
        if move.axis is not None:
            outer = outer.reshape(*outer.shape[: move.axis], 1, *outer.shape[move.axis :])
        for own, other, spread in (
            (move.left, move.right, move.right_shape),
            (move.right, move.left, move.left_shape),
        ):
            if own is None or not leads_to_wanted[own]:
                continue
            slope = outer
            if other is not None:
                partner = tables[other].values
                slope = arithmetic.multiply(outer, partner.reshape(spread) if spread else partner)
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
