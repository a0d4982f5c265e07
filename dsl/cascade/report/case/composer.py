"""The results that the sections of a case's report are written from. Each is worked out when first needed."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise, starmap, zip_longest

from cascade.audit.leave_one_out import change
from cascade.audit.pairs import facing, followed_pairs, headline_pairs
from cascade.audit.preassessment import Preassessment, preassessment
from cascade.audit.result import Audit
from cascade.audit.run import audit
from cascade.audit.sampling import USUAL_SAMPLING, Sampling
from cascade.audit.turns import Turn, nearest_turns
from cascade.derivation.formulas import Derivation
from cascade.diagnostics.messages import Diagnostic
from cascade.disclosure.disclose import Disclosure, disclose
from cascade.inference.evaluation import Evaluation
from cascade.inference.expectations import unmet_expectations
from cascade.inference.results import Belief, Pair, Ratio
from cascade.model.declarations import Finding
from cascade.model.quantities import Number
from cascade.report.case.beliefs import MOST_RATIO_COLUMNS, BeliefColumns, ratio_edges
from cascade.report.document import Block, Heading, Text
from cascade.report.numbering import Numbering
from cascade.report.prose import input_name, say, words
from cascade.report.sentences import factor_figure

MOST_ASSESSED = 6


class Composer(Numbering):
    """A report shows a ratio below 1 as its reciprocal. The terminal gives Λ itself, as `eval` does."""

    def __init__(
        self,
        evaluation: Evaluation,
        warnings: Sequence[Diagnostic],
        sampling: Sampling = USUAL_SAMPLING,
        disclosure: Disclosure | None = None,
        prefix: str = "",
        *,
        is_a_report: bool = True,
    ) -> None:
        super().__init__(prefix)
        self.evaluation = evaluation
        self.case = evaluation.case
        self.warnings = warnings
        self.sampling = sampling
        self.disclosure = disclosure or disclose(self.case, "whole")
        self.is_a_report = is_a_report

    @cached_property
    def derivation(self) -> Derivation:
        from cascade.derivation.derive import derive

        return derive(self.evaluation)

    @cached_property
    def audit(self) -> Audit:
        return audit(self.evaluation, self.sampling)

    @cached_property
    def unmet(self) -> list[Diagnostic]:
        return unmet_expectations(self.evaluation, "warning")

    @cached_property
    def contrasts(self) -> "list[Composer]":
        return [_OfAContrast(self, index) for index in range(len(self.case.contrasts))]

    def facing(self, pair: Pair) -> Pair:
        return facing(pair, self.evaluation.final) if self.is_a_report or pair.first else pair

    @cached_property
    def pairs(self) -> list[Pair]:
        return list(map(self.facing, followed_pairs(self.evaluation.final)))

    @cached_property
    def headline_pairs(self) -> list[Pair]:
        return list(map(self.facing, headline_pairs(self.evaluation.final)))

    @cached_property
    def beliefs(self) -> BeliefColumns:
        """The ratios that fit across a page: those of the opinion, and then the closest."""
        final, first = self.evaluation.final, self.headline_pairs
        ranked = sorted(
            self.pairs, key=lambda pair: (pair not in first, round(abs(final.between(pair).log10 or 0), 9))
        )
        shown = [pair for pair in self.pairs if pair in ranked[:MOST_RATIO_COLUMNS]]
        return BeliefColumns(self.case, shown)

    def edges(self, pair: Pair) -> tuple[Fraction | int, ...]:
        return ratio_edges(self.case, pair, with_the_scale=True)

    def ratio_figure(self, ratio: Ratio, pair: Pair) -> str:
        return factor_figure(ratio, self.edges(pair), digits=3)

    def effect(self, before: Belief, after: Belief) -> float:
        """The most that any of the ratios moves, in log10. Rounding keeps a tie the same on every machine."""
        return round(max([change(before.between(pair), after.between(pair)) for pair in self.audit.pairs]), 9)

    @cached_property
    def omission_effects(self) -> list[float]:
        """For each item, what leaving it out does. Empty if the model is too large for that."""
        return [self.effect(each.belief, self.evaluation.final) for each in self.audit.without]

    @cached_property
    def item_weights(self) -> list[float]:
        """For each item, the most that it does to a ratio, in its turn or given all the rest; in log10."""
        in_turn = starmap(self.effect, pairwise([self.evaluation.start, *self.evaluation.steps]))
        return list(map(max, zip_longest(in_turn, self.omission_effects, fillvalue=0.0)))

    @cached_property
    def reaches(self) -> dict[Number, float]:
        """For each input, the most that its range moves any of the ratios; in log10."""
        return {each.number: round(max(map(each.reach, self.audit.pairs)), 9) for each in self.audit.inputs}

    @cached_property
    def input_headings(self) -> dict[Number, Text]:
        """Each number's name, as it heads its row in several tables."""
        numbers = (*self.case.numbers, *(each.number for each in self.audit.inputs))
        return {number: input_name(number, as_heading=True) for number in dict.fromkeys(numbers)}

    @cached_property
    def turns(self) -> list[Turn]:
        """The nearest first."""
        return nearest_turns(self.audit.inputs, self.evaluation.final)

    @cached_property
    def examinations(self) -> list[int | Finding]:
        """What is still open, the most informative first; then what was asked or measured, the weightiest first."""
        case, measured = self.case, {each.name: each for each in self.case.findings if each.densities}
        information = {each.question.span: round(each.information or 0, 9) for each in self.audit.questions}
        questions = sorted(case.questions, key=lambda each: -information.get(each.span, 0))
        found = [each.finding or each.variable for each in questions]
        for step in sorted(range(len(case.evidence)), key=lambda step: -self.item_weights[step]):
            item = case.evidence[step]
            found.append(item.proposition.variable if item.proposition else measured.get(item.label))
        return [each for each in dict.fromkeys(found) if each is not None]

    @property
    def assessed(self) -> list[int | Finding]:
        """Before testing that is all of them; after it, the tables of a large case would swamp the rest."""
        return self.examinations[: MOST_ASSESSED if self.case.evidence else None]

    @cached_property
    def preassessments(self) -> list[Preassessment]:
        """Before testing no rival is the strongest, so every ratio has one."""
        compiled, pairs = self.evaluation.compiled, self.headline_pairs if self.case.evidence else self.pairs
        found = [preassessment(compiled, subject, pair) for subject in self.assessed for pair in pairs]
        return [each for each in found if each.results]

    def whole_appendix(self) -> list[Block]:
        blocks = list(self.appendix)
        for each in self.contrasts:
            if each.appendix:
                blocks += [
                    Heading(say("For the contrast {}", words(each.case.contrast_name))),
                    *each.appendix,
                ]
        return blocks


class _OfAContrast(Composer):
    """Its results are parts of the whole case's."""

    def __init__(self, whole: Composer, index: int) -> None:
        evaluation, prefix = whole.evaluation.contrasts[index], f"C{index + 1}."
        super().__init__(
            evaluation, (), whole.sampling, whole.disclosure, prefix, is_a_report=whole.is_a_report
        )
        self._whole, self._index = whole, index

    @cached_property
    def derivation(self) -> Derivation:
        return self._whole.derivation.contrasts[self._index]

    @cached_property
    def audit(self) -> Audit:
        return self._whole.audit.contrasts[self._index]
