"""How probable each event is, given the evidence: one reverse pass for as many events as fit in a plan."""

from collections.abc import Sequence

import numpy as np

from cascade.analysis.beliefs import normalised
from cascade.analysis.network import Network
from cascade.analysis.results import Distribution
from cascade.analysis.terms import Term, terms_of
from cascade.analysis.valuations import POINT_LOGARITHMS
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.engine.contraction import backward
from cascade.model.case import Case, Evidence
from cascade.model.quantities import ONE
from cascade.syntax.diagnostics import CaseError

CELLS_FOR_ONE_PASS = 1_000_000


def marginals(
    case: Case, variables: Sequence[int], evidence: Sequence[Evidence], seed: Array, base_cells: int
) -> dict[int, Distribution]:
    """`seed` is each hypothesis's log prior less its log background weight.

    A variable that would make the model too dense is left out.
    """
    if not variables:
        return {}
    probes = [Term((variable,), [ONE] * case.sizes[variable]) for variable in variables]
    try:
        network = Network(case, [*terms_of(case, evidence, wanted=set(variables)), *probes])
    except CaseError:
        network = None
    if len(variables) > 1 and (network is None or network.plan.cells > CELLS_FOR_ONE_PASS + 4 * base_cells):
        halves = variables[: len(variables) // 2], variables[len(variables) // 2 :]
        first, second = (marginals(case, half, evidence, seed, base_cells) for half in halves)
        return first | second
    if network is None:
        return {}

    table_over = {group[0].scope: index for index, group in enumerate(network.groups)}
    wanted = {table_over[variable,]: variable for variable in variables}
    tables = network.tables(POINT_LOGARITHMS, keep_all=True)
    slopes = backward(network.plan, tables, seed, wanted, LOGARITHMS)
    return {
        variable: Distribution(
            case.variables[variable].states,
            tuple(np.ravel(normalised(slopes[index] + tables[index].values)).tolist()),
        )
        for index, variable in wanted.items()
    }
