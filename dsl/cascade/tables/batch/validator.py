"""Gathers what validation needs from the rows whose truth is known, a batch at a time."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.model.case import Case
from cascade.model.declarations import Standard
from cascade.tables.batch.matching import ComparedScore, Matching
from cascade.tables.batch.options import BatchOptions
from cascade.tables.batch.scoring import Scores
from cascade.tables.batch.validation_result import (
    HypothesisFigures,
    ScoreComparison,
    StandardFigures,
    Validation,
)
from cascade.tables.io.cells import BLANK
from cascade.tables.validation.calibration import Tenths, calibration_line
from cascade.tables.validation.levels import Levels
from cascade.tables.validation.probabilities import brier_score, confusion_matrix, log_odds
from cascade.tables.validation.roc import area, auc_of, compare, mean_auc, thinned_curve
from cascade.tables.validation.thresholds import TwoByTwo, decision_curve
from cascade.text.phrases import counted, listing

MOST_TRUTHS_QUOTED = 6


class Validator:
    """Of each such row it keeps the truth, the compared scores, and the log odds in single precision."""

    def __init__(self, case: Case, matching: Matching, options: BatchOptions) -> None:
        self._case, self._matching, self._options = case, matching, options
        count = len(case.hypotheses)
        self._confusion = np.zeros((count, count + 1), dtype=int)
        self.met_by_truth = np.zeros((len(case.standards), count), dtype=int)
        # Of two hypotheses, the second is the mirror of the first.
        self._judged = range(1 if count == 2 else count)
        self._tenths = [Tenths() for _ in self._judged]
        self._squared_error = 0.0
        self.unreadable = 0  # truths, in rows with a result
        self._strange_truths: Counter[str] = Counter()
        self._truths: list[Array] = []
        self._log_odds: list[Array] = []
        self._existing: list[Array] = []
        self._unreadable_scores = np.zeros(len(matching.scores), dtype=int)

    @property
    def true(self) -> Array:
        """How often each hypothesis was."""
        totals: Array = self._confusion.sum(axis=1)
        return totals

    def add(self, scores: Scores) -> None:
        if scores.truth is None:
            return
        states, is_sound = scores.truth.states, ~scores.problems.rows
        self.unreadable += int(np.count_nonzero(is_sound & (states < BLANK)))
        if len(self._strange_truths) <= MOST_TRUTHS_QUOTED:
            self._strange_truths.update(scores.truth.strange(is_sound, MOST_TRUTHS_QUOTED + 1))
        known = np.flatnonzero(is_sound & (states >= 0))
        if not len(known):
            return
        truth = states[known]
        weights = (scores.likelihoods if scores.posterior is None else scores.posterior).take(known, axis=1)
        self._confusion += confusion_matrix(weights, truth)
        for totals, is_met in zip(self.met_by_truth, scores.met, strict=True):
            totals += np.bincount(truth[is_met[known]], minlength=len(totals))
        if scores.posterior is not None:
            chances = np.exp(weights)
            self._squared_error += brier_score(chances, truth) * len(truth)
            for state, tenths in enumerate(self._tenths):
                tenths.add(chances[state], truth == state)
        self._truths.append(truth.astype(np.int16))
        self._log_odds.append(log_odds(weights)[: len(self._judged)].astype(np.float32))
        self._existing.append(np.array([each.values[known] for each in scores.existing]))
        for index, each in enumerate(scores.existing):
            self._unreadable_scores[index] += np.count_nonzero(each.is_unreadable[known])

    def validation(self) -> Validation | None:
        """None if no row has both a result and a truth."""
        if not self._truths:
            return None
        truth, true = np.concatenate(self._truths), self.true
        hypotheses = tuple(self._hypothesis(state, truth) for state in self._judged)
        auc = hypotheses[0].auc
        if len(hypotheses) > 1:
            ranked = [each.state for each in hypotheses if each.auc]
            auc = mean_auc(((each, self._odds_of(each)) for each in ranked), truth) if ranked else None
        comparisons = (self._comparison(at, each, truth) for at, each in enumerate(self._matching.scores))
        return Validation(
            self._case,
            self._confusion,
            auc,
            None if self._case.priors == "none" else self._squared_error / int(true.sum()),
            hypotheses,
            tuple(map(self._standard, self._case.standards, self.met_by_truth)),
            tuple(comparisons),
            self.unreadable,
        )

    def _odds_of(self, state: int) -> Array:
        if state in self._judged:
            return np.concatenate([part[state] for part in self._log_odds])
        return -self._odds_of(0)

    def _hypothesis(self, state: int, truth: Array) -> HypothesisFigures:
        levels = Levels.of(self._odds_of(state), truth == state)
        figures = HypothesisFigures(state)
        if levels.has_both:
            figures = figures._replace(auc=auc_of(levels), curve=thinned_curve(levels))
        if self._case.priors != "none":
            figures = figures._replace(tenths=self._tenths[state])
            if levels.has_both:
                figures = figures._replace(line=calibration_line(levels), benefit=decision_curve(levels))
        return figures

    def _standard(self, standard: Standard, met: Array) -> StandardFigures:
        """A standard that rules a hypothesis out is, as clinicians have it, positive where it is not met."""
        target = standard.of if standard.against is None else (0,)
        is_target = np.isin(np.arange(len(met)), target)
        positive = met if standard.is_above else self.true - met
        negative = self.true - positive
        cells = TwoByTwo(
            true_positives=int(positive[is_target].sum()),
            false_positives=int(positive[~is_target].sum()),
            false_negatives=int(negative[is_target].sum()),
            true_negatives=int(negative[~is_target].sum()),
        )
        return StandardFigures(standard, target, cells)

    def _comparison(self, index: int, score: ComparedScore, truth: Array) -> ScoreComparison:
        values = np.concatenate([part[index] for part in self._existing])
        has_score = ~np.isnan(values)
        values, was_true = values[has_score], truth[has_score] == score.hypothesis
        found = ScoreComparison(
            self._matching.header[score.position].strip(),
            score.hypothesis,
            len(values),
            int(self._unreadable_scores[index]),
        )
        if was_true.all() or not was_true.any():
            return found
        # Read the wrong way round, any score would lose.
        is_reversed = area(Levels.of(values, was_true)) < 0.5
        pair = self._odds_of(score.hypothesis)[has_score], -values if is_reversed else values
        curves = tuple(thinned_curve(Levels.of(each, was_true)) for each in pair)
        return found._replace(is_reversed=is_reversed, areas=compare(*pair, was_true), curves=curves)

    def warnings(self) -> Iterator[str]:
        """They quote cells, and so are not for a report."""
        if self._matching.truth is None:
            return
        column = self._matching.header[self._matching.truth]
        names = list(self._case.hypothesis_names)
        if self.unreadable:
            strange = [text for text, _ in self._strange_truths.most_common()]
            quoted = [f"'{text}'" for text in strange[:MOST_TRUTHS_QUOTED]]
            quoted += ["others"] if len(strange) > MOST_TRUTHS_QUOTED else []
            yield (
                f"the truth cannot be read in {counted(self.unreadable, 'row')}: the column '{column}' has "
                f"{listing(quoted)}, and not {listing(names, 'or', most=8)}. Such a row has its result, but is not "
                f"validated. Say what a code means with {self._options.coding(strange[0])}, or "
                f"{self._options.blanking(column, strange[0])}"
            )
        elif not self._truths:
            yield f"nothing is validated: no row with a result has a truth in the column '{column}'"
