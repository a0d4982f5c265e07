"""A "what if", written out as a `version`. So a trial that is kept gives just what it gave while it was tried."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cascade.compile.settings import parsed_setting
from cascade.diagnostics.messages import CallError
from cascade.editor.outline import Outline
from cascade.model.case import Case
from cascade.model.declarations import Changes, Evidence
from cascade.syntax import tree, writing
from cascade.syntax.naming import distinct_names, legal_name, one_line
from cascade.syntax.spelling import as_written, input_key, name_key
from cascade.workbench.case_files import Json
from cascade.workbench.text_edits import Edit, after, as_number, at_the_end, below, extent


class Trial(NamedTuple):
    """Numbers go by the names that the audit prints, and evidence by its label."""

    values: Mapping[str, str]
    left_out: Sequence[str]
    answers: Mapping[str, str]

    @property
    def is_empty(self) -> bool:
        return not any(self)

    def within(self, case: Case) -> "Trial":
        """Without what the case no longer has."""
        items = {item.label: item for item in case.whole.evidence}
        return Trial(
            {name: value for name, value in self.values.items() if case.number_named(name)},
            [label for label in self.left_out if label in items],
            {
                label: claim
                for label, claim in self.answers.items()
                if label in items
                and claim != items[label].wording
                and claim in answers_to(case, items[label])
            },
        )


class Choice(NamedTuple):
    """How the case is being looked at."""

    changes: Changes
    trial: Trial

    @classmethod
    def from_page(cls, sent: Json) -> "Choice":
        return cls(changes_from_page(sent), Trial(**sent["trial"]))

    def to_dict(self) -> Json:
        return self.changes._asdict() | {"trial": self.trial._asdict()}


def changes_from_page(sent: Json) -> Changes:
    return Changes(sent["version"], tuple(sent["settings"]), sent["at"])


def answers_to(case: Case, item: Evidence) -> dict[str, str]:
    """Each claim that could stand in the item's place, with its answer in a word. A finding has none."""
    if not item.proposition:
        return {}
    variable = case.variables[item.proposition.variable]
    is_yes_no = variable.is_yes_no or variable.question
    answers = dict(zip(variable.claims, ("yes", "no") if is_yes_no else variable.states, strict=True))
    answers.setdefault(item.wording, f"not {variable.states[item.proposition.state]}")
    return answers


def unused_version_name(outline: Outline) -> str:
    return distinct_names([*outline.versions, "trial"], legal_name)[-1]


def as_version(outline: Outline, case: Case, trial: Trial, name: str, description: str = "") -> list[Edit]:
    """`case` is what the trial starts from: it may be one of the versions, whose lines are then carried over."""
    statements = outline.all_statements
    start = next((each for each in statements if _is_version(each, case.changes.version)), None)
    at_place = {(each.head.span.file.name, each.head.span.start): each for each in statements}
    inherited = start.each(tree.Exclusion) if start else []
    excluded = [label.text for each, _ in inherited for label in each.labels]
    edits = []
    for item in case.whole.evidence:
        is_left_out, answer = item.label in trial.left_out, trial.answers.get(item.label)
        statement = at_place[item.span.file.name, item.span.start]
        if (is_left_out or answer) and not item.only_in:
            excluded.append(_exclusion(case, item))
        if answer and not is_left_out:
            edits.append(below(extent(statement), f"{item.kind} {answer}", f"  only in {name}"))
        elif item.only_in and not is_left_out:
            ((only_in, _),) = statement.each(tree.OnlyIn)
            edits.append(after(only_in.versions[-1].span, f", {name}"))
    lines = [writing.declaration("version", name, description), *_settings(outline, case, start, trial)]
    lines += [f"  exclude {as_written(label)}" for label in dict.fromkeys(excluded)]
    return [*edits, at_the_end(outline.files[outline.path], *lines)]


def _exclusion(case: Case, item: Evidence) -> str:
    """A name that is also a source's would take everything that the source said."""
    key = name_key(item.label)
    if any(key in map(name_key, other.sources) for other in case.whole.evidence if other is not item):
        raise CallError(
            f"“{item.label}” is the name of a source as well as of one item, so that item cannot be left out alone. "
            "Give it another label."
        )
    return item.label


def _is_version(statement: tree.Statement, name: str) -> bool:
    head = statement.head.content
    return isinstance(head, tree.Version) and head.name.key == name_key(name)


def _settings(outline: Outline, case: Case, start: tree.Statement | None, trial: Trial) -> Iterator[str]:
    inherited = [*(start.each(tree.Setting) if start else ()), *map(parsed_setting, case.changes.settings)]
    settings = [(each.name.text, each.value.span.text, line.basis) for each, line in inherited]
    settings += [(name, as_number(value, outline), "") for name, value in trial.values.items()]
    # One number may go by two names, and the last setting of it wins.
    latest = {
        case.number_named(name) or input_key(name): (name, value, basis) for name, value, basis in settings
    }
    for name, value, basis in latest.values():
        yield f"  set {name} = {value}"
        if basis:
            yield writing.basis(basis)


def version_name(outline: Outline, typed: str) -> str:
    """Raises CallError."""
    if not one_line(typed):
        raise CallError("Give the version a name.")
    name = legal_name(one_line(typed))
    if name_key(name) in outline.versions:
        raise CallError(f"There is already a version called {name}. Choose another name.")
    return name
