"""All the uncertain numbers at once: the interval, what the case teaches about them, and bounds."""

import math
from collections.abc import Iterator

from cascade.decisions.verbal_scales import strength
from cascade.inference.learning import Learnt
from cascade.inference.results import Ratio
from cascade.model.uncertainty import Interval
from cascade.report.case.beliefs import learnt_table
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Bullets, Column, Heading, Paragraph, Text
from cascade.report.numbering import numeric
from cascade.report.prose import input_name, name, names, say, series
from cascade.text.figures import figure, float_figure, log_figure, log_percent, log_span, ratio_figure
from cascade.text.phrases import counted

# With fewer, each end of an interval rests on under 25 draws.
FEW_DRAWS = 1000


def uncertainty_sentence(composer: Composer, other: int) -> str:
    """For beside the headline, so turned the same way as it is. Empty if nothing uncertain reaches the ratio."""
    drawn, ratio = composer.audit.uncertainty, composer.evaluation.ratios[other - 1]
    if not drawn:
        is_undrawn = composer.audit.bounds and composer.audit.bounds.low < composer.audit.bounds.high
        return (
            "This allows for the uncertain numbers. No draws were made, so there is no interval."
            if is_undrawn
            else ""
        )
    if not (interval := drawn.ratios[other - 1]):
        return ""
    sign = -1 if strength(ratio).favours < 0 else 1
    low, high = sorted(sign * end for end in interval)
    kind = "a rough 95% interval" if drawn.is_rough else "a 95% interval"
    if drawn.draws < FEW_DRAWS:
        kind = f"a rough 95% interval, from only {counted(drawn.draws, 'draw')},"
    return f"This allows for the uncertain numbers, whose possible values give {kind} of {log_span(low, high, 2)}."


def sharing_sentence(composer: Composer) -> Iterator[Text]:
    """For the first page: the shared number that the case moves furthest."""
    learnt = composer.evaluation.learnt
    if not learnt:
        return
    most = max(learnt, key=lambda each: round(_shift(each), 9))
    if len(most.users) > 1:
        text = say("{} share one uncertain number, {}.", names(most.users, 4), input_name(most.number))
    else:
        text = say(
            "One uncertain number, {}, bears on several things from {}.",
            input_name(most.number),
            names(most.users),
        )
    means = [
        say("{} if {}", float_figure(mean, 2), name(hypothesis))
        for hypothesis, mean in list(most.after.items())[:2]
        if mean is not None
    ]
    taught = say(
        " Its mean is {} before the evidence, and after it {}.", figure(most.number.value, 2), series(means)
    )
    others = f" The ratio allows for that, and for {counted(len(learnt) - 1, 'other shared number')}."
    yield text, taught if means else "", others if len(learnt) > 1 else " The ratio allows for that."
    if strained := [each.number for each in learnt if _is_past_its_interval(each)]:
        yield say(
            "Under some hypothesis the evidence takes {} outside the stated interval. So the ratio rests on how "
            "that interval’s tail was drawn, of which the file says nothing.",
            series([input_name(number) for number in strained], 3),
        )


def _is_past_its_interval(learnt: Learnt) -> bool:
    interval = learnt.number.uncertainty
    means = [mean for mean in learnt.after.values() if mean is not None]
    return isinstance(interval, Interval) and not all(interval.low <= mean <= interval.high for mean in means)


def _shift(learnt: Learnt) -> float:
    """As a share of the mean before."""
    return max(
        (abs(mean - learnt.before) for mean in learnt.after.values() if mean is not None), default=0
    ) / (abs(learnt.before) or 1)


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
    yield from _learnt(composer)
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
                "With every number known to lie within its stated limits (95% limits for counts and intervals), the "
                "ratio{} ranges from {}. {}",
                against,
                log_span(audit.bounds.low, audit.bounds.high, 3),
                how,
            )
        )
        log10 = composer.evaluation.ratios[0].log10
        if log10 is not None and not audit.bounds.low - 1e-9 <= log10 <= audit.bounds.high + 1e-9:
            remarks.append(
                "The result lies outside them, because the evidence itself points to values beyond those limits."
            )
    if certain:
        listed = series([input_name(each.number) for each in certain], 6)
        remarks.append(say("Treated as certain, and so outside all of this: {}.", listed))
    if remarks:
        yield Bullets(remarks)


def _learnt(composer: Composer) -> Iterator[Block]:
    if not composer.evaluation.learnt:
        return
    yield Heading("What the case teaches about its shared numbers")
    yield Paragraph(
        "Each of these is one unknown, however often it is used. What the evidence shows about it in one place "
        "counts in all the others, so mistakes that rest on it tend to go together. The ratio allows for that."
    )
    yield from composer.table(
        "The mean of each shared number, before the evidence and after it", *learnt_table(composer.evaluation)
    )


def _draws(composer: Composer) -> Iterator[Block]:
    drawn, ratios = composer.audit.uncertainty, composer.evaluation.ratios
    if not (drawn and any(drawn.ratios)):
        is_undrawn = not (drawn or composer.sampling.draws)
        yield Paragraph(
            "No draws were made, so there is no interval."
            if is_undrawn
            else "No uncertain number moves the ratio, so it has no interval."
        )
        return
    yield Paragraph(
        "Λ has the uncertain numbers integrated out: it divides the averaged likelihoods, and is not the mean of the "
        "ratios. The interval is of the ratio that their values would give if they were known. Those values are "
        "weighted by the evidence, half under each of the two hypotheses."
    )
    rows = [
        [
            name(ratio.against),
            ratio_figure(ratio),
            log_span(*ends, 3) if ends else "none",
            _at_estimates(ratio),
        ]
        for ratio, ends in zip(ratios, drawn.ratios, strict=True)
    ]
    columns = [Column("Against"), *map(numeric, ("Λ", "95% interval", "If every estimate were exact"))]
    yield from composer.table("The ratio over the inputs’ stated distributions", columns, rows)
    note = f"The interval is from {counted(drawn.draws, 'draw')}, with the seed {drawn.seed}; Λ depends on neither. "
    if drawn.is_rough:
        note += "Too few of them carry the weight, so the interval is only rough."
    else:
        error = _within(drawn.interval_error)
        note += (
            f"The sampling error is about {error} (one standard error) for the less certain end of the first."
        )
    yield Paragraph(note, is_aside=True)


def _at_estimates(ratio: Ratio) -> str:
    """Empty where that is the same."""
    is_same = ratio.at_estimates is None or (
        ratio.log10 is not None and math.isclose(ratio.at_estimates, ratio.log10, abs_tol=1e-9)
    )
    return "" if is_same else log_figure(ratio.at_estimates)
