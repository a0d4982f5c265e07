"""`cascade batch`."""

import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cascade.cli.console import say, say_json
from cascade.cli.options import (
    OUTPUT,
    case_argument,
    change_options,
    force_option,
    json_option,
    read_case,
    sheet_option,
    table_argument,
)
from cascade.cli.progress import progress_bar
from cascade.cli.table_options import decimal_option, encoding_option, missing_option
from cascade.model.declarations import Changes
from cascade.syntax.naming import one_line
from cascade.text.phrases import counted, listing

if TYPE_CHECKING:
    from cascade.tables.batch.cohort import Cohort
    from cascade.tables.batch.streaming import ScoredTable
    from cascade.tables.batch.tally import Tally

MOST_PROBLEMS_SHOWN = 5
_KINDS = {
    "answer": "Answers",
    "measurement": "Measurements",
    "observed": "Observed events",
    "known": "Known events",
    "parameter": "Parameters",
}


def _pairs(advice: str) -> Callable[[click.Context, click.Parameter, Sequence[str]], list[tuple[str, str]]]:
    def split(
        _context: click.Context, _option: click.Parameter, given: Sequence[str]
    ) -> list[tuple[str, str]]:
        pairs = []
        for each in given:
            theirs, _, ours = each.rpartition("=")
            if not (theirs and ours):
                raise click.BadParameter(advice)
            pairs.append((theirs, ours))
        return pairs

    return split


@click.command(
    "batch",
    epilog="Example: cascade batch protocol.casc patients.csv -o results.csv --truth outcome --report audit.html",
)
@case_argument
@table_argument
@click.option("-o", "--output", type=OUTPUT, required=True, help="A .csv, .tsv, .xlsx or .parquet file.")
@force_option
@click.option("--truth", metavar="COLUMN", help="The column with the true hypothesis. It is never evidence.")
@click.option(
    "--truth-code",
    "truth_codes",
    multiple=True,
    metavar="CODE=HYPOTHESIS",
    callback=_pairs("write the table's code and then the hypothesis, as in 1=embolism"),
    help="What a cell of the truth means.",
)
@click.option(
    "--compare",
    "compared",
    multiple=True,
    metavar="COLUMN[=HYPOTHESIS]",
    help="An existing score to compare the model with. [default: for the first hypothesis]",
)
@click.option("--report", type=OUTPUT, help="Also write a cohort report, as .html, .docx, .tex or .pdf.")
@click.option(
    "--id", "identifier", metavar="COLUMN", help="Name cases in the report by this. [default: by row]"
)
@click.option(
    "--observed", multiple=True, metavar="COLUMN", help="Take this event as evidence, in the ratio."
)
@click.option(
    "--known", multiple=True, metavar="COLUMN", help="Take this event as background, in the priors."
)
@click.option(
    "--column",
    "renamed",
    multiple=True,
    metavar="THEIRS=OURS",
    callback=_pairs("write the table's name and then the case's, as in \"D-Dimer FEU=d_dimer\""),
    help="Take a column as the case's question, event or parameter of another name.",
)
@click.option(
    "--about",
    default="",
    metavar="CLAIM",
    help="What a yes says, from a source with no 'ask' line. [default: the first hypothesis]",
)
@missing_option
@click.option(
    "--allow-extreme",
    multiple=True,
    metavar="COLUMN",
    help="Score these measurements, however far they are from their distributions.",
)
@decimal_option
@encoding_option
@sheet_option
@change_options
@json_option
def command(
    file: Path,
    changes: Changes,
    table: Path,
    output: Path,
    force: bool,
    truth: str | None,
    truth_codes: Sequence[tuple[str, str]],
    compared: Sequence[str],
    report: Path | None,
    identifier: str | None,
    observed: Sequence[str],
    known: Sequence[str],
    renamed: Sequence[tuple[str, str]],
    about: str,
    missing: Sequence[str],
    allow_extreme: Sequence[str],
    decimal: str | None,
    encoding: str,
    sheet: str,
    as_json: bool,
) -> None:
    """Run one case over a table, a case to a row.

    TABLE is CSV, TSV, xlsx or Parquet. A column named after a question, an event or a parameter supplies it.
    A row that cannot be read gets a `problem` and no result, and the exit status is then 1.
    With --truth, the model is validated against it.
    """
    import polars as pl

    from cascade.tables.batch.options import BatchOptions
    from cascade.tables.batch.result_columns import holds_earlier_results, result_columns, result_names
    from cascade.tables.batch.streaming import ScoredTable
    from cascade.tables.batch.tally import Tally
    from cascade.tables.io.writing import write_table

    if report:
        from cascade.publishing.documents import check_destination

        check_destination(report, [file, table], force=force)
    case = read_case(file, changes, for_table=True)
    options = BatchOptions(
        truth=truth,
        identifier=identifier,
        observed=observed,
        known=known,
        renamed=renamed,
        missing=missing,
        decimal=decimal or "",
        allow_extreme=allow_extreme,
        truth_codes=truth_codes,
        compared=compared,
        about=about,
    )
    scored = ScoredTable(case, table, options, encoding, sheet)
    cohort = _cohort(scored) if report else None
    # The terminal, like `eval`, has the posteriors that a report hides.
    tally = cohort if cohort and not case.details.hides_posteriors else Tally(scored, scored.case)

    def frames() -> Iterator[pl.DataFrame]:
        with progress_bar("Scoring") as advance:
            for rows, scores in scored.batches():
                tally.add(rows, scores)
                if cohort and cohort is not tally:
                    cohort.add(rows, scores)
                yield rows.frame.hstack(result_columns(case, scores))
                advance(rows.progress)

    header, inputs = scored.table.header, [str(table), *(each.path for each in case.files)]
    may_replace = force or holds_earlier_results(output, scored.table)
    write_table(
        output, [*header, *result_names(case)], frames(), inputs, force=may_replace, like=scored.table
    )
    written = f"Wrote {counted(tally.rows + tally.set_aside, 'row')} to {output}"
    if report and cohort:
        _write_report(cohort, report, inputs, force=force)
        written += f", and the report to {report}"

    if as_json:
        say_json(tally.to_dict())
    else:
        _show(tally)
        say(written)
    for warning in tally.validator.warnings():
        say(one_line(f"{table}: warning: {warning}"), err=True)
    if tally.failed:
        shown = [f"{table}:{row}:1: error: {text}" for row, text, _ in tally.problems[:MOST_PROBLEMS_SHOWN]]
        count = f"{tally.failed:,} of {counted(tally.rows, 'row')}"
        say(*shown, f"No result for {count}; the column 'problem' says why.", err=True)
        sys.exit(1)


def _cohort(scored: "ScoredTable") -> "Cohort":
    from cascade.report.case.posteriors_hidden import as_reported
    from cascade.tables.batch.cohort import Cohort

    return Cohort(scored, as_reported(scored.case))


def _write_report(cohort: "Cohort", path: Path, inputs: Sequence[str], *, force: bool) -> None:
    from cascade.publishing.documents import write_document
    from cascade.report.cohort.compose import cohort_document

    write_document(cohort_document(cohort), path, inputs, force=force)
    if cohort.case.priors != cohort.as_written.priors:
        say(
            "The report has no posteriors, because of 'posteriors hidden'. The file of results has them.",
            err=True,
        )


def _show(tally: "Tally") -> None:
    say(*map(one_line, _summary(tally)))
    if tally.validation:
        from cascade.cli.terminal import show
        from cascade.report.cohort.validation import for_a_terminal

        say("")
        show(for_a_terminal(tally.validation))
        say("")


def _summary(tally: "Tally") -> Iterator[str]:
    matching = tally.matching
    header, used, truth, identifier = matching.header, matching.used, matching.truth, matching.identifier
    yield from tally.table.notes
    groups = {title: [header[at] for at in used if used[at].kind == kind] for kind, title in _KINDS.items()}
    groups["Truth"] = [] if truth is None else [header[truth]]
    groups["Scores compared"] = [header[each.position] for each in matching.scores]
    groups["Identifier"] = [] if identifier is None else [header[identifier]]
    groups["Columns not used"] = [tally.table.names[at] for at in matching.others]
    groups["Questions with no column"] = matching.unanswered
    groups["Parameters with no column, so the same in every row"] = matching.fixed_beside(tally.case)
    yield from (f"{title}: {listing(names, most=60)}" for title, names in groups.items() if names)
    yield from tally.blanked
    yield from tally.cautions
    for standard, count in zip(tally.case.standards, tally.met.tolist(), strict=True):
        yield f"“{standard.text}” is met in {counted(count, 'row')}"
    for action, count in zip(tally.case.actions, tally.best.tolist(), strict=True):
        yield f"{action.name} is the best action in {counted(count, 'row')}"
