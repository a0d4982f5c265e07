"""The columns that a result is judged by: the truth, and existing scores. A bad cell costs its row no result."""

from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.model.case import Case
from cascade.model.declarations import NO, YES
from cascade.tables.batch.cell_column import CellColumn
from cascade.tables.batch.problems import quotable_cells
from cascade.tables.io.amounts import Amounts, read_amounts
from cascade.tables.io.cells import BLANK, Vocabulary, as_text, loose_key


class Truths(NamedTuple):
    states: Array  # the true hypothesis; BLANK; or less, where it cannot be read
    cells: pl.Series

    def strange(self, among: Array, most: int) -> dict[str, int]:
        """The commonest cells that cannot be read, and how often each occurs."""
        texts = quotable_cells(as_text(self.cells.filter(among & (self.states < BLANK)))).rename("text")
        tally = texts.value_counts().sort("count", "text", descending=[True, False])
        return dict(tally.head(most).iter_rows())


def read_truths(case: Case, column: CellColumn, codes: dict[str, int]) -> Truths:
    """The user's own `codes` come first. Yes and no are taken only where it is plain which they mean."""
    names = list(case.hypothesis_names)
    keys, heading = list(map(loose_key, names)), loose_key(column.cells.name)
    is_yes_no = case.variables[case.compared].is_yes_no
    if codes:  # beside a code such as 2, a 1 is no longer plainly a yes
        named = Vocabulary({name: state for state, name in enumerate(names)}).read(column.cells)
        coded = Vocabulary(codes).read(column.cells)
        states = np.where(coded >= 0, coded, named)
    elif is_yes_no or (len(names) == 2 and heading in keys):
        yes = YES if is_yes_no else keys.index(heading)
        no = 1 - yes
        answers = Vocabulary.yes_no({names[yes]: YES, names[no]: NO}).read(column.cells, column.has_plus)
        states = np.select([answers == YES, answers == NO], [yes, no], answers)
    else:
        states = Vocabulary.of_states(names).read(column.cells, column.has_plus)
    return Truths(states, column.cells)


def read_scores(column: CellColumn) -> Amounts:
    """Numbers, or yes and no as 1 and 0. A limit such as `<5` has no place in an order, so it is unreadable."""
    amounts = column.with_yes_as_one(read_amounts(column.cells, column.decimal_mark))
    return amounts._replace(values=np.where(amounts.sides == 0, amounts.values, np.nan))
