"""A table of responses -> the paper's measures. Probabilities are fractions of 1."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import Diagnostic
from cascade.engine.arithmetic import Array
from cascade.inference.results import SCHEMA
from cascade.tables.io.in_memory import InMemory
from cascade.tables.io.reading import TableFile
from cascade.tables.io.records import Labels, Records
from cascade.tables.study.comparisons import DUST, Paired, paired_comparison
from cascade.tables.study.feedback import Agreement, Feedback, compare_with_benchmark
from cascade.tables.study.processor import log_posteriors
from cascade.tables.study.responses import COLUMNS, KINDS, LIKELIHOOD, Responses, StudyOptions, read_responses
from cascade.tables.study.variance import Variance, analysis_of_variance

SURE = 0.98
BLOCK = 5


class Performance(NamedTuple):
    """Of some runs, each of which counts alike."""

    runs: int
    mean: float  # posterior on the truth
    correct: int  # runs that end with the truth strictly first
    reached: int  # runs in which it reaches SURE
    median_steps: float | None  # to get there; None unless more than half do


# An entry for each kind of response; None where there is no run.
ByKind = tuple[Performance | None, ...]


@dataclass(frozen=True, eq=False)
class Study:
    """The reference assessor is a yardstick, and is in no figure but its own."""

    path: Path
    digest: str
    responses: Responses
    log_posteriors: Array
    first_steps: int | None
    notes: tuple[str, ...]  # for the terminal alone, since they name columns that are not used
    warnings: tuple[Diagnostic, ...]

    @cached_property
    def on_truth(self) -> Array:
        truths = self.responses.truths.codes[self.responses.runs]
        on_truth: Array = np.exp(self.log_posteriors[np.arange(len(truths)), truths])
        return on_truth

    @cached_property
    def _is_twinned(self) -> Array:
        """For each response: whether the same assessor gave the other kind too, for that case and step."""
        responses, runs = self.responses, self.responses.runs
        keys = [responses.assessors.codes[runs], responses.cases.codes[runs], responses.steps]
        return pl.DataFrame(keys, orient="col").is_duplicated().to_numpy()

    @cached_property
    def _has_twin(self) -> Array:
        """For each run."""
        has_twin: Array = np.bincount(self.responses.runs, self._is_twinned) > 0
        return has_twin

    @cached_property
    def is_scored(self) -> Array:
        """Posteriors rise along a run, so the two runs on one case are averaged over the same steps."""
        is_scored: Array = self._is_twinned | ~self._has_twin[self.responses.runs]
        return is_scored

    def _run_means(self, last_step: float = math.inf) -> Array:
        """nan for a run that starts later."""
        is_counted = self.is_scored & (self.responses.steps <= last_step)
        counts = np.bincount(self.responses.runs, is_counted)
        means: Array = np.bincount(self.responses.runs, self.on_truth * is_counted) / np.where(
            counts, counts, np.nan
        )
        return means

    @cached_property
    def _outcomes(self) -> tuple[Array, Array, Array]:
        """For each run: its mean, whether it ends with the truth first, and the step that reaches SURE."""
        responses = self.responses
        ends = responses.ends
        rivals = (np.exp(self.log_posteriors[ends]) >= self.on_truth[ends, None] - DUST).sum(axis=1) - 1
        sure_at = np.where(self.on_truth >= SURE - DUST, responses.steps, np.inf)
        return self._run_means(), rivals == 0, np.minimum.reduceat(sure_at, responses.starts)

    def _performance(self, runs: Array) -> Performance | None:
        means, correct, steps = (each[runs] for each in self._outcomes)
        if not len(means):
            return None
        median = float(np.median(steps))
        reached = int(np.isfinite(steps).sum())
        return Performance(
            len(means),
            float(means.mean()),
            int(correct.sum()),
            reached,
            median if median < math.inf else None,
        )

    def _by_kind(self, runs: Array) -> ByKind:
        return tuple(
            self._performance(runs[self.responses.kinds[runs] == kind]) for kind in range(len(KINDS))
        )

    @cached_property
    def _participants(self) -> Array:
        return np.flatnonzero(~self.responses.is_reference)

    @cached_property
    def overall(self) -> ByKind:
        return self._by_kind(self._participants)

    @cached_property
    def reference(self) -> Performance | None:
        return self._by_kind(np.flatnonzero(self.responses.is_reference))[LIKELIHOOD]

    @cached_property
    def factors(self) -> dict[str, Labels]:
        """The groups, and the truth, if they vary."""
        every = {**self.responses.groups, "truth": self.responses.truths}
        return {name: labels for name, labels in every.items() if np.ptp(labels.codes[self._participants])}

    def split_by(self, factors: Sequence[Labels]) -> dict[tuple[str, ...], ByKind]:
        """For each combination of levels that occurs."""
        codes = np.column_stack([labels.codes[self._participants] for labels in factors])
        cells, which, counts = np.unique(codes, axis=0, return_inverse=True, return_counts=True)
        members = np.split(self._participants[which.ravel().argsort(kind="stable")], counts.cumsum()[:-1])
        return {
            tuple(labels.names[code] for labels, code in zip(factors, cell, strict=True)): self._by_kind(runs)
            for cell, runs in zip(cells, members, strict=True)
        }

    @cached_property
    def blocks(self) -> dict[str, dict[int, float]]:
        """For each kind, and the reference: the mean in each block of steps, counted from 1."""
        responses = self.responses
        is_reference, kinds = responses.is_reference[responses.runs], responses.kinds[responses.runs]
        chosen = {name: ~is_reference & (kinds == kind) for kind, name in enumerate(KINDS)}
        found = {}
        for name, mask in {**chosen, "reference": is_reference & (kinds == LIKELIHOOD)}.items():
            numbers, which = np.unique((responses.steps[mask] - 1) // BLOCK + 1, return_inverse=True)
            if len(numbers):
                means = np.bincount(which, self.on_truth[mask]) / np.bincount(which)
                found[name] = dict(zip(numbers.tolist(), means.tolist(), strict=True))
        return found

    @cached_property
    def _tested(self) -> tuple[Array, Array]:
        """The runs that the tests use, and their scores."""
        scores = self._run_means(self.first_steps or math.inf)
        runs = self._participants[~np.isnan(scores[self._participants])]
        return runs, scores[runs]

    @cached_property
    def paired(self) -> Paired | None:
        runs, scores = self._tested
        assessors, kinds = self.responses.assessors.codes[runs], self.responses.kinds[runs]
        return paired_comparison(scores, assessors, kinds) if len(runs) else None

    @cached_property
    def variance(self) -> Variance | None:
        runs, scores = self._tested
        factors = {
            "kind": self.responses.kinds,
            **{name: labels.codes for name, labels in self.factors.items()},
        }
        tested = {name: codes[runs] for name, codes in factors.items()}
        return analysis_of_variance(scores, self.responses.assessors.codes[runs], tested)

    @cached_property
    def has_same_cases(self) -> bool:
        """Whether everyone judged each of their cases in both ways, at some of the same steps."""
        return bool(self._has_twin[self._participants].all())

    @cached_property
    def prior_on_truth(self) -> float:
        """Where the mean posterior starts."""
        priors = np.exp(self.responses.log_priors)
        return float(priors[self.responses.truths.codes[self._participants]].mean())

    @cached_property
    def _benchmarked(self) -> tuple[Agreement, list[Feedback]]:
        return compare_with_benchmark(self.responses, self.log_posteriors)

    @property
    def agreement(self) -> Agreement:
        return self._benchmarked[0]

    @cached_property
    def assessors(self) -> list[tuple[Feedback, ByKind]]:
        own = self.split_by([self.responses.assessors])
        return [(each, own[each.assessor,]) for each in self._benchmarked[1] if (each.assessor,) in own]

    def to_dict(self) -> dict[str, Any]:
        def by_kind(performances: ByKind) -> dict[str, Any]:
            return {kind: each and each._asdict() for kind, each in zip(KINDS, performances, strict=True)}

        return {
            "schema": SCHEMA,
            "remarks": list(self.responses.remarks),
            "hypotheses": list(self.responses.truths.names),
            "priors": dict(zip(self.responses.truths.names, map(float, self.responses.priors), strict=True)),
            "priors_given": self.responses.are_priors_given,
            "overall": by_kind(self.overall),
            "reference": self.reference and self.reference._asdict(),
            "groups": {
                name: {level: by_kind(each) for (level,), each in self.split_by([labels]).items()}
                for name, labels in self.factors.items()
            },
            "blocks": self.blocks,
            "correlation": self.agreement.correlation,
            "paired": self.paired and self.paired._asdict(),
            "variance": [self.variance.to_dict()] if self.variance else [],
            "assessors": [feedback._asdict() | by_kind(own) for feedback, own in self.assessors],
            "warnings": [warning.to_dict() for warning in self.warnings],
        }


def study(
    table: Path | InMemory, options: StudyOptions, *, encoding: str = "", sheet: str = "", decimal: str = ""
) -> Study:
    """Raises CaseError for a table that cannot be read, or whose likelihoods rule out every hypothesis."""
    records = Records(TableFile(table, COLUMNS, encoding=encoding, sheet=sheet, decimal=decimal))
    responses = read_responses(records, options)
    logs = log_posteriors(responses)
    if len(impossible := responses.rows[np.isnan(logs).any(axis=1)]):
        raise records.fault(
            "with this response, the assessor's likelihoods for this case have ruled out every hypothesis",
            "a likelihood of 0 can never be taken back; the paper allows only 0.01 to 0.99",
            records.table.find("step"),
            int(impossible[0]),
        )
    return Study(
        records.table.path,
        records.table.digest,
        responses,
        logs,
        options.first_steps,
        tuple(records.notes),
        tuple(records.warnings),
    )
