"""The LALR(1) tables that Lark has made from casc.lark, joined to the functions that build the tree."""

import json
import pkgutil
import re
from collections.abc import Callable, Sequence
from functools import cache
from operator import itemgetter
from typing import Any

from cascade.syntax import nodes

END_OF_LINE = "$END"
_TABLES = json.loads(pkgutil.get_data("cascade.grammar", "casc.json") or b"")
# The highest priority is first.
PATTERNS: dict[str, str] = {name: pattern for name, pattern, _ in _TABLES["terminals"]}
_PREFIXES = {name: tuple(prefixes.split()) for name, _, prefixes in _TABLES["terminals"]}


# Plain tuples, which unpack faster than named ones.
# The symbol that it makes, of how many values on the stack, by which function, and how to pick its arguments.
# With no function, its one value stays as it is.
Rule = tuple[str, int, Callable[..., Any] | None, Callable[[list[Any]], Sequence[Any]]]
# Its name, a match of the token and the blanks after it, and any function that makes a node of the token.
Terminal = tuple[str, Callable[[str, int, int], re.Match[str] | None], Callable[[nodes.Token], Any] | None]


class State:
    __slots__ = ("reductions", "shifts", "terminals")

    def __init__(self) -> None:
        self.shifts: dict[str, State] = {}  # by the terminal that is read, or the symbol that is made
        self.reductions: dict[str, Rule] = {}  # by the terminal that comes next
        self.terminals = _ByPrefix(self)

    @property
    def expected(self) -> list[str]:
        return [name for name in PATTERNS if name in self.shifts or name in self.reductions]


class _ByPrefix(dict[str, list[Terminal]]):
    """The terminals to try at two characters. Compiling them all would take longer than reading a small case."""

    def __init__(self, state: State) -> None:
        self._state = state

    def __missing__(self, prefix: str) -> list[Terminal]:
        names = self._state.expected
        if prefix.isascii() and prefix[0].isprintable():
            names = [name for name in names if prefix.lower().startswith(_PREFIXES[name])]
        return self.setdefault(prefix, list(map(_terminal, names)))


@cache
def _terminal(name: str) -> Terminal:
    pattern = re.compile(f"({PATTERNS[name]})(?:{PATTERNS['BLANK']})?")
    return name, pattern.match, nodes.OF_TERMINALS.get(name)


def _rule(symbol: str, size: int, builder: str, places: list[int | None], ends_in_list: bool) -> Rule:
    build = getattr(nodes, builder) if builder else None
    # The bottom of the stack holds None, for an optional part that is left out.
    indices = [0 if place is None else place - size for place in places]
    return symbol, size, _with_last_spread(build) if build and ends_in_list else build, _picker(indices)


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
