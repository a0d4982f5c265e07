"""Terms -> the engine's factors. Terms of one scope fold into one, so that n witnesses to an event cost O(n)."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from cascade.engine.arithmetic import Arithmetic, Array
from cascade.engine.contraction import Factor
from cascade.inference.terms import Term


class Valuation(Protocol):
    """Gives cells their numbers, in one arithmetic."""

    arithmetic: Arithmetic

    def stack(self, terms: Sequence[Term]) -> Array:
        """Terms of one shape -> an array of (term, cell, column). A cell has an entry for each hidden node."""


class Bundle(NamedTuple):
    """Groups of one shape, handled as one array: for small tables, numpy's overhead is most of the cost."""

    members: list[int]
    terms: list[Term]  # the first of every group, then the second of every group, and so on
    shape: tuple[int, ...]
    axes: tuple[int, ...]  # puts the variables in ascending order

    def values(self, valuation: Valuation) -> Array:
        """As (term, group, the variables in ascending order…, column)."""
        stack = valuation.stack(self.terms)
        return stack.reshape(-1, *self.shape[1:], stack.shape[-1]).transpose(self.axes)

    def as_written(self, values: Array) -> Array:
        """Undoes `values`: (cell, column), with the cells of `terms` one after another."""
        back = sorted(range(len(self.axes)), key=self.axes.__getitem__)
        return values.transpose(back).reshape(-1, values.shape[-1])


class Folding:
    """`groups` are the terms of each scope, in the order of their steps. Each is one input of a plan."""

    def __init__(self, terms: Sequence[Term], sizes: Sequence[int]) -> None:
        by_scope = defaultdict(list)
        for term in sorted(terms, key=lambda term: term.step):
            by_scope[term.scope].append(term)
        self.groups = list(by_scope.values())
        self.scopes = [tuple(sorted(scope)) for scope in by_scope]
        self._sizes = sizes

    @cached_property
    def columns(self) -> list[int]:
        """How many values each group takes along the sequence."""
        return [1 + sum([term.step > 0 for term in group]) for group in self.groups]

    @cached_property
    def bundles(self) -> list[Bundle]:
        alike = defaultdict(list)
        for index in range(len(self.groups)):
            alike[self._form(index)].append(index)
        return list(map(self._bundle, alike.values()))

    def _form(self, group: int) -> tuple[int, tuple[int, ...], tuple[int, ...]]:
        scope = self.groups[group][0].scope
        sizes = [self._sizes[each] for each in scope]
        order = [2 + scope.index(each) for each in self.scopes[group]]
        return len(self.groups[group]), tuple(sizes), tuple(order)

    def _bundle(self, members: list[int]) -> Bundle:
        depth, sizes, order = self._form(members[0])
        terms = [self.groups[member][layer] for layer in range(depth) for member in members]
        return Bundle(members, terms, (depth, len(members), *sizes), (0, 1, *order, 2 + len(sizes)))

    def stack(self, group: int, valuation: Valuation) -> Array:
        """One group, as (term, the variables in ascending order…, column). Wide tables run best one at a time."""
        return self._bundle([group]).values(valuation)[:, 0]

    def by_group(self, bundled: Sequence[Array]) -> list[Array]:
        """From an array of (group, …) for each bundle."""
        found = {
            m: row
            for bundle, rows in zip(self.bundles, bundled, strict=True)
            for m, row in zip(bundle.members, rows, strict=True)
        }
        return [found[index] for index in range(len(self.groups))]

    def along(self, steps: list[int], bundled: Sequence[Array], arithmetic: Arithmetic) -> list[Factor]:
        """Each group's product after each of the ascending `steps`, with a column only where it changes."""
        factors = {}
        shared_starts: dict[tuple[int, ...], Array] = {}  # factors with the same array need no aligning
        for bundle, values in zip(self.bundles, bundled, strict=True):
            changes = [self._changes(member, steps) for member in bundle.members]
            needed = sorted({count for _, counts in changes for count in counts})
            running = arithmetic.running_products(values, needed).swapaxes(0, -1)[0]
            for member, products, (starts, counts) in zip(bundle.members, running, changes, strict=True):
                if counts != needed:
                    products = products.take([bisect_left(needed, count) for count in counts], axis=-1)
                if len(starts) > 1 and starts not in shared_starts:
                    shared_starts[starts] = np.array(starts)
                factors[member] = Factor(products, shared_starts.get(starts))
        return [factors[index] for index in range(len(self.groups))]

    def _changes(self, group: int, steps: list[int]) -> tuple[tuple[int, ...], list[int]]:
        """The places among the steps where its product changes, and how many of its terms are in at each."""
        arrivals = [bisect_left(steps, term.step) for term in self.groups[group]]
        starts = tuple(sorted({0, *arrivals} - {len(steps)}))
        return starts, [bisect_right(arrivals, start) for start in starts]
