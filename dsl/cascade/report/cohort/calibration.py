"""The sections that take the probabilities at their word: calibration, and the decision curve."""

from collections.abc import Iterator

from cascade.report.cohort.cells import estimate_cells, share, share_interval, unbroken, with_interval
from cascade.report.cohort.charts import MOST_LINES, calibration_chart, decision_chart
from cascade.report.document import Block, Column, Paragraph, Text
from cascade.report.numbering import Numbering, numeric
from cascade.report.prose import name, say
from cascade.tables.batch.validation_result import HypothesisFigures, Validation
from cascade.tables.validation.calibration import Tenths
from cascade.tables.validation.estimates import Estimate
from cascade.text.figures import two_places
from cascade.text.phrases import counted

PERCENTS_TABULATED = (2, 5, 10, 20, 30, 50, 70, 90)


def calibration_sentence(validation: Validation, figures: HypothesisFigures) -> Text:
    if not figures.line:
        return ""
    slope, intercept, certain_and_wrong = figures.line
    said: list[Text] = []
    if slope:
        fault = _fault(slope, 1, if_below="extreme", if_above="cautious")
        verdict = f": the probabilities are too {fault}" if fault else ""
        said.append(
            f"The calibration slope is {with_interval(slope, two_places)}, where 1 is right{verdict}. "
        )
    if intercept:
        fault = _fault(intercept, 0, if_below="high", if_above="low")
        hypothesis = name(validation.names[figures.state])
        said.append(
            say(
                "The calibration intercept is {}, where 0 is right{}. ",
                with_interval(intercept, two_places),
                say(": on the whole, the probabilities of {} are too {}", hypothesis, fault) if fault else "",
            )
        )
    if certain_and_wrong:
        said.append(
            say(
                "In {} the model was **certain and wrong**; the slope and intercept leave out such cases.",
                counted(certain_and_wrong, "case"),
            )
        )
    return tuple(said)


def _fault(estimate: Estimate, right: float, *, if_below: str, if_above: str) -> str:
    """There is one only where the interval leaves out the right value."""
    low, high = estimate.interval or (right, right)
    if high < right:
        return if_below
    return if_above if low > right else ""


def calibration(validation: Validation, numbering: Numbering, *, in_tenths: bool = True) -> Iterator[Block]:
    if validation.brier is None:
        return
    yield Paragraph(
        "Of the cases that are given a probability of 30%, about 30% should turn out true. This tests the priors as "
        "well as the ratios, so it will fail in a table whose cases were chosen by their outcome. The slope is that "
        "of the outcomes on the log odds given: below 1, the probabilities are too extreme. The intercept is found "
        "with the slope held at 1: below 0, they are too high. There is no slope where the probabilities are all "
        "alike, or part the true cases from the false without overlap."
    )
    rows: list[list[Text]] = [
        [
            unbroken(validation.names[each.state]),
            *estimate_cells(each.line.slope, two_places),
            *estimate_cells(each.line.intercept, two_places),
            f"{each.line.certain_and_wrong:,}" if each.line.certain_and_wrong else "",
        ]
        for each in validation.hypotheses
        if each.line
    ]
    if rows:
        headings = "Slope", "95% interval", "Intercept", "95% interval", "Certain and wrong"
        caption = "Calibration slope and intercept, which should be 1 and 0"
        yield from numbering.table(caption, [Column("Hypothesis"), *map(numeric, headings)], rows)
    if not in_tenths:
        return
    for each in validation.hypotheses[:MOST_LINES]:
        assert each.tenths
        yield from _tenths(each.tenths, name(validation.names[each.state]), numbering)


def _tenths(tenths: Tenths, hypothesis: Text, numbering: Numbering) -> Iterator[Block]:
    width = 100 // tenths.BINS
    columns = [Column("Probability given"), *map(numeric, ("Cases", "Expected true", "True", "95% interval"))]
    rows = [
        [
            f"{index * width}% to {(index + 1) * width}%",
            f"{true.total:,}",
            f"{tenths.expected[index]:,.1f}",
            share(*true),
            share_interval(true),
        ]
        for index, true in tenths.shares.items()
    ]
    yield from numbering.table(say("Calibration for {}", hypothesis), columns, rows)
    yield numbering.figure(
        say(
            "Calibration for {}, with exact 95% intervals. Sound probabilities lie along the diagonal.",
            hypothesis,
        ),
        calibration_chart(tenths),
        "The share of cases that were true against the probability that they were given.",
    )


def net_benefit(validation: Validation, numbering: Numbering, *, most: int = MOST_LINES) -> Iterator[Block]:
    curves = [(each.state, each.benefit) for each in validation.hypotheses if each.benefit][:most]
    if curves:
        yield Paragraph(
            say(
                "To act above a threshold of 10% is to accept nine needless actions for one that was needed. The "
                "**net benefit** is the true positives, less the false ones at that rate of exchange. The model is of "
                "use at the thresholds where it beats both acting in every case and acting in none, which scores 0."
            )
        )
    for state, benefit in curves:
        hypothesis = name(validation.names[state])
        rows = [
            [
                f"{percent}%",
                *(two_places(100 * each[percent - 1]) for each in (benefit.model, benefit.act_on_all)),
            ]
            for percent in PERCENTS_TABULATED
        ]
        columns = [Column("Threshold"), numeric("By the model"), numeric("In every case")]
        yield from numbering.table(
            say("Net benefit of acting on {}, per 100 cases", hypothesis), columns, rows
        )
        yield numbering.figure(
            say("Decision curve for acting on {}. The highest line is the best policy.", hypothesis),
            decision_chart(benefit, float(validation.true[state] / validation.cases)),
            "The net benefit at each threshold: of acting by the model, in every case, and in none.",
        )
