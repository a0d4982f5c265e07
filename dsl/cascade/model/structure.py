"""Rules about the model as a whole: no cycles, and background kept apart from evidence."""

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter

from cascade.model.case import Case
from cascade.model.draft import Draft
from cascade.syntax.diagnostics import Log, fault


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
            f"this depends on itself: {' depends on '.join(names)}",
            "let the later one depend on the earlier one only, or let both depend on a shared cause",
            *((variable.span, "part of the circle") for variable in circle[1:-1][:5]),
        ) from None


def check_background(case: Case, log: Log) -> None:
    settled = {
        item.proposition.variable
        for item in case.known
        if item.proposition and case.only_state(item.proposition) is not None
    }
    for event in case.events:
        if event.rows is None and event.variable not in settled:
            example = case.variables[event.variable].claims[0]
            log.add(
                fault(
                    event.span,
                    f"'{event.name}' has no numbers",
                    "add 'probability …' or 'given …' rows"
                    + (
                        ""
                        if event.variable == case.compared
                        else f", or state it as background: known {example}"
                    ),
                )
            )

    effects = _descendants(case, case.compared) if case.known else set()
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


def _descendants(case: Case, root: int) -> set[int]:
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
