"""A case as it is being looked at: in some version, at some moment, and with any trial."""

from functools import cached_property
from typing import NamedTuple

from cascade.compile.build import build_case
from cascade.compile.moments import THE_END
from cascade.diagnostics.messages import CallError, CaseError
from cascade.editor.open_cases import OpenCase
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import Evaluation, evaluate
from cascade.model.case import Case
from cascade.model.declarations import Changes
from cascade.syntax.folder import StoredFolder
from cascade.syntax.spelling import name_key
from cascade.syntax.tree import Title
from cascade.workbench.case_files import Contents, main_file, outline_of
from cascade.workbench.text_edits import edited_contents
from cascade.workbench.trials import Choice, Trial, as_version, unused_version_name


def case_of(contents: Contents, changes: Changes) -> Case:
    return build_case(main_file(contents), StoredFolder(contents), changes)


class Scene(NamedTuple):
    """The case before the trial, as much of the trial as it still has a place for, and the case with that."""

    start: Evaluation
    trial: Trial
    tried: Evaluation


class Edition:
    """One state of the text. What follows from it is worked out when first asked for."""

    def __init__(self, contents: Contents) -> None:
        self.contents = contents
        self.outline = outline_of(contents)
        self._starts: dict[Changes, Evaluation] = {}  # only the latest
        self._scene: Scene | None = None

    @property
    def title(self) -> str:
        """Even of a case that has errors. Empty if it has none."""
        heads = (each.head.content for each in self.outline.all_statements)
        return next((" ".join(head.text.split()) for head in heads if isinstance(head, Title)), "")

    @cached_property
    def reading(self) -> OpenCase:
        return OpenCase(self.outline)

    def start(self, changes: Changes) -> Evaluation:
        """What a trial starts from. A version or moment that has been deleted is let go. Raises CaseError."""
        as_written = self.reading.evaluation
        if as_written is None:
            raise CaseError(self.reading.diagnostics)
        moments = [THE_END, *(each.text for each in as_written.case.whole.moments)]
        changes = Changes(
            changes.version if name_key(changes.version) in self.outline.versions else "",
            changes.settings,
            changes.at if changes.at in moments else "",
        )
        if changes == Changes():
            return as_written
        if changes not in self._starts:
            self._starts = {changes: evaluate(CompiledCase.of(case_of(self.contents, changes)))}
        return self._starts[changes]

    def scene(self, choice: Choice) -> Scene:
        start = self.start(choice.changes)
        trial = choice.trial.within(start.case)
        if trial.is_empty:
            return Scene(start, trial, start)
        if not self._scene or self._scene.start is not start or self._scene.trial != trial:
            self._scene = Scene(start, trial, self._tried(start.case, trial))
        return self._scene

    def _tried(self, start: Case, trial: Trial) -> Evaluation:
        """Raises CallError, since what is wrong with a trial has no place in the text."""
        name = unused_version_name(self.outline)
        contents = edited_contents(self.contents, as_version(self.outline, start, trial, name))
        try:
            return evaluate(CompiledCase.of(case_of(contents, Changes(name, (), start.changes.at))))
        except CaseError as error:
            first = next(each for each in error.diagnostics if each.severity == "error")
            reason = first.message.removeprefix(f"in the version '{name}', ")
            raise CallError(f"This trial has no result: {reason}.") from None
