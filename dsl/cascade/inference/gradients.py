"""One reverse pass over a network: the slope of its result in every cell, with the evidence and before it."""

from collections.abc import Sequence
from math import prod
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.engine.contraction import Factor, backward, forward, products_without_each
from cascade.inference.network import Network
from cascade.inference.terms import Term
from cascade.inference.valuations import InLogarithms
from cascade.inference.variants import Variants


class Gradients(NamedTuple):
    """In natural logarithms, as (cell, hypothesis), with the unknowns integrated out.

    `starts` says where each term's cells begin, and where the last end.
    """

    terms: Sequence[Term]
    starts: Array
    result: Array  # for each hypothesis
    slopes: Array
    parts: Array  # what each cell makes of the result: its slope times itself
    parts_alone: Array  # the same, with all other evidence left out

    def by_item(self, logs: Array) -> Array:
        """Adds up over the cells of each item of evidence, as (hypothesis, item). Of several terms it takes one."""
        steps = np.array([term.step for term in self.terms])
        sums: Array = np.logaddexp.reduceat(logs, self.starts[:-1])
        items, firsts = np.unique(steps, return_index=True)
        return sums[firsts[items > 0]].T


def gradients_of(network: Network, wholes: Sequence[Term]) -> Gradients:
    """The columns of the pass are each hypothesis with the evidence, and then each without it."""
    folding, plan, count = network.folding, network.plan, len(network.case.hypotheses)
    valuation = InLogarithms(Variants(network.case), network.rules)
    bundled = [bundle.values(valuation) for bundle in folding.bundles]
    stacks = []
    for bundle, values in zip(folding.bundles, bundled, strict=True):
        always = np.array([not term.step for term in bundle.terms])
        always = always.reshape(*bundle.shape[:2], *[1] * (values.ndim - 2))
        stacks.append(np.concatenate([values, np.where(always, values, 0)], axis=-1))
    inputs = folding.by_group([LOGARITHMS.product(stack) for stack in stacks])
    tables = forward(plan, list(map(Factor, inputs)), LOGARITHMS, keep_all=True)
    one_each = np.tile(np.where(np.eye(count, dtype=bool), 0.0, -np.inf), 2)
    widened = [Factor(table.values.repeat(count, axis=-1)) for table in tables]
    of_groups = backward(plan, widened, one_each, range(plan.inputs), LOGARITHMS)

    slopes_by_bundle, cells_by_bundle = [], []
    for bundle, values, stack in zip(folding.bundles, bundled, stacks, strict=True):
        # A cell's slope is its group's, times the group's other terms.
        others = products_without_each(stack, LOGARITHMS).repeat(count, axis=-1)
        of_members = np.array([of_groups[member] for member in bundle.members])
        slopes_by_bundle.append(bundle.as_written(others + of_members))
        cells_by_bundle.append(bundle.as_written(values))
    slopes = np.concatenate(slopes_by_bundle)
    parts = slopes + np.concatenate(cells_by_bundle)
    terms: Sequence[Term] = [term for bundle in folding.bundles for term in bundle.terms]
    slopes = slopes[:, :count]
    if network.rules:
        slopes, parts = (_of_wholes(network, terms, wholes, each) for each in (slopes, parts))
        terms = wholes
    starts = np.cumsum([0, *[len(term.cells) for term in terms]])
    return Gradients(terms, starts, tables[-1].values[:, 0], slopes, parts[:, :count], parts[:, count:])


def _of_wholes(network: Network, pieces: Sequence[Term], wholes: Sequence[Term], logs: Array) -> Array:
    """Adds up over the nodes, and takes each cell from the piece that owns it, where the other pieces are 1."""
    starts = dict(
        zip(map(id, wholes), np.cumsum([0, *[len(term.cells) for term in wholes]]).tolist(), strict=False)
    )
    found = np.empty((sum(len(term.cells) for term in wholes), logs.shape[1]))
    end = 0
    for term in pieces:
        start, end = end, end + prod(network.sizes[variable] for variable in term.scope)
        whole, owns = (term.piece.whole, term.piece.owns) if term.piece else (term, range(len(term.cells)))
        if id(whole) in starts:
            by_cell = logs[start:end].reshape(len(term.cells), -1, logs.shape[1])[list(owns)]
            found[starts[id(whole)] + np.array(owns)] = LOGARITHMS.total(by_cell, 1)
    return found
