"""The sections of a cohort report that set the ratios themselves against the truth."""

from collections.abc import Iterator

from cascade.report.cohort.cells import share, shown, unbroken
from cascade.report.cohort.charts import tippett_plot
from cascade.report.document import Block, Column, Paragraph, Text
from cascade.report.numbering import Numbering, numeric
from cascade.report.prose import joined, name, say, words
from cascade.tables.batch.cohort import Cohort, Surprise
from cascade.text.figures import log_figure, log_percent, score_figure

MOST_CELLS_SHOWN = 8


def discrimination(cohort: Cohort, numbering: Numbering) -> Iterator[Block]:
    names, found = list(cohort.case.hypothesis_names), cohort.separations
    if not found:
        return
    yield Paragraph(
        say(
            "These measures judge the likelihood ratios alone, two hypotheses at a time. The **area under the ROC "
            r"curve** is how often a case of {} has a greater $\Lambda$ than a case of the alternative: 0.5 is "
            "chance, and 1 is perfect. **Cllr** is the average cost of believing the ratios as they stand: 0 is "
            "perfect, 1 is no better than silence, and above 1 they mislead. Its least value is what the best "
            "rescaling of these same ratios would cost; in a small table that flatters.",
            name(names[0]),
        )
    )
    figures = [
        [
            f"{len(each.first):,}",
            f"{len(each.other):,}",
            score_figure(each.area),
            score_figure(each.cllr),
            score_figure(each.least_cllr),
            share(each.misleading[0], len(each.first)),
            share(each.misleading[1], len(each.other)),
        ]
        for each in found.values()
    ]
    titles = [
        say("Cases of {}", name(names[0])),
        "Cases of the alternative",
        say(r"Area under the ROC curve of $\Lambda$"),
        "Cllr",
        "Least Cllr",
        say(r"Cases of {} with $\Lambda$ below 1", name(names[0])),
        say(r"Cases of the alternative with $\Lambda$ above 1"),
    ]
    columns = [Column("Measure"), *(numeric(say("Against {}", name(names[other]))) for other in found)]
    yield from numbering.table(
        "How well the ratios tell the cases apart", columns, list(zip(titles, *figures, strict=True))
    )
    for other, each in found.items():
        caption = say(
            r"Tippett plot for {} against {}. The further apart the curves, the better. The upright "
            r"line is $\Lambda$ = 1: "
            "the solid curve should cross it near the top, and the dashed one near the bottom.",
            name(names[0]),
            name(names[other]),
        )
        yield numbering.figure(
            caption,
            tippett_plot(each, [names[0], names[other]]),
            "For each true hypothesis, the share of cases above each ratio.",
        )


def second_look(cohort: Cohort, numbering: Numbering) -> Iterator[Block]:
    if not cohort.surprises:
        return
    yield Paragraph(
        "In these cases the evidence told most strongly against what proved true. Some such cases are bound to occur. "
        "They are also where a slip in the record, or a gap in the model, is most likely to show."
    )
    label = cohort.matching.identifier
    columns = [
        Column("Row"),
        Column("" if label is None else words(shown(cohort.table.names[label], 20))),
        Column("Truth"),
        Column("Favoured"),
        numeric("By a factor of"),
        numeric("Probability of the truth"),
        Column("Entries"),
    ]
    yield from numbering.table(
        "The most misleading evidence", columns, [_surprise(cohort, each, label) for each in cohort.surprises]
    )


def _surprise(cohort: Cohort, surprise: Surprise, label: int | None) -> list[Text]:
    hypotheses, cells, chance = cohort.case.hypotheses, surprise.cells, surprise.log_chance
    entries: list[Text] = [
        (name(meaning.name), "\u00a0", words(shown(cells[at], 20)))
        for at, meaning in cohort.matching.used.items()
        if cells.get(at) is not None
    ]
    if len(entries) > MOST_CELLS_SHOWN:
        entries[MOST_CELLS_SHOWN - 1 :] = [f"and {len(entries) - MOST_CELLS_SHOWN + 1} more"]
    return [
        f"{surprise.row:,}",
        "" if label is None or cells[label] is None else words(shown(cells[label])),
        unbroken(hypotheses[surprise.truth].name),
        unbroken(hypotheses[surprise.rival].name) if len(hypotheses) > 2 else "",
        log_figure(surprise.against, 2),
        "" if chance is None else log_percent(chance, 2),
        joined(entries, ", "),
    ]
