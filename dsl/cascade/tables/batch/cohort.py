"""What the cohort report needs beyond the counts. Of each row it keeps only the truth and a few ratios."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.results import LN10
from cascade.model.case import Case
from cascade.tables.batch.scoring import Scores
from cascade.tables.batch.streaming import ScoredTable
from cascade.tables.batch.tally import Tally
from cascade.tables.io.rows import RowBatch
from cascade.tables.validation.probabilities import DECIMALS, leaders
from cascade.tables.validation.separation import Separation

MOST_ALTERNATIVES = 3
MOST_SURPRISES = 12


class Surprise(NamedTuple):
    """A case whose evidence told against the truth, and for a `rival` by 10 to the power `against`."""

    against: float
    row: int
    truth: int
    rival: int
    log_chance: float | None  # of the truth
    cells: dict[int, Any]  # by position: those that were read as an entry, and the identifier


class RowCounts:
    """Of one set of rows: how often each hypothesis led, each standard was met and each action was the best."""

    def __init__(self, case: Case) -> None:
        self.rows = 0
        self.leading, self.expected = np.zeros((2, len(case.hypotheses)))
        self.met = np.zeros(len(case.standards), dtype=int)
        self.best = np.zeros(len(case.actions), dtype=int)

    def add(self, scores: Scores, chosen: Array) -> None:
        self.rows += int(chosen.sum())
        weights = (scores.likelihoods if scores.posterior is None else scores.posterior)[:, chosen]
        self.leading += np.bincount(leaders(weights), minlength=len(weights) + 1)[:-1]
        if scores.posterior is not None:
            self.expected += np.exp(weights).sum(axis=1)
        self.met += (scores.met & chosen).sum(axis=1)
        self.best += (scores.best & chosen).sum(axis=1)


class Cohort(Tally):
    """Arrays `by_truth` have a column for each true hypothesis.

    The `case` is the scored one as it is reported, which may be without its priors and all that rests on them.
    """

    def __init__(self, scored: ScoredTable, case: Case) -> None:
        super().__init__(scored, case)
        self._is_reported = [standard in case.standards for standard in scored.case.standards]
        count = len(self.case.hypotheses)
        self.alternatives = range(1, min(count, MOST_ALTERNATIVES + 1))
        self.with_result, self.with_truth = RowCounts(self.case), RowCounts(self.case)
        self.failed_by_truth = np.zeros(count, dtype=int)
        self.best_by_truth = np.zeros((len(self.best), count), dtype=int)
        self.surprises: list[Surprise] = []
        self._ratios: list[Array] = []
        self._contrasts: list[Array] = []
        self._truths: list[Array] = []

    @property
    def true(self) -> Array:
        return self.validator.true

    def add(self, rows: RowBatch, scores: Scores) -> None:
        if self.case.priors == "none":
            scores = scores._replace(posterior=None)
        scores = scores._replace(
            met=scores.met[self._is_reported], best=scores.best[: len(self.case.actions)]
        )
        super().add(rows, scores)
        is_sound = ~scores.problems.rows
        truth = np.full(len(is_sound), -1, dtype=np.int16) if scores.truth is None else scores.truth.states
        for kept, ratios in (self._ratios, scores.ratios), (self._contrasts, scores.contrasts):
            kept.append(ratios[:MOST_ALTERNATIVES, is_sound].round(DECIMALS).astype(np.float32))
        self._truths.append(truth[is_sound])
        self.with_result.add(scores, is_sound)
        self.failed_by_truth += np.bincount(truth[~is_sound & (truth >= 0)], minlength=len(self.true))
        is_known = is_sound & (truth >= 0)
        if len(known := np.flatnonzero(is_known)):
            self.with_truth.add(scores, is_known)
            self._add_known(rows, scores, known, truth[known])

    def _add_known(self, rows: RowBatch, scores: Scores, known: Array, truth: Array) -> None:
        for total, is_best in zip(self.best_by_truth, scores.best, strict=True):
            total += np.bincount(truth[is_best[known]], minlength=len(total))

        rivals = scores.likelihoods[:, known]
        own = rivals[truth, np.arange(len(known))]
        rivals[truth, np.arange(len(known))] = -np.inf
        against = ((rivals.max(axis=0) - own) / LN10).round(DECIMALS)
        for at in np.argsort(-against, kind="stable")[:MOST_SURPRISES]:
            if against[at] > 0:
                index, state = int(known[at]), int(truth[at])
                chance = None if scores.posterior is None else float(scores.posterior[state, index])
                rival = int(rivals[:, at].argmax())
                row, cells = int(rows.numbers[index]), self._cells(rows, scores, index)
                self.surprises.append(Surprise(float(against[at]), row, state, rival, chance, cells))
        self.surprises = sorted(self.surprises, key=lambda each: -each.against)[:MOST_SURPRISES]

    def _cells(self, rows: RowBatch, scores: Scores, index: int) -> dict[int, Any]:
        """A code for no answer may be any text, so it is left out like a blank."""
        cells, used = rows.frame.row(index), self.matching.used
        shown = [at for at in used if used[at].parameter or scores.filled[at][index]]
        return {at: cells[at] for at in (*shown, self.matching.identifier) if at is not None}

    def ratios(self, other: int, truth: int | None = None) -> Array:
        """In log10, for all the rows with a result or those with one `truth`. Undefined ones are left out."""
        parts = [
            ratios[other - 1] if truth is None else ratios[other - 1, truths == truth]
            for ratios, truths in zip(self._ratios, self._truths, strict=True)
        ]
        return np.concatenate([part[~np.isnan(part)] for part in parts])

    def contrast_ratios(self, index: int) -> Array:
        """Likewise, for one of the first contrasts."""
        return np.concatenate([part[index, ~np.isnan(part[index])] for part in self._contrasts])

    @cached_property
    def separations(self) -> dict[int, Separation]:
        """For each alternative that was true in some case, as the first hypothesis was in another."""
        groups = ((other, self.ratios(other, 0), self.ratios(other, other)) for other in self.alternatives)
        return {other: Separation(first, rest) for other, first, rest in groups if len(first) and len(rest)}
