"""`version` statements and NAME=VALUE settings: the same statements, with other numbers and other evidence."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from cascade.compile.draft import Draft
from cascade.compile.evidence import exclusion_keys
from cascade.compile.expressions import names_in
from cascade.compile.numbers import Setting, Settings
from cascade.compile.settings import (
    UnknownInputError,
    numbers_set,
    settable_number,
)
from cascade.diagnostics.messages import CallError, CaseError, Diagnostic, Log, fault
from cascade.model.case import Case, Version
from cascade.model.roles import Identity
from cascade.syntax import tree
from cascade.syntax.limits import MOST_WORDS, Volume
from cascade.syntax.spelling import name_key
from cascade.syntax.tree import Name, Statement
from cascade.text.phrases import listing
from cascade.text.suggestions import suggestion

MOST_VERSIONS = 20


class Revision(NamedTuple):
    name: str
    description: str
    values: dict[Identity, Setting]
    labels: tuple[Name, ...]

    @property
    def as_options(self) -> "Revision":
        """Each value as an alternative to the one in force, with nothing excluded."""
        values = {identity: each._replace(is_optional=True) for identity, each in self.values.items()}
        return self._replace(values=values, labels=())

    def as_version(self, base: Case, revised: Case, blend: Callable[[], Case]) -> Version:
        items = defaultdict(list)
        for item in base.evidence if self.labels else ():
            for key in set(exclusion_keys(item, base.variables)):
                items[key].append(item.span)
        labels = {label.key: label.text for label in self.labels}
        exclusions = tuple((text, tuple(items[key])) for key, text in labels.items())
        disputed = tuple(
            each for each in self.values if each in base.identified and each in revised.identified
        )
        return Version(self.name, self.description, disputed, exclusions, revised, blend)


def settings_of(revisions: Iterable[Revision]) -> Settings:
    settings: dict[Identity, tuple[Setting, ...]] = defaultdict(tuple)
    for revision in revisions:
        for identity, setting in revision.values.items():
            settings[identity] += (setting,)
    return dict(settings)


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
            # A name of several words is an input's, and can be looked up only once there is a case.
            if " " not in parameter.text and (kind := draft.names.kind_of(parameter)) != "parameter":
                hint = (
                    "name a parameter, or an input as the audit does, as in: set hit rate of guard = 0.6"
                    if kind
                    else ""
                )
                with draft.log:
                    draft.names.find(parameter, "parameter", hint=hint)
            if (first := seen.setdefault(parameter.key, parameter)) is not parameter:
                message = f"this version sets '{parameter.text}' twice"
                draft.log.add(fault(parameter.span, message, "keep one", (first.span, "first here")))


def read_versions(statements: Sequence[Statement], case: Case, volume: Volume) -> list[Revision]:
    """`volume` is the size of the case's text, which is read again for each version."""
    written = [(head, each) for each in statements if isinstance(head := each.head.content, tree.Version)]
    if not written:
        return []
    most = min(MOST_VERSIONS, MOST_WORDS // volume.words() - 1)
    if len(written) > most:
        hint = f"a case of this size may have up to {most}"
        raise fault(written[most][0].name.span, "there are too many versions", hint)
    excludable = dict.fromkeys(key for item in case.evidence for key in exclusion_keys(item, case.variables))
    log, revisions, names = Log(), dict[str, Revision](), dict[str, Name]()
    for (name, description), statement in written:
        if (first := names.setdefault(name.key, name)) is not name:
            message = f"there is already a version '{name.text}'"
            log.add(fault(name.span, message, "give it another name", (first.span, "first here")))
        values = {}
        for (target, value), line in statement.each(tree.Setting):
            try:
                values[settable_number(case, target.text).identity] = Setting(value, line.basis)
            except UnknownInputError as error:
                log.add(fault(target.span, *error.args))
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
    """Each is NAME=VALUE, as after a version's `set`. Raises CallError."""
    values = {number.identity: setting for number, setting in numbers_set(settings, case).items()}
    return Revision("", "", values, ())
