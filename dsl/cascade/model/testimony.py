"""What a yes/no source says about a subject -> a chain of tables, one for each of its stages."""

from itertools import product

from cascade.model.case import YES, YES_NO, Proposition, Rows, Source, Table, Variable
from cascade.model.draft import Draft
from cascade.model.quantities import Cell
from cascade.syntax.diagnostics import fault


def link_statement(draft: Draft, index: int, source: Source) -> None:
    variables = draft.variables
    statement = variables.all[index]
    question = statement.question
    assert question
    subject = variables.all[question.variable]
    if (either_way := source.stages[0].two_values_only) and len(subject.states) > 2:
        raise fault(
            statement.span,
            f"'{source.name}' is correct 'either way', but {subject.name} can be "
            f"{len(subject.states)} ways, so that does not give its false alarm rate",
            f"give '{source.name}' a hit rate and a false alarm rate for '{variables.wording(question)}'",
            (either_way, "'either way' is here"),
        )
    for stage in source.stages:
        output = index
        if stage is not source.stages[-1]:
            name = f"the {stage.name} of {source.name} on {variables.wording(statement.question or question)}"
            claims = (f"{name} gives yes", f"{name} gives no")
            output = variables.add(
                Variable("stage", name, YES_NO, claims, statement.span, source.name, question)
            )
        draft.tables[output] = _answer_table(stage.rows, question, output, variables.all)
        question = Proposition(output, YES)


def _answer_table(rates: Rows, question: Proposition, answer: int, variables: list[Variable]) -> Table:
    subject = question.variable
    truths = [state == question.state for state in range(len(variables[subject].states))]
    if subject in rates.parents:
        axis = rates.parents.index(subject)
        states = product(*(range(len(variables[parent].states)) for parent in rates.parents))
        scope = rates.parents
        cases = [(row, truths[each[axis]]) for row, each in zip(rates.choice, states, strict=True)]
    else:
        scope = (*rates.parents, subject)
        cases = [(row, truth) for row in rates.choice for truth in truths]
    cells: list[Cell] = []
    for row, truth in cases:
        four = rates.rows[row].cells
        cells += four[:2] if truth else four[2:]
    return Table((*scope, answer), tuple(cells))
