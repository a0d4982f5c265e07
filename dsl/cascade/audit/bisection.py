"""Where a yes turns to a no, in many stretches at once."""

from collections.abc import Callable

import numpy as np

from cascade.engine.arithmetic import Array

# One call for many values costs little more than a call for one, so each round takes four halvings together.
_PARTS = 16


def narrowed(is_past: Callable[[Array], Array], low: Array, high: Array, rounds: int) -> tuple[Array, Array]:
    """Each stretch cut down to where `is_past` first holds. That takes and gives arrays of (trial, stretch)."""
    stretches = np.arange(len(low))
    for _ in range(rounds if len(low) else 0):
        trials = np.linspace(low, high, _PARTS + 1)
        first_past = is_past(trials).argmax(axis=0).clip(1)
        low, high = trials[first_past - 1, stretches], trials[first_past, stretches]
    return low, high
