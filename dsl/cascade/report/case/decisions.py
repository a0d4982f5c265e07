"""Standards, actions, the state of belief at each moment, and what is worth asking next."""

import math
from collections.abc import Iterator
from fractions import Fraction

from cascade.audit.moments import Position
from cascade.audit.testing_first import TestFirst
from cascade.audit.value_of_information import Worth
from cascade.audit.witnesses_needed import Needed
from cascade.report.case.composer import Composer
from cascade.report.case.judgments import judgments
from cascade.report.document import Block, Bullets, Column, Heading, Paragraph, Text
from cascade.report.numbering import numeric
from cascade.report.prose import joined, name, quoted, say, series, words
from cascade.text.figures import figure, float_figure, percent, percent_short_of_certain

NOT_SETTLED = "its threshold lies within the error of the integration"
MOST_SENTENCES = 12
MOST_QUESTIONS_ANSWERED = 10


def decisions(composer: Composer) -> Iterator[Block]:
    yield from _standards(composer)
    yield from _actions(composer)
    yield from _moments(composer)
    yield from _questions(composer)
    yield from judgments(composer)


def _best(position: Position) -> Text:
    return series([name(action) for action in position.best], joiner="or")


def _course(position: Position) -> Text:
    if position.test and position.test.is_best:
        return (
            "Test first: ",
            name(position.test.question.label),
            f" gains {float_figure(position.test.gain, 2)} on ",
            _best(position),
        )
    return _best(position)


def stretch_text(low: Fraction | float, high: Fraction | float) -> str:
    least, most = percent(Fraction(low)), percent(Fraction(high))
    if low > 0 and high < 1:
        return f"between {least} and {most}"
    if low > 0:
        return f"above {least}"
    return f"below {most}" if high < 1 else "anything"


def threshold_sentence(test: TestFirst, question: Text, first: Text) -> Text:
    """To follow another sentence."""
    if not test.between and test.is_best:
        return ""
    if not test.between:
        return say(" Testing first, with {}, would gain no more than it costs.", question)
    where = " or ".join(stretch_text(*each) for each in test.between)
    which = say(", with {},", question) if question else ""
    return say(f" Testing first{{}} is best while the probability of {{}} is {where}.", which, first)


def _standards(composer: Composer) -> Iterator[Block]:
    outcomes = composer.audit.decision.verdicts
    if not outcomes:
        return
    yield Heading("Standards")
    rows = [
        [words(each.text), name(each.wording), outcome.capitalize()]
        for each, outcome in zip(composer.case.standards, outcomes, strict=True)
    ]
    yield from composer.table(
        "Each standard, on the evidence so far"
        if composer.case.stands_at
        else "Each standard, on all the evidence",
        [*map(Column, ("Standard", "Requires", "Outcome"))],
        rows,
    )
    if "not settled" in outcomes:
        yield Paragraph(f"“Not settled” means that {NOT_SETTLED}.", is_aside=True)


def _actions(composer: Composer) -> Iterator[Block]:
    case, now = composer.case, composer.audit.decision
    if not now.payoffs:
        return
    yield Heading("Actions")
    best = "Best without a test" if now.test and now.test.is_best else "Best"
    ranges = {each.action: f"{percent(each.low)} to {percent(each.high)}" for each in now.stretches}
    rows = [
        [
            name(each.name),
            words(each.description),
            figure(payoff),
            ranges.get(each.name, "never alone"),
            best if each.name in now.best else "",
        ]
        for each, payoff in zip(case.actions, now.payoffs, strict=True)
    ]
    first = name(case.hypotheses[0].name)
    columns = [
        Column("Action"),
        Column("Description"),
        numeric("Expected payoff"),
        numeric(say("Best while {} is", first)),
        Column("Now"),
    ]
    caption = "The expected payoff of each action"
    if len(case.hypotheses) > 2:
        caption += ". The other hypotheses keep their proportions"
    yield from composer.table(caption, columns, rows)
    if changes := now.stretches[1:]:
        switches = [say("to {} at {}", name(each.action), percent(each.low)) for each in changes]
        yield Paragraph(
            say(
                "As the probability of {} rises, the best action changes from {} {}.",
                first,
                name(now.stretches[0].action),
                series(switches),
            )
        )
    if now.test:
        verdict = (
            say("**Testing first is better than any of these.**")
            if now.test.is_best
            else "These take no more evidence."
        )
        yield Paragraph((verdict, threshold_sentence(now.test, name(now.test.question.wording), first)))


def _moments(composer: Composer) -> Iterator[Block]:
    case, audit = composer.case, composer.audit
    if not audit.moments:
        return
    yield Heading("At each moment")
    yield Paragraph(
        "Each row uses only the evidence that came before that moment, so it is free of hindsight."
    )
    rows = [
        [
            words(position.label) if position.label else "On all the evidence",
            f"{position.step:,}",
            *composer.beliefs.cells(position.belief),
            joined(
                (
                    (quoted(each.text), f" {outcome}")
                    for each, outcome in zip(case.standards, position.verdicts, strict=True)
                ),
                "; ",
            ),
            _course(position),
        ]
        for position in (*audit.moments, *([] if case.stands_at else [audit.decision]))
    ]
    columns = [
        Column("Moment"),
        numeric("Items"),
        *composer.beliefs.columns,
        Column("Standards"),
        Column("Best action"),
    ]
    yield from composer.table("The state of belief at each moment", columns, rows)


def _questions(composer: Composer) -> Iterator[Block]:
    case = composer.case
    ranked = sorted(
        composer.audit.questions,
        key=lambda each: (
            -round((each.gain or 0) - each.cost, 9) if case.actions else 0,
            -round(each.information or 0, 9),
        ),
    )
    if not ranked:
        return
    yield Heading("What to ask next")
    if case.priors == "none":
        yield Paragraph(
            "Without priors an answer has no overall probability, and its expected worth cannot be given."
        )
    else:
        columns = [
            Column("Question"),
            *map(numeric, ("Expected information, in bits", "Expected gain", "Cost", "Gain less cost")),
        ]
        yield from composer.table(
            "The open questions, the most valuable first", columns, list(map(_worth_row, ranked))
        )
        note = "The information is about the hypotheses; one bit would settle an even chance."
        if case.actions:
            note += " The gain is from being able to change the action after the answer."
        if any(each.question.finding for each in ranked):
            note += " A measurement’s figures are from numerical integration."
        if any(each.information is None for each in ranked):
            note += " They are left blank where it has too many distributions for that."
        yield Paragraph(note, is_aside=True)
    yield from _answers(composer, ranked)
    sentences = [_needed(each, needed) for each in ranked[:MOST_QUESTIONS_ANSWERED] for needed in each.needed]
    if sentences:
        yield Bullets(sentences[:MOST_SENTENCES])
    if sentences[MOST_SENTENCES:]:
        yield Paragraph("The appendix has more of these.", is_aside=True)
        composer.appendix += [Heading("What to ask next, continued"), Bullets(sentences[MOST_SENTENCES:])]


def _worth_row(worth: Worth) -> list[Text]:
    def rounded(value: float | None) -> str:
        return "" if value is None else float_figure(round(value, 12))

    net = None if worth.gain is None else worth.gain - worth.cost
    cost = worth.cost if worth.question.cost else None
    return [name(worth.question.wording), *map(rounded, (worth.information, worth.gain, cost, net))]


def _answers(composer: Composer, questions: list[Worth]) -> Iterator[Block]:
    case = composer.case
    if case.priors == "none":
        headings = [say("Its probability if {}", name(each.name)) for each in case.hypotheses[:2]]
    else:
        headings = ["Its probability"]
    after = composer.beliefs.columns
    rows = [
        [
            name(answer.wording),
            *chances,
            *(composer.beliefs.cells(answer.belief) if answer.belief else ["impossible"] * len(after)),
        ]
        for each in questions[:MOST_QUESTIONS_ANSWERED]
        for answer, chances in zip(each.answers, _chance_cells(each), strict=True)
    ]
    caption = "Where each answer would leave the case"
    if len(questions) > MOST_QUESTIONS_ANSWERED:
        caption += f", for the first {MOST_QUESTIONS_ANSWERED} questions"
    if rows:
        yield from composer.table(caption, [Column("Answer"), *map(numeric, headings), *after], rows)


def _chance_cells(worth: Worth) -> Iterator[list[str]]:
    rows = [each.chances[:2] if each.chance is None else [each.chance] for each in worth.answers]
    possible = [sum(map(bool, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield list(map(_chance, row, possible))


def _chance(chance: float, possible_answers: int) -> str:
    """A float near 1 may have been rounded to it; the other answers show whether it is certain."""
    if math.isnan(chance):
        return "–"
    return "100%" if chance and possible_answers == 1 else percent_short_of_certain(chance)


def _needed(worth: Worth, needed: Needed) -> Text:
    standard, count, answer, tried = needed
    if count == 1:
        wording = "One answer would meet {standard}: {answer}."
    elif isinstance(count, int):
        wording = f"To meet {{standard}} would take {count:,} independent reports like {{answer}}."
    else:
        wording = {
            "too many": f"To meet {{standard}} would take more than {tried:,} reports like {{answer}}.",
            "none can": "No number of answers like that of {question} can meet {standard}: their weight has a bound.",
            "none found": "No number of answers like that of {question} was found to meet {standard}.",
        }[count]
    return say(
        wording, standard=quoted(standard.text), answer=name(answer), question=name(worth.question.wording)
    )
