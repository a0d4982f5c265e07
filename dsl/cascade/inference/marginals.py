"""How probable each event is, given the evidence: one reverse pass for as many events as fit in a plan."""

from collections.abc import Sequence

import numpy as np

from cascade.diagnostics.messages import CaseError
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.network import Network
from cascade.inference.outcomes import Outcomes, normalised
from cascade.inference.results import Probabilities
from cascade.inference.valuations import InLogarithms, floats_then_logarithms
from cascade.inference.variants import Variants

# Below this a pass takes milliseconds, even in the logarithms that can show a state to be impossible.
CELLS_FOR_ONE_PASS = 1_000_000


def marginals(
    compiled: CompiledCase,
    variant: Variants,
    variables: Sequence[int],
    step: int,
    start: Outcomes,
    base_cells: int,
) -> dict[int, Probabilities]:
    """After `step` items. `start` has the priors. A variable that would make the model too dense is left out."""
    if not variables:
        return {}
    integral = compiled.integral(Inquiry.up_to(step)._replace(wanted=tuple(variables)), variant)
    try:
        # Each half would repeat the work on the evidence, so a split has to save much more than that.
        if (
            len(variables) == 1
            or integral.at_means.plan.cells <= CELLS_FOR_ONE_PASS + max(4, len(variables) // 4) * base_cells
        ):
            seed = (start.priors - start.background)[:, :1]
            logs, error, _ = integral.estimate(
                variant, lambda each: _pass(each, variant, variables, seed), lambda found: found[None]
            )
            return _by_variable(compiled, variables, logs[:, 0], 2 * float(np.max(error)))
    except CaseError:
        if len(variables) == 1:
            return {}
    halves = variables[: len(variables) // 2], variables[len(variables) // 2 :]
    first, second = (marginals(compiled, variant, half, step, start, base_cells) for half in halves)
    return first | second


def _pass(network: Network, variant: Variants, variables: Sequence[int], seed: Array) -> Array:
    """The states of all the variables, one after another."""

    def run(valuation: InLogarithms) -> Array:
        weights = seed if valuation.arithmetic is LOGARITHMS else np.exp(seed - seed.max())
        found = network.log_marginals(valuation, variables, lambda _: weights)
        logs = np.concatenate([normalised(found[variable]) for variable in variables])
        if valuation.arithmetic is LOGARITHMS:
            return logs
        is_doubtful = np.isnan(valuation.to_logs(np.exp(found[variables[0]]).sum(axis=0)))
        return np.where(is_doubtful, np.nan, logs)

    if network.plan.cells <= CELLS_FOR_ONE_PASS:
        with np.errstate(all="ignore"):
            return run(InLogarithms(variant, network.rules))
    return floats_then_logarithms(run, [variant], network.rules)


def _by_variable(
    compiled: CompiledCase, variables: Sequence[int], logs: Array, error: float
) -> dict[int, Probabilities]:
    case = compiled.case
    parts = np.split(logs, np.cumsum([case.sizes[variable] for variable in variables])[:-1])
    return {
        variable: Probabilities(case.variables[variable].states, tuple(part.tolist()), None, error)
        for variable, part in zip(variables, parts, strict=True)
    }
