"""The open files -> the cases that they belong to, each checked and evaluated."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from cascade.compile.build import build_case
from cascade.diagnostics.messages import CaseError, Diagnostic, fault
from cascade.diagnostics.spans import Span
from cascade.editor.live_folder import Buffers, content_of
from cascade.editor.outline import Outline
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import Evaluation
from cascade.inference.expectations import checked
from cascade.model.case import Case
from cascade.syntax.decoding import decode_file, text_file


class OpenCase:
    """One case, as far as it could be taken."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.case: Case | None = None
        self.evaluation: Evaluation | None = None
        self.diagnostics: list[Diagnostic] = []
        try:
            self._examine()
        except CaseError as error:
            self.diagnostics += error.diagnostics
        except Exception as error:  # silence would pass for a clean file
            start = Span(text_file("", outline.path.name), 0, 0)
            hint = "this is a fault in Cascade and not in the file"
            self.diagnostics += fault(start, f"the case could not be checked: {error!r}", hint).diagnostics

    def _examine(self) -> None:
        path, folder = self.outline.path, self.outline.folder
        main = decode_file(folder.content(path.name) or b"", path.name, path.name)
        self.case = build_case(main, folder)
        self.diagnostics += self.case.warnings
        self.evaluation, unmet = checked(CompiledCase(self.case))
        self.diagnostics += unmet


class Reader:
    """Reads again only what has changed. Not for more than one thread at a time."""

    def __init__(self) -> None:
        self._outlines: dict[Path, Outline] = {}
        self._readings: dict[Outline, OpenCase] = {}

    def read(self, buffers: Buffers, projects: Sequence[Path]) -> list[OpenCase]:
        """A file that another includes is read as part of that one: alone it would be full of errors."""
        earlier, self._outlines = self._outlines, {}

        def outline_of(path: Path) -> Outline:
            if path not in self._outlines:
                is_kept = path in earlier and earlier[path].folder.is_unchanged(buffers)
                self._outlines[path] = earlier[path] if is_kept else Outline(path, buffers)
            return self._outlines[path]

        cases: list[Outline] = []
        # Those that include most come first, so that their parts are found to be covered.
        for outline in sorted(map(outline_of, buffers), key=lambda each: -len(each.files)):
            if any(outline.path in case.folder.asked_for for case in cases):
                continue
            nearby = () if outline.has_hypotheses else _includers(outline.path, buffers, projects)
            wholes = (each for each in map(outline_of, nearby) if outline.path in each.folder.asked_for)
            cases.append(next((each for each in wholes if each.has_hypotheses), outline))
        self._readings = {case: self._readings.get(case) or OpenCase(case) for case in cases}
        return list(self._readings.values())


def _includers(path: Path, buffers: Buffers, projects: Sequence[Path]) -> Iterator[Path]:
    """Files that may include this one: beside it, or above it within a project."""
    above = [folder for folder in path.parent.parents if any(map(folder.is_relative_to, projects))]
    for folder in (path.parent, *above):
        with suppress(OSError):
            for each in sorted(folder.glob("*.casc")):
                # The zeros are UTF-16's.
                if b"include" in (content_of(each, buffers) or b"").replace(b"\0", b"").lower():
                    yield each
