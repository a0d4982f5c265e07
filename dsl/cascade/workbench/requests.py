"""What the page may ask. workbench/src/python/protocol.ts has the same list, with the shape of each answer.

Only what the first answer needs is imported at the start.
"""

import json
from base64 import b64decode
from collections.abc import Callable, Sequence
from typing import Any

from cascade.diagnostics.messages import CallError, CaseError
from cascade.disclosure.disclose import Sources
from cascade.report.document import Document
from cascade.workbench import annotations, results
from cascade.workbench.advice import for_the_browser
from cascade.workbench.case_files import Json, PageFile, contents_of
from cascade.workbench.forms import filling
from cascade.workbench.levers import levers, tipping_points
from cascade.workbench.scene import Edition, Scene, case_of
from cascade.workbench.trials import Choice, as_version, version_name

Files = Sequence[PageFile]
# A document, with what its author should know before serving it.
Composed = tuple[Document, list[str]]


class Bench:
    """Each request brings the whole case, so a worker can be stopped and replaced with nothing lost."""

    def __init__(self) -> None:
        self._latest: Edition | None = None
        self._composed_for: object = None
        self._composed: Composed | None = None

    def respond(self, request: str) -> str:
        name, arguments = json.loads(request)
        try:
            return json.dumps({"result": getattr(self, name)(**arguments)}, allow_nan=False)
        except CallError as error:
            refusal = str(error)
        except CaseError as error:
            first = next(each for each in error.diagnostics if each.severity == "error")
            refusal = f"{annotations.in_a_sentence(first)} ({for_the_browser(first.hint)})."
        except MemoryError:
            refusal = "This needs more memory than the browser gives. Use the command line for it."
        return json.dumps({"refusal": refusal})

    def _edition(self, files: Files) -> Edition:
        contents = contents_of(files)
        if not self._latest or list(self._latest.contents.items()) != list(contents.items()):
            self._latest = Edition(contents)
        return self._latest

    def _scene(self, files: Files, choice: Json) -> Scene:
        return self._edition(files).scene(Choice.from_page(choice))

    # ---- The results

    def answer(self, files: Files, choice: Json) -> Json:
        edition = self._edition(files)
        reply: Json = {
            "title": edition.title,
            "messages": [annotations.message(each) for each in edition.reading.diagnostics],
            "answer": None,
            "why": "",
        }
        if edition.reading.evaluation is None:
            return reply | {"why": filling.next_step(edition.outline)}
        try:
            start, trial, tried = self._scene(files, choice)
        except CallError as error:
            return reply | {"why": str(error)}
        answer = {
            "html": results.answer_html(tried),
            "in_brief": results.in_brief(tried),
            "before_the_trial": "" if tried is start else results.before_the_trial(start, tried),
            "stands_at": start.case.stands_at,
            "choice": Choice(start.case.changes, trial).to_dict(),
        }
        return reply | {"answer": answer}

    def opinion(self, files: Files, choice: Json) -> Json:
        return {"html": results.opinion_html(self._scene(files, choice).tried)}

    def figures(self, files: Files, choice: Json) -> Json:
        outline, tried = self._edition(files).outline, self._scene(files, choice).tried
        return {"chart": results.chart(tried), "diagram": results.diagram(outline, tried)}

    # ---- The text

    def marks(self, files: Files, name: str) -> Json:
        return annotations.marks(self._edition(files).reading, name)

    def completions(self, files: Files, name: str, at: int) -> list[Json]:
        return annotations.completions(self._edition(files).outline, name, at)

    def hover(self, files: Files, name: str, at: int) -> Json | None:
        return annotations.hover(self._edition(files).reading, name, at)

    # ---- The forms

    def forms(self, files: Files) -> Json:
        return filling.forms(self._edition(files).outline)

    def fill(self, files: Files, action: Json) -> list[Json]:
        return [each.to_dict() for each in filling.edits_for(self._edition(files).outline, action)]

    # ---- What if

    def levers(self, files: Files, choice: Json) -> Json:
        edition = self._edition(files)
        start = edition.start(Choice.from_page(choice).changes)
        try:
            tried = self._scene(files, choice).tried
        except CallError:  # the levers are the way back from a trial that has no result
            tried = start
        return levers(edition.outline, start, tried)

    def tipping(self, files: Files, choice: Json) -> Json:
        return tipping_points(self._scene(files, choice).tried)

    def keep(self, files: Files, choice: Json, name: str, description: str) -> Json:
        outline, scene = self._edition(files).outline, self._scene(files, choice)
        name = version_name(outline, name)
        edits = as_version(outline, scene.start.case, scene.trial, name, description.strip())
        return {"edits": [each.to_dict() for each in edits], "version": name}

    # ---- Reports, and files from elsewhere

    def prepare(self) -> None:
        from cascade.workbench import serving

        serving.warm_up()

    def report(self, files: Files, choice: Json, sources: Sources, brief: bool, suffix: str) -> Json:
        from cascade.workbench import serving

        contents, changes = contents_of(files), Choice.from_page(choice).changes
        document, notes = self._document(
            (list(contents.items()), changes, sources, brief),
            lambda: serving.report(case_of(contents, changes), sources, brief=brief),
        )
        return {"file": serving.as_file(document, files[0]["name"], suffix), "notes": notes}

    def _document(self, request: object, compose: Callable[[], Composed]) -> Composed:
        """What was previewed is not composed again to be downloaded."""
        if not self._composed or self._composed_for != request:
            self._composed, self._composed_for = compose(), request
        return self._composed

    def sort(self, dropped: Sequence[Any], files: Files) -> list[Json]:
        from cascade.workbench.opening import sort_files

        return sort_files([(each["name"], b64decode(each["stored"])) for each in dropped], contents_of(files))

    def convert(self, name: str, stored: str, node: str) -> Json:
        from cascade.workbench.opening import imported

        return imported(name, b64decode(stored), node)

    def verify(self, name: str, stored: str) -> Json:
        from cascade.workbench.examination import verified

        return verified(name, b64decode(stored))

    def compare(self, earlier: Json, later: Json, suffix: str) -> Json:
        from cascade.workbench import examination, serving

        document, notes = self._document((earlier, later), lambda: examination.addendum(earlier, later))
        return {"file": serving.as_file(document, "addendum", suffix), "notes": notes}
