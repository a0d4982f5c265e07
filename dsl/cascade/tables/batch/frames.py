"""`cascade.batch`: a pandas or polars frame in, and the same kind out."""

import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.inference.compiled import CompiledCase
from cascade.tables.batch.matching import match_columns
from cascade.tables.batch.problems import Problems
from cascade.tables.batch.result_columns import check_room, result_columns
from cascade.tables.batch.scoring import Scorer
from cascade.tables.io.faults import row_span
from cascade.text.phrases import listing


def with_results(compiled: CompiledCase, frame: Any, truth: str | None) -> Any:
    if isinstance(frame, pl.DataFrame):
        labels = pl.int_range(frame.height, eager=True)
        return frame.hstack(_results(compiled, frame.columns, frame.to_series, labels, truth))
    pandas = sys.modules.get("pandas")
    if not (pandas and isinstance(frame, pandas.DataFrame)):
        raise CallError(
            f"batch takes a pandas or polars DataFrame, not {type(frame).__module__}.{type(frame).__name__}"
        )
    header, labels = [*map(str, frame.columns)], _from_pandas(frame.index.to_flat_index())
    results = _results(
        compiled, header, lambda position: _from_pandas(frame.iloc[:, position]), labels, truth
    )
    return frame.assign(**{each.name: _to_pandas(pandas, each) for each in results})


def _results(
    compiled: CompiledCase,
    header: Sequence[str],
    cells: Callable[[int], pl.Series],
    labels: pl.Series,
    truth: str | None,
) -> pl.DataFrame:
    case = compiled.case
    locate = partial(row_span, Path("<frame>"), 1, header)
    check_room(case, header, locate)
    matching = match_columns(case, header, truth, locate)
    if matching.unanswered:
        warnings.warn(f"the frame has no column for {listing(matching.unanswered, most=12)}", stacklevel=4)
    return result_columns(case, Scorer(compiled, matching).score(cells, Problems(labels)))


def _from_pandas(column: Any) -> pl.Series:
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
    return texts.cast(pl.Enum(texts.drop_nulls().unique())).gather(codes)


def _to_pandas(pandas: Any, column: pl.Series) -> Any:
    if column.dtype != pl.String:
        return column.to_numpy()
    texts = pl.Enum(column.drop_nulls().unique())
    codes = column.cast(texts).to_physical().cast(pl.Int64).fill_null(-1).to_numpy()
    return pandas.array(texts.categories.to_list(), dtype="string").take(codes, allow_fill=True)
