"""`cascade export`."""

from pathlib import Path

import click

from cascade.cli.console import complain, say, say_json
from cascade.cli.options import (
    OUTPUT,
    case_argument,
    change_options,
    chosen_contrast,
    contrast_option,
    force_option,
    json_option,
    read_case,
    say_what_is_left_out,
    sources_option,
)
from cascade.disclosure.disclose import Sources, disclose
from cascade.exchange.bayes_network import SUFFIXES
from cascade.files.outputs import format_of
from cascade.model.declarations import Changes
from cascade.report.sentences import changes_sentence


@click.command("export", epilog="Example: cascade export case.casc -o case.xdsl")
@case_argument
@click.option(
    "-o", "--output", type=OUTPUT, required=True, help="A .bif, .net (Hugin) or .xdsl (GeNIe) file."
)
@force_option
@click.option(
    "--genie-only",
    is_flag=True,
    help="Leave out of an .xdsl file the two constant nodes without which pyAgrum misreads its tables.",
)
@sources_option
@contrast_option
@change_options
@json_option
def command(
    file: Path,
    changes: Changes,
    output: Path,
    force: bool,
    genie_only: bool,
    sources: Sources,
    contrast: str,
    as_json: bool,
) -> None:
    """Write the case as a Bayesian network.

    Prints the evidence to enter in the other tool and the result to expect. The file holds both too.
    """
    from cascade.exchange.exporting import export_case
    from cascade.files.overwriting import write_sealed

    suffix = format_of(output, SUFFIXES)
    case = read_case(file, changes)
    disclosure = disclose(case, sources)
    export = export_case(
        chosen_contrast(disclosure.case, contrast),
        suffix,
        genie_only=genie_only,
        notice=changes_sentence(disclosure.case),
    )
    complain([*export.warnings, *disclosure.warnings])
    write_sealed(output, export.text, [each.path for each in case.files], force=force)
    if as_json:
        warnings = (*case.warnings, *export.warnings, *disclosure.warnings)
        say_json(export.to_dict() | {"warnings": [each.to_dict() for each in warnings]})
        return
    say(f"Wrote {output}", *export.instructions)
    say_what_is_left_out(disclosure)
