"""The background and the assumptions, in plain sentences, and the declaration."""

from collections.abc import Iterator, Sequence

from cascade.compile.lints.dependent_sources import dependent_sources
from cascade.model.quantities import inputs_of
from cascade.report.case.uncertainty import is_past_its_interval, shift
from cascade.report.charts.labels import shortened
from cascade.report.document import Block, Bullets, Paragraph, Signature, Text
from cascade.report.opinion.draft import Draft
from cascade.report.prose import joined, opening, paragraphs, say, series, words
from cascade.text.figures import figure
from cascade.text.phrases import counted


def premises(draft: Draft) -> Iterator[Block]:
    case, details = draft.case, draft.case.details
    if len(details.background) <= draft.room.prose:
        yield from map(Paragraph, paragraphs(details.background))
    else:
        yield Paragraph(f"For the background, see {draft.workings}.")

    def own(texts: Sequence[str]) -> list[Text]:
        return [words(shortened(each, 2 * draft.room.longest)) for each in texts]

    known = [draft.plain.claim(each.proposition) for each in case.known if each.proposition]
    left_aside: list[Text] = [("Not considered: ", each) for each in own(details.not_considered)]
    items = _capped(draft, own(details.assumptions), "of the author’s assumptions")
    if known:
        items.append(say("Taken as known: {}.", joined(_first(known, draft.room.items + 1), "; ")))
    items += _of_the_calculation(draft)
    items += _capped(draft, left_aside, "matters not considered")
    yield Bullets([*items, *_own_scale(draft), *_cautions(draft)])


def _first(items: list[Text], most: int) -> list[Text]:
    return items if len(items) <= most else [*items[: most - 1], f"and {len(items) - most + 1:,} other facts"]


def _capped(draft: Draft, items: list[Text], what: str) -> list[Text]:
    most = draft.room.premises
    if not most:
        return [f"For {len(items):,} {what}, see {draft.workings}."] if items else []
    if len(items) <= most + 1:  # the last takes no more room than a pointer to it
        return items
    return [*items[:most], f"For {len(items) - most:,} more {what}, see {draft.workings}."]


def _of_the_calculation(draft: Draft) -> Iterator[Text]:
    case, plain, composer = draft.case, draft.plain, draft.composer
    accounts = (
        "The two accounts cannot both" if len(case.hypotheses) == 2 else "No two of the accounts can both"
    )
    is_exhaustive = case.priors in ("probabilities", "model")
    yield f"{accounts} be true{', and one of them is' if is_exhaustive else '. There may be other explanations'}."
    if len(case.evidence) > 1:
        sources = len({item.sources[0] for item in case.evidence if item.sources})
        yield (
            "The items of evidence are linked only in the ways that the author has set out"
            + (
                ": beyond those, no source was influenced by another, and they share no cause of error."
                if sources > 1
                else "."
            )
            + " If they overlap more than that, the ratio could be far too strong."
        )
    if learnt := composer.evaluation.learnt:
        most = max(learnt, key=lambda each: round(shift(each), 9))
        users = series([plain.owner(each) for each in most.users], draft.room.items + 1)
        others = f", and for {counted(len(learnt) - 1, 'other such figure')}" if learnt[1:] else ""
        wording = (
            "{} is not known exactly, and is the same for {}. What this case shows about it counts wherever it is "
            f"used. The ratio allows for that{others}."
        )
        if len(most.users) == 1:
            wording = wording.replace("is the same for", "bears on several things from")
        yield say(wording, opening(plain.number(most.number)), users)


def weak_premises(draft: Draft) -> Iterator[Text]:
    """Those that the author's own data tell against. They stand with the answer."""
    case, plain, learnt = draft.case, draft.plain, draft.composer.evaluation.learnt
    for group in dependent_sources(case)[:1]:
        yield say(
            "{} are taken to err independently, although their records failed a test of that. So their reports may "
            "be given the wrong weight.",
            opening(series(list(map(plain.source, group.names)), draft.room.items + 1)),
        )
    if strained := [plain.number(each.number) for each in learnt if is_past_its_interval(each)]:
        yield say(
            "On one account the evidence takes {} outside the stated interval, where little is known of it.",
            series(strained, 2),
        )


def _own_scale(draft: Draft) -> Iterator[Text]:
    if not isinstance(scale := draft.case.details.scale, str):
        bands = [(draft.plain.quoted(text), f" above {figure(edge, 15)}") for text, edge in scale]
        yield say("The words for a ratio follow the author’s own scale: {}.", series(bands, 12))


def _cautions(draft: Draft) -> Iterator[Text]:
    composer, sentences = draft.composer, []
    written = inputs_of(draft.case.numbers)
    if unsupported := sum(not number.basis for number in written):
        some = "any" if unsupported == len(written) else f"{unsupported:,}"
        sentences.append(f"No basis is stated for {some} of the {counted(len(written), 'figure')} put in.")
    if composer.warnings:
        sentences.append(
            f"The author’s file draws {counted(len(composer.warnings), 'warning')}; see {draft.workings}."
        )
    if sentences:
        yield " ".join(sentences)


def declaration(draft: Draft) -> Iterator[Block]:
    """Never cut: these are the words that the expert signs."""
    yield from map(Paragraph, paragraphs(draft.case.details.declaration))
    yield Signature(("Name", "Signature", "Date"))
