"""The numbers of one declaration, each under a key that does not depend on how the rows are ordered or worded."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import NamedTuple

from cascade.comparison.meaning import condition_key, situations, value_key
from cascade.compile.numbers import Settings
from cascade.compile.settings import plain_value
from cascade.diagnostics.spans import Span
from cascade.model.case import Case
from cascade.model.declarations import Clauses, Wording
from cascade.model.quantities import Number
from cascade.model.roles import Role
from cascade.syntax import tree
from cascade.syntax.spelling import name_key, typed_key
from cascade.syntax.tree import Statement

_SYNONYMS = {
    Role.SENSITIVITY: Role.HIT_RATE,
    Role.FALSE_POSITIVE_RATE: Role.FALSE_ALARM_RATE,
    Role.SPECIFICITY: Role.CORRECT_REJECTION_RATE,
}
SHARES = (Role.STATE_PROBABILITY, Role.ANSWER_PROBABILITY)


class KeyedRow(NamedTuple):
    """`wording` is that of its condition. For an `otherwise` it is empty, unless that stands for just one claim."""

    key: Hashable
    stage: str
    written: tree.Row
    wording: Wording
    certainty: tree.Name | None  # `always`, `never` or a state, in place of a number

    @property
    def form(self) -> Hashable:
        body = self.written.body
        family = body.family if isinstance(body, tree.DensityCall) else ""
        return name_key(self.stage), self.key, family, self.certainty and self.certainty.key


class Input(NamedTuple):
    """One number; or a row of states, whose numbers total 1 and so can only change together."""

    numbers: tuple[Number, ...]
    value: Hashable
    row: KeyedRow | None = None
    cause: tree.Condition | None = None

    @property
    def role(self) -> Role:
        return self.numbers[0].role

    @property
    def bases(self) -> tuple[str, ...]:
        return tuple(sorted({" ".join(number.basis.split()) for number in self.numbers} - {""}))

    @property
    def counts(self) -> tree.StateRow | None:
        body = self.row and self.row.written.body
        return body if isinstance(body, tree.StateRow) and body.counted else None


def place(span: Span) -> tuple[str, int]:
    """The same for a file that has been read twice."""
    return span.file.name, span.start


def certainty_in(case: Case, body: object) -> tree.Name | None:
    if isinstance(body, tree.QuotedState):
        return body.name
    return body if isinstance(body, tree.Name) and body.key not in case.parameters else None


def rows_of(
    case: Case, statement: Statement, tables: Sequence[tuple[str, Clauses]], restated: Collection[str]
) -> dict[tuple[str, int], KeyedRow]:
    """By stage and position, as an identity gives them. `tables` are those of its own stages."""
    written = {place(line.span): row for row, line in statement.each(tree.Row)}
    found = {}
    for stage, table in tables:
        keys = situations(case, table, restated)
        for position, clause in enumerate(table.rows):
            row = written[place(clause.span)]
            key = keys[position] if keys else condition_key(row.condition)
            found[stage, position] = KeyedRow(key, stage, row, clause.wording, certainty_in(case, row.body))
    return found


def inputs_of(
    numbers: Sequence[Number],
    rows: Mapping[tuple[str, int], KeyedRow],
    causes: Mapping[Number, tree.Condition | None],
    settings: Settings,
) -> dict[Hashable, Input]:
    inputs: dict[Hashable, Input] = {}
    shares: dict[tuple[str, int], list[Number]] = defaultdict(list)
    for number in numbers:
        identity, role = number.identity, _SYNONYMS.get(number.role, number.role)
        position = identity.stage, identity.condition.row
        if role in SHARES:
            shares[position].append(number)
        elif number in causes:
            key = role, condition_key(causes[number])
            inputs[key] = Input((number,), value_key(number), cause=causes[number])
        else:
            row = None if _is_of_no_row(number, rows.get(position)) else rows[position]
            slot = role, name_key(identity.stage), row and row.key, typed_key(identity.claim)
            inputs[slot] = Input((number,), value_key(number), row)
    for position, entries in shares.items():
        whole = Input(tuple(sorted(entries, key=_claim)), None, rows[position])
        inputs[rows[position].key] = whole._replace(value=_row_key(whole, settings))
    return inputs


def _is_of_no_row(number: Number, first_row: KeyedRow | None) -> bool:
    """Such as a measurement, whose identity has the position of the first row but not its condition."""
    if first_row is None:
        return True
    return bool(first_row.written.keyword) and not number.identity.condition.claims


def _claim(number: Number) -> str:
    return typed_key(number.identity.claim)


def _row_key(row: Input, settings: Settings) -> Hashable:
    if not row.counts:
        # With all the others certain, `rest` is only a way to write the last number.
        is_plain = all(not each.is_uncertain and (each.is_input or _is_rest(each)) for each in row.numbers)
        return tuple((_claim(each), each.value if is_plain else value_key(each)) for each in row.numbers)
    # A profile's counts become a tree of shares, whose form follows the order of the answers.
    counts = {
        state.key: plain_value(count)
        for state, count in row.counts.entries
        if not isinstance(count, tree.Name | tree.Rest)
    }
    held = [(_claim(each), each.value) for each in row.numbers] if settings else []
    return frozenset(counts.items()), tuple(held)


def _is_rest(number: Number) -> bool:
    return value_key(number) == ("rest",)
