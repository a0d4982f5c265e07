"""`cascade learn`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import wrap

import click

from cascade.cli.console import columns, complain, say, say_bytes, say_json
from cascade.cli.options import OUTPUT, force_option, json_option, sheet_option, table_argument
from cascade.cli.progress import progress_bar
from cascade.cli.table_options import decimal_option, encoding_option, missing_option
from cascade.files.generated import write_generated
from cascade.files.outputs import format_of
from cascade.syntax.naming import LINE_WIDTH
from cascade.tables.learn import account
from cascade.tables.learn.result import Learnt
from cascade.text.shell import shell_words


def _cuts(_context: click.Context, _option: click.Parameter, given: Sequence[str]) -> dict[str, list[float]]:
    pairs = [each.rpartition("=") for each in given]
    try:
        return {column: [float(cut) for cut in cuts.split(",")] for column, _, cuts in pairs}
    except ValueError:
        raise click.BadParameter(
            "write the column and then its cuts, with decimal points: wbc=10,15.5"
        ) from None


@click.command("learn", epilog="Example: cascade learn patients.csv --truth diagnosis -o model.casc")
@table_argument
@click.option("--truth", required=True, metavar="COLUMN", help="What each case proved to be: the hypotheses.")
@click.option("-o", "--output", type=OUTPUT, help="The .casc file to write. [default: standard output]")
@click.option("--use", multiple=True, metavar="COLUMN", help="Choose only among these columns.")
@click.option(
    "--ignore", multiple=True, metavar="COLUMN", help="Leave this out, such as what was learnt later."
)
@click.option("--keep", multiple=True, metavar="COLUMN", help="Have this in the model, whatever it adds.")
@click.option(
    "--known", multiple=True, metavar="COLUMN", help="Give the priors by this background, such as sex."
)
@click.option(
    "--cuts",
    multiple=True,
    metavar="COLUMN=A,B",
    callback=_cuts,
    help="Your own bands: below A, below B, and the rest.",
)
@click.option("--first", default="", metavar="VALUE", help="The hypothesis that the ratios are for.")
@click.option(
    "--id", "identifier", default="", metavar="COLUMN", help="Whose each row is, if some have several."
)
@missing_option
@force_option
@decimal_option
@encoding_option
@sheet_option
@json_option
def command(
    table: Path,
    truth: str,
    output: Path | None,
    use: Sequence[str],
    ignore: Sequence[str],
    keep: Sequence[str],
    known: Sequence[str],
    cuts: dict[str, list[float]],
    first: str,
    identifier: str,
    missing: Sequence[str],
    force: bool,
    decimal: str | None,
    encoding: str,
    sheet: str,
    as_json: bool,
) -> None:
    """Make a whole case from a table of past cases.

    TABLE has a row for each case, a column for each finding, and the truth. Columns, bands and dependence are chosen
    by cross-validation. `batch` runs the result on new rows.
    """
    from cascade.tables.learn.learning import learn
    from cascade.tables.learn.options import LearnOptions
    from cascade.tables.learn.past_cases import PastCases

    if output:
        format_of(output, [".casc"])
    options = LearnOptions(
        truth=truth,
        use=use,
        ignore=ignore,
        keep=keep,
        known=known,
        cuts=cuts,
        identifier=identifier,
        first=first,
        missing=missing,
        decimal=decimal or "",
    )
    with progress_bar("Learning") as advance:
        learnt = learn(PastCases(table, options, encoding=encoding, sheet=sheet), advance)
    complain(learnt.warnings)
    if output:
        write_generated(output, learnt.text, [table], "learn", force=force)
    if as_json:
        say_json(learnt.to_dict())
    elif output:
        say(*_summary(learnt), "", f"Wrote {output}. To run it on new cases:")
        flags = [word for code in learnt.missing for word in ("--missing", code)]
        flags += [word for pair in learnt.renamed.items() for word in ("--column", "=".join(pair))]
        say(f"  cascade batch {shell_words(str(output), 'NEW.csv', '-o', 'results.csv', *flags)}")
    else:
        for note in learnt.notes:
            say(note, err=True)
        say_bytes(learnt.text.encode())


def _summary(learnt: Learnt) -> Iterator[str]:
    figures = learnt.figures
    yield from learnt.notes
    yield from (f"Learnt from {account.cases_in_words(learnt.hypotheses)}.", "")
    yield from columns(
        [account.USED_HEADINGS, *(account.used_row(each, figures) for each in learnt.used)], "<<<<"
    )
    if learnt.left_out:
        yield from ("", "Left out:")
    for line in account.left_out_in_words(learnt.left_out):
        yield from wrap(line, LINE_WIDTH, initial_indent="  ", subsequent_indent="    ")
    yield from ("", f"{account.how_tested(figures)}:")
    yield from columns(account.figure_pairs(figures, len(learnt.hypotheses)), "<<", header=False)
