"""Uncertain numbers as values that the enumeration can add and multiply, and then average."""

import math
import operator
from collections import Counter
from fractions import Fraction

import numpy as np
from scipy import integrate, optimize, special, stats


class Polynomial:
    """In counts. A monomial is a sorted tuple of (name, seen, trials), one for each factor."""

    def __init__(self, terms):
        self.terms = {monomial: each for monomial, each in terms.items() if each}

    @classmethod
    def of_counts(cls, name, seen, trials):
        return cls({((name, seen, trials),): Fraction(1)})

    def __bool__(self):
        return bool(self.terms)

    def __add__(self, other):
        total = Counter(self.terms)
        total.update(_terms(other))
        return Polynomial(total)

    def __mul__(self, other):
        product = Counter()
        for first, a in self.terms.items():
            for second, b in _terms(other).items():
                product[tuple(sorted(first + second))] += a * b
        return Polynomial(product)

    def __rsub__(self, other):
        return self * -1 + other

    def __pow__(self, exponent):
        return math.prod([self] * exponent)

    def __truediv__(self, other):
        return self * (1 / Fraction(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def mean(self):
        """With Jeffreys's prior, E[xᵏ] is the product of (seen + ½ + j)/(trials + 1 + j) for j below k."""
        total = Fraction(0)
        for monomial, part in self.terms.items():
            for (_, seen, trials), power in Counter(monomial).items():
                part *= math.prod(Fraction(2 * (seen + j) + 1, 2 * (trials + 1 + j)) for j in range(power))
            total += part
        return total


def _terms(value):
    return value.terms if isinstance(value, Polynomial) else {(): value}


def _on_a_grid(operation):
    def applied(self, other):
        return OnAGrid(
            operation(self.values, other.values if isinstance(other, OnAGrid) else float(other)), self.weights
        )

    return applied


class OnAGrid:
    """A function of two numbers, at the points of a fixed product rule."""

    def __init__(self, values, weights):
        self.values, self.weights = values, weights

    def __bool__(self):
        return bool(self.values.any())

    __add__ = __radd__ = _on_a_grid(operator.add)
    __mul__ = __rmul__ = _on_a_grid(operator.mul)
    __rsub__ = _on_a_grid(lambda own, other: other - own)
    __truediv__ = _on_a_grid(operator.truediv)
    __pow__ = _on_a_grid(operator.pow)

    def mean(self):
        return Fraction(float((self.values * self.weights).sum()))


def mean_of(value):
    return value.mean() if isinstance(value, Polynomial | OnAGrid) else value


def limits_rule(estimate, low, high, count=40):
    """A Beta between the limits whose shapes add up to 6, and whose mean is the estimate."""
    alpha = 6 * (estimate - low) / (high - low)
    nodes, weights = special.roots_jacobi(count, 6 - alpha - 1, alpha - 1)
    return low + (high - low) * (nodes + 1) / 2, weights / weights.sum()


def half_normals(estimate, low, high, to_scale=special.logit, from_scale=special.expit):
    """The value at a standard score: two half-normals through the 95% limits, whose mean is the estimate."""
    first, last = to_scale(low), to_scale(high)

    def at(scores, median):
        return from_scale(
            median + scores * np.where(scores < 0, median - first, last - median) / stats.norm.ppf(0.975)
        )

    def miss(median):
        halves = (
            integrate.quad(lambda z: at(z, median) * stats.norm.pdf(z), *ends)[0]
            for ends in ((-12, 0), (0, 12))
        )
        return sum(halves) - estimate

    median = optimize.brentq(miss, first + 0.1 * (last - first), last - 0.1 * (last - first), xtol=1e-14)
    return lambda scores: at(scores, median)


def interval_rule(estimate, low, high, count=30):
    nodes, weights = special.roots_legendre(count)
    scores = 4 * np.concatenate([nodes - 1, nodes + 1])
    weights = np.tile(weights, 2) * stats.norm.pdf(scores)
    return half_normals(estimate, low, high)(scores), weights / weights.sum()
