"""How large a case may grow. A few lines can stand for huge tables, so the size of the text is no bound."""

from enum import Enum

from cascade.diagnostics.messages import already_reported, fault
from cascade.diagnostics.spans import Span

MOST_STATES = 10_000
MOST_COMBINATIONS = 2**18
# Shorter wording costs no more than the words that it is made from, which are limited already.
ORDINARY_WORDING = 250


class Resource(Enum):
    """The most that a case and its versions may use together, of what, and what to do past that."""

    CELLS = (2**23, "cells in its tables", "let fewer things depend on many others at once")
    TESTS = (
        10**10,
        "tests of a claim against a combination",
        "gather some of the conditions into an event of its own, and depend on that",
    )
    STAGES = (400_000, "stages, counted for each thing that a source speaks of", "give sources fewer stages")
    WORDING = (
        50_000_000,
        "characters to spell out its claims",
        "shorten its names, conditions or chains of hearsay",
    )
    LONG_DIGITS = (2_000_000, "digits in numbers of more than 100 digits", "use shorter numbers")
    TRIALS = (
        200_000,
        "steps to make sure that no 'rest' can go negative",
        "put fewer uncertain parameters in one row, or give counts",
    )

    def __init__(self, most: int, what: str, hint: str) -> None:
        self.most = most
        self.what = what
        self.hint = hint


class Budget:
    def __init__(self) -> None:
        self._left = {resource: resource.most for resource in Resource}

    def spend(self, resource: Resource, amount: int, span: Span) -> None:
        """To be called before the work is done. Only the first line past a limit draws a message."""
        before = self._left[resource]
        self._left[resource] = before - amount
        if before < 0:
            raise already_reported()
        if amount > before:
            message = f"this case is too large: it needs more than {resource.most:,} {resource.what}"
            raise fault(span, message, resource.hint)
