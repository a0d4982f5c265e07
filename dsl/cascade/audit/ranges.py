"""Uncertain numbers: their stated ranges, their means, and seeded draws."""

from collections.abc import Sequence
from functools import cache
from statistics import NormalDist

import numpy as np

from cascade.diagnostics.messages import fault
from cascade.engine.arithmetic import Array
from cascade.inference.variants import as_float
from cascade.model.case import Case
from cascade.model.quantities import Counts, Interval, Limits, Number

PERT_SHAPE = 4
TAIL = 0.025
_Z95 = NormalDist().inv_cdf(1 - TAIL)


def _ends(number: Number) -> tuple[float, float, float]:
    assert isinstance(number.uncertainty, Limits | Interval)
    exact = number.uncertainty.low, number.value, number.uncertainty.high
    low, estimate, high = floats = [as_float(each) for each in exact]
    if any(each and not 1e-300 < abs(rounded) < 1e300 for each, rounded in zip(exact, floats, strict=True)):
        raise fault(
            number.span, "this is too large or too small to be drawn", "keep limits within 1e-300 to 1e300"
        )
    return low, estimate, high


def _beta_shapes(counts: Counts) -> tuple[float, float]:
    return counts.seen + 0.5, counts.total - counts.seen + (counts.states - 1) / 2


def _along_interval(case: Case, number: Number, scores: Array) -> Array:
    """Two half-normals that meet at the estimate and pass through the limits, at these standard scores."""
    assert isinstance(number.uncertainty, Interval)
    ends = np.array(_ends(number))
    is_probability, is_positive = number in case.probability_inputs, ends[0] > 0
    with np.errstate(all="ignore"):
        low, centre, high = (
            np.log(ends) - np.log1p(-ends) if is_probability else np.log(ends) if is_positive else ends
        )
        reach = NormalDist().inv_cdf(min(0.5 + float(number.uncertainty.confidence) / 2, 1 - 1e-16))
        drawn: Array = centre + scores * np.where(scores < 0, centre - low, high - centre) / reach
        return 1 / (1 + np.exp(-drawn)) if is_probability else np.exp(drawn) if is_positive else drawn


@cache
def _counted_range(counts: Counts) -> tuple[float, float]:
    from scipy.special import betaincinv

    low, high = betaincinv(*_beta_shapes(counts), [TAIL, 1 - TAIL])
    return float(low), float(high)


def stated_range(case: Case, number: Number) -> tuple[float, float] | None:
    """Hard limits as they are; 95% limits for counts and intervals."""
    spread = number.uncertainty
    if isinstance(spread, Counts):
        return _counted_range(spread)
    if isinstance(spread, Interval) and spread.confidence * 100 != 95:
        low, high = _along_interval(case, number, np.array([-_Z95, _Z95])).tolist()
        return low, high
    return _ends(number)[::2] if spread else None


DEFAULT_RANGE = (
    "Where the file states no range, a probability has its odds halved and doubled (one of exactly 0 or 1 moves by "
    "0.01), a ratio, weight or other positive parameter is halved and doubled, and anything else moves by a tenth."
)


@np.errstate(all="ignore")
def default_ranges(case: Case, numbers: Sequence[Number], values: Array) -> Array:
    """As (end, number)."""
    is_probability = np.array([number in case.probability_inputs for number in numbers], dtype=bool)
    is_weight = np.array([number.role.letter != "x" for number in numbers], dtype=bool) & (values > 0)
    sides, factors = np.array([[-1], [1]]), np.array([[0.5], [2]])
    ranges: Array = np.select(
        [is_probability & (values > 0) & (values < 1), is_probability, is_weight],
        [factors * values / (1 + (factors - 1) * values), values + 0.01 * sides, factors * values],
        values + sides * np.where(values, np.abs(values), 1) / 10,
    )
    return ranges


def mean(case: Case, number: Number) -> float:
    if isinstance(number.uncertainty, Limits):
        low, mode, high = _ends(number)
        return (low + PERT_SHAPE * mode + high) / (PERT_SHAPE + 2)
    if isinstance(number.uncertainty, Interval):
        scores, weights = _normal_quadrature()
        return float(_along_interval(case, number, scores) @ weights)
    return as_float(number.value)


@cache
def _normal_quadrature() -> tuple[Array, Array]:
    """Gauss-Legendre on each half, because the two halves meet at an angle."""
    nodes, weights = np.polynomial.legendre.leggauss(96)
    scores = 6 * np.concatenate([nodes - 1, nodes + 1])
    weights = np.tile(weights, 2) * np.exp(-(scores**2) / 2)
    return scores, weights / weights.sum()


def counted_rows(case: Case) -> dict[Number, tuple[Number, ...]]:
    """Each entry of a row of counts, with the whole row."""
    rows = [tuple(entry for entry in row if isinstance(entry, Number)) for row in case.closed_rows]
    return {entry: row for row in rows if isinstance(row[0].uncertainty, Counts) for entry in row}


def draw(
    case: Case, numbers: Sequence[Number], count: int, generator: np.random.Generator
) -> dict[Number, Array]:
    """Each number has one value in a draw, wherever it is used."""
    drawn: dict[Number, Array] = {}
    rows = counted_rows(case)
    for number in numbers:
        spread = number.uncertainty
        if number in drawn:
            continue
        if row := rows.get(number):
            shapes = [
                _beta_shapes(each.uncertainty)[0] for each in row if isinstance(each.uncertainty, Counts)
            ]
            drawn.update(zip(row, generator.dirichlet(shapes, count).T, strict=True))
        elif isinstance(spread, Counts):
            drawn[number] = generator.beta(*_beta_shapes(spread), count)
        elif isinstance(spread, Interval):
            drawn[number] = _along_interval(case, number, generator.standard_normal(count))
        else:
            low, mode, high = _ends(number)
            along = (mode - low) / (high - low) if high > low else 0.5
            shares = generator.beta(1 + PERT_SHAPE * along, 1 + PERT_SHAPE * (1 - along), count)
            drawn[number] = np.minimum(low + (high - low) * shares, high)
    return drawn
