"""How a contrast weighs the hypotheses within its sides: by the model, the priors or its own weights."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod
from typing import NamedTuple

from cascade.diagnostics.messages import CaseError, fault
from cascade.model.case import Case
from cascade.model.declarations import Contrast, Evidence, Potential, WeighedBy
from cascade.model.quantities import Cell, Number, Quantity, combine, exact_values, uncertain_inputs_of

# Open weights are tried at other values, whose ratios no file's numbers will happen to balance.
_OTHER_WEIGHTS = (Fraction(1009, 307), Fraction(101, 499), Fraction(1693, 227), Fraction(389, 601))

Sides = tuple[set[int], set[int]]


class Weighing(NamedTuple):
    """`table` is that of the case's hypotheses. Where some weights are open and might matter, there is an `other`."""

    by: WeighedBy
    table: Potential | None
    other: Potential | None = None


def weighing_of(case: Case, contrast: Contrast) -> Weighing:
    own, count = case.compared, len(case.hypotheses)
    sides = _hypotheses_by_side(case, contrast)
    spans_several = any(len(side) > 1 for side in sides)
    if case.priors == "model" and not (contrast.weights and spans_several):
        return Weighing("model" if spans_several else "", case.tables[own])

    def table(shares: Sequence[Quantity]) -> Potential:
        return Potential((own,), _with_room_for_lone_hypotheses(shares, sides))

    unwritten, equal = [None] * count, [Fraction(1)] * count
    others = [_OTHER_WEIGHTS[state % 4] + Fraction(state // 4, 13) for state in range(count)]
    # A prior that shares an unknown with a likelihood bears on that likelihood, so it cannot be left out.
    shared = _unknown_shared_with_priors(case)
    if not spans_several:
        return Weighing("", table(_prior_shares(case) if shared else _shares(unwritten, equal)))
    if shared:
        _refuse_what_would_replace_the_priors(case, contrast, shared)
    # Priors and weights allow for the background already, which the model would count a second time.
    if (case.priors == "none" and not contrast.weights) or case.known_effects_of(own):
        return Weighing("anything", table(_shares(unwritten, equal)), table(_shares(unwritten, others)))
    if not contrast.weights:
        return Weighing("priors", table(_prior_shares(case)))
    are_enough = all(len(side) == 1 or all(contrast.weights[state] for state in side) for side in sides)
    other = None if are_enough else table(_shares(contrast.weights, others))
    return Weighing("weights", table(_shares(contrast.weights, equal)), other)


def _hypotheses_by_side(case: Case, contrast: Contrast) -> Sides:
    """Those under which each side can hold, whatever the numbers are."""
    scope, count = contrast.table.scope, len(case.hypotheses)
    if case.compared not in scope:
        return set(range(count)), set(range(count))
    stride = prod(case.sizes[variable] for variable in scope[scope.index(case.compared) + 1 :])
    cells = exact_values(contrast.table.cells)
    first, second = (
        {combination // stride % count for combination, holds in enumerate(cells[side::2]) if holds}
        for side in (0, 1)
    )
    return first, second


def _unknown_shared_with_priors(case: Case) -> Number | None:
    tables = dict(enumerate(case.tables))
    own = tables.pop(case.compared)
    priors: Sequence[Cell] = own.cells if own else [each.prior for each in case.hypotheses if each.prior]
    if not (unknowns := uncertain_inputs_of(priors)):
        return None
    cells = [cell for table in tables.values() if table for cell in table.cells]
    cells += [cell for finding in case.findings for cell in finding.rows.cells]
    elsewhere = set(uncertain_inputs_of(cells))
    return next((each for each in unknowns if each in elsewhere), None)


def _refuse_what_would_replace_the_priors(case: Case, contrast: Contrast, shared: Number) -> None:
    if weight := next(filter(None, contrast.weights), None):
        raise fault(
            weight.span,
            f"weights cannot take the place of the priors, because those share {shared.name} with a likelihood",
            "remove this line, and put these proportions in the priors; or give the priors a number of their own",
            (shared.span, "the uncertain number is here"),
        )
    for item in case.known_effects_of(case.compared):
        raise known_in_a_weighed_contrast(item, contrast)


def known_in_a_weighed_contrast(item: Evidence, contrast: Contrast) -> CaseError:
    return fault(
        item.span,
        f"'{item.wording}' depends on the hypotheses, so it cannot be known in a contrast that weighs them",
        f"narrow each side to one hypothesis; or, to count it as evidence, write: observed {item.wording}",
        (contrast.span, "the contrast is here"),
    )


def _prior_shares(case: Case) -> tuple[Quantity, ...]:
    priors = tuple(each.prior for each in case.hypotheses if each.prior)
    return priors if case.priors == "probabilities" else _shares(priors, [Fraction(1)] * len(priors))


def _shares(written: Sequence[Quantity | None], open_weights: Sequence[Fraction]) -> tuple[Quantity, ...]:
    """The written weights divide one part among them, so an open one cannot bear on how they stand to each other."""
    given = list(filter(None, written))
    unwritten = sum(weight for weight, each in zip(open_weights, written, strict=True) if not each)
    total = unwritten + 1 if given else unwritten
    divisor = combine("sum", *given) if given else None
    if divisor and total != 1:
        divisor = combine("*", Quantity(Fraction(total)), divisor)
    return tuple(
        combine("/", each, divisor) if each and divisor else Quantity(weight / total)
        for each, weight in zip(written, open_weights, strict=True)
    )


def _with_room_for_lone_hypotheses(shares: Sequence[Quantity], sides: Sides) -> tuple[Quantity, ...]:
    """The weight of a hypothesis that has a side to itself cancels, so one of 0 still has a likelihood."""
    weighed = set[int]().union(*(side for side in sides if len(side) > 1))
    weightless = {state for state in (sides[0] | sides[1]) - weighed if not shares[state].value}
    if not weightless:
        return tuple(shares)
    part = Quantity(Fraction(1, 1 + len(weightless)))
    return tuple(
        part if state in weightless else combine("*", part, each) for state, each in enumerate(shares)
    )
