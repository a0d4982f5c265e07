"""Which statements bear on a case's result: its evidence and questions, and all that those refer to."""

from collections.abc import Collection, Iterable, Sequence

from cascade.compile.settings import parsed_setting, settable_number
from cascade.diagnostics.spans import Span
from cascade.disclosure.references import references
from cascade.model.case import Case
from cascade.model.roles import Identity
from cascade.syntax import tree
from cascade.syntax.spelling import name_key, typed_key
from cascade.syntax.tree import Line, Statement

# These count only where something else refers to them.
_SUPPORTING = ("parameter", "profile", "source", "event")
EVIDENCE = ("report", "observed", "finding")


class Relevance:
    """`also` names declarations that are used from outside the files, as by a table's columns."""

    def __init__(self, case: Case, statements: Sequence[Statement], also: Collection[str] = ()) -> None:
        self._case, self._stands_at = case.whole, case.stands_at
        case = case.whole
        self._asked = {_place(question.span) for question in case.questions}
        self._declared = {each.declaration.name.key: each for each in statements if self._is_supporting(each)}
        self.excluded = self._excluded(statements)

        roots = list(self._roots(statements))
        background = {
            each.head.span: each for each in roots if self.excluded and self._is_background_alone(each)
        }
        self._kept: set[Span] = set()
        self._reach(each for each in roots if each.head.span not in background)
        self._reach(self._declared[key] for key in map(name_key, also) if key in self._declared)
        self.settings = [setting for each in roots for setting, _ in each.each(tree.Setting)]
        self._reach_through_settings([parsed_setting(each)[0] for each in case.changes.settings])

        self._kept |= {span for span, each in background.items() if not self._newly_named(each.head.content)}
        self._kept -= {each.head.span for each in roots if self._is_emptied_version(each)}

    @property
    def withheld(self) -> list[Statement]:
        """The declarations that nothing kept refers to."""
        return [each for each in self._declared.values() if not self.keeps(each)]

    def keeps(self, statement: Statement) -> bool:
        return statement.head.span in self._kept

    def keeps_line(self, line: Line) -> bool:
        """Of a statement that is kept."""
        if isinstance(line.content, tree.Exclusion):
            return not self._case.changes.version
        return not isinstance(line.content, tree.Setting) or self.is_in_force(line.content)

    def is_in_force(self, setting: tree.Setting) -> bool:
        """Whether the number that it sets is among what is kept."""
        identity = self.target_of(setting)
        owner = self._declared.get(name_key((identity.within or identity).owner))
        return owner is None or self.keeps(owner)

    def target_of(self, setting: tree.Setting) -> Identity:
        return settable_number(self._case, setting.name.text).identity

    def _is_supporting(self, statement: Statement) -> bool:
        """In an included file, a finding that is not measured is only something that the library has on offer."""
        keyword, _, span, _ = statement.head
        is_on_offer = (
            keyword == "finding" and _place(span) in self._asked and span.file is not self._case.files[0]
        )
        return keyword in _SUPPORTING or is_on_offer

    def _excluded(self, statements: Iterable[Statement]) -> list[Statement]:
        # The case's own report sets its versions beside it, with the evidence that they add.
        added = () if self._case.changes.version else self._case.elsewhere
        counted = self._asked | {_place(item.span) for item in (*self._case.evidence, *added)}
        return [
            each
            for each in statements
            if each.head.keyword in EVIDENCE and _place(each.head.span) not in counted
        ]

    def _is_background_alone(self, statement: Statement) -> bool:
        """A `known` event that depends on nothing, and so counts only through what depends on it."""
        head = statement.head.content
        if not (
            statement.head.keyword == "known" and isinstance(head, tree.Assertion) and not head.claim.speakers
        ):
            return False
        event = self._declared[head.claim.subject.key]
        names = (name for line in (event.head, *event.details) for name in references(line.content))
        return event.head.keyword == "event" and not any(names)

    def _is_emptied_version(self, statement: Statement) -> bool:
        """One that changes only what is left out, as a library's version for another case does."""
        head = statement.head.content
        if not isinstance(head, tree.Version):
            return False
        if head.name.key in {name_key(version) for item in self._case.elsewhere for version in item.only_in}:
            return False
        changes = [
            line for line in statement.details if isinstance(line.content, tree.Setting | tree.Exclusion)
        ]
        return bool(changes) and not self._case.changes.version and not any(map(self.keeps_line, changes))

    def _roots(self, statements: Iterable[Statement]) -> Iterable[Statement]:
        case, (version, settings, _) = self._case, self._case.changes
        excluded = {each.head.span for each in self.excluded}
        # With nothing to weigh, the model itself is what a report or an export is about.
        is_bare = not (case.evidence or case.known or case.questions or excluded)
        has_heard_excluded, marks_only_excluded = False, None
        for statement in statements:
            keyword, head, span, _ = statement.head
            if self._is_supporting(statement):
                is_kept = is_bare and keyword == "event" and span.file is case.files[0]
            elif _place(span) in self._asked:
                is_kept = True
            elif keyword in EVIDENCE:
                is_kept = span not in excluded
                has_heard_excluded |= not is_kept
                marks_only_excluded = not is_kept and marks_only_excluded is not False
            elif isinstance(head, tree.Moment):
                is_asked = any(
                    each and typed_key(each) in typed_key(head.text)
                    for each in (self._stands_at, case.details.as_at)
                )
                is_kept, marks_only_excluded = is_asked or not marks_only_excluded, None
            elif isinstance(head, tree.Judged):
                is_kept = not has_heard_excluded
            elif isinstance(head, tree.Expect):
                is_kept = not (version or settings) and (head.of_ratio or not case.details.hides_posteriors)
            elif isinstance(head, tree.Version):
                is_kept = not version or head.name.key == name_key(version)
            else:
                is_kept = True
            if is_kept:
                yield statement

    def _reach(self, statements: Iterable[Statement]) -> None:
        waiting = list(statements)
        self._kept.update(each.head.span for each in waiting)
        while waiting:
            statement = waiting.pop()
            lines = [line for line in (statement.head, *statement.details) if line.keyword != "set"]
            for line in lines:
                found = self._newly_named(line.content)
                self._kept.update(each.head.span for each in found)
                waiting += found

    def _newly_named(self, node: object) -> list[Statement]:
        named = {name.key: self._declared.get(name.key) for name in references(node)}
        return [each for each in named.values() if each and not self.keeps(each)]

    def _reach_through_settings(self, from_outside: Sequence[tree.Setting]) -> None:
        """A setting's own parameters count once what it sets does, which they in turn can bring about."""
        while found := [
            statement
            for setting in (*self.settings, *from_outside)
            if self.is_in_force(setting)
            for statement in self._newly_named(setting)
        ]:
            self._reach(found)


def _place(span: Span) -> tuple[str, int]:
    """The same for a file that has been read twice."""
    return span.file.name, span.start
