"""The audit's result. Its parts are not imported here, so that naming this type costs nothing."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from cascade.audit.pairs import FIRST_PAIR, in_file_order, ranking, span_for
from cascade.audit.sampling import Sampling
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import SCHEMA, Belief, Pair, json_log

if TYPE_CHECKING:
    from cascade.audit.extremes import Bounds
    from cascade.audit.intervals import Uncertainty
    from cascade.audit.leave_one_out import Omission
    from cascade.audit.moments import Position
    from cascade.audit.sensitivity import Sensitivity
    from cascade.audit.value_of_information import Worth
    from cascade.audit.versions import VersionResult


@dataclass(frozen=True)
class Audit:
    """`uncertainty` and `bounds` are None if nothing that is in use is uncertain; `uncertainty` also with no draws.

    If not `is_whole`, the model is too large for the omissions, the inputs and the bounds, and they are empty.
    """

    evaluation: Evaluation = field(repr=False, compare=False)
    sampling: Sampling
    is_whole: bool
    pairs: tuple[Pair, ...] = field(repr=False)  # whose ratios have swings, bounds and parts
    without: tuple[Omission, ...] = field(repr=False)
    without_sources: tuple[Belief, ...] = field(repr=False)
    inputs: tuple[Sensitivity, ...] = field(repr=False)
    uncertainty: Uncertainty | None
    all_bounds: Mapping[Pair, Bounds] = field(repr=False)
    questions: tuple[Worth, ...] = field(repr=False)
    moments: tuple[Position, ...] = field(repr=False)
    decision: Position = field(repr=False)
    versions: tuple[VersionResult, ...] = field(repr=False)
    contrasts: tuple[Audit, ...] = field(repr=False)

    @property
    def bounds(self) -> Bounds | None:
        return self.bounds_for(FIRST_PAIR)

    def bounds_for(self, pair: Pair) -> Bounds | None:
        if not (found := self.all_bounds.get(in_file_order(pair))):
            return None
        low, high = span_for(pair, found.low, found.high)
        return found._replace(low=low, high=high)

    def _pair_to_dict(self, pair: Pair) -> dict[str, Any]:
        first, other = (self.evaluation.hypotheses[each] for each in pair)
        limits, interval = self.bounds_for(pair), self.uncertainty and self.uncertainty.between(pair)
        return self.evaluation.final.between(pair).to_dict() | {
            "for": first,
            "against": other,
            "interval": interval and list(map(json_log, interval)),
            "bounds": limits and limits.to_dict(),
        }

    def to_dict(self) -> dict[str, Any]:
        case, drawn, first = self.evaluation.case, self.uncertainty, self.evaluation.ratios[0]
        final = self.evaluation.final.to_dict()
        intervals = drawn and [ends and list(map(json_log, ends)) for ends in drawn.ratios]
        posteriors = sampling = None
        if drawn and drawn.posterior:
            chances = [ends and list(map(math.exp, ends)) for ends in drawn.posterior]
            posteriors = dict(zip(self.evaluation.hypotheses, chances, strict=True))
        if drawn:
            errors = {
                "interval_error": drawn.interval_error,
                "averaged_error": json_log(first.error),
                "rough": drawn.is_rough,
            }
            sampling = self.sampling._asdict() | errors
        return {
            "schema": SCHEMA,
            "whole": self.is_whole,
            "ratios": final["ratios"],
            "posterior": final["posterior"],
            "ranking": [self.evaluation.hypotheses[each] for each in ranking(self.evaluation.final)],
            "pairs": list(map(self._pair_to_dict, self.pairs)),
            "without": [each.to_dict() for each in self.without],
            "without_sources": [each.to_dict() for each in self.without_sources],
            "inputs": [each.to_dict() for each in self.inputs],
            "interval": intervals and intervals[0],
            "averaged": json_log(first.log10) if case.is_uncertain else None,
            "learnt": [each.to_dict() for each in self.evaluation.learnt],
            "bounds": self.bounds and self.bounds.to_dict(),
            "intervals": intervals,
            "posterior_intervals": posteriors,
            "sampling": sampling,
            "questions": [each.to_dict() for each in self.questions],
            "moments": [each.to_dict(case) for each in self.moments],
            "decision": self.decision.to_dict(case),
            "versions": [each.to_dict(self.pairs) for each in self.versions],
            "contrasts": [each.evaluation.as_contrast() | each.to_dict() for each in self.contrasts],
        }
