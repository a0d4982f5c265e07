"""The warning of sources that are used together, though a test has shown that they do not err independently."""

from collections import defaultdict
from typing import NamedTuple

from cascade.diagnostics.messages import Log
from cascade.diagnostics.spans import Span
from cascade.model.case import Case
from cascade.text.phrases import listing

MOST_SOURCES_NAMED = 8


class DependentSources(NamedTuple):
    """Two or more that the case uses, and that have the same `independence rejected in` line."""

    record: str  # the text of that line
    names: tuple[str, ...]
    span: Span  # where the second of them first speaks


def dependent_sources(case: Case) -> list[DependentSources]:
    """It names no source that the case leaves unused, since a report withholds those."""
    if not any(source.independence_rejected_in for source in case.sources):
        return []
    members: dict[str, dict[str, Span]] = defaultdict(dict)
    for index in sorted(_variables_in_use(case)):
        variable = case.variables[index]
        if variable.kind == "statement":
            for record in case.source_named[variable.source].independence_rejected_in:
                members[record].setdefault(variable.source, variable.span)
    return [
        DependentSources(record, tuple(sorted(spans)), list(spans.values())[1])
        for record, spans in members.items()
        if len(spans) > 1
    ]


def warn_of_dependent_sources(case: Case, log: Log) -> None:
    for group in dependent_sources(case):
        names = listing([f"'{name}'" for name in group.names], most=MOST_SOURCES_NAMED)
        log.warn(
            group.span,
            f"{names} are used together, but the raters in {group.record} failed a test of independence, "
            "so the ratio may give their reports the wrong weight",
            "rely on one of them; or give them rates that allow for what they share, and then remove their "
            "'independence rejected in' lines",
        )


def _variables_in_use(case: Case) -> set[int]:
    """What is asked counts, because a table's rows or the audit will answer it."""
    used = [variable for item in (*case.known, *case.evidence) for variable in item.variables]
    for question in case.questions:
        if question.finding:
            used += question.finding.rows.parents
        elif question.variable is not None:
            used.append(question.variable)
    used += [parent for action in case.actions for parent in action.payoffs.parents]
    return case.with_ancestors([case.compared, *used])
