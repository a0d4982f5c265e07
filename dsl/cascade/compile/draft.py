"""What the readers of the different statements share while a case is being built."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from typing import TypeVar

from cascade.compile.budget import Budget, Resource
from cascade.compile.claims import Variables
from cascade.compile.conditions import ALWAYS, Coverage, cover
from cascade.compile.names import Names
from cascade.compile.numbers import NO_SETTINGS, Numbers, Settings
from cascade.diagnostics.messages import CaseError, Log, already_reported
from cascade.model.declarations import Clauses, Event, Potential
from cascade.model.gates import NoisyOr
from cascade.model.roles import Condition
from cascade.syntax.tree import Assertion, Line, Name, Row, Statement

T = TypeVar("T")
R = TypeVar("R")


class Draft:
    def __init__(
        self, statements: Iterable[Statement], log: Log, budget: Budget, settings: Settings = NO_SETTINGS
    ) -> None:
        self.log = log
        self.budget = budget
        self.names = Names(statements, log)
        self.numbers = Numbers(self.names, log, budget, settings)
        self.variables = Variables(self.names, budget)
        self.tables: dict[int, Potential] = {}
        self.gates: dict[int, NoisyOr] = {}
        self.events: dict[str, Event] = {}  # those that are read, by key
        # The sources that have each profile's scale, by key.
        self.like_scale: dict[str, set[str]] = defaultdict(set)

    @cached_property
    def answers_given(self) -> dict[str, list[str]]:
        """For each source, the answers that any line of evidence has it give. All are keys."""
        answers = defaultdict(list)
        for kind in ("report", "observed", "known"):
            for statement in self.names.statements[kind]:
                if isinstance(head := statement.head.content, Assertion) and head.claim.state:
                    answers[head.claim.subject.key].append(head.claim.state.key)
        return answers

    def coverage(self, rows: Sequence[tuple[Row, Line]], owner: Name) -> Coverage:
        """Which row applies when. Faulty conditions are logged, and the rows' numbers can still be read."""
        if len(rows) == 1 and rows[0][0].condition is None:
            return ALWAYS
        with self.log:
            return cover(rows, owner, self.variables, self.log)
        return Coverage((), (0,), (Condition(),) * len(rows), ((),) * len(rows))

    def set_table(self, variable: int, rows: Clauses) -> None:
        own = self.variables.all[variable]
        self.budget.spend(Resource.CELLS, len(rows.choice) * len(own.states), own.span)
        self.tables[variable] = rows.table(variable)

    def read_each(self, items: Iterable[T], read: Callable[[T], R]) -> list[R]:
        """What could be read. A faulty item is logged, and the others are still tried."""
        results = []
        for item in items:
            try:
                results.append(read(item))
            except CaseError as error:
                self.log.add(error)
        return results

    def read_all(self, items: Collection[T], read: Callable[[T], R]) -> list[R]:
        """Like `read_each`, for items that are of no use unless all are sound."""
        results = self.read_each(items, read)
        if len(results) < len(items):
            raise already_reported()
        return results
