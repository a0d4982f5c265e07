"""The rows of a statement -> which row applies in each case. They never overlap and leave no gap."""

from collections.abc import Iterator, Sequence
from functools import reduce
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cascade.model.case import Proposition, Row, Rows
from cascade.model.claims import Variables
from cascade.model.quantities import Cell
from cascade.syntax import tree
from cascade.syntax.diagnostics import Log, already_reported, fault, listing
from cascade.syntax.source import Span

MOST_COMBINATIONS = 2**18
MOST_CASES_SPELLED_OUT = 6


class Coverage(NamedTuple):
    parents: tuple[int, ...]
    choice: tuple[int, ...]
    whens: tuple[str, ...]
    mentions: tuple[tuple[int, ...], ...]

    def with_cells(self, cells: Sequence[tuple[Cell, ...]], spans: Sequence[Span]) -> Rows:
        rows = map(Row, self.whens, cells, spans, self.mentions)
        return Rows(self.parents, self.choice, tuple(rows))

    def suffix(self, row: int) -> str:
        return f" given {self.whens[row]}" if self.whens[row] else ""


ALWAYS = Coverage((), (0,), ("",), ((),))


def cover(
    rows: Sequence[tuple[tree.Row, tree.Line]], owner: tree.Name, variables: Variables, log: Log
) -> Coverage:
    if len(rows) == 1 and rows[0][0].condition is None:
        return ALWAYS
    _check_order(rows)
    resolved: dict[tree.Claim, Proposition] = {}
    claims = [list(_claims_in(row.condition)) for row, _ in rows]
    for claim in (claim for each in claims for claim in each):
        with log:
            resolved[claim] = variables.resolve(claim)
    if len(resolved) < sum(map(len, claims)):
        raise already_reported()

    grid = _Grid(resolved, variables, owner)
    choice = np.full(grid.shape, -1, dtype=np.int32)
    whens = []
    for index, (row, line) in enumerate(rows):
        applies = choice < 0 if row.condition is None else grid.holds(row.condition)
        taken = choice[applies]
        if not taken.size:
            log.warn(line.span, "this row can never apply", "remove it, or check the conditions")
        elif taken.max() >= 0:
            doubled = applies & (choice >= 0)
            raise fault(
                line.span,
                f"two rows of '{owner.text}' both apply when {grid.cases(doubled, 1)[0]}",
                "rows must not overlap: narrow one with 'and not …', or make the last one 'otherwise'",
                (rows[choice[doubled][0]][1].span, "the other row is here"),
            )
        choice[applies] = index
        whens.append(grid.wording(row.condition) if row.condition else grid.spelled_out(applies))
    if choice.min() < 0:
        missing = grid.cases(choice < 0, 1)[0]
        raise fault(
            owner.span,
            f"'{owner.text}' has no row for when {missing}",
            f"add 'given {missing}: …', or end with 'otherwise: …'",
        )
    mentions = tuple(tuple(resolved[claim].variable for claim in each) for each in claims)
    return Coverage(grid.parents, tuple(choice.ravel().tolist()), tuple(whens), mentions)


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


def _claims_in(condition: tree.Condition | None) -> Iterator[tree.Claim]:
    if isinstance(condition, tree.Compound):
        for operand in condition.operands:
            yield from _claims_in(operand)
    elif condition:
        yield condition


class _Grid:
    """Every combination of the states of the variables that the conditions mention."""

    def __init__(
        self, resolved: dict[tree.Claim, Proposition], variables: Variables, owner: tree.Name
    ) -> None:
        self._resolved = resolved
        self._variables = variables
        self.parents = tuple(dict.fromkeys(each.variable for each in resolved.values()))
        self.shape = tuple(len(variables.all[parent].states) for parent in self.parents)
        if prod(self.shape) > MOST_COMBINATIONS:
            names = listing([variables.all[parent].name for parent in self.parents], most=8)
            raise fault(
                owner.span,
                f"the conditions of '{owner.text}' join too many things: {names}",
                f"they may have up to {MOST_COMBINATIONS:,} combinations; "
                "gather some of them into an event of its own, and depend on that",
            )
        self._states = dict(zip(self.parents, np.indices(self.shape, sparse=True), strict=True))

    def holds(self, condition: tree.Condition) -> NDArray[np.bool_]:
        return np.broadcast_to(self._holds(condition), self.shape)

    def _holds(self, condition: tree.Condition) -> NDArray[np.bool_]:
        if isinstance(condition, tree.Claim):
            variable, state, holds = self._resolved[condition]
            matches: NDArray[np.bool_] = self._states[variable] == state
            return matches if holds else ~matches
        parts = map(self._holds, condition.operands)
        if condition.operator == "not":
            return ~next(parts)
        return reduce(np.logical_and if condition.operator == "and" else np.logical_or, parts)

    def wording(self, condition: tree.Condition, within: str = "") -> str:
        if isinstance(condition, tree.Claim):
            return self._variables.wording(self._resolved[condition])
        sign = condition.operator
        text = f" {sign} ".join(self.wording(operand, sign) for operand in condition.operands)
        if sign == "not":
            return f"not ({text})"
        return f"({text})" if (sign, within) == ("or", "and") else text

    def cases(self, chosen: NDArray[np.bool_], most: int) -> list[str]:
        return [
            " and ".join(map(self._variables.wording, map(Proposition, self.parents, states)))
            for states in np.argwhere(chosen)[:most].tolist()
        ]

    def spelled_out(self, chosen: NDArray[np.bool_]) -> str:
        cases = self.cases(chosen, MOST_CASES_SPELLED_OUT + 1)
        if not 0 < len(cases) <= MOST_CASES_SPELLED_OUT:
            return "any case that the other rows leave"
        return " or ".join(f"({case})" if len(self.parents) > 1 < len(cases) else case for case in cases)
