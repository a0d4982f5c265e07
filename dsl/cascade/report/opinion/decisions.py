"""The standards and the best action: now, and at each moment."""

from collections.abc import Iterator

from cascade.audit.moments import Position
from cascade.audit.testing_first import TestFirst
from cascade.report.case.beliefs import probability_figure
from cascade.report.case.decisions import NOT_SETTLED, stretch_text, threshold_sentence
from cascade.report.charts.labels import shortened
from cascade.report.document import Block, Bullets, Column, Mark, Text
from cascade.report.numbering import numeric
from cascade.report.opinion.draft import Draft
from cascade.report.prose import say, series, words
from cascade.text.figures import float_figure
from cascade.text.phrases import counted

MOST_STANDARDS_IN_A_CELL = 2
MOST_RESULTS = 4


def decisions(draft: Draft) -> Iterator[Block]:
    plain, now = draft.plain, draft.composer.audit.decision
    sentences = [
        say(
            "The standard {}, which asks for {}, is {}{}.",
            plain.quoted(each.text),
            plain.requirement(each),
            Mark("strong", outcome),
            f": {NOT_SETTLED}" if outcome == "not settled" else "",
        )
        for each, outcome in zip(draft.case.standards, now.verdicts, strict=True)
    ]
    if len(sentences) > (most := draft.room.rows // 2 + 1):
        met = now.verdicts[most - 1 :].count("met")
        others = counted(len(sentences) - most + 1, "other standard")
        sentences[most - 1 :] = [
            f"Of {others}, {met:,} {'is' if met == 1 else 'are'} met; see {draft.workings}."
        ]
    if now.best:
        sentences.append(_action_sentence(draft, now))
    if sentences:
        yield Bullets(sentences)


def _best(draft: Draft, position: Position) -> Text:
    return series(list(map(draft.plain.action, position.best)), 3, "or")


def _results(draft: Draft, test: TestFirst) -> Text:
    """Where each would leave the first hypothesis. A measurement has too many to list."""
    variable = test.question.variable
    answers = next(each.answers for each in draft.composer.audit.questions if each.question == test.question)
    if variable is None or len(answers) > MOST_RESULTS:
        return ""
    outcomes = [
        (
            probability_figure(each.belief.posterior, 0, draft.case),
            " (",
            draft.plain.result(variable, state),
            ")",
        )
        for state, each in enumerate(answers)
        if each.belief and each.belief.posterior
    ]
    return say(
        " That would take the probability of {} to {}.",
        draft.plain.hypothesis(0),
        series(outcomes, joiner="or"),
    )


def _action_sentence(draft: Draft, now: Position) -> Text:
    plain, lead = draft.plain, "On the values that the author gives to the outcomes, the best course is"
    if now.test and now.test.is_best:
        wording = (
            " to **test first**, with {}, and act on the result.{} After the test’s cost, that is better by {} on the "
            "scale of those values than the best action without it, {}."
        )
        gain = float_figure(now.test.gain, 2)
        text = say(
            lead + wording,
            plain.question(now.test.question),
            _results(draft, now.test),
            gain,
            _best(draft, now),
        )
    else:
        text = say(lead + " {}.", _best(draft, now))
    if now.test:
        question = "" if now.test.is_best else plain.question(now.test.question)
        return text, threshold_sentence(now.test, question, plain.hypothesis(0))
    if len(now.stretches) > 1 and (own := [each for each in now.stretches if each.action in now.best]):
        return text, say(
            " That holds while the probability of {} is {}.",
            plain.hypothesis(0),
            stretch_text(own[0].low, own[0].high),
        )
    return text


def moments(draft: Draft) -> Iterator[Block]:
    case, audit = draft.case, draft.composer.audit
    positions = list(audit.moments)
    if not positions:
        return
    if positions[-1].step < len(case.evidence):
        positions.append(audit.decision)
    shown = (
        positions if len(positions) <= draft.room.rows else [positions[0], *positions[1 - draft.room.rows :]]
    )
    comparison = draft.comparisons[0]
    evaluation, focus = comparison.claims.composer.evaluation, draft.focus
    rows = [
        [
            words(shortened(each.label, draft.room.longest)) if each.label else "On all the evidence",
            comparison.figure(evaluation.after(each.step).between(comparison.pair)),
            probability_figure(each.belief.posterior, focus, case) if each.belief.posterior else "",
            _standards(draft, each),
            ("Test first: ", draft.plain.question(each.test.question))
            if each.test and each.test.is_best
            else _best(draft, each),
        ]
        for each in shown
    ]
    columns = [
        Column("Moment"),
        numeric(comparison.about("Ratio, for {first}")),
        numeric(say("Probability of {}", draft.plain.hypothesis(focus))),
        Column("Standards met"),
        Column("Best course"),
    ]
    caption = [comparison.about("Each moment, on what was known by then. The ratio is against {other}")]
    if more := len(positions) - len(shown):
        caption.append(f". For {counted(more, 'other moment')}, see {draft.workings}")
    yield from draft.table(caption, columns, rows)


def _standards(draft: Draft, position: Position) -> Text:
    outcomes = list(zip(draft.case.standards, position.verdicts, strict=True))
    met = [
        (draft.plain.quoted(each.text), "" if outcome == "met" else " (not settled)")
        for each, outcome in outcomes
        if outcome != "not met"
    ]
    if met:
        return series(met, MOST_STANDARDS_IN_A_CELL + 1)
    return "None" if outcomes else ""
