"""All the uncertain numbers at once: the interval, what the case teaches about them, and bounds."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence

from cascade.audit.leave_one_out import VISIBLE
from cascade.inference.results import Pair, Ratio
from cascade.inference.shared_numbers import LearntNumber
from cascade.model.uncertainty import Interval
from cascade.report.case.beliefs import learnt_table, rival_in
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Bullets, Column, Heading, Paragraph, Text
from cascade.report.numbering import numeric
from cascade.report.prose import about, input_name, say, series
from cascade.report.sentences import ratio_span
from cascade.text.figures import float_figure, log_figure, log_percent
from cascade.text.phrases import counted

# With fewer, each end of an interval rests on under 25 draws.
FEW_DRAWS = 1000


def uncertainty_sentence(composer: Composer, pair: Pair) -> str:
    """Empty if nothing uncertain reaches the ratio."""
    drawn = composer.audit.uncertainty
    if not drawn:
        bounds = composer.audit.bounds_for(pair)
        is_undrawn = bounds and bounds.low < bounds.high
        return (
            "This allows for the uncertain numbers. No draws were made, so there is no interval."
            if is_undrawn
            else ""
        )
    if not (interval := drawn.between(pair)):
        return ""
    kind = "a rough 95% interval" if drawn.is_rough else "a 95% interval"
    if drawn.draws < FEW_DRAWS:
        kind = f"a rough 95% interval, from only {counted(drawn.draws, 'draw')},"
    span = ratio_span(*interval, composer.edges(pair))
    return f"This allows for the uncertain numbers, whose possible values give {kind} of {span}."


def is_past_its_interval(learnt: LearntNumber) -> bool:
    interval = learnt.number.uncertainty
    means = [mean for mean in learnt.after.values() if mean is not None]
    return isinstance(interval, Interval) and not all(interval.low <= mean <= interval.high for mean in means)


def shift(learnt: LearntNumber) -> float:
    """As a share of the mean before."""
    moves = [abs(mean - learnt.before) for mean in learnt.after.values() if mean is not None]
    return max(moves, default=0) / (abs(learnt.before) or 1)


def posterior_interval(composer: Composer, hypothesis: int) -> str:
    drawn = composer.audit.uncertainty
    ends = drawn.posterior[hypothesis] if drawn and drawn.posterior else None
    return " to ".join(map(log_percent, ends)) if ends else ""


def _within(log10_error: float) -> str:
    return f"{float_figure(100 * math.expm1(min(log10_error, 100) * math.log(10)), 2)}%"


def uncertainty(composer: Composer) -> Iterator[Block]:
    audit = composer.audit
    if not composer.case.is_uncertain:
        yield Heading("Uncertainty")
        yield Paragraph(
            "No number has limits, an interval or counts. All are treated as certain, so there is no interval."
        )
        return
    yield from _learnt(composer)
    yield Heading("If all the uncertain numbers are wrong together")
    yield from _draws(composer)
    remarks = list(_bounds(composer))
    if certain := [each.number for each in audit.inputs if each.is_in_use and not each.is_stated]:
        certain.sort(key=lambda number: -composer.reaches[number])
        listed = series(list(map(input_name, certain)), 6)
        remarks.append(say("Treated as certain, and so outside all of this: {}.", listed))
    if remarks:
        yield Bullets(remarks)


def _bounds(composer: Composer) -> Iterator[Text]:
    case, audit, final = composer.case, composer.audit, composer.evaluation.final
    found = [(pair, bounds) for pair in composer.pairs if (bounds := audit.bounds_for(pair))]
    lead = (
        "With every number known to lie within its stated limits (95% limits for counts and intervals), the"
    )
    for pair, (low, high, is_guaranteed) in found:
        which = (
            about(" for {first} against {other}", case, pair)
            if len(case.hypotheses) > 2 or pair.first
            else ""
        )
        how = (
            "are guaranteed"
            if is_guaranteed
            else "were found by search, and the true ones may lie further out"
        )
        yield say(
            lead + " ratio{} ranges from {}. These bounds {}.", which, ratio_span(low, high, digits=3), how
        )
        lead = "The"

    def strays(ends: Callable[[Pair], Iterable[float | None]]) -> bool:
        return any(
            end is not None and not bounds.low - VISIBLE / 10 <= end <= bounds.high + VISIBLE / 10
            for pair, bounds in found
            for end in ends(pair)
        )

    if strays(lambda pair: [final.between(pair).log10]):
        yield "The result lies outside them, because the evidence itself points to values beyond those limits."
    elif strays(lambda pair: (audit.uncertainty and audit.uncertainty.between(pair)) or ()):
        yield "The 95% interval reaches past them, because it also takes in values beyond 95% limits."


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
    if strained := [
        input_name(each.number) for each in composer.evaluation.learnt if is_past_its_interval(each)
    ]:
        yield Paragraph(
            say(
                "Under some hypothesis the evidence takes {} outside the stated interval. So the ratio rests on how "
                "that interval’s tail was drawn, of which the file says nothing.",
                series(strained, 3),
            )
        )


def _draws(composer: Composer) -> Iterator[Block]:
    drawn, ratios = composer.audit.uncertainty, composer.evaluation.ratios
    if not (drawn and any((*drawn.ratios, *drawn.among_others.values()))):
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
    final, count = composer.evaluation.final, len(composer.case.hypotheses)
    pairs = [
        *(composer.facing(Pair(0, other)) for other in range(1, count)),
        *(each for each in composer.pairs if rival_in(each) is None),
    ]
    rows = [
        [
            about("{first} against {other}", composer.case, pair),
            composer.ratio_figure(final.between(pair), pair),
            ratio_span(*ends, digits=3) if (ends := drawn.between(pair)) else "none",
            _at_estimates(ratios, pair),
        ]
        for pair in pairs
    ]
    columns = [Column("Comparison"), *map(numeric, ("Ratio", "95% interval", "If every estimate were exact"))]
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


def _at_estimates(ratios: Sequence[Ratio], pair: Pair) -> str:
    """Empty where that is the same. Only the first hypothesis's ratios have it."""
    if (rival := rival_in(pair)) is None:
        return ""
    log10, at_estimates = ratios[rival - 1].log10, ratios[rival - 1].at_estimates
    if at_estimates is None or (log10 is not None and math.isclose(at_estimates, log10, abs_tol=1e-9)):
        return ""
    return log_figure(-at_estimates if pair.first else at_estimates)
