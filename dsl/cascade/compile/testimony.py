"""What a yes/no source says about a subject -> a chain of tables, one for each of its stages."""

from collections.abc import Iterable, Sequence
from itertools import product

from cascade.compile.budget import Resource
from cascade.compile.draft import Draft
from cascade.diagnostics.messages import fault
from cascade.model.declarations import YES, YES_NO, Clauses, Potential, Proposition, Source, Variable
from cascade.model.quantities import Cell


def link_statements(draft: Draft, sources: Sequence[Source]) -> None:
    named, variables = {source.name: source for source in sources}, draft.variables.all
    spoken = [
        (index, source)
        for index in draft.variables.statements.values()
        if (source := named.get(variables[index].source))
    ]
    with draft.log:
        if spoken:
            stages = sum([len(source.stages) for _, source in spoken])
            draft.budget.spend(Resource.STAGES, stages, spoken[-1][1].span)
        draft.read_each(spoken, lambda each: _link_statement(draft, *each))


def _link_statement(draft: Draft, index: int, source: Source) -> None:
    variables = draft.variables
    statement = variables.all[index]
    assert statement.question
    asked = question = statement.question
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
            name = f"the {stage.name} of {source.name} on {variables.wording(asked)}"
            claims = (f"{name} gives yes", f"{name} gives no")
            output = variables.add(
                Variable("stage", name, YES_NO, claims, statement.span, source.name, question)
            )
        cells = 2 * len(stage.rows.choice)
        if question.variable not in stage.rows.parents:
            cells *= len(variables.all[question.variable].states)
        draft.budget.spend(Resource.CELLS, cells, statement.span)
        draft.tables[output] = _answer_table(stage.rows, question, output, variables.all)
        question = Proposition(output, YES)


def _answer_table(rates: Clauses, question: Proposition, answer: int, variables: list[Variable]) -> Potential:
    subject = question.variable
    truths = [state == question.state for state in range(len(variables[subject].states))]
    combinations: Iterable[tuple[int, bool]]  # the row of rates that applies, and whether the claim is true
    if subject in rates.parents:
        scope = rates.parents
        axes = [truths if each == subject else [False] * len(variables[each].states) for each in scope]
        combinations = zip(rates.choice, map(any, product(*axes)), strict=True)
    else:
        scope, combinations = (*rates.parents, subject), product(rates.choice, truths)
    cells: list[Cell] = []
    for row, is_true in combinations:
        hit, miss, false_alarm, rejection = rates.rows[row].cells
        cells += (hit, miss) if is_true else (false_alarm, rejection)
    return Potential((*scope, answer), tuple(cells))
