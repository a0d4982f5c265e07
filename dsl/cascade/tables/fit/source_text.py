"""A fit -> the text of a file of `source` declarations, to `include`, or of a whole case."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from cascade.diagnostics.messages import CallError
from cascade.model.declarations import NO, YES
from cascade.syntax.naming import distinct_names, legal_name, one_line
from cascade.syntax.spelling import name_key
from cascade.syntax.writing import basis, counts_row, declaration, given, labels, prose
from cascade.tables.fit.blanks import HOW_TO_COUNT_THEM
from cascade.tables.fit.fitting import RatingsFit, prevalence_in_words
from cascade.tables.fit.independence import LEVEL
from cascade.tables.fit.intervals import with_interval
from cascade.tables.fit.latent_classes import HALF
from cascade.tables.fit.panel import Panel
from cascade.tables.fit.whole_case import ask_line, compared_event
from cascade.text.figures import float_figure
from cascade.text.phrases import counted, listing


def source_names(fit: RatingsFit) -> tuple[str, ...]:
    """A rater gives way to the names that the file itself declares."""
    taken = list(filter(None, (fit.options.profile, subject(fit) if fit.options.as_case else "")))
    wanted = [*taken, *fit.ratings.names]
    return distinct_names(wanted, lambda rater: legal_name(re.sub(r"^(?=\d)", "rater_", rater)))[len(taken) :]


def subject(fit: RatingsFit) -> str:
    """The event that the sources rate."""
    unnamed = "condition" if fit.options.as_case and fit.ratings.classes.is_yes_no else "grade"
    event = fit.options.about or legal_name(fit.options.truth or unnamed)
    if name_key(event) == name_key(fit.options.profile):
        raise CallError(f"'{event}' is the name of what is rated, so the profile needs another")
    return event


def has_rates(fit: RatingsFit, rater: int) -> bool:
    """In a whole case, codes such as 1 and 2 stay a scale: `batch` would take the 1 for a yes."""
    is_coded = fit.ratings.raters[rater].scale.answers != ("yes", "no")
    return fit.is_yes_no(rater) and not (fit.options.as_case and is_coded)


def account(fit: RatingsFit) -> list[str]:
    """What was fitted, how, and what came of the test."""
    ratings, independence = fit.ratings, fit.independence
    lines = [
        f"{_method(fit)}: {counted(fit.items, 'item')}, {counted(len(ratings.raters), 'rater')}; "
        f"log-likelihood {fit.best.log_likelihood:.3f}.",
        f"Prevalence among these items: {prevalence_in_words(ratings, fit.best)}.",
        *_codes(fit),
    ]
    if ratings.skipped:
        lines.append(f"Left out {ratings.skipped.in_words}; {HOW_TO_COUNT_THEM}.")
    if fit.options.blank:
        lines.append(f"A blank rating is counted as the answer '{one_line(fit.options.blank)}'.")
    if fit.panel:
        worths = listing([float_figure(each, 2) for each in fit.panel.inflation.tolist()])
        lines.append(
            f"The profile gives every rater the panel's rates. Ratings of one item, or by one rater, are alike, so "
            f"it takes {worths} of them to count as one, for the truths {listing(ratings.classes.answers)}."
        )
    if not fit.options.as_case and not all(map(fit.is_yes_no, range(len(ratings.raters)))):
        states = listing(labels(fit.ratings.classes.answers))
        kind = (
            "a yes/no event or a hypothesis"
            if ratings.classes.is_yes_no
            else f"an event with the states {states}"
        )
        lines.append(f"The case must declare '{subject(fit)}' as {kind}; --about gives it another name.")
    if len(ratings.raters) > 1:
        outcome = {
            True: f"not rejected, in {counted(independence.tests, 'test')} at {LEVEL:.0%} overall",
            False: "rejected",
            None: "this table cannot test it",
        }[independence.holds]
        lines.append(f"Independence of the raters (Assumption 2): {outcome}.")
    return lines


def _method(fit: RatingsFit) -> str:
    if fit.ratings.is_verified.all():
        return "Counted against the truth"
    if fit.verified_items:
        return f"Fitted with the truth of {fit.verified_items:,}, and without that of the rest"
    return "Fitted without the truth"


def _codes(fit: RatingsFit) -> Iterator[str]:
    """What was taken for yes, where the table does not say so in a word."""
    raters, classes = fit.ratings.raters, fit.ratings.classes
    users = defaultdict(list)
    for rater in raters:
        if rater.scale.is_yes_no:
            users[rater.scale.answers].append(rater.name)
    places = [
        ("a rating" if len(names) == len(raters) else f"a rating by {listing(names, most=8)}", answers)
        for answers, names in users.items()
    ]
    if fit.options.truth and classes.is_yes_no:
        places.append(("the truth", classes.answers))
    for place, answers in places:
        if answers[YES] != "yes":
            yield f"In {place}, '{answers[YES]}' is yes and '{answers[NO]}' is no."


def declarations(fit: RatingsFit) -> list[list[str]]:
    """All that bears on a source stands under it, so that it goes wherever the source is included or copied."""
    paragraphs = [_profile(fit, fit.panel)] if fit.panel else []
    is_dependent, questions = fit.independence.holds is False, []
    rejection = [prose("independence rejected in", fit.path.name)] if is_dependent else []
    for rater, (written, name) in enumerate(zip(fit.ratings.names, source_names(fit), strict=True)):
        opening = declaration("source", name, "" if written.isdigit() else written)
        if fit.panel:
            paragraphs.append([f"{opening} like {fit.options.profile}", *rejection])
        else:
            paragraphs.append(
                [opening, *_details(fit, _rows(fit, rater), _basis(fit, rater, name)), *rejection]
            )
        questions.append(
            ask_line(name, subject(fit) if has_rates(fit, 0 if fit.panel else rater) else "", written)
        )
    return [*compared_event(fit, subject(fit)), *paragraphs, questions] if fit.options.as_case else paragraphs


def _details(fit: RatingsFit, rows: Sequence[str], source: str) -> list[str]:
    lines = [line for row in rows for line in (row, basis(source))]
    if (skipped := fit.ratings.skipped) and skipped.follows_the_truth:
        lines.append(
            prose("note", f"These rates are of the answers given. The fit left out {skipped.in_words}.")
        )
    return lines + [prose("note", f"In fitting these rates, {doubt}.") for doubt in fit.doubts]


def yes_no_rates(fit: RatingsFit) -> list[list[str]]:
    """The name, the hit rate and the false alarm rate, of the profile or of each source that has them."""
    if fit.panel:
        return [[fit.options.profile, *_panel_rates(fit.panel)]] if fit.is_yes_no(0) else []
    sources = enumerate(source_names(fit))
    return [[name, fit.yes_rate(YES, at), fit.yes_rate(NO, at)] for at, name in sources if fit.is_yes_no(at)]


def _rows(fit: RatingsFit, rater: int) -> list[str]:
    if has_rates(fit, rater):
        return _rate_rows(fit.yes_rate(YES, rater), fit.yes_rate(NO, rater))
    return _scale_rows(
        fit, fit.ratings.raters[rater].scale.answers, lambda state: fit.effective_counts(state, rater)
    )


def _rate_rows(hit: str, false_alarm: str) -> list[str]:
    return [f"  hit rate {hit}", f"  false alarm rate {false_alarm}"]


def _scale_rows(
    fit: RatingsFit, answers: Sequence[str], counts: Callable[[int], Sequence[object]]
) -> list[str]:
    event, classes = subject(fit), fit.ratings.classes
    claims = (
        [event, f"not {event}"] if classes.is_yes_no else [f"{event} is {s}" for s in labels(classes.answers)]
    )
    return [counts_row(given([claim]), labels(answers), counts(state)) for state, claim in enumerate(claims)]


def _panel_rates(panel: Panel) -> list[str]:
    rows = ((panel.effective_counts(state) + HALF).tolist() for state in (YES, NO))
    return [with_interval(yes, no, 1) for yes, no in rows]


def _profile(fit: RatingsFit, panel: Panel) -> list[str]:
    if has_rates(fit, 0):
        rows = _rate_rows(*_panel_rates(panel))
    else:
        rows = _scale_rows(fit, panel.answers, lambda state: list(map(_count, panel.effective_counts(state))))
    raters = counted(len(fit.ratings.raters), "rater")
    truth = (
        f"against the column {fit.options.truth}"
        if fit.ratings.is_verified.all()
        else "by a latent-class fit"
    )
    source = (
        f"{counted(round(panel.counts.sum()), 'rating')} of {counted(fit.items, 'item')} by {raters} in "
        f"{fit.path.name}, {truth}; discounted for sharing items and raters"
    )
    return [
        declaration("profile", fit.options.profile, f"The mean of a panel of {raters}"),
        *_details(fit, rows, source),
    ]


def _count(count: float) -> str:
    """A rare answer's rate turns on the fraction."""
    return f"{count:.{2 if count < 10 else 1}f}".rstrip("0").removesuffix(".")


def _basis(fit: RatingsFit, rater: int, name: str) -> str:
    """It names the source, so that two raters with the same counts are not taken for one study."""
    record = (
        f"{counted(round(fit.best.tallies.answers[:, rater].sum()), 'rating')} by {name} in {fit.path.name}"
    )
    truth = f"the column {fit.options.truth}"
    if fit.ratings.is_verified.all():
        text = f"{record}, against {truth}"
    elif has_rates(fit, rater):
        text = f"Latent-class fit to {record}"
    else:
        text = f"Effective counts from a latent-class fit to {record}"
    if 0 < fit.verified_items < fit.items:
        text += f", where {truth} has the truth of {fit.verified_items:,} of {counted(fit.items, 'item')}"
    elif fit.verified_items and not fit.is_counted(rater):
        text += ", with each item counted once"
    if fit.independence.holds is False:
        text += "; the raters failed a test of independence"
    return text
