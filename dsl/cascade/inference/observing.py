"""The short ways to weigh more observations, for a case in which nothing has to be integrated.

A small case has one junction tree for all its queries. In a larger one it pays to prune what the observed variables
do not depend on, so each set of them has a plan. The way and the arithmetic follow from the case and the query
alone, and never from an earlier query.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, REALS_IN_ONE_COLUMN, SAFE, Array
from cascade.engine.contraction import Factor, RepeatedRun
from cascade.engine.junction_tree import JunctionTree
from cascade.engine.plan import small_plan
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.evaluation import evaluate
from cascade.inference.folding import Folding
from cascade.inference.kept import Kept
from cascade.inference.network import plan_for
from cascade.inference.outcomes import Outcomes
from cascade.inference.terms import terms_of
from cascade.inference.valuations import InLogarithms
from cascade.inference.variants import Variants
from cascade.model.case import Case

# A query then takes under a millisecond, even if it visits every clique.
MOST_CELLS_IN_A_TREE = 300_000


class Observer:
    """`observable` are the variables that any query may observe."""

    def __init__(self, compiled: CompiledCase, observable: Sequence[int]) -> None:
        self._compiled, self._observable = compiled, frozenset(observable)
        self._so_far = evaluate(compiled).outcomes.part([-1])
        self._tables = _Tables(compiled.as_written)
        self._plans = Kept()

    def outcomes(self, states: Mapping[int, int]) -> Outcomes | None:
        """None if something has to be integrated. The weights may be off by a factor that all hypotheses share."""
        if self._tree and (chances := self._tree.chances(states)) is not None:
            with np.errstate(divide="ignore"):
                return self._so_far._replace(weights=self._so_far.weights + np.log(chances)[:, None])
        variables = frozenset(states)
        if self._integrates(variables):
            return None
        pruned = self._plans.get(variables, lambda: _Pruned(self._compiled.case, variables, self._tables))
        return self._so_far._replace(weights=pruned.log_weights(states))

    def _integrates(self, variables: frozenset[int]) -> bool:
        compiled = self._compiled
        # The background that the weights are divided by has the prior's link, and these tables do not.
        if compiled.case.reweighted or compiled.prior_link:
            return True
        return compiled.integrates and bool(
            compiled.unknowns_with(Inquiry.observing(compiled.case, sorted(variables)))
        )

    @cached_property
    def _tree(self) -> JunctionTree | None:
        case = self._compiled.case
        if self._integrates(self._observable):
            return None
        folding = Folding(terms_of(case, wanted=self._observable), case.sizes)
        cells_of_filters = sum(case.sizes[variable] ** 2 for variable in self._observable)
        plan = small_plan(folding.scopes, case.sizes, (case.compared,), MOST_CELLS_IN_A_TREE)
        if plan is None or cells_of_filters > MOST_CELLS_IN_A_TREE:
            return None
        return JunctionTree(plan, [self._tables.of(folding, group).logs for group in range(plan.inputs)])


class _Pruned:
    """A plan for one set of variables, which are indexed and not summed over."""

    def __init__(self, case: Case, variables: frozenset[int], tables: "_Tables") -> None:
        folding = Folding(terms_of(case, wanted=variables), case.sizes)
        self._inputs = [tables.of(folding, group) for group in range(len(folding.scopes))]
        self._indexed = {
            index: scope for index, scope in enumerate(folding.scopes) if not variables.isdisjoint(scope)
        }
        scopes = list(folding.scopes)
        for index, scope in self._indexed.items():
            scopes[index] = tuple([each for each in scope if each not in variables])
        self._plan = plan_for(case, scopes, (case.compared,))

        self._cannot_underflow = sum([each.least_log for each in self._inputs]) > math.log(SAFE)
        # No cell is above 1, so summing can multiply what was lost to underflow by no more than the number of worlds.
        worlds = math.prod([case.sizes[variable] for variable in self._plan.order])
        self._least_trusted = math.log(SAFE) + math.log(worlds)
        # Where a hypothesis can be ruled out, a result of 0 would send most queries round twice.
        self._may_try_floats = self._cannot_underflow or not any(
            each.has_zeros and case.compared in scope
            for scope, each in zip(scopes, self._inputs, strict=True)
        )

    def log_weights(self, states: Mapping[int, int]) -> Array:
        every_state = slice(None)
        places = {
            index: tuple([states.get(variable, every_state) for variable in scope])
            for index, scope in self._indexed.items()
        }
        if self._may_try_floats:
            chosen = {index: self._inputs[index].floats.values[place] for index, place in places.items()}
            with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
                logs: Array = np.log(self._in_floats.result(chosen))
            if logs.max() < math.inf and (self._cannot_underflow or logs.min() > self._least_trusted):
                return logs
        chosen = {index: self._inputs[index].logs.values[place] for index, place in places.items()}
        return self._in_logarithms.result(chosen)

    @cached_property
    def _in_floats(self) -> RepeatedRun:
        return RepeatedRun(
            self._plan, [each.floats for each in self._inputs], self._indexed, REALS_IN_ONE_COLUMN
        )

    @cached_property
    def _in_logarithms(self) -> RepeatedRun:
        return RepeatedRun(self._plan, [each.logs for each in self._inputs], self._indexed, LOGARITHMS)


class _Table(NamedTuple):
    """Divided by its largest cell. `least_log` is that of the smallest above 0."""

    logs: Factor
    floats: Factor
    least_log: float
    has_zeros: bool


class _Tables:
    """Each of the case's tables is converted once, whichever queries use it."""

    def __init__(self, variant: Variants) -> None:
        self._valuation = InLogarithms(variant)
        self._found: dict[object, _Table] = {}

    def of(self, folding: Folding, group: int) -> _Table:
        key = tuple([(term.table_of, term.step, term.scope) for term in folding.groups[group]])
        if key not in self._found:
            logs = LOGARITHMS.product(folding.stack(group, self._valuation))
            possible = logs[np.isfinite(logs)]
            peak = possible.max() if len(possible) else 0.0
            self._found[key] = _Table(
                Factor(logs - peak),
                Factor(np.exp(logs - peak)),
                float(possible.min(initial=peak) - peak),
                possible.size < logs.size,
            )
        return self._found[key]
