"""Has Lark turn casc.lark into casc.json, the LALR(1) tables that `cascade.syntax.grammar` follows.

Run `python grammar/generate.py` after a change to casc.lark. A test fails until that is done.
"""

import json
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import regex
from lark import Lark
from lark.grammar import Rule
from lark.parsers.lalr_analysis import Shift

FOLDER = Path(__file__).parent
PRINTABLE = [chr(code) for code in range(ord("!"), ord("~") + 1)]


def generated() -> str:
    """One line for each terminal, rule and state, so that a change can be read."""
    lark = Lark((FOLDER / "casc.lark").read_text(encoding="utf-8"), parser="lalr", start="line")
    tables = {"terminals": _terminals(lark), "rules": map(_rule, lark.rules), "states": _states(lark)}
    parts = (f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]" for name, rows in tables.items())
    return "{" + ",\n".join(parts) + "}\n"


def _terminals(lark: Lark) -> list[tuple[str, str, str]]:
    """Each name and pattern, with how it can start. The highest priority is first."""
    terminals = sorted(lark.terminals, key=lambda each: -each.priority)
    patterns = {each.name: each.pattern.to_regexp() for each in terminals}
    return [(name, pattern, " ".join(_prefixes(pattern))) for name, pattern in patterns.items()]


def _prefixes(pattern: str) -> list[str]:
    """In printable ASCII and lower case: two letters of a keyword, and one character of anything else."""
    can_start = partial(regex.compile(pattern).match, partial=True)
    found = set()
    for initial in filter(can_start, PRINTABLE):
        pairs = [initial + second for second in PRINTABLE if can_start(initial + second)]
        found.update(pairs if pairs and all(map(str.isalpha, pairs)) else [initial])
    return sorted({each.lower() for each in found})


def _rule(rule: Rule) -> tuple[str, int, str, list[int | None], bool]:
    """What it makes, of how many symbols, by which builder, from which of them, and whether the last is a list."""
    places = iter(range(len(rule.expansion)))
    children: list[int | None] = []
    for is_left_out in rule.options.empty_indices or [False] * len(rule.expansion):
        if is_left_out:  # an [optional] part
            children.append(None)
        elif not getattr(rule.expansion[place := next(places)], "filter_out", False):
            children.append(place)
    repetitions = [each for each in children if each is not None and _is_repetition(rule.expansion[each])]

    builder = rule.alias or rule.options.template_source or rule.origin.name
    if _is_repetition(rule.origin):
        builder, repetitions = "repeated_again" if repetitions else "repeated", []
    elif rule.options.expand1 and not rule.alias and len(children) == 1:
        builder = "" if len(rule.expansion) == 1 else "bracketed"
    assert repetitions in ([], children[-1:]), f"in {rule}, a repetition has to come last"
    return rule.origin.name, len(rule.expansion), builder, children, bool(repetitions)


def _is_repetition(symbol: Any) -> bool:
    """Lark gives each (…)* a rule of its own."""
    return not symbol.is_term and symbol.name.startswith("__")


def _states(lark: Lark) -> list[tuple[dict[str, int], list[tuple[int, list[str]]]]]:
    """Each has the state that follows each symbol, and the rules that end in it, with what may come next.

    Lark's numbers differ from run to run, so states are numbered in the order in which they are reached.
    """
    table = lark.parse_interactive("").parser_state.parse_conf
    reached, rows = [table.start_state], []
    for state in reached:
        shifts, reductions = {}, defaultdict(list)
        for symbol, (action, target) in sorted(table.states[state].items()):
            if action is Shift:
                if target not in reached:
                    reached.append(target)
                shifts[symbol] = reached.index(target)
            else:
                reductions[lark.rules.index(target)].append(symbol)
        rows.append((shifts, list(reductions.items())))
    return rows


if __name__ == "__main__":
    (FOLDER / "casc.json").write_text(generated(), encoding="utf-8", newline="\n")
