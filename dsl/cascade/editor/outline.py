"""What a file and its includes declare, and where. It is there even while the case has errors."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from cascade.compile.certain_rows import bare_state, states_in
from cascade.compile.names import Names
from cascade.compile.profiles import holder_of_rows
from cascade.diagnostics.messages import CaseError, Log
from cascade.diagnostics.spans import SourceFile, Span
from cascade.editor.live_folder import Buffers, LiveFolder
from cascade.syntax import tree
from cascade.syntax.decoding import decode_file
from cascade.syntax.includes import Expansion, included_name
from cascade.syntax.spelling import typed_key


class Mention(NamedTuple):
    """A name where it is written. For a state or an answer, `owner` is its event or source."""

    name: tree.Name
    owner: tree.Name | None = None
    among: Literal["declarations", "labels", "versions", "contrasts"] = "declarations"


class Outline:
    def __init__(self, path: Path, buffers: Buffers) -> None:
        self.path = path
        self.folder = LiveFolder(path.parent, buffers)
        self.files: dict[Path, SourceFile] = {}
        self.statements: dict[SourceFile, list[tree.Statement]] = defaultdict(list)
        self.declared: dict[str, tree.Statement] = {}
        self.labels: dict[str, tree.Name] = {}
        self.versions: dict[str, tree.Version] = {}
        self.contrasts: dict[str, tree.Contrast] = {}
        self.compared = ""
        self.has_hypotheses = False
        self._states: dict[str, dict[str, tree.Name]] = {}
        stored, log = self.folder.content(path.name), Log()
        self._names = Names((), log)
        with log:
            expansion = Expansion(decode_file(stored or b"", path.name, path.name), self.folder, log)
            self.files = {self.path_of(file): file for file in expansion.files}
            for statement in expansion.statements:
                self._add(statement)
            self._names = Names(expansion.statements, log)

    def _add(self, statement: tree.Statement) -> None:
        head = statement.head
        self.statements[head.span.file].append(statement)
        self.has_hypotheses |= head.keyword in ("hypothesis", "compare")
        match head.content:
            case tree.Declaration(name):
                self.declared.setdefault(name.key, statement)
            case tree.Assertion(label=label) if label:
                self.labels.setdefault(label.key, label)
            case tree.Compare(name):
                self.compared = name.key
            case tree.Version(name) as version:
                self.versions.setdefault(name.key, version)
            case tree.Contrast(name) as contrast:
                self.contrasts.setdefault(typed_key(name.text), contrast)

    @property
    def all_statements(self) -> list[tree.Statement]:
        """File by file."""
        return [statement for own in self.statements.values() for statement in own]

    def file_named(self, name: str) -> SourceFile | None:
        """None if it is not text, or is not included."""
        return self.files.get(self.path.parent / name)

    def description(self, key: str) -> str:
        """On one line. Empty if it has none, or is not declared."""
        return " ".join(self.declared[key].declaration.description.split()) if key in self.declared else ""

    def path_of(self, file: SourceFile) -> Path:
        return self.path.parent / file.name

    def line_at(self, file: SourceFile, offset: int) -> tuple[tree.Statement, tree.Line] | None:
        statements = self.statements[file]
        count = bisect_right(statements, offset, key=lambda each: each.head.span.start)
        if not count:
            return None
        statement = statements[count - 1]
        lines = (statement.head, *statement.details)
        return next(((statement, line) for line in lines if _covers(line.span, offset)), None)

    def mention_at(self, file: SourceFile, offset: int) -> Mention | None:
        if not (found := self.line_at(file, offset)):
            return None
        statement, _ = found
        return next((each for each in self._mentions_in(statement) if _covers(each.name.span, offset)), None)

    def _mentions_in(self, statement: tree.Statement) -> Iterator[Mention]:
        head, bodies = statement.head.content, [row.body for row, _ in statement.each(tree.Row)]
        owner = head.name if isinstance(head, tree.Declaration) else None
        lists_states = any(isinstance(line.content, tree.States | tree.Bands) for line in statement.details)
        has_states = lists_states or states_in(self._names, bodies)
        for line in (statement.head, *statement.details):
            row = line.content
            if has_states and isinstance(row, tree.Row) and (state := bare_state(row.body)):
                yield from _mentions(row.condition, owner)
                yield Mention(state, owner)
            else:
                yield from _mentions(line.content, owner)

    def states_of(self, key: str) -> dict[str, tree.Name]:
        """An event's states, or the answers of a source or its profile, each where it is first written."""
        if key not in self._states:
            states: dict[str, tree.Name] = {}
            with suppress(CaseError):  # the diagnostics say what is wrong with its profile
                if key in self.declared:
                    statement = holder_of_rows(self._names, self.declared[key])
                    for mention in self._mentions_in(statement):
                        if mention.owner is statement.declaration.name:
                            states.setdefault(mention.name.key, mention.name)
            self._states[key] = states
        return self._states[key]

    def definition(self, file: SourceFile, offset: int) -> Span | None:
        _, line = self.line_at(file, offset) or (None, None)
        if line and isinstance(line.content, tree.Include):
            included = self.file_named(included_name(file.name, line.content.path))
            return Span(included, 0, 0) if included else None
        mention = self.mention_at(file, offset)
        name = self.origin(mention) if mention else None
        return name.span if name else None

    def references(self, file: SourceFile, offset: int, *, with_origin: bool) -> Iterator[Span]:
        mention = self.mention_at(file, offset)
        if not (origin := self.origin(mention) if mention else None):
            return
        for statement in self.all_statements:
            for each in self._mentions_in(statement):
                if self.origin(each) is origin and (with_origin or each.name is not origin):
                    yield each.name.span

    def origin(self, mention: Mention) -> tree.Name | None:
        """Where the name is declared."""
        key = mention.name.key
        if mention.owner:
            return self.states_of(mention.owner.key).get(key)
        if mention.among == "versions":
            return self.versions[key].name if key in self.versions else None
        if mention.among == "contrasts":
            contrast = self.contrasts.get(typed_key(mention.name.text))
            return contrast.name if contrast else None
        if mention.among == "labels" and key in self.labels:
            return self.labels[key]
        return self.declared[key].declaration.name if key in self.declared else None


def _covers(span: Span, offset: int) -> bool:
    return span.start <= offset <= span.end


def _mentions(node: object, owner: tree.Name | None) -> Iterator[Mention]:
    """`owner` is what the node's statement declares."""
    match node:
        case tree.Name():
            yield Mention(node)
        case tree.Claim():
            yield from map(Mention, (*node.speakers, node.subject))
            if node.state:
                yield Mention(node.state, node.subject)
        case tree.States():
            yield from (Mention(name, owner) for name in node.names)
        case tree.Band():
            yield Mention(node.name, owner)
        case tree.StateRow():
            for name, share in node.entries:
                yield Mention(name, owner)
                yield from _mentions(share, owner)
        case tree.DensityCall():
            yield from _mentions(tuple(value for _, value in node.arguments), owner)
        case tree.Stage():
            yield from _mentions(node.like, owner)
        case tree.Assertion(label=tree.Name() as label):
            yield from _mentions((node.claim, node.value), owner)
            yield Mention(label, among="labels")
        case tree.Exclusion():
            yield from (Mention(label, among="labels") for label in node.labels)
        case tree.Version():
            yield Mention(node.name, among="versions")
        case tree.OnlyIn():
            yield from (Mention(name, among="versions") for name in node.versions)
        case tree.Contrast():
            yield Mention(node.name, among="contrasts")
            yield from _mentions(node.sides, owner)
        case tree.Expect(contrast=tree.Name() as contrast):
            yield Mention(contrast, among="contrasts")
        case tree.VerbalScaleName() | Span():
            return
        case tuple():
            for child in node:
                yield from _mentions(child, owner)
