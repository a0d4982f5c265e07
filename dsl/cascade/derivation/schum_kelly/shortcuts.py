"""What two tempting shortcuts would have said about a reported event. The paper warns against both."""

from fractions import Fraction

import numpy as np

from cascade.derivation.formulas import ReportedEvent
from cascade.inference.floats import natural_log
from cascade.inference.results import LN10


def multiplied_log10(event: ReportedEvent) -> float:
    """The product of each report's ratio taken alone, against the second hypothesis."""
    reports = np.array([(natural_log(each.if_so), natural_log(each.if_not)) for each in event.witnesses])

    def product_given(chance: Fraction) -> float:
        so_or_not = np.array([natural_log(chance), natural_log(1 - chance)])
        return float(np.logaddexp.reduce(reports + so_or_not, axis=1).sum())

    return (product_given(event.chances[0]) - product_given(event.chances[1])) / LN10


def head_count_misleads(event: ReportedEvent) -> bool:
    yes = sum(each.witness.says_yes for each in event.witnesses)
    no = len(event.witnesses) - yes
    by_heads, by_weight = (yes > no, yes < no), (event.if_so > event.if_not, event.if_so < event.if_not)
    return bool(yes and no) and by_heads != by_weight
