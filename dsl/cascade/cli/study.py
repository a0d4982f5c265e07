"""`cascade study`."""

from pathlib import Path

import click

from cascade.cli.console import complain, say, say_json
from cascade.cli.options import OUTPUT, force_option, json_option, sheet_option, table_argument
from cascade.cli.table_options import decimal_option, encoding_option


@click.command("study", epilog="Example: cascade study responses.csv -o study.html")
@table_argument
@click.option("-o", "--output", type=OUTPUT, help="The report: a .html, .docx, .tex or .pdf file.")
@force_option
@click.option(
    "--reference",
    default="",
    metavar="ASSESSOR",
    help="Whose likelihoods are the yardstick. [default: reference]",
)
@click.option(
    "--first", type=click.IntRange(1, 10**9), metavar="STEPS", help="Test only the first steps of each run."
)
@click.option(
    "--prior",
    "priors",
    multiple=True,
    metavar="HYPOTHESIS=P",
    help="Its prior, such as 50%, 1/3 or rest. Give one for each. [default: equal]",
)
@click.option("--group", "groups", multiple=True, metavar="COLUMN", help="Group by only these columns.")
@click.option(
    "--hypothesis", "hypotheses", multiple=True, metavar="COLUMN", help="One that is never the truth."
)
@click.option("--ignore", "ignored", multiple=True, metavar="COLUMN", help="A column to pass over.")
@click.option("--title", default="", help="Of the report.")
@decimal_option
@encoding_option
@sheet_option
@json_option
def command(
    table: Path,
    output: Path | None,
    force: bool,
    reference: str,
    first: int | None,
    priors: tuple[str, ...],
    groups: tuple[str, ...],
    hypotheses: tuple[str, ...],
    ignored: tuple[str, ...],
    title: str,
    decimal: str | None,
    encoding: str,
    sheet: str,
    as_json: bool,
) -> None:
    """Set people's judgments against the Bayesian processor.

    TABLE has a row for each response, with the columns assessor, case, step, kind (likelihood or posterior),
    truth, one for each hypothesis, and any to group by.
    """
    from cascade.publishing.documents import check_destination, write_document
    from cascade.report.document import unmarked
    from cascade.report.study.compose import findings, priors_used, study_document
    from cascade.tables.study.performance import study
    from cascade.tables.study.responses import StudyOptions
    from cascade.text.phrases import listing

    if output:
        check_destination(output, [table], force=force)
    options = StudyOptions(
        hypotheses=hypotheses,
        groups=groups,
        ignored=ignored,
        reference=reference,
        first_steps=first,
        priors=priors,
    )
    result = study(table, options, encoding=encoding, sheet=sheet, decimal=decimal or "")
    for note in result.notes:
        say(note, err=True)
    complain(result.warnings)
    if output:
        write_document(study_document(result, title), output, [table], force=force)
    if as_json:
        say_json(result.to_dict())
        return
    responses = result.responses
    grouping = f" Grouped by {listing(list(responses.groups))}." if responses.groups else ""
    say(
        *responses.remarks,
        f"The hypotheses are {listing(responses.truths.names)}.{grouping}",
        f"The priors are {unmarked(priors_used(result))}.",
        *findings(result),
    )
    if output:
        say(f"Wrote {output}")
