"""A strand of independent reports on one event -> its ratio in the paper's form."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
import sympy

from cascade.derivation.formulas import Expr, Form, Rated, ReportedEvent
from cascade.derivation.notation import Notation, as_fraction, rational, untidied
from cascade.derivation.schum_kelly import closed_forms
from cascade.derivation.strands import Strand, Witness
from cascade.derivation.summation import Summation
from cascade.engine.arithmetic import OBJECTS
from cascade.inference.results import Ratio
from cascade.inference.terms import Term, restricted, settled_by
from cascade.model.case import Case
from cascade.model.declarations import Proposition
from cascade.model.quantities import ONE, ZERO, Quantity

# Python cannot parse a product of thousands of factors, so sympy could not read it back.
MOST_FACTORS = 100


def exact_product(values: Sequence[Fraction]) -> Fraction:
    pairs = np.array([(1, 1), *[(value.numerator, value.denominator) for value in values]], dtype=object)
    return Fraction(*OBJECTS.product(pairs))


def _together(rated: Sequence[Rated]) -> tuple[Fraction, Fraction]:
    """The probability of all these reports if the event happened, and if it did not."""
    return exact_product([each.if_so for each in rated]), exact_product([each.if_not for each in rated])


def chance_names(case: Case, suffix: str) -> list[str]:
    return [f"p_{number}{suffix}" for number in range(1, len(case.hypotheses) + 1)]


class PaperForms:
    def __init__(self, case: Case, notation: Notation, summation: Summation) -> None:
        self._case = case
        self._notation = notation
        self._summation = summation
        self._settled = settled_by(case, case.known)
        self._rates: dict[tuple[Quantity, Quantity], tuple[Expr, Expr]] = {}
        self._weights: dict[tuple[Expr, bool], Expr] = {}

    def derive(self, strand: Strand, suffix: str) -> tuple[ReportedEvent, list[Expr]]:
        """The event's figures, and its ratio against each other hypothesis as a formula."""
        case, subject = self._case, strand.witnesses[0].subject
        wording = case.wording(subject)
        chances = self._chances(strand, subject, suffix)
        rated = [self._rated(witness) for witness in strand.witnesses]
        yes = [each for each in rated if each.witness.says_yes]
        no = [each for each in rated if not each.witness.says_yes]
        hits, false_alarms = _together(yes)
        misses, rejections = _together(no)
        if_so, if_not = hits * misses, false_alarms * rejections
        table_case = closed_forms.table_case(len(yes), len(no))

        form: Form
        if not (false_alarms and misses and rejections):
            form = "perfect"
            a, b = (self._likelihood(rated, truth, wording, suffix) for truth in (True, False))
        else:
            form = "balanced" if if_so == if_not else "standard"
            a, b = self._side(yes, f"A_I{suffix}", wording), self._side(no, f"B_J{suffix}", wording)
        if form == "standard":
            meaning = (
                f"the unreliability of the reports on {wording}, by case {table_case} of the paper’s Table 1"
            )
            symbol = self._notation.define(f"v{suffix}", closed_forms.table_v(table_case, a, b), meaning)
            v = as_fraction(self._notation.values[symbol])
            formulas = [closed_forms.standard_form(chances[0], other, symbol) for other in chances[1:]]
        else:
            v = None if if_so == if_not else if_not / (if_so - if_not)
            formulas = [closed_forms.weighted_form(chances[0], other, a, b) for other in chances[1:]]

        p = [as_fraction(self._notation.values[chance]) or Fraction(0) for chance in chances]
        ratios = [
            Ratio.of(hypothesis.name, *closed_forms.through_event((p[0], other), [(if_so, if_not)]))
            for hypothesis, other in zip(case.hypotheses[1:], p[1:], strict=True)
        ]
        event = ReportedEvent(
            subject=wording,
            proposition=subject,
            is_direct=subject.variable == case.compared,
            witnesses=tuple(rated),
            chances=tuple(p),
            table_case=table_case,
            for_product=hits / false_alarms if false_alarms else None,
            against_product=rejections / misses if misses else None,
            v=v,
            if_so=if_so,
            if_not=if_not,
            ratios=tuple(ratios),
            form=form,
        )
        return event, formulas

    def _chances(self, strand: Strand, subject: Proposition, suffix: str) -> list[Expr]:
        case, notation = self._case, self._notation
        names = chance_names(case, suffix)
        meanings = [
            f"the probability of {case.wording(subject)} given {each.name}" for each in case.hypotheses
        ]
        chains = {variable for witness in strand.witnesses for _, variable in witness.links}
        causes = [term for term in strand.terms if term.table_of not in chains]
        size = case.sizes[subject.variable]
        if [term.scope for term in causes] == [(case.compared, subject.variable)] and not strand.background:
            cells = [cell for cell in causes[0].cells[subject.state :: size] if isinstance(cell, Quantity)]
            return list(map(notation.named, cells, names, meanings))
        chosen = Term((subject.variable,), [ONE if state == subject.state else ZERO for state in range(size)])
        sums = self._summation.likelihoods([*causes, chosen], strand.background, case.wording(subject))
        return list(map(notation.define, names, sums, meanings))

    def _rated(self, witness: Witness) -> Rated:
        notation = self._notation
        hit, false_alarm = self._link(*witness.links[0])
        for question, variable in witness.links[1:]:
            rates = closed_forms.through_event((hit, false_alarm), [self._link(question, variable)])
            number = notation.fresh("h", "f", "A", "B")
            whose = f"{self._case.variables[variable].name}, all steps to there taken together"
            hit = notation.define(f"h_{number}", rates[0], f"the effective hit rate of {whose}")
            false_alarm = notation.define(
                f"f_{number}", rates[1], f"the effective false alarm rate of {whose}"
            )
        h, f = notation.values[hit], notation.values[false_alarm]
        return Rated.of(witness, Fraction(h.p, h.q), Fraction(f.p, f.q), (hit, false_alarm))

    def _link(self, question: Proposition, variable: int) -> tuple[Expr, Expr]:
        """The hit and false alarm rates in a variable's table, where what is known is so."""
        table = self._case.tables[variable]
        assert table
        says_yes = restricted(self._case, Term(*table), self._settled).cells[::2]
        hit, false_alarm = says_yes[question.state], says_yes[0 if question.state else 1]
        assert isinstance(hit, Quantity) and isinstance(false_alarm, Quantity)
        if (hit, false_alarm) not in self._rates:
            number, source = self._notation.fresh("h", "f", "A", "B"), self._case.variables[variable].source
            self._rates[hit, false_alarm] = (
                self._notation.named(hit, f"h_{number}", f"the hit rate of {source}"),
                self._notation.named(false_alarm, f"f_{number}", f"the false alarm rate of {source}"),
            )
        return self._rates[hit, false_alarm]

    def _side(self, rated: Sequence[Rated], name: str, wording: str) -> Expr:
        if not rated:
            return sympy.S.One
        answer = "yes" if rated[0].witness.says_yes else "no"
        weights = [self._weight(each) for each in rated]
        return self._product(name, weights, f"the combined weight of those who say {answer} to {wording}")

    def _weight(self, rated: Rated) -> Expr:
        h, f, says_yes = rated.hit_symbol, rated.false_alarm_symbol, rated.witness.says_yes
        if (h, says_yes) not in self._weights:
            above, below = (h, f) if says_yes else (_one_minus(f), _one_minus(h))
            quotient = untidied(sympy.Mul, above, sympy.Pow(below, sympy.S.NegativeOne, evaluate=False))
            assert rated.weight is not None
            source = self._case.variables[rated.witness.links[-1][1]].source
            self._weights[h, says_yes] = self._notation.define(
                ("A" if says_yes else "B") + h.name[1:],
                quotient,
                f"the weight of a {'yes' if says_yes else 'no'} from {source}",
                rational(rated.weight),
            )
        return self._weights[h, says_yes]

    def _likelihood(self, rated: Sequence[Rated], truth: bool, wording: str, suffix: str) -> Expr:
        rates = [each.hit_symbol if truth else each.false_alarm_symbol for each in rated]
        factors = [
            rate if each.witness.says_yes else _one_minus(rate)
            for rate, each in zip(rates, rated, strict=True)
        ]
        meaning = f"the probability of these reports if {wording} is {'true' if truth else 'false'}"
        return self._product(f"R_{'yes' if truth else 'no'}{suffix}", factors, meaning)

    def _product(self, name: str, factors: list[Expr], meaning: str) -> Expr:
        while len(factors) > MOST_FACTORS:
            parts = [factors[first : first + MOST_FACTORS] for first in range(0, len(factors), MOST_FACTORS)]
            factors = [
                self._product(f"T_{self._notation.fresh('T')}", part, f"part of {meaning}") for part in parts
            ]
        values = [as_fraction(self._notation.value_of(factor)) or Fraction(0) for factor in factors]
        return self._notation.define(
            name, untidied(sympy.Mul, *factors), meaning, rational(exact_product(values))
        )


def _one_minus(rate: Expr) -> Expr:
    return untidied(sympy.Add, sympy.S.One, untidied(sympy.Mul, sympy.S.NegativeOne, rate))
