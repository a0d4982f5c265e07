"""The warning of evidence that cannot move Λ."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from cascade.diagnostics.messages import Log
from cascade.model.case import Case, Clauses
from cascade.model.quantities import Quantity
from cascade.text.phrases import listing

MOST_POINTED_AT = 5


def warn_of_irrelevant_evidence(case: Case, log: Log) -> None:
    """Only what is certain from the model's form: no chance balance of numbers is looked for."""
    settled = _steps_that_settle(case)
    reach = _last_step_linked(case, settled)
    flat = {finding.name for finding in case.findings if _is_flat(finding.rows)}
    irrelevant = [
        item
        for step, item in enumerate(case.evidence, 1)
        if (item.likelihood and item.label in flat)
        or all(min(reach.get(each, 0), settled.get(each, step)) < step for each in item.variables)
    ]
    if irrelevant:
        first, *others = irrelevant
        labels = listing([repr(each.label) for each in others], "or", MOST_POINTED_AT)
        also = f", nor can {labels}" if others else ""
        log.warn(
            first.span,
            f"'{first.label}' cannot affect the ratio{also}",
            "what it is about does not depend on the hypotheses, or is already known or observed; "
            "check the 'given' rows, or write 'known' if it is background",
        )


def _steps_that_settle(case: Case) -> dict[int, int]:
    """For each variable that is left with one state, the first step at which it is; 0 if it is known."""
    steps = [*((0, item) for item in case.known), *enumerate(case.evidence, 1)]
    return {
        item.proposition.variable: step
        for step, item in reversed(steps)
        if item.proposition and case.only_state(item.proposition) is not None
    }


def _last_step_linked(case: Case, settled: dict[int, int]) -> dict[int, int]:
    """Until which step each variable is linked to the hypotheses. A settled variable passes nothing on."""
    groups = defaultdict(list)
    for scope in _linked_groups(case):
        group = list(scope)
        for variable in scope:
            groups[variable].append(group)
    end = len(case.evidence)
    reach, waiting = {case.compared: end}, [(-end, case.compared)]
    while waiting:
        until, variable = heappop(waiting)
        for group in groups[variable]:
            while group:
                if (other := group.pop()) not in reach:
                    reach[other] = -until
                    heappush(waiting, (-min(-until, settled.get(other, end)), other))
    return reach


def _linked_groups(case: Case) -> Iterator[Sequence[int]]:
    """Variables that share a table. What is asked about or decided on counts as seen, since it may yet be."""
    rows = [finding.rows for finding in case.findings] + [action.payoffs for action in case.actions]
    seen = [case.compared, *(parent for each in rows for parent in each.parents)]
    seen += [variable for item in (*case.known, *case.evidence) for variable in item.variables]
    seen += [question.variable for question in case.questions if question.variable is not None]
    flat = {event.variable for event in case.events if event.rows and _is_flat(event.rows)}
    for variable in case.with_ancestors(seen) - flat:
        yield (*case.parents[variable], variable)
    yield from (finding.rows.parents for finding in case.findings if not _is_flat(finding.rows))
    yield from ((case.compared, *action.payoffs.parents) for action in case.actions)


def _has_formula(cell: Quantity) -> bool:
    """A `rest` is as plain as the numbers beside it; a parameter may be set to something else."""
    return bool(cell.operands) and "rest" not in (cell.operator, cell.operands[0].operator)


def _is_flat(rows: Clauses) -> bool:
    """Whether every row has the same plain numbers."""
    first = rows.rows[0].cells
    return all(
        isinstance(cell, Quantity)
        and isinstance(like, Quantity)
        and cell.value == like.value
        and not cell.is_uncertain
        and not _has_formula(cell)
        for row in rows.rows
        for cell, like in zip(row.cells, first, strict=True)
    )
