"""Sources and profiles whose rows name a choice of answers."""

from collections import Counter

from cascade.compile.certain_rows import states_in
from cascade.compile.draft import Draft
from cascade.compile.events import states_named
from cascade.compile.names import Positions
from cascade.compile.probability_rows import read_probability_row
from cascade.compile.profiles import holder_of_rows
from cascade.diagnostics.messages import fault
from cascade.model.declarations import Clauses, Variable
from cascade.model.quantities import Quantity
from cascade.model.roles import Identity, Role
from cascade.syntax.openings import accuracy_is_not_enough
from cascade.syntax.spelling import as_written
from cascade.syntax.tree import Row, Stage, Statement


def answers_of(draft: Draft, statement: Statement) -> tuple[str, ...]:
    """Those that its own rows name. A yes/no source has none."""
    answers = states_in(draft.names, statement.bodies)
    if not answers:
        return ()
    if [each.key for each in answers] == ["accuracy"]:
        statement.damaged = True
        raise accuracy_is_not_enough(answers[0].span)
    return states_named(answers, "answer")


def declare_scale(draft: Draft, statement: Statement) -> None:
    """A scale source answers one question, so it is one variable."""
    name, variables = statement.declaration.name, draft.variables
    variables.unreadable_sources.add(name.key)
    holder = holder_of_rows(draft.names, statement)
    if answers := answers_of(draft, holder):
        draft.like_scale[holder.declaration.name.key].add(name.key)
        claims = tuple(f"{name.text} answers {as_written(answer)}" for answer in answers)
        variables.scales[name.key] = variables.add(
            Variable("statement", f"the answer of {name.text}", answers, claims, name.span, name.text)
        )
    variables.unreadable_sources.remove(name.key)


def read_scale(draft: Draft, statement: Statement, answers: tuple[str, ...]) -> Clauses:
    name, written, positions = statement.declaration.name, statement.each(Row), Positions(answers)
    for _, line in statement.each(Stage):
        raise fault(line.span, "a source with a scale of answers cannot have stages", "use hearsay instead")
    coverage = draft.coverage(written, name)
    reported = _reported_answers(draft, statement, positions) if statement.head.keyword == "profile" else None

    def read_row(position: int) -> tuple[Quantity, ...]:
        (_, _, body), line = written[position]
        row = Identity(Role.ANSWER_PROBABILITY, name.text, coverage.conditions[position])
        return read_probability_row(draft, body, line, positions, row, reported=reported)

    return coverage.with_cells(
        draft.read_all(range(len(written)), read_row), [line.span for _, line in written]
    )


def _reported_answers(draft: Draft, profile: Statement, answers: Positions) -> list[str]:
    """By those who are like it, the commonest first. Every version's count, so that its numbers have one name."""
    sources = draft.like_scale[profile.declaration.name.key]
    given = (answer for source in sources for answer in draft.answers_given.get(source, ()))
    counts = Counter(answers.by_key[answer] for answer in given if answer in answers.by_key)
    ranked = sorted(counts, key=lambda position: (-counts[position], position))
    return [as_written(answers.choices[position]) for position in ranked]
