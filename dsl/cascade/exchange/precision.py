"""What the floats of other tools would lose without a word."""

import math
import sys
from collections.abc import Iterable
from decimal import Decimal

from cascade.diagnostics.messages import Log, fault
from cascade.diagnostics.spans import Span
from cascade.exchange.bayes_network import Node, NodeRow
from cascade.inference.evaluation import Evaluation
from cascade.text.figures import log_figure

SMALLEST_DOUBLE = Decimal(sys.float_info.min)
SMALLEST_SINGLE = Decimal(2.0**-126)
READ_IN_SINGLES = (".bif", ".net")
# A little above the smallest double, since the priors and the background multiply it further.
LOG10_SMALLEST_TOTAL = -290


def check_tables(nodes: Iterable[Node], suffix: str, log: Log) -> None:
    for node in nodes:
        row = min(node.rows, key=_least_above_zero)
        least, span = _least_above_zero(row), row.span
        if least >= SMALLEST_SINGLE:
            continue
        needs = f"the table of '{node.name}' needs a probability as small as {least:.1e}"
        if least < SMALLEST_DOUBLE:
            log.add(
                fault(
                    span,
                    f"{needs}, which other tools would read as 0 or with digits lost",
                    f"their floats stop at {SMALLEST_DOUBLE:.1e}; export a copy with a less extreme figure",
                )
            )
        elif suffix in READ_IN_SINGLES:
            log.warn(
                span,
                f"{needs}, which pyAgrum reads from a {suffix} file as 0 or with digits lost",
                f"its floats for this format stop at {SMALLEST_SINGLE:.1e}; export to .xdsl instead",
            )


def _least_above_zero(row: NodeRow) -> Decimal:
    return min(filter(None, row.values))


def check_total(evaluation: Evaluation, log10_divisor: float, log: Log) -> None:
    """Each number may fit a float while their product does not."""
    least = min(filter(math.isfinite, evaluation.log10_likelihoods)) - log10_divisor
    if least < LOG10_SMALLEST_TOTAL:
        case = evaluation.case
        log.warn(
            case.evidence[-1].span if case.evidence else Span(case.files[0], 0, 0),
            f"the evidence as a whole has a probability as small as {log_figure(least)}, "
            "which other tools may round to 0",
            "if the result differs there, enter part of the evidence and compare with that step of 'cascade eval'",
        )
