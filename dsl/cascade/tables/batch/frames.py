"""`cascade.batch`: a pandas, polars or Dask frame in, and the same kind out."""

import sys
import warnings
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.inference.compiled import CompiledCase
from cascade.model.case import Case
from cascade.tables.batch.columns import WholeTable
from cascade.tables.batch.frame_cells import FrameCells, to_pandas
from cascade.tables.batch.matching import Matching, match_columns, why_no_weight
from cascade.tables.batch.meanings import answer_words
from cascade.tables.batch.options import Options
from cascade.tables.batch.problems import Problems
from cascade.tables.batch.result_columns import check_room, result_columns
from cascade.tables.batch.scoring import Scorer, Scores
from cascade.tables.io.decimal_mark import OTHER_MARK, Forms, forms_by_column, settled_mark
from cascade.tables.io.faults import row_span
from cascade.text.phrases import listing

# From here, through `cascade.batch`, to its caller.
_CALLER = 3


def with_results(case: Case, frame: Any, options: Options) -> Any:
    is_lazy = _is_frame_of("dask.dataframe", frame)
    if not (is_lazy or _is_frame_of("polars", frame) or _is_frame_of("pandas", frame)):
        kind = f"{type(frame).__module__}.{type(frame).__name__}"
        raise CallError(f"batch takes a pandas, polars or Dask DataFrame, not {kind}")
    if options.decimal not in ("", *OTHER_MARK):
        raise CallError(f'decimal is "." or ",", not {options.decimal!r}')
    header = [*map(str, frame.columns)]
    matching = _matched(case, header, options)
    if matching.unanswered:
        warnings.warn(
            f"the frame has no column for {listing(matching.unanswered, most=12)}", stacklevel=_CALLER
        )
    if is_lazy:
        return _by_partition(case, frame, options)

    cells = FrameCells(frame, answer_words(case))
    whole = WholeTable(cache(lambda: options.decimal or settled_mark(cells.forms())), cells.has_plus)
    scores = _scores(case, matching, cells, whole, options)
    if scores.is_weightless and (reason := why_no_weight(matching, options)):
        warnings.warn(reason, stacklevel=_CALLER)
    return _extended(frame, result_columns(case, scores))


def _is_frame_of(library: str, frame: Any) -> bool:
    """Without loading a library that the caller does not use."""
    return library in sys.modules and isinstance(frame, sys.modules[library].DataFrame)


def _matched(case: Case, header: Sequence[str], options: Options) -> Matching:
    locate = partial(row_span, Path("<frame>"), 1, header)
    check_room(case, header, locate)
    return match_columns(case, header, options, locate)


def _scores(case: Case, matching: Matching, cells: FrameCells, whole: WholeTable, options: Options) -> Scores:
    problems = Problems(cells.labels)
    problems.set_aside(cells.is_total)
    return Scorer(CompiledCase.of(case), matching, whole, options).score(cells.column, problems)


def _extended(frame: Any, results: pl.DataFrame) -> Any:
    if isinstance(frame, pl.DataFrame):
        return frame.hstack(results)
    return frame.assign(**{each.name: to_pandas(each) for each in results})


def _by_partition(case: Case, frame: Any, options: Options) -> Any:
    """Reads the frame once now, so that every partition is later read by what the whole table shows."""
    dask, survey = sys.modules["dask"], partial(_survey, answer_words(case))
    surveys = dask.compute(*map(dask.delayed(survey), frame.to_delayed()))
    mark = options.decimal or settled_mark(forms_by_column(forms for forms, _ in surveys).values())
    with_plus = frozenset[int]().union(*(positions for _, positions in surveys))
    score = partial(_scored_partition, case, options, mark, with_plus)
    return frame.map_partitions(score, meta=score(dask.dataframe.utils.make_meta(frame)))


def _survey(answers: set[str], partition: Any) -> tuple[list[Forms], set[int]]:
    """The forms of each column's numbers, and which columns hold a `+`."""
    cells = FrameCells(partition, answers)
    return list(cells.forms()), set(filter(cells.has_plus, range(partition.shape[1])))


def _scored_partition(
    case: Case, options: Options, mark: str, with_plus: frozenset[int], partition: Any
) -> Any:
    matching = _matched(case, [*map(str, partition.columns)], options)
    whole = WholeTable(lambda: mark, lambda position: position in with_plus)
    scores = _scores(case, matching, FrameCells(partition, answer_words(case)), whole, options)
    return _extended(partition, result_columns(case, scores))
