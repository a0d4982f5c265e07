"""The identities and cross-checks that were run on this case, and those that do not apply."""

import re
from collections.abc import Iterator

from cascade.inference.expectations import unmet_expectations
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Column, Mark, Paragraph
from cascade.report.prose import sentence, words
from cascade.text.phrases import counted

ROWS_IN_EXCERPT = 10


def _check_name(name: str) -> Mark:
    """Keeps each formula on one line."""
    return Mark(
        "words", re.sub(r" ([−+=]) |(?<=Table) |(?<=case) ", lambda gap: gap[0].replace(" ", "\u00a0"), name)
    )


def checks(composer: Composer) -> Iterator[Block]:
    case, derived = composer.case, composer.derivation
    if not case.evidence:
        return
    if derived.identities:
        yield Paragraph(
            f"The program ran {counted(len(derived.identities), 'check')} on this case. Had one failed, there would "
            "be no report. They test the calculation, and cannot test whether the inputs are right."
        )
        rows = [
            [_check_name(name), "Holds" if holds else "Fails", sentence(detail)]
            for name, holds, detail in derived.identities
        ]
        columns = [Column("Check"), Column("Outcome"), Column("Detail")]
        excerpt = f"the last {ROWS_IN_EXCERPT}", rows[-ROWS_IN_EXCERPT:]
        yield from composer.table("Checks that were run", columns, rows, excerpt=excerpt)
    if derived.not_applicable:
        others = [[_check_name(name), words(sentence(reason))] for name, reason in derived.not_applicable]
        yield from composer.table("Checks that do not apply", [Column("Check"), Column("Why not")], others)
    if case.expectations:
        unmet = len(unmet_expectations(composer.evaluation, "warning"))
        outcome = f"It does not meet {unmet:,}; see the warnings." if unmet else "The calculation agrees."
        yield Paragraph(
            f"The file states {counted(len(case.expectations), 'result')} that its author expects. {outcome}"
        )
