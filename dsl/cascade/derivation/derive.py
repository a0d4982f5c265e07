"""Λ as a formula, derived from the model by the engine, and the checks that apply to it."""

from collections.abc import Iterator, Sequence
from itertools import count, product
from string import ascii_lowercase

import sympy

from cascade.derivation.checks import check_agreement, check_event
from cascade.derivation.formulas import Check, Derivation, Expr, Inapplicable, Working
from cascade.derivation.narrowing import chosen_symbols, narrowed
from cascade.derivation.notation import Notation
from cascade.derivation.schum_kelly.reported_events import PaperForms, chance_names
from cascade.derivation.strands import Strand, Strands
from cascade.derivation.summation import FormulaTooLargeError, Summation
from cascade.inference.evaluation import Evaluation
from cascade.inference.network import MOST_EXACT_BITS
from cascade.inference.terms import restricted, settled_by
from cascade.model.case import Case
from cascade.text.phrases import listing


def derive(evaluation: Evaluation, keep: Sequence[str] = ()) -> Derivation:
    """With `keep`, only those inputs stay symbolic. Raises CallError for one that is not there."""
    case, notation = evaluation.case, Notation()
    strands = Strands(case)
    is_affordable = evaluation.network.bits <= MOST_EXACT_BITS
    workings = _Workings(case, notation).of(strands.each) if is_affordable else []

    outcomes = [outcome for each in workings if each.event for outcome in check_event(each.event)]
    outcomes += [Inapplicable(f"{each.subject}: Table 1", each.reason) for each in strands.departures]
    why_no_formula, values = "", None
    inputs, definitions = notation.inputs, notation.definitions
    formulas: Sequence[Expr] = [None] * len(evaluation.ratios)
    if len(workings) < len(strands.each):
        why_no_formula = "it would have too many terms" if is_affordable else "its numbers would be too long"
        inputs, definitions = [], []
    else:
        formulas = [sympy.Mul(*(each.ratios[i].symbol for each in workings)) for i in range(len(formulas))]
        if len(workings) == 1:
            formulas = [ratio.expression for ratio in workings[0].ratios]
            definitions = definitions[: -len(formulas)]
        values = list(map(notation.value_of, formulas))
    outcomes += check_agreement(evaluation, values, why_no_formula)

    if keep and not why_no_formula:
        try:
            inputs, definitions, formulas = narrowed(notation, formulas, chosen_symbols(case, notation, keep))
        except FormulaTooLargeError:
            why_no_formula = "the numbers put in for the other inputs would be too long"
            inputs, definitions, formulas = [], [], [None] * len(formulas)
    return Derivation(
        evaluation=evaluation,
        symbols=tuple(inputs),
        definitions=tuple(definitions),
        ratios=tuple(formulas),
        identities=tuple(outcome for outcome in outcomes if isinstance(outcome, Check)),
        not_applicable=tuple(outcome for outcome in outcomes if isinstance(outcome, Inapplicable)),
        why_no_formula=why_no_formula,
        workings=tuple(workings),
        departures=tuple(strands.departures),
    )


def _tags() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(ascii_lowercase, repeat=length))


class _Workings:
    def __init__(self, case: Case, notation: Notation) -> None:
        self._case = case
        self._notation = notation
        self._summation = Summation(case, notation)
        self._paper = PaperForms(case, notation, self._summation)
        self._observed = settled_by(case, case.evidence)

    def of(self, strands: Sequence[Strand]) -> list[Working]:
        """Leaves out a strand whose formula would be too large."""
        if len(strands) == 1 and strands[0].witnesses:
            self._notation.reserve(chance_names(self._case, ""))
        workings = []
        for strand, tag in zip(strands, _tags() if len(strands) > 1 else [""], strict=False):
            try:
                workings.append(self._working(strand, tag))
            except FormulaTooLargeError:
                continue
        return workings

    def _working(self, strand: Strand, tag: str) -> Working:
        case, notation = self._case, self._notation
        first, suffix = len(notation.definitions), tag and f"_{tag}"
        labels = tuple(case.evidence[step - 1].label for step in strand.steps)
        if strand.witnesses:
            event, formulas = self._paper.derive(strand, suffix)
            about = f"the reports on {event.subject}"
        else:
            event, about = None, listing(labels, most=3)
            likelihoods = self._likelihoods(strand, about, suffix)
            formulas = [likelihoods[0] / other for other in likelihoods[1:]]
        steps = tuple(notation.definitions[first:])
        for number, (formula, other) in enumerate(zip(formulas, case.hypotheses[1:], strict=True), 2):
            name = f"Lambda{suffix}" + (f"_{number}" if len(formulas) > 1 else "")
            notation.define(name, formula, f"the ratio for {about}, against {other.name}")
        return Working(tag, labels, steps, tuple(notation.definitions[-len(formulas) :]), event)

    def _likelihoods(self, strand: Strand, about: str, suffix: str) -> list[Expr]:
        case, notation = self._case, self._notation
        terms = [restricted(case, term, self._observed) for term in strand.terms]
        sums = self._summation.likelihoods(terms, strand.background, about)
        return [
            notation.define(f"L_{number}{suffix}", total, f"the likelihood of {about}, given {each.name}")
            for number, (total, each) in enumerate(zip(sums, case.hypotheses, strict=True), 1)
        ]
