"""Random claims and conditions, each with its words and its truth table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from random import Random

World = Mapping[str, int]


@dataclass(frozen=True)
class Claim:
    """That `node` is in `state`, with the ways to affirm and to deny it."""

    node: str
    size: int
    state: int
    affirmed: tuple[str, ...]
    denied: tuple[str, ...]

    def words(self, random: Random, truth: bool) -> str:
        return random.choice(self.affirmed if truth else self.denied)

    def states(self, truth: bool) -> frozenset[int]:
        return frozenset(state for state in range(self.size) if (state == self.state) == truth)


@dataclass(frozen=True)
class Condition:
    text: str
    holds: Callable[[World], bool]
    sizes: dict[str, int]
    loose: bool = False  # its outermost word is `or`

    def tight(self) -> str:
        return f"({self.text})" if self.loose else self.text


@dataclass(frozen=True)
class Partition:
    """Rows that never overlap and cover every case."""

    headings: list[str]  # empty text for a statement without conditions
    parents: tuple[str, ...]
    row_of: dict[tuple[int, ...], int]


UNCONDITIONAL = Partition([""], (), {(): 0})


def _literal(claim: Claim, truth: bool, random: Random) -> Condition:
    states = claim.states(truth)
    return Condition(
        claim.words(random, truth), lambda world: world[claim.node] in states, {claim.node: claim.size}
    )


def _both(a: Condition, b: Condition) -> Condition:
    return Condition(f"{a.tight()} and {b.tight()}", lambda w: a.holds(w) and b.holds(w), a.sizes | b.sizes)


def _either(a: Condition, b: Condition) -> Condition:
    return Condition(
        f"{a.text} or {b.text}", lambda w: a.holds(w) or b.holds(w), a.sizes | b.sizes, loose=True
    )


def _split(claims: list[Claim], random: Random, depth: int) -> tuple[Condition, Condition]:
    """Draw a condition and its opposite, by De Morgan's laws."""
    if depth == 0 or random.random() < 0.5:
        claim, truth = random.choice(claims), random.random() < 0.7
        return _literal(claim, truth, random), _literal(claim, not truth, random)
    (a, not_a), (b, not_b) = _split(claims, random, depth - 1), _split(claims, random, depth - 1)
    if random.random() < 0.5:
        return _both(a, b), _either(not_a, not_b)
    return _either(a, b), _both(not_a, not_b)


def partition(claims: list[Claim], random: Random) -> Partition:
    """Draw two or three rows over the claims, each of which holds in some case."""
    while True:
        first, others = _split(claims, random, 2)
        rows = [first, others]
        if random.random() < 0.35:
            rows = [first, *(_both(others, part) for part in _split(claims, random, 1))]
        random.shuffle(rows)
        otherwise = random.random() < 0.6
        written = rows[:-1] if otherwise else rows
        sizes = {node: size for row in written for node, size in row.sizes.items()}
        row_of = {}
        for states in product(*map(range, sizes.values())):
            world = dict(zip(sizes, states, strict=True))
            row_of[states] = next((i for i, row in enumerate(written) if row.holds(world)), len(written))
        if len(set(row_of.values())) == len(rows):
            headings = [f"given {row.text}: " for row in written] + ["otherwise: "] * otherwise
            return Partition(headings, tuple(sizes), row_of)
