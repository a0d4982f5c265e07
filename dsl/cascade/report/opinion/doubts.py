"""What would change the answer, the gravest first."""

from collections import Counter
from collections.abc import Iterator

from cascade.audit.pairs import NEUTRAL
from cascade.audit.turns import Turn
from cascade.decisions.verbal_scales import strength
from cascade.inference.results import Ratio
from cascade.report.case.tipping import turn_sentence
from cascade.report.document import Block, Bullets, Paragraph, Text
from cascade.report.opinion.claims import OVERTURNS, Doubt, Otherwise, Spread, chosen
from cascade.report.opinion.draft import Comparison, Draft
from cascade.report.prose import opening, quoted, say, series
from cascade.report.sentences import weight_clause
from cascade.text.figures import range_figures
from cascade.text.phrases import counted, listing

_COUNTED_AS = {
    "item": "item of evidence",
    "source": "source",
    "version": "version",
    "input": "figure",
    "turn": "figure",
}


def doubts(draft: Draft) -> Iterator[Block]:
    if not draft.case.evidence:
        return
    shown = chosen(draft.doubts, draft.room.doubts)
    sentences = [doubt_sentence(draft, each) for each in shown]
    if len(draft.case.evidence) == 1:
        sentences.append("Without the one item of evidence, nothing would favour any account.")
    if not all(each.composer.audit.is_whole for each in draft.claims):
        sentences.append("The case is too large to try leaving out each item, or changing each figure.")
    elif len(draft.case.evidence) > 1 and not any(each.kind in ("item", "source") for each in draft.doubts):
        sentences.append(
            "No one item or source decides it: leaving any one out changes the ratio by less than 5%."
        )
    if sentences:
        yield Bullets(sentences)
    yield from _the_rest(draft, shown)


def _subject(doubt: Doubt) -> tuple[str, object]:
    return _COUNTED_AS.get(doubt.kind, ""), doubt.subject


def _the_rest(draft: Draft, shown: list[Doubt]) -> Iterator[Block]:
    overturning = [each for each in draft.doubts if each.gravity.level == OVERTURNS]
    others = set(map(_subject, overturning)) - set(map(_subject, shown))
    counts = Counter(noun for noun, _ in others)
    parts = [
        counted(counts[noun], f"other {noun}", "other items of evidence" if noun.startswith("item") else "")
        for noun in dict.fromkeys(_COUNTED_AS.values())
        if counts[noun]
    ]
    decisive = {_subject(each) for each in overturning if each.kind == "item"}
    if len(decisive) == len(draft.case.evidence) and decisive & others:
        yield Paragraph(
            f"Leaving out any one of the {len(decisive):,} items of evidence would change {_what_changes(draft)}."
        )
        parts = parts[1:]
    if parts:
        yield Paragraph(f"The conclusion also turns on {listing(parts)}; see {draft.workings}.")


def _what_changes(draft: Draft) -> str:
    found = []
    for doubt in draft.doubts:
        if (
            isinstance(claim := doubt.claim, Otherwise)
            and claim.kind == "item"
            and doubt.gravity.level == OVERTURNS
        ):
            leader = (
                "which account leads" if claim.new_leader is not None else "which way the evidence points"
            )
            found.append("whether a standard is met" if claim.flipped else leader)
    return listing(sorted(set(found)), "or")


def doubt_sentence(draft: Draft, doubt: Doubt) -> Text:
    claims, claim = doubt.claims, doubt.claim
    comparison = draft.comparison(claims, claims.pairs[0] if isinstance(claim, Turn) else claim.pair)
    plain = comparison.plain
    if isinstance(claim, Turn):
        text = turn_sentence(claim, plain.hypothesis, plain.number(claim.sensitivity.number))
    elif isinstance(claim, Spread):
        text = _spread(draft, comparison, claim)
    else:
        text = _otherwise(draft, comparison, claim)
    return opening(
        ("on ", quoted(claims.case.contrast_name), ": ", text)
        if claims.case.asks and draft.comparisons[1:]
        else text
    )


def _the_ratio(draft: Draft, comparison: Comparison) -> Text:
    is_clear = comparison.claims.case.asks or draft.comparisons == [comparison]
    return "the ratio" if is_clear else comparison.about("the ratio for {first} against {other}")


def _otherwise(draft: Draft, comparison: Comparison, claim: Otherwise) -> Text:
    plain, case, then = comparison.plain, comparison.claims.case, claim.ratio
    if isinstance(claim.subject, int):
        lead = say("without {}", plain.item(case.evidence[claim.subject - 1]))
    elif claim.kind == "source":
        lead = say("without all that {} said or passed on", plain.source(claim.subject))
    else:
        description = next(each.description for each in case.versions if each.name == claim.subject)
        lead = say("on the version {}", plain.described(description, claim.subject))
    parts = [_change(draft, comparison, then)]
    if claim.new_leader is not None:
        parts.append(say("{} would lead", plain.hypothesis(claim.new_leader)))
    for standard, is_met in claim.flipped[:2]:
        parts.append(
            say("the standard {} would {}", plain.quoted(standard.text), "be met" if is_met else "not be met")
        )
    return lead, ", ", parts[0], ("; ", series(parts[1:])) if parts[1:] else "", "."


def _change(draft: Draft, comparison: Comparison, then: Ratio) -> Text:
    now, ratio = comparison.ratio, _the_ratio(draft, comparison)
    meaning = comparison.supposing(f"the evidence would be {weight_clause(then)}")
    if then.rational in (None, 0) or then.is_range or now.log10 is None or then.log10 is None:
        return meaning
    figures = ((comparison.figure(now, digits), comparison.figure(then, digits)) for digits in (2, 3, 4))
    old, new = next((each for each in figures if each[0] != each[1]), ("", ""))
    if not old:
        return ratio, f" would still be about {comparison.figure(now)}"
    text = ratio, f" would {'rise' if then.log10 > now.log10 else 'fall'} from {old} to {new}"
    return (text, ", so that ", meaning) if strength(then).favours <= 0 else text


def _spread(draft: Draft, comparison: Comparison, claim: Spread) -> Text:
    sensitivity = claim.sensitivity
    low, high = (
        comparison.figure(Ratio("", each)).replace("infinite", "infinity") for each in (claim.low, claim.high)
    )
    reach = _the_ratio(draft, comparison), f" could be anything from about {low} to {high}."
    if sensitivity is None:
        kinds = {
            each.limits
            for each in comparison.claims.composer.audit.inputs
            if each.is_stated and each.is_in_use
        }
        limits = kinds.pop() if len(kinds) == 1 else "stated or 95% limits"
        text = say(f"with all the uncertain figures anywhere within their {limits}, {{}}", reach)
    else:
        least, value, most = range_figures(sensitivity.range[0], sensitivity.value, sensitivity.range[1])
        wording = f"{{}} is taken as {value}. If it were anywhere from {least} to {most}, {{}}"
        if sensitivity.is_stated:
            # The ratio's own 95% interval weighs these values by the evidence, and so differs.
            aside = " which take no account of this evidence," if sensitivity.is_integrated else ""
            wording = f"{{}} is uncertain. Within its {sensitivity.limits} of {least} to {most},{aside} {{}}"
        text = say(wording, comparison.plain.number(sensitivity.number), reach)
    return text, comparison.about(" Below 1, it favours {other}.") if claim.low < -NEUTRAL else ""
