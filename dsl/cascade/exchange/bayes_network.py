"""A discrete Bayesian network: what the three formats have in common."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import product
from typing import NamedTuple

from cascade.diagnostics.spans import Span

SUFFIXES = (".bif", ".net", ".xdsl")
# A default row lets a small file stand for large tables, so the size of the file is no limit on them.
MOST_CELLS = 1_000_000


class NodeRow(NamedTuple):
    values: tuple[Decimal, ...]
    span: Span


class Node(NamedTuple):
    """One row for each combination of the parents' states, the last parent changing fastest."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    rows: tuple[NodeRow, ...]
    span: Span
    label: str = ""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class BayesNetwork:
    title: str
    notes: tuple[str, ...]
    nodes: tuple[Node, ...]

    @cached_property
    def named(self) -> dict[str, Node]:
        return {node.name: node for node in self.nodes}

    def rows_of(self, node: Node) -> Iterator[tuple[tuple[str, ...], NodeRow]]:
        """Each row, after the parents' states that it is for."""
        return zip(product(*[self.named[parent].states for parent in node.parents]), node.rows, strict=True)

    def parents_first(self) -> tuple[Node, ...]:
        """Raises graphlib.CycleError."""
        order = TopologicalSorter({node.name: node.parents for node in self.nodes}).static_order()
        return tuple(self.named[name] for name in order)
