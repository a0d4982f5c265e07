"""The whole way from a case to a network file."""

from typing import Any, NamedTuple

from cascade.diagnostics.messages import Diagnostic, Log
from cascade.exchange.bayes_network import BayesNetwork, Node
from cascade.exchange.instructions import instructions
from cascade.exchange.lowering import EnteredState, Lowering
from cascade.exchange.network_text import network_text
from cascade.exchange.parent_order import for_either_order
from cascade.exchange.precision import check_tables, check_total
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import Evaluation, evaluate
from cascade.inference.results import SCHEMA
from cascade.model.case import Case
from cascade.syntax.naming import one_line


class Export(NamedTuple):
    text: str
    instructions: tuple[str, ...]
    compared: Node
    entries: tuple[EnteredState, ...]
    evaluation: Evaluation
    warnings: tuple[Diagnostic, ...]

    def to_dict(self) -> dict[str, Any]:
        final = self.evaluation.final.to_dict()
        return {
            "schema": SCHEMA,
            "node": self.compared.name,
            "states": dict(zip(self.evaluation.hypotheses, self.compared.states, strict=False)),
            "evidence": [
                {"node": node, "state": state, "label": item.label, "known": item.kind == "known"}
                for node, state, item in self.entries
            ],
            "ratios": final["ratios"],
            "posterior": final["posterior"],
        }


def export_case(case: Case, suffix: str, *, genie_only: bool = False, notice: str = "") -> Export:
    """Raises CaseError if the case has no result to check, or a number that floats cannot hold.

    With `genie_only`, an .xdsl file is right for GeNIe but may not be for pyAgrum. A `notice` heads the instructions.
    """
    evaluation = evaluate(CompiledCase.of(case))
    lowering, log = Lowering(evaluation), Log()
    check_tables(lowering.nodes, suffix, log)
    check_total(evaluation, lowering.log10_divisor, log)
    warnings = log.finish()
    compared, title = lowering.nodes[case.compared], one_line(case.title)
    steps = (*filter(None, [one_line(notice)]), *instructions(evaluation, compared, lowering.entries))
    # Whoever opens the file has not seen the terminal.
    cautions = [one_line(f"Warning: {each.message}; {each.hint}.") for each in warnings]
    notes = (f"Exported by Cascade from: {title}", *cautions, *steps)
    network = BayesNetwork(title, notes, tuple(lowering.nodes))
    if suffix == ".xdsl" and not genie_only:
        network = for_either_order(network)
    return Export(
        network_text(network, suffix), steps, compared, tuple(lowering.entries), evaluation, warnings
    )
