"""The tables that count hypotheses, standards and actions. All the columns of one table count the same cases."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cascade.engine.arithmetic import Array
from cascade.report.cohort.cells import share, unbroken
from cascade.report.document import Block, Column, Text
from cascade.report.numbering import Numbering, numeric
from cascade.report.prose import name, say, words
from cascade.tables.batch.cohort import Cohort, RowCounts
from cascade.text.phrases import counted

MOST_TRUTH_COLUMNS = 4


class _Cases(NamedTuple):
    counts: RowCounts
    wording: str
    has_truth: bool


def counts(cohort: Cohort, numbering: Numbering) -> Iterator[Block]:
    """Where only some cases have a recorded truth, they get tables of their own."""
    results, truths = cohort.with_result, cohort.with_truth
    groups = [
        _Cases(results, f"the {counted(results.rows, 'case')} with a result", truths.rows == results.rows)
    ]
    if 0 < truths.rows < results.rows:
        groups.append(_Cases(truths, f"the {counted(truths.rows, 'case')} whose truth is recorded", True))
    standards = [(words(each.text), words(each.wording)) for each in cohort.case.standards]
    actions = [(name(each.name), words(each.description)) for each in cohort.case.actions]
    for cases in groups:
        yield from _hypotheses(cohort, cases, numbering)
        if standards:
            columns, rows = _decisions(
                cohort, cases, standards, cases.counts.met, cohort.validator.met_by_truth
            )
            headings = [Column("Standard"), Column("Threshold"), numeric("Met in")]
            yield from numbering.table(f"Standards met, in {cases.wording}", [*headings, *columns], rows)
        if actions:
            columns, rows = _decisions(cohort, cases, actions, cases.counts.best, cohort.best_by_truth)
            headings = [Column("Action"), Column("In words"), numeric("Best in")]
            caption = f"The action with the highest expected payoff, in {cases.wording}"
            yield from numbering.table(caption, [*headings, *columns], rows)


def losses(cohort: Cohort, numbering: Numbering) -> Iterator[Block]:
    """Rows are seldom lost at random: a reading too low to record is commoner among the healthy."""
    if not cohort.failed_by_truth.any():
        return
    totals = cohort.true + cohort.failed_by_truth
    rows: list[list[Text]] = [
        [unbroken(each.name), f"{total:,.0f}", share(failed, total)]
        for each, total, failed in zip(cohort.case.hypotheses, totals, cohort.failed_by_truth, strict=True)
    ]
    if unknown := cohort.failed - int(cohort.failed_by_truth.sum()):
        total = cohort.rows - int(totals.sum())
        rows.append(["Not known", f"{total:,}", share(unknown, total)])
    caption = (
        "Cases with no result, by their truth. If the shares differ, the cases that remain are not a fair "
        "sample, and the figures here are biased."
    )
    yield from numbering.table(caption, [Column("Truth"), numeric("Cases"), numeric("No result in")], rows)


def _hypotheses(cohort: Cohort, cases: _Cases, numbering: Numbering) -> list[Block]:
    case, counts = cohort.case, cases.counts
    has_priors = case.priors != "none"
    columns = [
        Column("Hypothesis"),
        Column("In words"),
        numeric("Likeliest in" if has_priors else "Favoured in"),
        numeric("Expected"),
        numeric("True in"),
    ]
    rows: list[list[Text]] = [
        [
            unbroken(each.name),
            words(each.description),
            share(leading, counts.rows),
            f"{expected:,.1f}" if has_priors else "",
            share(true, counts.rows) if cases.has_truth else "",
        ]
        for each, leading, expected, true in zip(
            case.hypotheses, counts.leading, counts.expected, cohort.true, strict=True
        )
    ]
    caption = f"Hypotheses, in {cases.wording}."
    if has_priors:
        caption += " The number expected is the sum of the probabilities, and rests on the priors."
    if case.priors == "odds":
        caption += " The probabilities are relative to the hypotheses listed."
    if counts.leading.sum() < counts.rows:
        caption += " A tie counts for none."
    return numbering.table(caption, columns, rows)


def _decisions(
    cohort: Cohort, cases: _Cases, labels: Sequence[tuple[Text, Text]], totals: Array, by_truth: Array
) -> tuple[list[Column], list[list[Text]]]:
    """The columns for the truth, and the rows. In each row those columns add up to its total."""
    rows = [[*label, share(total, cases.counts.rows)] for label, total in zip(labels, totals, strict=True)]
    if not cases.has_truth:
        return [], rows
    hypotheses = cohort.case.hypotheses
    apart = len(hypotheses) if len(hypotheses) <= MOST_TRUTH_COLUMNS else MOST_TRUTH_COLUMNS - 1
    columns = [numeric(say("Truly {}", name(each.name))) for each in hypotheses[:apart]]
    for row, total, split in zip(rows, totals, by_truth, strict=True):
        row += [share(count, total) for count in split[:apart]]
        row.append(share(split[apart:].sum(), total) if apart < len(hypotheses) else "")
    return [*columns, numeric("Truly another")], rows
