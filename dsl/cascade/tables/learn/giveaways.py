"""Columns that tell the truth too well to have been known before it."""

import re
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.learn.association import p_of_no_association
from cascade.tables.learn.cuts import SortedValues
from cascade.tables.learn.identifying import heading_words
from cascade.tables.learn.model import tally
from cascade.tables.learn.readings import Measured, Reading, Worded
from cascade.text.phrases import counted

# The share of every hypothesis's cases that one column must get right. A copy of the truth may have slips.
NEARLY_ALL = 0.95
# A value points one way if it has no more than this share of the cases of any other hypothesis.
HARDLY_ANY = 0.01
# It must then have this share of its own: less, if the heading speaks of what followed.
MUCH, SOME = 0.5, 0.1
# Few cases can part cleanly by chance.
LEVEL = 1e-4
PLACES = 2000

_AFTERMATH = re.compile(
    r"\b(?:treat|therap|management|surg|operat|outcome|discharge|complication|histolog|patholog|autops|final"
    r"|follow ?up|diagnos|icd|verdict|sentence)"
)


class Giveaway(NamedTuple):
    how: str  # follows the column's name
    is_left_out: bool  # else it may well be a very specific finding, and is only pointed out


def giveaway(reading: Reading, truth: Worded) -> Giveaway | None:
    hypotheses, filled = len(truth.words), int(reading.is_filled.sum())
    counts = _counts(reading, truth)
    if right := _right_in_nearly_all(counts):
        return Giveaway(f"alone gives '{truth.heading}' in {right:,} of {counted(filled, 'row')}", True)
    if right := _right_in_nearly_all(tally([truth.codes, reading.is_filled.astype(int)], [hypotheses, 2])):
        rows = counted(len(truth.codes), "row")
        return Giveaway(
            f"gives '{truth.heading}' in {right:,} of {rows}, just by being filled or blank", True
        )
    return _one_way(reading, truth, counts) if isinstance(reading, Worded) else None


def _counts(reading: Reading, truth: Worded) -> Array:
    hypotheses = len(truth.words)
    if isinstance(reading, Measured):
        values = SortedValues(reading, truth.codes, hypotheses)
        return values.counts([(), *values.thresholds(hypotheses - 1, PLACES)][-1])
    return tally([truth.codes, reading.codes], [hypotheses, len(reading.words)])


def _right_in_nearly_all(counts: Array) -> int:
    """The rows in which the state points to the truth, or 0 if that is not nearly all of each hypothesis."""
    totals = counts.sum(axis=1)
    if not totals.all() or p_of_no_association(counts[:, None]) > LEVEL:
        return 0
    pointed_to = (counts / totals[:, None]).argmax(axis=0)
    right = (counts * (pointed_to == np.arange(len(counts))[:, None])).sum(axis=1)
    return int(right.sum()) if (right >= NEARLY_ALL * totals).all() else 0


def _one_way(reading: Worded, truth: Worded, counts: Array) -> Giveaway | None:
    is_aftermath = bool(_AFTERMATH.search(heading_words(reading.heading)))
    totals = counts.sum(axis=1)
    for state in np.argsort(-counts.sum(axis=0), kind="stable").tolist():
        own = counts[:, state]
        *_, next_share, share = np.sort(rates := own / np.maximum(totals, 1))
        is_one_way = next_share <= HARDLY_ANY and share >= (SOME if is_aftermath else MUCH)
        if is_one_way and p_of_no_association(np.stack([own, totals - own], axis=1)[:, None]) < LEVEL:
            how = (
                f"is '{reading.words[state]}' in {counted(own.sum(), 'row')}, and "
                f"'{truth.heading}' is '{truth.words[rates.argmax()]}' in {own[rates.argmax()]:,} of them"
            )
            return Giveaway(how, is_aftermath)
    return None
