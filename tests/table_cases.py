"""A small clinical case, and `cascade batch` on tables for it."""

from math import log10
from pathlib import Path

import polars as pl
from click.testing import Result
from openpyxl import Workbook
from scipy.stats import lognorm

from command_line import run, saved

CLOT = """hypothesis clot
  prior 10%
hypothesis healthy
  prior rest
source scan
  sensitivity 90%, specificity 90%
ask scan about clot
finding level
  unit "ng/mL"
  given clot: lognormal(median 2000, factor 2.718281828459045)
  otherwise:  lognormal(median 300, factor 2.718281828459045)
"""


def weight_of(level: float) -> float:
    """In log10."""
    return log10(lognorm(1, scale=2000).pdf(level) / lognorm(1, scale=300).pdf(level))


def sheet(folder: Path, rows: list[list[object]]) -> Path:
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "t.xlsx")
    return folder / "t.xlsx"


def batch(folder: Path, table: str | Path, *options: object, case: str = CLOT) -> tuple[Result, pl.DataFrame]:
    """The results are read back from Parquet, with the first ratio as `weight`."""
    path, output = saved(folder, table, "t.csv") if isinstance(table, str) else table, folder / "o.parquet"
    output.unlink(missing_ok=True)
    result = run("batch", saved(folder, case), path, "-o", output, *options)
    if not output.exists():
        return result, pl.DataFrame()
    return result, pl.read_parquet(output).with_columns(weight=pl.col("^log10_ratio_.*$"))
