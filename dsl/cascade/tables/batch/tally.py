"""The counts that `batch` prints, gathered a batch at a time."""

from collections import Counter
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cascade.inference.results import SCHEMA
from cascade.model.case import Case
from cascade.tables.batch.matching import why_no_weight
from cascade.tables.batch.missing_codes import Blanked, blanked_in_words
from cascade.tables.batch.problems import Complaint
from cascade.tables.batch.scoring import Scores
from cascade.tables.batch.streaming import ScoredTable
from cascade.tables.batch.validation_result import Validation
from cascade.tables.batch.validator import Validator
from cascade.tables.io.rows import RowBatch
from cascade.text.phrases import counted, listing

MOST_PROBLEMS_KEPT = 20


class FailedRow(NamedTuple):
    number: int
    message: str  # it quotes the cells, and so is not for a report
    causes: list[Complaint]


class Tally:
    def __init__(self, scored: ScoredTable, case: Case) -> None:
        self.case, self.table, self.matching = case, scored.table, scored.matching
        self.as_written, self.asked, self._options = scored.as_written, scored.asked, scored.options
        self.rows = self.failed = self.set_aside = 0  # a row of totals is in neither of the first two
        self._is_weightless = True
        self.problems: list[FailedRow] = []  # the first few
        self.without_evidence = 0  # of the rows with a result
        self.filled = dict.fromkeys(self.matching.used, 0)
        self._blanked: Blanked = Counter()
        self.met = np.zeros(len(self.case.standards), dtype=int)
        self.best = np.zeros(len(self.case.actions), dtype=int)
        self.validator = Validator(self.case, self.matching, self._options)

    def add(self, rows: RowBatch, scores: Scores) -> None:
        has_problem = scores.problems.rows
        failed = np.flatnonzero(has_problem & ~rows.is_total)
        self.rows += len(rows.numbers) - len(rows.totals)
        self.set_aside += len(rows.totals)
        if self._is_weightless and not has_problem.all():
            self._is_weightless = scores.is_weightless
        self.failed += len(failed)
        if kept := failed[: MOST_PROBLEMS_KEPT - len(self.problems)].tolist():
            messages = scores.problems.column()
            self.problems += [
                FailedRow(int(rows.numbers[at]), messages[at], scores.problems.causes(at)) for at in kept
            ]
        if evidence := [scores.filled[at] for at, each in self.matching.used.items() if each.is_evidence]:
            self.without_evidence += int(np.count_nonzero(~has_problem & ~np.any(evidence, axis=0)))
        for position, filled in scores.filled.items():
            self.filled[position] += int(np.count_nonzero(filled))
        self._blanked.update(scores.blanked)
        self.met += scores.met.sum(axis=1)
        self.best += scores.best.sum(axis=1)
        self.validator.add(scores)

    @cached_property
    def validation(self) -> Validation | None:
        """Once every row has been added."""
        return self.validator.validation()

    @property
    def blanked(self) -> list[str]:
        """They quote the user's codes, and so are not for a report."""
        return blanked_in_words(self._blanked, self.matching.header)

    @property
    def cautions(self) -> list[str]:
        """Why the results may say less than they seem to. They are known only once every row has been read."""
        if self.rows == self.failed:
            return [*self.asked.cautions]
        cautions = [
            *self.asked.cautions,
            why_no_weight(self.matching, self._options) if self._is_weightless else "",
        ]
        used, header = self.matching.used, self.matching.header
        if empty := [header[at] for at in used if not (self.filled[at] or used[at].parameter)]:
            cautions.append(f"No answer was read under {listing(empty, most=12)}.")
        if self.without_evidence:
            rest = "the model’s own evidence" if self.case.evidence else "the priors"
            cautions.append(
                f"There is no evidence in {counted(self.without_evidence, 'row')} of {self.rows:,}: every "
                f"answer is blank. Such a row is counted, and its result rests on {rest} alone."
            )
        return list(filter(None, cautions))

    def to_dict(self) -> dict[str, Any]:
        header, truth, identifier = self.matching.header, self.matching.truth, self.matching.identifier
        return {
            "schema": SCHEMA,
            "rows": self.rows,
            "problems": self.failed,
            "set_aside": self.set_aside,
            "without_evidence": self.without_evidence,
            "encoding": self.table.encoding or None,
            "columns": [
                {"column": header[at], "name": each.name, "kind": each.kind}
                for at, each in self.matching.used.items()
            ],
            "truth": None if truth is None else header[truth],
            "id": None if identifier is None else header[identifier],
            "other_columns": [header[at] for at in self.matching.others],
            "unanswered": self.matching.unanswered,
            "standards": {
                each.text: int(count) for each, count in zip(self.case.standards, self.met, strict=True)
            },
            "best_action": {
                each.name: int(count) for each, count in zip(self.case.actions, self.best, strict=True)
            },
            "validation": self.validation and self.validation.to_dict(),
            "notes": [*self.table.notes, *self.blanked, *self.cautions],
            "warnings": list(self.validator.warnings()),
        }
