"""The rows of a statement -> which row applies in each case. They never overlap and leave no gap."""

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import accumulate, islice, pairwise
from math import prod
from typing import NamedTuple

from cascade.compile.budget import MOST_COMBINATIONS, Resource
from cascade.compile.claims import Variables
from cascade.diagnostics.messages import CaseError, Log, already_reported, fault
from cascade.diagnostics.spans import Span
from cascade.model.declarations import Clause, Clauses, Proposition, Wording
from cascade.model.quantities import Cell
from cascade.model.roles import Condition
from cascade.syntax import tree
from cascade.text.phrases import listing

MOST_CASES_SPELLED_OUT = 6


class Coverage(NamedTuple):
    parents: tuple[int, ...]
    choice: tuple[int, ...]
    conditions: tuple[Condition, ...]
    wordings: tuple[Wording, ...]

    def with_cells(self, cells: Sequence[tuple[Cell, ...]], spans: Sequence[Span]) -> Clauses:
        rows = map(Clause, self.conditions, cells, spans, self.wordings)
        return Clauses(self.parents, self.choice, tuple(rows))


ALWAYS = Coverage((), (0,), (Condition(),), ((),))


def cover(
    rows: Sequence[tuple[tree.Row, tree.Line]], owner: tree.Name, variables: Variables, log: Log
) -> Coverage:
    _check_order(rows)
    claims = [list(claims_in(row.condition)) for row, _ in rows]
    resolved: dict[tree.Claim, Proposition] = {}
    for claim in (claim for each in claims for claim in each):
        try:
            resolved[claim] = variables.resolve(claim)
        except CaseError as error:
            log.add(error)
    if len(resolved) < sum(map(len, claims)):
        raise already_reported()

    grid = Grid(resolved, variables, owner)
    choice, conditions, wordings, left = [0] * grid.size, [], [], grid.everything
    for index, (row, line) in enumerate(rows):
        applies = grid.holds(row.condition) if row.condition else left
        if not applies:
            _warn_of_unreachable_row(row, line, log)
        elif doubled := applies & ~left:
            raise fault(
                line.span,
                f"two rows of '{owner.text}' both apply when {grid.cases(doubled, 1)[0]}",
                "rows must not overlap: narrow one with 'and not …', or make the last one 'otherwise'",
                (rows[choice[next(members(doubled))]][1].span, "the other row is here"),
            )
        for combination in members(applies):
            choice[combination] = index
        left ^= applies
        wordings.append(
            wording_of(row.condition, resolved.__getitem__) if row.condition else grid.as_one_claim(applies)
        )
        when = variables.text_of(wordings[-1]) if row.condition else grid.spelled_out(applies)
        conditions.append(Condition(when, index, is_otherwise=not row.condition))
    if left:
        missing = grid.gap(left)
        raise fault(
            owner.span,
            f"the rows of '{owner.text}' do not cover the case '{missing}'",
            f"add 'given {missing}: …', or end with 'otherwise: …'",
        )
    return Coverage(grid.parents, tuple(choice), tuple(conditions), tuple(wordings))


def _warn_of_unreachable_row(row: tree.Row, line: tree.Line, log: Log) -> None:
    if row.condition:
        log.warn(
            row.condition.span,
            "this row can never apply, because its claims cannot all be true at once",
            "if any one of them is enough, join them with 'or'",
        )
    else:
        log.warn(
            line.span,
            "this 'otherwise' can never apply, because the rows above it cover every case",
            "remove it; if it is meant for another hypothesis or state, declare that one",
        )


def _check_order(rows: Sequence[tuple[tree.Row, tree.Line]]) -> None:
    for index, (row, line) in enumerate(rows):
        if not row.keyword:
            raise fault(
                line.span,
                "this row has no condition, so it overlaps the other rows",
                "start it with 'given …:', or put it last and start it with 'otherwise:'",
            )
        if row.keyword == "otherwise" and index < len(rows) - 1:
            raise fault(line.span, "'otherwise' must be the last row", "move it below the 'given' rows")


def claims_in(condition: tree.Condition | None) -> Iterator[tree.Claim]:
    if isinstance(condition, tree.Compound):
        for operand in condition.operands:
            yield from claims_in(operand)
    elif condition:
        yield condition


def wording_of(
    condition: tree.Condition, resolve: Callable[[tree.Claim], Proposition], within: str = ""
) -> Wording:
    if isinstance(condition, tree.Claim):
        return (resolve(condition),)
    sign = condition.operator
    parts = [wording_of(operand, resolve, sign) for operand in condition.operands]
    if sign == "not":
        return "not (", *parts[0], ")"
    joiner = ", " if sign == "at least" else f" {sign} "
    pieces = [piece for part in parts for piece in (joiner, *part)][1:]
    if sign == "at least":
        _check_parts_differ(condition, parts)
        pieces.insert(0, f"at least {condition.least} of ")
        needs_brackets = within not in ("", "not")
    else:
        needs_brackets = within == "at least" or (sign, within) == ("or", "and")
    return ("(", *pieces, ")") if needs_brackets else tuple(pieces)


def _check_parts_differ(condition: tree.Compound, parts: Iterable[Wording]) -> None:
    """Of `at least`, where a part that is given twice would count twice."""
    seen: dict[Wording, tree.Condition] = {}
    for written, part in zip(condition.operands, parts, strict=True):
        if seen.setdefault(part, written) is not written:
            raise fault(
                written.span,
                "this part is given twice, so it would count twice",
                "give each part once; for a score with weights, write out its cases with 'and' and 'or'",
                (seen[part].span, "first here"),
            )


def members(combinations: int) -> Iterator[int]:
    """The places of the bits that are set, lowest first."""
    if combinations:
        lowest = (combinations & -combinations).bit_length() - 1
        bits, place = f"{combinations >> lowest:b}"[::-1], 0
        while place >= 0:
            yield lowest + place
            place = bits.find("1", place + 1)


class Grid:
    """Every combination of the states of the variables that the conditions mention, the last changing fastest.

    A set of combinations is an integer with one bit for each.
    """

    def __init__(
        self, resolved: dict[tree.Claim, Proposition], variables: Variables, owner: tree.Name
    ) -> None:
        self._resolved = resolved
        self._variables = variables
        self.parents = tuple(dict.fromkeys([each.variable for each in resolved.values()]))
        self._shape = [len(variables.all[parent].states) for parent in self.parents]
        self.size = prod(self._shape[: MOST_COMBINATIONS.bit_length()])
        if self.size > MOST_COMBINATIONS:
            names = listing([variables.all[parent].name for parent in self.parents], most=8)
            raise fault(
                owner.span,
                f"the conditions of '{owner.text}' join too many things: {names}",
                f"they may have up to {MOST_COMBINATIONS:,} combinations; "
                "gather some of them into an event of its own, and depend on that",
            )
        variables.budget.spend(Resource.CELLS, self.size, owner.span)
        variables.budget.spend(Resource.TESTS, self.size * len(resolved), owner.span)
        self.everything = (1 << self.size) - 1
        strides = list(accumulate(self._shape, operator.floordiv, initial=self.size))[1:]
        self._stride = dict(zip(self.parents, strides, strict=True))
        self._in_first_state = {
            parent: int(("1" * stride).zfill(stride * states) * (self.size // (stride * states)), 2)
            for parent, states, stride in zip(self.parents, self._shape, strides, strict=True)
        }

    def _in_state(self, variable: int, state: int) -> int:
        return self._in_first_state[variable] << (state * self._stride[variable])

    def holds(self, condition: tree.Condition) -> int:
        if isinstance(condition, tree.Claim):
            variable, state, holds = self._resolved[condition]
            matches = self._in_state(variable, state)
            return matches if holds else self.everything ^ matches
        parts = map(self.holds, condition.operands)
        if condition.operator == "not":
            return self.everything ^ next(parts)
        if condition.operator == "at least":
            return self._at_least(condition.least, parts)
        return reduce(operator.and_ if condition.operator == "and" else operator.or_, parts)

    def _at_least(self, least: int, parts: Iterable[int]) -> int:
        having = [self.everything] + [0] * least  # those in which at least so many hold
        for part in parts:
            having[1:] = [more | (fewer & part) for fewer, more in pairwise(having)]
        return having[least]

    def as_one_claim(self, chosen: int) -> Wording:
        """Empty unless these combinations are just one state of one variable."""
        candidates = self._states_of(next(members(chosen))) if chosen else []
        return tuple(each for each in candidates if self._in_state(each.variable, each.state) == chosen)

    def _states_of(self, combination: int) -> list[Proposition]:
        return [
            Proposition(parent, combination // self._stride[parent] % states)
            for parent, states in zip(self.parents, self._shape, strict=True)
        ]

    def cases(self, chosen: int, most: int) -> list[str]:
        return [
            " and ".join(map(self._variables.wording, self._states_of(combination)))
            for combination in islice(members(chosen), most)
        ]

    def gap(self, left: int) -> str:
        """One case that no row covers, without the claims that it does not need."""
        needed = self._states_of(next(members(left)))
        for claim in needed[::-1]:
            others = [each for each in needed if each != claim]
            if others and not ~left & reduce(operator.and_, [self._in_state(*each[:2]) for each in others]):
                needed = others
        return " and ".join(map(self._variables.wording, needed))

    def spelled_out(self, chosen: int) -> str:
        cases = self.cases(chosen, MOST_CASES_SPELLED_OUT + 1)
        if not 0 < len(cases) <= MOST_CASES_SPELLED_OUT:
            return "any case that the other rows leave"
        needs_brackets = len(self.parents) > 1 and len(cases) > 1
        return " or ".join(f"({case})" if needs_brackets else case for case in cases)
