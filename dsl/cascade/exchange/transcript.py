"""A network -> the text of a case, with an event for each node."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, product

from cascade.diagnostics.messages import Log, fault
from cascade.exchange.bayes_network import BayesNetwork, Node, NodeRow
from cascade.exchange.decimals import decimal_text
from cascade.exchange.rounding import rest_position
from cascade.syntax.limits import LARGEST_FILE
from cascade.syntax.naming import distinct_names, legal_name, one_line, quotable, quoted, wrapped_row
from cascade.syntax.nodes import is_name
from cascade.text.phrases import listing


class Transcript:
    def __init__(self, network: BayesNetwork) -> None:
        self._network = network
        self.names = dict(zip(network.named, distinct_names(list(network.named), legal_name), strict=True))
        self._states = {node.name: distinct_names(node.states, quotable) for node in network.nodes}
        self._written = {
            name: [state if is_name(state) else quoted(state) for state in states]
            for name, states in self._states.items()
        }

    def text(self, compared: Node, origin: str) -> str:
        network = self._network
        lines = [f"# Imported from {one_line(origin)}.", f"case {quoted(network.title or origin)}"]
        lines += [f"  note {quoted(note)}" for note in network.notes]
        lines += ["", f"compare {self.names[compared.name]}"]
        room = LARGEST_FILE
        for node in network.nodes:
            for line in chain([""], self._event(node)):
                lines.append(line)
                if (room := room - len(line)) < 0:
                    raise fault(
                        node.span,
                        f"with the table of '{node.name}', the case would be too large",
                        f"it may have up to {LARGEST_FILE:,} bytes, and each row names all the parents",
                    )
        parents = {parent for node in network.nodes for parent in node.parents}
        others = [node.name for node in network.nodes if node is not compared]
        if others:
            example = next((name for name in others if name not in parents), others[0])
            lines += ["", "# Add the evidence here ('known' in place of 'observed' for background), as in:"]
            lines += [f"# observed {self.names[example]} is {self._written[example][0]}"]
        return "\n".join([*lines, ""])

    def warn_of_renaming(self, log: Log) -> None:
        changes = [(node, change) for node in self._network.nodes for change in self._changes(node)]
        if changes:
            log.warn(
                changes[0][0].span,
                f"renamed {listing([change for _, change in changes], most=8)}",
                "a name cannot be a reserved word, have spaces or signs, or differ from another only in "
                "letter case; a comment in the case gives each original",
            )

    def _changes(self, node: Node) -> Iterator[str]:
        if self.names[node.name] != node.name:
            yield f"the node '{one_line(node.name)}' as '{self.names[node.name]}'"
        for old, new in zip(node.states, self._states[node.name], strict=True):
            if old != new:
                yield f"the state '{one_line(old)}' of '{self.names[node.name]}' as '{new}'"

    def _event(self, node: Node) -> Iterator[str]:
        name = self.names[node.name]
        yield from (f"# Renamed {change}." for change in self._changes(node))
        yield f"event {name}" + (f" {quoted(node.label)}" if node.label not in ("", name) else "")
        yield from (f"  note {quoted(note)}" for note in node.notes)
        if not node.parents:
            yield self._row("probability", node, node.rows[0])
            return
        claims = [
            [f"{self.names[each]} is {state}" for state in self._written[each]] for each in node.parents
        ]
        usual, times = Counter(row.values for row in node.rows).most_common(1)[0]
        # One row is always spelled out, so that every arc is kept.
        first_folded = 1 if times == len(node.rows) else 0
        otherwise = None
        for index, (condition, row) in enumerate(zip(product(*claims), node.rows, strict=True)):
            if times > 2 and index >= first_folded and row.values == usual:
                otherwise = row
            else:
                yield self._row(f"given {' and '.join(condition)}:", node, row)
        if otherwise:
            yield self._row("otherwise:", node, otherwise)

    def _row(self, opening: str, node: Node, row: NodeRow) -> str:
        numbers, comment = [decimal_text(value) for value in row.values], ""
        if (position := rest_position(row)) is not None:
            numbers[position], comment = "rest", f"  # was {numbers[position]}"
        shares = [
            f"{state} {number}" for state, number in zip(self._written[node.name], numbers, strict=True)
        ]
        return wrapped_row(f"  {opening}", shares) + comment
