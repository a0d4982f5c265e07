"""Chooses the columns, their bands and their dependence, by leave-one-out cross-validation.

Forward selection, then a second look at each column. A score is the log probability that the model gives each row's
truth when that row is taken out of the counts, summed over the rows.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.io.cells import BLANK
from cascade.tables.learn.association import p_of_no_association
from cascade.tables.learn.codings import Coding
from cascade.tables.learn.model import HALF, Link, shares, tally

# A column that is tied to the truth at this level stays unless it costs the score more than the margin.
# On small tables, asking a gain of every column loses weak findings that are real.
LEVEL, MARGIN = 0.2, 1.0
GAIN_WITHOUT_A_TIE = 2.0
# With more cases of each hypothesis than this, a real tie shows at a stricter level.
FEW_CASES = 50
# A parent multiplies the counts to be estimated, and is the best of many.
PRICE_OF_A_PARENT = 3.0
# Where a chosen column explains this share of another's log-likelihood, that one cannot count as independent.
CLOSELY_RELATED = 0.3
MOST_PARENTS_TRIED = 4
MOST_COLUMNS = 40


class _Candidate(NamedTuple):
    link: Link
    likelihoods: Array  # by hypothesis and row, each row left out of its own counts
    fit: float  # the sum of their logarithms under the true hypothesis
    price: float


class _Stack(NamedTuple):
    """The codings that have one number of states, to be counted in one pass."""

    codings: list[Coding]
    size: int
    states: Array  # by coding and row


class Choice(NamedTuple):
    """Columns are given by their positions in the table."""

    links: list[Link]
    informative: set[int]  # tied to the truth when taken alone
    relatives: dict[int, Coding]  # the chosen column that tells most about each other one, given the truth


def search(
    codings: Sequence[Sequence[Coding]],
    background: Sequence[Coding],
    kept: set[int],
    rows: Array,
    truth: Array,
) -> Choice:
    """`codings` are by column. Those at the positions `kept` are chosen whatever they add."""
    state = _Search(codings, background, kept, rows, truth)
    state.add_while_it_helps()
    for position in list(state.chosen):
        state.reconsider(position)
    state.add_while_it_helps()
    return Choice([each.link for each in state.chosen.values()], state.informative, state.relatives())


class _Search:
    def __init__(
        self,
        codings: Sequence[Sequence[Coding]],
        background: Sequence[Coding],
        kept: set[int],
        rows: Array,
        truth: Array,
    ) -> None:
        self._truth, self._hypotheses, self._kept = truth, int(truth.max()) + 1, kept
        self._own = (truth, np.arange(len(rows)))
        self._codings = {own[0].reading.position: own for own in codings if own}
        everything = [*background, *(coding for own in codings for coding in own)]
        self._states = {coding: coding.counted(rows) for coding in everything}
        self._sizes = {coding: len(coding.states) for coding in everything}
        self._background = background
        self._level = LEVEL * min(1, FEW_CASES / np.bincount(truth).min())
        self._weights = self._priors()
        self.chosen: dict[int, _Candidate] = {}
        self.informative: set[int] = set()
        self._candidates: dict[Link, _Candidate] = {}
        self._gains: dict[Coding, dict[Coding, float]] = {}
        alike = defaultdict(list)
        for coding in chain.from_iterable(codings):
            alike[self._sizes[coding]].append(coding)
        self._stacks = [
            _Stack(own, size, np.array([self._states[each] for each in own], dtype=np.int16))
            for size, own in alike.items()
        ]

    def _priors(self) -> Array:
        is_own = self._truth == np.arange(self._hypotheses)[:, None]
        counts = is_own.sum(axis=1, keepdims=True) - is_own
        if self._background:
            states = [self._states[each] for each in self._background]
            table = tally(
                [self._truth, *states], [self._hypotheses, *map(self._sizes.__getitem__, self._background)]
            )
            alike = np.stack([own[tuple(states)] for own in table])
            counts = np.where(np.min(states, axis=0) == BLANK, counts, alike - is_own)
        return shares(counts.T).T

    def add_while_it_helps(self) -> None:
        while waiting := [position for position in self._codings if position not in self.chosen]:
            gain, best = self._best(waiting)
            if gain <= 0 or len(self.chosen) >= MOST_COLUMNS:
                if not (owed := [position for position in waiting if position in self._kept]):
                    return
                best = self._best(owed)[1]
            self._take(best)

    def reconsider(self, position: int) -> None:
        """What was best early on may not be, beside the columns that came later."""
        present = self.chosen[position]
        if any(each.link.parent is present.link.coding for each in self.chosen.values()):
            return
        del self.chosen[position]
        self._reweigh(1 / present.likelihoods)
        gain, best = self._best([position])
        if gain > 0 or position in self._kept:
            self._take(best)

    def relatives(self) -> dict[int, Coding]:
        return {
            position: ranked[0][1]
            for position, own in self._codings.items()
            if position not in self.chosen and (ranked := self._parents_of(own[0]))
            if ranked[0][0] > PRICE_OF_A_PARENT
        }

    def _take(self, candidate: _Candidate) -> None:
        self.chosen[candidate.link.coding.reading.position] = candidate
        self._reweigh(candidate.likelihoods)

    def _reweigh(self, likelihoods: Array) -> None:
        self._weights = self._weights * likelihoods
        self._weights /= self._weights.sum(axis=0)

    def _best(self, positions: Sequence[int]) -> tuple[float, _Candidate]:
        links = [link for at in positions for coding in self._codings[at] for link in self._links(coding)]
        candidates, weights = list(map(self._candidate, links)), self._weights.astype(np.float32)
        gains = [
            each.fit - each.price - np.log((each.likelihoods * weights).sum(axis=0)).sum(dtype=float)
            for each in candidates
        ]
        # Rounded, so that of two columns that are copies the first is taken on every machine.
        best = int(np.round(gains, 2).argmax())
        return gains[best], candidates[best]

    def _links(self, coding: Coding) -> list[Link]:
        ranked = self._parents_of(coding)
        links = [Link(coding, parent) for _, parent in ranked[:MOST_PARENTS_TRIED]]
        alone = self._candidate(Link(coding))
        return links if ranked and ranked[0][0] > -CLOSELY_RELATED * alone.fit else [alone.link, *links]

    def _parents_of(self, coding: Coding) -> list[tuple[float, Coding]]:
        """The chosen columns that help to predict this one, with how much; the best first."""
        found = []
        for parent in (*self._background, *(each.link.coding for each in self.chosen.values())):
            if parent not in self._gains:
                self._gains[parent] = self._gains_from(parent)
            if (gain := self._gains[parent][coding]) > 0:
                found.append((gain, parent))
        return sorted(found, key=lambda each: -each[0])

    def _gains_from(self, parent: Coding) -> dict[Coding, float]:
        """How much better every coding is predicted from the truth and this one, than from the truth alone."""
        gains: dict[Coding, float] = {}
        for codings, size, states in self._stacks:
            which = np.arange(len(codings))[:, None]
            counts = tally(
                [self._truth, self._states[parent], which, states],
                [self._hypotheses, self._sizes[parent], len(codings), size],
            )
            found = _left_out_fits(counts) - _left_out_fits(counts.sum(axis=1, keepdims=True))
            gains.update(zip(codings, found.round(6).tolist(), strict=True))
        return gains

    def _counts(self, link: Link) -> Array:
        codings = [link.parent, link.coding] if link.parent else [link.coding]
        counts = tally(
            [self._truth, *(self._states[each] for each in codings)],
            [self._hypotheses, *(self._sizes[each] for each in codings)],
        )
        return counts if link.parent else counts[:, None]

    def _candidate(self, link: Link) -> _Candidate:
        if link not in self._candidates:
            counts = self._counts(link)
            likelihoods = self._left_out_likelihoods(link, counts)
            is_tied = p_of_no_association(counts) < self._level
            if is_tied and not link.parent:
                self.informative.add(link.coding.reading.position)
            price = (
                link.coding.price
                + (-MARGIN if is_tied else GAIN_WITHOUT_A_TIE)
                + (PRICE_OF_A_PARENT if link.parent else 0)
            )
            fit = float(np.log(likelihoods[self._own]).sum(dtype=float))
            self._candidates[link] = _Candidate(link, likelihoods, fit, price)
        return self._candidates[link]

    def _left_out_likelihoods(self, link: Link, counts: Array) -> Array:
        """Where the parent is blank, the column's counts alone stand in for the sum over the parent's states."""
        states = self._states[link.coding]
        above = self._states[link.parent] if link.parent else np.zeros_like(states)
        likelihoods = shares(counts)[:, above, states]
        likelihoods[self._own] = _left_out_shares(counts)[self._truth, above, states]
        likelihoods[:, states == BLANK] = 1
        if link.parent:
            likelihoods = np.where(
                above == BLANK, self._candidate(Link(link.coding)).likelihoods, likelihoods
            )
        return np.ascontiguousarray(likelihoods, dtype=np.float32)


def _left_out_shares(counts: Array) -> Array:
    """Of each cell, with one of its own cases taken out."""
    totals = np.maximum(counts.sum(axis=-1, keepdims=True) - 1, 0) + HALF * counts.shape[-1]
    found: Array = (np.maximum(counts - 1, 0) + HALF) / totals
    return found


def _left_out_fits(counts: Array) -> Array:
    """For each coding: the logarithm of that share, summed over the cases.

    `counts` are by hypothesis, state of the parent, coding and own state.
    """
    totals = counts.sum(axis=-1)
    others = np.maximum(totals, 1) + (HALF * counts.shape[-1] - 1)
    alike = np.maximum(counts - HALF, HALF)
    fits: Array = ((counts * np.log(alike)).sum(axis=-1) - totals * np.log(others)).sum(axis=(0, 1))
    return fits
