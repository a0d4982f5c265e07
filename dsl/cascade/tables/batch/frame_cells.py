"""The columns of a pandas or polars frame as polars series, and the results back."""

from collections.abc import Collection, Iterator
from typing import Any

import polars as pl

from cascade.tables.batch.cell_column import FIRST_CELLS
from cascade.tables.io.cells import as_text, holds_plus, holds_text, nan_as_null
from cascade.tables.io.decimal_mark import Forms, forms_in, unmistakable
from cascade.tables.io.in_memory import from_pandas
from cascade.tables.io.totals import LabelledTotals


class FrameCells:
    """A column of pandas is converted only when it is wanted."""

    def __init__(self, frame: Any, answers: Collection[str]) -> None:
        self._frame = frame
        self._columns: dict[int, pl.Series] = {}
        height, self._width = frame.shape
        if isinstance(frame, pl.DataFrame):
            self.labels = pl.int_range(height, eager=True)
        else:
            self.labels = from_pandas(frame.index.to_flat_index())

        def after_labels(position: int) -> pl.Series:
            return self.column(position - 1) if position else self.labels

        # pandas keeps the first column of a table as its index, and `frame.loc["Total"]` adds a row there.
        if holds_text(self.labels):
            self.is_total = LabelledTotals(answers).among(after_labels, self._width + 1, height)
        else:
            self.is_total = LabelledTotals(answers).among(self.column, self._width, height)

    def column(self, position: int) -> pl.Series:
        if isinstance(self._frame, pl.DataFrame):
            return self._frame.to_series(position)
        if position not in self._columns:
            self._columns[position] = from_pandas(self._frame.iloc[:, position])
        return self._columns[position]

    def has_plus(self, position: int) -> bool:
        return holds_plus(self.column(position).filter(~self.is_total))

    def first_cells(self, position: int) -> pl.Series:
        """As text, so that those of several partitions can be joined."""
        column = self.column(position).filter(~self.is_total)
        first = nan_as_null(column).drop_nulls().head(FIRST_CELLS)
        return as_text(first) if holds_text(first) else unmistakable(as_text(first))

    def forms(self) -> Iterator[Forms]:
        for position in range(self._width):
            if isinstance(self._frame, pl.DataFrame):
                text = self.column(position)
            else:
                text = from_pandas(self._frame.iloc[:, position], only_text=True)
            yield forms_in(text.filter(~self.is_total))
