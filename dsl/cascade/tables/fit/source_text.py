"""A fit -> the text of a file of `source` declarations, to `include`."""

import math
import re
import textwrap
from collections.abc import Iterator
from decimal import Context, Decimal

from cascade.diagnostics.messages import CallError
from cascade.model.declarations import NO, YES
from cascade.syntax.naming import (
    LINE_WIDTH,
    distinct_names,
    legal_name,
    one_line,
    quotable,
    quoted,
    wrapped_row,
)
from cascade.syntax.nodes import is_name
from cascade.tables.fit.fitting import CONFIDENCE, Fit, prevalence_in_words
from cascade.tables.fit.independence import LEVEL
from cascade.text.phrases import counted, listing

DIGITS = 3
# Odds of 10¹⁵ are past anything that a table can show.
LARGEST_LOGIT = 35


def source_names(fit: Fit) -> tuple[str, ...]:
    return distinct_names(fit.ratings.raters, lambda rater: legal_name(re.sub(r"^(?=\d)", "rater_", rater)))


def subject(fit: Fit) -> str:
    """The event that graded sources rate."""
    if fit.options.about and not is_name(fit.options.about):
        raise CallError(f"--about needs the name of an event, such as {legal_name(fit.options.about)}")
    return fit.options.about or legal_name(fit.options.truth or "grade")


def account(fit: Fit) -> list[str]:
    """What was fitted, how, and what came of the test."""
    ratings, independence = fit.ratings, fit.independence
    method = "Counted against the truth" if fit.options.truth else "Fitted without the truth"
    lines = [
        f"{method}: {counted(fit.items, 'item')}, {counted(len(ratings.raters), 'rater')}; "
        f"log-likelihood {fit.best.log_likelihood:.3f}.",
        f"Prevalence among these items: {prevalence_in_words(ratings, fit.best)}.",
    ]
    for what, scale in {"a rating": ratings.scale, "the truth": ratings.classes}.items():
        if scale.is_yes_no and scale.answers[YES] != "yes" and (fit.options.truth or what == "a rating"):
            lines.append(f"In {what}, '{scale.answers[YES]}' is yes and '{scale.answers[NO]}' is no.")
    if not fit.is_yes_no:
        states = listing(_states(fit.ratings.classes.answers))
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


def declarations(fit: Fit) -> str:
    opening = [f"Written by `cascade fit` from {one_line(fit.path.name)}.", *account(fit)]
    lines = [line for text in opening for line in textwrap.wrap(text, LINE_WIDTH - 2)]
    lines = [f"# {line}" for line in lines]
    warnings = "; ".join(warning.message for warning in fit.warnings)
    for rater, (written, name) in enumerate(zip(fit.ratings.raters, source_names(fit), strict=True)):
        is_renamed = written != name and not written.isdigit()
        lines += ["", f"source {name} {quoted(written)}" if is_renamed else f"source {name}"]
        # A note reaches the report, where a comment would be overlooked. Once is enough.
        if warnings and rater == 0:
            lines.append(f"  note {quoted(f'In fitting the sources in this file: {warnings}.')}")
        for row in _rows(fit, rater):
            lines += [f"  {row}", f"    basis {quoted(_basis(fit, rater))}"]
    return "\n".join([*lines, ""])


def yes_rates(fit: Fit, rater: int) -> list[str]:
    """The hit rate and the false alarm rate, as the language reads them."""
    if fit.options.truth:
        counts = [fit.effective_counts(state, rater) for state in (YES, NO)]
        return [f"{row[YES]} of {sum(row)}" for row in counts]
    figures = [map(_probability, fit.yes_logits(state, rater)) for state in (YES, NO)]
    return [f"{estimate} ({CONFIDENCE:.0%} CI {low} to {high})" for estimate, low, high in figures]


def _rows(fit: Fit, rater: int) -> Iterator[str]:
    if fit.is_yes_no:
        hit, false_alarm = yes_rates(fit, rater)
        yield from (f"hit rate {hit}", f"false alarm rate {false_alarm}")
        return
    event, classes, answers = subject(fit), fit.ratings.classes, _states(fit.ratings.scale.answers)
    claims = (
        [event, f"not {event}"]
        if classes.is_yes_no
        else [f"{event} is {s}" for s in _states(classes.answers)]
    )
    for state, claim in enumerate(claims):
        counts = zip(answers, fit.effective_counts(state, rater), strict=True)
        yield wrapped_row(f"given {claim}: counts", [f"{answer} {count}" for answer, count in counts])


def _states(texts: tuple[str, ...]) -> list[str]:
    return [state if is_name(state) else quoted(state) for state in distinct_names(texts, quotable)]


def _basis(fit: Fit, rater: int) -> str:
    record = f"{counted(round(fit.best.tallies.answers[:, rater].sum()), 'rating')} in {fit.path.name}"
    if fit.options.truth:
        text = f"{record}, against the column {fit.options.truth}"
    else:
        text = f"{'Latent-class fit' if fit.is_yes_no else 'Effective counts from a latent-class fit'} to {record}"
    return text + ("; the raters failed a test of independence" if fit.independence.holds is False else "")


def _probability(logit: float) -> str:
    """Rounded on the side of its nearer end, so that it is never 0 or 1."""
    smaller = 1 / (1 + math.exp(min(abs(logit), LARGEST_LOGIT)))
    rounded = Context(prec=DIGITS).create_decimal_from_float(smaller)
    return f"{Decimal(1) - rounded if logit > 0 else rounded:f}"
