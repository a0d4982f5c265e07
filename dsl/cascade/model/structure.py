"""Rules about the model as a whole: no cycles, and background kept apart from evidence."""

from collections import defaultdict
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from cascade.model.case import Case, Event, Evidence
from cascade.model.draft import Draft
from cascade.syntax.diagnostics import Diagnostic, Log, chain_of, fault
from cascade.syntax.nodes import name_key
from cascade.syntax.tree import Compare


def check_no_cycle(draft: Draft) -> None:
    parents = {index: table.scope[:-1] for index, table in draft.tables.items()}
    if all(parent < index for index, each in parents.items() for parent in each):
        return
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        circle = [draft.variables.all[index] for index in reversed(error.args[1])]
        names = [f"'{variable.name}'" for variable in circle if variable.kind != "stage"]
        raise fault(
            circle[0].span,
            f"this depends on itself: {chain_of(names, 'depends on')}",
            "let the later one depend on the earlier one only, or let both depend on a shared cause",
            *((variable.span, "part of the circle") for variable in circle[1:-1][:5]),
        ) from None


def check_events_have_numbers(
    draft: Draft, events: Sequence[Event], known: Sequence[Evidence], evidence: Sequence[Evidence]
) -> list[tuple[int, Diagnostic]]:
    """Only an event that is known to be in one state can do without them.

    Gives the errors that a table's column could still mend, each with its variable, and logs the others.
    """
    names, variables = draft.names, draft.variables.all
    if len(known) < len(names.statements["known"]) or names.unreadable_kinds & {"known", "include"}:
        return []  # the faulty line may be the one that was meant to settle it
    propositions = [item.proposition for item in known if item.proposition]
    settled = {
        each.variable for each in propositions if each.holds or len(variables[each.variable].states) == 2
    }
    compared = {
        each.head.content.name.key
        for each in names.statements["compare"]
        if isinstance(each.head.content, Compare)
    }
    stated = {item.proposition.variable for item in (*known, *evidence) if item.proposition}
    awaited = []
    for event in events:
        if event.rows is None and event.variable not in settled:
            hint = "add 'probability …' or 'given …' rows"
            if name_key(event.name) not in compared:
                hint += f", or state it as background: known {variables[event.variable].claims[0]}"
            error = fault(event.span, f"'{event.name}' has no numbers", hint)
            if name_key(event.name) in compared or event.variable in stated:
                draft.log.add(error)
            else:
                awaited.append((event.variable, error.diagnostics[0]))
    return awaited


def check_background(case: Case, log: Log) -> None:
    effects = descendants(case, case.compared) if case.known else set()
    for item in case.known:
        if item.variables[0] in effects:
            log.warn(
                item.span,
                f"'{item.wording}' depends on the hypotheses, and 'known' leaves its weight out of the ratio",
                f"if it is meant as evidence, write: observed {item.wording}",
            )
    causes = case.with_ancestors([case.compared])
    for item in case.evidence:
        if item.kind == "observed" and item.variables[0] in causes:
            log.warn(
                item.span,
                f"'{item.wording}' is a cause of what is compared, and 'observed' counts it in the ratio",
                f"if it is meant as background that sets the priors, write: known {item.wording}",
            )


def descendants(case: Case, root: int) -> set[int]:
    children = defaultdict(list)
    for child, parents in enumerate(case.parents):
        for parent in parents:
            children[parent].append(child)
    found: set[int] = set()
    waiting = [root]
    while waiting:
        fresh = set(children[waiting.pop()]) - found
        found |= fresh
        waiting += fresh
    return found
