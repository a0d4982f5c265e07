"""All the uncertain numbers at once: intervals, the averaged ratio, and bounds."""

import math
from collections.abc import Iterator

from cascade.audit.leave_one_out import VISIBLE, change
from cascade.decisions.verbal_scales import strength
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Bullets, Column, Heading, Paragraph, Text
from cascade.report.numbering import numeric
from cascade.report.prose import input_name, name, say, series
from cascade.report.sentences import factor_figure
from cascade.text.figures import float_figure, log_figure, log_percent, ratio_figure
from cascade.text.phrases import counted

FEW_EFFECTIVE_DRAWS = 100


def _span(low: float, high: float, digits: int) -> str:
    return f"{log_figure(low, digits)} to {log_figure(high, digits)}".replace("infinite", "infinity")


def uncertainty_sentence(composer: Composer, other: int) -> str:
    """For beside the headline, so turned the same way as it is. Empty if nothing is uncertain."""
    audit, ratio = composer.audit, composer.evaluation.ratios[other - 1]
    if not composer.case.is_uncertain:
        return ""
    if not (audit.uncertainty and audit.averaged):
        return "This uses the best estimate of each number. Their uncertainty was not sampled."
    sign = -1 if strength(ratio).favours < 0 else 1
    text = "This uses the best estimate of each number"
    if interval := audit.uncertainty.ratios[other - 1]:
        low, high = sorted(sign * end for end in interval)
        text += f"; their uncertainty gives a 95% interval of {_span(low, high, 2)}"
    averaged = audit.averaged.belief.ratios[other - 1]
    if change(ratio, averaged) >= VISIBLE and averaged.log10 is not None:
        turned = averaged._replace(log10=sign * averaged.log10)
        text += f". Averaged over that uncertainty, the factor is {factor_figure(turned)}"
    return text + "."


def posterior_interval(composer: Composer, hypothesis: int) -> str:
    drawn = composer.audit.uncertainty
    ends = drawn.posterior[hypothesis] if drawn and drawn.posterior else None
    return " to ".join(map(log_percent, ends)) if ends else ""


def _within(log10_error: float) -> str:
    return f"{float_figure(100 * math.expm1(min(log10_error, 100) * math.log(10)), 2)}%"


def uncertainty(composer: Composer) -> Iterator[Block]:
    audit = composer.audit
    certain = sorted(
        (each for each in audit.inputs if not each.is_stated), key=lambda each: -round(each.reach, 9)
    )
    if not composer.case.is_uncertain:
        yield Heading("Uncertainty")
        yield Paragraph(
            "No number has limits, an interval or counts. All are treated as certain, so there is no interval."
        )
        return
    yield Heading("If all the uncertain numbers are wrong together")
    yield from _draws(composer)
    remarks: list[Text] = []
    if audit.bounds:
        against = (
            say(" against {}", name(composer.case.hypotheses[1].name))
            if len(composer.case.hypotheses) > 2
            else ""
        )
        how = (
            "These bounds are guaranteed."
            if audit.bounds.guaranteed
            else "These bounds were found by search, and the true ones may lie further out."
        )
        remarks.append(
            say(
                "With every number anywhere within its stated limits (95% limits for counts and intervals), the "
                "ratio{} ranges from {}. {}",
                against,
                _span(audit.bounds.low, audit.bounds.high, 3),
                how,
            )
        )
    if certain:
        listed = series([input_name(each.number) for each in certain], 6)
        remarks.append(say("Treated as certain, and so outside all of this: {}.", listed))
    if remarks:
        yield Bullets(remarks)


def _draws(composer: Composer) -> Iterator[Block]:
    audit, ratios = composer.audit, composer.evaluation.ratios
    drawn, averaged = audit.uncertainty, audit.averaged
    if not (drawn and averaged):
        yield Paragraph("No draws were made, so there is no interval.")
        return
    yield Paragraph(
        f"Every uncertain number was drawn {counted(drawn.draws, 'time')} from its stated distribution, independently, "
        f"with the seed {drawn.seed}. The averaged ratio divides the averaged likelihoods; it is not the mean of the "
        "ratios. It allows for the way that a number used several times makes mistakes go together."
    )
    rows = [
        [
            name(ratio.against),
            ratio_figure(ratio),
            ratio_figure(mean),
            _span(*ends, 3) if ends else "undefined",
        ]
        for ratio, mean, ends in zip(ratios, averaged.belief.ratios, drawn.ratios, strict=True)
    ]
    columns = [Column("Against"), *map(numeric, ("Λ at the best estimates", "Averaged Λ", "95% interval"))]
    yield from composer.table("The ratio over the inputs’ stated distributions", columns, rows)
    note = f"The sampling error is about {_within(drawn.interval_error)} (one standard error) for each "
    note += "end of the first interval"
    if averaged.effective_draws == math.inf:
        note += ". The averaged ratio has none, because no uncertain number is used more than once."
    else:
        note += f", and {_within(averaged.error)} for the first averaged ratio."
        if averaged.effective_draws < FEW_EFFECTIVE_DRAWS:
            note += " That average rests on a few of the draws, and may be further off; use more draws."
    yield Paragraph(note, is_aside=True)
