"""The first page, which has to make sense with no mathematics."""

import math
from collections.abc import Iterator

from cascade.analysis.figures import percent
from cascade.analysis.omissions import without_each
from cascade.analysis.results import Ratio
from cascade.analysis.sentences import factor_figure, support_sentence, weight_clause, weight_sentence
from cascade.analysis.verbal import strength
from cascade.report.composer import Composer
from cascade.report.document import Block, Bullets, Column, Facts, Heading, Paragraph, Text, Verdict
from cascade.report.numbering import numeric
from cascade.report.prose import about_pair, introduced, name, say, series, words
from cascade.syntax.diagnostics import counted

MOST_VERDICTS = 2
MOST_ITEMS_NAMED = 3
# In log10 Λ: a change of less than 5% does not show in two significant figures.
VISIBLE = 0.02


def conclusion(composer: Composer) -> Iterator[Block]:
    case = composer.case
    if any(hypothesis.description for hypothesis in case.hypotheses):
        yield Facts([(name(each.name), words(each.description)) for each in case.hypotheses])
    yield from _verdicts(composer)
    if reliance := list(_reliance(composer)):
        yield Heading("What this rests on most")
        yield Bullets(reliance)
    yield from _posteriors(composer)


def _verdicts(composer: Composer) -> Iterator[Block]:
    case, ratios = composer.case, composer.evaluation.ratios
    if not case.evidence:
        yield Paragraph("The file holds no evidence yet, so nothing favours any hypothesis.")
        return
    if len(ratios) > MOST_VERDICTS:
        rows = [
            [
                name(ratio.against),
                factor_figure(ratio),
                about_pair(
                    f"{weight_sentence(ratio)} {support_sentence(ratio, case.details.scale)}", case, other
                ),
            ]
            for other, ratio in enumerate(ratios, 1)
        ]
        columns = [Column("Against"), numeric("Ratio"), Column("What it means")]
        yield from composer.table(
            say("Likelihood ratios for {}", name(case.hypotheses[0].name)), columns, rows, most=8
        )
        return
    for other, ratio in enumerate(ratios, 1):
        sentences = [about_pair(weight_sentence(ratio), case, other, in_full=True)]
        if support := support_sentence(ratio, case.details.scale):
            sentences.append(about_pair(support, case, other))
        turned = strength(ratio)
        pair = "{other} against {first}" if turned.favours < 0 else "{first} against {other}"
        shown = "∞" if turned.ratio.log10 == math.inf else factor_figure(turned.ratio)
        yield Verdict(shown, about_pair("likelihood ratio, " + pair, case, other), sentences)


def _change(before: Ratio, after: Ratio) -> float:
    if before.log10 == after.log10:
        return 0
    return math.inf if before.log10 is None or after.log10 is None else abs(before.log10 - after.log10)


def _reliance(composer: Composer) -> Iterator[Text]:
    case, evaluation = composer.case, composer.evaluation
    if len(case.evidence) > 1:
        changes = [
            (
                max(
                    (_change(*pair), other)
                    for other, pair in enumerate(zip(evaluation.ratios, without.ratios, strict=True), 1)
                ),
                item,
                without,
            )
            for item, without in zip(case.evidence, without_each(evaluation), strict=True)
        ]
        changes.sort(key=lambda each: -round(each[0][0], 9))
        for (change, other), item, without in changes[:MOST_ITEMS_NAMED]:
            if change >= VISIBLE:
                clause = about_pair(weight_clause(without.ratios[other - 1]), case, other)
                yield say("Without {}, the evidence would be {}.", introduced(case, item), clause)
        if changes[0][0][0] < VISIBLE:
            yield "No single item of evidence decides it: leaving any one out changes the ratio by less than 5%."
    elif case.evidence:
        yield say("There is one item of evidence: {}.", introduced(case, case.evidence[0]))
    yield from _near_a_limit(composer)
    written = [number for number in case.numbers if number.is_input]
    if unsupported := sum(not number.basis for number in written):
        some = "any" if unsupported == len(written) else f"{unsupported:,}"
        yield f"No basis is stated for {some} of the {counted(len(written), 'number')} put in."
    if composer.warnings:
        yield f"The file draws {counted(len(composer.warnings), 'warning')}, listed in the record at the end."


def _near_a_limit(composer: Composer) -> Iterator[Text]:
    near = [
        name(event.subject)
        for working in composer.derivation.workings
        if (event := working.event) and not event.is_direct and event.chances[0] != event.chances[1]
        if min(_change(event.ratios[0], bound) for bound in event.bounds(1)) < VISIBLE
    ]
    if near:
        yield say(
            "The reports leave little doubt about {}. More of them would add almost nothing: what counts now is "
            "how probable that is under each hypothesis.",
            series(near, 4),
        )


def _posteriors(composer: Composer) -> Iterator[Block]:
    case, evaluation = composer.case, composer.evaluation
    prior, posterior = evaluation.start.posterior, evaluation.posterior
    if not (prior and posterior):
        yield Paragraph(
            "A likelihood ratio says how much the evidence weighs, not how probable a hypothesis is. That also "
            "depends on everything else in the case, and no prior probability is assumed here.",
            is_aside=True,
        )
        return
    yield Heading("If the prior is accepted")
    origin = {
        "probabilities": "that the file assumes",
        "odds": "that the file assumes; all are relative to the hypotheses listed, which may not be the only ones",
        "model": "that follows from the model and what is known",
    }[case.priors]
    yield Paragraph(
        "The ratio says how much the evidence weighs, not how probable a hypothesis is. "
        f"The probabilities below also depend on the prior {origin}."
    )
    rows = [
        [name(each), percent(prior.rational(i)), percent(posterior.rational(i))]
        for i, each in enumerate(prior)
    ]
    columns = [Column("Hypothesis"), numeric("Before the evidence"), numeric("After the evidence")]
    yield from composer.table("Probability of each hypothesis", columns, rows, most=8)
