"""Each assessor's responses, set beside a benchmark for the same case and step."""

from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.decisions.judgments import accuracy_ratio
from cascade.engine.arithmetic import Array
from cascade.tables.study.responses import LIKELIHOOD, POSTERIOR, Responses

# The paper's assessors could answer from 0.01 to 0.99. A table that goes further has a longer scale.
SCALE_ENDS = 0.01, 0.99


class Matches(NamedTuple):
    """Positions among the responses."""

    own: Array
    benchmark: Array


class Agreement(NamedTuple):
    """Likelihoods as judged, and as the reference gives them: one pair for each response and hypothesis."""

    judged: Array
    reference: Array

    @property
    def correlation(self) -> float | None:
        if len(self.judged) < 3 or not (np.ptp(self.judged) and np.ptp(self.reference)):
            return None
        return float(
            np.corrcoef(self.judged / self.judged.max(), self.reference / self.reference.max())[0, 1]
        )


class Feedback(NamedTuple):
    assessor: str
    accuracy_ratio: float | None  # of the direct posteriors, against the processor
    correlation: float | None  # of the likelihoods, with the reference's


def _matches(responses: Responses, kind: int) -> Matches:
    """The benchmark is the reference's likelihood or, in a table without one, the same assessor's."""
    runs = responses.runs
    keys = {
        "case": responses.cases.codes[runs],
        "truth": responses.truths.codes[runs],
        "step": responses.steps,
    }
    if responses.reference is None:
        keys["assessor"] = responses.assessors.codes[runs]
    frame = pl.DataFrame(keys).with_row_index()
    is_reference, kinds = responses.is_reference[runs], responses.kinds[runs]
    benchmarks = frame.filter((kinds == LIKELIHOOD) & (is_reference | (responses.reference is None)))
    joined = frame.filter((kinds == kind) & ~is_reference).join(
        benchmarks, on=list(keys), maintain_order="left"
    )
    return Matches(*(joined[name].to_numpy().astype(np.int64) for name in ("index", "index_right")))


def _agreement(responses: Responses, matches: Matches) -> Agreement:
    return Agreement(*(responses.values[positions].ravel() for positions in matches))


def _without_scale_ends(responses: Responses, log_posteriors: Array) -> Array:
    """nan where a direct opinion is at an end of the scale: it may stand for anything beyond."""
    is_direct = responses.kinds[responses.runs] == POSTERIOR
    if not is_direct.any():
        return log_posteriors
    values = responses.values[is_direct]
    values = values / 100 if values.max() > 1 else values
    lowest, highest = min(values.min(), SCALE_ENDS[0]), max(values.max(), SCALE_ENDS[1])
    logs = log_posteriors.copy()
    logs[is_direct] = np.where((values <= lowest) | (values >= highest), np.nan, logs[is_direct])
    return logs


def _changes_in_log_odds(responses: Responses, log_posteriors: Array, matches: Matches) -> list[Array]:
    """On the truth against each other hypothesis, since the last matched step or else the priors."""
    runs = responses.runs[matches.own]
    truths = responses.truths.codes[runs][:, None]
    is_first = np.diff(runs, prepend=-1)[:, None] != 0
    prior_odds = responses.log_priors[truths] - responses.log_priors
    changes = []
    for positions in matches:
        logs = log_posteriors[positions]
        with np.errstate(invalid="ignore"):
            odds = np.take_along_axis(logs, truths, axis=1) - logs
            changes.append(odds - np.where(is_first, prior_odds, np.roll(odds, 1, axis=0)))
    return changes


def compare_with_benchmark(responses: Responses, log_posteriors: Array) -> tuple[Agreement, list[Feedback]]:
    """Everyone's agreement with the reference, which is empty without one, and each assessor's own figures."""
    posteriors, likelihoods = _matches(responses, POSTERIOR), _matches(responses, LIKELIHOOD)
    if responses.reference is None:
        likelihoods = Matches(likelihoods.own[:0], likelihoods.own[:0])
    log_posteriors = _without_scale_ends(responses, log_posteriors)
    owners = responses.assessors.codes[responses.runs]

    def by_assessor(matches: Matches) -> list[Matches]:
        # The responses are in order of assessor, and so are the matches.
        edges = owners[matches.own].searchsorted(range(1, len(responses.assessors.names)))
        return list(map(Matches, *(np.split(positions, edges) for positions in matches)))

    people = zip(responses.assessors.names, by_assessor(posteriors), by_assessor(likelihoods), strict=True)
    return _agreement(responses, likelihoods), [
        Feedback(
            name,
            accuracy_ratio(*_changes_in_log_odds(responses, log_posteriors, direct)),
            _agreement(responses, judged).correlation,
        )
        for name, direct, judged in people
    ]
