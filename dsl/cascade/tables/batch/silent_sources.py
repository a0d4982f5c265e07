"""A column that is named after a source puts the question to it, so a file of rates needs no `ask` lines."""

from collections.abc import Sequence
from typing import NamedTuple

from cascade.compile.build import build_case
from cascade.diagnostics.messages import CallError
from cascade.model.case import Case
from cascade.model.declarations import Source
from cascade.syntax.decoding import text_file
from cascade.syntax.folder import StoredFolder
from cascade.syntax.naming import quoted
from cascade.syntax.spelling import typed_key
from cascade.tables.batch.meanings import meanings
from cascade.tables.batch.options import BatchOptions
from cascade.tables.io.cells import loose_key
from cascade.text.phrases import listing
from cascade.text.suggestions import suggestion


class Asked(NamedTuple):
    case: Case  # with an `ask` for each of the sources
    sources: Sequence[str] = ()
    cautions: Sequence[str] = ()


def silent_sources(case: Case, options: BatchOptions) -> list[Source]:
    """Those that have not spoken. An author who has written `ask` lines has chosen whom to ask."""
    if not options.about and any(question.finding is None for question in case.questions):
        return []
    whole = case.whole
    spoken = [
        variable for item in (*whole.known, *whole.evidence, *whole.elsewhere) for variable in item.variables
    ]
    spoken += [question.variable for question in case.questions if question.variable is not None]
    speakers = {case.variables[variable].source for variable in spoken}
    speakers |= {variable.source for variable in case.variables if variable.question}
    return [source for source in case.sources if source.name not in speakers]


def with_questions(case: Case, header: Sequence[str], options: BatchOptions) -> Asked:
    taken = {loose_key(name) for name, _ in meanings(case)}
    headings = _headings(silent_sources(case, options), header, options, taken)
    yes_no = [source.name for source in headings if source.scale is None]
    names, cautions = listing([f"'{name}'" for name in yes_no], most=8), []
    claim = _claim(case, options)
    if options.about and not yes_no:
        raise CallError(
            "no column is named after a yes/no source that has still to be asked, so nothing is asked about"
        )
    if yes_no and claim:
        advice = "" if options.about else f" For another claim, add {options.spelled('about', 'CLAIM')}."
        cautions.append(f"With no 'ask' line, a yes from {names} is taken to say '{claim}'.{advice}")
    elif yes_no:
        why = f"the case does not say what to ask {names} about; add {options.spelled('about', 'CLAIM')}"
        headings = {source: heading for source, heading in headings.items() if source.scale}
        if not headings and taken.isdisjoint(map(loose_key, header)):
            raise CallError(why)
        cautions.append(f"Some columns are not used, because {why}.")
    if not headings:
        return Asked(case, cautions=cautions)
    lines = [
        f"ask {source.name}{'' if source.scale else f' about {claim}'}"
        + ("" if heading == source.name else f" as {quoted(heading)}")
        for source, heading in headings.items()
    ]
    asked = _with_lines(case, lines)
    earlier = {warning.message for warning in case.warnings}
    cautions += [f"Warning: {each.message}." for each in asked.warnings if each.message not in earlier]
    return Asked(asked, [source.name for source in headings], cautions)


def _headings(
    sources: list[Source], header: Sequence[str], options: BatchOptions, taken: set[str]
) -> dict[Source, str]:
    """`fit` keeps a heading that is no legal name as its source's description."""
    elsewhere = [options.truth or "", options.identifier or "", *(theirs for theirs, _ in options.renamed)]
    keys = {*map(loose_key, header)} - {*map(loose_key, elsewhere)}
    keys = (keys | {loose_key(ours) for _, ours in options.renamed}) - taken
    found = {}
    for names in [each.name for each in sources], [each.description for each in sources]:
        for source, name in zip(sources, names, strict=True):
            if name and source not in found and loose_key(name) in keys:
                found[source] = name
                keys.remove(loose_key(name))
    return found


def _claim(case: Case, options: BatchOptions) -> str:
    """Unless the user says, it is the first hypothesis, but only where the case has nothing else to ask about."""
    compared = case.variables[case.compared]
    if not options.about:
        has_events = any(event.variable != case.compared for event in case.events)
        return compared.claims[0] if len(case.hypotheses) == 2 and not has_events else ""
    subjects = [compared, *(case.variables[event.variable] for event in case.events)]
    claims = {
        typed_key(claim): claim for each in subjects for claim in each.claims[: 1 if each.is_yes_no else None]
    }
    if (key := typed_key(options.about)) not in claims:
        hint = suggestion(key, claims, f"it has {listing(list(claims.values()), most=8)}")
        raise CallError(f"the case has no hypothesis or event {options.about!r} to ask about; {hint}")
    return claims[key]


def _with_lines(case: Case, lines: Sequence[str]) -> Case:
    main, folder = case.files[0], StoredFolder({file.name: file.stored for file in case.files})
    return build_case(
        text_file("\n".join([main.text, *lines]), main.name), folder, case.changes, for_table=True
    )
