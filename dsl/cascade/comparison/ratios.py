"""Which ratios two cases have in common. Two that weigh different propositions are never set side by side."""

import math
from collections.abc import Hashable, Iterator
from typing import Any, NamedTuple

from cascade.comparison.entries import Entries, Key
from cascade.comparison.meaning import condition_key
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import Pair, Ratio
from cascade.model.case import Case
from cascade.syntax import tree
from cascade.syntax.spelling import typed_key


class Rivals(NamedTuple):
    """Two hypotheses, or the two sides of a `contrast`, by keys that are the same in any case that has them."""

    first: str
    other: str
    contrast: Key | None = None

    @property
    def in_either_order(self) -> Hashable:
        return frozenset((self.first, self.other)), self.contrast


class Weighing(NamedTuple):
    """One ratio of one case. `case` has the two as hypotheses, at the positions `first` and `other`."""

    pair: Rivals
    case: Case
    first: int
    other: int
    ratio: Ratio
    is_as_reported: bool = True  # the case's own report gives it, and this way up

    @property
    def log10(self) -> float:
        return math.nan if self.ratio.log10 is None else self.ratio.log10

    def to_dict(self) -> dict[str, Any]:
        names = {"for": self.case.hypotheses[self.first].name, "contrast": self.case.contrast_name or None}
        return names | self.ratio.to_dict()


class LikeRatios(NamedTuple):
    """`old` and `new` go in step, in the new case's order and direction."""

    old: tuple[Weighing, ...]
    new: tuple[Weighing, ...]
    only_old: tuple[Weighing, ...]
    only_new: tuple[Weighing, ...]

    @property
    def have_moved(self) -> bool:
        """By more than rounding and integration could explain."""
        pairs = zip(self.old, self.new, strict=True)
        return any(
            abs(new.log10 - old.log10) > 1e-9 + old.ratio.error + new.ratio.error for old, new in pairs
        )


def hypothesis_keys(case: Case) -> list[str]:
    return [typed_key(claim) for claim in case.variables[case.compared].claims]


def side_keys(entries: Entries, contrast: Key) -> list[str]:
    head = entries[contrast].statement.head.content
    assert isinstance(head, tree.Contrast)
    return [condition_key(side) for side in head.sides]


def like_ratios(old: Evaluation, old_entries: Entries, new: Evaluation, new_entries: Entries) -> LikeRatios:
    of_old, of_new = list(_reported(old, old_entries)), list(_reported(new, new_entries))
    both = [(found, each) for each in of_new if (found := _weighing(old, old_entries, each.pair))]
    if not any(each.pair.contrast is None for _, each in both):
        # The new case leads with a hypothesis that the old one lacks, but may still weigh the old pairs.
        own = [each for each in of_old if each.pair.contrast is None]
        both = [(each, found) for each in own if (found := _weighing(new, new_entries, each.pair))] + both
    compared = {each.pair.in_either_order for _, each in both}
    return LikeRatios(
        old=tuple(each for each, _ in both),
        new=tuple(each for _, each in both),
        only_old=tuple(each for each in of_old if each.pair.in_either_order not in compared),
        only_new=tuple(each for each in of_new if each.pair.in_either_order not in compared),
    )


def _reported(evaluation: Evaluation, entries: Entries) -> Iterator[Weighing]:
    keys = hypothesis_keys(evaluation.case)
    for other, ratio in enumerate(evaluation.ratios, 1):
        yield Weighing(Rivals(keys[0], keys[other]), evaluation.case, 0, other, ratio)
    contrasts = {entry.name: key for key, entry in entries.items() if entry.sort == "contrast"}
    for each in evaluation.contrasts:
        key = contrasts[each.case.contrast_name]
        one, another = side_keys(entries, key)
        yield Weighing(Rivals(one, another, key), each.case, 0, 1, each.ratios[0])


def _weighing(evaluation: Evaluation, entries: Entries, pair: Rivals) -> Weighing | None:
    if pair.contrast is None:
        keys = hypothesis_keys(evaluation.case)
    elif pair.contrast in entries:
        keys, name = side_keys(entries, pair.contrast), entries[pair.contrast].name
        evaluation = next(each for each in evaluation.contrasts if each.case.contrast_name == name)
    else:
        return None
    if pair.first not in keys or pair.other not in keys:
        return None
    first, other = keys.index(pair.first), keys.index(pair.other)
    ratio = evaluation.final.between(Pair(first, other))._replace(against=evaluation.hypotheses[other])
    return Weighing(pair, evaluation.case, first, other, ratio, is_as_reported=first == 0)
