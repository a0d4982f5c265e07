"""What the user settles about a table of past cases."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from cascade.tables.batch.options import BatchOptions


class LearnOptions(NamedTuple):
    """Columns are named as the table has them."""

    truth: str
    use: Sequence[str] = ()
    ignore: Sequence[str] = ()
    keep: Sequence[str] = ()
    known: Sequence[str] = ()
    cuts: Mapping[str, Sequence[float]] = {}
    identifier: str = ""
    first: str = ""
    missing: Sequence[str] = ()
    decimal: str = ""
    are_keywords: bool = False  # of `cascade.learn`, as against flags of the command

    @property
    def for_batch(self) -> BatchOptions:
        return BatchOptions(missing=self.missing, decimal=self.decimal, are_keywords=self.are_keywords)

    def spelled(self, option: str, value: str) -> str:
        return self.for_batch.spelled(option, value)

    def blanking(self, column: str, code: str) -> str:
        return self.for_batch.blanking(column, code)
