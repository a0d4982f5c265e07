"""The sections of a study's report that test the difference between the two kinds of response."""

from collections.abc import Iterator

from cascade.report.document import Block, Column, Heading, Paragraph, Text
from cascade.report.numbering import Numbering, numeric
from cascade.report.prose import joined, name, names, say
from cascade.tables.study.comparisons import CONFIDENCE, MOST_CELL_MEANS, Paired, Variance
from cascade.tables.study.performance import Study
from cascade.text.figures import p_value, percentage_points, two_places
from cascade.text.phrases import counted

# From fractions squared to percentage points squared, as the paper's Table V has them.
_SQUARED_POINTS = 100**2


def paired_sentence(paired: Paired, first_steps: int | None) -> str:
    text = f"Over the first {counted(first_steps, 'step')} and within" if first_steps else "Within"
    text += " each assessor, the difference in favour of likelihoods averaged "
    text += f"{percentage_points(paired.difference)} percentage points"
    if not paired.interval:
        return f"{text}. It was the same for everyone, so there is no interval."
    low, high = map(percentage_points, paired.interval)
    return f"{text} ({CONFIDENCE:.0%} confidence interval {low} to {high})."


def tests(study: Study, numbering: Numbering) -> Iterator[Block]:
    steps = f"its first {counted(study.first_steps, 'step')}" if study.first_steps else "all its steps"
    yield Paragraph(
        f"Each run is scored by its mean posterior on the truth over {steps}. The tests treat the assessors as a "
        "sample and the cases as fixed, so they say nothing of other cases."
    )
    yield Heading("Paired comparison")
    if paired := study.paired:
        text = f"{paired_sentence(paired, None)} Likelihoods did better for {paired.better:,} of the "
        text += f"{paired.assessors:,} assessors who gave both kinds."
        if paired.t is not None:
            p = p_value(paired.p)
            freedom = counted(paired.assessors - 1, "degree")
            text += f" The paired $t$ is {two_places(paired.t)} on {freedom} of freedom; "
            text += f"$p$ {'' if p.startswith('<') else '= '}{p}."
        if not study.has_same_cases:
            text += (
                " **Not every case was judged both ways**, so part of the difference may lie in the cases."
            )
        yield Paragraph(say(text))
    else:
        yield Paragraph(
            "There is none: it needs at least two assessors who each gave both kinds of response."
        )
    yield Heading("Repeated-measures analysis of variance")
    if not study.variance:
        yield Paragraph(
            "There is none: it needs a balanced design, in which each of two or more assessors has the same number "
            f"of runs in every condition, and no more than {MOST_CELL_MEANS:,} assessors times conditions."
        )
        return
    text = (
        "This follows the paper’s Table V. Each effect is tested against its own interaction with the assessors, "
        "with no correction for sphericity. Sums of squares are in percentage points squared."
    )
    if len(study.variance) > 1:
        text += " The factors are not all crossed within each assessor, so there is more than one analysis."
    yield Paragraph(text)
    for variance in study.variance:
        yield from _variance_table(variance, numbering)
    if left_out := [each for each in study.factors if all(each not in v.factors for v in study.variance)]:
        note = "Averaged over, as not balanced within each assessor or too large to analyse: {}."
        yield Paragraph(say(note, names(left_out)), is_aside=True)


def _variance_table(variance: Variance, numbering: Numbering) -> list[Block]:
    def squares(df: int, total: float) -> list[Text]:
        return [f"{df:,}", f"{total * _SQUARED_POINTS:,.1f}", f"{total / df * _SQUARED_POINTS:,.1f}"]

    rows: list[list[Text]] = [
        ["Between assessors", *squares(variance.assessors - 1, variance.between_assessors), "", ""]
    ]
    for effect in variance.effects:
        source = joined(map(name, effect.factors), " × ")
        rows.append(
            [source, *squares(effect.df, effect.sum_of_squares), two_places(effect.f), p_value(effect.p)]
        )
        rows.append([("Error for ", source), *squares(effect.error_df, effect.error_sum_of_squares), "", ""])
    headings: list[Text] = ["df", "Sum of squares", "Mean square", say("$F$"), say("$p$")]
    caption = say("Analysis of variance by {}", names(variance.factors))
    return numbering.table(caption, [Column("Source"), *map(numeric, headings)], rows, most=len(rows))
