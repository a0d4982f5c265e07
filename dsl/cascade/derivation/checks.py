"""The checks that are run on a case: the paper's identities, and one arithmetic against another."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

import sympy

from cascade.derivation.formulas import Check, Expr, Inapplicable, ReportedEvent
from cascade.derivation.notation import as_fraction, log10_of
from cascade.derivation.schum_kelly import closed_forms as forms
from cascade.inference.evaluation import WHY_INEXACT, Evaluation
from cascade.inference.results import Ratio
from cascade.text.figures import figure, ratio_figure

# In log10 Λ. Rounding grows with the logarithms that cancel in a ratio, so the allowance does too.
TOLERANCE = 1e-10
ROUNDING = 1e-14
# What rounding leaves of the nodes of a large Gauss rule, once they are raised to a high power.
NODES = 1e-8

_A, _B = forms.HITS / forms.FALSE_ALARMS, forms.REJECTIONS / forms.MISSES


def check_event(event: ReportedEvent) -> Iterator[Check | Inapplicable]:
    yield from _check_form(event)
    yield _check_range(event)
    yield _check_bounds(event)
    yield _check_direction(event)


def _check_form(event: ReportedEvent) -> Iterator[Check | Inapplicable]:
    case = event.table_case
    name = f"{event.subject}: Λ = (p₁ + v)/(p₂ + v), Table 1, case {case}"
    if event.v is None:
        yield Inapplicable(name, "v is undefined where ∏A = ∏B, so equation 3b stands in")
        yield Check(f"{event.subject}: Λ is equation 3b", _is_equation_3b(case), "an identity in the symbols")
    else:
        yield Check(name, _is_equation_4(case), f"{forms.TABLE_1[case]}; an identity in the symbols")


def _is_equation_3b(case: int) -> bool:
    a, b = 1 if case in forms.ONLY_NO else _A, 1 if case in forms.ONLY_YES else _B
    return forms.is_identity(forms.derived_ratio(case), forms.weighted_form(forms.P1, forms.P2, a, b))


def _is_equation_4(case: int) -> bool:
    stated = forms.standard_form(forms.P1, forms.P2, forms.table_v(case, _A, _B))
    return forms.is_identity(forms.derived_ratio(case), stated)


def _check_range(event: ReportedEvent) -> Check | Inapplicable:
    name = f"{event.subject}: v lies in the range that Table 1 states"
    weak = next((each for each in event.witnesses if each.hit <= each.false_alarm), None)
    if weak:
        label = weak.witness.item.label
        return Inapplicable(name, f"Table 1's ranges need h > f for every source, which fails for '{label}'")
    if event.v is None:
        return Inapplicable(name, "v is undefined where ∏A = ∏B")
    is_for = (
        event.if_so > event.if_not
        if event.table_case == forms.CONFLICT
        else event.table_case in forms.ONLY_YES
    )
    limit = ", its limit for a source that is never wrong this way" if event.form == "perfect" else ""
    detail = f"v {'≥ 0' if is_for else '≤ −1'}, and v is {figure(event.v)}{limit}"
    return Check(name, event.v >= 0 if is_for else event.v <= -1, detail)


def _extended(ratio: Ratio) -> Fraction | float:
    return math.inf if ratio.exact is None else ratio.exact


def _check_bounds(event: ReportedEvent) -> Check | Inapplicable:
    name = f"{event.subject}: Λ lies between p₁/p₂ and (1 − p₁)/(1 − p₂)"
    holds, details = True, []
    for other, ratio in enumerate(event.ratios, 1):
        if ratio.log10 is not None:
            ends = sorted((end for end in event.bounds(other) if end.log10 is not None), key=_extended)
            holds &= _extended(ends[0]) <= _extended(ratio) <= _extended(ends[-1])
            details.append(" ≤ ".join(map(ratio_figure, (ends[0], ratio, ends[-1]))).replace("infinite", "∞"))
    if not details:
        return Inapplicable(name, "Λ is undefined, because the reports rule out both hypotheses")
    return Check(name, holds, "; ".join(details))


def _sign(left: Fraction | float, right: Fraction | float) -> int:
    return (left > right) - (left < right)


def _check_direction(event: ReportedEvent) -> Check:
    a, b = (
        math.inf if product is None else product for product in (event.for_product, event.against_product)
    )
    side = _sign(a, b)
    holds = all(
        _sign(_extended(ratio), 1) == side * _sign(event.chances[0], chance)
        for ratio, chance in zip(event.ratios, event.chances[1:], strict=True)
        if ratio.log10 is not None
    )
    detail = {
        1: "∏A > ∏B, so the reports point the same way as the event",
        0: "∏A = ∏B, so Λ is 1",
        -1: "∏A < ∏B, so the reports point the same way as the event's absence",
    }[side]
    return Check(f"{event.subject}: the direction follows ∏A against ∏B", holds, detail)


def check_agreement(
    evaluation: Evaluation, values: Sequence[Expr] | None, why_not: str
) -> Iterator[Check | Inapplicable]:
    """`values` are the formulas with the numbers put in."""
    finite = [abs(log10) for log10 in evaluation.log10_likelihoods if math.isfinite(log10)]
    tolerance = TOLERANCE + ROUNDING * max(finite)
    if evaluation.network.rules:
        tolerance += NODES + max(ratio.error for ratio in evaluation.float_ratios)

    def are_close(left: float | None, right: float | None) -> bool:
        return left == right or (left is not None and right is not None and abs(left - right) <= tolerance)

    floats = [ratio.log10 for ratio in evaluation.float_ratios]
    name = "The float and exact results agree"
    if evaluation.why_inexact:
        yield Inapplicable(name, f"there is no exact result, because {WHY_INEXACT[evaluation.why_inexact]}")
    else:
        holds = all(map(are_close, floats, (ratio.log10 for ratio in evaluation.ratios)))
        by_moments = "the same integral by Gauss quadrature and by exact moments"
        yield Check(
            name,
            holds,
            by_moments if evaluation.network.rules else "the same sums in floats and in whole numbers",
        )

    name = f"The symbolic and {'float' if evaluation.why_inexact else 'exact'} results agree"
    if values is None:
        yield Inapplicable(name, f"there is no formula, because {why_not}")
    elif evaluation.why_inexact:
        yield Check(
            name, all(map(are_close, floats, map(log10_of, values))), "the formula, with the numbers put in"
        )
    else:
        holds = all(
            as_fraction(value) == ratio.exact and (value is sympy.nan) == (ratio.log10 is None)
            for value, ratio in zip(values, evaluation.ratios, strict=True)
        )
        yield Check(name, holds, "the formula, with the numbers put in, is the very same fraction")
