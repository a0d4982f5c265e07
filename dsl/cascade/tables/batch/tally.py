"""The counts that `batch` prints, gathered a batch at a time."""

from typing import Any

import numpy as np

from cascade.inference.results import SCHEMA
from cascade.tables.batch.scoring import Scores
from cascade.tables.batch.streaming import ScoredTable
from cascade.tables.io.reading import RowBatch

MOST_PROBLEMS_KEPT = 20


class Tally:
    def __init__(self, scored: ScoredTable) -> None:
        self.case, self.table, self.matching = scored.case, scored.table, scored.matching
        self.rows = self.failed = 0
        self.problems: list[tuple[int, str]] = []  # the first few, each with its row's number
        self.filled = dict.fromkeys(self.matching.used, 0)
        self.met = np.zeros(len(self.case.standards), dtype=int)
        self.best = np.zeros(len(self.case.actions), dtype=int)

    def add(self, rows: RowBatch, scores: Scores) -> None:
        failed = scores.problems.is_not_null().arg_true()
        self.rows += len(rows.numbers)
        self.failed += len(failed)
        self.problems += [
            (int(rows.numbers[at]), scores.problems[at])
            for at in failed[: MOST_PROBLEMS_KEPT - len(self.problems)]
        ]
        for position, filled in scores.filled.items():
            self.filled[position] += int(np.count_nonzero(filled))
        self.met += scores.met.sum(axis=1)
        self.best += scores.best.sum(axis=1)

    def to_dict(self) -> dict[str, Any]:
        header, truth = self.matching.header, self.matching.truth
        return {
            "schema": SCHEMA,
            "rows": self.rows,
            "problems": self.failed,
            "columns": [
                {"column": header[at], "name": each.name, "kind": each.kind}
                for at, each in self.matching.used.items()
            ],
            "truth": None if truth is None else header[truth],
            "other_columns": [header[at] for at in self.matching.others],
            "unanswered": self.matching.unanswered,
            "standards": {
                each.text: int(count) for each, count in zip(self.case.standards, self.met, strict=True)
            },
            "best_action": {
                each.name: int(count) for each, count in zip(self.case.actions, self.best, strict=True)
            },
            "notes": self.table.notes,
        }
