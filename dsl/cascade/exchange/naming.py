"""Carrying names and text into a language with other rules for them."""

from collections import Counter
from collections.abc import Callable, Sequence

from cascade.syntax.diagnostics import HIDDEN_CHARACTER
from cascade.syntax.nodes import name_key


def one_line(text: str) -> str:
    return HIDDEN_CHARACTER.sub("\ufffd", " ".join(text.split()))


def lines_of(*texts: str) -> tuple[str, ...]:
    return tuple(line for text in texts for part in text.split("\n") if (line := one_line(part)))


def distinct_names(wanted: Sequence[str], made_legal: Callable[[str], str]) -> tuple[str, ...]:
    """Legal names that differ by more than letter case. One that was legal already has the first claim."""
    legal = [made_legal(name) for name in wanted]
    owners: dict[str, int] = {}
    for index in sorted(range(len(legal)), key=lambda index: legal[index] != wanted[index]):
        owners.setdefault(name_key(legal[index]), index)
    clashes: Counter[str] = Counter()
    for index, stem in enumerate(legal):
        while owners.setdefault(name_key(legal[index]), index) != index:
            clashes[name_key(stem)] += 1
            legal[index] = f"{stem}_{clashes[name_key(stem)] + 1}"
    return tuple(legal)
