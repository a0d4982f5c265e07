"""The whole way from a file to a Case. Every fault that can be found is found in one run."""

from dataclasses import replace
from functools import partial

from cascade.compile.budget import Budget
from cascade.compile.conclusions import read_conclusions
from cascade.compile.contrast_cases import with_contrast_cases
from cascade.compile.contrasts import read_contrasts
from cascade.compile.damaged import check_sound_lines
from cascade.compile.details import read_details, read_notes
from cascade.compile.domains import probability_inputs
from cascade.compile.draft import Draft
from cascade.compile.events import declare_event, read_event
from cascade.compile.evidence import Record
from cascade.compile.findings import read_finding
from cascade.compile.hypotheses import declare_hypotheses, read_hypotheses
from cascade.compile.lints.background import check_background
from cascade.compile.lints.copied_counts import warn_of_copied_counts
from cascade.compile.lints.dependent_sources import warn_of_dependent_sources
from cascade.compile.lints.intervals import warn_of_moved_limits
from cascade.compile.lints.irrelevance import warn_of_irrelevant_evidence
from cascade.compile.lints.unused import warn_of_unused
from cascade.compile.moments import as_asked, check_as_at
from cascade.compile.numbers import Settings
from cascade.compile.revisions import (
    Revision,
    check_settings,
    chosen,
    own_warnings,
    read_settings,
    read_versions,
    settings_of,
    within_version,
)
from cascade.compile.scales import declare_scale
from cascade.compile.sources import Sources
from cascade.compile.structure import check_events_have_numbers, check_no_cycle
from cascade.compile.testimony import link_statements
from cascade.diagnostics.messages import CaseError, Log, in_file_order
from cascade.diagnostics.spans import SourceFile, Span
from cascade.model.case import Case
from cascade.model.declarations import Changes, Details
from cascade.model.quantities import inputs_of
from cascade.syntax.folder import Folder
from cascade.syntax.includes import Expansion
from cascade.syntax.indentation import check_nothing_is_under_a_version
from cascade.syntax.tree import Statement


def build_case(
    main: SourceFile,
    folder: Folder | None,
    changes: Changes | None = None,
    *,
    for_table: bool = False,
    is_stored: bool = False,
) -> Case:
    """`folder` is where `include` may read. Raises CaseError, or CallError for changes that do not fit.

    A case `for_table` may leave events without numbers for the table's columns to settle.
    One that `is_stored` in a report is read as the release that made the report could have read it.
    """
    log, budget, changes = Log(), Budget(), changes or Changes()
    expansion = Expansion(main, folder, log)
    statements, files = expansion.statements, tuple(expansion.files)
    check_nothing_is_under_a_version(statements, log, is_refused=not is_stored)
    draft, unused = Draft(statements, log, budget), Log()
    case = _assemble(draft, statements, files, set(), for_table=for_table)
    # Judged on the file as written: a parameter that a setting leaves unused is no slip.
    warn_of_unused(case, draft.names, unused)
    versions = read_versions(statements, case, expansion.volume)
    settings = read_settings(changes.settings, case)

    varied = partial(_varied, statements, files, budget)
    if changes.version:
        version = chosen(versions, changes.version)
        with within_version(version.name):
            case = varied(version, settings)
        versions = []
    elif changes.settings:
        case = varied(settings)
    built, warnings = [], [*case.warnings, *unused.finish()]
    for version in versions:
        with within_version(version.name):
            blend = partial(_blended, statements, files, settings, version)
            built.append(version.as_version(case, varied(settings, version), blend))
        warnings += own_warnings(built[-1], case)
    case = replace(case, versions=tuple(built), changes=changes, warnings=in_file_order(warnings))
    return with_contrast_cases(as_asked(case))


def assemble_case(statements: list[Statement], files: tuple[SourceFile, ...], settings: Settings) -> Case:
    """From statements that are already parsed, and that may come from several cases. Raises CaseError."""
    return _assemble(Draft(statements, Log(), Budget(), settings), statements, files, set(), for_table=False)


def _varied(
    statements: list[Statement], files: tuple[SourceFile, ...], budget: Budget, *revisions: Revision
) -> Case:
    """A later revision wins."""
    excluded = {label.key for revision in revisions for label in revision.labels}
    draft = Draft(statements, Log(), budget, settings_of(revisions))
    version = "".join(revision.name for revision in revisions)  # only one of them has a name
    return replace(_assemble(draft, statements, files, excluded, version), expectations=())


def _blended(
    statements: list[Statement], files: tuple[SourceFile, ...], settings: Revision, version: Revision
) -> Case:
    return _varied(statements, files, Budget(), settings, version.as_options)


def _assemble(
    draft: Draft,
    statements: list[Statement],
    files: tuple[SourceFile, ...],
    excluded: set[str],
    version: str = "",
    *,
    for_table: bool = True,
) -> Case:
    log, declared = draft.log, draft.names.statements

    # First everything that a claim can name, then the rows, which hold claims.
    declare_hypotheses(draft)
    draft.read_each(declared["event"], partial(declare_event, draft))
    draft.read_each(declared["source"], partial(declare_scale, draft))
    hypotheses, details = None, Details()
    with log:
        hypotheses = read_hypotheses(draft, Span(files[0], 0, 0))
    with log:
        details = read_details(declared["case"], draft.numbers)
    events = draft.read_each(declared["event"], partial(read_event, draft))
    reader = Sources(draft)
    sources, profiles = draft.read_each(declared["source"], reader.read), reader.profiles(files[0])
    findings = draft.read_each(declared["finding"], partial(read_finding, draft))
    record = Record(draft, hypotheses, findings, excluded, version)
    draft.read_each(statements, record.add)
    record.check_hearsay()
    if details.as_at and "moment" not in draft.names.unreadable_kinds:
        with log:
            check_as_at(declared["case"], record.moments, details.as_at)
    standards, actions = read_conclusions(draft, hypotheses) if hypotheses else ([], [])
    contrasts = read_contrasts(draft, hypotheses) if hypotheses else []
    awaited = check_events_have_numbers(draft, events, record.known, record.evidence)

    check_settings(draft)
    check_sound_lines(draft, [statement for statement in statements if statement.damaged])
    link_statements(draft, sources)
    with log:
        check_no_cycle(draft)
    if awaited and not for_table:
        log.add(CaseError(error for _, error in awaited))
    log.finish()
    assert hypotheses

    thresholds = [number for each in standards if each.as_written for number in each.as_written.operands]
    arguments = frozenset(inputs_of(draft.numbers.arguments))
    order = {file: position for position, file in enumerate(files)}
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
        numbers=tuple(
            sorted(draft.numbers.written, key=lambda n: (order.get(n.span.file, -1), n.span.start))
        ),
        closed_rows=tuple(draft.numbers.closed_rows),
        probability_inputs=probability_inputs(draft.numbers.written, arguments),
        arguments_of_functions=arguments,
        notes=read_notes(statements),
        files=files,
        statements=tuple(statements),
        ratio_gaps=tuple(draft.numbers.ratio_gaps.values()),
        powers=frozenset(inputs_of(draft.numbers.powers)),
        thresholds=frozenset(inputs_of(thresholds)),
        questions=tuple(record.questions),
        moments=tuple(record.moments),
        standards=tuple(standards),
        actions=tuple(actions),
        judgments=tuple(record.judgments),
        gates=draft.gates,
        profiles=tuple(profiles),
        contrasts=tuple(contrasts),
        elsewhere=tuple(record.elsewhere),
        awaited=tuple(awaited),
    )
    check_background(case, log)
    warn_of_moved_limits(case, log)
    warn_of_irrelevant_evidence(case, log)
    warn_of_dependent_sources(case, log)
    warn_of_copied_counts(case, log)
    return replace(case, warnings=log.finish())
