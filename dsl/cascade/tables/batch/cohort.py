"""What the cohort report needs beyond the counts. Of each row it keeps only the truth and a few ratios."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.results import LN10
from cascade.model.case import Case
from cascade.tables.batch.measures import Calibration, Separation
from cascade.tables.batch.scoring import Scores
from cascade.tables.batch.streaming import ScoredTable
from cascade.tables.batch.tally import Tally
from cascade.tables.io.reading import RowBatch

MOST_ALTERNATIVES = 3
MOST_SURPRISES = 12
# Rounding to this many decimals makes ratios that are really equal tie, and a ratio of 1 exactly that.
_DECIMALS = 9


class Surprise(NamedTuple):
    """A case whose evidence told against the truth, and for a `rival` by 10 to the power `against`."""

    against: float
    row: int
    truth: int
    rival: int
    log_chance: float | None  # of the truth
    cells: dict[int, Any]  # by position: those that were read as an entry, and the identifier


class Counts:
    """Of one set of rows: how often each hypothesis led, each standard was met and each action was the best."""

    def __init__(self, case: Case) -> None:
        self.rows = 0
        self.leading, self.expected = np.zeros((2, len(case.hypotheses)))
        self.met = np.zeros(len(case.standards), dtype=int)
        self.best = np.zeros(len(case.actions), dtype=int)

    def add(self, scores: Scores, chosen: Array) -> None:
        self.rows += int(chosen.sum())
        weights = (scores.likelihoods if scores.posterior is None else scores.posterior)[:, chosen]
        is_top = weights >= weights.max(axis=0) - 10.0**-_DECIMALS
        self.leading += (is_top & (is_top.sum(axis=0) == 1)).sum(axis=1)
        if scores.posterior is not None:
            self.expected += np.exp(weights).sum(axis=1)
        self.met += (scores.met & chosen).sum(axis=1)
        self.best += (scores.best & chosen).sum(axis=1)


class Cohort(Tally):
    """Arrays `by_truth` have a column for each true hypothesis."""

    def __init__(self, scored: ScoredTable) -> None:
        super().__init__(scored)
        count = len(self.case.hypotheses)
        self.alternatives = range(1, min(count, MOST_ALTERNATIVES + 1))
        self.with_result, self.with_truth = Counts(self.case), Counts(self.case)
        self.true = np.zeros(count)
        self.failed_by_truth = np.zeros(count, dtype=int)
        self.met_by_truth = np.zeros((len(self.met), count), dtype=int)
        self.best_by_truth = np.zeros((len(self.best), count), dtype=int)
        self.calibrations = [
            Calibration() for _ in range(1 if count == 2 else min(count, MOST_ALTERNATIVES + 1))
        ]
        self.surprises: list[Surprise] = []
        self._ratios: list[Array] = []
        self._truths: list[Array] = []

    def add(self, rows: RowBatch, scores: Scores) -> None:
        super().add(rows, scores)
        is_sound = ~scores.problems.rows
        truth = np.full(len(is_sound), -1, dtype=np.int16) if scores.truth is None else scores.truth
        self._ratios.append(
            scores.ratios[: len(self.alternatives), is_sound].round(_DECIMALS).astype(np.float32)
        )
        self._truths.append(truth[is_sound])
        self.with_result.add(scores, is_sound)
        self.failed_by_truth += np.bincount(truth[~is_sound & (truth >= 0)], minlength=len(self.true))
        is_known = is_sound & (truth >= 0)
        if len(known := np.flatnonzero(is_known)):
            self.with_truth.add(scores, is_known)
            self._add_known(rows, scores, known, truth[known])

    def _add_known(self, rows: RowBatch, scores: Scores, known: Array, truth: Array) -> None:
        count = len(self.true)
        self.true += np.bincount(truth, minlength=count)
        for totals, chosen in ((self.met_by_truth, scores.met), (self.best_by_truth, scores.best)):
            for total, mask in zip(totals, chosen, strict=True):
                total += np.bincount(truth[mask[known]], minlength=count)
        if scores.posterior is not None:
            for state, calibration in enumerate(self.calibrations):
                calibration.add(np.exp(scores.posterior[state, known]), truth == state)

        rivals = scores.likelihoods[:, known]
        own = rivals[truth, np.arange(len(known))]
        rivals[truth, np.arange(len(known))] = -np.inf
        against = ((rivals.max(axis=0) - own) / LN10).round(_DECIMALS)
        for at in np.argsort(-against, kind="stable")[:MOST_SURPRISES]:
            if against[at] > 0:
                index, state = int(known[at]), int(truth[at])
                chance = None if scores.posterior is None else float(scores.posterior[state, index])
                rival = int(rivals[:, at].argmax())
                self.surprises.append(
                    Surprise(
                        float(against[at]),
                        int(rows.numbers[index]),
                        state,
                        rival,
                        chance,
                        self._cells(rows, scores, index),
                    )
                )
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

    @cached_property
    def separations(self) -> dict[int, Separation]:
        """For each alternative that was true in some case, as the first hypothesis was in another."""
        groups = ((other, self.ratios(other, 0), self.ratios(other, other)) for other in self.alternatives)
        return {other: Separation(first, rest) for other, first, rest in groups if len(first) and len(rest)}
