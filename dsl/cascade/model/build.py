"""The whole way from a file to a Case. Every fault that can be found is found in one run."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from cascade.model.case import Case, Details
from cascade.model.details import read_details, read_notes
from cascade.model.draft import Draft
from cascade.model.events import declare_event, read_event
from cascade.model.evidence import Record
from cascade.model.findings import read_finding
from cascade.model.hypotheses import declare_hypotheses, read_hypotheses
from cascade.model.sources import declare_scale, read_source
from cascade.model.structure import check_background, check_events_have_numbers, check_no_cycle
from cascade.model.testimony import link_statement
from cascade.syntax.diagnostics import Log
from cascade.syntax.files import Expansion
from cascade.syntax.source import SourceFile, Span


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large case is many small objects and no garbage; looking for some doubles the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def build_case(main: SourceFile, folder: Path | None) -> Case:
    """Raises CaseError. `folder` is where `include` may read."""
    log = Log()
    expansion = Expansion(main, folder, log)
    draft = Draft(expansion.statements, log)
    declared = draft.names.statements

    # First everything that a claim can name, then the rows, which hold claims.
    declare_hypotheses(draft)
    draft.read_each(declared["event"], partial(declare_event, draft))
    draft.read_each(declared["source"], partial(declare_scale, draft))
    hypotheses, details = None, Details()
    with log:
        hypotheses = read_hypotheses(draft, Span(main, 0, 0))
    with log:
        details = read_details(declared["case"])
    events = draft.read_each(declared["event"], partial(read_event, draft))
    sources = draft.read_each(declared["source"], partial(read_source, draft))
    findings = draft.read_each(declared["finding"], partial(read_finding, draft))
    record = Record(draft, hypotheses, findings)
    draft.read_each(expansion.statements, record.add)
    record.check_hearsay()
    check_events_have_numbers(draft, events, record.known)

    source_named = {source.name: source for source in sources}
    for index in draft.variables.statements.values():
        if source := source_named.get(draft.variables.all[index].source):
            with log:
                link_statement(draft, index, source)
    with log:
        check_no_cycle(draft)
    probability_inputs = draft.numbers.probability_inputs(log)
    log.finish()
    assert hypotheses

    order = {file: position for position, file in enumerate(expansion.files)}
    case = Case(
        details=details,
        hypotheses=hypotheses.each,
        priors=hypotheses.priors,
        compared=hypotheses.variable,
        variables=tuple(draft.variables.all),
        tables=tuple(map(draft.tables.get, range(len(draft.variables.all)))),
        events=tuple(events),
        sources=tuple(sources),
        findings=tuple(findings),
        known=tuple(record.known),
        evidence=tuple(record.evidence),
        expectations=tuple(record.expectations),
        numbers=tuple(sorted(draft.numbers.written, key=lambda n: (order[n.span.file], n.span.start))),
        closed_rows=tuple(draft.numbers.closed_rows),
        probability_inputs=probability_inputs,
        notes=read_notes(expansion.statements),
        files=tuple(expansion.files),
    )
    check_background(case, log)
    return replace(case, warnings=log.finish())
