"""What a case teaches about its shared numbers: each one's mean before the evidence, and after it."""

import math
from typing import Any, NamedTuple

import numpy as np

from cascade.inference.compiled import CompiledCase
from cascade.inference.floats import as_float
from cascade.inference.network import CELLS_IN_MEMORY, Network
from cascade.model.quantities import Number, uncertain_inputs_of


class LearntNumber(NamedTuple):
    """`after` is by hypothesis, and None under one that the evidence rules out."""

    number: Number
    after: dict[str, float | None]
    users: tuple[str, ...]  # the sources, events and findings whose numbers hold it

    @property
    def name(self) -> str:
        return self.number.name

    @property
    def before(self) -> float:
        return as_float(self.number.value)

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "before": self.before, "after": self.after, "shared_by": list(self.users)}


@np.errstate(all="ignore")
def learnt_from(compiled: CompiledCase, network: Network) -> tuple[LearntNumber, ...]:
    """`network` is the one that the evaluation settled on."""
    case = compiled.case
    shared = [number for number, unknown in compiled.unknowns.items() if unknown.is_shared]
    if not shared:
        return ()
    hypotheses, width = range(len(case.hypotheses)), max(1, CELLS_IN_MEMORY // network.cells)
    means: dict[Number, list[float]] = {number: [] for number in shared}
    for first in hypotheses[::width]:
        posteriors = network.node_posteriors(compiled.as_written, hypotheses[first : first + width])
        for rule, logs in zip(network.rules, posteriors, strict=True):
            for number in means.keys() & rule.points.keys():
                means[number] += (rule.points[number].values @ np.exp(logs)).tolist()
    users = _users(compiled, shared)
    return tuple(
        LearntNumber(
            number,
            {
                each.name: mean if math.isfinite(mean) else None
                for each, mean in zip(case.hypotheses, means[number], strict=True)
            },
            tuple(users[number]),
        )
        for number in sorted(shared, key=lambda each: (each.span.file.name, each.span.start))
    )


def _users(compiled: CompiledCase, shared: list[Number]) -> dict[Number, dict[str, None]]:
    case = compiled.case
    users: dict[Number, dict[str, None]] = {number: {} for number in shared}
    for term in compiled.terms():
        if term.table_of is not None:
            variable = case.variables[term.table_of]
            name = variable.owner
        else:
            name = case.evidence[term.step - 1].label if term.step else case.variables[case.compared].name
        for number in users.keys() & uncertain_inputs_of(term.cells):
            users[number][name] = None
    return users
