"""Whether 'Max', 'Min' or 'MW' at the foot of a table is a patient or a statistic. Only the figures can tell."""

from collections.abc import Callable, Collection, Iterable

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.tables.io.amounts import read_amounts
from cascade.tables.io.totals import DOUBTFUL_LABEL, RowLabels

MOST_CLOSING_ROWS = 12
# Anyone may have the highest of a few grades, so whole numbers up to this prove nothing.
HIGHEST_GRADE = 10


def closing_labels(frame: pl.DataFrame, answers: Collection[str]) -> Array:
    """The unbroken run of rows at the end whose labels may be either."""
    last = frame.tail(MOST_CLOSING_ROWS)
    is_doubtful = RowLabels(last.to_series, last.width, last.height, answers).matching(DOUBTFUL_LABEL)
    count = int(np.logical_and.accumulate(is_doubtful[::-1]).sum())
    return np.arange(frame.height) >= frame.height - count


@np.errstate(all="ignore")
def first_statistic(
    closing: pl.DataFrame, above: Iterable[pl.DataFrame], mark: Callable[[], str]
) -> int | None:
    """The first of the `closing` rows whose every number is what its label says of all the rows before it."""

    def numbers(frame: pl.DataFrame) -> Array:
        return np.array([read_amounts(column, mark).values for column in frame])

    seen = _Seen(closing.width)
    for part in above:
        seen.add(numbers(part))
    for index, own in enumerate(numbers(closing).T):
        labels = RowLabels(closing[index].to_series, closing.width, 1, ())
        is_given = ~np.isnan(own)
        is_telling = is_given & (seen.counts > 1) & ((seen.greatest > HIGHEST_GRADE) | (own % 1 != 0))
        rounding = np.where(own % 1 == 0, 0.5, 0.05)
        for label, statistic, tolerance in (
            ("min", seen.least, 0),
            ("max", seen.greatest, 0),
            ("mw", seen.sums / seen.counts, rounding),
        ):
            agrees = np.abs(own - statistic) <= tolerance + 1e-9 * np.abs(own)
            if labels.matching(f"(?i){label}")[0] and is_telling.any() and agrees[is_given].all():
                return index
        seen.add(own[:, None])
    return None


class _Seen:
    """The numbers of each column so far."""

    def __init__(self, width: int) -> None:
        self.least, self.greatest = np.full(width, np.inf), np.full(width, -np.inf)
        self.sums, self.counts = np.zeros(width), np.zeros(width)

    def add(self, values: Array) -> None:
        """As (column, row)."""
        self.least = np.minimum(self.least, np.nanmin(values, axis=1, initial=np.inf))
        self.greatest = np.maximum(self.greatest, np.nanmax(values, axis=1, initial=-np.inf))
        self.sums += np.nansum(values, axis=1)
        self.counts += np.count_nonzero(~np.isnan(values), axis=1)
