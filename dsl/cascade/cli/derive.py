"""`cascade derive`."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from cascade import api
from cascade.cli.console import bold, columns, complain, say, say_json
from cascade.cli.evaluate import stated
from cascade.cli.options import INPUT, change_options, json_option, read_case
from cascade.derivation.formulas import Check, Derivation
from cascade.inference.expectations import unmet_expectations
from cascade.inference.results import SCHEMA
from cascade.model.case import Changes
from cascade.text.figures import figure


@click.command("derive", epilog="Example: cascade derive case.casc --keep alice,glare")
@click.argument("file", type=INPUT, required=False)
@click.option(
    "--keep", metavar="NAME,…", help="Leave only these symbolic: symbols, parameters, sources, events."
)
@click.option("--paper", is_flag=True, help="Prove the general results of Schum and Kelly (1973).")
@change_options
@json_option
def command(file: Path | None, changes: Changes, keep: str | None, paper: bool, as_json: bool) -> None:
    """Print Λ as a formula, and check it against the paper's identities."""
    if paper == bool(file) or (paper and keep):
        raise click.UsageError("Give either a FILE, or --paper alone.")
    if file:
        derivation = api.derive(read_case(file, changes), keep or ())
        complain(unmet_expectations(derivation.evaluation, "warning"))
        checks = derivation.identities
        say_json(derivation.to_dict()) if as_json else say(*_derivation(derivation))
    else:
        from cascade.derivation.schum_kelly.proofs import prove_paper

        checks = prove_paper()
        if as_json:
            say_json(
                {"schema": SCHEMA, "identities": [check.to_dict() for check in checks], "not_applicable": []}
            )
        else:
            say(
                bold("Schum and Kelly (1973), for any number of sources"),
                *_PAPER_LEGEND,
                "",
                *_checks(checks),
            )
    sys.exit(0 if all(check.holds for check in checks) else 1)


_PAPER_LEGEND = (
    "  h, f: the products of the hit and false alarm rates of those who say yes; A = h/f",
    "  m, c: the products of the miss and correct rejection rates of those who say no; B = c/m",
)


def _derivation(derivation: Derivation) -> Iterator[str]:
    from cascade.derivation.notation import plain, value_figure

    evaluation = derivation.evaluation
    yield bold(evaluation.case.title)
    if derivation.symbols:
        yield from ("", bold("Inputs"))
        rows = [[each.symbol.name, figure(each.value, 6), each.meaning] for each in derivation.symbols]
        yield from columns(rows, "<><", header=False)
    if derivation.definitions:
        yield from ("", bold("Steps"))
        for symbol, expression, value, meaning in derivation.definitions:
            yield f"  {symbol.name} = {plain(expression)}"
            yield click.style(f"      {value_figure(value, 6)}: {meaning}", dim=True)
    yield ""
    if derivation.why_no_formula:
        yield f"There is no formula, because {derivation.why_no_formula}."
    for ratio, formula in zip(evaluation.ratios, derivation.ratios, strict=True):
        shown = "" if formula is None else f"= {plain(formula)} "
        yield bold(f"Λ {shown}{stated(ratio)}") + f"   {evaluation.hypotheses[0]} against {ratio.against}"
    yield from ("", bold("Checks"), *_checks(derivation.identities))
    for name, reason in derivation.not_applicable:
        yield from (f"  n/a    {name}", click.style(f"         {reason}", dim=True))


def _checks(checks: Sequence[Check]) -> Iterator[str]:
    for name, holds, detail in checks:
        outcome = click.style("holds", fg="green") if holds else click.style("FAILS", fg="red", bold=True)
        yield from (f"  {outcome}  {name}", click.style(f"         {detail}", dim=True))
