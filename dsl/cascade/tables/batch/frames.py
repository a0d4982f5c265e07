"""`cascade.batch`: a pandas, polars or Dask frame in, and the same kind out. And `cascade.validate`."""

import sys
import warnings
from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.inference.compiled import CompiledCase
from cascade.model.case import Case
from cascade.tables.batch.cell_column import FIRST_CELLS, WholeTable
from cascade.tables.batch.frame_cells import FrameCells
from cascade.tables.batch.matching import Matching, match_columns, why_no_weight
from cascade.tables.batch.meanings import answer_words
from cascade.tables.batch.missing_codes import blanked_in_words
from cascade.tables.batch.options import BatchOptions
from cascade.tables.batch.problems import Problems
from cascade.tables.batch.result_columns import check_room, result_columns
from cascade.tables.batch.scoring import Scorer, Scores
from cascade.tables.batch.silent_sources import with_questions
from cascade.tables.batch.validation_result import Validation
from cascade.tables.batch.validator import Validator
from cascade.tables.io.decimal_mark import Forms, forms_by_column, settled_mark
from cascade.tables.io.faults import row_span
from cascade.tables.io.in_memory import is_frame_of, kind_of, to_pandas
from cascade.text.phrases import counted, listing

# From a private function here, through `cascade.batch`, to its caller.
_CALLER = 4


def with_results(case: Case, frame: Any, options: BatchOptions) -> Any:
    is_lazy = is_frame_of("dask.dataframe", frame)
    if not (is_lazy or is_frame_of("polars", frame) or is_frame_of("pandas", frame)):
        raise CallError(f"batch takes a pandas, polars or Dask DataFrame, not {kind_of(frame)}")
    case, matching = _prepared(case, frame, options)
    if is_lazy:
        return _by_partition(case, frame, matching, options)

    return _extended(frame, result_columns(case, _whole_scores(case, matching, frame, options)))


def validated(case: Case, frame: Any, options: BatchOptions) -> Validation:
    if not (is_frame_of("polars", frame) or is_frame_of("pandas", frame)):
        raise CallError(f"validate takes a pandas or polars DataFrame, not {kind_of(frame)}")
    case, matching = _prepared(case, frame, options)
    scores, validator = _whole_scores(case, matching, frame, options), Validator(case, matching, options)
    validator.add(scores)
    remarks = list(validator.warnings())
    if len(failed := np.flatnonzero(scores.problems.rows & ~scores.problems.is_unread)):
        first = scores.problems.column()[int(failed[0])]
        remarks.insert(0, f"left out {counted(len(failed), 'row')} with no result, such as {first}")
    if not (validation := validator.validation()):
        raise CallError("; ".join(remarks))
    for remark in remarks:
        warnings.warn(remark, stacklevel=_CALLER - 1)
    return validation


def _prepared(case: Case, frame: Any, options: BatchOptions) -> tuple[Case, Matching]:
    header = [*map(str, frame.columns)]
    case, _, cautions = with_questions(case, header, options)
    matching = _matched(case, header, options)
    if matching.unanswered:
        cautions = [*cautions, f"the frame has no column for {listing(matching.unanswered, most=12)}"]
    if fixed := matching.fixed_beside(case):
        cautions = [*cautions, f"with no column for them, every row has {listing(fixed, most=12)}"]
    for caution in cautions:
        warnings.warn(caution, stacklevel=_CALLER)
    return case, matching


def _whole_scores(case: Case, matching: Matching, frame: Any, options: BatchOptions) -> Scores:
    cells = FrameCells(frame, answer_words(case))
    whole = WholeTable(
        cache(lambda: options.decimal or settled_mark(cells.forms())), cells.has_plus, cells.first_cells
    )
    scores = _scores(case, matching, cells, whole, options)
    if scores.is_weightless and (reason := why_no_weight(matching, options)):
        warnings.warn(reason, stacklevel=_CALLER)
    # A number that is a code in one column may be a value in the next.
    numbers = [(code, at) for code, at in scores.blanked if code in options.missing and code[-1:].isdigit()]
    if len({at for _, at in numbers}) > 1:
        for sentence in blanked_in_words({each: scores.blanked[each] for each in numbers}, matching.header):
            warnings.warn(sentence, stacklevel=_CALLER)
    return scores


def _matched(case: Case, header: Sequence[str], options: BatchOptions) -> Matching:
    locate = partial(row_span, Path("<frame>"), 1, header)
    check_room(case, header, locate)
    return match_columns(case, header, options, locate)


def _scores(
    case: Case, matching: Matching, cells: FrameCells, whole: WholeTable, options: BatchOptions
) -> Scores:
    problems = Problems(cells.labels)
    problems.set_aside(cells.is_total)
    return Scorer(CompiledCase.of(case), matching, whole, options).score(cells.column, problems)


def _extended(frame: Any, results: pl.DataFrame) -> Any:
    if isinstance(frame, pl.DataFrame):
        return frame.hstack(results)
    return frame.assign(**{each.name: to_pandas(each) for each in results})


class _Survey(NamedTuple):
    """What one partition shows."""

    forms: list[Forms]  # of each column's numbers
    with_plus: set[int]
    first_cells: dict[int, pl.Series]
    height: int


def _by_partition(case: Case, frame: Any, matching: Matching, options: BatchOptions) -> Any:
    """Reads the frame once now, so that every partition is later read by what the whole table shows."""
    dask, survey = sys.modules["dask"], partial(_survey, answer_words(case), matching.measured)
    surveys: Sequence[_Survey] = dask.compute(*map(dask.delayed(survey), frame.to_delayed()))
    mark = options.decimal or settled_mark(forms_by_column(each.forms for each in surveys).values())
    with_plus = frozenset[int]().union(*(each.with_plus for each in surveys))
    first_cells = {
        position: pl.concat(each.first_cells[position] for each in surveys).head(FIRST_CELLS).to_list()
        for position in matching.measured
    }
    score = partial(_scored_partition, case, options, mark, with_plus, first_cells)
    meta = score(dask.dataframe.utils.make_meta(frame))
    if frame.known_divisions:
        return frame.map_partitions(score, meta=meta)
    starts = accumulate((each.height for each in surveys[:-1]), initial=0)
    parts = map(dask.delayed(score), frame.to_delayed(), starts)
    return dask.dataframe.from_delayed(list(parts), meta=meta, verify_meta=False)


def _survey(answers: set[str], measured: Sequence[int], partition: Any) -> _Survey:
    cells = FrameCells(partition, answers)
    with_plus = set(filter(cells.has_plus, range(partition.shape[1])))
    first_cells = {position: cells.first_cells(position) for position in measured}
    return _Survey(list(cells.forms()), with_plus, first_cells, len(partition))


def _scored_partition(
    case: Case,
    options: BatchOptions,
    mark: str,
    with_plus: frozenset[int],
    first_cells: Mapping[int, list[str]],
    partition: Any,
    start: int = 0,
) -> Any:
    matching = _matched(case, [*map(str, partition.columns)], options)
    whole = WholeTable(
        lambda: mark, with_plus.__contains__, lambda at: pl.Series(first_cells[at], dtype=pl.String)
    )
    cells = FrameCells(partition, answer_words(case))
    # `read_csv` starts the index again in each partition, so that a label alone does not tell the row.
    if start and partition.index.equals(sys.modules["pandas"].RangeIndex(len(partition))):
        cells.labels = pl.int_range(start, start + len(partition), eager=True)
    return _extended(partition, result_columns(case, _scores(case, matching, cells, whole, options)))
