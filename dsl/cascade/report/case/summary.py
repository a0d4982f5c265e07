"""What `eval` prints, as blocks. It loads neither the audit nor sympy."""

from collections.abc import Iterator

from cascade.audit.pairs import facing
from cascade.inference.evaluation import WHY_INEXACT, Evaluation
from cascade.inference.results import Pair, Ratio, fraction_text
from cascade.report.case.beliefs import (
    BeliefColumns,
    differential,
    learnt_table,
    pair_title,
    posterior_table,
    ratio_edges,
)
from cascade.report.document import Block, Column, Heading, Paragraph, Table, Text, Verdict
from cascade.report.numbering import numeric
from cascade.report.prose import about, name, reading_of, words
from cascade.report.sentences import (
    WHY_A_RANGE,
    changes_sentence,
    moment_sentence,
    support_sentence,
    weight_sentence,
    weighting_sentence,
)
from cascade.text.figures import percent, ratio_figure

LONGEST_FRACTION = 60


def stated(ratio: Ratio) -> str:
    """As in '= 1030/463 ≈ 2.22'."""
    exact, shown = fraction_text(ratio.exact), ratio_figure(ratio)
    if ratio.is_range or not ratio.rational:
        return f"is {shown}"
    if exact and len(exact) <= LONGEST_FRACTION:
        if ratio.exact and ratio.exact.denominator == 1:
            exact = f"{ratio.exact.numerator:,}"
        return f"= {exact}" if exact == shown else f"= {exact} ≈ {shown}"
    return f"≈ {shown}"


def headline(evaluation: Evaluation) -> Iterator[Block]:
    case = evaluation.case
    yield Heading(case.title)
    yield from map(Paragraph, filter(None, [changes_sentence(case), moment_sentence(case)]))
    evaluations = (*evaluation.contrasts, evaluation)
    for each in evaluations:
        yield from _verdicts(each)
    reasons = dict.fromkeys(WHY_INEXACT[each.why_inexact] for each in evaluations if each.why_inexact)
    if any(ratio.is_range for each in evaluations for ratio in each.ratios):
        yield Paragraph(WHY_A_RANGE)
    elif reasons:
        where = "" if all(each.why_inexact for each in evaluations) else " for some of these"
        yield Paragraph(f"There is no exact fraction{where}, because {', or '.join(reasons)}.")


def _verdicts(evaluation: Evaluation) -> Iterator[Block]:
    case = evaluation.case
    for other, ratio in enumerate(evaluation.ratios, 1):
        pair = Pair(0, other)
        edges = ratio_edges(case, facing(pair, evaluation.final))
        texts = [
            about(weight_sentence(ratio, edges), case, pair),
            about(support_sentence(ratio, case.details.scale), case, pair),
            weighting_sentence(case),
        ]
        yield Verdict(f"Λ {stated(ratio)}", pair_title(case, pair), list(filter(None, texts)))


def evaluation_summary(evaluation: Evaluation) -> Iterator[Block]:
    case = evaluation.case
    beliefs = BeliefColumns(case, [Pair(0, other) for other in range(1, len(case.hypotheses))])
    yield from headline(evaluation)
    if any(
        cell.is_uncertain
        for term in evaluation.compiled.terms()
        if term.step or term.table_of is not None
        for cell in term.cells
    ):
        yield Paragraph(
            "This allows for the uncertain numbers. 'cascade audit' shows how far they could move it."
        )
    if evaluation.posterior:
        title = "Probabilities, relative to those listed" if case.priors == "odds" else "Probabilities"
        yield Table("", title, *posterior_table(evaluation))
    if causes := differential(evaluation):
        shares = [[name(event.name), percent(chance)] for event, chance in causes]
        yield Table(
            "",
            "Each possible cause; several can be present",
            [Column("Cause"), numeric("After the evidence")],
            shares,
        )
    if evaluation.steps:
        rows: list[list[Text]] = [
            [
                (name(item.label), reading_of(item)),
                *(ratio_figure(each.after(step).ratios[0]) for each in evaluation.contrasts),
                *beliefs.cells(evaluation.after(step)),
            ]
            for step, item in enumerate(case.evidence, 1)
        ]
        columns = [Column("After"), *(numeric(words(each.name)) for each in case.contrasts)]
        yield Table("", "The evidence in sequence", [*columns, *beliefs.columns], rows)
    if evaluation.learnt:
        yield Table("", "What the case teaches about its shared numbers", *learnt_table(evaluation))
