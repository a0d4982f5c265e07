"""The sections of a study's report that test the difference between the two kinds of response."""

from collections.abc import Iterator, Sequence

from cascade.report.document import Block, Column, Heading, Mark, Paragraph, Text
from cascade.report.numbering import Numbering, numeric
from cascade.report.prose import joined, name, names, say
from cascade.tables.study.comparisons import CONFIDENCE, Paired
from cascade.tables.study.performance import Study
from cascade.tables.study.variance import Effect, Stratum, Variance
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
    steps = f"its first {counted(study.first_steps, 'step')}" if study.first_steps else "its steps"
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
    yield Heading("Analysis of variance")
    if not (variance := study.variance):
        yield Paragraph(
            "There is none: it needs conditions to compare, and two or more assessors who all "
            "have the same number of runs of each kind, or who each gave just one kind."
        )
        return
    yield Paragraph(joined(_account(variance), " "))
    yield from _variance_table(variance, numbering)
    if left_out := [each for each in study.factors if each not in variance.factors]:
        note = (
            "The analysis leaves out {}, which this design cannot separate from the other factors or the error, or "
            "which would make it too large. Any such effect is mixed into the rows above."
        )
        yield Paragraph(say(note, names(left_out)), is_aside=True)


def _account(variance: Variance) -> Iterator[Text]:
    sizes = variance.group_sizes
    for square in variance.latin_squares:
        yield say(
            "Each assessor met each level of {} with just one level of {}, so their interaction lies partly between "
            "assessors and partly within them.",
            *map(name, square),
        )
    if variance.is_type_vii:
        yield "This is the Type VII analysis of Lindquist (1953), as in the paper’s Table V."
    else:
        yield "The layout follows the paper’s Table V."
    if len(sizes) > 1:
        yield f"The assessors form {len(sizes):,} groups that were treated alike."
    if min(sizes) < max(sizes):
        yield (
            "The groups differ in size, so each effect is adjusted for all that do not contain it (Type II sums of "
            "squares), and the rows need not add up."
        )
    if any(stratum.error_df for stratum in variance.strata):
        yield "Each effect is tested against the next error below it, with no correction for sphericity."
    else:
        yield "No two assessors were treated alike, so there is no error to test an effect against."
    yield "Sums of squares are in percentage points squared."


def _variance_table(variance: Variance, numbering: Numbering) -> list[Block]:
    between, *within = variance.strata
    rows = []
    for title, strata in (("Between assessors", [between]), ("Within assessors", within)):
        if strata:
            rows.append(_subtotal(title, strata))
        for stratum in strata:
            effects = [effect for effect in variance.effects if effect.stratum == stratum.crossed]
            rows += map(_effect_row, effects)
            if effects and stratum.error_df:
                rows.append(["Error", *_squares(stratum.error_df, stratum.error_sum_of_squares), "", ""])
    rows.append(_subtotal("Total", variance.strata))
    headings: list[Text] = ["df", "Sum of squares", "Mean square", say("$F$"), say("$p$")]
    caption = say("Analysis of variance by {}", names(variance.factors))
    return numbering.table(caption, [Column("Source"), *map(numeric, headings)], rows, most=len(rows))


def _squares(df: int, total: float) -> list[Text]:
    return [f"{df:,}", f"{total * _SQUARED_POINTS:,.1f}", f"{total / df * _SQUARED_POINTS:,.1f}"]


def _subtotal(title: str, strata: Sequence[Stratum]) -> list[Text]:
    df, total, _ = _squares(sum(each.df for each in strata), sum(each.sum_of_squares for each in strata))
    return [Mark("strong", title), df, total, "", "", ""]


def _effect_row(effect: Effect) -> list[Text]:
    source = joined(map(name, effect.factors), " × "), f" ({effect.part})" if effect.part else ""
    return [source, *_squares(effect.df, effect.sum_of_squares), two_places(effect.f), p_value(effect.p)]
