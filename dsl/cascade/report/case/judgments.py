"""People's direct opinions, set against the calculation step by step."""

from collections.abc import Iterator, Sequence

from cascade.decisions.judgments import Assessment, ChangeInOdds, ChangeOfMind, assessments
from cascade.inference.evaluation import Evaluation
from cascade.report.case.composer import Composer
from cascade.report.charts.axes import PERCENTS, Axes, linear_scale
from cascade.report.charts.drawing import INK, Drawing, Pen
from cascade.report.charts.labels import shortened
from cascade.report.charts.ratio_charts import LINES, MOST_DOTS, thinned
from cascade.report.document import Block, Bullets, Column, Heading, Paragraph, Text
from cascade.report.numbering import numeric
from cascade.report.prose import name, say, words
from cascade.text.figures import percent, two_places


def judgments(composer: Composer) -> Iterator[Block]:
    evaluation = composer.evaluation
    people = assessments(evaluation)
    if not people:
        return
    first = name(evaluation.hypotheses[0])
    has_priors = evaluation.posterior is not None
    yield Heading("Opinions against the calculation")
    yield Paragraph(
        "These opinions were given directly. They are not evidence, and change no other figure in this report. "
        + (
            "Anyone who gave none before the evidence is taken to have started from the priors."
            if has_priors
            else "The case has no priors, so each person’s first opinion is their starting point, and only "
            "their changes of mind can be compared with the calculation."
        )
    )
    yield Bullets([_summary(person) for person in people])
    columns = [
        Column("Step"),
        Column("After"),
        numeric("Judged"),
        numeric("Calculated"),
        Column("Against"),
        numeric("Judged change"),
        numeric("Calculated change"),
        numeric("Ratio"),
    ]
    for person in people:
        rows = [row for revision in person.revisions for row in _rows(evaluation, revision)]
        caption = "{}: the probability of {}, normalised, and the changes in its log odds"
        yield from composer.table(say(caption, words(person.assessor), first), columns, rows)
    if any(person.changes for person in people):
        yield Paragraph(_explanation(people), is_aside=True)
    if has_priors and evaluation.steps:
        shown = people[: len(LINES) - 1]
        more = f" The first {len(shown)} assessors are shown." if len(people) > len(shown) else ""
        yield composer.figure(
            (say("The probability of {}, as calculated and as judged.", first), more),
            _chart(evaluation, shown),
            "A line chart of the calculated probability after each item, with each person’s opinions.",
        )


def conservatism(ratio: float) -> str:
    """What an accuracy ratio means, to follow a person's name. The words follow the figure as it is shown."""
    shown = round(ratio, 2)
    if shown < 0:
        return "moved against the evidence, on balance"
    if shown == 0:
        return "did not move with the evidence, on balance"
    if shown == 1:
        return "moved as far as the calculation"
    if shown < 1:
        return f"was conservative, moving {shown:.0%} as far as the calculation"
    return f"moved {shown:,.2f} times as far as the calculation"


def _summary(person: Assessment) -> Text:
    if (ratio := person.accuracy_ratio) is not None:
        return words(person.assessor), f" {conservatism(ratio)} (a ratio of {two_places(ratio)})."
    if not person.changes:
        return words(person.assessor), " gave one opinion, so there is no change to compare."
    return words(person.assessor), " has no ratio: the calculation did not move, or a probability was 0."


def _rows(evaluation: Evaluation, revision: ChangeOfMind) -> Iterator[list[Text]]:
    judgment = revision.judgment
    belief, step = evaluation.after(judgment.step), f"{judgment.step:,}"
    opinion: list[Text] = [
        name(belief.label) if judgment.step else "No evidence",
        percent(judgment.probabilities[0]),
        percent(belief.posterior.rational(0)) if belief.posterior else "",
    ]
    if not revision.changes:
        yield [step, *opinion, "", "", "", ""]
    for change in revision.changes:
        yield [
            step,
            *opinion,
            name(change.against) if len(revision.changes) > 1 else "",
            *_change_cells(change),
        ]
        opinion = ["", "", ""]


def _change_cells(change: ChangeInOdds) -> list[Text]:
    changes = [two_places(each, signed=True) for each in (change.judged, change.calculated)]
    return [*changes, two_places(change.accuracy_ratio)]


def _explanation(people: Sequence[Assessment]) -> str:
    text = (
        "A change is counted from the same person’s last opinion, in logarithms to base 10: +1 multiplies the "
        "odds by ten. The ratio is the judged change over the calculated one."
    )
    if any(len(person.changes) > 1 for person in people):
        text += (
            " A person’s overall ratio is the sum of the products of the two changes, over the sum of the "
            "squares of the calculated ones."
        )
    if any(change.accuracy_ratio is None for person in people for change in person.changes):
        text += " Where the calculation did not move, or a probability is 0, there is no ratio."
    return text


def _chart(evaluation: Evaluation, people: Sequence[Assessment]) -> Drawing:
    beliefs = [evaluation.start, *evaluation.steps]
    first = evaluation.hypotheses[0]
    series = [
        (
            "Calculated",
            [(float(step), each.posterior[first]) for step, each in enumerate(beliefs) if each.posterior],
        )
    ]
    series += [
        (person.assessor, [(float(each.step), float(each.probabilities[0])) for each, _ in person.revisions])
        for person in people
    ]
    steps = linear_scale(0, len(evaluation.steps), whole=True)
    axes = Axes(steps, PERCENTS, "Items of evidence taken in", "Probability", height=180, right=100)
    labels = []
    for (label, points), pen in zip(series, LINES, strict=False):
        axes.plot(thinned(points), pen)
        for point in points if len(points) <= MOST_DOTS else points[-1:]:
            axes.drawing.dot(axes.at(*point), 2.3, Pen(pen.stroke, 1, pen.stroke))
        labels.append((points[-1][1], shortened(label, 20), pen.stroke or INK))
    axes.margin_labels(labels)
    return axes.drawing
