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
        self._sizes = sizes
        self._bits = {variable: round(log2(sizes[variable]) * _BIT) for variable in self.neighbours}
        self.table_bits = {
            variable: sum(map(self._bits.__getitem__, near)) for variable, near in self.neighbours.items()
        }

    def missing_links(self, variable: int) -> list[tuple[int, int]]:
        near = self.neighbours[variable]
        return [(one, other) for one in near for other in near - self.neighbours[one] if one < other]

    def fill(self, variable: int) -> int:
        """The links that summing it out would add, each weighted by its two variables' states."""
        return sum([self._sizes[one] * self._sizes[other] for one, other in self.missing_links(variable)])

    def eliminate(self, variable: int) -> set[int]:
        """Links its neighbours to each other, and returns them."""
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
    graph = _Graph(scopes, columns, sizes)
    most_bits = log2(largest_table) * _BIT

    def rank(variable: int) -> tuple[float, int, int]:
        bits = graph.table_bits[variable]
        score: float
        if bits > most_bits:
            score = inf
        elif heuristic == "smallest table":
            score = bits
        elif heuristic == "fewest columns":
            score = bits + log2(graph.columns[variable]) * _BIT
        else:
            score = graph.fill(variable)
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
        # A new link lessens the fill of every variable that is next to both its ends.
        links = graph.missing_links(variable) if heuristic == "least fill" else []
        changed = graph.eliminate(variable)
        for one, other in links:
            changed |= graph.neighbours[one] & graph.neighbours[other]
        for other in changed:
            if other in current:
                current[other] = entry = rank(other)
                heappush(waiting, entry)
    return order
