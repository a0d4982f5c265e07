"""`cascade sweep`."""

from pathlib import Path

import click

from cascade.cli.console import say
from cascade.cli.options import (
    OUTPUT,
    case_argument,
    change_options,
    chosen_contrast,
    contrast_option,
    force_option,
    read_case,
)
from cascade.files.outputs import format_of
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate
from cascade.model.declarations import Changes


@click.command(
    "sweep", epilog='Example: cascade sweep case.casc glare "hit rate of alice=0.5:1" -o sweep.svg'
)
@case_argument
@click.argument("name")
@click.argument("second", metavar="[NAME]", required=False)
@click.option("-o", "--output", type=OUTPUT, required=True, help="A .csv, .svg or .png file.")
@force_option
@click.option("--points", type=click.IntRange(2), default=101, show_default=True, help="Along each input.")
@contrast_option
@change_options
def command(
    file: Path,
    changes: Changes,
    name: str,
    second: str | None,
    output: Path,
    force: bool,
    points: int,
    contrast: str,
) -> None:
    """Write Λ over the range of one or two inputs.

    NAME is a parameter, or an input as `cascade audit` names it. It may end in =LOW:HIGH.
    """
    from cascade.audit.sweep import sweep
    from cascade.files.overwriting import write_sealed

    suffix = format_of(output, (".csv", ".svg", ".png"))
    case = chosen_contrast(read_case(file, changes), contrast)
    swept = sweep(evaluate(CompiledCase.of(case)), [name, second] if second else [name], points)
    content: str | bytes
    if suffix == ".csv":
        content = swept.to_csv()
    else:
        from cascade.report.charts.sweep_chart import sweep_svg

        content = sweep_svg(swept)
        if suffix == ".png":
            from resvg_py import svg_to_bytes

            content = bytes(svg_to_bytes(svg_string=content, zoom=2))
    write_sealed(output, content, [each.path for each in case.files], force=force)
    say(f"Wrote {output}")
