"""The column of a finding that is a count: `7`, `>20`, or `12 of 50`."""

from dataclasses import replace

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.inference.variants import Measurements, Variants
from cascade.model.count_densities import LARGEST_MEASURED_COUNT, Binomial
from cascade.model.declarations import Finding
from cascade.model.quantities import Number
from cascade.tables.batch.cell_column import CellColumn
from cascade.tables.io.amounts import has_percent_sign, includes_its_limit, read_amounts
from cascade.tables.io.cells import as_text

_WITH_A_TOTAL = r"(?i)^(.*\d)\s*(?:/|\s(?:out\s+)?of\s|\sin\s)\s*(\d.*)$"


def read_counts(finding: Finding, column: CellColumn) -> tuple[Measurements, Array]:
    """Also the total that each cell gives, or nan."""
    cells, totals = column.cells, np.full(len(column.cells), np.nan)
    has_total = np.zeros(len(cells), dtype=bool)
    if not cells.dtype.is_numeric():
        text = as_text(cells).str.strip_chars()
        has_total = text.str.contains(_WITH_A_TOTAL).fill_null(False).to_numpy()
        cells = text.str.replace(_WITH_A_TOTAL, "$1")
        totals = read_amounts(text.str.extract(_WITH_A_TOTAL, 2).cast(pl.String), column.decimal_mark).values
    amounts = read_amounts(cells, column.decimal_mark, finding.unit)
    is_refused = column.refuse_unreadable([amounts], "cannot be read as a count, such as 7")
    is_off = ~np.isnan(amounts.values) & (~_is_count(amounts.values) | has_percent_sign(column.cells))
    is_off |= has_total & ~(_is_count(totals) & (amounts.values <= totals))
    column.refuse(
        is_off, f"is not a count: a whole number from 0 to {LARGEST_MEASURED_COUNT:,}, and within its total"
    )
    if not all(isinstance(density.family, Binomial) for density in finding.densities):
        column.refuse(
            has_total & ~is_off, f"has a total, but '{finding.name}' is not binomial; give the count alone"
        )
        is_off |= has_total
    # The model's limits leave the count itself out.
    counts = amounts.values - amounts.sides * includes_its_limit(column.cells)
    is_refused = is_refused | is_off
    measured = Measurements(np.where(is_refused, np.nan, [counts]), amounts.sides)
    return measured, np.where(is_refused, np.nan, totals)


def _is_count(values: Array) -> Array:
    return np.asarray((values >= 0) & (values <= LARGEST_MEASURED_COUNT) & (values == np.floor(values)))


def with_totals(variants: Variants, finding: Finding, totals: Array) -> Variants:
    """A cell's own total takes the place of the trials that the case gives."""
    if np.isnan(totals).all():
        return variants
    trials: list[Number] = [density.arguments[-1] for density in finding.densities]
    own = {each: np.where(np.isnan(totals), variants.value(each), totals) for each in trials}
    return replace(variants, values={**variants.values, **own})
