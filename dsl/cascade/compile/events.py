"""`event` statements -> variables and their tables."""

from cascade.compile.draft import Draft
from cascade.compile.names import check_how_many, distinct
from cascade.compile.probability_rows import read_probability_row
from cascade.diagnostics.messages import already_reported, fault
from cascade.model.declarations import YES_NO, Event, Variable
from cascade.model.quantities import Quantity, complement
from cascade.model.roles import Identity, Role
from cascade.syntax.nodes import as_written
from cascade.syntax.tree import Expression, Name, Row, Statement, StateRow, States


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
    listed = [states.names for states, _ in statement.each(States)]
    bodies = [row.body for row, _ in statement.each(Row)]
    if listed:
        states = states_named(listed[0], "state")
    elif bodies and isinstance(bodies[0], StateRow):
        states = states_named([state for state, _ in bodies[0].entries], "state")
    elif statement.damaged and not bodies:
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


def read_event(draft: Draft, statement: Statement) -> Event:
    name, description, _ = statement.declaration
    if name.key not in draft.variables.events or statement.damaged:
        raise already_reported()
    index = draft.variables.events[name.key]
    variable = draft.variables.all[index]
    written = statement.each(Row)
    if not written:
        return Event(name.text, description, index, None, name.span)
    coverage = draft.coverage(written, name)

    def read_row(position: int) -> tuple[Quantity, ...]:
        (_, _, body), line = written[position]
        condition = coverage.condition(position)
        if variable.is_yes_no and isinstance(body, Expression):
            chance = draft.numbers.read(
                body, Identity(Role.EVENT_PROBABILITY, name.text, condition), line.basis
            )
            return chance, complement(chance)
        if not variable.is_yes_no and isinstance(body, StateRow):
            identities = [
                Identity(Role.STATE_PROBABILITY, name.text, condition, claim=each) for each in variable.claims
            ]
            return read_probability_row(
                body, line, draft.variables.positions(index), identities, draft.numbers, name.text, "state"
            )
        if variable.is_yes_no:
            raise fault(
                line.span,
                f"'{name.text}' is a yes/no event, so this row needs one number",
                "give the probability that it happens, as in: given guilty: 0.9",
            )
        raise fault(
            line.span,
            f"'{name.text}' has states, so this row needs a number for each",
            "write it as in: " + ", ".join(f"{as_written(state)} …" for state in variable.states[:6]),
        )

    cells = draft.read_all(range(len(written)), read_row)
    rows = coverage.with_cells(cells, [line.span for _, line in written])
    draft.set_table(index, rows)
    return Event(name.text, description, index, rows, name.span)
