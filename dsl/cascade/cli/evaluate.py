"""`cascade eval`."""

from pathlib import Path

import click

from cascade.cli.console import say_json
from cascade.cli.options import case_argument, change_options, json_option, read_case
from cascade.cli.terminal import show
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate
from cascade.model.declarations import Changes
from cascade.report.case.summary import evaluation_summary


@click.command("eval", epilog="Example: cascade eval case.casc")
@case_argument
@change_options
@json_option
def command(file: Path, changes: Changes, as_json: bool) -> None:
    """Print Λ, the posteriors and the sequence."""
    evaluation = evaluate(CompiledCase.of(read_case(file, changes)))
    if as_json:
        say_json(evaluation.to_dict())
    else:
        show(evaluation_summary(evaluation))
