"""`cascade simulate`."""

from collections.abc import Iterator
from pathlib import Path

import click

from cascade.audit.sampling import SEED
from cascade.cli.console import say
from cascade.cli.options import OUTPUT, case_argument, change_options, force_option, read_case
from cascade.cli.progress import progress_bar
from cascade.model.declarations import Changes
from cascade.text.phrases import counted

MOST_CASES = 10**9


@click.command("simulate", epilog="Example: cascade simulate protocol.casc -n 1000 --seed 1 -o simulated.csv")
@case_argument
@click.option("-n", "count", type=click.IntRange(1, MOST_CASES), required=True, help="How many cases.")
@click.option(
    "--seed",
    type=click.IntRange(0),
    default=SEED,
    show_default=True,
    help="The same seed gives the same cases.",
)
@click.option("-o", "--output", type=OUTPUT, required=True, help="A .csv, .tsv, .xlsx or .parquet file.")
@force_option
@change_options
def command(file: Path, changes: Changes, count: int, seed: int, output: Path, force: bool) -> None:
    """Draw a table of cases from the model.

    Each has its true hypothesis, in the column `truth`, and an answer to every open question.
    """
    import polars as pl

    from cascade.tables.io.writing import write_table
    from cascade.tables.simulation import Simulation

    case = read_case(file, changes, for_table=True)
    simulation = Simulation(case)

    def frames() -> Iterator[pl.DataFrame]:
        with progress_bar("Drawing") as advance:
            done = 0
            for frame in simulation.batches(count, seed):
                yield frame
                advance((done := done + frame.height) / count)

    write_table(output, simulation.header, frames(), [each.path for each in case.files], force=force)
    say(*simulation.notes, f"Wrote {counted(count, 'simulated case')} to {output}")
