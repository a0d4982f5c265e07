"""`cascade fit`."""

from pathlib import Path

import click

from cascade.cli.console import columns, complain, say, say_bytes, say_json
from cascade.cli.options import OUTPUT, force_option, json_option, sheet_option, table_argument
from cascade.cli.table_options import decimal_option, encoding_option
from cascade.files.generated import write_generated
from cascade.files.outputs import format_of


@click.command("fit", epilog="Example: cascade fit readings.csv --truth biopsy -o rates.casc")
@table_argument
@click.option(
    "--truth", default="", metavar="COLUMN", help="The true answers. Without it, three raters are needed."
)
@click.option("--item", default="", metavar="COLUMN", help="What was rated, where an item has several rows.")
@click.option("--rater", default="", metavar="COLUMN", help="Who rated it, where a row holds one rating.")
@click.option("--rating", default="", metavar="COLUMN", help="The answer that they gave.")
@click.option("--count", default="", metavar="COLUMN", help="How many items each row stands for.")
@click.option("--yes", multiple=True, metavar="VALUE", help="Which of two codes, such as 1 and 2, means yes.")
@click.option("--blank", default="", metavar="ANSWER", help="Count a blank rating as this answer.")
@click.option("--about", default="", metavar="EVENT", help="The event that the sources rate.")
@click.option("--use", "used", multiple=True, metavar="COLUMN", help="Take only these columns as raters.")
@click.option("--ignore", "ignored", multiple=True, metavar="COLUMN", help="A column that is not a rater.")
@click.option("--profile", default="", metavar="NAME", help="Write one profile for all the raters together.")
@click.option("--name", default="", help="Of the test in a table of studies. [default: the table's]")
@click.option("--case", "as_case", is_flag=True, help="Write a whole case, which batch can run as it is.")
@click.option("-o", "--output", type=OUTPUT, help="The .casc file to write. [default: standard output]")
@force_option
@decimal_option
@encoding_option
@sheet_option
@json_option
def command(
    table: Path,
    truth: str,
    item: str,
    rater: str,
    rating: str,
    count: str,
    yes: tuple[str, ...],
    blank: str,
    about: str,
    used: tuple[str, ...],
    ignored: tuple[str, ...],
    profile: str,
    name: str,
    as_case: bool,
    output: Path | None,
    force: bool,
    decimal: str | None,
    encoding: str,
    sheet: str,
    as_json: bool,
) -> None:
    """Find sources' rates from their track record.

    TABLE has a column for each rater, or a row for each rating (see --rater), or a row of TP, FN, FP and TN
    for each study to pool. The result is `source` declarations, ready to `include`.
    """
    from cascade.tables.fit.options import FitOptions
    from cascade.tables.fit.run import fit

    if output:
        format_of(output, [".casc"])
    options = FitOptions(
        truth=truth,
        counts=count,
        yes=yes,
        about=about,
        ignored=ignored,
        used=used,
        item=item,
        rater=rater,
        rating=rating,
        profile=profile,
        name=name,
        as_case=as_case,
        blank=blank,
    )
    fitted = fit(table, options, encoding=encoding, sheet=sheet, decimal=decimal or "")
    for note in fitted.notes:
        say(note, err=True)
    complain(fitted.warnings)
    if output:
        write_generated(output, fitted.text, [table], "fit", force=force)
    if as_json:
        say_json(fitted.figures)
    elif not output:
        say_bytes(fitted.text.encode())
    else:
        say(*fitted.account)
        if fitted.rates:
            say("", *columns([["source", "hit rate", "false alarm rate"], *fitted.rates], "<<<"), "")
        say(f"Wrote {output}" + ("" if as_case else ", to include in a case. For a whole case, add --case"))
