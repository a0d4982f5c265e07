"""What a file and its includes declare, and where. It is there even while the case has errors."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from cascade.diagnostics.messages import Log
from cascade.diagnostics.spans import SourceFile, Span
from cascade.editor.live_folder import Buffers, LiveFolder
from cascade.syntax import tree
from cascade.syntax.decoding import decode_file
from cascade.syntax.includes import Expansion


class Mention(NamedTuple):
    """A name where it is written. For a state or an answer, `owner` is its event or source."""

    name: tree.Name
    owner: tree.Name | None = None


class Outline:
    def __init__(self, path: Path, buffers: Buffers) -> None:
        self.path = path
        self.folder = LiveFolder(path.parent, buffers)
        self.files: dict[Path, SourceFile] = {}
        self.declared: dict[str, tree.Statement] = {}
        self.labels: dict[str, tree.Name] = {}
        self._statements: dict[SourceFile, list[tree.Statement]] = defaultdict(list)
        self.has_hypotheses = False
        stored, log = self.folder.content(path.name), Log()
        with log:
            expansion = Expansion(decode_file(stored or b"", path.name, path.name), self.folder, log)
            self.files = {self.path_of(file): file for file in expansion.files}
            for statement in expansion.statements:
                self._add(statement)

    def _add(self, statement: tree.Statement) -> None:
        head = statement.head
        self._statements[head.span.file].append(statement)
        self.has_hypotheses |= head.keyword in ("hypothesis", "compare")
        if isinstance(head.content, tree.Declaration):
            self.declared.setdefault(head.content.name.key, statement)
        elif isinstance(head.content, tree.Assertion) and head.content.label:
            self.labels.setdefault(head.content.label.key, head.content.label)

    def path_of(self, file: SourceFile) -> Path:
        return self.path.parent / file.name

    def line_at(self, file: SourceFile, offset: int) -> tuple[tree.Statement, tree.Line] | None:
        statements = self._statements[file]
        count = bisect_right(statements, offset, key=lambda each: each.head.span.start)
        for statement in statements[count - 1 : count]:
            for line in (statement.head, *statement.details):
                if _covers(line.span, offset):
                    return statement, line
        return None

    def mention_at(self, file: SourceFile, offset: int) -> Mention | None:
        if not (found := self.line_at(file, offset)):
            return None
        statement, line = found
        head = statement.head.content
        mentions = _mentions(line.content, head.name if isinstance(head, tree.Declaration) else None)
        return next((each for each in mentions if _covers(each.name.span, offset)), None)

    def states_of(self, key: str) -> dict[str, tree.Name]:
        """An event's states or a source's answers, each where it is first written."""
        states: dict[str, tree.Name] = {}
        if statement := self.declared.get(key):
            owner = statement.declaration.name
            for line in statement.details:
                for mention in _mentions(line.content, owner):
                    if mention.owner is owner:
                        states.setdefault(mention.name.key, mention.name)
        return states

    def definition(self, file: SourceFile, offset: int) -> Span | None:
        found = self.line_at(file, offset)
        if found and isinstance(include := found[1].content, tree.Include):
            wanted = (self.path_of(file).parent / include.path.replace("\\", "/")).resolve()
            return next((Span(each, 0, 0) for at, each in self.files.items() if at.resolve() == wanted), None)
        if not (mention := self.mention_at(file, offset)):
            return None
        key = mention.name.key
        if mention.owner:
            name = self.states_of(mention.owner.key).get(key)
        elif key in self.labels and (key not in self.declared or (found and found[1].keyword == "exclude")):
            name = self.labels[key]
        else:
            name = self.declared[key].declaration.name if key in self.declared else None
        return name.span if name else None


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
        case tree.StateRow():
            for name, share in node.entries:
                yield Mention(name, owner)
                yield from _mentions(share, owner)
        case tree.DensityCall():
            yield from _mentions(tuple(value for _, value in node.arguments), owner)
        case tree.Stage() | tree.VerbalScaleName() | tree.Version() | Span():
            return
        case tuple():
            for child in node:
                yield from _mentions(child, owner)
