"""What `derive` prints, as blocks."""

from collections.abc import Iterator, Sequence

from cascade.derivation.formulas import Check, Derivation, Inapplicable
from cascade.derivation.notation import plain, value_figure
from cascade.inference.results import Pair
from cascade.report.case.beliefs import (
    pair_title,
)
from cascade.report.case.summary import stated
from cascade.report.document import Block, Column, Facts, Heading, Mark, Paragraph, Table, Text, Verdict
from cascade.report.numbering import numeric
from cascade.report.prose import say, words
from cascade.text.figures import figure


def derivation_summary(derivation: Derivation) -> Iterator[Block]:
    yield Heading(derivation.evaluation.case.title)
    for each in (*derivation.contrasts, derivation):
        if name_of_contrast := each.evaluation.case.contrast_name:
            yield Heading(say("CONTRAST: {}", words(name_of_contrast)))
        elif derivation.contrasts:
            yield Heading("BETWEEN THE HYPOTHESES")
        yield from _derivation(each)


def _derivation(derivation: Derivation) -> Iterator[Block]:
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
