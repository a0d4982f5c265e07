"""The last part of a derivation: from the likelihoods for given rates, by their moments or by a rule, to Λ."""

import math
from collections.abc import Iterator

from cascade.derivation.formulas import Averaging
from cascade.model.case import Case
from cascade.model.distributions import Beta, SplitNormal
from cascade.model.quantities import Number, uncertain_inputs_of
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Bullets, Column, Paragraph, Text
from cascade.report.numbering import numeric, weightiest
from cascade.report.prose import input_name, name, say, series
from cascade.text.figures import figure, float_figure, log_figure

MOST_DESCRIBED = 12
# The rows of one rule, and of all of them, that are still worth printing.
MOST_NODES_PRINTED = 400


def unknown_names(averaging: Averaging) -> Text:
    return series([input_name(number) for number in averaging.unknowns], 6)


def distributions(case: Case, averaging: Averaging) -> Iterator[Block]:
    yield Bullets([_distribution(case, number) for number in averaging.unknowns[:MOST_DESCRIBED]])
    if others := len(averaging.unknowns[MOST_DESCRIBED:]):
        yield Paragraph(
            f"The other {others:,} follow from their lines under Inputs in the same way.", is_aside=True
        )


def _distribution(case: Case, number: Number) -> Text:
    distribution, subject = case.distribution_of(number), input_name(number, as_heading=True)
    if isinstance(distribution, Beta):
        shapes = figure(distribution.alpha, 6), figure(distribution.beta, 6)
        if distribution.low == 0 and distribution.high == 1:
            return say(r"{}: a Beta distribution with $\alpha$ = {} and $\beta$ = {}.", subject, *shapes)
        ends = figure(distribution.low, 6), figure(distribution.high, 6)
        return say(
            r"{}: a Beta distribution with $\alpha$ = {} and $\beta$ = {}, stretched from {} to {}.",
            subject,
            *shapes,
            *ends,
        )
    assert isinstance(distribution, SplitNormal)
    scales = {
        (-math.inf, math.inf): "x",
        (0, math.inf): r"\ln x",
        (1, math.inf): r"\ln(x - 1)",
        (0, 1): r"\ln(x/(1 - x))",
    }
    figures = (
        float_figure(each, 5) for each in (distribution.median, distribution.sd_below, distribution.sd_above)
    )
    return say(
        f"{{}}: ${scales[distribution.support]}$ follows two half-normals that meet at {{}}, "
        "each with half of the probability, and with standard deviations of {} below and {} above.",
        subject,
        *figures,
    )


def method_of_moments() -> Paragraph:
    return Paragraph(
        say(
            r"Each likelihood is a sum of powers of these numbers. The same sums are made again with the powers kept "
            r"apart, and each power $x^k$ is then replaced by its mean, the moment $\mu_k$. For a Beta from 0 to 1, "
            r"$\mu_k = \mu_{k-1}(\alpha + k - 1)/(\alpha + \beta + k - 1)$, with $\mu_0 = 1$."
        )
    )


def quadrature(composer: Composer, averaging: Averaging) -> Iterator[Block]:
    rules, case = averaging.rules, composer.case
    if any(len(rule.points) > 1 for rule in rules):
        yield Paragraph(
            f"They are too many, or too tangled, for a rule each. The likelihoods were averaged over {rules[0].size:,} "
            "fixed points, placed where the evidence puts these numbers. The error is estimated from how far eighths "
            "of those points disagree."
        )
        return
    if case.known or case.priors == "model":
        summing = (
            "the probability of the evidence with the hypothesis and what is known is multiplied by their weights. "
            "$M$ is the sum, divided by the same sum without the evidence."
        )
    else:
        summing = "the likelihood for given rates is multiplied by their weights, and $M$ is the sum."
    yield Paragraph(
        say(
            f"Each is given a few values, each value with a weight. For every combination of values, {summing} "
            "Values that are invalid together have no weight."
        )
    )
    if any(not set(averaging.unknowns).isdisjoint(uncertain_inputs_of([gap])) for gap in case.ratio_gaps):
        yield Paragraph(
            "A source’s two ratios are also weighted by the gap between them, and the weights then scaled to total 1."
        )
    if (total := sum(rule.size for rule in rules)) > MOST_NODES_PRINTED:
        yield Paragraph(
            say("The command {} lists the {} values.", name("cascade derive --json"), f"{total:,}"),
            is_aside=True,
        )
        return
    rows: list[list[Text]] = [
        [
            input_name(number, as_heading=True),
            float_figure(value, 6),
            log_figure(log_weight / math.log(10), 6),
        ]
        for rule in rules
        for number, points in rule.points.items()
        for value, log_weight in zip(points.values.tolist(), rule.log_weights.tolist(), strict=True)
    ]
    columns = [Column("Number"), numeric("Value"), numeric("Weight")]
    weights = [round(weight, 9) for rule in rules for weight in rule.log_weights.tolist()]
    excerpt = weightiest(rows, weights, MOST_DESCRIBED, f"the {MOST_DESCRIBED} with most weight")
    yield from composer.table("The values and their weights", columns, rows, excerpt=excerpt)
