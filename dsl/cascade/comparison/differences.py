"""Two cases' entries -> each thing that was added, removed or changed."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from cascade.comparison.entries import Entries, Entry, Key
from cascade.comparison.inputs import SHARES, Input, place
from cascade.compile.numbers import Setting
from cascade.model.quantities import Number
from cascade.model.roles import Identity, Role
from cascade.syntax import tree

Kind = Literal["added", "removed", "changed"]
Subject = Literal["evidence", "input", "structure", "wording"]

_MEASUREMENTS = (Role.MEASURED, Role.MEASURED_X, Role.MEASURED_Y, Role.MEASURED_ABOVE, Role.MEASURED_BELOW)
_NOUNS = {"measurement": "unmeasured finding", "ask": "question", "judged": "judgment by"}


@dataclass(frozen=True, eq=False)
class Difference:
    """Of an input, it has the `slots` that differ. Of wording, it has those whose bases do, and any former name."""

    subject: Subject
    old: Entry | None
    new: Entry | None
    slots: tuple[Hashable, ...] = ()
    former_name: str = ""

    @property
    def entry(self) -> Entry:
        entry = self.new or self.old
        assert entry
        return entry

    @property
    def key(self) -> Key:
        return self.entry.key

    @property
    def kind(self) -> Kind:
        if self.old and self.new:
            return "changed"
        return "added" if self.new else "removed"

    @property
    def inputs(self) -> list[tuple[Input, Input]]:
        old, new = self.old, self.new
        return [(old.inputs[slot], new.inputs[slot]) for slot in self.slots] if old and new else []

    @cached_property
    def label(self) -> str:
        """In the names of the file, as the audit gives them."""
        entry = self.entry
        if self.subject == "input":
            return ", ".join(_input_label(new) for _, new in self.inputs)
        noun = "" if entry.sort in ("evidence", "finding") else _NOUNS.get(entry.sort, entry.sort)
        if entry.item and entry.item.kind == "known":
            noun = "known"
        label = f"{noun} {entry.name}".strip()
        return f"wording of {label}" if self.subject == "wording" else label

    @cached_property
    def settings(self) -> Mapping[Identity, Setting] | None:
        """What gives the old statement these new numbers. None where the whole statement has to be replaced."""
        if not (self.subject == "input" and self.old and self.new):
            return None
        settings: dict[Identity, Setting] = {}
        for old, new in self.inputs:
            if (found := _settings(self.old, old, self.new, new)) is None:
                return None
            settings |= found
        return settings


def _input_label(each: Input) -> str:
    identity = each.numbers[0].identity
    if identity.role in SHARES:
        return f"probabilities of {identity.owner}{identity.condition.suffix}"
    return identity.label


def differences_between(old: Entries, new: Entries, former_names: Mapping[str, str]) -> list[Difference]:
    """In the order of their keys and labels. `former_names` are by the key of the present name."""
    found = []
    for key in sorted(old.keys() | new.keys()):
        before, after = old.get(key), new.get(key)
        if before and after:
            former_name = former_names.get(key.name, "") if _is_declared(after) else ""
            found += sorted(_within(before, after, former_name), key=lambda each: each.label.casefold())
        else:
            found.append(Difference(_subject(key), before, after))
    return found


def _is_declared(entry: Entry) -> bool:
    return isinstance(entry.statement.head.content, tree.Declaration)


def _subject(key: Key) -> Subject:
    if key.sort in ("evidence", "finding"):
        return "evidence"
    return "wording" if key.sort == "case" else "structure"


def _within(old: Entry, new: Entry, former_name: str) -> Iterator[Difference]:
    shared = [slot for slot in new.inputs if slot in old.inputs]
    moved = [slot for slot in shared if old.inputs[slot].value != new.inputs[slot].value]
    if old.structure != new.structure:
        yield Difference("evidence" if new.sort == "evidence" else "structure", old, new)
    else:
        each_alone = [Difference("input", old, new, (slot,)) for slot in moved]
        if all(each.settings is not None for each in each_alone):
            yield from each_alone
        else:
            yield Difference("input", old, new, tuple(moved))
    rebased = [
        slot for slot in shared if slot not in moved and old.inputs[slot].bases != new.inputs[slot].bases
    ]
    if rebased or former_name or old.wording != new.wording:
        yield Difference("wording", old, new, tuple(rebased), former_name)


def _settings(old: Entry, before: Input, new: Entry, after: Input) -> dict[Identity, Setting] | None:
    """Counts have no expressions to set, and the entries of a row move each other when only some are set."""
    is_row = before.role in (*SHARES, Role.PRIOR)
    is_entangled = any(is_row or identity.within for identity in (*old.settings, *new.settings))
    if is_entangled or before.counts or after.counts or len(before.numbers) != len(after.numbers):
        return None
    settings = {}
    for own, theirs in zip(before.numbers, after.numbers, strict=True):
        was, now = _written(old, own), _written(new, theirs)
        if is_row and own.identity.claim != theirs.identity.claim:
            return None
        if isinstance(was, tree.Rest) and isinstance(now, tree.Rest):
            continue
        if not (isinstance(was, tree.Expression) and isinstance(now, tree.Expression)):
            return None
        # Beside `of`, 1,200 is a count. On its own it could not be read.
        if own.role is Role.TRIALS or (own.role in _MEASUREMENTS and own in old.case.powers):
            return None
        settings[own.identity] = Setting(now, theirs.basis)
    return settings


def _written(entry: Entry, number: Number) -> object:
    if number.identity in entry.settings:
        return entry.settings[number.identity][-1].value
    waiting: list[object] = [line.content for line in (entry.statement.head, *entry.statement.details)]
    while waiting:
        node = waiting.pop()
        if isinstance(node, tree.Share):
            if place(node.span) == place(number.span) and node.span.end == number.span.end:
                return node
        elif isinstance(node, tuple):
            waiting += node
    return None
