"""How probable each event is, given the evidence: one reverse pass for as many events as fit in a plan."""

from collections.abc import Collection, Sequence

import numpy as np

from cascade.diagnostics.messages import CaseError
from cascade.engine.arithmetic import LOGARITHMS, REALS, Array
from cascade.engine.contraction import backward
from cascade.inference.beliefs import normalised
from cascade.inference.network import LARGE_WORK, SAFE, Network
from cascade.inference.results import Probabilities
from cascade.inference.terms import probes, terms_of
from cascade.inference.valuations import POINT_LOGARITHMS
from cascade.inference.variants import InFloats, Variants
from cascade.model.case import Case, Evidence

CELLS_FOR_ONE_PASS = 1_000_000


def marginals(
    case: Case, variables: Sequence[int], evidence: Sequence[Evidence], seed: Array, base_cells: int
) -> dict[int, Probabilities]:
    """`seed` is each hypothesis's log prior less its log background weight.

    A variable that would make the model too dense is left out.
    """
    if not variables:
        return {}
    try:
        network = Network(case, [*terms_of(case, evidence, wanted=set(variables)), *probes(case, variables)])
    except CaseError:
        network = None
    # Each part would repeat the work on the evidence, so a split has to save much more than that.
    affordable = CELLS_FOR_ONE_PASS + max(4, len(variables) // 4) * base_cells
    if len(variables) > 1 and (network is None or network.plan.cells > affordable):
        halves = variables[: len(variables) // 2], variables[len(variables) // 2 :]
        first, second = (marginals(case, half, evidence, seed, base_cells) for half in halves)
        return first | second
    if network is None:
        return {}

    table_over = {group[0].scope: index for index, group in enumerate(network.groups)}
    wanted = {table_over[variable,]: variable for variable in variables}
    logs = _in_floats(network, seed, wanted) if network.plan.cells > LARGE_WORK else {}
    logs = logs or _in_logs(network, seed, wanted)
    return {
        variable: Probabilities(
            case.variables[variable].states, tuple(np.ravel(normalised(logs[index])).tolist())
        )
        for index, variable in wanted.items()
    }


def _in_logs(network: Network, seed: Array, wanted: Collection[int]) -> dict[int, Array]:
    tables = network.tables(POINT_LOGARITHMS, keep_all=True)
    slopes = backward(network.plan, tables, seed, wanted, LOGARITHMS)
    return {index: slopes[index] + tables[index].values for index in wanted}


def _in_floats(network: Network, seed: Array, wanted: Collection[int]) -> dict[int, Array]:
    """Nothing if the total is near underflow. Floats cannot show a state to be impossible, so none is called so."""
    tables = network.tables(InFloats(Variants(network.case, 1, {})), keep_all=True)
    weights = np.exp(seed - seed.max())
    if (weights * tables[-1].values).sum() < SAFE:
        return {}
    slopes = backward(network.plan, tables, weights, wanted, REALS)
    return {index: np.log(np.maximum(slopes[index] * tables[index].values, 5e-324)) for index in wanted}
