"""The sections that judge the whole model by the truth, for the report, a terminal and a notebook."""

from collections.abc import Callable, Iterator

import numpy as np

from cascade.report.cohort.calibration import calibration, calibration_sentence, net_benefit
from cascade.report.cohort.cells import estimate_cells, share, share_cells, shown, unbroken, with_interval
from cascade.report.cohort.charts import MOST_LINES, roc_chart
from cascade.report.document import Block, Column, Paragraph, Table, Text
from cascade.report.numbering import Numbering, numeric
from cascade.report.prose import name, quoted, say, series, words
from cascade.tables.batch.validation_result import ScoreComparison, Validation
from cascade.tables.validation.thresholds import TwoByTwo
from cascade.text.figures import p_value, score_figure
from cascade.text.phrases import counted

# A wider matrix would not fit the page.
MOST_IN_A_MATRIX = 7


def _leader(validation: Validation) -> str:
    return "favoured" if validation.case.priors == "none" else "likeliest"


def headline(validation: Validation) -> Iterator[Block]:
    value, interval, counts = share_cells(validation.accuracy)
    commonest = int(validation.true.argmax())
    yield Paragraph(
        say(
            "The {} hypothesis was the true one in {} cases: {} (95% interval {}). Always naming {} would be right "
            "in {}.",
            _leader(validation),
            counts,
            value,
            interval,
            name(validation.names[commonest]),
            share(validation.true[commonest], validation.cases),
        )
    )
    sentences = [_area_sentence(validation)]
    if validation.brier is not None:
        sentences.append(
            f" The Brier score is {score_figure(validation.brier)}, where 0 is perfect; giving every case this "
            f"table’s shares of the hypotheses would score {score_figure(validation.brier_without_evidence)}."
        )
    yield Paragraph(tuple(sentences))
    first, *others = validation.hypotheses
    if not others and (said := calibration_sentence(validation, first)):
        yield Paragraph(said)
    yield from (Paragraph(_comparison_sentence(validation, each)) for each in validation.comparisons)
    yield Paragraph(
        "If the model’s numbers were taken from these same cases, these figures flatter it.", is_aside=True
    )


def _area_sentence(validation: Validation) -> Text:
    if validation.auc is None:
        only = name(validation.names[validation.true.argmax()])
        return say("There is no area under the ROC curve, because the truth is {} in every case.", only)
    what = "the ratios" if validation.case.priors == "none" else "the probabilities"
    text = (
        f"The area under the ROC curve of {what} is {with_interval(validation.auc)}, where 0.5 is chance and 1 is "
        "perfect."
    )
    if len(validation.hypotheses) > 1:
        ranked = sum(each.auc is not None for each in validation.hypotheses)
        which = "hypotheses" if ranked == len(validation.hypotheses) else "hypotheses that were ever true"
        text += f" It is the mean for the {ranked:,} {which}, each against all the rest."
    return text


def _difference(value: float) -> str:
    return f"{value:+.3f}".replace("-", "−")


def _comparison_sentence(validation: Validation, comparison: ScoreComparison) -> Text:
    column, target = name(shown(comparison.column)), name(validation.names[comparison.hypothesis])
    unread = (
        f" In {counted(comparison.unreadable, 'case')} it is not a number." if comparison.unreadable else ""
    )
    if not comparison.areas:
        why = say("the cases that have one are not of both kinds, {} and not", target)
        return say(
            "The score {} cannot be compared: {}.{}",
            column,
            why if comparison.cases else "no case with a truth has one",
            unread,
        )
    model, score, difference, p = comparison.areas
    if difference.interval is None or difference.interval[0] <= 0 <= difference.interval[1]:
        verdict: Text = "These cases do not show that either is better."
    else:
        verdict = say("{} ranks these cases better.", "The model" if difference.value > 0 else "The score")
    return say(
        "In the {} with the score {}, where a {} one is taken to point to {}, its area is {} and the model’s is {}. "
        "The difference is {}{}. {}{}",
        counted(comparison.cases, "case"),
        column,
        "lower" if comparison.is_reversed else "higher",
        target,
        score_figure(score.value),
        score_figure(model.value),
        with_interval(difference, _difference),
        "" if p is None else f", with p {'' if p < 0.001 else '= '}{p_value(p)}",
        verdict,
        unread,
    )


def whole_model(validation: Validation, numbering: Numbering) -> Iterator[Block]:
    yield from _confusion(validation, numbering)
    if len(validation.hypotheses) > 1:
        yield from _each_hypothesis(validation, numbering)
    else:
        first = name(validation.names[0])
        caption = say("As a test for {}: a case is positive where that is the {}", first, _leader(validation))
        yield from _as_a_test(caption, validation.as_leader(0), numbering)
    curves = [(validation.names[each.state], each.curve) for each in validation.hypotheses if each.curve]
    if not curves:
        return
    yield Paragraph(
        say(
            "The **area under the ROC curve** is how often a case in which a hypothesis was true ranks above a "
            "case in which it was not, by {}. A tie counts half. Its interval is DeLong’s; those of shares are exact.",
            "the probability given"
            if validation.case.priors != "none"
            else "its likelihood against the mean of the others",
        )
    )
    caption = say(
        "The ROC curve for {} against {}: the hits and false alarms at every threshold. The diagonal is chance.",
        series([name(text) for text, _ in curves[:MOST_LINES]]),
        "the rest" if len(validation.hypotheses) > 1 else name(validation.names[1]),
    )
    yield numbering.figure(
        caption, roc_chart(curves[:MOST_LINES]), "The hit rate against the false alarm rate."
    )


def _confusion(validation: Validation, numbering: Numbering) -> list[Block]:
    names, matrix, leader = validation.names, validation.confusion, _leader(validation)
    caption = f"Confusion matrix: the cases by their truth and by the {leader} hypothesis"
    leaders = [*map(unbroken, names), "A tie"]
    rows: list[list[Text]]
    if len(names) > MOST_IN_A_MATRIX:
        cells = sorted(np.argwhere(matrix).tolist(), key=lambda cell: -matrix[*cell])
        rows = [[leaders[truth], leaders[led], f"{matrix[truth, led]:,}"] for truth, led in cells]
        return numbering.table(
            caption, [Column("Truth"), Column(leader.capitalize()), numeric("Cases")], rows
        )
    has_ties = matrix[:, -1].any()
    shown_columns = len(leaders) if has_ties else len(names)
    rows = [
        [say("Truly {}", truth), *(f"{count:,}" for count in counts[:shown_columns]), f"{sum(counts):,}"]
        for truth, counts in zip(leaders, matrix.tolist(), strict=False)
    ]
    columns = [Column(f"{leader.capitalize()}:"), *map(numeric, leaders[:shown_columns]), numeric("All")]
    return numbering.table(caption, columns, rows)


def _each_hypothesis(validation: Validation, numbering: Numbering) -> list[Block]:
    rows: list[list[Text]] = []
    for each in validation.hypotheses:
        cells = validation.as_leader(each.state)
        shares = cells.sensitivity, cells.specificity, cells.positive_predictive_value
        label = unbroken(validation.names[each.state])
        rows.append([label, *estimate_cells(each.auc), *(share_cells(one)[0] for one in shares)])
    headings = "ROC area", "95% interval", "Sensitivity", "Specificity", "Right when named"
    caption = f"Each hypothesis against all the rest. It is named where it is the {_leader(validation)}."
    return numbering.table(caption, [Column("Hypothesis"), *map(numeric, headings)], rows)


def _as_a_test(caption: Text, cells: TwoByTwo, numbering: Numbering) -> list[Block]:
    measures = {
        "Sensitivity": cells.sensitivity,
        "Specificity": cells.specificity,
        "Positive predictive value": cells.positive_predictive_value,
        "Negative predictive value": cells.negative_predictive_value,
    }
    columns = [Column("Measure"), *map(numeric, ("Share", "95% interval", "Cases"))]
    return numbering.table(
        caption, columns, [[title, *share_cells(each)] for title, each in measures.items()]
    )


def standards(validation: Validation, numbering: Numbering) -> Iterator[Block]:
    for standard, target, cells in validation.standards:
        caption = say(
            "{} ({}) as a test for {}: a case is positive where it is {}",
            quoted(standard.text),
            words(standard.wording),
            series([name(validation.names[state]) for state in target], joiner="or"),
            "met" if standard.is_above else "not met",
        )
        yield from _as_a_test(caption, cells, numbering)
    if validation.standards:
        yield Paragraph(
            "Predictive values hold only where the hypotheses are as common as they are in this table.",
            is_aside=True,
        )


def existing_scores(validation: Validation, numbering: Numbering) -> Iterator[Block]:
    for each in validation.comparisons:
        if not each.areas:
            continue
        column, target = shown(each.column), name(validation.names[each.hypothesis])
        rows: list[list[Text]] = [
            ["The model", *estimate_cells(each.areas.first)],
            [name(column), *estimate_cells(each.areas.second)],
            ["The difference", *estimate_cells(each.areas.difference, _difference)],
        ]
        caption = say(
            "The model and {} as tests for {}, in the same {}, by DeLong’s paired method",
            name(column),
            target,
            counted(each.cases, "case"),
        )
        yield from numbering.table(
            caption, [Column("Ranked by"), numeric("ROC area"), numeric("95% interval")], rows
        )
        yield numbering.figure(
            say("The ROC curves of the model and of {}, for {}.", name(column), target),
            roc_chart(list(zip(("The model", column), each.curves, strict=True))),
            "The hit rate against the false alarm rate, for the model and for the score.",
        )


VALIDATION_SECTIONS: list[tuple[str, Callable[[Validation, Numbering], Iterator[Block]]]] = [
    ("The model against the truth", whole_model),
    ("The standards as tests", standards),
    ("Calibration", calibration),
    ("Decision curve", net_benefit),
    ("Against an existing score", existing_scores),
]


def validation_html(validation: Validation) -> str:
    from cascade.report.notebook import sections_html

    numbering = Numbering()
    parts = ((write.__name__, title, write(validation, numbering)) for title, write in VALIDATION_SECTIONS)
    return sections_html(numbering.sections([("summary", "Summary", headline(validation)), *parts]))


def for_a_terminal(validation: Validation) -> Iterator[Block]:
    """The headline, and the tables that add to it. A terminal has no appendix to send the rest of one to."""
    yield from headline(validation)
    numbering = Numbering()
    blocks = [*whole_model(validation, numbering), *standards(validation, numbering)]
    blocks += calibration(validation, numbering, in_tenths=False)
    blocks += net_benefit(validation, numbering, most=1)
    whole = {table.caption: table for table in numbering.appendix if isinstance(table, Table)}
    yield from (
        whole.get(each.caption, each)._replace(label="") for each in blocks if isinstance(each, Table)
    )
