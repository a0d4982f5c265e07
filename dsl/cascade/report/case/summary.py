"""What `eval` and `derive` print, as blocks. It loads neither the audit nor, for an evaluation, sympy."""

from collections.abc import Iterator, Sequence

from cascade.audit.pairs import facing
from cascade.derivation.formulas import Check, Derivation, Inapplicable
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
from cascade.report.document import Block, Column, Facts, Heading, Mark, Paragraph, Table, Text, Verdict
from cascade.report.numbering import numeric
from cascade.report.prose import about, name, reading_of, say, words
from cascade.report.sentences import (
    WHY_A_RANGE,
    changes_sentence,
    moment_sentence,
    support_sentence,
    weight_sentence,
    weighting_sentence,
)
from cascade.text.figures import figure, percent, ratio_figure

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


def derivation_summary(derivation: Derivation) -> Iterator[Block]:
    yield Heading(derivation.evaluation.case.title)
    for each in (*derivation.contrasts, derivation):
        if name_of_contrast := each.evaluation.case.contrast_name:
            yield Heading(say("CONTRAST: {}", words(name_of_contrast)))
        elif derivation.contrasts:
            yield Heading("BETWEEN THE HYPOTHESES")
        yield from _derivation(each)


def _derivation(derivation: Derivation) -> Iterator[Block]:
    from cascade.derivation.notation import plain, value_figure

    evaluation = derivation.evaluation
    if derivation.symbols:
        rows = [[each.symbol.name, figure(each.value, 6), each.meaning] for each in derivation.symbols]
        yield Table("", "Inputs", [Column("Symbol"), numeric("Value"), Column("Meaning")], rows)
    averaging = {each.symbol for each in derivation.averaging.definitions} if derivation.averaging else set()
    titles = (
        ("Steps for given rates", "Steps that integrate the uncertain numbers out")
        if averaging
        else ("Steps", "")
    )
    for title, is_averaging in zip(titles, (False, True), strict=True):
        if steps := [each for each in derivation.definitions if (each.symbol in averaging) == is_averaging]:
            yield Heading(title)
            yield Facts(
                [
                    (
                        f"{each.symbol.name} = {plain(each.expression)}",
                        f"{value_figure(each.value, 6)}: {each.meaning}",
                    )
                    for each in steps
                ]
            )
    if derivation.why_no_formula:
        yield Paragraph(f"There is no formula, because {derivation.why_no_formula}.")
    for other, (ratio, formula) in enumerate(zip(evaluation.ratios, derivation.ratios, strict=True), 1):
        shown = "" if formula is None else f"= {plain(formula)} "
        yield Verdict(f"Λ {shown}{stated(ratio)}", pair_title(evaluation.case, Pair(0, other)), [])
    yield Heading("Checks")
    yield check_list(derivation.identities, derivation.not_applicable)


def proofs_summary(checks: Sequence[Check]) -> Iterator[Block]:
    yield Heading("Schum and Kelly (1973), for any number of sources")
    yield Paragraph("h, f: the products of the hit and false alarm rates of those who say yes; A = h/f")
    yield Paragraph("m, c: the products of the miss and correct rejection rates of those who say no; B = c/m")
    yield Heading("Checks")
    yield check_list(checks, ())


def check_list(checks: Sequence[Check], not_applicable: Sequence[Inapplicable]) -> Facts:
    pairs: list[tuple[Text, Text]] = [
        (say("{}  {}", "holds" if each.holds else Mark("flag", "FAILS"), each.name), each.detail)
        for each in checks
    ]
    return Facts([*pairs, *((f"n/a    {each.name}", each.reason) for each in not_applicable)])
