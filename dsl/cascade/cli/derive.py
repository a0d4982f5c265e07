"""`cascade derive`."""

import sys
from collections.abc import Sequence
from pathlib import Path

import click

from cascade.cli.console import say_json
from cascade.cli.options import (
    INPUT,
    change_options,
    chosen_contrast,
    contrast_option,
    json_option,
    read_case,
)
from cascade.cli.terminal import show
from cascade.derivation.formulas import Check
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate
from cascade.inference.results import SCHEMA
from cascade.model.declarations import Changes
from cascade.report.case.derivation_summary import derivation_summary, proofs_summary


@click.command("derive", epilog="Example: cascade derive case.casc --keep alice,glare")
@click.argument("file", type=INPUT, required=False)
@click.option(
    "--keep", metavar="NAME,…", help="Leave only these symbolic: symbols, parameters, sources, events."
)
@click.option("--paper", is_flag=True, help="Prove the general results of Schum and Kelly (1973).")
@contrast_option
@change_options
@json_option
def command(
    file: Path | None, changes: Changes, keep: str | None, paper: bool, contrast: str, as_json: bool
) -> None:
    """Print Λ as a formula, and check it against the paper's identities."""
    if paper == bool(file) or (paper and keep):
        raise click.UsageError("Give either a FILE, or --paper alone.")
    if file:
        from cascade.derivation.derive import derive

        case = chosen_contrast(read_case(file, changes), contrast)
        derivation = derive(evaluate(CompiledCase.of(case)), keep or ())
        checks: Sequence[Check] = derivation.failures
        if as_json:
            say_json(derivation.to_dict())
        else:
            show(derivation_summary(derivation))
    else:
        from cascade.derivation.schum_kelly.proofs import prove_paper

        checks = prove_paper()
        if as_json:
            say_json(
                {"schema": SCHEMA, "identities": [check.to_dict() for check in checks], "not_applicable": []}
            )
        else:
            show(proofs_summary(checks))
    sys.exit(0 if all(check.holds for check in checks) else 1)
