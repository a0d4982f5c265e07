"""The whole audit, from its parts."""

from cascade.audit.bounds import bounds
from cascade.audit.dependence import Dependence
from cascade.audit.intervals import uncertainty
from cascade.audit.leave_one_out import omissions, without_each_source
from cascade.audit.moments import Position, position
from cascade.audit.result import Audit
from cascade.audit.sampling import MOST_DRAWS, Sampling
from cascade.audit.sensitivity import sensitivities
from cascade.audit.value_of_information import worth
from cascade.audit.versions import opinion
from cascade.diagnostics.messages import CallError
from cascade.inference.evaluation import Evaluation

# For each hypothesis, the reverse pass holds every table of the plan twice over.
MOST_CELLS_IN_REVERSE = 25_000_000


def audit(evaluation: Evaluation, sampling: Sampling) -> Audit:
    """Raises CaseError if a draw makes a number invalid, or a version is impossible."""
    if not (0 <= sampling.draws <= MOST_DRAWS and sampling.seed >= 0):
        raise CallError(f"draws must be from 0 to {MOST_DRAWS:,}, and the seed 0 or more")
    case, dependence = evaluation.case, Dependence(evaluation)
    drawn = uncertainty(dependence, *sampling)
    is_whole = dependence.variants.cells * len(case.hypotheses) <= MOST_CELLS_IN_REVERSE
    without = omissions(evaluation, dependence.reverse) if is_whole else ()
    inputs = sensitivities(dependence) if is_whole else ()
    slopes = {each.number: each.slope for each in inputs if each.slope}

    def at(label: str, step: int) -> Position:
        averaged = drawn.averaged.get(step) if drawn else None
        return position(evaluation, label, step, averaged.belief if averaged else None)

    return Audit(
        evaluation=evaluation,
        sampling=sampling,
        is_whole=is_whole,
        without=without,
        without_sources=without_each_source(evaluation, without) if is_whole else (),
        inputs=inputs,
        uncertainty=drawn,
        bounds=bounds(dependence, slopes) if is_whole else None,
        questions=tuple(worth(evaluation, question) for question in case.questions),
        moments=tuple(at(*moment) for moment in case.moments),
        decision=at("", len(case.evidence)),
        versions=tuple(
            opinion(dependence.variants, evaluation.final, each, sampling.seed) for each in case.versions
        ),
    )
