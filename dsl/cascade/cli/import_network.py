"""`cascade import`."""

from pathlib import Path

import click

from cascade.cli.console import complain, say
from cascade.cli.options import OUTPUT, force_option
from cascade.files.disk import read_bytes
from cascade.files.generated import write_generated
from cascade.files.outputs import format_of
from cascade.text.phrases import counted, listing


@click.command("import", epilog="Example: cascade import asia.bif --compare lung -o asia.casc")
@click.argument("network", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--compare", metavar="NODE", required=True, help="The node whose states are the hypotheses.")
@click.option("-o", "--output", type=OUTPUT, required=True, help="The .casc file to write.")
@force_option
def command(network: Path, compare: str, output: Path, force: bool) -> None:
    """Turn a Bayesian network into a case.

    NETWORK is a .bif, .net or .oobn (Hugin) or .xdsl (GeNIe) file. Each chance node becomes an event, and
    whatever had to change is reported.
    """
    from cascade.exchange.importing import READERS, import_network

    format_of(network, READERS)
    text, case, warnings = import_network(read_bytes(network), network, compare)
    complain(warnings)
    write_generated(output, text, [network], "import", force=force)
    hypotheses = listing(list(case.hypothesis_names), most=6)
    actions = f" and {counted(len(case.actions), 'action')}" if case.actions else ""
    say(f"Wrote {output}: {counted(len(case.events), 'event')}{actions}; the hypotheses are {hypotheses}")
