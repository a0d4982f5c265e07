"""What two tempting shortcuts would have said about a reported event. The paper warns against both."""

import numpy as np

from cascade.analysis.formulas import ReportedEvent
from cascade.analysis.results import LN10
from cascade.analysis.valuations import natural_log


def multiplied_log10(event: ReportedEvent) -> float:
    """The product of each report's ratio taken alone, against the second hypothesis."""
    reports = np.array([[natural_log(each) for each in rated.likelihoods] for rated in event.witnesses])
    first, second = (
        float(
            np.logaddexp.reduce(
                reports + np.array([natural_log(chance), natural_log(1 - chance)]), axis=1
            ).sum()
        )
        for chance in event.chances[:2]
    )
    return (first - second) / LN10


def head_count_misleads(event: ReportedEvent) -> bool:
    lead = sum(1 if each.witness.says_yes else -1 for each in event.witnesses)
    return event.table_case == 5 and (lead > 0, lead < 0) != (
        event.if_so > event.if_not,
        event.if_so < event.if_not,
    )
