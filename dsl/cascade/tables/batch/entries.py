"""One column's cells -> what they tell the case. A cell that cannot be read becomes its row's problem."""

import warnings
from collections.abc import Sequence

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.floats import as_float
from cascade.model.case import Case
from cascade.model.declarations import Notation
from cascade.model.quantities import Number, numbers_in
from cascade.tables.batch.banded_values import read_bands
from cascade.tables.batch.cell_column import CellColumn
from cascade.tables.batch.measurements import NOT_A_NUMBER
from cascade.tables.io.amounts import has_percent_sign, read_amounts
from cascade.tables.io.cells import BLANK, LONE_DASH, UNREADABLE, Vocabulary
from cascade.text.phrases import listing

# As the last state, it says that the list is not complete. `learn` cannot know every value that a column may have.
ANY_OTHER = "any other"


def read_answers(case: Case, variable: int, column: CellColumn, *, allows_extreme: bool = False) -> Array:
    """The state in each row, or -1 where it was not asked."""
    subject = case.variables[variable]
    if (event := case.event_of.get(variable)) and event.bands:
        states = read_bands(event, subject.states, column, allows_extreme=allows_extreme)
    elif subject.is_yes_no:
        states = _states(Vocabulary.yes_no(), "yes or no", column)
    elif subject.states[-1] == ANY_OTHER:
        states = _listed_states(subject.states[:-1], column)
    else:
        states = _states(Vocabulary.of_states(subject.states), listing(subject.states, "or", most=8), column)
    if case.tables[variable] is None:
        column.refuse(states == BLANK, "is not enough: this event has no numbers, so it has to be known")
    return np.maximum(states, BLANK, out=states)


def _listed_states(listed: Sequence[str], column: CellColumn) -> Array:
    """Any other value is no evidence: weighed by counts of 0, it would only favour the rarest hypothesis."""
    states = Vocabulary.of_states(listed).read(column.cells, column.has_plus)
    if states.min(initial=0) < BLANK:
        choices = listing(listed, "or", most=8)
        warnings.warn(
            f"in the column {column.cells.name!r}, a value that is not {choices} was taken as blank",
            stacklevel=1,
        )
    return np.maximum(states, BLANK, out=states)


def _states(vocabulary: Vocabulary, choices: str, column: CellColumn) -> Array:
    states = vocabulary.read(column.cells, column.has_plus)
    if states.min(initial=0) < BLANK:
        column.refuse(states == UNREADABLE, f"is not {choices}")
        column.refuse(
            states == LONE_DASH,
            "could be 'no' or 'not asked', since the column has no '+'; "
            f"write no, or {column.options.blanking(column.cells.name, '-')}",
        )
    return states


def read_parameter(case: Case, parameter: Number, column: CellColumn) -> Array:
    amounts = read_amounts(column.cells, column.decimal_mark)
    if parameter.value in (0, 1):  # an item of a score, which clinical tables give as yes or no
        amounts = column.with_yes_as_one(amounts)
    column.refuse(amounts.is_blank, "is not enough: a parameter needs a value in every row")
    is_unreadable = column.refuse_unreadable([amounts], NOT_A_NUMBER)
    column.refuse(~is_unreadable & (amounts.sides != 0), NOT_A_NUMBER)
    for finding in case.findings:
        counts_points = finding.unit == "%" and finding.notation is Notation.PLAIN
        if counts_points and parameter in numbers_in(finding.densities):
            column.refuse(
                has_percent_sign(column.cells),
                f"has a % sign, but the numbers of '{finding.name}' have none; write it as they are written",
            )
    return np.where(np.isnan(amounts.values), as_float(parameter.value), amounts.values)
