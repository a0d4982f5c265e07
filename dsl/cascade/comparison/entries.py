"""A case -> its entries: each statement that counts, with what it means set apart from how it is worded."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, TypeAlias

from cascade.comparison.inputs import Input, KeyedRow, certainty_in, inputs_of, place, rows_of
from cascade.comparison.meaning import condition_key
from cascade.compile.numbers import Setting, Settings
from cascade.compile.settings import parsed_setting, plain_value, settable_number
from cascade.disclosure.references import references
from cascade.model.case import Case
from cascade.model.declarations import Clauses, Event, Evidence
from cascade.model.quantities import Number
from cascade.model.roles import Identity, Role
from cascade.syntax import tree
from cascade.syntax.spelling import name_key, typed_key
from cascade.syntax.tree import Line, Statement

# These count only where something refers to them.
SUPPORTING = ("parameter", "profile", "source", "event")
# Every ratio rests on these, and on all that they refer to.
WEIGHED = ("evidence", "finding", "hypothesis", "compare")


class Key(NamedTuple):
    """Keys give the entries an order that no file's layout can change."""

    sort: str  # its keyword, or "evidence" or "measurement"
    name: str = ""


@dataclass(frozen=True, eq=False)
class Entry:
    """Two entries with one key mean the same if their `structure` and the values of their `inputs` are equal."""

    key: Key
    name: str
    case: Case
    statement: Statement
    settings: Settings  # from a version or from outside, of its own numbers
    structure: Mapping[str, Hashable]
    rows: tuple[KeyedRow, ...]
    inputs: Mapping[Hashable, Input]
    wording: Mapping[str, tuple[str, ...]]
    needs: frozenset[Key]
    item: Evidence | None

    @property
    def sort(self) -> str:
        return self.key.sort

    @property
    def numbers(self) -> list[Number]:
        return [number for each in self.inputs.values() for number in each.numbers]

    @property
    def assertion(self) -> tree.Assertion:
        assert isinstance(self.statement.head.content, tree.Assertion)
        return self.statement.head.content


Entries: TypeAlias = Mapping[Key, Entry]


def reachable(roots: Iterable[Key], neighbours: Callable[[Key], Iterable[Key]]) -> set[Key]:
    found = set(roots)
    waiting = list(found)
    while waiting:
        fresh = set(neighbours(waiting.pop())) - found
        found |= fresh
        waiting += fresh
    return found


def needed(entries: Entries, roots: Iterable[Key]) -> set[Key]:
    """The roots, and all that they refer to."""
    return reachable(roots, lambda key: entries[key].needs)


def entries_of(case: Case, statements: Sequence[Statement], restated: Collection[str]) -> Entries:
    """Other versions, their evidence and `expect` lines bear on no result of this case, and are left out."""
    entries = dict(_Reader(case, statements, restated).entries())
    kept = needed(entries, [key for key in entries if key.sort not in SUPPORTING])
    return {key: entries[key] for key in sorted(kept)}


def _spaced(text: str) -> str:
    return " ".join(text.split())


class _Reader:
    def __init__(self, case: Case, statements: Sequence[Statement], restated: Collection[str]) -> None:
        self._case, self._statements, self._restated = case, statements, restated
        self._items = {place(item.span): item for item in (*case.known, *case.evidence)}
        self._questions = {place(each.span): each for each in case.questions}
        self._judgments = {place(each.span): each for each in case.judgments}
        self._moments = {each.text for each in case.moments}
        self._events = {each.name: each for each in case.events}
        self._sources = {each.name: each for each in (*case.sources, *case.profiles)}
        self._declared = {
            head.name.key: Key(each.head.keyword, head.name.key)
            for each in statements
            if isinstance(head := each.head.content, tree.Declaration)
        }

    def entries(self) -> Iterator[tuple[Key, Entry]]:
        named = [(*found, each) for each in self._statements if (found := self._named(each))]
        uses, seen = Counter(key for key, _, _ in named), Counter[Key]()
        for key, name, statement in named:
            if uses[key] > 1:
                # As with one person's judgments at several points: told apart by their names, and then by order.
                key = Key(key.sort, f"{key.name}: {typed_key(name)}")
                seen[key] += 1
                key = Key(key.sort, f"{key.name} {seen[key]}")
            yield key, self._entry(key, name, statement)

    def _named(self, statement: Statement) -> tuple[Key, str] | None:
        keyword, head, span, _ = statement.head
        item, question = self._items.get(place(span)), self._questions.get(place(span))
        match head:
            case tree.Declaration() if keyword == "finding" and not item:
                return (Key("measurement", head.name.key), head.name.text) if question else None
            case tree.Declaration():
                return Key(keyword, head.name.key), head.name.text
            case tree.Assertion() if item:
                return Key("evidence", self._subject(head.claim)), item.label
            case tree.Ask() if question:
                return Key(keyword, typed_key(question.wording)), question.wording
            case tree.Contrast():
                return Key(keyword, " against ".join(sorted(map(condition_key, head.sides)))), head.name.text
            case tree.Compare():
                return Key(keyword), head.name.text
            case tree.Title():
                return Key(keyword), ""
            case tree.Standard():
                return Key(keyword, typed_key(head.text)), _spaced(head.text)
            case tree.Moment() if _spaced(head.text) in self._moments:
                return Key(keyword, typed_key(head.text)), _spaced(head.text)
            case tree.Judged() if place(span) in self._judgments:
                return Key(keyword, typed_key(head.assessor)), _spaced(head.assessor)
        return None

    def _subject(self, claim: tree.Claim) -> str:
        """A source has one answer on a subject, so another answer is a change to the same item."""
        is_hypothesis = self._declared[claim.subject.key].sort == "hypothesis"
        subject = "the hypotheses" if is_hypothesis else claim.subject.key
        return " on ".join([*(each.key for each in claim.speakers), subject])

    def _entry(self, key: Key, name: str, statement: Statement) -> Entry:
        case, owner = self._case, Key(statement.head.keyword, name_key(name))
        settings = self._settings.get(owner, {})
        rows = rows_of(case, statement, self._tables.get(owner, ()), self._restated)
        event = self._events.get(name) if key.sort == "event" else None
        causes = _causes(case, statement, event) if event else {}
        inputs = inputs_of(self._numbers.get(owner, ()), rows, causes, settings)
        structure = dict(self._structure(statement))
        if rows or inputs:
            structure["rows"] = frozenset(row.form for row in rows.values()), frozenset(inputs)
        contents: list[object] = [line.content for line in (statement.head, *statement.details)]
        contents += [each.value for chain in settings.values() for each in chain]
        names = {each.key for content in contents for each in references(content)}
        # Which version an item is in has been settled, and labels could clash in a mixture of two cases.
        details = [line for line in statement.details if not isinstance(line.content, tree.OnlyIn)]
        head = statement.head
        if isinstance(head.content, tree.Assertion):
            head = head._replace(content=head.content._replace(label=None))
        return Entry(
            key,
            name,
            case,
            replace(statement, head=head, details=details),
            settings,
            structure,
            tuple(rows.values()),
            inputs,
            _wording(statement),
            frozenset(self._declared[each] for each in names if each in self._declared),
            self._items.get(place(statement.head.span)),
        )

    def _structure(self, statement: Statement) -> Iterator[tuple[str, Hashable]]:
        case, (keyword, head, span, _) = self._case, statement.head
        match head:
            case tree.Assertion():
                yield "background", keyword == "known"
                yield "answer", (condition_key(head.claim), head.value and plain_value(head.value))
            case tree.Compare():
                yield "event", head.name.key
            case tree.Standard():
                standard = next(each for each in case.standards if each.text == _spaced(head.text))
                names = [name_key(each.name) for each in case.hypotheses]
                subject: Hashable = frozenset(names[each] for each in standard.of)
                if standard.against is not None:
                    # A standard on the ratio is about whichever hypothesis leads.
                    subject = names[0], names[standard.against]
                yield "test", (subject, standard.is_above, standard.threshold)
            case tree.Judged():
                judgment = self._judgments[place(span)]
                names = [name_key(each.name) for each in case.hypotheses]
                yield "opinion", frozenset(zip(names, judgment.probabilities, strict=True))
            case tree.Declaration() if keyword == "event":
                yield from self._event_structure(statement)
            case tree.Declaration() if source := self._sources.get(head.name.text):
                yield "answers", frozenset(map(name_key, source.answers))
                own = () if source.like else source.stages
                yield "stages", tuple(name_key(each.name) for each in own if each.name)
                yield "profile", _likenesses(statement)
        for measured, _ in statement.each(tree.Measured):
            yield "measurement", measured.censoring

    def _event_structure(self, statement: Statement) -> Iterator[tuple[str, Hashable]]:
        case, (name, _, definition) = self._case, statement.declaration
        event = self._events[name.text]
        variable = case.variables[event.variable]
        yield "states", frozenset(map(typed_key, variable.claims))
        if event.bands:
            in_order = tuple(map(name_key, variable.states))
            yield "bands", (in_order, event.bands.edges, event.bands.has_its_edge)
        if isinstance(definition, tree.Condition):
            yield "definition", condition_key(definition)
        if causes := [cause for cause, _ in statement.each(tree.Cause)]:
            forms = [(cause.condition, certainty_in(case, cause.chance)) for cause in causes]
            yield "causes", frozenset((condition_key(when), word and word.key) for when, word in forms)

    @cached_property
    def _tables(self) -> dict[Key, list[tuple[str, Clauses]]]:
        """The rows that each declaration has of its own, by stage."""
        case = self._case
        tables = {each.name: [("", each.rows)] for each in case.events if each.rows}
        tables |= {each.name: [("", each.rows)] for each in case.findings}
        tables |= {each.name: [("", each.payoffs)] for each in case.actions}
        for source in self._sources.values():
            tables[source.name] = [(each.name, each.rows) for each in source.stages if not each.profile]
            if source.scale and not source.like:
                tables[source.name] = [("", source.scale)]
        return {self._declared[name_key(name)]: own for name, own in tables.items()}

    def _owner(self, identity: Identity) -> Key:
        while identity.within:
            identity = identity.within
        if identity.role is Role.WEIGHT:
            return Key("contrast", name_key(identity.owner))
        if identity.role is Role.COST_OF_ASKING:
            return Key("ask", name_key(identity.claim))
        return self._declared[name_key(identity.owner)]

    @cached_property
    def _numbers(self) -> dict[Key, list[Number]]:
        numbers = defaultdict(list)
        for number in self._case.numbers:
            numbers[self._owner(number.identity)].append(number)
        return numbers

    @cached_property
    def _settings(self) -> dict[Key, dict[Identity, tuple[Setting, ...]]]:
        changes = self._case.changes
        lines = [
            each
            for statement in self._statements
            if isinstance(head := statement.head.content, tree.Version)
            and head.name.key == name_key(changes.version)
            for each in statement.each(tree.Setting)
        ]
        settings: dict[Key, dict[Identity, tuple[Setting, ...]]] = defaultdict(dict)
        for (target, value), line in (*lines, *map(parsed_setting, changes.settings)):
            identity = settable_number(self._case, target.text).identity
            settings[self._owner(identity)][identity] = (Setting(value, line.basis),)
        return settings


def _causes(case: Case, statement: Statement, event: Event) -> dict[Number, tree.Condition | None]:
    """The chance of each cause that has a number for it. `other causes` has no condition."""
    written = [cause for cause, _ in statement.each(tree.Cause) if not certainty_in(case, cause.chance)]
    return {chance: cause.condition for chance, cause in zip(event.causes, written, strict=True)}


def _likenesses(statement: Statement) -> Hashable:
    """Which profile it is like, and which each of its stages is."""
    stage, likes = "", {"": statement.declaration.value}
    for line in statement.details:
        if isinstance(line.content, tree.Stage):
            stage = line.content.name.key
            likes[stage] = line.content.like
        elif isinstance(line.content, tree.Like):
            likes[stage] = line.content
    return frozenset((name, like.profile.key) for name, like in likes.items() if isinstance(like, tree.Like))


def _wording(statement: Statement) -> dict[str, tuple[str, ...]]:
    """The author's words, by what they are for. The bases of numbers go with the inputs."""
    texts = defaultdict(list)
    for line in (statement.head, *statement.details):
        for purpose, text in _texts(line, is_of_case=statement.head.keyword == "case"):
            if text:
                texts[purpose].append(_spaced(text))
    return {purpose: tuple(sorted(each)) for purpose, each in texts.items()}


def _texts(line: Line, *, is_of_case: bool) -> Iterator[tuple[str, str]]:
    match content := line.content:
        case tree.Declaration():
            yield "description", content.description
        case tree.Stage():
            yield "description of a stage", content.description
        case tree.Assertion():
            yield from (("label", content.label.text if content.label else ""), ("basis", line.basis))
        case tree.Contrast():
            yield "name", content.name.text
        case tree.Title():
            yield "title", content.text
        case tree.Prose():
            yield line.keyword, content.text
        case tree.Date():
            yield "date", str(content.day)
        case tree.Titled():
            yield f"{line.keyword}s", f"{content.title}: {content.text}"
        case _ if is_of_case:
            yield line.keyword, line.span.text
