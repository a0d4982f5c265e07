"""pandas and polars frames: as a table to read, and from one library to the other."""

import sys
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.tables.io.decimal_mark import unmistakable
from cascade.tables.io.layout import Block, Layout


class InMemory(NamedTuple):
    """Stands for a file, in a `TableFile`."""

    columns: list[pl.Series]

    @classmethod
    def of(cls, frame: Any) -> "InMemory":
        """An index of pandas is a column if it has a name. Raises CallError for anything but a frame."""
        if isinstance(frame, pl.DataFrame):
            return cls(frame.get_columns())
        if not is_frame_of("pandas", frame):
            raise CallError(
                f"the table must be a pandas or polars DataFrame, or the path of a file, not {kind_of(frame)}"
            )
        names = [name for name in frame.index.names if name is not None and name not in frame.columns]
        columns = [*map(frame.index.get_level_values, names), *(column for _, column in frame.items())]
        return cls(list(map(from_pandas, columns)))

    def sample(self) -> list[list[str]]:
        return [[column.name for column in self.columns]]

    def blocks(self, layout: Layout, names: list[str]) -> Iterator[Block]:
        yield Block(pl.DataFrame(dict(zip(names, map(_as_parquet_has_it, self.columns), strict=True))), 1.0)


def _as_parquet_has_it(column: pl.Series) -> pl.Series:
    """pandas has nan for a blank, and so holds whole numbers with blanks among them as floats."""
    if column.dtype in (pl.Enum, pl.Categorical):
        return column.cast(pl.String)
    if not column.dtype.is_float():
        return column
    column = column.fill_nan(None)
    return column.cast(pl.Int64) if ((column % 1 == 0) & (column.abs() < 2**53)).all() else column


def kind_of(value: object) -> str:
    return f"{type(value).__module__}.{type(value).__name__}"


def is_frame_of(library: str, frame: Any) -> bool:
    """Without loading a library that the caller does not use."""
    return library in sys.modules and isinstance(frame, sys.modules[library].DataFrame)


def from_pandas(column: Any, *, only_text: bool = False) -> pl.Series:
    """In general by its distinct values, which needs no pyarrow and copes with mixed types."""
    name = str(column.name)
    if column.dtype.kind in "biuf" and not hasattr(column.dtype, "na_value"):
        return pl.Series(name, column.to_numpy())
    if getattr(column.dtype, "storage", "") == "pyarrow" and column.dtype.type is str:
        return pl.Series(name, column)
    try:
        codes, values = column.factorize()
    except TypeError:  # lists, as positions may be
        codes, values = column.map(str, na_action="ignore").factorize()
    texts = pl.Series(name, [*map(str, values), None], pl.String)
    is_text = pl.Series(np.array([*(isinstance(each, str) for each in values), True]))
    # The float 1.125 must not be taken for text with a thousands point.
    texts = texts.zip_with(is_text, texts.clear(len(texts)) if only_text else unmistakable(texts))
    return texts.cast(pl.Enum(texts.drop_nulls().unique())).gather(codes)


def to_pandas(column: pl.Series) -> Any:
    if column.dtype != pl.String:
        return column.to_numpy()
    texts = pl.Enum(column.drop_nulls().unique())
    codes = column.cast(texts).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
    return (
        sys.modules["pandas"].array(texts.categories.to_list(), dtype="string").take(codes, allow_fill=True)
    )
