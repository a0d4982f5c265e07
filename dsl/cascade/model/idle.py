"""Warnings of what has no effect: a declaration that nothing uses, and evidence that cannot move Λ."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush

from cascade.model.case import Case, Rows
from cascade.model.names import Names
from cascade.model.quantities import Quantity
from cascade.syntax.diagnostics import Log, listing
from cascade.syntax.tree import Name

MOST_POINTED_AT = 5


def warn_of_unused(case: Case, names: Names, log: Log) -> None:
    """An included file is a library, of which a case may use any part."""

    def unused(kind: str) -> list[Name]:
        declared = (statement.declaration.name for statement in names.statements[kind])
        return [name for name in declared if name.key not in names.used and name.span.file is case.files[0]]

    for name in unused("parameter"):
        log.warn(
            name.span,
            f"the parameter '{name.text}' is never used",
            "write its name in place of the number that it stands for, or remove it",
        )
    for name in unused("source"):
        log.warn(
            name.span,
            f"the source '{name.text}' is never used",
            f"add what it said ('report {name.text} …'), or 'ask {name.text} …' if that is not yet known",
        )
    # A network under `compare` lists every effect, and any one case sees only some of them.
    is_network_in_use = case.priors == "model" and bool(case.known or case.evidence or case.questions)
    effects = {event.span for event in case.events if is_network_in_use and case.parents[event.variable]}
    if events := [name for name in unused("event") if name.span not in effects]:
        quoted = listing([f"'{name.text}'" for name in events], most=MOST_POINTED_AT)
        several = len(events) > 1
        log.warn(
            events[0].span,
            f"the events {quoted} are never used" if several else f"the event {quoted} is never used",
            f"an event counts only through evidence, such as 'observed {events[0].text} …' or "
            f"'report SOURCE says {events[0].text} …', or through a 'given' row that names it",
        )


def warn_of_idle_evidence(case: Case, log: Log) -> None:
    """Only what is certain from the model's form: no chance balance of numbers is looked for."""
    settled = _steps_that_settle(case)
    reach = _last_step_linked(case, settled)
    flat = {finding.name for finding in case.findings if _is_flat(finding.rows)}
    idle = [
        item
        for step, item in enumerate(case.evidence, 1)
        if (item.likelihood and item.label in flat)
        or all(min(reach.get(each, 0), settled.get(each, step)) < step for each in item.variables)
    ]
    if idle:
        first, *others = idle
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


def _is_flat(rows: Rows) -> bool:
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
