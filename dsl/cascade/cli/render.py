"""`cascade render`."""

from pathlib import Path

import click

from cascade.cli.console import complain, say
from cascade.cli.options import OUTPUT, case_argument, change_options, read_case
from cascade.model.case import Changes


@click.command("render", epilog="Example: cascade render case.casc -o report.pdf")
@case_argument
@click.option(
    "-o", "--output", type=OUTPUT, help="A .html, .tex or .pdf file. [default: FILE's name, as .html, here]"
)
@click.option("--open", "open_it", is_flag=True, help="Open the report when it is written.")
@click.option(
    "--templates",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of templates that replace those of the same name, such as letterhead.html.j2.",
)
@change_options
def command(file: Path, changes: Changes, output: Path | None, open_it: bool, templates: Path | None) -> None:
    """Write the report."""
    from cascade.report.publish import publish

    output = output or Path("report.html" if str(file) == "-" else f"{file.stem}.html")
    complain(publish(read_case(file, changes, quietly=True), output, templates))
    say(f"Wrote {output}")
    if open_it:
        import webbrowser

        webbrowser.open(output.resolve().as_uri())
