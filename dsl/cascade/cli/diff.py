"""`cascade diff`."""

import sys
import textwrap
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path

import click

from cascade.cli.console import complain, say, say_json
from cascade.cli.options import (
    INPUT,
    OUTPUT,
    change_options,
    force_option,
    json_option,
    read_case,
    templates_option,
)
from cascade.cli.terminal import WIDTH, show
from cascade.diagnostics.messages import CallError
from cascade.model.declarations import Changes
from cascade.report.document import Block, Heading, Table, Text, unmarked
from cascade.syntax.naming import one_line

# About what a column of figures takes, with the gap before it.
NARROW_COLUMN = 11


@click.command("diff", epilog="Example: cascade diff served.html case.casc -o addendum.pdf")
@click.argument("old", type=INPUT)
@click.argument("new", type=INPUT)
@click.option("-o", "--output", type=OUTPUT, help="Write an addendum to sign and serve.")
@force_option
@change_options
@templates_option
@json_option
def command(
    old: Path,
    new: Path,
    output: Path | None,
    force: bool,
    changes: Changes,
    templates: Path | None,
    as_json: bool,
) -> None:
    """What changed between two cases, and what each change did to the ratio.

    OLD and NEW are each a .casc file or an HTML report. A report keeps its own version and settings; the options
    apply to a .casc file. Exit status 1 if a report is not what the sources inside it give.
    """
    from cascade.comparison.compare import compare
    from cascade.comparison.result import Side
    from cascade.publishing.documents import check_destination, write_document
    from cascade.publishing.stored_sides import is_report, read_report_side
    from cascade.report.addendum.compose import compose_addendum, doubts, summary_sections

    if output:
        check_destination(output, [old, new], templates, force=force)
    if all([is_report(old), is_report(new)]) and changes != Changes():
        raise CallError(
            "a report keeps its own version and settings; --as, --set and --at are for a .casc file"
        )
    if str(old) == str(new) == "-":
        raise CallError("only one of the two cases can come from standard input")
    sides = [
        read_report_side(path, templates) if is_report(path) else Side(read_case(path, changes))
        for path in (old, new)
    ]
    comparison, traces = compare(*sides)
    for doubt in doubts(comparison):
        say(f"cascade: warning: {one_line(unmarked(doubt))}", err=True)
    # It draws the intervals, which the JSON does not have.
    addendum = compose_addendum(comparison) if output or not as_json else None
    if addendum and output:
        complain(traces)
        included = [Path(file.path) for side in sides if not side.report for file in side.case.files]
        write_document(addendum, output, [old, new, *included], templates, force=force)
    if as_json:
        say_json(comparison.to_dict())
    elif addendum:
        sections = summary_sections(addendum)
        show(_narrowed(block) for each in sections for block in (Heading(each.title), *each.blocks))
    if output:
        say(f"Wrote {output}", err=as_json)
    if any(side.report and side.report.verdict == "differs" for side in sides):
        sys.exit(1)


def _narrowed(block: Block) -> Block:
    """A table of sentences is too wide for a terminal, so a long cell goes on in the rows below."""
    if not isinstance(block, Table):
        return block

    width = WIDTH - NARROW_COLUMN * (len(block.columns) - 1)

    def lines(row: list[Text]) -> Iterator[tuple[str, ...]]:
        return zip_longest(*(textwrap.wrap(unmarked(cell), width) for cell in row), fillvalue="")

    return block._replace(rows=[line for row in block.rows for line in lines(list(row))])
