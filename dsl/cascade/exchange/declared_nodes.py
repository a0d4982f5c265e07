"""What a network file declares -> a network. The checks that every format needs are here."""

from collections.abc import Iterable, Sequence, Sized
from decimal import Decimal
from graphlib import CycleError
from math import prod
from typing import NamedTuple

from cascade.compile.budget import MOST_COMBINATIONS, MOST_STATES
from cascade.diagnostics.messages import CaseError, fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.exchange.bayes_network import MOST_CELLS, BayesNetwork, Node, NodeKind, NodeRow
from cascade.exchange.decimals import WrittenNumber
from cascade.exchange.influence_diagram import InfluenceDiagram, Utility
from cascade.syntax.limits import LONGEST_NAME
from cascade.syntax.naming import lines_of, one_line
from cascade.text.phrases import counted, listing

# Parents with one state add no rows, but each costs time in every row.
MOST_PARENTS = 64


class Word(NamedTuple):
    text: str
    span: Span


def quoted_names(names: Iterable[str]) -> str:
    return listing([f"'{name}'" for name in dict.fromkeys(names)], most=8)


def unsupported(name: Word, kind: str, hint: str = "") -> CaseError:
    return fault(
        name.span,
        f"the node '{name.text}' is of the type '{kind}', which a case cannot represent",
        hint or "only discrete nodes and utilities can be imported; remove or convert it in its own tool",
    )


def rows_within_limits(name: Word, parents: Sequence[Sized], width: int, cells_so_far: int) -> int:
    """Refuses a table that is too large, before anything is built. Each parent is given by its states."""
    rows = prod(map(len, parents))
    if rows > MOST_COMBINATIONS or len(parents) > MOST_PARENTS or cells_so_far + rows * width > MOST_CELLS:
        raise fault(
            name.span,
            f"the table of '{name.text}' is too large",
            f"a table may have up to {MOST_COMBINATIONS:,} rows and {MOST_PARENTS} parents, "
            f"and a network {MOST_CELLS:,} numbers",
        )
    return rows


def certain_row(states: Sequence[str], result: str, span: Span) -> NodeRow:
    return NodeRow(tuple(Decimal(state == result) for state in states), span)


class DeclaredNodes:
    """Every node is declared first, and then each is given its table."""

    def __init__(self, file: SourceFile) -> None:
        self._file = file
        self._nodes: dict[str, Node] = {}
        self._utilities: dict[str, Utility] = {}
        self._cells = 0

    def _claim(self, name: Word) -> None:
        if first := self._nodes.get(name.text) or self._utilities.get(name.text):
            raise fault(
                name.span, f"there are two nodes '{name.text}'", "keep one", (first.span, "first here")
            )

    def declare_utility(self, name: Word) -> None:
        self._claim(name)
        self._utilities[name.text] = Utility(name.text, name.span)

    def declare(
        self, name: Word, states: Sequence[str], label: str = "", note: str = "", kind: NodeKind = "table"
    ) -> None:
        self._claim(name)
        if not states:
            raise fault(name.span, f"the node '{name.text}' has no states", "list its states, or remove it")
        if len(states) > MOST_STATES or max(map(len, (name.text, *states))) > LONGEST_NAME:
            raise fault(
                name.span,
                "this node has too many states, or a name that is too long",
                f"a node may have up to {MOST_STATES:,} states, and a name {LONGEST_NAME} characters",
            )
        if len(set(states)) < len(states):
            raise fault(name.span, f"the node '{name.text}' has two states of one name", "rename one of them")
        self._nodes[name.text] = Node(
            name.text, tuple(states), (), (), name.span, one_line(label), lines_of(note), kind
        )

    def is_utility(self, name: Word) -> bool:
        return name.text in self._utilities

    def node(self, name: Word) -> Node:
        if self.is_utility(name):
            raise fault(name.span, f"'{name.text}' is a utility, so it has no states", "remove this arc")
        if name.text not in self._nodes:
            raise fault(name.span, f"there is no node '{name.text}'", "declare it, or correct the name")
        return self._nodes[name.text]

    def states_of(self, name: Word, parents: Sequence[Word]) -> list[tuple[str, ...]]:
        if len({parent.text for parent in parents}) < len(parents):
            raise fault(name.span, f"a parent of '{name.text}' is listed twice", "list each once")
        return [self.node(parent).states for parent in parents]

    def row_count(self, name: Word, parents: Sequence[Word]) -> int:
        width = 1 if self.is_utility(name) else len(self.node(name).states)
        return rows_within_limits(name, self.states_of(name, parents), width, self._cells)

    def rows(self, name: Word, numbers: Sequence[WrittenNumber], count: int) -> list[NodeRow]:
        """`count` rows from a flat list in which the node's own state changes fastest."""
        size = len(self.node(name).states)
        if len(numbers) != count * size:
            raise fault(
                numbers[0].span if numbers else name.span,
                f"'{name.text}' needs {count * size:,} numbers here, and has {len(numbers):,}",
                f"it has {size} states, in {counted(count, 'row')}",
            )
        rows = (numbers[start : start + size] for start in range(0, len(numbers), size))
        return [NodeRow(tuple([each.value for each in row]), row[0].span.to(row[-1].span)) for row in rows]

    def set_table(
        self, name: Word, parents: Sequence[Word], rows: Sequence[NodeRow], kind: NodeKind = "table"
    ) -> None:
        node = self.node(name)
        if node.rows:
            raise fault(
                name.span, f"'{name.text}' has two tables", "keep one", (node.rows[0].span, "first here")
            )
        self._cells += len(rows) * len(node.states)
        self._nodes[name.text] = node._replace(
            parents=tuple(each.text for each in parents), rows=tuple(rows), kind=kind
        )

    def set_utility(
        self,
        name: Word,
        parents: Sequence[Word],
        values: Sequence[Decimal],
        weight: Decimal | None = Decimal(1),
    ) -> None:
        if self._utilities[name.text].values:
            raise fault(name.span, f"'{name.text}' has two tables", "keep one")
        if len(values) != (count := self.row_count(name, parents)):
            raise fault(
                name.span,
                f"'{name.text}' needs {counted(count, 'number')}, and has {len(values):,}",
                "give one for each combination of its parents' states",
            )
        self._cells += count
        names = tuple(parent.text for parent in parents)
        self._utilities[name.text] = Utility(name.text, name.span, names, tuple(values), weight)

    def finish(self, title: str, note: str) -> InfluenceDiagram:
        if not self._nodes:
            raise fault(Span(self._file, 0, 0), "this file has no nodes", "check that it is the right file")
        for node in self._nodes.values():
            if not node.rows and node.kind != "decision":
                raise fault(node.span, f"the node '{node.name}' has no table", "give its probabilities")
        network = BayesNetwork(one_line(title), lines_of(note), tuple(self._nodes.values()))
        try:
            network.parents_first()
        except CycleError as error:
            circle = error.args[1][1:]
            raise fault(
                self._nodes[circle[0]].span,
                f"the arcs go in a circle, through {listing(circle, most=10)}",
                "a Bayesian network has none; remove one of the arcs",
            ) from None
        return InfluenceDiagram(network, tuple(self._utilities.values()))
