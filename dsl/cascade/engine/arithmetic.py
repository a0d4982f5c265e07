"""The arithmetics that a plan runs in."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Axes = int | tuple[int, ...]
_dot_along: Callable[..., Any] = np.vecdot  # numpy's stubs leave out its `axis`

# With no factor above 1, a sum this large has lost nothing that matters to underflow.
SAFE = 1e-280
# From this many terms on, the rounding of plain additions of logarithms would begin to show.
_MANY_TERMS = 64
# Below this, one slow call to `logaddexp` takes less time than the six fast ones that replace it.
_FEW_CELLS = 500


class Arithmetic:
    """Ordinary sums and products of Python objects: integers of any length, or sympy's expressions."""

    one: Any = 1
    dtype: type = object
    large = 2**18  # cells, from which it is faster to contract state by state

    def multiply(self, left: Array, right: Array) -> Array:
        product: Array = left * right
        return product

    def total(self, values: Array, axes: Axes) -> Array:
        summed: Array = np.add.reduce(values, axes)
        return summed

    def add(self, total: Array, part: Array) -> Array:
        """May overwrite `total`."""
        total += part
        return total

    def contract(self, left: Array, right: Array, axis: int) -> Array:
        """Large tables go state by state, so that their whole product is never held."""
        if left.size + right.size < self.large:
            return self.total(self.multiply(left, right), axis)
        before: Any = (slice(None),) * axis
        total = self.multiply(left[*before, 0], right[*before, 0])
        for state in range(1, left.shape[axis]):
            total = self.add(total, self.multiply(left[*before, state], right[*before, state]))
        return total

    def product(self, stack: Array) -> Array:
        """Over the first axis; in halves, because long integers multiply fastest with their like."""
        while len(stack) > 1:
            paired = len(stack) // 2 * 2
            stack = np.concatenate([self.multiply(stack[0:paired:2], stack[1:paired:2]), stack[paired:]])
        only: Array = stack[0]
        return only

    def running_products(self, stack: Array, counts: Sequence[int] | Array) -> Array:
        """The products of the first `counts[i]` of the stack, for ascending counts."""
        running, done, results = self.ones(stack.shape[1:]), 0, []
        for count in counts:
            if count > done:
                running, done = self.multiply(running, self.product(stack[done:count])), count
            results.append(running)
        return np.stack(results)

    def ones(self, shape: tuple[int, ...]) -> Array:
        return np.full(shape, self.one, dtype=self.dtype)


class Reals(Arithmetic):
    """Plain floats. The caller has to keep them from underflowing."""

    one = 1.0
    dtype = float
    large = 600

    def product(self, stack: Array) -> Array:
        product: Array = stack[0] if len(stack) == 1 else stack.prod(axis=0)
        return product


class RealsInOneColumn(Reals):
    """Twice as fast on small tables. It rounds differently, so in a batch a row would depend on the batch's width."""

    large = 1200

    def contract(self, left: Array, right: Array, axis: int) -> Array:
        if left.size + right.size >= self.large:
            return super().contract(left, right, axis)
        summed: Array = _dot_along(left, right, axis=axis)
        return summed


class Logarithms(Arithmetic):
    """Floats as natural logarithms. Nothing underflows, and an exact zero stays one: -inf."""

    one = 0.0
    dtype = float

    def multiply(self, left: Array, right: Array) -> Array:
        product: Array = left + right
        return product

    def add(self, total: Array, part: Array) -> Array:
        summed: Array = np.logaddexp(total, part, out=total)
        return summed

    def product(self, stack: Array) -> Array:
        if len(stack) >= _MANY_TERMS:  # summed in halves, which keeps the rounding small
            return super().product(stack)
        product: Array = stack[0] if len(stack) == 1 else stack.sum(axis=0)
        return product

    def total(self, values: Array, axes: Axes) -> Array:
        if values.size < _FEW_CELLS:
            few: Array = np.logaddexp.reduce(values, axis=axes)
            return few
        peak = np.maximum(values.max(axis=axes, keepdims=True), np.finfo(float).min)
        shifted = values - peak
        with np.errstate(divide="ignore"):
            many: Array = np.log(np.exp(shifted, out=shifted).sum(axis=axes)) + peak.squeeze(axes)
        return many

    def running_products(self, stack: Array, counts: Sequence[int] | Array) -> Array:
        stack = np.concatenate([self.ones((1, *stack.shape[1:])), stack])
        if len(stack) < _MANY_TERMS:
            return stack.cumsum(axis=0)[counts]
        # Single-precision parts add without rounding; 10,000 plain additions would drift by 1e-9.
        coarse = np.where(np.abs(stack) < 1e30, stack, 0).astype(np.float32).astype(float)
        sums: Array = coarse.cumsum(axis=0)[counts] + (stack - coarse).cumsum(axis=0)[counts]
        return sums


OBJECTS = Arithmetic()
REALS = Reals()
REALS_IN_ONE_COLUMN = RealsInOneColumn()
LOGARITHMS = Logarithms()
