"""How robust the result is: without each part of the evidence, and with each number wrong."""

from collections.abc import Iterator, Sequence

from cascade.audit.leave_one_out import Omission
from cascade.audit.pairs import FIRST_PAIR, NEUTRAL, in_file_order
from cascade.audit.sensitivity import Sensitivity
from cascade.inference.results import Pair
from cascade.report.case.composer import Composer
from cascade.report.case.matrix import matrix
from cascade.report.case.sequence import evidence_cell
from cascade.report.case.tipping import most_inputs_listed, tipping_points
from cascade.report.case.uncertainty import uncertainty
from cascade.report.charts.tornado import MOST_BARS, tornado_chart
from cascade.report.document import Block, Column, Heading, Paragraph, Text
from cascade.report.numbering import MOST_ROWS_IN_BODY, numeric
from cascade.report.prose import about, name, say
from cascade.text.figures import figure, figure_among, float_figure, log_figure

DEFAULT_RANGE = (
    "Where the file states no range, a probability has its odds halved and doubled (one of exactly 0 or 1 moves by "
    "0.01), a ratio or weight is halved and doubled, and anything else moves by a tenth. None takes more than half of "
    "a remainder, and a measured value or a centre moves by no more than its spread."
)


def robustness(composer: Composer) -> Iterator[Block]:
    if composer.case.evidence:
        if not composer.audit.is_whole:
            yield Paragraph("The model is too large to leave out each item, or to move each number.")
        yield from _omissions(composer)
        yield from matrix(composer)
        yield from _sensitivity(composer)
        yield from tipping_points(composer)
        yield from uncertainty(composer)


def _remark(omission: Omission) -> str:
    remarks = {
        "adds nothing to the rest": omission.is_redundant,
        "pulls against the rest": omission.is_opposed,
        "hard to square with the rest": omission.is_surprising,
    }
    return "; ".join(remark for remark, applies in remarks.items() if applies).capitalize()


def _omissions(composer: Composer) -> Iterator[Block]:
    case, audit = composer.case, composer.audit
    if len(audit.without) < 2:
        return

    yield Heading("What it rests on")
    yield Paragraph(
        "Each row leaves one thing out, as if it had never been observed, and keeps all the rest. "
        "These figures do not multiply to give the result, because items can overlap."
    )
    rows = [
        [evidence_cell(item), *composer.beliefs.cells(each.belief), _remark(each)]
        for item, each in zip(case.evidence, audit.without, strict=True)
    ]
    yield from _without(composer, "The result without each item", rows, composer.omission_effects)
    voices = [source for item in case.evidence for source in item.sources]
    if len(set(voices)) < len(voices) or any(len(item.sources) > 1 for item in case.evidence):
        rows = [[name(each.label), *composer.beliefs.cells(each), ""] for each in audit.without_sources]
        effects = [composer.effect(each, composer.evaluation.final) for each in audit.without_sources]
        yield from _without(
            composer, "The result without all that each source said or passed on", rows, effects
        )


def _without(
    composer: Composer, caption: str, rows: Sequence[Sequence[Text]], effects: Sequence[float]
) -> list[Block]:
    largest = sorted(range(len(rows)), key=lambda index: -effects[index])[: MOST_ROWS_IN_BODY // 2]
    whole: list[Text] = ["Nothing", *composer.beliefs.cells(composer.evaluation.final), ""]
    excerpt = "those that matter most", [whole, *(rows[index] for index in largest)]
    columns = [Column("Left out"), *composer.beliefs.columns, Column("Remark")]
    return composer.table(caption, columns, [whole, *rows], excerpt=excerpt)


def _sensitivity(composer: Composer) -> Iterator[Block]:
    case, ranked = composer.case, composer.audit.inputs
    if not ranked:
        return
    yield Heading("If one number is wrong")
    yield Paragraph(
        say(
            "Each number is moved over its range while the others stay. A parameter is one number, wherever it is "
            "used. An entry of a row moves against its {}, or else against the others in proportion.",
            name("rest"),
        )
    )
    for pair in composer.headline_pairs:
        yield from _swings(composer, pair)
    yield from _further_swings(composer)
    note = "A slope is the change in the ratio’s log₁₀ for a change of 1 in the number, at its present value."
    if not all(each.is_stated for each in ranked):
        note += f" A default range is in brackets. {DEFAULT_RANGE}"
    if any(each.is_integrated for each in ranked):
        note += (
            " To move an uncertain number is to take it as known, with the others still integrated. So a shared one "
            "does not give the result even at its mean."
        )
    if case.fixed_inputs:
        note += " A count, a whole power and the threshold of a standard are not moved."
    yield Paragraph(note, is_aside=True)


def _swings(composer: Composer, pair: Pair) -> Iterator[Block]:
    case, now = composer.case, composer.evaluation.final.between(pair).log10
    reaches = {each.number: each.reach(pair) for each in composer.audit.inputs}
    ranked = sorted(composer.audit.inputs, key=lambda each: -round(reaches[each.number], 9))
    ratio = about("the ratio for {first} against {other}", case, pair)
    moving = [each for each in ranked if reaches[each.number] > NEUTRAL]
    if moving and now is not None:
        caption = (
            "What each number’s range does to {}. A dark bar is a stated range, and a pale one the default."
        )
        if len(moving) > MOST_BARS:
            caption += f" These are the {MOST_BARS} that matter most."
        description = (
            f"A tornado chart. The ratio depends most on {moving[0].name}. The table has its figures."
        )
        yield composer.figure(say(caption, ratio), tornado_chart(moving, pair, now), description)
    caption = "Sensitivity of {}, the most influential first"
    if rest := ranked[most_inputs_listed(case) :]:
        ranked, most = ranked[: -len(rest)], log_figure(rest[0].reach(pair))
        caption += (
            f". Of the other {len(rest):,} numbers, none was found to move it by more than a factor of {most}"
        )
    columns = [Column("Number"), *map(numeric, ("Value", "Range", "Least ratio", "Greatest ratio", "Slope"))]
    yield from composer.table(
        say(caption, ratio), columns, [[*_cells(composer, each, pair), _slope(each, pair)] for each in ranked]
    )


def _further_swings(composer: Composer) -> Iterator[Block]:
    rows = []
    for pair in (each for each in composer.pairs if each not in composer.headline_pairs):
        most = max(composer.audit.inputs, key=lambda each: round(each.reach(pair), 9))
        rows.append([about("{first} against {other}", composer.case, pair), *_cells(composer, most, pair)])
    if rows:
        columns = [
            Column("Comparison"),
            Column("Number"),
            *map(numeric, ("Value", "Range", "Least ratio", "Greatest ratio")),
        ]
        yield from composer.table("For each other ratio, the number that moves it most", columns, rows)


def _cells(composer: Composer, sensitivity: Sensitivity, pair: Pair) -> list[Text]:
    least, most = sensitivity.range
    value = sensitivity.value
    low, high = figure_among(least, (value, most)), figure_among(most, (least, value))
    swing = sensitivity.swing_for(pair)
    return [
        composer.input_headings[sensitivity.number],
        figure(sensitivity.number.value, 4 if sensitivity.number.is_uncertain else 6),
        f"{low} to {high}" if sensitivity.is_stated else f"({low} to {high})",
        *(map(log_figure, swing) if swing else ("–", "–")),
    ]


def _slope(sensitivity: Sensitivity, pair: Pair) -> str:
    """Only the first ratio has them. One that could not move it in its ninth figure is mostly rounding."""
    slope, (low, high) = sensitivity.slope, sensitivity.range
    if in_file_order(pair) != FIRST_PAIR:
        return ""
    if slope is None:
        return "–"
    return "0" if abs(slope) * ((high - low) or 1) < 1e-9 else float_figure(-slope if pair.first else slope)
