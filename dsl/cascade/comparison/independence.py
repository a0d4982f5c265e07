"""Strands of a case that meet only in the hypotheses. Their ratios multiply, so each can be split on its own."""

from collections import defaultdict
from collections.abc import Collection
from functools import cache

from cascade.comparison.entries import Entries, Entry, Key, reachable


def changed_strands(
    old: Entries, new: Entries, keys: Collection[Key], changed: Collection[Key]
) -> list[set[Key]]:
    """Those among `keys` that have a change in them, as connected components of what refers to what."""

    def entries(key: Key) -> list[Entry]:
        return [side[key] for side in (old, new) if key in side]

    def needs(key: Key) -> set[Key]:
        return {used for entry in entries(key) for used in entry.needs}

    @cache
    def is_fixed(key: Key) -> bool:
        """Strands can share a number that is certain and unchanged, and still be independent."""
        if key.sort == "hypothesis":
            return True
        if key.sort not in ("parameter", "profile") or key in changed:
            return False
        is_certain = not any(number.is_uncertain for entry in entries(key) for number in entry.numbers)
        return is_certain and all(map(is_fixed, needs(key)))

    neighbours = defaultdict(set)
    for key in keys:
        for used in needs(key):
            if key.sort != "hypothesis" and not is_fixed(used):
                neighbours[key].add(used)
                neighbours[used].add(key)
    strands, seen = [], set[Key]()
    for start in sorted(changed):
        if start not in seen:
            strand = reachable([start], neighbours.__getitem__)
            strands.append(strand)
            seen |= strand
    return strands
