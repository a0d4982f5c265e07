"""What if this were observed too? One more query on a loaded case, in floats, with its plan kept."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.engine.contraction import Factor, forward
from cascade.engine.plan import Plan
from cascade.inference.beliefs import float_beliefs
from cascade.inference.evaluation import evaluate
from cascade.inference.folding import Folding
from cascade.inference.network import SAFE, plan_for
from cascade.inference.results import Belief
from cascade.inference.terms import terms_of
from cascade.inference.valuations import POINT_LOGARITHMS, Valuation
from cascade.inference.variants import InFloats, Variants
from cascade.model.case import Case
from cascade.syntax.nodes import name_key
from cascade.text.suggestions import nearest

_QUOTES = str.maketrans("", "", '"“”')


@lru_cache(maxsize=4096)
def _key(claim: str) -> str:
    return " ".join(name_key(claim).translate(_QUOTES).split())


@lru_cache(maxsize=4)
def _open_claims(case: Case) -> dict[str, tuple[int, int]]:
    """Each state of an event, and each answer to an `ask`. Any other report might count something twice."""
    variables = [event.variable for event in case.events if event.variable != case.compared]
    variables += [question.variable for question in case.questions if question.variable is not None]
    return {
        _key(claim): (variable, state)
        for variable in variables
        for state, claim in enumerate(case.variables[variable].claims)
    }


class _Tables:
    """Each of the case's tables is converted once, whichever queries use it."""

    def __init__(self, valuation: Valuation) -> None:
        self.arithmetic = valuation.arithmetic
        self._valuation = valuation
        self._factors: dict[object, Factor] = {}

    def factor(self, folding: Folding, group: int) -> Factor:
        key = tuple([(term.table_of, term.step, term.scope) for term in folding.groups[group]])
        if key not in self._factors:
            self._factors[key] = Factor(self.arithmetic.product(folding.stack(group, self._valuation)))
        return self._factors[key]


class _Runner:
    """In one arithmetic. What no queried variable touches is worked out once."""

    def __init__(self, folding: Folding, plan: Plan, tables: _Tables) -> None:
        self._plan, self.arithmetic = plan, tables.arithmetic
        self._inputs = [tables.factor(folding, group) for group in range(plan.inputs)]
        self._open = {
            index: scope for index, scope in enumerate(folding.scopes) if scope != plan.scopes[index]
        }
        self._unchanged: dict[int, Factor] | None = None

    def weights(self, states: dict[int, int]) -> Array:
        inputs, whole = self._inputs.copy(), slice(None)
        for index, scope in self._open.items():
            inputs[index] = Factor(
                inputs[index].values[tuple([states.get(variable, whole) for variable in scope])]
            )
        if self._unchanged is not None:
            return forward(self._plan, inputs, self.arithmetic, unchanged=self._unchanged)[-1].values
        tables = forward(self._plan, inputs, self.arithmetic, keep_all=True)
        self._unchanged = {
            i: tables[i] for i, varies in enumerate(self._plan.following_from(self._open)) if not varies
        }
        return tables[-1].values


class _Prepared:
    """All that does not depend on which states these variables are found in. They are indexed, not summed over."""

    def __init__(self, case: Case, variables: tuple[int, ...]) -> None:
        folding = Folding(terms_of(case, wanted=set(variables)), case.sizes)
        scopes = [tuple([each for each in scope if each not in variables]) for scope in folding.scopes]
        self._folding, self._plan = folding, plan_for(case, scopes, (case.compared,))
        in_floats, self._in_logs = _tables(case)
        self._runner = _Runner(folding, self._plan, in_floats)
        self.background = evaluate(case).background

    def log_weights(self, states: dict[int, int]) -> Array:
        """Up to a factor that all the hypotheses share. Once floats come near underflow, logarithms take over."""
        weights = self._runner.weights(states)
        if self._runner.arithmetic is LOGARITHMS:
            return weights
        if weights.min() >= SAFE:
            logs: Array = np.log(weights)
            return logs
        self._runner = _Runner(self._folding, self._plan, self._in_logs)
        return self._runner.weights(states)


@lru_cache(maxsize=4)
def _tables(case: Case) -> tuple[_Tables, _Tables]:
    return _Tables(InFloats(Variants(case, 1, {}))), _Tables(POINT_LOGARITHMS)


_prepared = lru_cache(maxsize=16)(_Prepared)


def query(case: Case, claims: Sequence[str]) -> Belief:
    open_claims, states = _open_claims(case), dict[int, int]()
    for claim in claims:
        if _key(claim) not in open_claims:
            close = nearest(_key(claim), list(open_claims)[:2000])
            raise CallError(
                f"'{claim}' is neither a state of an event nor an answer to an 'ask' line"
                + (f"; did you mean '{close}'?" if close else "")
            )
        variable, state = open_claims[_key(claim)]
        if states.setdefault(variable, state) != state:
            raise CallError(f"'{claim}' contradicts another of the claims")
    prepared = _prepared(case, tuple(sorted(states)))
    weights = prepared.log_weights(states)
    (belief,) = float_beliefs(case, [" and ".join(claims)], weights, prepared.background)
    if weights.max() == -np.inf or (belief.posterior and np.isnan(belief.posterior.logs[0])):
        raise CallError(
            f"with the case's evidence, this is impossible under every hypothesis: {belief.label}"
        )
    return belief
