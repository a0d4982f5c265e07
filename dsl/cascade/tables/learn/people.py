"""Which rows are one person's. A model that has seen one of a patient's visits is not tested by another."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from cascade.engine.arithmetic import Array
from cascade.tables.io.cells import BLANKS, as_text
from cascade.tables.learn.identifying import FEWEST_PEOPLE
from cascade.tables.learn.past_cases import PastCases
from cascade.tables.learn.readings import Reading, Worded
from cascade.text.phrases import counted

FOLDS = 5
# A group with more of the rows than this leaves too few to learn from while it is held out.
LARGEST_SHARE = 1 / 3
# A row is rare if chance would give it fewer twins than this.
RARE = 0.2
# The multiplier of Fibonacci hashing, 2⁶⁴ over the golden ratio.
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def stated_people(cases: PastCases, position: int, rows: Array) -> Array:
    people = _labels(cases, position, rows)
    if _has_repeats(people):
        _say_held_together(cases, position)
    return people


def found_people(cases: PastCases, positions: Sequence[int], rows: Array, truth: Array) -> Array:
    """Rows that share a value in any of these columns. Those with the most values are likeliest to be of persons."""
    people = np.arange(len(rows))
    columns = {position: _without_fillers(_labels(cases, position, rows)) for position in positions}
    for position, labels in sorted(columns.items(), key=lambda each: -each[1].max()):
        joined = _joined(people, labels)
        if joined.max() == people.max():
            continue
        if _can_be_held_out(joined, truth):
            people = joined
            _say_held_together(cases, position)
        elif not _has_repeats(people):
            cases.warn(
                f"rows share values of '{cases.heading(position)}', but too few differ to hold them out together",
                "if those rows are one person's, the figures are too good: the table needs more people",
                position,
            )
    return people


def with_copies(cases: PastCases, people: Array, readings: Sequence[Reading], truth: Worded) -> Array:
    joined = _joined(people, _copies([truth, *readings]))
    if joined.max() == people.max() or not _can_be_held_out(joined, truth.codes):
        return people
    cases.note(
        f"Found {counted(int(people.max() - joined.max()), 'row')} with the same findings as another. "
        "In case they are copies, they are held out together. Each is counted, so remove any that is one."
    )
    return joined


def _say_held_together(cases: PastCases, position: int) -> None:
    cases.note(f"Rows with the same '{cases.heading(position)}' are held out together.")


def _has_repeats(labels: Array) -> bool:
    return bool(labels.max() + 1 < len(labels))


def _labels(cases: PastCases, position: int, rows: Array) -> Array:
    cells = as_text(cases.column(position).cells).gather(rows).fill_null("")
    cells = cells.str.replace_all(r"\s+", " ").str.strip_chars().str.to_lowercase()
    return _apart(cells.rank("dense").to_numpy().astype(int), cells.is_in(BLANKS).to_numpy())


def _apart(labels: Array, is_alone: Array) -> Array:
    """Numbered from 0, with a label of its own for each row that is alone."""
    return np.unique(np.where(is_alone, -1 - np.arange(len(labels)), labels), return_inverse=True)[1]


def _without_fillers(labels: Array) -> Array:
    """Among many values, one that fills much of the column is a word such as 'unknown'."""
    sizes = np.bincount(labels)
    is_filler = (sizes > LARGEST_SHARE * len(labels)) & (len(sizes) >= FEWEST_PEOPLE)
    return _apart(labels, is_filler[labels])


def _joined(first: Array, second: Array) -> Array:
    if not _has_repeats(second):
        return first
    if not _has_repeats(first):
        return second
    count = len(first)
    links = sparse.coo_array((np.ones(count), (first, count + second)), shape=(2 * count, 2 * count))
    return np.unique(connected_components(links, directed=False)[1][first], return_inverse=True)[1]


def _can_be_held_out(people: Array, truth: Array) -> bool:
    sizes = np.bincount(people)
    is_shared = all(np.ptp(people[truth == each]) > 0 for each in range(truth.max() + 1))
    return bool(is_shared and len(sizes) >= FOLDS and sizes.max() <= LARGEST_SHARE * len(people))


def _copies(readings: Sequence[Reading]) -> Array:
    """Under a few yes/no columns, strangers are bound to be alike, and holding them out together would be unfair."""
    count = len(readings[0].is_filled)
    digests, twins_by_chance = np.zeros(count, dtype=np.uint64), np.full(count, float(count))
    for reading in readings:
        _, states, sizes = np.unique(reading.cells, return_inverse=True, return_counts=True)
        digests = digests * _MIXER + states.astype(np.uint64)
        twins_by_chance *= np.where(reading.is_filled, sizes[states] / count, 1)
    _, patterns, sizes = np.unique(digests, return_inverse=True, return_counts=True)
    is_rare = twins_by_chance < RARE
    is_suspect = is_rare & (sizes[patterns] > 1)
    are_too_many = is_suspect.sum() > 10 + 3 * twins_by_chance[is_rare].sum()
    return _apart(patterns, ~(is_suspect & (are_too_many | (twins_by_chance * count < RARE))))
