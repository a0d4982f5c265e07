"""Λ after each item of evidence."""

import math
from collections.abc import Iterator

from cascade.model.declarations import Evidence
from cascade.report.case.composer import Composer
from cascade.report.charts.ratio_charts import sequence_chart
from cascade.report.document import Block, Column, Paragraph, Text
from cascade.report.numbering import MOST_ROWS_IN_BODY, weightiest
from cascade.report.prose import date_text, name, reading_of, say, together, words
from cascade.text.figures import ratio_figure


def evidence_cell(item: Evidence) -> Text:
    label = "" if item.label == item.wording else (name(item.label), ": ")
    basis = (" (", words(item.basis), ")") if item.basis else ""
    kind = "observed: " if item.kind == "observed" else ""
    return together(label, kind, name(item.wording), reading_of(item), basis)


def sequence(composer: Composer) -> Iterator[Block]:
    case, evaluation = composer.case, composer.evaluation
    if not case.evidence:
        return
    yield Paragraph(
        "Each ratio is for all the evidence so far. The steps depend on the order in which the evidence is taken. "
        "The end does not."
    )
    rows: list[list[Text]] = [["0", "Before any evidence", "", *composer.beliefs.cells(evaluation.start)]]
    rows += [
        [f"{step:,}", evidence_cell(item), date_text(item.date), *composer.beliefs.cells(belief)]
        for step, (item, belief) in enumerate(zip(case.evidence, evaluation.steps, strict=True), 1)
    ]
    columns = [Column("Step"), Column("Evidence"), Column("Date"), *composer.beliefs.columns]
    excerpt = weightiest(rows, [math.inf, *composer.item_weights[:-1], math.inf])
    yield from composer.table(
        "The evidence in the order of the file", columns, rows, most=MOST_ROWS_IN_BODY, excerpt=excerpt
    )

    if len(case.evidence) > 1:
        derived = composer.derivation
        is_one_event = len(derived.workings) == 1 and not (derived.why_no_formula or derived.averaging)
        only = derived.workings[0].event if is_one_event else None
        pairs = composer.beliefs.pairs
        bounds = only.bounds(1) if only and not only.is_direct and len(evaluation.ratios) == 1 else ()
        limits = [-each.log10 if pairs[0].first else each.log10 for each in bounds if each.log10 is not None]
        caption = "The ratio after each item."
        caption += " No number of such reports can take it past the dashed limits." if bounds else ""
        caption += (
            f" The {len(pairs)} closest ratios are shown." if len(evaluation.ratios) > len(pairs) else ""
        )
        if any(ratio.rational in (None, 0) for ratio in evaluation.ratios):
            caption += " A hollow point on the edge stands for 0 or infinity."
        end = ratio_figure(evaluation.final.between(pairs[0]))
        description = f"A line chart of the ratio after each item, from 1 to {end}."
        yield composer.figure(say(caption), sequence_chart(evaluation, pairs, limits), description)
