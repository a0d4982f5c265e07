"""One reverse pass over a network: the slope of its result in every cell, with the evidence and before it."""

from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.engine.contraction import Factor, backward, forward, products_without_each
from cascade.inference.network import Network
from cascade.inference.terms import Term


class Reverse(NamedTuple):
    """In natural logarithms. `starts` says where each term's cells begin, and where the last end."""

    terms: list[Term]
    starts: Array
    cells: Array
    result: Array  # for each hypothesis
    slopes: Array  # as (cell, hypothesis)
    slopes_before: Array  # the same, with all the evidence left out


def reverse(network: Network) -> Reverse:
    """The columns are each hypothesis with the evidence, and then each without it."""
    folding, plan, count = network.folding, network.plan, len(network.case.hypotheses)
    stacks = []
    for bundle, values in zip(folding.bundles, network.point_values, strict=True):
        always = np.array([not term.step for term in bundle.terms]).reshape(
            *bundle.shape[:2], *[1] * (values.ndim - 2)
        )
        stacks.append(np.concatenate([values, np.where(always, values, 0)], axis=-1))
    inputs = folding.by_group([LOGARITHMS.product(stack) for stack in stacks])
    tables = forward(plan, list(map(Factor, inputs)), LOGARITHMS, keep_all=True)

    one_each = np.tile(np.where(np.eye(count, dtype=bool), 0.0, -np.inf), 2)
    widened = [Factor(table.values.repeat(count, axis=-1)) for table in tables]
    of_groups = backward(plan, widened, one_each, range(plan.inputs), LOGARITHMS)
    slopes = np.concatenate(
        [
            bundle.as_written(
                products_without_each(stack, LOGARITHMS).repeat(count, axis=-1)
                + np.array([of_groups[member] for member in bundle.members])
            )
            for bundle, stack in zip(folding.bundles, stacks, strict=True)
        ]
    )
    terms = [term for bundle in folding.bundles for term in bundle.terms]
    cells = [
        bundle.as_written(values)[:, 0]
        for bundle, values in zip(folding.bundles, network.point_values, strict=True)
    ]
    starts = np.cumsum([0, *[len(term.cells) for term in terms]])
    return Reverse(
        terms, starts, np.concatenate(cells), tables[-1].values[:, 0], slopes[:, :count], slopes[:, count:]
    )
