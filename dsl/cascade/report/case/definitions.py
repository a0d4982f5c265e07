"""What the file fixes by definition. None of it is among the inputs, so it is set out here."""

from collections.abc import Iterator, Sequence

from cascade.model.case import Case
from cascade.model.declarations import Clause, Clauses, Event
from cascade.model.quantities import ONE, ZERO
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Column, Text
from cascade.report.prose import given, joined, name, say, words

YES_OR_NO = ()


def definitions(composer: Composer) -> Iterator[Block]:
    case = composer.case
    found = [(event.name, [*_of_event(case, event)]) for event in case.events]
    found += [
        (each.name, [*_certain_rows(each.scale, each.answers)])
        for each in (*case.profiles, *case.sources)
        if each.scale and not each.like
    ]
    found += [(each.name, [*_certain_rows(each.rows, YES_OR_NO)]) for each in case.findings]
    if rows := [[name(owner), joined(parts, "; ")] for owner, parts in found if parts]:
        caption = "What holds by definition. These are not estimates, so the audit does not move them"
        yield from composer.table(caption, [Column("Name"), Column("Definition")], rows)


def _of_event(case: Case, event: Event) -> Iterator[Text]:
    variable = case.variables[event.variable]
    if event.definition:
        yield say("exactly when {}", name(event.definition))
    for chance, when in event.certain_causes:
        yield say(
            "{} caused by {}", "always" if chance else "never", name(when) if when else "something else"
        )
    if event.bands:
        for state, wording in zip(variable.states, event.bands.wordings, strict=True):
            yield name(state), " ", words(f"{wording} {event.unit}")
    if event.rows:
        yield from _certain_rows(event.rows, YES_OR_NO if variable.is_yes_no else variable.states)


def _certain_rows(rows: Clauses, states: Sequence[str]) -> Iterator[Text]:
    for row in rows.rows:
        if certain := _certainty(row, states):
            yield certain, given(row.condition)


def _certainty(row: Clause, states: Sequence[str]) -> Text:
    if not states:
        if row.cells[0] is ONE:
            return "always"
        return "never" if row.cells[0] is ZERO else ""
    by_state = list(zip(states, row.cells, strict=True))
    if certain := [state for state, cell in by_state if cell is ONE]:
        return "always ", name(certain[0])
    ruled_out = [name(state) for state, cell in by_state if cell is ZERO]
    return ("never ", joined(ruled_out, " or ")) if ruled_out else ""
