"""Λ as a formula, derived from the model by the engine, and the checks that apply to it."""

from collections.abc import Iterator, Sequence
from itertools import count, product
from string import ascii_lowercase

import sympy

from cascade.derivation.averaging import averaged
from cascade.derivation.checks import check_agreement, check_event
from cascade.derivation.formulas import Check, Derivation, Expr, Inapplicable, Working
from cascade.derivation.narrowing import chosen_symbols, narrowed
from cascade.derivation.notation import Notation
from cascade.derivation.schum_kelly.reported_events import PaperForms, chance_names
from cascade.derivation.strands import Strand, Strands
from cascade.derivation.summation import FormulaTooLargeError, Summation
from cascade.diagnostics.messages import CaseError
from cascade.inference.evaluation import Evaluation, evaluate
from cascade.inference.exact import MOST_EXACT_BITS, exact_bits
from cascade.inference.terms import restricted, settled_by
from cascade.model.case import Case
from cascade.text.phrases import listing


def derive(evaluation: Evaluation, keep: Sequence[str] = ()) -> Derivation:
    """With `keep`, only those inputs stay symbolic. Raises CallError for one that is not there."""
    case, notation, strands = evaluation.case, Notation(), Strands(evaluation.case)
    keep = [name.strip() for name in (keep.split(",") if isinstance(keep, str) else keep)]
    is_integrated = bool(evaluation.network.rules)
    given, why_no_formula = _for_given_rates(evaluation)
    workings = [] if why_no_formula else _Workings(case, notation, is_integrated).of(strands.each)
    if len(workings) < len(strands.each):
        why_no_formula = why_no_formula or "it would have too many terms"
    outcomes = [outcome for each in workings if each.event for outcome in check_event(each.event)]
    outcomes += [Inapplicable(f"{each.subject}: Table 1", each.reason) for each in strands.departures]

    averaging, values, definitions = None, None, notation.definitions
    formulas: Sequence[Expr] = [
        sympy.Mul(*(each.ratios[index].symbol for each in workings))
        for index in range(len(evaluation.ratios))
    ]
    if len(workings) == 1 and not is_integrated:
        formulas = [ratio.expression for ratio in workings[0].ratios]
        definitions = definitions[: -len(formulas)]
    if not why_no_formula:
        values = list(map(notation.value_of, formulas))
    outcomes += check_agreement(given, values, why_no_formula)
    if is_integrated:
        outcomes = [outcome._replace(name=f"{outcome.name}, at the means") for outcome in outcomes]
        values = None
        if not why_no_formula:
            averaging, formulas = averaged(evaluation, notation, strands.each, workings)
            values = None if averaging.rules else list(map(notation.value_of, formulas))
        outcomes += check_agreement(evaluation, values, why_no_formula or "the integration is numerical")

    inputs = notation.inputs
    if keep and not why_no_formula:
        kept = chosen_symbols(case, notation, keep)
        try:
            inputs, definitions, formulas = narrowed(
                notation, formulas, kept, is_rounded=case.has_rounded_numbers
            )
        except FormulaTooLargeError:
            why_no_formula = "the numbers put in for the other inputs would be too long"
        if averaging and averaging.rules:
            why_no_formula = "the integration is numerical, so no input can stay a symbol"
    if why_no_formula:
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
        averaging=averaging,
        contrasts=() if keep else tuple(map(derive, evaluation.contrasts)),
        values=notation.values,
        is_narrowed=bool(keep),
    )


def _for_given_rates(evaluation: Evaluation) -> tuple[Evaluation, str]:
    """The case with every number at its mean, and why it has no formula if that is plain already."""
    try:
        given = evaluate(evaluation.compiled.at_means) if evaluation.network.rules else evaluation
    except CaseError:
        return evaluation, "the evidence is impossible with every number at its mean"
    is_too_long = exact_bits(evaluation.compiled.terms()) > MOST_EXACT_BITS
    return given, "its numbers would be too long" if is_too_long else ""


def _tags() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(ascii_lowercase, repeat=length))


class _Workings:
    def __init__(self, case: Case, notation: Notation, is_integrated: bool) -> None:
        self._is_integrated = is_integrated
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
        stem = "Lambda_0" if self._is_integrated and not suffix else f"Lambda{suffix}"
        given = ", for given rates" if self._is_integrated else ""
        for number, (formula, other) in enumerate(zip(formulas, case.hypotheses[1:], strict=True), 2):
            name = f"{stem}_{number}" if len(formulas) > 1 else stem
            notation.define(name, formula, f"the ratio for {about}, against {other.name}{given}")
        return Working(tag, labels, steps, tuple(notation.definitions[-len(formulas) :]), event)

    def _likelihoods(self, strand: Strand, about: str, suffix: str) -> list[Expr]:
        case, notation = self._case, self._notation
        terms = [restricted(case, term, self._observed) for term in strand.terms]
        sums = self._summation.likelihoods(terms, strand.background, about)
        return [
            notation.define(f"L_{number}{suffix}", total, f"the likelihood of {about}, given {each.name}")
            for number, (total, each) in enumerate(zip(sums, case.hypotheses, strict=True), 1)
        ]
