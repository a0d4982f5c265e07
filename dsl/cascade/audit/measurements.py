"""A finding that is not yet measured, as a question with many answers."""

from collections.abc import Sequence

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.importance import lattice
from cascade.inference.outcomes import normalised
from cascade.inference.terms import open_measurement
from cascade.inference.variants import Measurements, Variants
from cascade.model.case import Case
from cascade.model.count_densities import CountFamily
from cascade.model.declarations import Finding
from cascade.model.densities import ContinuousFamily
from cascade.model.quantities import Density, uncertain_inputs_of

# For each distribution. With fewer than the least, the expected information would be off by several percent.
MOST_POINTS, FEWEST_POINTS = 1000, 12
# Points times situations. Several arrays of this size are held at once.
MOST_CELLS = 5_000_000
# Where a distribution's arguments are uncertain, points are placed for this many values of them.
PLACEMENTS = 16

Arguments = Sequence[Sequence[Array]]


def possible_values(case: Case, finding: Finding, situations: int = 1) -> tuple[Array, Array] | None:
    """Points as (dimension, point), and the logarithm of the room that each stands for. None if too many."""
    densities = finding.densities
    arguments = _arguments(case, densities)
    placements = len(arguments[0][0])
    components = placements * len(densities)
    count = min(MOST_POINTS // placements, MOST_CELLS // (max(situations, components) * components))
    if count * placements < FEWEST_POINTS or not count:
        return None
    return (_counts if finding.is_count else _placed_points)(densities, arguments, count, placements)


def _arguments(case: Case, densities: Sequence[Density]) -> Arguments:
    """Each as (placement, 1), so that points run along the last axis."""
    inputs = uncertain_inputs_of(densities)
    shares = lattice(len(inputs), PLACEMENTS)
    values = {
        number: case.distribution_of(number).quantiles(own)
        for number, own in zip(inputs, shares, strict=True)
    }
    placed = Variants(case, PLACEMENTS if inputs else 1, values)
    return [
        [np.broadcast_to(placed.value(each), placed.count)[:, None] for each in density.arguments]
        for density in densities
    ]


def answered_joint(compiled: CompiledCase, finding: Finding, inquiry: Inquiry, joint: Array) -> Array | None:
    """`joint`, as (hypothesis, situation), split among points that the measurement could take. None if too many."""
    case, densities = compiled.case, finding.densities
    if (placed := possible_values(case, finding, joint.size)) is None:
        return None
    points, log_weights = placed
    if uncertain_inputs_of(densities):
        measured = Variants(
            case, len(log_weights), measurements={1: Measurements(points, np.zeros(len(log_weights)))}
        )
        with_measurement = inquiry._replace(extra=(open_measurement(finding),))
        weights = compiled.joint(with_measurement, measured).reshape(*joint.shape, -1)
    else:
        by_row = _log_densities(densities, _arguments(case, densities), points)[:, 0]
        weights = by_row[_rows_by_situation(compiled, finding, inquiry)]
    weights = np.where(np.isfinite(log_weights), weights + log_weights, -np.inf)
    split: Array = joint[..., None] + normalised(weights, 2)
    return np.nan_to_num(split, nan=-np.inf, neginf=-np.inf)


def _placed_points(
    densities: Sequence[Density], arguments: Arguments, count: int, placements: int
) -> tuple[Array, Array]:
    """Points, and the logarithm of the room that each stands for.

    Each distribution has a rule of its own, and a point's weight is divided by the sum of their densities there:
    multiple importance sampling, with the balance heuristic.
    """
    families = [each.family for each in densities if isinstance(each.family, ContinuousFamily)]
    # The placements are dealt the points of one fine rule, so that no two of them repeat each other.
    scores, log_weights = families[0].scores(count * placements)
    scores = scores.reshape(len(scores), -1, placements).swapaxes(1, 2)
    log_weights = np.tile(log_weights.reshape(-1, placements).T.ravel(), len(densities))
    placed = [family.at_scores(own, scores) for family, own in zip(families, arguments, strict=True)]
    points = np.concatenate([each.reshape(len(scores), -1) for each in placed], axis=1)
    is_finite = np.isfinite(points).all(axis=0)
    points, log_weights = points[:, is_finite], log_weights[is_finite]
    return points, log_weights - LOGARITHMS.total(_log_densities(densities, arguments, points), (0, 1))


def _counts(
    densities: Sequence[Density], arguments: Arguments, count: int, placements: int
) -> tuple[Array, Array]:
    """Every count that has any weight. Where those are too many, each point stands for those around it."""
    families = [each.family for each in densities if isinstance(each.family, CountFamily)]
    reaches = [family.likely_counts(own) for family, own in zip(families, arguments, strict=True)]
    points = np.unique(np.round([np.linspace(low, high, count * placements) for low, high in reaches]))
    gaps = np.diff(points, prepend=points[0] - 1, append=points[-1] + 1)
    widest = max(1, max(high - low for low, high in reaches) / (count * placements - 1))
    gaps = np.minimum(gaps, np.ceil(widest))  # between two distributions that lie apart there is no weight
    return points[None], np.log((gaps[:-1] + gaps[1:]) / 2)


def _log_densities(densities: Sequence[Density], arguments: Arguments, points: Array) -> Array:
    """As (distribution, placement, point)."""
    logs = [
        each.family.log_density("", own, list(points)) for each, own in zip(densities, arguments, strict=True)
    ]
    return np.asarray(np.nan_to_num(logs, nan=-np.inf, neginf=-np.inf))


def _rows_by_situation(compiled: CompiledCase, finding: Finding, inquiry: Inquiry) -> Array:
    case = compiled.case
    axes = (case.compared, *inquiry.over)
    grid = np.indices([case.sizes[each] for each in axes]).reshape(len(axes), len(case.hypotheses), -1)
    combinations = case.combination_of(finding.rows.parents, dict(zip(axes, grid, strict=True)))
    rows: Array = np.array(finding.rows.choice)[combinations + np.zeros_like(grid[0])]
    return rows
