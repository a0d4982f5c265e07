"""`cascade export`."""

from pathlib import Path

import click

from cascade.cli.console import complain, say, say_json
from cascade.cli.options import OUTPUT, case_argument, change_options, json_option, read_case
from cascade.exchange.bayes_network import SUFFIXES
from cascade.files.outputs import format_of, write_whole
from cascade.model.declarations import Changes


@click.command("export", epilog="Example: cascade export case.casc -o case.xdsl")
@case_argument
@click.option(
    "-o", "--output", type=OUTPUT, required=True, help="A .bif, .net (Hugin) or .xdsl (GeNIe) file."
)
@click.option(
    "--genie-only",
    is_flag=True,
    help="Leave out of an .xdsl file the two constant nodes without which pyAgrum misreads its tables.",
)
@change_options
@json_option
def command(file: Path, changes: Changes, output: Path, genie_only: bool, as_json: bool) -> None:
    """Write the case as a Bayesian network.

    Prints the evidence to enter in the other tool and the result to expect. The file holds both too.
    """
    from cascade.exchange.exporting import export_case

    suffix = format_of(output, SUFFIXES)
    case = read_case(file, changes)
    export = export_case(case, suffix, genie_only=genie_only)
    complain(export.warnings)
    write_whole(output, export.text, [each.path for each in case.files])
    if as_json:
        say_json(export.to_dict())
    else:
        say(f"Wrote {output}", *export.instructions)
