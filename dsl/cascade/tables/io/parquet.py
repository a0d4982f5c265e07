"""Parquet files, a slice at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from cascade.tables.io.delimited import CELLS_IN_BLOCK
from cascade.tables.io.faults import table_fault
from cascade.tables.io.layout import Block, Layout


class ParquetFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    @contextmanager
    def _scanned(self) -> Iterator[pl.LazyFrame]:
        try:
            yield pl.scan_parquet(self.path.resolve(), glob=False, hive_partitioning=False)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
            raise table_fault(self.path, "this cannot be read as a Parquet file", "write it again") from None

    def sample(self) -> list[list[str]]:
        with self._scanned() as scan:
            return [scan.collect_schema().names()]

    def blocks(self, layout: Layout, names: list[str]) -> Iterator[Block]:
        with self._scanned() as scan:
            total, step = scan.select(pl.len()).collect().item(), CELLS_IN_BLOCK // len(names)
        for first in range(0, total or 1, step):
            with self._scanned() as scan:
                frame = scan.slice(first, step).collect()
            frame.columns = names
            yield Block(frame, min(1.0, (first + step) / (total or 1)))
