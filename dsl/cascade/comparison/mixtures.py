"""The ratios of the old case with only some of the differences made.

Each mixture is a case in its own right, assembled from the two cases' statements. Those that differ only in numbers
and in which evidence counts are columns of one case; any other difference costs a case for each of its values.
"""

from collections.abc import Sequence, Set
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from cascade.comparison.differences import Difference
from cascade.comparison.entries import SUPPORTING, WEIGHED, Entries, Entry, Key, needed
from cascade.comparison.independence import changed_strands
from cascade.comparison.ratios import Rivals, hypothesis_keys, side_keys
from cascade.comparison.twins import Twin, twins_for
from cascade.compile.build import assemble_case
from cascade.compile.contrast_cases import with_contrast_cases
from cascade.compile.numbers import Setting
from cascade.diagnostics.messages import CaseError
from cascade.engine.arithmetic import Array
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate
from cascade.inference.results import LN10, MOST_ERROR
from cascade.inference.variants import Variants
from cascade.model.case import Case
from cascade.model.declarations import Evidence, Proposition
from cascade.model.quantities import Number, uncertain_inputs_of
from cascade.model.roles import Identity, Role
from cascade.syntax.spelling import name_key
from cascade.syntax.tree import Statement

# Differences that are made together or not at all.
Part: TypeAlias = tuple[Difference, ...]
# For each difference that is not the same in all the columns, those in which it is made.
Varied: TypeAlias = dict[Difference, Array]


class InvalidMixtureError(Exception):
    """Carries which parts were made in it."""

    def __init__(self, made: Array) -> None:
        self.made = made


class Mixtures:
    """`differences` are those that can move a ratio."""

    def __init__(
        self, old: Entries, new: Entries, pairs: Sequence[Rivals], differences: Sequence[Difference]
    ) -> None:
        self._old, self._new, self._pairs = old, new, pairs
        self._cases = [next(iter(side.values())).case for side in (old, new)]
        self._contrasts = {pair.contrast for pair in pairs if pair.contrast}
        priors = [each.prior for case in self._cases for each in case.hypotheses if each.prior]
        # Priors reach a ratio only by weighing the sides of a contrast, or by sharing an uncertain number.
        self._has_priors = bool(self._contrasts) or any(
            each.parameter for each in uncertain_inputs_of(priors)
        )
        self._unknowns = {number for case in self._cases for number in CompiledCase.of(case).unknowns}
        self.uses_shortcuts = True
        self._weigh_only(old.keys() | new.keys(), differences)

    def _weigh_only(self, keys: Set[Key], differences: Sequence[Difference]) -> None:
        self._roots = {key for key in keys if key in self._contrasts or key.sort in WEIGHED}
        sides = self._old, self._new
        self._bearing = {
            key for side in sides for key in needed(side, filter(side.__contains__, self._roots))
        }
        self.differences = list(filter(self._can_matter, differences))
        self._known: dict[frozenset[Difference], Array | None] = {}

    @property
    def size(self) -> int:
        """About how many statements each has."""
        return len(self._bearing)

    @property
    def cells(self) -> int:
        """About what one more column costs. With nothing to integrate, that is little whatever the size."""
        entries = [side[key] for side in (self._old, self._new) for key in self._bearing if key in side]
        if not any(self._is_integrated(entry.numbers) for entry in entries):
            return 1
        whole = max(evaluate(CompiledCase.of(case)).cells for case in self._cases)
        return 1 + whole * self.size // max(len(self._old), len(self._new))

    def _is_integrated(self, numbers: Sequence[Number]) -> bool:
        return bool(self._unknowns) and not self._unknowns.isdisjoint(uncertain_inputs_of(numbers))

    def strands(self) -> "list[Mixtures]":
        """Empty unless the changes lie in strands whose ratios multiply, and those would save work."""
        changed: dict[Key, list[Difference]] = {}
        for difference in self.differences:
            changed.setdefault(difference.key, []).append(difference)
        has_weights = self._has_priors or any(case.priors == "model" for case in self._cases)
        if has_weights or any(key.sort == "hypothesis" for key in changed):
            return []
        strands = changed_strands(self._old, self._new, self._bearing, changed)
        if len(strands) == 1 and 2 * len(strands[0]) > self.size:
            return []
        hypotheses = {key for key in self._roots if key.sort == "hypothesis"}
        found = []
        for keys in strands:
            # A copy, so that a strand costs only its own size however many there are.
            strand = copy(self)
            strand._twins = self._twins
            strand._weigh_only(
                keys | hypotheses, [each for key in sorted(keys) for each in changed.get(key, ())]
            )
            found.append(strand)
        return found

    def _can_matter(self, difference: Difference) -> bool:
        """A declaration that only one case has is in every mixture that needs it, so it is no choice of its own."""
        sort = difference.entry.sort
        if difference.subject == "wording" or difference.key not in self._bearing:
            return False
        if difference.kind != "changed":
            return sort not in SUPPORTING
        return self._has_priors or sort != "hypothesis"

    @cached_property
    def _twins(self) -> dict[Difference, Twin]:
        found = twins_for(self.differences, self._old, self._new).items()
        return {each: twin for each, twin in found if self._unknowns.isdisjoint(each.entry.numbers)}

    def is_in_columns(self, part: Part) -> bool:
        return all(map(self._is_in_columns, part))

    def _is_in_columns(self, difference: Difference) -> bool:
        old, new = difference.old, difference.new
        if difference in self._twins:
            return self.uses_shortcuts
        if difference.subject == "input":
            # Both values of a number that is integrated would square the cost of every column.
            is_integrated = any(
                self._is_integrated(each.numbers) for pair in difference.inputs for each in pair
            )
            return self.uses_shortcuts and difference.settings is not None and not is_integrated
        items = [each.item for each in (old, new) if each and each.item]
        is_background = any(each.kind == "known" for each in items)
        # Hearsay and the statement that it relays cannot be in one case.
        is_hearsay = any(len(each.sources) > 1 for each in items)
        if difference.subject != "evidence" or is_background or is_hearsay:
            return False
        return not (old and new) or _is_another_answer(old, new)

    def ratios(self, parts: Sequence[Part], made: Array) -> Array:
        """`made` is (part, column); gives log10 as (pair, column). Raises InvalidMixtureError."""
        varies = made.any(axis=1) & ~made.all(axis=1)
        if not varies.any():
            if (alone := self.one(parts, made[:, 0])) is None:
                raise InvalidMixtureError(made[:, 0])
            return alone[:, None].repeat(made.shape[1], axis=1)
        varying = np.flatnonzero(varies).tolist()
        apart = [index for index in varying if not self.is_in_columns(parts[index])]
        if not apart:
            varied = {each: made[index] for index in varying for each in parts[index]}
            found = self._evaluated(_made(parts, made[:, 0] & ~varies), varied, made.shape[1])
            if found is not None:
                return found
        found = np.empty((len(self._pairs), made.shape[1]))
        # Where the columns cannot share a case, halving them finds the mixture or the difference at fault.
        patterns = np.unique(made[apart or varying[:1]], axis=1, return_inverse=True)[1].ravel()
        for pattern in range(patterns.max() + 1):
            found[:, patterns == pattern] = self.ratios(parts, made[:, patterns == pattern])
        return found

    def one(self, parts: Sequence[Part], made: Array) -> Array | None:
        """For each pair. None if that mixture is no valid case."""
        differences = _made(parts, made)
        if differences not in self._known:
            found = self._evaluated(differences, {}, 1)
            self._known[differences] = None if found is None else found[:, 0]
        return self._known[differences]

    def _evaluated(self, made: frozenset[Difference], varied: Varied, count: int) -> Array | None:
        """log10 as (pair, column). None unless the columns make one valid case."""
        entries = self._entries(made, varied)
        try:
            case, present = self._with_every_answer(self._case(entries, made, varied), varied)
            concessions, case = _concessions(case, varied), with_contrast_cases(case)
            found, outcomes = [], {}
            for first, other, contrast in self._pairs:
                keys = side_keys(entries, contrast) if contrast else hypothesis_keys(case)
                if first not in keys or other not in keys:
                    return None
                if contrast not in outcomes:
                    asked = case.contrast(entries[contrast].name) if contrast else case
                    variants = Variants(asked, count, concessions, present=present)
                    outcomes[contrast] = CompiledCase(asked).outcomes(variants)
                # Blended numbers are twice as many unknowns, which may be too many to integrate.
                if concessions and (outcomes[contrast].ratio_errors > MOST_ERROR).any():
                    self.uses_shortcuts = False
                    return None
                likelihoods = outcomes[contrast].likelihoods
                with np.errstate(invalid="ignore"):
                    found.append((likelihoods[keys.index(first)] - likelihoods[keys.index(other)]) / LN10)
        except (CaseError, _NoSuchStateError):
            return None
        return np.array(found)

    def _entries(self, made: frozenset[Difference], varied: Varied) -> Entries:
        chosen = {key: self._old.get(key) or self._new[key] for key in self._bearing}
        roots = {key for key in self._roots if key in self._old}
        for difference in (*made, *varied):
            key, new = difference.key, difference.new
            if difference.kind == "added":
                roots.add(key)
            elif difference in varied and difference in self._twins:
                chosen |= self._twins[difference].entries
                roots |= self._twins[difference].entries.keys()
            elif difference in made and new is None:
                roots.discard(key)
            elif difference.settings is not None and new:
                chosen[key] = replace(chosen[key], needs=chosen[key].needs | new.needs)
            elif difference in made and new:
                chosen[key] = new
        # A hypothesis is there only if it has been added, whatever refers to it.
        kept = (key for key in needed(chosen, roots) if key in roots or key.sort in SUPPORTING)
        return {key: chosen[key] for key in sorted(kept)}

    def _case(self, entries: Entries, made: frozenset[Difference], varied: Varied) -> Case:
        settings: dict[Identity, tuple[Setting, ...]] = {}
        for entry in entries.values():
            settings |= entry.settings
        for difference in (*made, *varied):
            for identity, setting in (difference.settings or {}).items():
                chain = settings.get(identity, ())
                settings[identity] = (*chain, setting._replace(is_optional=difference in varied))
        statements = list(map(self._statement, entries.values()))
        return assemble_case(statements, (*self._cases[0].files, *self._cases[1].files), settings)

    def _statement(self, entry: Entry) -> Statement:
        if entry.sort == "hypothesis" and not self._has_priors:
            return replace(entry.statement, details=[])
        return entry.statement

    def _with_every_answer(self, case: Case, varied: Varied) -> tuple[Case, dict[int, Array]]:
        """Also gives the columns in which each item counts, by its step."""
        step_of = {item.span: step for step, item in enumerate(case.evidence, 1)}
        evidence, present = list(case.evidence), dict[int, Array]()

        def step(entry: Entry) -> int:
            return step_of[entry.statement.head.span]

        for difference, columns in varied.items():
            old, new = difference.old, difference.new
            if twin := self._twins.get(difference):
                present |= {step(self._old[key]): ~columns for key in twin.old_items}
                present |= {step(entry): columns for entry in twin.entries.values() if entry.item}
            elif difference.subject == "evidence":
                present[step(old or difference.entry)] = ~columns if old else columns
                if old and new:
                    evidence.append(_answered(case, evidence[step(old) - 1], new))
                    present[len(evidence)] = columns
        return replace(case, evidence=tuple(evidence)), present


class _NoSuchStateError(Exception):
    """The new answer is not one that the mixture's source or event has."""


def _made(parts: Sequence[Part], made: Array) -> frozenset[Difference]:
    return frozenset(each for part, is_made in zip(parts, made, strict=True) if is_made for each in part)


def _concessions(case: Case, varied: Varied) -> dict[Number, Array]:
    """The switch of each number that is blended: 0 in the columns that have its old value, and 1 in the others."""
    found = {}
    for difference, columns in varied.items():
        for identity in difference.settings or ():
            if switch := case.identified.get(Identity(Role.CONCESSION, within=identity)):
                found[switch] = columns.astype(float)
    return found


def _is_another_answer(old: Entry, new: Entry) -> bool:
    """To the very same question. A measured value is not, since which band it is in can change too."""
    assert old.item and new.item
    before, after = old.case.variables[old.item.variables[0]], new.case.variables[new.item.variables[0]]
    return before.name == after.name and not (old.assertion.value or new.assertion.value)


def _answered(case: Case, item: Evidence, new: Entry) -> Evidence:
    assert new.item and new.item.proposition
    variable, state, holds = new.item.proposition
    answer = name_key(new.case.variables[variable].states[state])
    states = [name_key(each) for each in case.variables[item.variables[0]].states]
    if answer not in states:
        raise _NoSuchStateError
    return item._replace(proposition=Proposition(item.variables[0], states.index(answer), holds))
