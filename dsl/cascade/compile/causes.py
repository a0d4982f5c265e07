"""`caused by` and `other causes` lines -> a noisy-or."""

from cascade.compile.certain_rows import certainty
from cascade.compile.conditions import wording_of
from cascade.compile.draft import Draft
from cascade.compile.gates import Trigger, chain_causes, proposition_for, worded
from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import Event
from cascade.model.quantities import Number, Quantity
from cascade.model.roles import Identity, Role
from cascade.syntax.tree import Cause, Line, Statement


def read_causes(draft: Draft, statement: Statement, event: Event) -> Event:
    index, written = event.variable, statement.each(Cause)
    _, first_line = written[0]
    if not draft.variables.all[index].is_yes_no:
        hint = "give it rows; or declare a yes/no event for each state that has causes"
        raise fault(first_line.span, f"'{event.name}' has states, and only a yes/no event has causes", hint)
    if not any(cause.condition for cause, _ in written):
        hint = "add a line such as 'caused by flu: 0.8', or give its 'probability'"
        raise fault(first_line.span, f"'{event.name}' has other causes, but no 'caused by' line", hint)
    seen: dict[str, Span] = {}

    def read_cause(each: tuple[Cause, Line]) -> tuple[str, Quantity]:
        cause, line = each
        when = worded(draft, cause.condition) if cause.condition else ""
        if seen.setdefault(when, line.span) is not line.span:
            hint = "give it once; two ways that have the chances p and q make 1 - (1 - p) * (1 - q)"
            raise fault(line.span, f"the cause '{when}' is given twice", hint, (seen[when], "first here"))
        identity = Identity(Role.CAUSE if when else Role.OTHER_CAUSES, event.name, claim=when)
        return when, certainty(draft.names, cause.chance) or draft.numbers.read(
            cause.chance, identity, line.basis
        )

    chances = draft.read_all(written, read_cause)
    parts = [
        Trigger(proposition_for(draft, index, cause.condition), chance)
        for (cause, _), (_, chance) in zip(written, chances, strict=True)
        if cause.condition
    ]
    chain_causes(draft, index, parts, dict(chances).get(""))
    return event._replace(
        causes=tuple(chance for _, chance in chances if isinstance(chance, Number)),
        cause_wordings=tuple(
            wording_of(cause.condition, draft.variables.resolve) if cause.condition else ()
            for (cause, _), (_, chance) in zip(written, chances, strict=True)
            if isinstance(chance, Number)
        ),
        certain_causes=tuple(
            (chance.value, when) for when, chance in chances if not isinstance(chance, Number)
        ),
    )
