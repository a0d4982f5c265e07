"""A case -> a plain Bayesian network, and the states to enter in it."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from cascade.diagnostics.spans import Span
from cascade.exchange.bayes_network import Node, NodeRow
from cascade.exchange.decimals import decimal_row
from cascade.exchange.identifiers import node_identifiers, state_identifiers
from cascade.exchange.likelihoods import scaled_likelihoods
from cascade.exchange.priors import adjusted_priors, starting_weights
from cascade.inference.evaluation import Evaluation
from cascade.inference.terms import settled_by
from cascade.inference.valuations import exact_values
from cascade.model.case import YES, YES_NO, Evidence
from cascade.model.quantities import Cell, Number
from cascade.syntax.naming import lines_of, one_line


class Entry(NamedTuple):
    node: str
    state: str
    item: Evidence


class Lowering:
    """Variable i is node i. After them comes a node for each item of evidence that is not just a state."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._case = case = evaluation.case
        self._settled = settled_by(case, case.known)
        self._findings = {finding.name: finding for finding in case.findings}
        self._rows: dict[tuple[Cell, ...], NodeRow] = {}
        items = (*case.known, *case.evidence)
        states = [case.only_state(item.proposition) if item.proposition else None for item in items]
        self._names = node_identifiers(
            ["hypothesis" if each.kind == "hypotheses" else each.name for each in case.variables]
            + [item.wording for item, state in zip(items, states, strict=True) if state is None]
        )
        self.log10_divisor = 0.0  # of all the findings together
        self.nodes = [self._variable(index) for index in range(len(case.variables))]
        self.entries = list(map(self._entry, items, states))

    def _variable(self, index: int) -> Node:
        case = self._case
        variable, size = case.variables[index], case.sizes[index]
        notes: list[str] = []
        if table := case.tables[index]:
            starts = range(0, len(table.cells), size)
            rows = [self._row(table.cells[start : start + size], variable.span) for start in starts]
        elif index == case.compared:
            priors = adjusted_priors(self._evaluation)
            rows = [NodeRow(decimal_row(priors), variable.span)]
            notes += [f"{each.name}: {each.description}" for each in case.hypotheses if each.description]
            if priors != starting_weights(case):
                notes.append("These priors are adjusted: they are right once the background is entered.")
        else:
            certain = tuple(Decimal(state == self._settled[index]) for state in range(size))
            rows = [NodeRow(certain, variable.span)]
            notes.append("This is known, and the case gives it no probabilities.")
        states = state_identifiers(variable.states)
        notes += [
            f"The state {new} is {old}"
            for new, old in zip(states, variable.states, strict=True)
            if new != old
        ]
        owner = case.event_of.get(index) or case.source_named.get(variable.source)
        label = _label(self._names[index], variable.name, owner.description if owner else "")
        parents = self._named(case.parents[index])
        return Node(self._names[index], states, parents, tuple(rows), variable.span, label, lines_of(*notes))

    def _row(self, cells: tuple[Cell, ...], otherwise: Span) -> NodeRow:
        if cells not in self._rows:
            span = next((cell.span for cell in cells if isinstance(cell, Number)), otherwise)
            self._rows[cells] = NodeRow(decimal_row(exact_values(cells)), span)
        return self._rows[cells]

    def _entry(self, item: Evidence, state: int | None) -> Entry:
        if state is not None:
            node = self.nodes[item.variables[0]]
            return Entry(node.name, node.states[state], item)
        if item.proposition:
            states = range(self._case.sizes[item.proposition.variable])
            chances = [Fraction(item.proposition.allows(each)) for each in states]
            description, note = "", "True in every state but the one that is ruled out."
        else:
            assert item.likelihood
            chances, log10_divisor, note = scaled_likelihoods(item.likelihood)
            description = self._findings[item.label].description
            self.log10_divisor += log10_divisor
        row_for = {chance: NodeRow(decimal_row([chance, 1 - chance]), item.span) for chance in set(chances)}
        name, rows = self._names[len(self.nodes)], tuple(row_for[chance] for chance in chances)
        label = _label(name, item.wording, description)
        self.nodes.append(
            Node(name, YES_NO, self._named(item.variables), rows, item.span, label, lines_of(note))
        )
        return Entry(name, YES_NO[YES], item)

    def _named(self, variables: Sequence[int]) -> tuple[str, ...]:
        return tuple(self._names[variable] for variable in variables)


def _label(identifier: str, name: str, description: str) -> str:
    return one_line(": ".join(filter(None, [name if name != identifier else "", description])))
