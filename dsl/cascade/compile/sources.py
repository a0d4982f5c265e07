"""`source` statements: yes/no sources, in stages or not, and scale sources."""

from fractions import Fraction

from cascade.compile.conditions import Coverage
from cascade.compile.draft import Draft
from cascade.compile.events import states_named
from cascade.compile.names import distinct
from cascade.compile.probability_rows import read_probability_row
from cascade.compile.rates import is_complete, read_rates
from cascade.diagnostics.messages import already_reported, fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import FALSE_ALARM, HIT, Clause, Clauses, Source, Stage, Variable
from cascade.model.quantities import Cell, Number, Quantity
from cascade.model.roles import Identity, Role
from cascade.syntax import tree
from cascade.syntax.mistakes import accuracy_is_not_enough
from cascade.syntax.nodes import as_written
from cascade.syntax.tree import Line, Name, Rate, Rates, Row, Statement, StateRow
from cascade.text.figures import in_decimal


def declare_scale(draft: Draft, statement: Statement) -> None:
    """A scale source answers one question, so it is one variable."""
    rows = statement.each(Row)
    if not rows or not isinstance(body := rows[0][0].body, StateRow):
        return
    name = statement.declaration.name
    answers = [answer for answer, _ in body.entries]
    if answers[0].key == "accuracy" and len(answers) == 1:
        statement.damaged = True
        raise accuracy_is_not_enough(answers[0].span)
    draft.variables.scales[name.key] = -1
    states = states_named(answers, "answer")
    claims = tuple(f"{name.text} answers {as_written(state)}" for state in states)
    draft.variables.scales[name.key] = draft.variables.add(
        Variable("statement", f"the answer of {name.text}", states, claims, name.span, name.text)
    )


def read_source(draft: Draft, statement: Statement) -> Source:
    name, description, _ = statement.declaration
    scale = draft.variables.scales.get(name.key)
    if statement.damaged or scale == -1:
        raise already_reported()
    records = tuple(" ".join(text.split()) for text in statement.prose("independence rejected in"))
    source = Source(name.text, description, name.span, independence_rejected_in=records)
    if scale is not None:
        rows = _read_scale(draft, statement, scale)
        return source._replace(answers=draft.variables.all[scale].states, scale=rows)

    groups: list[tuple[tree.Stage | None, list[tuple[Row, Line]]]] = [(None, [])]
    for line in statement.details:
        if isinstance(line.content, tree.Stage):
            groups.append((line.content, []))
        elif isinstance(line.content, Row):
            groups[-1][1].append((line.content, line))
    if len(groups) > 1:
        if unstaged := groups.pop(0)[1]:
            raise fault(
                unstaged[0][1].span,
                f"'{name.text}' has stages, and these rates belong to none of them",
                "put a 'stage' line above them",
            )
        distinct([stage.name for stage, _ in groups if stage], "stage")
    stages = draft.read_all(groups, lambda group: _read_stage(draft, name, *group))
    return source._replace(stages=tuple(stages))


def _read_scale(draft: Draft, statement: Statement, index: int) -> Clauses:
    name = statement.declaration.name
    for _, line in statement.each(tree.Stage):
        raise fault(line.span, "a source with a scale of answers cannot have stages", "use hearsay instead")
    written = statement.each(Row)
    coverage = draft.coverage(written, name)
    variable = draft.variables.all[index]

    def read_row(position: int) -> tuple[Quantity, ...]:
        (_, _, body), line = written[position]
        if not isinstance(body, StateRow):
            raise fault(
                line.span,
                f"'{name.text}' has a scale of answers, so this row needs a number for each",
                "name the answers as in its first row",
            )
        row = Identity(Role.ANSWER_PROBABILITY, name.text, coverage.condition(position))
        identities = [row._replace(claim=claim) for claim in variable.claims]
        return read_probability_row(
            body, line, draft.variables.positions(index), identities, draft.numbers, name.text, "answer"
        )

    rows = coverage.with_cells(draft.read_all(range(len(written)), read_row), [ln.span for _, ln in written])
    draft.set_table(index, rows)
    return rows


def _read_stage(draft: Draft, source: Name, stage: tree.Stage | None, lines: list[tuple[Row, Line]]) -> Stage:
    owner = stage.name if stage else source
    identity = Identity(Role.HIT_RATE, source.text, stage=stage.name.text if stage else "")
    whose = identity.whose
    written, rates = _join_lines(lines)
    if not written:
        raise fault(owner.span, f"{whose} has no rates", "add them as in: hit rate 0.9, false alarm rate 0.1")
    coverage = draft.coverage(written, owner)
    spans = [line.span for _, line in written]
    cells = draft.read_all(
        range(len(written)),
        lambda row: read_rates(
            rates[row], identity._replace(condition=coverage.condition(row)), spans[row], draft.numbers
        ),
    )
    rows = coverage.with_cells(cells, spans)

    if any(row[HIT].value <= row[FALSE_ALARM].value for row in cells):
        _warn_of_odd_rates(draft, whose, rows, coverage)
    either_way = next((rate.span for row in rates for rate, _ in row if rate.word == "correct"), None)
    return Stage(stage.name.text if stage else "", stage.description if stage else "", rows, either_way)


def _warn_of_odd_rates(draft: Draft, whose: str, rows: Clauses, coverage: Coverage) -> None:
    pairs = [(_rate(row.cells[HIT]), _rate(row.cells[FALSE_ALARM])) for row in rows.rows]
    if all(hit == false_alarm for hit, false_alarm in pairs):
        draft.log.warn(
            rows.rows[0].span,
            f"{whose} is worthless: the hit rate equals the false alarm rate, so a report tells nothing "
            "about its subject",
            "check both rates; the false alarm rate is how often it says yes when the truth is no",
        )
    for index, (hit, false_alarm) in enumerate(pairs):
        if hit < false_alarm:
            draft.log.warn(
                rows.rows[index].span,
                f"impact reversal: {whose}{coverage.condition(index).suffix} says yes less often when a claim is true "
                f"({in_decimal(hit, 4)}) than when it is false ({in_decimal(false_alarm, 4)}), "
                "so a report counts against what it says",
                "check that the rates are not the wrong way round, and that a specificity was not given "
                "as a false alarm rate",
                *_other_lines(rows.rows[index]),
            )


def _other_lines(row: Clause) -> list[tuple[Span, str]]:
    written = [cell for cell in dict.fromkeys(row.cells) if isinstance(cell, Number)]
    return [(each.span, f"{each.name} is here") for each in written if each.span.start > row.span.end]


def _rate(cell: Cell) -> Fraction:
    assert isinstance(cell, Quantity)
    return cell.value


def _join_lines(lines: list[tuple[Row, Line]]) -> tuple[list[tuple[Row, Line]], list[list[tuple[Rate, str]]]]:
    """The rows, and the rates of each with their bases. A row's rates may go on in the lines below it."""
    rows: list[tuple[Row, Line]] = []
    rates: list[list[tuple[Rate, str]]] = []
    for row, line in lines:
        if not isinstance(row.body, Rates | None):
            raise fault(
                line.span,
                "a row of a yes/no source needs two rates, each with its name",
                "write it as in: hit rate 0.9, false alarm rate 0.1",
            )
        if row.keyword or not rows or (rows[-1][0].keyword and is_complete(rates[-1])):
            rows.append((row, line))
            rates.append([])
        if row.body:
            rates[-1] += [(rate, line.basis) for rate in row.body.entries]
    return rows, rates
