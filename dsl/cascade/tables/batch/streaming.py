"""A table on disk, scored a batch at a time."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from cascade.diagnostics.messages import fault
from cascade.inference.compiled import CompiledCase
from cascade.model.case import Case
from cascade.tables.batch.cell_column import FIRST_CELLS, WholeTable
from cascade.tables.batch.matching import match_columns
from cascade.tables.batch.meanings import answer_words, meanings
from cascade.tables.batch.options import BatchOptions
from cascade.tables.batch.problems import Problems
from cascade.tables.batch.result_columns import check_room
from cascade.tables.batch.scoring import Scorer, Scores
from cascade.tables.batch.silent_sources import silent_sources, with_questions
from cascade.tables.io.cells import as_text, holds_plus
from cascade.tables.io.reading import TableFile
from cascade.tables.io.rows import RowBatch


class ScoredTable:
    def __init__(self, case: Case, path: Path, options: BatchOptions, encoding: str, sheet: str) -> None:
        self.as_written, self.options = case, options
        sources = [
            name for each in silent_sources(case, options) for name in (each.name, each.description) if name
        ]
        self.table = TableFile(
            path,
            [*(name for name, _ in meanings(case)), *sources, *options.columns],
            encoding=encoding,
            sheet=sheet,
            decimal=options.decimal,
            answers=answer_words(case),
        )
        self.asked = with_questions(case, self.table.header, options)
        self.case = case = self.asked.case
        check_room(case, self.table.names, self.table.header_span)
        self.matching = match_columns(case, self.table.header, options, self.table.header_span)
        whole = WholeTable(lambda: self.table.decimal_mark, self._has_plus, lambda at: self._first_cells[at])
        self._scorer = Scorer(CompiledCase(case), self.matching, whole, options)
        self._pluses: dict[int, bool] = {}

    def batches(self) -> Iterator[tuple[RowBatch, Scores]]:
        for rows in self.table.batches():
            yield rows, self._score(rows)

    def _score(self, rows: RowBatch) -> Scores:
        problems = Problems(pl.Series(rows.numbers))
        problems.set_aside(rows.is_total)
        alike = defaultdict(list)
        for number, cells in rows.ragged.items():
            alike[len(cells), number == self.table.last_row].append(number)
        for (length, is_last), numbers in alike.items():
            why = self.table.why_ragged(length, is_last=is_last)
            problems.in_whole_rows(np.isin(rows.numbers, numbers), "; ".join(why))
        scores = self._scorer.score(lambda position: rows.cells(self.table.names[position]), problems)
        if problems.rows.any():
            self._refuse_second_header(rows.only(problems.rows))
        return scores

    def _refuse_second_header(self, failed: RowBatch) -> None:
        """Where two tables were pasted together, the rows of the second may be readable in the wrong columns."""
        header = [name.strip().lower() for name in self.table.header]
        cells = [as_text(each).str.strip_chars().str.to_lowercase().fill_null("") for each in failed.frame]
        names = np.sum([each.is_in(list(filter(None, header))).to_numpy() for each in cells], axis=0)
        if (names < 2).all():
            return
        for position in self.matching.used:
            elsewhere = [each == header[position] for at, each in enumerate(cells) if at != position]
            is_moved = (
                np.any(elsewhere, axis=0) & (cells[position] != header[position]).to_numpy() & (names > 1)
            )
            if is_moved.any():
                raise fault(
                    self.table.cell_span(failed, int(is_moved.argmax()), self.table.names[position]),
                    "this row is a second header, with the columns in another order",
                    "put the two tables in files of their own, or give them the same order",
                )

    @cached_property
    def _first_cells(self) -> dict[int, pl.Series]:
        """Of all the columns of measurements, in the one pass."""
        parts: dict[int, list[pl.Series]] = {position: [] for position in self.matching.measured}
        for rows in self.table.cases():
            for position, found in parts.items():
                wanted = FIRST_CELLS - sum(map(len, found))
                found.append(rows.cells(self.table.names[position]).drop_nulls().head(wanted))
            if all(sum(map(len, found)) == FIRST_CELLS for found in parts.values()):
                break
        return {position: pl.concat(found) for position, found in parts.items()}

    def _has_plus(self, position: int) -> bool:
        """Reads ahead, so that no result depends on where a batch ends; and for all columns in the one pass."""
        if position not in self._pluses:
            waiting = {*self.matching.used, position} - self._pluses.keys()
            for rows in self.table.cases():
                found = {at for at in waiting if holds_plus(rows.frame.to_series(at))}
                self._pluses |= dict.fromkeys(found, True)
                if position in found:
                    return True
                waiting -= found
            self._pluses |= dict.fromkeys(waiting, False)
        return self._pluses[position]
