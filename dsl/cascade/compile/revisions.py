"""`version` statements and NAME=VALUE settings: the same statements, with other parameters and less evidence."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from cascade.compile.draft import Draft
from cascade.compile.evidence import exclusion_keys
from cascade.compile.expressions import names_in
from cascade.diagnostics.messages import CallError, CaseError, Diagnostic, Log, fault
from cascade.model.case import Case, Version
from cascade.syntax import tree
from cascade.syntax.decoding import text_file
from cascade.syntax.limits import MOST_WORDS
from cascade.syntax.nodes import name_key
from cascade.syntax.parser import parse_file
from cascade.syntax.tree import Declaration, Expression, Name, Statement
from cascade.text.phrases import listing
from cascade.text.suggestions import suggestion

MOST_VERSIONS = 20


class Revision(NamedTuple):
    name: str
    description: str
    values: dict[str, tuple[Expression, str]]  # by the parameter's key, each with its basis
    labels: tuple[Name, ...]

    def as_version(self, base: Case, revised_case: Case) -> Version:
        steps = defaultdict(list)
        for step, item in enumerate(base.evidence if self.labels else (), 1):
            for key in set(exclusion_keys(item, base.variables)):
                steps[key].append(step)
        labels = {label.key: label.text for label in self.labels}
        exclusions = {key: (text, tuple(steps[key])) for key, text in labels.items()}
        return Version(
            self.name, self.description, tuple(self.values), tuple(exclusions.values()), revised_case
        )


@contextmanager
def within_version(name: str) -> Iterator[None]:
    """An error that only one version runs into says which."""
    try:
        yield
    except CaseError as error:
        errors = (each for each in error.diagnostics if each.severity == "error")
        raise CaseError(_in_version(name, each) for each in errors) from None


def own_warnings(version: Version, base: Case) -> list[Diagnostic]:
    """Those at places where the base case has none, each saying which version draws it."""
    warned = {each.span for each in base.warnings}
    return [_in_version(version.name, each) for each in version.case.warnings if each.span not in warned]


def _in_version(name: str, diagnostic: Diagnostic) -> Diagnostic:
    return replace(diagnostic, message=f"in the version '{name}', {diagnostic.message}")


def check_settings(draft: Draft) -> None:
    """What can be checked of the `set` lines before there is a case to vary."""
    for statement in draft.names.statements["version"]:
        seen: dict[str, Name] = {}
        for (parameter, value), _ in statement.each(tree.Setting):
            draft.read_each(names_in(value), lambda name: draft.names.find(name, "parameter"))
            if draft.names.kind_of(parameter) != "parameter":
                with draft.log:
                    is_declared = draft.names.kind_of(parameter) is not None
                    hint = "a version sets parameters only: declare one, and use it in place of the number"
                    draft.names.find(parameter, "parameter", hint=hint * is_declared)
            if (first := seen.setdefault(parameter.key, parameter)) is not parameter:
                message = f"this version sets '{parameter.text}' twice"
                draft.log.add(fault(parameter.span, message, "keep one", (first.span, "first here")))


def read_versions(statements: Sequence[Statement], case: Case, words: int) -> list[Revision]:
    """`words` is the size of the case's text, which is read again for each version."""
    written = [(head, each) for each in statements if isinstance(head := each.head.content, tree.Version)]
    most = min(MOST_VERSIONS, MOST_WORDS // max(words, 1) - 1)
    if len(written) > most:
        hint = f"a case of this size may have up to {most}"
        raise fault(written[most][0].name.span, "there are too many versions", hint)
    items = case.evidence if written else ()
    excludable = dict.fromkeys(key for item in items for key in exclusion_keys(item, case.variables))
    log, revisions, names = Log(), dict[str, Revision](), dict[str, Name]()
    for (name, description), statement in written:
        if (first := names.setdefault(name.key, name)) is not name:
            message = f"there is already a version '{name.text}'"
            log.add(fault(name.span, message, "give it another name", (first.span, "first here")))
        values = {each.name.key: (each.value, line.basis) for each, line in statement.each(tree.Setting)}
        labels = tuple(label for exclusion, _ in statement.each(tree.Exclusion) for label in exclusion.labels)
        for label in labels:
            if label.key not in excludable:
                hint = "name a finding, a source, an observed event or a label given with 'as'; what is known stays in"
                hint = suggestion(label.key, list(excludable), hint)
                log.add(fault(label.span, f"there is no evidence '{label.text}' to exclude", hint))
        revisions[name.key] = Revision(name.text, description, values, labels)
    log.finish()
    return list(revisions.values())


def chosen(versions: Sequence[Revision], name: str) -> Revision:
    for version in versions:
        if name_key(version.name) == name_key(name):
            return version
    names = listing([version.name for version in versions]) or "none"
    raise CallError(f"the case has no version '{name}'; it has {names}")


def read_settings(settings: Sequence[str], case: Case) -> Revision:
    values = {}
    for setting in settings:
        log = Log()
        try:
            parsed = parse_file(text_file(f"parameter {setting}", "--set"), log)
            log.finish()
        except CaseError as error:
            raise CallError(
                f"cannot read the setting {setting!r} as NAME=VALUE: {error.diagnostics[0].message}"
            ) from None
        name, _, value = parsed[0].declaration
        if value is None or len(parsed) > 1 or parsed[0].details:
            raise CallError(f"cannot read the setting {setting!r}: give one NAME=VALUE")
        if name.key not in case.parameters:
            known = listing([each.parameter for each in case.parameters.values()], most=12) or "none"
            hint = suggestion(name.key, list(case.parameters), f"it has {known}")
            raise CallError(f"the case has no parameter '{name.text}'; {hint}")
        values[name.key] = (value, parsed[0].head.basis)
    return Revision("", "", values, ())


def revised(statements: Sequence[Statement], revisions: Sequence[Revision]) -> list[Statement]:
    """A later revision wins."""
    values = {key: value for revision in revisions for key, value in revision.values.items()}

    def with_value(statement: Statement) -> Statement:
        head = statement.head
        if not isinstance(head.content, Declaration) or head.content.name.key not in values:
            return statement
        value, basis = values[head.content.name.key]
        return Statement(
            head._replace(content=head.content._replace(value=value), basis=basis), statement.details
        )

    return list(map(with_value, statements))
