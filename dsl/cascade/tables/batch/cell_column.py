"""One column of some rows, with what the rest of its table says about how to read it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.model.declarations import YES
from cascade.tables.batch.options import BatchOptions
from cascade.tables.batch.problems import Problems
from cascade.tables.io.amounts import Amounts, read_amounts
from cascade.tables.io.cells import Vocabulary, as_text
from cascade.tables.io.decimal_mark import COMMA, POINT

FIRST_CELLS = 1000


class WholeTable(NamedTuple):
    """What a batch or a partition cannot tell alone. Each may read the table again, so it is asked only at need."""

    decimal_mark: Callable[[], str]
    has_plus: Callable[[int], bool]  # by a column's position
    first_cells: Callable[[int], pl.Series]  # likewise: up to FIRST_CELLS of those that are filled


class CellColumn(NamedTuple):
    cells: pl.Series
    decimal_mark: Callable[[], str]
    has_plus: Callable[[], bool]
    first_cells: Callable[[], pl.Series]
    options: BatchOptions
    problems: Problems

    def refuse(self, where: Array, complaint: str) -> None:
        """`complaint` follows the cell's own text."""
        self.problems.in_cells(where, self.cells, complaint)

    def refuse_unreadable(self, axes: Sequence[Amounts], complaint: str) -> Array:
        """Gives the cells that it refused."""
        is_either_way = np.any([axis.is_either_way for axis in axes], axis=0)
        is_unreadable: Array = np.any([axis.is_unreadable for axis in axes], axis=0)
        point, comma = (self.options.spelled("decimal", mark) for mark in (POINT, COMMA))
        self.refuse(
            is_either_way,
            f"could be a decimal or thousands, and the table does not show which; add {point} or {comma}",
        )
        self.refuse(is_unreadable & ~is_either_way, complaint)
        return is_unreadable

    def with_yes_as_one(self, amounts: Amounts) -> Amounts:
        """And no as 0, in the cells that are not numbers."""
        if not amounts.is_unreadable.any():
            return amounts
        answers = Vocabulary.yes_no().read(self.cells, self.has_plus)
        is_answer = amounts.is_unreadable & (answers >= 0)
        return amounts._replace(values=np.where(is_answer, answers == YES, amounts.values))


def without_missing(cells: pl.Series, missing: Sequence[str]) -> pl.Series:
    """Blanks the cells that hold one of the user's codes for no answer. The code 999 is also 999.0."""
    if not missing:
        return cells
    text = as_text(cells).str.strip_chars()
    is_missing = text.str.to_lowercase().is_in([each.strip().lower() for each in missing])
    numbers = read_amounts(pl.Series(missing), "").values
    whole = [str(int(each)) for each in numbers if each.is_integer()]
    is_missing |= text.str.replace(r"[.,]0{1,2}$", "").is_in(whole)
    return pl.select(pl.when(~is_missing).then(cells).alias(cells.name)).to_series()
