"""A file -> statements, with every `include` expanded in place."""

import posixpath

from cascade.diagnostics.messages import CaseError, Log, fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.syntax.decoding import decode_file
from cascade.syntax.folder import Folder, OutsideFolderError
from cascade.syntax.limits import DEEPEST_INCLUDE, MOST_FILES, Volume
from cascade.syntax.parser import parse_file
from cascade.syntax.tree import Include, Statement, Unreadable


class Expansion:
    """The statements of a file and of all that it includes. With no `folder`, nothing may be included."""

    def __init__(self, main: SourceFile, folder: Folder | None, log: Log) -> None:
        self.files = [main]
        self.statements: list[Statement] = []
        self._folder = folder
        self._log = log
        self._names = {main.name}
        self.volume = Volume()
        self._expand(main, (main.name,))

    def _expand(self, file: SourceFile, trail: tuple[str, ...]) -> None:
        for statement in parse_file(file, self._log, self.volume):
            self.statements.append(statement)
            head = statement.head
            if isinstance(head.content, Include):
                try:
                    self._include(head.content.path, head.span, trail)
                except CaseError as error:
                    self._log.add(error)
                    statement.head = head._replace(content=Unreadable(None))

    def _include(self, written: str, span: Span, trail: tuple[str, ...]) -> None:
        folder = self._folder
        if folder is None:
            raise fault(span, "text with no folder cannot include a file", "save it and load it from there")
        name = included_name(trail[-1], written)
        if name in self._names and name not in trail:
            return
        if name in trail:
            circle = " includes ".join([*trail[trail.index(name) :], name])
            raise fault(span, f"files include each other in a circle: {circle}", "remove one include")
        if len(trail) > DEEPEST_INCLUDE:
            raise fault(span, f"includes are more than {DEEPEST_INCLUDE} deep", "include from the main file")
        if len(self.files) == MOST_FILES:
            raise fault(span, f"this case has more than {MOST_FILES:,} files", "join some of them")
        file = decode_file(_read(folder, name, written, span), folder.path_of(name), name)
        self._names.add(name)
        self.files.append(file)
        self._expand(file, (*trail, name))


def included_name(including: str, written: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(including), written.replace("\\", "/")))


def _read(folder: Folder, name: str, written: str, span: Span) -> bytes:
    try:
        return folder.read(name)
    except OutsideFolderError:
        raise fault(
            span, f"{written} is outside the case's folder", "copy it into that folder or below"
        ) from None
    except FileNotFoundError:
        raise fault(span, f"there is no file {written}", "the path starts from this file's folder") from None
    except OSError as error:
        raise fault(span, f"cannot read {name}: {error.strerror}", "check the name and folder") from None
