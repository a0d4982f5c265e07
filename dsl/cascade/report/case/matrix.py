"""The evidence against the hypotheses: which items tell them apart."""

import math
from collections.abc import Iterator

from cascade.audit.leave_one_out import TWOFOLD
from cascade.audit.pairs import most_worth_naming
from cascade.inference.results import LN10
from cascade.report.case.composer import Composer
from cascade.report.case.sequence import evidence_cell
from cascade.report.document import Block, Column, Heading, Mark, Paragraph, Text
from cascade.report.numbering import numeric
from cascade.report.prose import name
from cascade.text.figures import log_figure

MOST_COLUMNS_IN_THE_MATRIX = 6


def matrix(composer: Composer) -> Iterator[Block]:
    case, omissions = composer.case, composer.audit.without
    if len(case.hypotheses) < 3 or len(omissions) < 2:
        return
    shown = most_worth_naming(composer.evaluation.final, MOST_COLUMNS_IN_THE_MATRIX)
    shortfalls = [
        [(max(each.alone[state] for state in shown) - each.alone[state]) / LN10 for state in shown]
        for each in omissions
    ]
    rows = [
        [evidence_cell(item), *map(_shortfall, own)]
        for item, own in zip(case.evidence, shortfalls, strict=True)
    ]
    ranked = sorted(
        range(len(rows)), key=lambda row: [-round(each, 9) for each in sorted(shortfalls[row], reverse=True)]
    )
    yield Heading("What tells the hypotheses apart")
    caption = "Each item alone, the most discriminating first"
    if len(shown) < len(case.hypotheses):
        caption += f", for {len(shown)} of the {len(case.hypotheses):,} hypotheses"
    columns = [Column("Evidence"), *(numeric(name(case.hypotheses[state].name)) for state in shown)]
    yield from composer.table(caption, columns, [rows[row] for row in ranked])
    note = (
        "A hypothesis that makes the item most probable has 1, and 1/20 makes it twenty times less probable than "
        "that."
    )
    if composer.is_a_report:
        note += " Those in bold are within a factor of 2 of the best."
    yield Paragraph(note, is_aside=True)


def _shortfall(log10: float) -> Text:
    if not math.isfinite(log10):
        return "0"
    factor = log_figure(log10, 2).replace("1.0 × ", "")
    text = "1" if factor == "1.0" else f"1/{factor}"
    return Mark("strong", text) if log10 < TWOFOLD - 1e-9 else text
