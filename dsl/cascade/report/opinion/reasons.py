"""Why the answer is what it is: the items that weigh most, for and against, and the pictures that fit the case."""

import math
from collections.abc import Iterator
from fractions import Fraction

from cascade.audit.leave_one_out import VISIBLE
from cascade.audit.pairs import NEUTRAL
from cascade.derivation.formulas import ReportedEvent
from cascade.inference.results import LN10, from_log10
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Bullets, Heading, Paragraph, Text
from cascade.report.opinion.claims import Addition
from cascade.report.opinion.draft import Comparison, Draft
from cascade.report.opinion.pictures import contributions, pictures
from cascade.report.prose import opening, say, series
from cascade.report.sentences import step_figure
from cascade.text.figures import chance_figure

# Removing this much doubt moves no ratio visibly.
LITTLE_DOUBT = Fraction(45, 1000)


def contribution_figures(composer: Composer) -> Iterator[Block]:
    """The chart of what each item adds, for the first of the ratios that answer the question."""
    draft = Draft(composer)
    yield from contributions(draft, draft.comparisons[0])


def reasons(draft: Draft) -> Iterator[Block]:
    evidence = draft.case.evidence
    if not evidence:
        return
    shown = draft.comparisons[: (draft.room.verdicts + 1) // 2]
    if len(evidence) == 1:
        yield Paragraph(
            (say("There is one item of evidence: {}.", draft.plain.item(evidence[0])), _chances(shown[0]))
        )
    else:
        yield Paragraph(
            f"The {len(evidence):,} items of evidence are taken in turn. Each has a factor, which allows for the items "
            "taken before it, and together the factors make the ratio. The largest are listed first."
        )
        for each in shown:
            if len(draft.comparisons) > 1:
                yield Heading(opening(each.title))
            yield from _sides(draft, each)
    yield from _little_doubt(draft)
    yield from pictures(draft, shown)


def _chances(comparison: Comparison) -> Text:
    """Only an observation or a report has a probability: a finding's numbers may be densities, or in proportion."""
    claims, _, pair = comparison
    if not claims.case.evidence[0].proposition or comparison.ratio.is_range:
        return ""
    logs = [claims.final.likelihoods[each] for each in pair]
    first, other = (chance_figure(from_log10(log / LN10) if log > -math.inf else Fraction(0)) for log in logs)
    return comparison.supposing(f" Its probability is {first} if {{first}}, and {other} if {{other}}.")


def _sides(draft: Draft, comparison: Comparison) -> Iterator[Block]:
    additions = comparison.claims.additions(comparison.pair)
    for sign, side in ((1, "{first}"), (-1, "{other}")):
        own = sorted(
            (each for each in additions if sign * each.log10 > NEUTRAL),
            key=lambda each: -round(abs(each.log10), 9),
        )
        named = [each for each in own[: draft.room.items] if abs(each.log10) >= VISIBLE] or own[:1]
        named = own if len(own) == len(named) + 1 else named
        parts = [opening(_weighed(draft, comparison, each)) for each in named]
        if rest := own[len(named) :]:
            parts.append(
                f"{len(rest):,} other items: together, {_factor(sum(abs(each.log10) for each in rest))}."
            )
        if sign < 0:
            parts += _only_given_the_rest(draft, comparison, {each.step for each in own})
        if parts:
            yield from (Paragraph(comparison.about(f"For {side}:")), Bullets(parts))
        else:
            yield Paragraph(comparison.about(f"For {side}: none of the items."))


def _only_given_the_rest(draft: Draft, comparison: Comparison, listed: set[int]) -> list[Text]:
    """Such as a report of fog that comes before the sighting that it weakens."""
    others = [each for each in comparison.claims.contrary(comparison.pair) if each.step not in listed]
    return [
        (
            opening(comparison.plain.item(draft.case.evidence[each.step - 1])),
            ": not in its turn, but once all the other items are in",
            f", {_factor(each.log10)}." if math.isfinite(each.log10) else ".",
        )
        for each in others[: max(1, draft.room.items - len(listed))]
    ]


def _factor(log10: float) -> str:
    return f"a factor of {step_figure(log10)}"


def _weighed(draft: Draft, comparison: Comparison, addition: Addition) -> Text:
    item = comparison.plain.item(draft.case.evidence[addition.step - 1])
    if math.isinf(addition.log10):
        return item, ": it rules out the other account."
    return item, f": {_factor(addition.log10)}."


def _leaves_little_doubt(event: ReportedEvent) -> bool:
    """Under every hypothesis, the event is all but settled the way that the reports point.

    A ratio near a bound is not enough: for a rare event, 1 is near the bound for its absence.
    """
    if event.is_direct or event.if_so == event.if_not or len(set(event.chances)) == 1:
        return False
    for chance in event.chances:
        so, not_so = chance * event.if_so, (1 - chance) * event.if_not
        if (not_so if event.if_so > event.if_not else so) > LITTLE_DOUBT * (so + not_so):
            return False
    return True


def _little_doubt(draft: Draft) -> Iterator[Block]:
    events = [working.event for working in draft.composer.derivation.unshared if working.event]
    settled = [
        draft.plain.claim(
            each.proposition._replace(holds=each.proposition.holds == (each.if_so > each.if_not))
        )
        for each in events
        if _leaves_little_doubt(each)
    ]
    if settled:
        yield Paragraph(
            say(
                "The reports leave little doubt that {}. More of the same would add almost nothing: what counts now "
                "is how probable that is on each account.",
                series(settled, draft.room.items + 1),
            )
        )
