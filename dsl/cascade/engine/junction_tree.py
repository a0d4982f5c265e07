"""A junction tree: compiled once, it gives the probability of any observations, given the variable that is kept.

Each clique holds the chances of its own variables given its separator. Summed out, they make 1, so a query visits only
the cliques between its observations and the root.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, SAFE, Array
from cascade.engine.contraction import Factor, forward, product_of
from cascade.engine.plan import Plan, Scope

# Up to this size numpy's overhead is most of a clique's cost, so neighbours are merged until they reach it.
CELLS_OF_A_CHEAP_CLIQUE = 256
_ROOT = 0


@dataclass
class _Draft:
    """A clique while variables are being merged into it.

    Its axes are in the order of elimination. That puts the separator last, and gives numpy long inner loops.
    """

    parent: int
    separator: Scope
    axes: Scope
    # For each of its own variables: the scope of its table, and the logarithms of its chances.
    conditionals: dict[int, tuple[Scope, Array]] = field(default_factory=dict)


class _Clique:
    """A row of it is a combination of its own variables' states, and a filter is 1 in the rows that are allowed."""

    def __init__(self, draft: _Draft, parent: _Draft, sizes: Sequence[int]) -> None:
        logs = np.zeros([sizes[variable] for variable in draft.axes])
        for scope, conditional in draft.conditionals.values():
            in_order = [scope.index(variable) for variable in draft.axes if variable in scope]
            logs += conditional.transpose(in_order).reshape(_shape(scope, draft.axes, sizes))
        self.chances = np.exp(logs)
        self.least_log = float(logs.min(initial=0, where=logs > -np.inf))
        self.parent = draft.parent
        self.shape_of_message = _shape(draft.separator, parent.axes, sizes)

        own = draft.axes[: len(draft.conditionals)]
        own_sizes = [sizes[variable] for variable in own]
        self.all_rows = np.ones(math.prod(own_sizes))
        self.filters = {
            variable: np.eye(size).take(state_in_row.ravel(), axis=1)
            for variable, size, state_in_row in zip(own, own_sizes, np.indices(own_sizes), strict=True)
        }


class JunctionTree:
    """`plan` keeps one variable, and `log_inputs` have one column. Any variable that it sums out may be observed."""

    def __init__(self, plan: Plan, log_inputs: Sequence[Factor]) -> None:
        drafts = _drafts(plan, log_inputs)
        self._cliques = [_Clique(draft, drafts[draft.parent], plan.sizes) for draft in drafts]
        self._home = {
            variable: number for number, each in enumerate(drafts) for variable in each.conditionals
        }

    def chances(self, states: Mapping[int, int]) -> Array | None:
        """Of these states together, for each state of the kept variable. None if floats may have underflowed."""
        cliques = self._cliques
        weights = {_ROOT: cliques[_ROOT].chances}
        filters: dict[int, Array] = {}
        for variable, state in states.items():
            number = self._home[variable]
            allowed = cliques[number].filters[variable][state]
            filters[number] = filters[number] * allowed if number in filters else allowed
            while number not in weights:
                weights[number] = cliques[number].chances
                number = cliques[number].parent

        least_log = 0.0
        for number in sorted(weights, reverse=True):
            clique = cliques[number]
            least_log += clique.least_log
            allowed = filters.get(number, clique.all_rows)
            message: Array = allowed.dot(weights[number].reshape(len(allowed), -1))
            if number != _ROOT:
                weights[clique.parent] = weights[clique.parent] * message.reshape(clique.shape_of_message)
        return message if least_log > math.log(SAFE) or message.min() >= SAFE else None


def _shape(scope: Scope, axes: Scope, sizes: Sequence[int]) -> tuple[int, ...]:
    return tuple([sizes[variable] if variable in scope else 1 for variable in axes])


def _drafts(plan: Plan, log_inputs: Sequence[Factor]) -> list[_Draft]:
    """From the root outwards, which is the plan backwards. A parent comes before its children."""
    tables, kept = forward(plan, log_inputs, LOGARITHMS, keep_all=True), plan.scopes[-1]
    drafts = [_Draft(_ROOT, kept, kept)]
    home = dict.fromkeys(kept, _ROOT)
    for result, move in reversed(list(enumerate(plan.moves, plan.inputs))):
        if move.summed is None or move.axis is None:
            continue
        # The latest clique to bring in one of the other variables holds them all.
        number = max([home[variable] for variable in plan.scopes[result]], default=_ROOT)
        axes = drafts[number].axes
        if math.prod(plan.sizes[variable] for variable in (move.summed, *axes)) > CELLS_OF_A_CHEAP_CLIQUE:
            axes = tuple([variable for variable in axes if variable in move.scope])
            drafts.append(_Draft(number, axes, axes))
            number = len(drafts) - 1
        home[move.summed] = number
        drafts[number].axes = (move.summed, *axes)
        totals = np.expand_dims(tables[result].values, move.axis)
        conditional = product_of(move, tables, LOGARITHMS) - np.where(totals > -np.inf, totals, 0)
        drafts[number].conditionals[move.summed] = move.scope, conditional[..., 0]
    return drafts
