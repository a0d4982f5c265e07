"""A table that is read whole and in which every cell counts: a bad one stops the work, where a batch goes on."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CallError, CaseError, Diagnostic, fault
from cascade.diagnostics.spans import Span
from cascade.engine.arithmetic import Array
from cascade.syntax.naming import one_line
from cascade.tables.io.amounts import Amounts, read_amounts
from cascade.tables.io.cells import as_text, plain_key
from cascade.tables.io.layout import headings_in_words
from cascade.tables.io.reading import TableFile

LARGEST_WHOLE_NUMBER = 10**12


class Labels(NamedTuple):
    """The different texts of a column, in order of appearance, and which of them each row has."""

    names: tuple[str, ...]
    codes: Array


class Records:
    """Collects what the user should be told: `notes` on how the table was read, and `warnings`."""

    def __init__(self, table: TableFile) -> None:
        self.table = table
        self.rows = table.whole()
        self._notes: list[str] = []
        self.warnings: list[Diagnostic] = []
        if not self.rows.frame.height:
            raise self.fault("this table has no rows", "put them below the column names")

    @property
    def notes(self) -> list[str]:
        """The table's decimal mark is looked for only once a cell needs it, so its own notes can still grow."""
        return [*self.table.notes, *self._notes]

    def named(self, name: str, option: str) -> str:
        """The column that an option names."""
        return self.required(name, f"{option} {name}")

    def required(self, name: str, asked_by: str) -> str:
        if column := self.table.find(name):
            return column
        have = headings_in_words(self.table.names)
        raise CallError(f"{asked_by}: there is no such column; the table has {have}")

    def fault(self, message: str, hint: str, column: str | None = None, row: int | None = None) -> CaseError:
        return fault(self._span(column, row), message, hint)

    def warn(self, message: str, hint: str, column: str | None = None, row: int | None = None) -> None:
        self.warnings.append(Diagnostic("warning", message, self._span(column, row), hint))

    def note(self, text: str) -> None:
        self._notes.append(one_line(text))

    def note_unused(self, columns: Sequence[str]) -> None:
        if columns:
            self.note(f"Not used: {headings_in_words(columns)}.")

    def _span(self, column: str | None, row: int | None) -> Span:
        if column is None:
            return self.table.header_span()
        if row is None:
            return self.table.header_span(self.table.names.index(column))
        return self.table.cell_span(self.rows, row, column)

    def refuse(self, is_wrong: Array, column: str, message: str, hint: str) -> None:
        """Raises CaseError at the first such row, if there is one."""
        if count := int(is_wrong.sum()):
            more = f" (the first of {count:,} such rows)" if count > 1 else ""
            raise self.fault(message + more, hint, column, int(is_wrong.argmax()))

    def labels(self, column: str, *, blank: str = "") -> Labels:
        """Letter case and spacing make no difference. An empty cell is `blank`, or else an error."""
        text = as_text(self.rows.frame[column]).fill_null("")
        spellings = text.unique(maintain_order=True).to_list()
        first: dict[str, tuple[int, str]] = {}
        codes = [
            first.setdefault(plain_key(each or blank), (len(first), each or blank))[0]
            for each in map(one_line, spellings)
        ]
        rows = np.array(codes)[text.cast(pl.Enum(spellings)).to_physical().to_numpy()]
        if "" in first:
            self.refuse(rows == first[""][0], column, f"the {column} is blank", "fill it in on every row")
        return Labels(tuple(name for _, name in first.values()), rows)

    def amounts(self, column: str) -> Amounts:
        return read_amounts(self.rows.cells(column), lambda: self.table.decimal_mark)

    def numbers(self, column: str, hint: str) -> Array:
        """Each is 0 or more."""
        values, _, sides, is_either_way = self.amounts(column)
        self.refuse(
            is_either_way,
            column,
            "this could be a decimal or a number of thousands, and the table does not show which",
            "name the table's decimal mark, with --decimal . or --decimal ,",
        )
        self.refuse(~(values >= 0) | (sides != 0), column, f"'{column}' needs a number, 0 or more", hint)
        return values

    def whole_numbers(self, column: str, least: int) -> Array:
        hint = "write it in plain digits, as in 1250"
        values = self.numbers(column, hint)
        # 1.000 is a thousand in much of the world.
        has_three_places = as_text(self.rows.cells(column)).str.contains(r"[.,]\d{3}\s*$").to_numpy()
        is_doubtful = has_three_places & (values < 1000)
        is_wrong = (values % 1 != 0) | (values < least) | (values > LARGEST_WHOLE_NUMBER) | is_doubtful
        self.refuse(is_wrong, column, f"'{column}' needs a whole number, {least} or more", hint)
        return values
