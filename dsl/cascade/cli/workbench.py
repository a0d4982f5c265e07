"""`cascade workbench`."""

from pathlib import Path

import click

from cascade.cli.console import open_for_reading, say
from cascade.cli.options import OUTPUT
from cascade.files.outputs import format_of, replacing


@click.command("workbench", epilog="Example: cascade workbench --open")
@click.option(
    "-o", "--output", type=OUTPUT, default="cascade.html", show_default=True, help="The file to write."
)
@click.option("--open", "open_it", is_flag=True, help="Open it when it is written.")
def command(output: Path, open_it: bool) -> None:
    """Write the workbench: one HTML file for writing, questioning and checking a case.

    It works offline, in a browser, with nothing to install, and can be passed on. The first build fetches Python for
    the browser from npm and PyPI.
    """
    from cascade.workbench.building.page import build_page, check_is_replaceable

    format_of(output, (".html", ".htm"))
    check_is_replaceable(output)
    # Opened first, so that a folder that cannot be written is found before the wait.
    with replacing(output, ()) as draft:
        draft.write_bytes(build_page(lambda step: say(step, err=True)).encode())
    say(f"Wrote {output} ({output.stat().st_size / 1e6:.0f} MB)")
    if open_it:
        open_for_reading(output)
