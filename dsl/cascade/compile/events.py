"""`event` statements -> variables and their tables."""

from cascade.compile.bands import read_bands
from cascade.compile.causes import read_causes
from cascade.compile.certain_rows import certainty, states_in
from cascade.compile.draft import Draft
from cascade.compile.gates import define, worded
from cascade.compile.names import check_how_many, distinct
from cascade.compile.probability_rows import read_probability_row
from cascade.diagnostics.messages import already_reported, fault
from cascade.model.declarations import YES_NO, Clauses, Event, Variable
from cascade.model.quantities import ONE, ZERO, Quantity, complement
from cascade.model.roles import Identity, Role
from cascade.syntax.spelling import as_written
from cascade.syntax.tree import Bands, Cause, Condition, Expression, Name, Row, Statement, States


def states_named(names: list[Name] | tuple[Name, ...], noun: str) -> tuple[str, ...]:
    if len(names) < 2:
        raise fault(
            names[0].span,
            f"'{names[0].text}' is the only {noun}, and there must be at least two",
            f"add the others after commas, as in: {as_written(names[0].text)} 0.9, other rest",
        )
    check_how_many(names, f"{noun}s")
    return distinct(names, noun)


def declare_event(draft: Draft, statement: Statement) -> None:
    name = statement.declaration.name
    _check_one_kind(statement)
    listed = [states.names for states, _ in statement.each(States)]
    listed += [tuple(band.name for band in bands.each) for bands, _ in statement.each(Bands)]
    bodies = statement.bodies
    if names := listed[0] if listed else states_in(draft.names, bodies):
        states = states_named(names, "state")
    elif statement.damaged and not (bodies or statement.each(Cause)):
        raise already_reported()
    else:
        states = YES_NO
    claims = (
        (name.text, f"not {name.text}")
        if states is YES_NO
        else tuple(f"{name.text} is {as_written(state)}" for state in states)
    )
    draft.variables.events[name.key] = draft.variables.add(
        Variable("event", name.text, states, claims, name.span)
    )


def _check_one_kind(statement: Statement) -> None:
    name, _, definition = statement.declaration
    first = {type(line.content): line for line in reversed(statement.details)}
    if definition and (others := [first[kind] for kind in (Row, Cause, States, Bands) if kind in first]):
        hint = "keep either the definition or these lines; a defined event is yes/no, and has no numbers"
        raise fault(others[0].span, f"'{name.text}' is already defined by '='", hint)
    if Row in first and Cause in first:
        hint = "keep one kind; a cause can have a condition, as in: caused by flu and elderly: 0.6"
        raise fault(
            first[Row].span, f"'{name.text}' has both rows and causes", hint, (first[Cause].span, "a cause")
        )
    if States in first and Bands in first:
        raise fault(first[States].span, f"the bands of '{name.text}' are its states", "remove this line")


def read_event(draft: Draft, statement: Statement) -> Event:
    name, description, definition = statement.declaration
    if name.key not in draft.variables.events or statement.damaged:
        raise already_reported()
    index = draft.variables.events[name.key]
    bands = next((read_bands(draft, each) for each, _ in statement.each(Bands)), None)
    event = Event(
        name.text, description, index, None, name.span, bands=bands, unit="".join(statement.prose("unit"))
    )
    if event.unit and not bands:
        line = next(line for line in statement.details if line.keyword == "unit")
        raise fault(
            line.span, "only an event with bands has a unit", "add a line such as: bands low below 10, high"
        )
    for line in (line for line in statement.details if line.keyword == "denied"):
        if not draft.variables.all[index].is_yes_no:
            raise fault(line.span, f"'{name.text}' has states, so it has no one absence", "remove this line")
        event = event._replace(denied=statement.prose("denied")[0])
    if isinstance(definition, Condition):
        define(draft, index, definition)
        event = event._replace(definition=worded(draft, definition))
    elif statement.each(Cause):
        event = read_causes(draft, statement, event)
    elif statement.each(Row):
        event = event._replace(rows=_read_rows(draft, statement, index))
    draft.events[name.key] = event
    return event


def _read_rows(draft: Draft, statement: Statement, index: int) -> Clauses:
    name, variable, written = statement.declaration.name, draft.variables.all[index], statement.each(Row)
    coverage = draft.coverage(written, name)

    def read_row(position: int) -> tuple[Quantity, ...]:
        (_, _, body), line = written[position]
        condition = coverage.conditions[position]
        if not variable.is_yes_no:
            row = Identity(Role.STATE_PROBABILITY, name.text, condition)
            return read_probability_row(draft, body, line, draft.variables.positions(index), row)
        if certain := certainty(draft.names, body):
            return (ONE, ZERO) if certain is ONE else (ZERO, ONE)
        if not isinstance(body, Expression):
            raise fault(
                line.span,
                f"'{name.text}' is a yes/no event, so this row needs one number",
                "give the probability that it happens, as in: given guilty: 0.9",
            )
        chance = draft.numbers.read(body, Identity(Role.EVENT_PROBABILITY, name.text, condition), line.basis)
        return chance, complement(chance)

    rows = coverage.with_cells(
        draft.read_all(range(len(written)), read_row), [line.span for _, line in written]
    )
    draft.set_table(index, rows)
    return rows
