"""Rows of a table of studies that add up other rows, whatever they are called."""

import numpy as np

from cascade.engine.arithmetic import Array


def sums_of_others(counts: Array, tests: Array) -> Array:
    """Whether all of a row's counts are the sums of the studies next to it, in the table or within its own test."""
    is_sum = np.zeros(len(counts), dtype=bool)
    for rows in (np.arange(len(counts)), *(np.flatnonzero(tests == each) for each in np.unique(tests))):
        for in_order in (rows, rows[::-1]):
            candidates = in_order[~is_sum[in_order]]
            is_sum[candidates] = _sums_of_those_before(counts[candidates])
    return is_sum


def _sums_of_those_before(counts: Array) -> list[bool]:
    """A row adds up the last two or more studies if the running total, less the row, is an earlier running total."""
    total = previous = np.zeros(counts.shape[1], dtype=np.int64)
    earlier: set[bytes] = set()  # the totals from two or more studies back
    found, studies = [], 0
    for row in counts.astype(np.int64):
        found.append((total - row).tobytes() in earlier)
        if not found[-1]:
            if studies:
                earlier.add(previous.tobytes())
            previous, total, studies = total, total + row, studies + 1
    return found
