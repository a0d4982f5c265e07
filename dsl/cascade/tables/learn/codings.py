"""The ways to give a column the states of an event: bands for measurements, and a list for words."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.batch.banded_values import band_or_blank
from cascade.tables.batch.entries import ANY_OTHER
from cascade.tables.io.cells import BLANK, loose_key
from cascade.tables.learn.association import log_evidence
from cascade.tables.learn.cuts import Cuts, SortedValues
from cascade.tables.learn.identifying import LONGEST_WORD
from cascade.tables.learn.readings import Measured, Reading, Worded

# A rarer word tells next to nothing, and may be a slip or single out a person.
FEWEST_OF_A_WORD = 3
MOST_WORDS_LISTED = 30
# The more ways the search may try, the more it fits chance.
MOST_BANDINGS = 3


def numeral(cut: float) -> str:
    return format(Decimal(repr(cut + 0.0)).normalize(), "f" if 1e-9 < abs(cut) < 1e15 or not cut else "e")


@dataclass(frozen=True, eq=False)
class Banding:
    reading: Measured
    cuts: Cuts
    price: float = 0

    @property
    def states(self) -> list[str]:
        ends = list(map(numeral, self.cuts))
        return [f"<{ends[0]}", *(f"{low} to <{high}" for low, high in pairwise(ends)), f"{ends[-1]}+"]

    def counted(self, rows: Array) -> Array:
        """The state of each row, or BLANK."""
        values, sides = self.reading.values[rows], self.reading.sides[rows]
        bands = band_or_blank(np.searchsorted(self.cuts, values, "right"), sides, len(self.cuts))
        return np.where(np.isnan(values), BLANK, bands)

    observed = counted


@dataclass(frozen=True, eq=False)
class WordList:
    reading: Worded
    listed: tuple[int, ...]
    price: float = 0

    @property
    def states(self) -> list[str]:
        return [*(self.reading.words[code] for code in self.listed), ANY_OTHER]

    def counted(self, rows: Array) -> Array:
        return self._states(rows, unlisted=len(self.listed))

    def observed(self, rows: Array) -> Array:
        """As `batch` reads a new row: a word that is not listed is no evidence."""
        return self._states(rows, unlisted=BLANK)

    def _states(self, rows: Array, unlisted: int) -> Array:
        states = np.full(len(self.reading.words) + 1, unlisted)
        states[list(self.listed)], states[BLANK] = range(len(self.listed)), BLANK
        return states.take(self.reading.codes[rows])


Coding: TypeAlias = Banding | WordList


def codings_of(reading: Reading, rows: Array, truth: Array, own_cuts: Cuts = ()) -> list[Coding]:
    """The best first, by the `truth` of these `rows` alone. There is none if they all look alike."""
    if isinstance(reading, Worded):
        return _listings(reading, rows)
    shares = np.bincount(truth)
    ordered = SortedValues(reading.only(rows), truth, len(shares))
    if own_cuts:
        return [Banding(reading, ordered.readable(own_cuts))]
    bandings = [Banding(reading, cuts, price) for cuts, price in ordered.choices().items()]
    bandings.sort(
        key=lambda each: round(each.price - log_evidence(ordered.counts(each.cuts), shares).sum(), 9)
    )
    return [*bandings[:MOST_BANDINGS]]


def _listings(reading: Worded, rows: Array) -> list[Coding]:
    codes = reading.codes[rows]
    counts = np.bincount(codes[codes != BLANK], minlength=len(reading.words))
    listed = [
        code
        for code in np.argsort(-counts, kind="stable")[:MOST_WORDS_LISTED].tolist()
        if counts[code] >= FEWEST_OF_A_WORD and len(reading.words[code]) <= LONGEST_WORD
        if loose_key(reading.words[code]) != loose_key(ANY_OTHER)
    ]
    return [WordList(reading, tuple(sorted(listed)))] if len(listed) > 1 else []
