"""A source or a finding in both its forms at once, so that choosing between them is only choosing evidence."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cascade.comparison.differences import Difference
from cascade.comparison.entries import Entries, Entry, Key
from cascade.syntax import tree
from cascade.syntax.tree import Name

# No name in a file can have a space in it.
_SUFFIX = " as changed"


class Twin(NamedTuple):
    """`entries` are the new form under another name. Its items of evidence take the place of the `old_items`."""

    entries: Entries
    old_items: tuple[Key, ...]


def twins_for(differences: Sequence[Difference], old: Entries, new: Entries) -> dict[Difference, Twin]:
    """For each source that nothing rests on but its own unchanged reports, and for each finding."""
    users = defaultdict(set)
    for user in (*old.values(), *new.values()):
        for used in user.needs:
            users[used].add(user.key)
    changed, twins = {each.key for each in differences}, {}
    for difference in differences:
        entry, key = difference.new, difference.key
        if not (difference.old and entry) or difference.settings is not None or entry.settings:
            continue
        if entry.sort == "finding":
            twins[difference] = Twin({_twin_key(key): _renamed(entry, entry)}, (key,))
        elif entry.sort == "source":
            items = tuple(sorted(each for each in users[key] if each.sort != "ask"))
            if all(each not in changed and _is_its_own_report(new[each]) for each in items):
                entries = {_twin_key(each): _renamed(new[each], entry) for each in (key, *items)}
                twins[difference] = Twin(entries, items)
    return twins


def _is_its_own_report(entry: Entry) -> bool:
    return bool(entry.item and entry.item.kind != "known" and len(entry.item.sources) == 1)


def _twin_key(key: Key) -> Key:
    return Key(key.sort, key.name + _SUFFIX)


def _twin_name(name: Name) -> Name:
    return Name(name.text + _SUFFIX, name.key + _SUFFIX, name.span)


def _renamed(entry: Entry, owner: Entry) -> Entry:
    head = entry.statement.head
    content: tree.Head
    if entry is owner:
        content = entry.statement.declaration._replace(name=_twin_name(entry.statement.declaration.name))
    else:
        claim = entry.assertion.claim
        speakers = tuple(map(_twin_name, claim.speakers))
        subject = claim.subject if speakers else _twin_name(claim.subject)
        content = entry.assertion._replace(claim=claim._replace(speakers=speakers, subject=subject))
    return replace(
        entry,
        key=_twin_key(entry.key),
        statement=replace(entry.statement, head=head._replace(content=content)),
        needs=frozenset(_twin_key(each) if each == owner.key else each for each in entry.needs),
    )
