"""The rules that refuse a single case, applied to each row of a table."""

import numpy as np

from cascade.inference.outcomes import Outcomes
from cascade.inference.results import MOST_ERROR
from cascade.inference.variants import Measurements, Variants
from cascade.model.case import Case
from cascade.model.declarations import Finding
from cascade.model.densities import FURTHEST_LOG_DENSITY
from cascade.model.quantities import Number
from cascade.tables.batch.cell_column import CellColumn
from cascade.tables.batch.problems import Problems

# What floats can leave of a sum that is exactly 1.
_ROUNDING = 1e-12


def check_parameters(case: Case, variants: Variants, problems: Problems) -> None:
    if not variants.values:
        return
    for row in case.closed_rows:
        if any(variants.varied(entry) is not None for entry in row):
            place = next(case.place(entry.span) for entry in row if isinstance(entry, Number))
            is_off = ~(np.abs(sum(map(variants.value, row)) - 1) < _ROUNDING)
            problems.in_rows(
                is_off, f"with this row's parameters, the numbers at {place} do not sum to 1; make one 'rest'"
            )
    for number, invalid in variants.faults:
        what = f"{number.name} ({case.place(number.span)})"
        problems.in_rows(invalid, f"with this row's parameters, {what} is not {number.role.domain.value}")


def check_measurement(
    finding: Finding, measured: Measurements, variants: Variants, column: CellColumn
) -> None:
    """Names the cell behind a row that could not be computed."""
    for density in finding.densities:
        logs = density.family.log_density("", [*map(variants.value, density.arguments)], [*measured.values])
        is_too_far = np.isfinite(logs) & (np.abs(logs) >= FURTHEST_LOG_DENSITY) & (measured.sides == 0)
        column.refuse(
            is_too_far & ~column.problems.rows, "is too far from its distribution to compute; check its unit"
        )


def check_contrast(name: str, outcomes: Outcomes, problems: Problems) -> None:
    _check_integration(outcomes, problems)
    problems.in_rows(
        np.isnan(outcomes.weights).any(axis=0),
        f"for this row, the contrast '{name}' depends on weights that the case does not give",
    )
    problems.in_rows(
        outcomes.is_background_impossible.any(axis=0),
        f"what is known rules out a side of the contrast '{name}'",
    )
    problems.in_rows(
        outcomes.is_evidence_impossible, f"the evidence rules out both sides of the contrast '{name}'"
    )


def _check_integration(outcomes: Outcomes, problems: Problems) -> None:
    if outcomes.error.any():
        problems.in_rows(
            (outcomes.ratio_errors > MOST_ERROR).any(axis=0),
            "the uncertain numbers cannot be integrated to 0.5% for this row; 'cascade eval' gives one case's range",
        )


def check_outcomes(case: Case, outcomes: Outcomes, problems: Problems) -> None:
    _check_integration(outcomes, problems)
    if np.isfinite(outcomes.weights + outcomes.priors).all():
        return
    problems.in_rows(
        np.isnan(outcomes.weights).any(axis=0),
        "a measurement is too far from its distribution to compute; check its unit",
    )
    for hypothesis, rows in zip(case.hypotheses, outcomes.is_background_impossible, strict=True):
        problems.in_rows(rows, f"what is known is impossible under the hypothesis '{hypothesis.name}'")
    problems.in_rows(np.isneginf(outcomes.priors).all(axis=0), "all the prior odds are 0")
    impossible = "the evidence is impossible under every hypothesis"
    problems.in_rows(np.isneginf(outcomes.weights).all(axis=0), impossible)
    problems.in_rows(outcomes.is_evidence_impossible, f"{impossible} whose prior is above 0")
