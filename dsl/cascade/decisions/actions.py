"""The actions' payoffs, which action is best, and at what probability that changes."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.variants import Variants
from cascade.model.case import Case
from cascade.model.declarations import Action, Potential
from cascade.model.quantities import Quantity, combine, uncertain_inputs_of

# In floats, expected payoffs this close, as a share of the largest, are a tie.
TIE = 1e-12


class Stretch(NamedTuple):
    """An action is best while the first hypothesis has a probability from `low` to `high`."""

    action: str
    low: Fraction
    high: Fraction


def payoff_variables(case: Case, others: Iterable[int] = ()) -> tuple[int, ...]:
    """All that payoffs depend on besides the hypotheses, with `others`."""
    parents = (parent for action in case.actions for parent in action.payoffs.parents)
    return tuple(sorted({*parents, *others} - {case.compared}))


def payoffs_given(compiled: CompiledCase, inquiry: Inquiry, variants: Variants) -> Array:
    """As (action, hypothesis, the inquiry's variables…, column), which include the `payoff_variables`."""
    case, tables = compiled.case, []
    for action in case.actions:
        table = spread_over(case, action.payoffs.table(), inquiry.over, variants.value)
        if has_unknowns(compiled, inquiry, action):
            averaged = _averaged(compiled, inquiry, variants, action.payoffs.table())
            table = np.where(np.isnan(averaged), table, averaged)
        tables.append(table)
    return np.array(np.broadcast_arrays(*tables))


def has_unknowns(compiled: CompiledCase, inquiry: Inquiry, action: Action) -> bool:
    """Whether its payoffs are not linear in an uncertain number, or share one with the evidence."""
    inputs = uncertain_inputs_of(action.payoffs.cells)
    return bool(inputs) and not compiled.unknowns_with(
        inquiry._replace(times=action.payoffs.table())
    ).keys().isdisjoint(inputs)


def _averaged(compiled: CompiledCase, inquiry: Inquiry, variants: Variants, payoffs: Potential) -> Array:
    """Gains and losses go apart, since only what is not negative can be summed in logarithms."""
    gains = [cell for cell in payoffs.cells if isinstance(cell, Quantity)]
    joint, parts = compiled.joint(inquiry, variants), []
    for cells in (gains, [combine("negative", cell) for cell in gains]):
        part = Potential(payoffs.scope, tuple(combine("positive part", cell) for cell in cells))
        with np.errstate(invalid="ignore"):
            parts.append(np.exp(compiled.joint(inquiry._replace(times=part), variants) - joint))
    averaged: Array = parts[0] - parts[1]
    return averaged


def spread_over(case: Case, table: Potential, over: Sequence[int], value: Callable[[Any], Any]) -> Array:
    """A table's cells as (hypothesis, the variables of `over`…, column)."""
    axes = [case.compared, *over]
    values = np.stack(np.broadcast_arrays(*map(value, table.cells)))
    values = values.reshape(*(case.sizes[variable] for variable in table.scope), -1)
    values = values.transpose(*np.argsort([axes.index(variable) for variable in table.scope]).tolist(), -1)
    own = [case.sizes[variable] if variable in table.scope else 1 for variable in axes]
    return np.broadcast_to(
        values.reshape(*own, -1), (*(case.sizes[variable] for variable in axes), values.shape[-1])
    )


def expected_payoffs(payoffs: Array, chances: Array) -> tuple[Array, Array]:
    """Each action's, and whether it is the best or ties for that, as (action, column).

    `payoffs` is (action, situation, column) and `chances` (situation, column), in floats or in fractions.
    """
    expected = (payoffs * chances).sum(axis=1)
    slack = 0 if expected.dtype == object else TIE * (np.abs(payoffs) * chances).sum(axis=1).max(axis=0)
    return expected, np.asarray(expected >= expected.max(axis=0) - slack, dtype=bool)


def stretches(
    case: Case, given: Sequence[Sequence[Fraction]], chances: Sequence[Fraction]
) -> tuple[Stretch, ...]:
    """As the first hypothesis goes from 0 to 1, with the others keeping their proportions.

    Each action's expected payoff is a line in that probability, and this is their upper envelope.
    """
    # Long exact fractions would add nothing here but time.
    rest = sum(chances[1:])
    others = [Fraction(float(chance / rest)) if rest else Fraction(1) for chance in chances[1:]]
    starts = [
        sum((p * payoff for p, payoff in zip(others, row[1:], strict=True)), Fraction(0)) / sum(others)
        for row in given
    ]
    slopes = [row[0] - start for row, start in zip(given, starts, strict=True)]

    def overtaking(earlier: int, later: int) -> Fraction:
        return (starts[earlier] - starts[later]) / (slopes[later] - slopes[earlier])

    # By rising slope; of lines that are parallel, only the highest can be best.
    hull: list[tuple[int, Fraction]] = []
    for action in sorted(range(len(given)), key=lambda action: (slopes[action], -starts[action])):
        if hull and slopes[action] == slopes[hull[-1][0]]:
            continue
        while hull and overtaking(hull[-1][0], action) <= hull[-1][1]:
            hull.pop()
        hull.append((action, overtaking(hull[-1][0], action) if hull else Fraction(0)))
    hull = [(action, low) for action, low in hull if low < 1]
    highs = [*(low for _, low in hull[1:]), Fraction(1)]
    return tuple(
        Stretch(case.actions[each].name, low, high) for (each, low), high in zip(hull, highs, strict=True)
    )
