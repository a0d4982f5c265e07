"""The conclusion as it was and as it is: each ratio, and any posteriors and standards."""

import math
from collections.abc import Iterator, Sequence

from cascade.comparison.ratios import Weighing, hypothesis_keys
from cascade.comparison.result import Assessment, Comparison, StandardOutcome
from cascade.decisions.verbal_scales import strength
from cascade.report.addendum.changes import factor
from cascade.report.addendum.descriptions import Descriptions
from cascade.report.document import Block, Bullets, Column, Heading, Paragraph, Text, Verdict
from cascade.report.numbering import Numbering, numeric
from cascade.report.prose import filled, joined, quoted, say, series, words
from cascade.report.sentences import (
    WHY_A_RANGE,
    factor_figure,
    ratio_span,
    support_sentence,
    weight_clause,
    weighting_sentence,
)
from cascade.text.figures import figure, percent, ratio_figure
from cascade.text.phrases import counted

# Below this, in log10, two ratios are alike to eleven figures.
NO_GAP = 1e-12
MOST_INTERVALS = 6


def conclusion(comparison: Comparison, numbering: Numbering) -> Iterator[Block]:
    before, after = Descriptions(comparison.before), Descriptions(comparison.after)
    cases = comparison.before.case, comparison.after.case
    yield Paragraph((_opening(comparison), _on_versions(comparison)))
    yield from _verdicts(comparison, before, after)
    yield from _versions(comparison, after, numbering)
    yield from _not_compared("Weighed now, and not before", "The evidence is ", comparison.only_new, after)
    yield from _not_compared("Weighed before, and not now", "The evidence was ", comparison.only_old, before)
    weighings = *comparison.old, *comparison.new, *comparison.only_old, *comparison.only_new
    if any(each.ratio.is_range for each in weighings):
        yield Paragraph(WHY_A_RANGE)
    standards = list(comparison.standards)
    if any(each.details.hides_posteriors for each in cases):
        standards = [each for each in standards if not each.is_on_a_posterior]
    else:
        yield from _posteriors(comparison, before, after, numbering)
        yield from _best_course(_course(comparison.before, before), _course(comparison.after, after))
    if standards:
        yield Heading("Standards")
        yield Bullets([_standard(each) for each in standards])


def _on_versions(comparison: Comparison) -> str:
    if comparison.a_version_has_moved:
        return " The ratios on the other versions are not all as they were: see below."
    if comparison.versions:
        which = "the ratio" if len(comparison.new) == 1 else "the first ratio"
        return f" On each other version, {which} is unchanged."
    has_versions = comparison.before.case.versions or comparison.after.case.versions
    return " Other versions within them are not compared." if has_versions else ""


def _versions(comparison: Comparison, described: Descriptions, numbering: Numbering) -> Iterator[Block]:
    if not comparison.a_version_has_moved:
        return
    rows = [
        [
            described.plain.described(version.description, version.name),
            *(ratio_figure(each) if each else "not given" for each in (old, new)),
        ]
        for version, old, new in comparison.versions
    ]
    caption = "The ratio on each other version, for ", _pair(comparison.new[0], described)
    yield from numbering.table(caption, [Column("Version"), numeric("Before"), numeric("Now")], rows)


def _verdicts(comparison: Comparison, before: Descriptions, after: Descriptions) -> Iterator[Verdict]:
    for place, (old, new) in enumerate(zip(comparison.old, comparison.new, strict=True), 1):
        sentences = _stated("The evidence is now ", new, after)
        if place <= MOST_INTERVALS:
            sentences += _interval(new, comparison.after)
        if not _is_unchanged(old, new, before, after):
            sentences += _stated("Before, the evidence was ", old, before)
        sentences += [*_movement(old, new), *_weighting(new, after), *_cautions(old, new, before, after)]
        number = f"Ratio {place}. " if len(comparison.new) > 1 else ""
        yield Verdict(ratio_figure(new.ratio), (number, _pair(new, after)), sentences)


def _not_compared(
    heading: str, opening: str, weighings: Sequence[Weighing], described: Descriptions
) -> Iterator[Block]:
    if weighings:
        yield Heading(heading)
        yield Bullets([(_title(each), joined(_stated(opening, each, described), " ")) for each in weighings])


def _opening(comparison: Comparison) -> str:
    changes = comparison.changes
    if not changes and comparison.a_version_has_moved:
        return "The author’s own evidence and figures are the same in the earlier assessment and the present one."
    if not changes:
        return "Nothing that bears on the result differs between the earlier assessment and the present one."
    opening = f"The present assessment differs from the earlier one by {counted(len(changes), 'change')}."
    if not comparison.new:
        return (
            f"{opening} The two do not weigh the same propositions, so their ratios cannot be compared, "
            "and no change can be given an effect."
        )
    return opening


def _title(weighing: Weighing) -> Text:
    return (words(weighing.case.contrast_name), ": ") if weighing.pair.contrast else ""


def _pair(weighing: Weighing, described: Descriptions) -> Text:
    return _title(weighing), say("{} against {}", *described.sides(weighing))


def _stated(opening: str, weighing: Weighing, described: Descriptions) -> list[Text]:
    case, ratio = weighing.case, weighing.ratio
    sentences = f"{opening}{weight_clause(ratio)}.", support_sentence(ratio, case.details.scale)
    return [filled(each, case, *described.sides(weighing)) for each in sentences if each]


def _is_alike(old: Weighing, new: Weighing) -> bool:
    return old.ratio.log10 == new.ratio.log10 or abs(new.log10 - old.log10) < NO_GAP


def _is_unchanged(old: Weighing, new: Weighing, before: Descriptions, after: Descriptions) -> bool:
    is_worded_alike = (
        before.sides(old) == after.sides(new) and old.case.details.scale == new.case.details.scale
    )
    return _is_alike(old, new) and is_worded_alike


def _interval(weighing: Weighing, assessment: Assessment) -> Iterator[Text]:
    """Turned as the sentence before it is."""
    if ends := assessment.interval(weighing):
        low, high = (-ends[1], -ends[0]) if weighing.log10 < 0 else ends
        doubt = ", which takes in 1" if low < 0 < high else ""
        yield f"The possible values of the uncertain numbers give a 95% interval of {ratio_span(low, high)}{doubt}."


def _the_other_way(weighing: Weighing) -> str:
    """A report gives a ratio below 1 as its reciprocal, so that is the figure that its reader knows."""
    turned = strength(weighing.ratio)
    is_turned = turned.favours < 0 and math.isfinite(weighing.log10)
    return f" (that is, {factor_figure(turned.ratio)} the other way)" if is_turned else ""


def _best_course(was: Text, now: Text) -> Iterator[Block]:
    if not now:
        return
    yield Heading("The best course")
    lead = "On the values that the author gives to the outcomes, "
    if not was or was == now:
        yield Paragraph((lead, "it is still " if was else "it is ", now, "."))
    else:
        yield Paragraph(say(lead + "it was {}, and **is now** {}.", was, now))


def _course(assessment: Assessment, described: Descriptions) -> Text:
    decision, plain = assessment.decision, described.plain
    if decision.test and decision.test.is_best:
        return "to test first, with ", plain.question(decision.test.question)
    return series(list(map(plain.action, decision.best)), joiner="or")


def _movement(old: Weighing, new: Weighing) -> Iterator[Text]:
    gap = new.log10 - old.log10
    if _is_alike(old, new):
        yield "The ratio is unchanged."
        return
    figures = [(ratio_figure(old.ratio, digits), ratio_figure(new.ratio, digits)) for digits in range(3, 7)]
    was, now = next(((one, other) for one, other in figures if one != other), figures[0])
    moved = f"The ratio has gone from {was}{_the_other_way(old)} to {now}{_the_other_way(new)}"
    if old.ratio.is_range or new.ratio.is_range or not math.isfinite(gap):
        yield f"{moved}."
    elif abs(gap) <= old.ratio.error + new.ratio.error:
        yield f"{moved}, which is within the error of the calculation."
    else:
        yield f"{moved}: it is {'multiplied' if gap > 0 else 'divided'} by {factor(gap)}."
    if old.log10 * new.log10 < 0 and all(abs(each.log10) > each.ratio.error + NO_GAP for each in (old, new)):
        yield say("**The evidence now points the other way.**")


def _weighting(weighing: Weighing, described: Descriptions) -> Iterator[Text]:
    """How a contrast weighs the hypotheses within a side, which its ratio rests on."""
    contrast = weighing.case.asks
    if contrast and contrast.weighed_by == "weights":
        weights = [
            (figure(weight.value), " for ", described.hypothesis(state))
            for state, weight in enumerate(contrast.weights)
            if weight
        ]
        yield say("It now takes the relative weights to be {}.", series(weights))
    elif sentence := weighting_sentence(weighing.case):
        yield sentence


def _cautions(old: Weighing, new: Weighing, before: Descriptions, after: Descriptions) -> Iterator[Text]:
    if before.sides(old) != after.sides(new):
        yield say(
            "**The propositions are worded differently.** The two ratios can be compared only if the new words "
            "mean what the earlier ones did."
        )
    for which, weighing in (("earlier", old), ("present", new)):
        if not weighing.is_as_reported:
            yield (
                f"The {which} assessment sets out its propositions in another order. Its ratio is restated here, "
                "so that like is compared with like."
            )


def _posteriors(
    comparison: Comparison, before: Descriptions, after: Descriptions, numbering: Numbering
) -> Iterator[Block]:
    propositions: dict[str, Text] = {}
    old: dict[str, str] = {}
    new: dict[str, str] = {}
    for assessment, described, column in ((comparison.after, after, new), (comparison.before, before, old)):
        if posterior := assessment.evaluation.posterior:
            for state, key in enumerate(hypothesis_keys(assessment.case)):
                propositions.setdefault(key, described.hypothesis(state))
                column[key] = percent(posterior.rational(state))
    rows = [[text, old.get(key, "–"), new.get(key, "–")] for key, text in propositions.items()]
    if not rows:
        return
    yield from numbering.table(
        "The probability of each proposition, which rests on the priors as well as on the evidence",
        [Column("Proposition"), numeric("Before"), numeric("Now")],
        rows,
    )
    if any(side.case.priors == "odds" for side in (comparison.before, comparison.after)):
        yield Paragraph("These are relative to the propositions listed, which may not be all.", is_aside=True)


def _standard(outcome: StandardOutcome) -> Text:
    standard, old, new = quoted(outcome.standard.text), outcome.old, outcome.new
    if not old:
        return standard, f" is new, and is {new}."
    if not new:
        return standard, f" was {old}, and is no longer applied."
    redefined = " The standard itself has changed." if outcome.is_redefined else ""
    if old == new:
        return standard, f" is still {new}.", redefined
    return standard, say(f" was {old}, and **is now {new}**."), redefined
