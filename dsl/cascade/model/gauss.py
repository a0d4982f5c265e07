"""Gauss quadrature with its weights in logarithms. numpy has only the classical rules, and those underflow."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def log_total(logs: Array) -> float:
    peak = float(logs.max())
    return peak + math.log(np.exp(logs - peak).sum()) if math.isfinite(peak) else peak


def gauss_rule(diagonal: Array, beside: Array) -> tuple[Array, Array]:
    """Nodes and log weights from a Jacobi matrix, by Golub and Welsch (1969).

    An eigenvector loses a weight below 1e-32, so the weights come from Christoffel's function instead.
    """
    nodes = np.linalg.eigvalsh(np.diag(diagonal) + np.diag(beside, -1))
    previous, current, log_sums = np.zeros_like(nodes), np.ones_like(nodes), np.zeros_like(nodes)
    # The orthonormal polynomials at the nodes, rescaled at each step so that their squares add up to 1.
    for centre, before, after in zip(diagonal, [0, *beside], beside, strict=False):
        following = ((nodes - centre) * current - before * previous) / after
        size = np.hypot(1, following)
        previous, current = current / size, following / size
        log_sums += 2 * np.log(size)
    return nodes, -log_sums - log_total(-log_sums)


def recurrence_of(points: Array, log_weights: Array, count: int) -> tuple[Array, Array]:
    """The Jacobi matrix of a discrete distribution, by Stieltjes's procedure."""
    previous, current = np.zeros_like(points), np.exp(log_weights / 2)
    diagonal, beside = [], [0.0]
    for _ in range(count):
        diagonal.append(points * current @ current)
        following = (points - diagonal[-1]) * current - beside[-1] * previous
        beside.append(math.sqrt(following @ following))
        previous, current = current, following / beside[-1]
    return np.array(diagonal), np.array(beside[1:-1])


@cache
def _legendre(order: int) -> tuple[Array, Array]:
    nodes, weights = np.polynomial.legendre.leggauss(order)
    return (nodes + 1) / 2, weights / 2


def legendre_panels(starts: Array, ends: Array, order: int) -> tuple[Array, Array]:
    """Gauss-Legendre nodes and weights, as (panel, node)."""
    nodes, weights = _legendre(order)
    widths = (ends - starts)[:, None]
    return starts[:, None] + widths * nodes, widths * weights
