"""One column's cells -> what they tell the case. A cell that cannot be read becomes its row's problem."""

import re

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.inference.floats import as_float
from cascade.inference.variants import Measurements
from cascade.model.case import Case
from cascade.model.declarations import NO, YES, Finding
from cascade.model.quantities import Density, Number, inputs_of
from cascade.tables.batch.problems import Problems
from cascade.tables.io.amounts import read_amounts, read_positions
from cascade.tables.io.cells import BLANK, LONE_DASH, UNREADABLE, Holds, Vocabulary, loose_key
from cascade.text.phrases import listing

_NOT_A_NUMBER = "cannot be read as one number, such as 1250 or 1.25"


def is_position(finding: Finding) -> bool:
    return finding.densities[0].family.dimensions == 2


def read_answers(
    case: Case, variable: int, column: pl.Series, holds: Holds | None, problems: Problems
) -> Array:
    """The state in each row, or -1 where it was not asked."""
    subject = case.variables[variable]
    if subject.is_yes_no:
        states = _states(Vocabulary.yes_no(), "yes or no", column, holds, problems)
    else:
        states = _states(
            Vocabulary.of_states(subject.states),
            listing(subject.states, "or", most=8),
            column,
            holds,
            problems,
        )
    if case.tables[variable] is None:
        problems.in_cells(
            states == BLANK, column, "is not enough: this event has no numbers, so it has to be known"
        )
    return np.maximum(states, BLANK, out=states)


def read_truth(case: Case, column: pl.Series, holds: Holds | None, problems: Problems) -> Array:
    """The true hypothesis, or -1. Yes and no are taken only where it is plain which they mean."""
    names = [hypothesis.name for hypothesis in case.hypotheses]
    keys = list(map(loose_key, names))
    is_yes_no = case.variables[case.compared].is_yes_no
    if is_yes_no or (len(names) == 2 and loose_key(column.name) in keys):
        yes = 0 if is_yes_no else keys.index(loose_key(column.name))
        states = _states(
            Vocabulary.yes_no({names[yes]: YES, names[1 - yes]: NO}),
            f"{names[0]}, {names[1]}, yes or no",
            column,
            holds,
            problems,
        )
        return np.where(states < 0, BLANK, states ^ yes)
    states = _states(Vocabulary.of_states(names), listing(names, "or", most=8), column, holds, problems)
    return np.maximum(states, BLANK, out=states)


def _states(
    vocabulary: Vocabulary, choices: str, column: pl.Series, holds: Holds | None, problems: Problems
) -> Array:
    states = vocabulary.read(column, holds)
    if states.min(initial=0) < BLANK:
        problems.in_cells(states == UNREADABLE, column, f"is not {choices}")
        problems.in_cells(
            states == LONE_DASH, column, "could be 'no' or 'not asked', since the column has no '+'"
        )
    return states


def read_measurements(
    finding: Finding, column: pl.Series, holds: Holds | None, problems: Problems
) -> Measurements:
    axes = (
        read_positions(column)
        if is_position(finding)
        else [read_amounts(column, holds, _unit_to_drop(finding))]
    )
    is_unreadable = np.any([axis.is_unreadable for axis in axes], axis=0)
    complaint = "is not a position, such as (21, 64)" if is_position(finding) else _NOT_A_NUMBER
    problems.in_cells(is_unreadable, column, complaint)
    return Measurements(np.where(is_unreadable, np.nan, [axis.values for axis in axes]), axes[0].sides)


def _unit_to_drop(finding: Finding) -> str:
    """Beside `mean 97%` a cell's 92% is 0.92, as in the file. Beside `mean 97` and `unit "%"` it is 92."""
    if finding.unit != "%":
        return finding.unit
    densities = [row.cells[0] for row in finding.rows.rows]
    centres = [each.arguments[0] for each in densities if isinstance(each, Density)]
    # In `usual * 90%` the sign says nothing about the scale, so the largest number decides.
    largest = max(inputs_of(centres), key=lambda number: abs(number.value), default=None)
    return "" if largest and re.search(r"%(?!\s*ci\b)", largest.span.text, re.IGNORECASE) else "%"


def read_parameter(parameter: Number, column: pl.Series, holds: Holds | None, problems: Problems) -> Array:
    amounts = read_amounts(column, holds)
    problems.in_cells(amounts.is_blank, column, "is not enough: a parameter needs a value in every row")
    problems.in_cells(amounts.is_unreadable | (amounts.sides != 0), column, _NOT_A_NUMBER)
    return np.where(np.isnan(amounts.values), as_float(parameter.value), amounts.values)
