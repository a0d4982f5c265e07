"""The rules that refuse a single case, applied to each row of a table."""

from collections.abc import Iterator

import numpy as np

from cascade.inference.outcomes import Outcomes
from cascade.inference.variants import Variants
from cascade.model.case import Case
from cascade.model.quantities import Number, Quantity
from cascade.tables.batch.problems import Problems

# What floats can leave of a sum that is exactly 1, or of a whole number.
_ROUNDING = 1e-13


def check_parameters(case: Case, columns: Variants, problems: Problems) -> None:
    if not columns.values:
        return
    for number, invalid in columns.faults:
        what = f"{number.role.meaning} ({case.place(number.span)})"
        problems.in_rows(invalid, f"with this row's parameters, {what} is not {number.role.domain.value}")
    for row in case.closed_rows:
        if any(columns.varied(entry) is not None for entry in row):
            place = next(case.place(entry.span) for entry in row if isinstance(entry, Number))
            is_off = ~(np.abs(sum(map(columns.value, row)) - 1) < _ROUNDING)
            problems.in_rows(
                is_off, f"with this row's parameters, the numbers at {place} do not sum to 1; make one 'rest'"
            )
    for exponent in _exponents(case):
        if (power := columns.varied(exponent)) is not None:
            with np.errstate(invalid="ignore"):
                is_off = ~(np.abs(power - power.round()) < _ROUNDING)
            problems.in_rows(is_off, "with this row's parameters, a power is not a whole number")


def _exponents(case: Case) -> Iterator[Quantity]:
    waiting: list[Quantity] = list(case.numbers)
    seen = set(waiting)
    while waiting:
        quantity = waiting.pop()
        if quantity.operator == "^":
            yield quantity.operands[1]
        waiting += set(quantity.operands) - seen
        seen.update(quantity.operands)


def check_outcomes(case: Case, outcomes: Outcomes, problems: Problems) -> None:
    weights, background, priors = outcomes
    if np.isfinite(weights + priors).all():
        return
    problems.in_rows(
        np.isnan(weights).any(axis=0),
        "a measurement is too far from its distribution to compute; check its unit",
    )
    for hypothesis, logs in zip(case.hypotheses, background, strict=True):
        problems.in_rows(
            np.isneginf(logs), f"what is known is impossible under the hypothesis '{hypothesis.name}'"
        )
    problems.in_rows(np.isneginf(priors).all(axis=0), "all the prior odds are 0")
    impossible = "the evidence is impossible under every hypothesis"
    problems.in_rows(np.isneginf(weights).all(axis=0), impossible)
    problems.in_rows(np.isneginf(weights + priors).all(axis=0), f"{impossible} whose prior is above 0")
