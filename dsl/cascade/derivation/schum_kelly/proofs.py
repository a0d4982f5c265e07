"""Proves the general results of Schum and Kelly (1973) against what the engine derives."""

from collections.abc import Iterator

import sympy

from cascade.derivation.formulas import Check, Expr
from cascade.derivation.notation import plain
from cascade.derivation.schum_kelly.closed_forms import (
    CONFLICT,
    FALSE_ALARMS,
    HITS,
    MISSES,
    ONLY_YES,
    P1,
    P2,
    REJECTIONS,
    TABLE_1,
    derived_ratio,
    is_identity,
    standard_form,
    table_v,
    through_event,
    weighted_form,
)

A, B = sympy.symbols("A B")
_RATIOS = {A: HITS / FALSE_ALARMS, B: REJECTIONS / MISSES}
# Any positive numbers. Writing the paper's assumptions in them lets sympy decide signs.
_X, _Y, _Z, _S, _T = sympy.symbols("x y z s t", positive=True)

# Each equation, with the case of Table 1 that it speaks of. 2b has the brackets that some printings lose,
# and 3c is as it follows from 3b: with the printed brackets it cancels to p₁/p₂.
EQUATIONS: dict[str, tuple[int, Expr]] = {
    "1": (3, (HITS * P1 + FALSE_ALARMS * (1 - P1)) / (HITS * P2 + FALSE_ALARMS * (1 - P2))),
    "1a": (3, (A * P1 + (1 - P1)) / (A * P2 + (1 - P2))),
    "1b": (3, (P1 * (A - 1) + 1) / (P2 * (A - 1) + 1)),
    "1c": (3, standard_form(P1, P2, 1 / (A - 1))),
    "2": (4, (REJECTIONS * (1 - P1) + MISSES * P1) / (REJECTIONS * (1 - P2) + MISSES * P2)),
    "2a": (4, (B * (1 - P1) + P1) / (B * (1 - P2) + P2)),
    "2b": (4, standard_form(P1, P2, B / (1 - B))),
    "3": (5, weighted_form(P1, P2, _RATIOS[A], _RATIOS[B])),
    "3a": (5, (A * P1 + B * (1 - P1)) / (A * P2 + B * (1 - P2))),
    "3b": (5, weighted_form(P1, P2, A, B)),
    "3c": (5, (P1 * (A / B - 1) + 1) / (P2 * (A / B - 1) + 1)),
    "3d": (5, standard_form(P1, P2, 1 / (A / B - 1))),
}
_REMARKS = {
    "2b": "; the brackets that the text loses are restored",
    "3c": "; this is the corrected form, since as printed it cancels to p₁/p₂",
}


def check_equation(name: str, case: int, stated: Expr, remark: str = "") -> Check:
    """Whether `stated`, in p_1, p_2 and the products A and B, is the ratio for that case of Table 1."""
    return Check(
        name, is_identity(derived_ratio(case), stated.xreplace(_RATIOS)), f"Λ = {plain(stated)}{remark}"
    )


def check_table_row(case: int, v: Expr) -> Check:
    check = check_equation(f"Equation 4 with Table 1, case {case}", case, standard_form(P1, P2, v))
    return check._replace(detail=f"{TABLE_1[case]}: v = {plain(v)}")


def check_range(case: int, v: Expr) -> Check:
    """With A > 1 and B > 1, as the paper assumes."""
    outweighs, outweighed = {A: (1 + _S) * (1 + _T), B: 1 + _T}, {A: 1 + _S, B: (1 + _S) * (1 + _T)}
    claims = {"v ≥ 0": v.xreplace(outweighs), "v ≤ −1": (-1 - v).xreplace(outweighed)}
    if case != CONFLICT:
        del claims["v ≤ −1" if case in ONLY_YES else "v ≥ 0"]
    detail = "v ≥ 0 where A > B, and v ≤ −1 where A < B" if case == CONFLICT else next(iter(claims))
    return Check(f"The range of v in Table 1, case {case}", all(map(_is_positive, claims.values())), detail)


def _is_positive(expression: Expr) -> bool:
    return bool(sympy.factor(sympy.cancel(expression)).is_positive)


def prove_paper() -> tuple[Check, ...]:
    rows = {case: table_v(case, A, B) for case in TABLE_1}
    return (
        _check_folding(),
        *(
            check_equation(f"Equation {name}", *equation, _REMARKS.get(name, ""))
            for name, equation in EQUATIONS.items()
        ),
        *(check for case, v in rows.items() for check in (check_table_row(case, v), check_range(case, v))),
        *_check_limits(),
        *_check_order(),
    )


def _check_folding() -> Check:
    """The step of the induction that lets the other proofs speak of any number of sources."""
    if_so, if_not = sympy.symbols("r s")
    apart = through_event((P1, P2), [(HITS, FALSE_ALARMS), (if_so, if_not)])
    folded = through_event((P1, P2), [(HITS * if_so, FALSE_ALARMS * if_not)])
    return Check(
        "One more source only multiplies the products", all(map(is_identity, apart, folded)), "so for any n"
    )


def _in_products(case: int) -> Expr:
    return sympy.cancel(derived_ratio(case).xreplace({HITS: A * FALSE_ALARMS, REJECTIONS: B * MISSES}))


def _check_limits() -> Iterator[Check]:
    event, absence = (P1 / P2, "p₁/p₂"), ((1 - P1) / (1 - P2), "(1 − p₁)/(1 − p₂)")
    for case, product, towards, (expected, text) in (
        (3, A, sympy.oo, event),
        (3, A, 1, (sympy.S.One, "1")),
        (4, B, sympy.oo, absence),
        (4, B, 1, (sympy.S.One, "1")),
        (5, A, sympy.oo, event),
        (5, B, sympy.oo, absence),
        (5, A, B, (sympy.S.One, "1")),
    ):
        holds = is_identity(sympy.limit(_in_products(case), product, towards), expected)
        name = f"The limit as {product} → {'∞' if towards is sympy.oo else towards} when {TABLE_1[case]}"
        yield Check(name, holds, f"Λ → {text}")


def _check_order() -> Iterator[Check]:
    """For 0 < p₂ < p₁ < 1, and again with the two exchanged, which turns every inequality round."""
    lower, higher = _X / (_X + _Y + _Z), (_X + _Y) / (_X + _Y + _Z)
    event, absence, one = P1 / P2, (1 - P1) / (1 - P2), sympy.S.One
    for name, case, products, chain, detail in (
        ("The bounds when all say yes", 3, {A: 1 + _S}, (one, event), "1 < Λ < p₁/p₂"),
        ("The bounds when all say no", 4, {B: 1 + _T}, (absence, one), "(1 − p₁)/(1 − p₂) < Λ < 1"),
        ("The bounds in a conflict", 5, {A: _S, B: _T}, (absence, event), "(1 − p₁)/(1 − p₂) < Λ < p₁/p₂"),
        ("The direction where A > B", 5, {A: _S + _T, B: _T}, (one, event), "Λ > 1"),
        ("The direction where A < B", 5, {A: _S, B: _S + _T}, (absence, one), "Λ < 1"),
    ):
        ratio = _in_products(case).xreplace(products)
        holds = all(
            _is_positive(sign * gap.xreplace({P1: first, P2: second}))
            for gap in (ratio - chain[0], chain[1] - ratio)
            for sign, first, second in ((1, higher, lower), (-1, lower, higher))
        )
        yield Check(name, holds, f"{detail} if p₁ > p₂, and the reverse if p₁ < p₂")
