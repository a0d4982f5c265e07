"""What a compiled case keeps between questions. It saves time, and never changes an answer."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")

# An audit uses about twenty things at once. A program may go on to ask about any number of others.
MOST_KEPT = 128


class Kept:
    """The least recently used goes first."""

    def __init__(self) -> None:
        self._things: dict[Hashable, Any] = {}

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        thing: T | None = self._things.pop(key, None)
        if thing is None:
            thing = make()
        self._things[key] = thing
        if len(self._things) > MOST_KEPT:
            # From a copy of the keys, since threads may share a case.
            for oldest in list(self._things)[:-MOST_KEPT]:
                self._things.pop(oldest, None)
        return thing
