"""Terms that reweigh the values of unknowns, whatever the evidence.

Values that are invalid together have no weight. And the two ratios of a source are weighted by the gap between
them: that makes its mean rates those that the written ratios imply, so one report is worth the ratio as written.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction

import numpy as np

from cascade.inference.rules import Rule
from cascade.inference.terms import Term
from cascade.inference.variants import IS_VALID, Variants
from cascade.model.case import Case
from cascade.model.quantities import Number, Quantity, result_of, uncertain_inputs_of

# The scores at which a formula is tried, as far as they have any weight to speak of.
_SCORES = np.array(
    [0, *(side * score for score in (0.5, 1, 1.5, 2, 3, 4, 5, 6, 9, 14, 22, 35) for side in (-1, 1))]
)
_NO_WEIGHT = -25
# With more unknowns than this a formula is tried only at their ends, where a multilinear one is extreme.
MOST_UNKNOWNS_TRIED_CLOSELY = 2
MOST_UNKNOWNS_TRIED = 12


def validity_of(number: Number) -> Quantity:
    return result_of(IS_VALID, (number,), Fraction(1))


def gap_terms(case: Case, unknowns: Collection[Number]) -> list[Term]:
    gaps = [gap for gap in case.ratio_gaps if any(each in unknowns for each in uncertain_inputs_of([gap]))]
    return [Term((), [gap], is_unbounded=True) for gap in gaps]


class Constraints:
    """The numbers with limits of their own that some unknowns go into."""

    def __init__(self, case: Case, unknowns: Collection[Number]) -> None:
        self._case = case
        self._trials: dict[Quantity, list[Rule]] = {}
        alike = {(each.unaliased, each.role.domain): each for each in case.constrained if each.is_uncertain}
        for number in alike.values():
            if own := [each for each in uncertain_inputs_of([number]) if each in unknowns]:
                self._trials[validity_of(number)] = self._trial_rules(own)
        self._as_written = {cell: self._can_fail(cell, Variants(case)) for cell in self._trials}

    def at_risk(self, variants: Variants) -> tuple[Quantity, ...]:
        """A cell for each that some values make invalid, which is 0 at those values."""
        return tuple(
            cell
            for cell, can_fail in self._as_written.items()
            if can_fail or (variants.affects(Term((), [cell])) and self._can_fail(cell, variants))
        )

    def _trial_rules(self, unknowns: Sequence[Number]) -> list[Rule]:
        rules = []
        for number in unknowns:
            distribution = self._case.distribution_of(number)
            scores = _SCORES[distribution.log_density(_SCORES) > _NO_WEIGHT]
            if len(unknowns) > MOST_UNKNOWNS_TRIED_CLOSELY:
                scores = np.array([scores.min(), scores.max()])
            rules.append(Rule.of(number, distribution, scores, np.zeros(len(scores))))
        return rules

    def _can_fail(self, cell: Quantity, variants: Variants) -> bool:
        """A column that is invalid at every value is a fault of that column, and no reason to reweigh."""
        rules = self._trials[cell]
        if len(rules) > MOST_UNKNOWNS_TRIED:
            return True
        is_valid = np.asarray(variants.on_nodes(rules).value(cell))
        is_valid = is_valid.reshape(-1, is_valid.shape[-1] if is_valid.ndim else 1)
        return bool((is_valid.any(axis=0) & ~is_valid.all(axis=0)).any())
