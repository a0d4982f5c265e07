"""A case's unknowns in a network: a node for each that is shared, and an average for each that is not."""

from collections import Counter
from collections.abc import Sequence
from math import prod

import numpy as np

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.exchange.bayes_network import MOST_CELLS
from cascade.inference.compiled import Inquiry
from cascade.inference.evaluation import Evaluation
from cascade.inference.terms import Term
from cascade.model.quantities import Cell, uncertain_inputs_of
from cascade.text.phrases import listing


class Unknowns:
    """The rules also serve for the answers to the case's open questions, which another tool's user may enter."""

    def __init__(self, evaluation: Evaluation) -> None:
        compiled, case = evaluation.compiled, evaluation.case
        self._variant, network = compiled.as_written, evaluation.network
        asked = Inquiry(wanted=tuple(each.variable for each in case.questions if each.variable is not None))
        if asked.wanted and compiled.unknowns_with(asked):
            network = compiled.discretised(asked)
        self.rules = network.rules
        self._rule_of = {number: index for index, rule in enumerate(self.rules) for number in rule.points}
        # The engine may take a term in pieces, but a network has one table for it. A rule's own weights are of no term.
        wholes = [term.piece.whole if term.piece else term for term in network.terms]
        terms = list({id(whole): whole for whole in wholes if whole}.values())
        # What reweighs the unknowns: their validity, the gap between two ratios, a prior that holds one.
        self.weighings: list[Term] = [
            term
            for term in terms
            if not term.step and term.table_of is None and any(cell.is_uncertain for cell in term.cells)
        ]
        uses = Counter(rule for term in terms for rule in self._rules_in(term.cells))
        self.shared = [rule for rule in range(len(self.rules)) if uses[rule] > 1]

    def _rules_in(self, cells: Sequence[Cell]) -> list[int]:
        inputs = uncertain_inputs_of(cells) if self.rules else []
        return sorted({self._rule_of[number] for number in inputs if number in self._rule_of})

    def are_in(self, cells: Sequence[Cell]) -> bool:
        return bool(self._rules_in(cells))

    @np.errstate(all="ignore")
    def tabulated(self, cells: Sequence[Cell], span: Span) -> tuple[list[int], Array]:
        """The shared rules that the cells hold, and the cells' logarithms as (node of each of those…, cell)."""
        parents = [rule for rule in self._rules_in(cells) if rule in self.shared]
        sizes = [self.rules[rule].size for rule in parents]
        if prod(sizes) * len(cells) > MOST_CELLS:
            names = listing([number.name for rule in parents for number in self.rules[rule].points], most=6)
            message = f"with a node for each of {names}, this would need a table of more than {MOST_CELLS:,} numbers"
            raise fault(span, message, "export it with some of them held at a value: --set NAME=VALUE")
        logs = np.empty((*sizes, len(cells)))
        for index, cell in enumerate(cells):
            private = [rule for rule in self._rules_in([cell]) if rule not in parents]
            on_nodes = self._variant.on_nodes([self.rules[rule] for rule in (*parents, *private)])
            own = np.asarray(on_nodes.log(cell))
            if own.ndim:
                # An invalid node has no weight. The last axis is for variants, of which there is one.
                own = np.where(own < np.inf, own, -np.inf)[..., 0]
            for rule in reversed(private):
                own = LOGARITHMS.total(own + self.rules[rule].log_weights, -1)
            logs[..., index] = own
        return parents, logs
