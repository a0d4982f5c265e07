"""The LALR(1) tables that Lark has made from casc.lark, joined to the functions that build the tree."""

import json
import pkgutil
import re
from collections.abc import Callable, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from cascade.syntax import nodes

END_OF_LINE = "$END"
_TABLES = json.loads(pkgutil.get_data("cascade.grammar", "casc.json") or b"")
# The highest priority is first.
PATTERNS: dict[str, str] = {name: pattern for name, pattern, _ in _TABLES["terminals"]}
_INITIALS: dict[str, str] = {name: initials for name, _, initials in _TABLES["terminals"]}


class Rule(NamedTuple):
    """It takes the last `size` values off the parser's stack. With no `build`, its one value stays as it is."""

    symbol: str
    size: int
    build: Callable[..., Any] | None
    children: Callable[[list[Any]], Sequence[Any]]  # the arguments of `build`, from the stack


class Terminal(NamedTuple):
    """`match` has the token as its first group, and also takes the blanks after it."""

    name: str
    match: Callable[[str, int, int], re.Match[str] | None]
    build: Callable[[nodes.Token], Any] | None


class State:
    __slots__ = ("_terminals", "reductions", "shifts")

    def __init__(self) -> None:
        self.shifts: dict[str, State] = {}  # by the terminal that is read, or the symbol that is made
        self.reductions: dict[str, Rule] = {}  # by the terminal that comes next
        self._terminals: dict[str, list[Terminal]] = {}

    @property
    def expected(self) -> list[str]:
        return [name for name in PATTERNS if name in self.shifts or name in self.reductions]

    def terminals_starting(self, initial: str) -> list[Terminal]:
        """Those worth trying here. Compiling every pattern would take far longer than reading a small case."""
        if initial not in self._terminals:
            names = self.expected
            if "!" <= initial <= "~":
                names = [name for name in names if initial in _INITIALS[name]]
            self._terminals[initial] = list(map(_terminal, names))
        return self._terminals[initial]


@cache
def _terminal(name: str) -> Terminal:
    pattern = re.compile(f"({PATTERNS[name]})(?:{PATTERNS['BLANK']})?")
    return Terminal(name, pattern.match, nodes.OF_TERMINALS.get(name))


def _rule(symbol: str, size: int, builder: str, places: list[int | None], ends_in_list: bool) -> Rule:
    build = getattr(nodes, builder) if builder else None
    # The bottom of the stack holds None, for an optional part that is left out.
    indices = [0 if place is None else place - size for place in places]
    return Rule(symbol, size, _with_last_spread(build) if build and ends_in_list else build, _picker(indices))


def _picker(indices: list[int]) -> Callable[[list[Any]], Sequence[Any]]:
    """`itemgetter` gives a sequence only for two or more."""
    if len(indices) > 1:
        return itemgetter(*indices)
    return itemgetter(slice(indices[0], indices[0] + 1 or None) if indices else slice(0))


def _with_last_spread(build: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *children: build(*children[:-1], *children[-1])


def _states() -> list[State]:
    rules = [_rule(*row) for row in _TABLES["rules"]]
    states = [State() for _ in _TABLES["states"]]
    for state, (shifts, reductions) in zip(states, _TABLES["states"], strict=True):
        state.shifts = {symbol: states[target] for symbol, target in shifts.items()}
        state.reductions = {terminal: rules[rule] for rule, terminals in reductions for terminal in terminals}
    return states


STATES = _states()
START = STATES[0]
FINISH = START.shifts["line"]
