"""Greedy orders in which to sum variables out."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from heapq import heapify, heappop, heappush
from itertools import combinations
from math import log2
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
    """Variables are neighbours while some table holds both."""

    def __init__(self, scopes: Sequence[Sequence[int]], columns: Sequence[int], sizes: Sequence[int]) -> None:
        self.neighbours: dict[int, set[int]] = defaultdict(set)
        self.columns: dict[int, int] = defaultdict(lambda: 1)
        for scope, count in zip(scopes, columns, strict=True):
            for variable in scope:
                self.neighbours[variable].update(scope)
                self.columns[variable] += count - 1
        self.bits = {variable: round(log2(sizes[variable]) * _BIT) for variable in self.neighbours}
        self.table_bits = {v: sum(map(self.bits.__getitem__, near)) for v, near in self.neighbours.items()}
        for variable, near in self.neighbours.items():
            near.discard(variable)

    def missing_links(self, variable: int) -> list[tuple[int, int]]:
        return [(a, b) for a, b in combinations(self.neighbours[variable], 2) if b not in self.neighbours[a]]

    def eliminate(self, variable: int, links: list[tuple[int, int]]) -> set[int]:
        for a, b in links:
            self.neighbours[a].add(b)
            self.neighbours[b].add(a)
            self.table_bits[a] += self.bits[b]
            self.table_bits[b] += self.bits[a]
        near = self.neighbours.pop(variable)
        for other in near:
            self.neighbours[other].discard(variable)
            self.table_bits[other] -= self.bits[variable]
            self.columns[other] += self.columns[variable] - 1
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

    def rank(variable: int) -> tuple[bool, float, int, int]:
        bits = graph.table_bits[variable]
        score: float = bits
        if bits <= most_bits and heuristic == "fewest columns":
            score += log2(graph.columns[variable]) * _BIT
        elif bits <= most_bits and heuristic == "least fill":
            score = sum(sizes[a] * sizes[b] for a, b in graph.missing_links(variable))
        if shake:
            score *= shake(1, 1.5)
        # On a tie the later variable goes first: effects before causes, as a person would work.
        return bits > most_bits, score, bits, -variable

    current = {variable: rank(variable) for variable in graph.neighbours if variable not in keep}
    waiting = list(current.values())
    heapify(waiting)
    order = []
    while current:
        entry = heappop(waiting)
        variable = -entry[-1]
        if current.get(variable) != entry:
            continue
        if entry[0]:
            raise TooDenseError({variable, *graph.neighbours[variable]})
        del current[variable]
        order.append(variable)
        links = graph.missing_links(variable)
        changed = graph.eliminate(variable, links)
        if heuristic == "least fill":
            changed = changed.union(*(graph.neighbours[a] & graph.neighbours[b] for a, b in links))
        for other in changed:
            if other in current:
                current[other] = rank(other)
                heappush(waiting, current[other])
    return order
