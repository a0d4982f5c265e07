"""The measurements, counts and banded values of a query, read and checked as a table's cells are."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.inference.variants import Measurements, Variants
from cascade.model.case import Case
from cascade.model.declarations import Finding
from cascade.model.quantities import Number
from cascade.tables.batch.cell_column import CellColumn
from cascade.tables.batch.counted_values import read_counts, with_totals
from cascade.tables.batch.entries import read_answers
from cascade.tables.batch.magnitudes import refuse_other_scales
from cascade.tables.batch.meanings import Meaning, meanings
from cascade.tables.batch.measurements import read_measurements
from cascade.tables.batch.options import BatchOptions
from cascade.tables.batch.problems import Problems
from cascade.tables.io.cells import loose_key
from cascade.tables.io.decimal_mark import POINT
from cascade.text.phrases import listing
from cascade.text.suggestions import suggestion


class QueryValues(NamedTuple):
    claims: list[str]  # the bands that values fall in
    measured: list[tuple[Finding, Measurements]]
    values: dict[Number, float]  # the inputs that are held, with any count's own total


def read_query_values(
    case: Case,
    given: Sequence[tuple[str, object]],
    values: Mapping[Number, float],
    allow_extreme: Sequence[str],
) -> QueryValues:
    """Each is a name and its value. Raises CallError."""
    open_ones = {loose_key(name): meaning for name, meaning in meanings(case) if meaning.measures}
    variants = Variants(case, values={number: np.array([value]) for number, value in values.items()})
    vouched = [_meaning(open_ones, name) for name in allow_extreme]
    claims, measured, seen = [], [], []
    for name, value in given:
        meaning = _meaning(open_ones, name)
        if meaning in seen:
            raise CallError(f"'{meaning.name}' is given twice")
        seen.append(meaning)
        column = _column(meaning.name, value)
        if finding := meaning.finding:
            if finding.is_count:
                reading, totals = read_counts(finding, column)
                variants = with_totals(variants, finding, totals)
            else:
                reading = read_measurements(finding, column)
                if meaning not in vouched:
                    refuse_other_scales(finding, reading, variants, column)
            _check(column, value, is_blank=bool(np.isnan(reading.values).any()))
            measured.append((finding, reading))
        else:
            assert meaning.variable is not None
            state = read_answers(case, meaning.variable, column, allows_extreme=meaning in vouched)[0]
            _check(column, value, is_blank=state < 0)
            claims.append(case.variables[meaning.variable].claims[state])
    return QueryValues(claims, measured, {number: float(each[0]) for number, each in variants.values.items()})


def _meaning(open_ones: Mapping[str, Meaning], name: str) -> Meaning:
    if loose_key(name) not in open_ones:
        names = {key: each.name for key, each in open_ones.items()}
        have = listing(list(dict.fromkeys(names.values())), most=8)
        hint = suggestion(loose_key(name), names, f"the case has {have or 'none'}")
        raise CallError(
            f"'{name}' is neither a finding that is still to be measured nor an open event with bands; {hint}"
        )
    return open_ones[loose_key(name)]


def _column(name: str, value: object) -> CellColumn:
    if isinstance(value, tuple | list):
        value = "; ".join(map(str, value))
    cells = pl.Series(name, ["" if value is None else str(value)])
    return CellColumn(
        cells,
        lambda: POINT,
        lambda: False,
        cells.clear,
        BatchOptions(are_keywords=True, is_one_query=True),
        Problems(pl.Series([0])),
    )


def _check(column: CellColumn, value: object, *, is_blank: bool) -> None:
    for cause in column.problems.causes(0):
        raise CallError(f"{column.cells.name}: '{value}' {cause.complaint}")
    if is_blank:
        raise CallError(f"{column.cells.name}: '{value}' is no value; leave out what was not measured")
