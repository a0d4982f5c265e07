"""How many more sources like the one asked would meet a standard.

They are independent of it given a situation: the states of all that its answer depends on.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from cascade.decisions.standards import ON_THE_EDGE, margin
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.model.case import Standard

MOST_WITNESSES_TRIED = 10_000


class Needed(NamedTuple):
    """How many more such sources, all giving `answer`, would meet a standard that is not met now."""

    standard: Standard
    witnesses: int | Literal["too many", "none can", "none found"]
    answer: str


def witnesses_needed(
    standards: Sequence[Standard], answers: Sequence[str], weights: Array, rates: Array, priors: Array
) -> list[Needed]:
    """All in logarithms.

    `weights` is P(evidence, situation, the first answer | H), as (hypothesis, situation, answer), and `rates`
    is P(a further source's answer | situation), as (situation, answer).
    """
    enough: dict[Standard, list[tuple[int, str]]] = {standard: [] for standard in standards}
    in_the_end: dict[Standard, str] = {}
    further = np.arange(MOST_WITNESSES_TRIED)
    for index, answer in enumerate(answers):
        possible = np.isfinite(rates[:, index])
        if not possible.any():
            continue
        pooled, levels = _pooled(weights[:, possible, index], rates[possible, index, None])
        after = LOGARITHMS.total(pooled[..., None] + levels * further, 1)
        for standard in standards:
            met = np.flatnonzero(margin(standard, after, priors) > ON_THE_EDGE)
            if len(met):
                enough[standard].append((int(met[0]) + 1, answer))
            # In the end, the situation that makes this answer likeliest outweighs all the others.
            pulls = margin(standard, pooled, priors)
            pulls = pulls[np.abs(pulls) > ON_THE_EDGE]
            if len(pulls) and pulls[-1] > 0:
                in_the_end.setdefault(standard, answer)

    distinguishable = _pooled(weights, rates)[0].reshape(len(weights), -1)

    def needed(standard: Standard) -> Needed:
        if enough[standard]:
            return Needed(standard, *min(enough[standard], key=lambda each: each[0]))
        if standard in in_the_end:
            return Needed(standard, "too many", in_the_end[standard])
        # Mixed answers can single out a situation that no one answer does, so the proof has to cover them all.
        could_help = (margin(standard, distinguishable, priors) > ON_THE_EDGE).any()
        return Needed(standard, "none found" if could_help else "none can", "")

    return list(map(needed, standards))


def _pooled(weights: Array, rates: Array) -> tuple[Array, Array]:
    """Adds up the situations that have the same rates, which no answers can tell apart. They come in rising order."""
    _, firsts, kinds = np.unique(rates.round(11), axis=0, return_index=True, return_inverse=True)
    pooled = np.full((len(weights), len(firsts), *weights.shape[2:]), -np.inf)
    np.logaddexp.at(pooled.swapaxes(0, 1), kinds.ravel(), weights.swapaxes(0, 1))
    return pooled, rates[firsts]
