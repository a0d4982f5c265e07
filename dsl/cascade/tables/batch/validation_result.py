"""How a case did on the rows of a table whose truth is known."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.model.case import Case
from cascade.model.declarations import Standard
from cascade.tables.validation.calibration import CalibrationLine, Tenths
from cascade.tables.validation.estimates import Estimate, Share
from cascade.tables.validation.probabilities import brier_of_shares
from cascade.tables.validation.roc import Curve, PairedAreas
from cascade.tables.validation.thresholds import DecisionCurve, TwoByTwo


class HypothesisFigures(NamedTuple):
    """Of one against all the rest. Most need cases of both kinds, and the last three need priors."""

    state: int
    auc: Estimate | None = None
    curve: Curve | None = None
    tenths: Tenths | None = None
    line: CalibrationLine | None = None
    benefit: DecisionCurve | None = None


class StandardFigures(NamedTuple):
    """A standard as a test for the hypotheses in `target`."""

    standard: Standard
    target: tuple[int, ...]
    cells: TwoByTwo


class ScoreComparison(NamedTuple):
    """The model, and then a score from the table, on the `cases` that have the score."""

    column: str
    hypothesis: int
    cases: int
    unreadable: int
    is_reversed: bool = False  # a lower score points to the hypothesis
    areas: PairedAreas | None = None  # none without cases of both kinds
    curves: tuple[Curve, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Validation:
    """The figures are of the probabilities; without priors, they are of the likelihoods."""

    case: Case
    confusion: Array  # a row for each truth, a column for each leading hypothesis, and a last one for ties
    auc: Estimate | None  # of three or more hypotheses, the mean of those that were true in some case
    brier: float | None
    hypotheses: tuple[HypothesisFigures, ...]  # of two, only the first
    standards: tuple[StandardFigures, ...]
    comparisons: tuple[ScoreComparison, ...]
    unreadable_truths: int

    def __repr__(self) -> str:
        return f"Validation(cases={self.cases}, auc={self.auc}, brier={self.brier}, accuracy={self.accuracy})"

    @property
    def names(self) -> list[str]:
        return list(self.case.hypothesis_names)

    @property
    def true(self) -> Array:
        """How often each hypothesis was."""
        totals: Array = self.confusion.sum(axis=1)
        return totals

    @property
    def cases(self) -> int:
        return int(self.confusion.sum())

    @property
    def accuracy(self) -> Share:
        """How often the true hypothesis led alone."""
        return Share(int(np.trace(self.confusion)), self.cases)

    @property
    def brier_without_evidence(self) -> float:
        """Of giving every case the shares that the hypotheses have in this table."""
        return brier_of_shares(self.true / self.cases)

    def as_leader(self, state: int) -> TwoByTwo:
        """A case is positive where this hypothesis leads."""
        hits = int(self.confusion[state, state])
        led, true = int(self.confusion[:, state].sum()), int(self.true[state])
        return TwoByTwo(hits, led - hits, true - hits, self.cases - led - true + hits)

    def to_dict(self) -> dict[str, Any]:
        names = self.names
        return {
            "cases": self.cases,
            "unreadable_truths": self.unreadable_truths,
            "of": "likelihoods" if self.case.priors == "none" else "probabilities",
            **_keyed("auc", self.auc),
            "brier": self.brier,
            "brier_without_evidence": None if self.brier is None else self.brier_without_evidence,
            **_keyed("accuracy", self.accuracy.estimate),
            "confusion": {
                truth: dict(zip(names, row, strict=True))
                for truth, row in zip(names, self.confusion[:, :-1].tolist(), strict=True)
            },
            "ties": dict(zip(names, self.confusion[:, -1].tolist(), strict=True)),
            "hypotheses": {names[each.state]: self._hypothesis(each) for each in self.hypotheses},
            "standards": {
                each.standard.text: {
                    "test_for": [names[state] for state in each.target],
                    "positive_if": "met" if each.standard.is_above else "not met",
                    **_two_by_two(each.cells),
                }
                for each in self.standards
            },
            "comparisons": [self._comparison(each) for each in self.comparisons],
        }

    def _hypothesis(self, figures: HypothesisFigures) -> dict[str, Any]:
        line, benefit = figures.line or CalibrationLine(None, None, 0), figures.benefit
        return {
            **_keyed("auc", figures.auc),
            **_two_by_two(self.as_leader(figures.state)),
            **_keyed("calibration_slope", line.slope),
            **_keyed("calibration_intercept", line.intercept),
            "certain_and_wrong": line.certain_and_wrong if figures.line else None,
            "decision_curve": benefit and {key: each.tolist() for key, each in benefit._asdict().items()},
        }

    def _comparison(self, comparison: ScoreComparison) -> dict[str, Any]:
        model, score, difference, p_value = comparison.areas or (None, None, None, None)
        return {
            "column": comparison.column,
            "hypothesis": self.names[comparison.hypothesis],
            "cases": comparison.cases,
            "unreadable": comparison.unreadable,
            "direction": "lower" if comparison.is_reversed else "higher",
            **_keyed("model_auc", model),
            **_keyed("auc", score),
            **_keyed("difference", difference),
            "p_value": p_value,
        }


def _keyed(key: str, estimate: Estimate | None) -> dict[str, Any]:
    value, interval = estimate or (None, None)
    return {key: value, f"{key}_interval": interval and list(interval)}


def _two_by_two(cells: TwoByTwo) -> dict[str, Any]:
    return {
        **cells._asdict(),
        **_keyed("sensitivity", cells.sensitivity.estimate),
        **_keyed("specificity", cells.specificity.estimate),
        **_keyed("ppv", cells.positive_predictive_value.estimate),
        **_keyed("npv", cells.negative_predictive_value.estimate),
    }
