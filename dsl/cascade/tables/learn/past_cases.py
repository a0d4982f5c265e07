"""The table that is learnt from."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import partial
from pathlib import Path

import polars as pl

from cascade.diagnostics.messages import CaseError
from cascade.syntax.naming import one_line
from cascade.tables.batch.cell_column import FIRST_CELLS, CellColumn
from cascade.tables.batch.missing_codes import Blanked, MissingCodes, blanked_in_words
from cascade.tables.batch.problems import Problems
from cascade.tables.batch.result_columns import results_among
from cascade.tables.io.cells import holds_plus
from cascade.tables.io.in_memory import InMemory
from cascade.tables.io.layout import columns_named
from cascade.tables.io.reading import TableFile
from cascade.tables.io.records import Records
from cascade.tables.learn.options import LearnOptions


class PastCases:
    """Columns are given by their positions, as in `batch`. It collects `notes` and `warnings` for the user."""

    def __init__(
        self, source: Path | InMemory, options: LearnOptions, *, encoding: str = "", sheet: str = ""
    ) -> None:
        expected = [options.truth, *options.use, *options.keep, *options.known]
        self._table = TableFile(source, expected, encoding=encoding, sheet=sheet, decimal=options.decimal)
        self._records = Records(self._table)
        self.options, self.header, self.height = options, self._table.header, self._records.rows.frame.height
        self.name = one_line(source.name) if isinstance(source, Path) else "the table"
        self.warnings = self._records.warnings
        self.missing = MissingCodes(self.header, options.for_batch)
        self.results = set(results_among(self.header))
        self.blanked: Blanked = Counter()  # in the columns that have been read

    @property
    def notes(self) -> list[str]:
        return self._records.notes

    def note(self, text: str) -> None:
        self._records.note(text)

    def heading(self, position: int) -> str:
        return one_line(self.header[position]) or f"column {position + 1}"

    def column(self, position: int) -> CellColumn:
        """As the cell readers of `batch` take it."""
        cells, blanked = self.missing.blank(self._records.rows.cells(self._table.names[position]), position)
        self.blanked |= blanked
        return CellColumn(
            cells,
            lambda: self._table.decimal_mark,
            partial(holds_plus, cells),
            lambda: cells.drop_nulls().head(FIRST_CELLS),
            self.options.for_batch,
            Problems(pl.Series(self._records.rows.numbers)),
        )

    def blanked_in(self, positions: Collection[int]) -> list[str]:
        own = {(code, at): count for (code, at), count in self.blanked.items() if at in positions}
        return blanked_in_words(own, [self.heading(at) for at in range(len(self.header))])

    def find(self, name: str, option: str) -> int:
        """Two columns of that name are an error."""
        return self._table.names.index(self._records.required(name, self.options.spelled(option, name)))

    def find_all(self, names: Sequence[str], option: str) -> list[int]:
        """Commas part several names, unless a heading has them."""
        parts = []
        for name in names:
            parts += [name] if columns_named(self.header, name) else name.split(",")
        return list(dict.fromkeys(self.find(part, option) for part in parts))

    def fault(self, message: str, hint: str, position: int, row: int | None = None) -> CaseError:
        return self._records.fault(message, hint, self._table.names[position], row)

    def warn(self, message: str, hint: str, position: int, row: int | None = None) -> None:
        self._records.warn(message, hint, self._table.names[position], row)
