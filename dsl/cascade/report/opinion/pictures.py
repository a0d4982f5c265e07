"""The pictures that a lay reader uses, where they fit the case. Those without room go to the workings."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from cascade.report.case.beliefs import probability_figure
from cascade.report.charts.contributions import MOST_BARS, Bar, contributions_chart
from cascade.report.charts.icon_array import ICONS, icon_array
from cascade.report.charts.nomogram import nomogram
from cascade.report.charts.timeline import timeline
from cascade.report.document import Block, unmarked
from cascade.report.numbering import Numbering
from cascade.report.opinion.draft import Comparison, Draft, Picture
from cascade.report.prose import say
from cascade.text.figures import percent
from cascade.text.phrases import counted

MOST_MOMENTS = 8
MOST_THRESHOLDS = 4


def pictures(draft: Draft, comparisons: Sequence[Comparison]) -> Iterator[Block]:
    first, *others = (partial(contributions, draft, each) for each in comparisons)
    is_clinical = draft.case.details.scale == "clinical"
    wanted: list[Picture] = [first, partial(_timeline, draft)]
    wanted += [partial(_icon_array, draft), partial(_nomogram, draft)] if is_clinical else []
    wanted += others
    left = draft.room.pictures
    for picture in wanted:
        if not left:
            draft.pictures_left_out.append(picture)
        elif blocks := list(picture(draft)):
            left -= 1
            yield from blocks
    if not is_clinical:
        draft.pictures_left_out.append(partial(_nomogram, draft))


def contributions(
    draft: Draft, comparison: Comparison, numbering: Numbering | None = None
) -> Iterator[Block]:
    claims, plain, pair = comparison
    additions = claims.additions(pair)
    if len(additions) < 2:
        return
    ranked = sorted(additions, key=lambda each: -round(abs(each.log10), 9))
    apart = set(ranked if len(ranked) <= MOST_BARS else ranked[: MOST_BARS - 2])
    bars = [
        Bar(*plain.item_in_a_figure(draft.case.evidence[each.step - 1]), each.log10) for each in sorted(apart)
    ]
    for is_for in (True, False):
        if rest := [each.log10 for each in additions if each not in apart and (each.log10 >= 0) == is_for]:
            bars.append(Bar(counted(len(rest), "other item"), "", "", math.fsum(rest)))
    drawing = contributions_chart(bars, *map(plain.in_a_figure, pair))
    caption = comparison.lead if draft.comparisons[1:] else "", "What each item adds, after those before it."
    description = "A bar for each item of evidence, towards the account that it supports, with its factor."
    yield (numbering or draft).figure(caption, drawing, description)


def _timeline(draft: Draft, numbering: Numbering) -> Iterator[Block]:
    case, audit, focus = draft.case, draft.composer.audit, draft.focus
    if not (audit.moments and draft.own.final.posterior):
        return
    beliefs = [("Before any evidence", draft.composer.evaluation.start)]
    beliefs += [(each.label, each.belief) for each in audit.moments[-MOST_MOMENTS:]]
    if audit.moments[-1].step < len(case.evidence):
        beliefs.append(("On all the evidence", draft.own.final))
    points = [
        (label, float(each.posterior.rational(focus)), probability_figure(each.posterior, focus, case))
        for label, each in beliefs
        if each.posterior
    ]
    caption = say("The probability of {} at each moment.", draft.plain.hypothesis(focus))
    thresholds = list(_thresholds(draft))[:MOST_THRESHOLDS]
    description = "A line through the probability at each moment. The table of moments has its figures."
    yield numbering.figure(
        (caption, " The dashed lines are thresholds." if thresholds else ""),
        timeline(points, thresholds),
        description,
    )


def _thresholds(draft: Draft) -> Iterator[tuple[float, str]]:
    now = draft.composer.audit.decision
    for standard in draft.case.standards:
        if standard.against is None and standard.of == (draft.focus,):
            yield float(standard.threshold), f"{percent(standard.threshold)} {standard.text}"
    if draft.focus:
        return
    if now.test and len(now.test.between) == 1:
        is_treating = draft.case.details.scale == "clinical" and len(draft.case.actions) == 2
        titles = (
            ("test threshold", "treatment threshold")
            if is_treating
            else ("test above this", "test below this")
        )
        for edge, title in zip(now.test.between[0], titles, strict=True):
            if 0 < edge < 1:
                yield edge, f"{percent(Fraction(edge), 2)} {title}"
    else:
        for each in now.stretches[1:]:
            yield float(each.low), f"{percent(each.low, 2)} {unmarked(draft.plain.action(each.action))}"


def _icon_array(draft: Draft, numbering: Numbering) -> Iterator[Block]:
    prior, posterior = draft.composer.evaluation.start.posterior, draft.own.final.posterior
    if not (prior and posterior) or any(ratio.is_range for ratio in draft.own.final.ratios):
        return
    before, after = (each.rational(draft.focus) for each in (prior, posterior))
    caption = say(
        f"Of {ICONS:,} such patients with these findings, {{}} would hold for {_of_a_thousand(after)} (right). Before "
        f"the findings were known, it was {_of_a_thousand(before)} (left).",
        draft.plain.hypothesis(draft.focus),
    )
    panels = [
        (f"{title}: {_of_a_thousand(share)} of {ICONS:,}", share)
        for title, share in (("Before", before), ("After", after))
    ]
    yield numbering.figure(
        caption, icon_array(panels), f"Two grids of {ICONS:,} squares, with those shares shaded."
    )


def _of_a_thousand(share: Fraction) -> str:
    count = round(ICONS * share)
    if share in (0, 1):
        return "all" if share else "none"
    if count == ICONS:
        return f"more than {ICONS - 1:,}"
    return f"about {count:,}" if count else "fewer than 1"


def _nomogram(draft: Draft, numbering: Numbering) -> Iterator[Block]:
    prior, posterior = draft.composer.evaluation.start.posterior, draft.own.final.posterior
    if not (prior and posterior and len(prior) == 2):
        return
    comparison = draft.comparison(draft.own, draft.own.pairs[0])
    first, other = comparison.pair
    before, after = ((each.logs[first] - each.logs[other]) / math.log(10) for each in (prior, posterior))
    if comparison.ratio.is_range or not max(abs(before), abs(after)) < 12:
        return
    texts = (
        probability_figure(prior, first),
        comparison.figure(comparison.ratio),
        probability_figure(posterior, first, draft.case),
    )
    caption = comparison.about(
        "Fagan’s nomogram, for {first}. A straight line from any other starting probability, through the same ratio, "
        "gives the probability that would then follow."
    )
    description = "Three scales. A line runs from {} before, through the ratio {}, to {} after.".format(
        *texts
    )
    yield numbering.figure(caption, nomogram(before, after, texts), description)
