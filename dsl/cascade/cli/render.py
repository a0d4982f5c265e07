"""`cascade render`."""

from collections.abc import Sequence
from pathlib import Path

import click

from cascade.audit.sampling import Sampling
from cascade.cli.console import complain, open_for_reading, say
from cascade.cli.options import (
    OUTPUT,
    case_argument,
    change_options,
    force_option,
    read_case,
    sampling_options,
    say_what_is_left_out,
    sources_option,
    templates_option,
)
from cascade.diagnostics.messages import Diagnostic
from cascade.disclosure.disclose import Sources
from cascade.model.declarations import Changes


@click.command("render", epilog="Example: cascade render case.casc -o report.pdf")
@case_argument
@click.option(
    "-o",
    "--output",
    type=OUTPUT,
    help="A .html, .docx, .tex or .pdf file. [default: FILE's name, as .html, here]",
)
@force_option
@click.option(
    "--watch", "follow", is_flag=True, help="Write it again on every save, with a page that follows."
)
@click.option("--open", "open_it", is_flag=True, help="Open the report when it is written.")
@click.option("--brief", is_flag=True, help="Write the opinion alone, without the workings.")
@templates_option
@sources_option
@sampling_options
@change_options
def command(
    file: Path,
    changes: Changes,
    sampling: Sampling,
    output: Path | None,
    force: bool,
    follow: bool,
    open_it: bool,
    brief: bool,
    templates: Path | None,
    sources: Sources,
) -> None:
    """Write the report."""
    from cascade.publishing.case_report import publish

    output = output or Path("report.html" if str(file) == "-" else f"{file.stem}.html")

    def render() -> Sequence[Diagnostic]:
        case = read_case(file, changes, quietly=True)
        unmet, disclosure = publish(case, output, templates, sampling, sources, brief=brief, force=force)
        if not (follow or brief):
            say_what_is_left_out(disclosure)
        return [*case.warnings, *unmet, *disclosure.warnings]

    if follow:
        from cascade.cli.watch import watch

        watch(file, output, templates, render, open_it=open_it)
        return
    complain(render())
    say(f"Wrote {output}")
    if open_it:
        open_for_reading(output)
