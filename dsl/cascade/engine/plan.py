"""Scopes of tables -> a plan of pairwise products and sums, whose cost is known before it runs."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from math import prod
from operator import mul
from typing import NamedTuple

from cascade.engine.ordering import Heuristic, TooDenseError, elimination_order

# A gigabyte of floats, and some seconds of multiplying.
LARGEST_TABLE = 2**27
MOST_WORK = 10**9
# Below this, a better order would save less time than looking for it takes.
CHEAP_WORK = 200_000
# Greedy orders differ manyfold on a hard model. The budget, in variables of tables, keeps a refusal quick.
MOST_RETRIES = 16
RETRY_BUDGET = 5_000
# For each variable of each table. A try takes about as long as this many cells would, and each gains less.
WORK_WORTH_A_RETRY = 100_000

Scope = tuple[int, ...]
_AS_IT_IS: tuple[int, ...] = ()


class Move(NamedTuple):
    """Multiplies two tables over `scope`, then sums `summed` out. Either half may be absent."""

    left: int
    right: int | None
    scope: Scope
    summed: int | None
    axis: int | None  # of `summed`
    left_shape: tuple[int, ...]  # with an axis for every variable of `scope`; empty if it has that already
    right_shape: tuple[int, ...]


class Plan(NamedTuple):
    """Tables are numbered: first the inputs, then each move's result. Every scope is in ascending order."""

    moves: tuple[Move, ...]
    scopes: tuple[Scope, ...]
    sizes: Sequence[int]
    cells: int  # multiplied, for one column
    work: int  # the same, over all columns
    largest: int  # cells in the largest table
    peak: int  # the same, over all its columns

    @property
    def inputs(self) -> int:
        return len(self.scopes) - len(self.moves)

    @property
    def order(self) -> list[int]:
        return [move.summed for move in self.moves if move.summed is not None]

    def following_from(self, inputs: Collection[int]) -> list[bool]:
        """For each table, whether it is one of these inputs or is made from one."""
        follows = [index in inputs for index in range(self.inputs)]
        for move in self.moves:
            follows.append(follows[move.left] or (move.right is not None and follows[move.right]))
        return follows


def make_plan(
    scopes: Sequence[Scope], sizes: Sequence[int], keep: Scope, columns: Sequence[int] | None = None
) -> Plan:
    """Sums out all but `keep`. `columns` says how many values each input takes along a sequence."""
    columns = columns or [1] * len(scopes)
    heuristics: list[Heuristic] = ["smallest table", "least fill"]
    if max(columns) > 1:
        heuristics.insert(1, "fewest columns")
    extent = 1 + sum(map(len, scopes))
    seeds = range(1, min(MOST_RETRIES, RETRY_BUDGET // extent))
    tries = [(heuristic, 0) for heuristic in heuristics]
    tries += [("least fill", seed) for seed in seeds]
    plans: list[Plan] = []
    refusals = []
    for heuristic, seed in tries:
        least_work = min((plan.work for plan in plans), default=MOST_WORK)
        if least_work < WORK_WORTH_A_RETRY * extent * seed:
            break
        try:
            order = elimination_order(scopes, columns, sizes, keep, heuristic, LARGEST_TABLE, seed)
        except TooDenseError as refusal:
            refusals.append(refusal)
            continue
        plans.append(_Compiler(scopes, columns, sizes).compile(order))
        if plans[-1].work <= CHEAP_WORK + 100 * len(scopes):
            break
    if not plans:
        raise refusals[-1]
    best = min(plans, key=lambda plan: plan.work)
    if best.work > MOST_WORK or best.largest > LARGEST_TABLE:
        raise TooDenseError(max((move.scope for move in best.moves), key=lambda s: prod(sizes[v] for v in s)))
    return best


def small_plan(scopes: Sequence[Scope], sizes: Sequence[int], keep: Scope, most_cells: int) -> Plan | None:
    """One try, which is soon given up where the tables grow."""
    try:
        order = elimination_order(scopes, [1] * len(scopes), sizes, keep, "least fill", most_cells)
    except TooDenseError:
        return None
    plan = plan_in_order(scopes, sizes, order)
    return plan if plan.cells <= most_cells else None


def plan_in_order(
    scopes: Sequence[Scope], sizes: Sequence[int], order: list[int], columns: Sequence[int] | None = None
) -> Plan:
    """For an order that was found with other sizes. Nothing is refused: the caller judges the cost."""
    return _Compiler(scopes, columns or [1] * len(scopes), sizes).compile(order)


class _Compiler:
    def __init__(self, scopes: Sequence[Scope], columns: Sequence[int], sizes: Sequence[int]) -> None:
        self._scopes = list(scopes)
        self._columns = list(columns)
        self._sizes = sizes
        self._moves: list[Move] = []
        self._costs: list[int] = []

    def compile(self, order: list[int]) -> Plan:
        last = len(order)
        turn = defaultdict(lambda: last, zip(order, range(last), strict=True))
        buckets: list[list[int]] = [[] for _ in range(last + 1)]

        def place(table: int) -> None:
            scope = self._scopes[table]
            buckets[min(map(turn.__getitem__, scope)) if scope else last].append(table)

        for table in range(len(self._scopes)):
            place(table)
        for variable, bucket in zip(order, buckets, strict=False):
            place(self._gather(bucket, variable))
        self._gather(buckets[last], None)
        costs = self._costs
        work = list(map(mul, costs, self._columns[-len(costs) :]))
        return Plan(
            tuple(self._moves), tuple(self._scopes), self._sizes, sum(costs), sum(work), max(costs), max(work)
        )

    def _gather(self, tables: list[int], summed: int | None) -> int:
        if len(tables) > 2:
            alike = defaultdict(list)
            for table in tables:
                alike[self._scopes[table]].append(table)
            tables = [self._balanced(alike[scope]) for scope in sorted(alike, key=self._size)]
        result = tables[0]
        for table in tables[1:-1]:
            result = self._move(result, table, None)
        return self._move(result, tables[-1] if len(tables) > 1 else None, summed)

    def _balanced(self, tables: list[int]) -> int:
        """In halves, so that neither the columns of a sequence nor the digits of an integer pile up."""
        if len(tables) == 1:
            return tables[0]
        middle = len(tables) // 2
        return self._move(self._balanced(tables[:middle]), self._balanced(tables[middle:]), None)

    def _size(self, scope: Scope) -> int:
        return prod(map(self._sizes.__getitem__, scope))

    def _move(self, left: int, right: int | None, summed: int | None) -> int:
        scopes, sizes = self._scopes, self._sizes
        scope, columns = scopes[left], self._columns[left]
        left_shape = right_shape = _AS_IT_IS
        if right is not None:
            columns += self._columns[right] - 1
            left_scope, right_scope = scope, scopes[right]
            if right_scope != left_scope:
                scope = tuple(sorted({*left_scope, *right_scope}))
            if len(left_scope) < len(scope):
                left_shape = (*[sizes[each] if each in left_scope else 1 for each in scope], -1)
            if len(right_scope) < len(scope):
                right_shape = (*[sizes[each] if each in right_scope else 1 for each in scope], -1)
        axis = None if summed is None else scope.index(summed)
        self._moves.append(Move(left, right, scope, summed, axis, left_shape, right_shape))
        self._costs.append(self._size(scope))
        scopes.append(scope if axis is None else scope[:axis] + scope[axis + 1 :])
        self._columns.append(columns)
        return len(scopes) - 1
