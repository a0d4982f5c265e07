"""Quadrature rules. Each is a hidden variable: its states are the nodes, and its table is their weights."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.model.distributions import Distribution, Points
from cascade.model.gauss import legendre_panels, log_total
from cascade.model.quantities import Number


class Rule(NamedTuple):
    """The scores and the values of some unknowns at each node."""

    scores: Mapping[Number, Array]
    points: Mapping[Number, Points]
    log_weights: Array

    @classmethod
    def of(cls, number: Number, distribution: Distribution, scores: Array, log_weights: Array) -> "Rule":
        return cls({number: scores}, {number: distribution.at(scores)}, log_weights - log_total(log_weights))

    @property
    def size(self) -> int:
        return len(self.log_weights)


def gauss_rule(number: Number, distribution: Distribution, count: int) -> Rule:
    return Rule.of(number, distribution, *distribution.gauss(count))


def panel_rule(number: Number, distribution: Distribution, edges: Array, order: int) -> Rule:
    """Gauss-Legendre between each two `edges`, which are scores."""
    scores, widths = (each.ravel() for each in legendre_panels(edges[:-1], edges[1:], order))
    return Rule.of(number, distribution, scores, np.log(widths) + distribution.log_density(scores))
