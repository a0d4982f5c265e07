"""The whole audit, from its parts."""

from cascade.audit.bounds import bounds
from cascade.audit.dependence import Dependence
from cascade.audit.intervals import intervals
from cascade.audit.leave_one_out import omissions, without_each_source
from cascade.audit.moments import position
from cascade.audit.result import Audit
from cascade.audit.sampling import MOST_DRAWS, Sampling
from cascade.audit.sensitivity import sensitivities
from cascade.audit.value_of_information import worth
from cascade.audit.versions import version_result
from cascade.diagnostics.messages import CallError
from cascade.inference.evaluation import Evaluation

# For each hypothesis, the reverse pass holds every table of the plan twice over.
MOST_CELLS_IN_REVERSE = 25_000_000


def audit(evaluation: Evaluation, sampling: Sampling) -> Audit:
    """Raises CaseError if a version is impossible."""
    if not (0 <= sampling.draws <= MOST_DRAWS and sampling.seed >= 0):
        raise CallError(f"draws must be from 0 to {MOST_DRAWS:,}, and the seed 0 or more")
    case, dependence = evaluation.case, Dependence(evaluation)
    is_whole = dependence.has_every_slope and dependence.cells * len(case.hypotheses) <= MOST_CELLS_IN_REVERSE
    without = omissions(evaluation, dependence.gradients) if is_whole else ()
    inputs = sensitivities(dependence) if is_whole else ()
    slopes = {each.number: each.slope for each in inputs if each.slope}

    return Audit(
        evaluation=evaluation,
        sampling=sampling,
        is_whole=is_whole,
        pairs=dependence.pairs,
        without=without,
        without_sources=without_each_source(evaluation, without) if is_whole else (),
        inputs=inputs,
        uncertainty=intervals(dependence, sampling, with_slopes=is_whole),
        all_bounds=bounds(dependence, slopes) if is_whole else {},
        questions=tuple(worth(evaluation, question) for question in case.questions if not case.asks),
        moments=tuple(position(evaluation, *moment) for moment in case.moments),
        decision=position(evaluation, "", len(case.evidence)),
        versions=tuple(
            version_result(evaluation, each, dependence.pairs, sampling.seed) for each in case.versions
        ),
        contrasts=tuple(audit(each, sampling) for each in evaluation.contrasts),
    )
