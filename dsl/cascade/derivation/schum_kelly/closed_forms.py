"""Schum and Kelly's closed forms, and what the engine derives for them to be proved against.

The products over sources stand as single symbols, so one proof holds for any number of sources.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
import sympy

from cascade.derivation.formulas import Expr
from cascade.engine.arithmetic import OBJECTS
from cascade.engine.contraction import Factor, forward
from cascade.engine.plan import make_plan

P1, P2 = sympy.symbols("p_1 p_2")
# Those who say yes: the products of their hit and false alarm rates. Those who say no: miss and rejection.
HITS, FALSE_ALARMS, MISSES, REJECTIONS = sympy.symbols("h f m c")

TABLE_1 = {
    1: "a single source says yes",
    2: "a single source says no",
    3: "all the sources say yes",
    4: "all the sources say no",
    5: "the sources conflict",
}
ONLY_YES, ONLY_NO, CONFLICT = (1, 3), (2, 4), 5


def table_case(yes: int, no: int) -> int:
    if yes and no:
        return CONFLICT
    single, several = ONLY_YES if yes else ONLY_NO
    return several if yes + no > 1 else single


def table_v(case: int, a: Expr, b: Expr) -> Expr:
    """`a` is the product of h/f over those who say yes; `b` of c/m over those who say no."""
    if case in ONLY_YES:
        return 1 / (a - 1)
    return 1 / (1 / b - 1) if case in ONLY_NO else 1 / (a / b - 1)


def standard_form(p1: Expr, p2: Expr, v: Expr) -> Expr:
    """Equation 4."""
    return (p1 + v) / (p2 + v)


def weighted_form(p1: Expr, p2: Expr, a: Expr, b: Expr) -> Expr:
    """Equation 3b."""
    return (a * p1 + b * (1 - p1)) / (a * p2 + b * (1 - p2))


@cache
def _chain_plan(reports: int) -> Expr:
    return make_plan([(0, 1)] + [(1,)] * reports, (2, 2), keep=(0,))


def through_event(chances: Sequence[Expr], reports: Sequence[tuple[Expr, Expr]]) -> list[Expr]:
    """By the engine: the probability of the reports, for each of two `chances` of their event.

    Each report is its probability if the event happened and if it did not.
    """
    tables = [[[chance, 1 - chance] for chance in chances], *reports]
    factors = [Factor(np.array(table, dtype=object)[..., None]) for table in tables]
    return list(forward(_chain_plan(len(reports)), factors, OBJECTS)[-1].values[:, 0])


@cache
def derived_ratio(case: int) -> Expr:
    reports = []
    if case not in ONLY_NO:
        reports.append((HITS, FALSE_ALARMS))
    if case not in ONLY_YES:
        reports.append((MISSES, REJECTIONS))
    first, second = through_event((P1, P2), reports)
    return first / second


@cache
def is_identity(left: Expr, right: Expr) -> bool:
    """Whether two rational functions are equal for all values of their symbols."""
    (a, b), (c, d) = left.as_numer_denom(), right.as_numer_denom()
    return bool(sympy.expand(a * d - b * c) == 0)
