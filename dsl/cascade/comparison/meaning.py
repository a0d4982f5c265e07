"""Keys that are equal for two ways of writing the same condition, row or number."""

from collections.abc import Collection, Hashable
from itertools import count, product

from cascade.model.case import Case
from cascade.model.declarations import Clauses
from cascade.model.quantities import Number, Quantity
from cascade.syntax import tree
from cascade.syntax.spelling import name_key


def condition_key(condition: tree.Condition | None) -> str:
    """The order of the parts of `and`, `or` and `at least` makes no difference."""
    if condition is None:
        return ""
    if isinstance(condition, tree.Compound):
        parts = ", ".join(sorted(map(condition_key, condition.operands)))
        return f"{condition.operator} {condition.least} ({parts})"
    state = f" is {condition.state.key!r}" if condition.state else ""
    claim = " says ".join(name.key for name in (*condition.speakers, condition.subject)) + state
    return f"not {claim}" if condition.denied else claim


def restated_variables(old: Case, new: Case) -> set[str]:
    """The names of those that have other states in one case than in the other."""
    before, after = (
        {name_key(each.name): set(map(name_key, each.states)) for each in case.variables}
        for case in (old, new)
    )
    return {name for name in before.keys() & after.keys() if before[name] != after[name]}


def situations(case: Case, rows: Clauses, restated: Collection[str]) -> list[Hashable] | None:
    """Those in which each row applies, so that `otherwise` equals the condition that it stands for.

    None if a parent is among the `restated`, since the two cases then have no situations in common.
    """
    parents = [case.variables[parent] for parent in rows.parents]
    if any(name_key(parent.name) in restated for parent in parents):
        return None
    covered: list[list[frozenset[str]]] = [[] for _ in rows.rows]
    combinations = product(*[list(map(name_key, parent.claims)) for parent in parents])
    for row, claims in zip(rows.choice, combinations, strict=True):
        covered[row].append(frozenset(claims))
    # Rows that can never apply are still told apart, by their order.
    unreachable = count()
    return [frozenset(each) if each else next(unreachable) for each in covered]


def value_key(number: Number) -> Hashable:
    """`0.5`, `50%` and `1 in 2` have one key. A parameter counts by its name, since it is compared on its own."""
    if number.operands:
        return _formula_key(number.operands[0])
    if number.uncertainty:
        return type(number.uncertainty).__name__, *number.uncertainty
    return number.value


def _formula_key(formula: Quantity) -> Hashable:
    if isinstance(formula, Number):
        return name_key(formula.parameter) if formula.parameter else value_key(formula)
    if formula.operator == "rest":
        return ("rest",)
    return (formula.operator, *map(_formula_key, formula.operands)) if formula.operands else formula.value
