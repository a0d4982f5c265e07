"""`cascade fit`."""

from pathlib import Path

import click

from cascade.cli.console import columns, complain, say, say_bytes, say_json
from cascade.cli.options import OUTPUT, encoding_option, json_option, sheet_option, table_argument
from cascade.files.outputs import format_of, write_whole


@click.command("fit", epilog="Example: cascade fit readings.csv --truth biopsy -o rates.casc")
@table_argument
@click.option(
    "--truth", default="", metavar="COLUMN", help="The true answers. Without it, three raters are needed."
)
@click.option("--count", default="", metavar="COLUMN", help="How many items each row stands for.")
@click.option("--yes", multiple=True, metavar="VALUE", help="Which of two codes, such as 1 and 2, means yes.")
@click.option("--about", default="", metavar="EVENT", help="The event that graded sources rate.")
@click.option("--ignore", "ignored", multiple=True, metavar="COLUMN", help="A column that is not a rater.")
@click.option("-o", "--output", type=OUTPUT, help="The .casc file to write. [default: standard output]")
@encoding_option
@sheet_option
@json_option
def command(
    table: Path,
    truth: str,
    count: str,
    yes: tuple[str, ...],
    about: str,
    ignored: tuple[str, ...],
    output: Path | None,
    encoding: str,
    sheet: str,
    as_json: bool,
) -> None:
    """Find sources' rates from their track record.

    TABLE has a column for each rater, or the columns item, rater and rating. The result is `source`
    declarations, ready to `include`.
    """
    from cascade.tables.fit.fitting import fit
    from cascade.tables.fit.ratings import Options
    from cascade.tables.fit.source_text import account, declarations, source_names, yes_rates

    if output:
        format_of(output, [".casc"])
    fitted = fit(table, Options(truth, count, yes, about, ignored), encoding=encoding, sheet=sheet)
    text = declarations(fitted)
    for note in fitted.notes:
        say(note, err=True)
    complain(fitted.warnings)
    if output:
        write_whole(output, text, [table])
    if as_json:
        say_json(fitted.to_dict())
    elif not output:
        say_bytes(text.encode())
    else:
        say(*account(fitted))
        if fitted.is_yes_no:
            rows = [[name, *yes_rates(fitted, rater)] for rater, name in enumerate(source_names(fitted))]
            say("", *columns([["source", "hit rate", "false alarm rate"], *rows], "<<<"), "")
        say(f"Wrote {output}")
