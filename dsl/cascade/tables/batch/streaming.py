"""A table on disk, scored a batch at a time."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import polars as pl

from cascade.diagnostics.spans import Span
from cascade.inference.compiled import CompiledCase
from cascade.model.case import Case
from cascade.tables.batch.matching import match_columns, meanings
from cascade.tables.batch.problems import Problems
from cascade.tables.batch.result_columns import check_room
from cascade.tables.batch.scoring import Scorer, Scores
from cascade.tables.io.cells import holds_in
from cascade.tables.io.reading import RowBatch, TableFile


class ScoredTable:
    def __init__(self, case: Case, path: Path, truth: str | None, encoding: str, sheet: str) -> None:
        expected = [name for name, _ in meanings(case)] + ([truth] if truth else [])
        self.case = case
        self.table = TableFile(path, expected, encoding=encoding, sheet=sheet)
        check_room(case, self.table.names, self._locate)
        self.matching = match_columns(case, self.table.header, truth, self._locate)
        self._scorer = Scorer(CompiledCase(case), self.matching)
        self._held: dict[tuple[int, str], bool] = {}

    def _locate(self, position: int) -> Span:
        return self.table.header_span(self.table.names[position])

    def batches(self) -> Iterator[tuple[RowBatch, Scores]]:
        for rows in self.table.batches():
            problems = Problems(pl.Series(rows.numbers))
            if rows.overlong:
                message = f"there are more cells than the header has; {self.table.advice_on_overlong}"
                problems.in_whole_rows(rows.is_overlong, message)
            yield (
                rows,
                self._scorer.score(rows.frame.to_series, problems, lambda at: partial(self._holds, at)),
            )

    def _holds(self, position: int, pattern: str) -> bool:
        """Reads ahead, so that no result depends on where a batch ends; and for all columns in the one pass."""
        if (position, pattern) not in self._held:
            waiting = {*self.matching.used, position} - {at for at, asked in self._held if asked == pattern}
            for rows in self.table.batches():
                sound = rows.frame.filter(~rows.is_overlong) if rows.overlong else rows.frame
                found = {at for at in waiting if holds_in(sound.to_series(at))(pattern)}
                self._held |= {(at, pattern): True for at in found}
                if position in found:
                    return True
                waiting -= found
            self._held |= {(at, pattern): False for at in waiting}
        return self._held[position, pattern]
