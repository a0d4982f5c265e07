"""A case -> a plain Bayesian network, and the states to enter in it."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from cascade.diagnostics.spans import Span
from cascade.engine.arithmetic import Array
from cascade.exchange.bayes_network import Node, NodeRow
from cascade.exchange.decimals import decimal_row
from cascade.exchange.identifiers import node_identifiers, state_identifiers
from cascade.exchange.likelihoods import divisor_note, scaled_likelihoods
from cascade.exchange.priors import adjusted_priors, shares, starting_weights
from cascade.exchange.unknowns import Unknowns
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import LN10, from_log10
from cascade.inference.rules import Rule
from cascade.inference.terms import Term, settled_by
from cascade.model.case import Case
from cascade.model.declarations import YES, YES_NO, Contrast, Evidence, Potential, Variable
from cascade.model.quantities import Cell, Number, exact_values, uncertain_inputs_of
from cascade.syntax.naming import lines_of, one_line
from cascade.text.figures import float_figure

WEIGHING = "weight of the uncertain values"
# e⁻⁴⁰ of a result is less than a double can add to it.
LOG_NEGLIGIBLE = 40


class EnteredState(NamedTuple):
    node: str
    state: str
    item: Evidence


class Lowering:
    """Variable i is node i. After them comes a node for each item of evidence that is not just a state.

    Last come the shared unknowns, whose states are the nodes of their rules.
    """

    def __init__(self, evaluation: Evaluation) -> None:
        self._evaluation = evaluation
        self._case = case = evaluation.case
        self._settled = settled_by(case, case.known)
        self._findings = {finding.name: finding for finding in case.findings}
        self._rows: dict[tuple[Cell, ...], NodeRow] = {}
        self._unknowns = Unknowns(evaluation)
        # Once findings are scaled no factor is above 1, so a number this small adds next to nothing to the result.
        self._negligible = min(filter(math.isfinite, evaluation.outcomes.weights[:, -1])) - LOG_NEGLIGIBLE
        if self._unknowns.rules:
            self._negligible -= sum(self._log_peak(item) for item in case.evidence if item.likelihood)
        items = (*case.known, *map(_as_background, self._unknowns.weighings), *case.evidence)
        states = [case.only_state(item.proposition) if item.proposition else None for item in items]
        self._names = node_identifiers(
            [_node_name(case, each) for each in case.variables]
            + [item.wording for item, state in zip(items, states, strict=True) if state is None]
            + [_name_of(self._unknowns.rules[rule]) for rule in self._unknowns.shared]
        )
        first_unknown = len(self._names) - len(self._unknowns.shared)
        self._name_of_rule = dict(zip(self._unknowns.shared, self._names[first_unknown:], strict=True))
        self.log10_divisor = 0.0  # of all the findings together
        self.nodes = [self._variable(index) for index in range(len(case.variables))]
        self.entries = list(map(self._entry, items, states))
        self.nodes += map(self._unknown, self._unknowns.shared)

    def _log_peak(self, finding: Evidence) -> float:
        assert finding.likelihood
        _, logs = self._unknowns.tabulated(finding.likelihood.cells, finding.span)
        return float(logs.max())

    def _unknown(self, index: int) -> Node:
        rule, name = self._unknowns.rules[index], self._name_of_rule[index]
        first = next(iter(rule.points))
        states = tuple(f"value_{node}" for node in range(1, rule.size + 1))
        notes = [
            "A shared uncertain number. Its states are the nodes of a quadrature rule, and its table their weights."
        ]
        if len(rule.points) == 1:
            notes += [
                f"{state} is {float_figure(value, 10)}"
                for state, value in zip(states, rule.points[first].values, strict=True)
            ]
        label = _label(name, _name_of(rule), first.description if len(rule.points) == 1 else "")
        weights = self._row_of_logs(rule.log_weights, first.span)
        return Node(name, states, (), (weights,), first.span, label, lines_of(*notes))

    def _chances(self, logs: Array) -> list[Fraction]:
        return [from_log10(log / LN10) if log > self._negligible else Fraction(0) for log in logs.tolist()]

    def _row_of_logs(self, logs: Array, span: Span) -> NodeRow:
        """A row at an invalid node has no weight, so any probabilities will do for it."""
        chances = self._chances(logs) if logs.max() > self._negligible else [Fraction(1)] * len(logs)
        return NodeRow(decimal_row(shares(chances)), span)

    def _variable(self, index: int) -> Node:
        case = self._case
        variable, size = case.variables[index], case.sizes[index]
        notes: list[str] = []
        rules: list[int] = []
        names = variable.states
        if case.asks and index == case.compared:
            names, rows = self._sides(case.asks)
        elif (table := case.tables[index]) and self._unknowns.are_in(table.cells):
            rules, logs = self._unknowns.tabulated(table.cells, variable.span)
            rows = [self._row_of_logs(row, variable.span) for row in logs.reshape(-1, size)]
        elif table:
            starts = range(0, len(table.cells), size)
            rows = [self._row(table.cells[start : start + size], variable.span) for start in starts]
        elif index == case.compared:
            priors = adjusted_priors(self._evaluation)
            rows = [NodeRow(decimal_row(priors), variable.span)]
            notes += [f"{each.name}: {each.description}" for each in case.hypotheses if each.description]
            if priors != starting_weights(self._evaluation):
                notes.append("These priors are adjusted: they are right once the background is entered.")
        else:
            certain = tuple(Decimal(state == self._settled[index]) for state in range(size))
            rows = [NodeRow(certain, variable.span)]
            notes.append("This is known, and the case gives it no probabilities.")
        states = state_identifiers(names)
        notes += [f"The state {new} is {old}" for new, old in zip(states, names, strict=True) if new != old]
        owner = case.event_of.get(index) or case.source_named.get(variable.source)
        label = _label(self._names[index], variable.name, owner.description if owner else "")
        parents = self._named(rules, case.parents[index])
        return Node(self._names[index], states, parents, tuple(rows), variable.span, label, lines_of(*notes))

    def _sides(self, contrast: Contrast) -> tuple[tuple[str, ...], list[NodeRow]]:
        """With a third state where the two sides leave anything out, since a row has to total 1."""
        holds = exact_values(contrast.table.cells)
        rows = [
            (first, second, 1 - first - second) for first, second in zip(holds[::2], holds[1::2], strict=True)
        ]
        size = 3 if any(neither for _, _, neither in rows) else 2
        names = (*(side.name for side in contrast.sides), "neither")
        return names[:size], [NodeRow(decimal_row(row[:size]), contrast.span) for row in rows]

    def _row(self, cells: tuple[Cell, ...], otherwise: Span) -> NodeRow:
        if cells not in self._rows:
            span = next((cell.span for cell in cells if isinstance(cell, Number)), otherwise)
            self._rows[cells] = NodeRow(decimal_row(exact_values(cells)), span)
        return self._rows[cells]

    def _entry(self, item: Evidence, state: int | None) -> EnteredState:
        if state is not None:
            node = self.nodes[item.variables[0]]
            return EnteredState(node.name, node.states[state], item)
        rules: list[int] = []
        if item.proposition:
            states = range(self._case.sizes[item.proposition.variable])
            chances = [Fraction(item.proposition.allows(each)) for each in states]
            description, note = "", "True in every state but the one that is ruled out."
        else:
            assert item.likelihood
            if self._unknowns.are_in(item.likelihood.cells):
                rules, logs = self._unknowns.tabulated(item.likelihood.cells, item.span)
                chances, log10_divisor = self._chances((logs - logs.max()).ravel()), float(logs.max()) / LN10
                note = divisor_note("likelihoods", log10_divisor)
            else:
                chances, log10_divisor, note = scaled_likelihoods(item.likelihood)
            description = self._findings[item.label].description if item.kind == "finding" else ""
            self.log10_divisor += log10_divisor
        row_for = {chance: NodeRow(decimal_row([chance, 1 - chance]), item.span) for chance in set(chances)}
        name, rows = self._names[len(self.nodes)], tuple(row_for[chance] for chance in chances)
        label = _label(name, item.wording, description)
        self.nodes.append(
            Node(name, YES_NO, self._named(rules, item.variables), rows, item.span, label, lines_of(note))
        )
        return EnteredState(name, YES_NO[YES], item)

    def _named(self, rules: Sequence[int], variables: Sequence[int]) -> tuple[str, ...]:
        return (
            *(self._name_of_rule[rule] for rule in rules),
            *(self._names[variable] for variable in variables),
        )


def _as_background(weighing: Term) -> Evidence:
    span = uncertain_inputs_of(weighing.cells)[0].span
    likelihood = Potential(weighing.scope, tuple(weighing.cells))
    return Evidence("known", WEIGHING, WEIGHING, span, likelihood=likelihood)


def _node_name(case: Case, variable: Variable) -> str:
    if variable.kind != "hypotheses":
        return variable.name
    return "contrast" if case.asks else "hypothesis"


def _name_of(rule: Rule) -> str:
    return next(iter(rule.points)).identity.label if len(rule.points) == 1 else "uncertain numbers"


def _label(identifier: str, name: str, description: str) -> str:
    return one_line(": ".join(filter(None, [name if name != identifier else "", description])))
