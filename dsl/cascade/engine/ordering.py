"""Greedy orders in which to sum variables out."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from heapq import heapify, heappop, heappush
from math import inf, log2
from random import Random
from typing import Literal

Heuristic = Literal["smallest table", "fewest columns", "least fill"]

# Sizes are kept as whole multiples of this fraction of a bit, so that adding and removing leaves no drift.
_BIT = 1 << 20


class TooDenseError(Exception):
    """No order found keeps the tables small enough. `variables` are those of the table that is too large."""

    def __init__(self, variables: Collection[int]) -> None:
        super().__init__(variables)
        self.variables = sorted(variables)


class _Graph:
    """Variables are neighbours while some table holds both. Each is its own neighbour too.

    `table_bits` and `columns` are those of the table that summing a variable out would take.
    """

    def __init__(self, scopes: Sequence[Sequence[int]], columns: Sequence[int], sizes: Sequence[int]) -> None:
        self.neighbours: dict[int, set[int]] = defaultdict(set)
        for scope in scopes:
            for variable in scope:
                self.neighbours[variable].update(scope)
        self.columns = dict.fromkeys(self.neighbours, 1)
        for scope, count in zip(scopes, columns, strict=True):
            if count > 1:
                for variable in scope:
                    self.columns[variable] += count - 1
        self._bits = {variable: round(log2(sizes[variable]) * _BIT) for variable in self.neighbours}
        self.table_bits = {
            variable: sum(map(self._bits.__getitem__, near)) for variable, near in self.neighbours.items()
        }

    def eliminate(self, variable: int) -> set[int]:
        """Links its neighbours to each other. Returns the variables whose scores may have changed."""
        near, bits = self.neighbours.pop(variable), self._bits
        near.remove(variable)
        more_columns = self.columns[variable] - 1
        for neighbour in near:
            own = self.neighbours[neighbour]
            own.remove(variable)
            change = -bits[variable]
            for fresh in near - own:
                own.add(fresh)
                change += bits[fresh]
            self.table_bits[neighbour] += change
            self.columns[neighbour] += more_columns
        return near


class _GraphWithFill(_Graph):
    """A variable's fill is the links that summing it out would add, each weighted by the states of its two ends.

    It is counted when first asked for, which for a hub may be never, and is then kept up to date link by link.
    """

    def __init__(self, scopes: Sequence[Sequence[int]], columns: Sequence[int], sizes: Sequence[int]) -> None:
        super().__init__(scopes, columns, sizes)
        self._sizes = sizes
        self._fills: dict[int, int] = {}

    def fill(self, variable: int) -> int:
        if variable not in self._fills:
            from_both_ends = sum([self._unlinked(variable, each) for each in self.neighbours[variable]])
            self._fills[variable] = from_both_ends // 2
        return self._fills[variable]

    def eliminate(self, variable: int) -> set[int]:
        near, changed = self.neighbours[variable], set[int]()
        for one in near:
            for other in near - self.neighbours[one]:
                changed |= self._link(one, other)
        for neighbour in self._fills.keys() & near:
            self._fills[neighbour] -= self._unlinked(neighbour, variable)
        return changed | super().eliminate(variable)

    def _unlinked(self, variable: int, end: int) -> int:
        """The weight of the links that are missing between `end` and the neighbours of `variable`."""
        strangers = self.neighbours[variable] - self.neighbours[end]
        return self._sizes[end] * sum(map(self._sizes.__getitem__, strangers))

    def _link(self, one: int, other: int) -> set[int]:
        """Returns the variables next to both, whose fill it lessens."""
        beside_both = self._fills.keys() & (self.neighbours[one] & self.neighbours[other])
        for variable in beside_both:
            self._fills[variable] -= self._sizes[one] * self._sizes[other]
        for end, newcomer in ((one, other), (other, one)):
            self.neighbours[end].add(newcomer)
            self.table_bits[end] += self._bits[newcomer]
        for end, newcomer in ((one, other), (other, one)):
            if end in self._fills:
                self._fills[end] += self._unlinked(end, newcomer)
        return beside_both


def elimination_order(
    scopes: Sequence[Sequence[int]],
    columns: Sequence[int],
    sizes: Sequence[int],
    keep: Collection[int],
    heuristic: Heuristic,
    largest_table: int,
    seed: int = 0,
) -> list[int]:
    """A `seed` other than 0 shakes the scores, for another try at a hard model."""
    shake = Random(seed).uniform if seed else None
    graph = (_GraphWithFill if heuristic == "least fill" else _Graph)(scopes, columns, sizes)
    most_bits = log2(largest_table) * _BIT

    def rank(variable: int) -> tuple[float, int, int]:
        bits = graph.table_bits[variable]
        score: float
        if bits > most_bits:
            score = inf
        elif isinstance(graph, _GraphWithFill):
            score = graph.fill(variable)
        elif heuristic == "fewest columns":
            score = bits + log2(graph.columns[variable]) * _BIT
        else:
            score = bits
        if shake:
            score *= shake(1, 1.5)
        # On a tie the later variable goes first: effects before causes, as a person would work.
        return score, bits, -variable

    current = {variable: rank(variable) for variable in graph.neighbours if variable not in keep}
    waiting = list(current.values())
    heapify(waiting)
    order = []
    while current:
        entry = heappop(waiting)
        variable = -entry[-1]
        if current.get(variable) is not entry:
            continue
        if entry[0] == inf:
            raise TooDenseError(graph.neighbours[variable])
        del current[variable]
        order.append(variable)
        for other in graph.eliminate(variable):
            if other in current:
                current[other] = entry = rank(other)
                heappush(waiting, entry)
    return order
