"""What two tempting shortcuts would have said about a reported event. The paper warns against both."""

from fractions import Fraction

import numpy as np

from cascade.derivation.formulas import ReportedEvent
from cascade.inference.floats import natural_log
from cascade.inference.results import LN10


def multiplied_log10(event: ReportedEvent) -> float:
    """The product of each report's ratio taken alone, against the second hypothesis."""
    reports = np.array([[natural_log(each) for each in rated.likelihoods] for rated in event.witnesses])

    def product_given(chance: Fraction) -> float:
        so_or_not = np.array([natural_log(chance), natural_log(1 - chance)])
        return float(np.logaddexp.reduce(reports + so_or_not, axis=1).sum())

    return (product_given(event.chances[0]) - product_given(event.chances[1])) / LN10


def head_count_misleads(event: ReportedEvent) -> bool:
    by_heads = sum(1 if each.witness.says_yes else -1 for each in event.witnesses)
    by_weight = event.if_so - event.if_not
    return event.table_case == 5 and (by_heads > 0, by_heads < 0) != (by_weight > 0, by_weight < 0)
