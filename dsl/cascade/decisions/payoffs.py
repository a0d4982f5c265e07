"""The actions' payoffs as one table over the hypotheses and whatever else they depend on."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.model.case import Case, Potential


def payoff_scope(case: Case, others: Iterable[int] = ()) -> tuple[int, ...]:
    """In ascending order, as the engine keeps variables."""
    parents = (parent for action in case.actions for parent in action.payoffs.parents)
    return tuple(sorted({case.compared, *parents, *others}))


def spread_over(case: Case, table: Potential, scope: tuple[int, ...], value: Callable[[Any], Any]) -> Array:
    """A table's cells with an axis for each variable of `scope`, and last any axis that their values have."""
    values = np.array(np.broadcast_arrays(*map(value, table.cells)))
    values = values.reshape(*(case.sizes[variable] for variable in table.scope), -1)
    values = values.transpose(*np.argsort(table.scope).tolist(), -1)
    own = [case.sizes[variable] if variable in table.scope else 1 for variable in scope]
    return np.broadcast_to(
        values.reshape(*own, -1), (*(case.sizes[variable] for variable in scope), values.shape[-1])
    )


def payoff_table(case: Case, scope: tuple[int, ...], value: Callable[[Any], Any]) -> Array:
    """As (action, the variables of `scope`…, column). `value` gives a payoff's number, or one for each column."""
    return np.array(
        np.broadcast_arrays(*(spread_over(case, each.payoffs.table(), scope, value) for each in case.actions))
    )
