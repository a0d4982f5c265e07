"""Codes for no answer: those that the user gives, for every column or for one, and numbers that look like one."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import Array
from cascade.tables.batch.cell_column import CellColumn, without_missing
from cascade.tables.batch.options import BatchOptions
from cascade.tables.io.layout import columns_named, headings_in_words
from cascade.text.phrases import counted, listing

# How many cells were taken as blank, by code and by the column's position.
Blanked: TypeAlias = Counter[tuple[str, int]]

# The largest first. A lone 9 is too often a real value to be among them.
NINES = (999999, 99999, 9999, 999.9, 999, 99.9, 99)
# Such a number is suspect only at this many times what the case expects.
FAR_FOR_A_CODE = 3


class MissingCodes:
    """Raises CallError if COLUMN=CODE names no column: passed over, a slip would leave the code as a value."""

    def __init__(self, header: Sequence[str], options: BatchOptions) -> None:
        self.everywhere: list[str] = []
        self.own: defaultdict[int, list[str]] = defaultdict(list)
        for given in options.missing:
            pairs = _as_column_and_code(given)
            if not pairs:
                self.everywhere.append(given)
                continue
            found = [(at, code) for column, code in pairs for at in columns_named(header, column)]
            if not found:
                column, _ = pairs[0]
                raise CallError(
                    f"{options.spelled('missing', given)}: there is no column {column!r}; "
                    f"the table has {headings_in_words(header)}"
                )
            for position, code in found:
                self.own[position].append(code)

    def of(self, position: int) -> list[str]:
        return [*self.everywhere, *self.own.get(position, ())]

    def blank(self, cells: pl.Series, position: int) -> tuple[pl.Series, Blanked]:
        blanked: Blanked = Counter()
        for code in self.of(position):
            before, cells = cells.null_count(), without_missing(cells, [code])
            blanked[code, position] += cells.null_count() - before
        return cells, +blanked


def _as_column_and_code(given: str) -> list[tuple[str, str]]:
    """Every way to read it so. A heading may itself hold an equals sign, and a code such as `<=5` names no column."""
    pairs = [(given[: sign.start()], given[sign.end() :]) for sign in re.finditer("=", given)]
    return [(column, code) for column, code in pairs if code and re.search(r"\w", column)]


def blanked_in_words(blanked: Mapping[tuple[str, int], int], header: Sequence[str]) -> list[str]:
    """A sentence for each code."""
    places = defaultdict(list)
    for (code, position), count in sorted(blanked.items()):
        places[code].append(f"{counted(count, 'cell')} of '{header[position].strip()}'")
    return [f"'{code}' was taken as blank in {listing(own, most=40)}." for code, own in places.items()]


def refuse_likely_codes(
    column: CellColumn, values: Array, is_far: Array, first: Array, of_what: str
) -> Array:
    """Gives the cells that it refused. Beside a 60 among the column's `first` values, 99 is a value like any other."""
    is_refused = is_far & np.isin(np.abs(values), NINES)
    if not is_refused.any():
        return is_refused
    ordinary = first[~np.isin(np.abs(first), NINES)]
    name, options = column.cells.name, column.options
    for code in np.unique(values[is_refused]).tolist():
        if (ordinary / code > 0.5).any():
            is_refused &= values != code
        else:
            column.refuse(
                is_refused & (values == code),
                f"is far from {of_what}, and looks like a code for 'not measured'; if it is one "
                f"{options.blanking(name, 'CODE')}, or if it is real add {options.spelled('allow_extreme', name)}",
            )
    return is_refused
