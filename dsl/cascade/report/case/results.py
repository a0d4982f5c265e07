"""The start of the workings: every ratio and probability."""

from collections.abc import Iterator

from cascade.audit.pairs import ranking
from cascade.inference.results import Pair
from cascade.report.case.beliefs import pair_title, posterior_table
from cascade.report.case.composer import Composer
from cascade.report.case.uncertainty import posterior_interval, uncertainty_sentence
from cascade.report.document import Block, Column, Facts, Paragraph, Text
from cascade.report.numbering import MOST_ROWS_IN_BODY, numeric
from cascade.report.prose import about, joined, name, say, words
from cascade.report.sentences import WHY_A_RANGE, support_sentence, weight_sentence, weighting_sentence


def results(composer: Composer) -> Iterator[Block]:
    case = composer.case
    yield Paragraph(
        say(
            r"The workings are for another expert. They use the names in the author’s file, and write $\Lambda$ for "
            "the likelihood ratio of {} against an alternative. Where the evidence favours the alternative, the tables "
            r"give $1/\Lambda$, so that each ratio points the same way as in the opinion.",
            name(case.hypotheses[0].name),
        )
    )
    yield from _hypotheses(composer)
    if case.evidence:
        yield from _ratios(composer)
    yield from _posteriors(composer)


def _hypotheses(composer: Composer) -> Iterator[Block]:
    described = [
        (name(each.name), words(each.description)) for each in composer.case.hypotheses if each.description
    ]
    if len(described) > MOST_ROWS_IN_BODY:
        yield from composer.table("The hypotheses", [Column("Hypothesis"), Column("Description")], described)
    elif described:
        yield Facts(described)


def _ratios(composer: Composer) -> Iterator[Block]:
    final, count = composer.evaluation.final, len(composer.case.hypotheses)
    pairs = {*composer.pairs, *(composer.facing(Pair(0, other)) for other in range(1, count))}
    first = composer.headline_pairs
    ranked = [
        *first,
        *sorted(pairs - set(first), key=lambda pair: (round(final.between(pair).log10 or 0, 9), pair)),
    ]
    rows = [_row(each, each.pairs[0]) for each in composer.contrasts]
    rows += [_row(composer, pair) for pair in ranked]
    columns = [Column("Comparison"), numeric("Ratio"), Column("What it means")]
    caption = "The likelihood ratios"
    if pairs - set(first):
        caption += ": those of the opinion, and then the closest"
    yield from composer.table(caption, columns, rows)
    if any(ratio.is_range for each in (composer, *composer.contrasts) for ratio in each.evaluation.ratios):
        yield Paragraph(WHY_A_RANGE)


def _row(composer: Composer, pair: Pair) -> list[Text]:
    case, ratio = composer.case, composer.evaluation.final.between(pair)
    sentences = [
        about(weight_sentence(ratio, composer.edges(pair)), case, pair),
        about(support_sentence(ratio, case.details.scale), case, pair),
        uncertainty_sentence(composer, pair),
        weighting_sentence(case),
    ]
    return [pair_title(case, pair), composer.ratio_figure(ratio, pair), joined(filter(None, sentences), " ")]


def _posteriors(composer: Composer) -> Iterator[Block]:
    evaluation = composer.evaluation
    if not evaluation.posterior:
        return
    columns, rows = posterior_table(evaluation)
    order = ranking(evaluation.final) if len(rows) > 2 else [0, 1]
    rows = [[*rows[state], posterior_interval(composer, state)] for state in order]
    caption = "Probability of each hypothesis, if the prior is accepted"
    if composer.case.priors == "odds":
        caption += ". All are relative to the hypotheses listed, which may not be the only ones"
    yield from composer.table(caption, [*columns, numeric("95% interval")], rows)
