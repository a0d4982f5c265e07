"""`cascade render --watch`: writes the report again whenever what it is made from changes."""

import time
import webbrowser
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from cascade.cli.console import complain, say
from cascade.diagnostics.messages import CallError, CaseError, Diagnostic
from cascade.editor.outline import Outline
from cascade.editor.preview import Preview
from cascade.files.outputs import format_of
from cascade.publishing.documents import SUFFIXES

# A case is a handful of files, so looking is cheap. Unlike notifications it works on a network drive, and
# when an editor saves by renaming.
SECONDS_BETWEEN_LOOKS = 0.03

Stamps = dict[Path, tuple[int, ...] | None]
Render = Callable[[], Sequence[Diagnostic]]


def watch(file: Path, output: Path, templates: Path | None, render: Render, *, open_it: bool) -> None:
    """Runs until Ctrl-C. `render` writes `output`, and gives the warnings."""
    if str(file) == "-":
        raise CallError("standard input cannot be watched; give the name of a file")
    with suppress(KeyboardInterrupt), Preview(format_of(output, SUFFIXES)) as preview:
        say(f"Watching {file}. The report is at {preview.address} until you press Ctrl-C.")
        if open_it:
            webbrowser.open(preview.address)
        sources = {file.absolute()}
        last: Stamps = {}
        rendered: Stamps = {}
        while True:
            now = _stamps([*sources, *_template_files(templates, output)])
            # Two looks have to agree, since an editor may empty a file before it fills it.
            if now == last and now != rendered:
                before, sources = sources, set(Outline(file.absolute(), {}).folder.asked_for)
                if sources == before:  # each file was stamped before it is read, so no save is missed
                    rendered = now
                    _render_once(render, output, preview)
                    continue
            last = now
            time.sleep(SECONDS_BETWEEN_LOOKS)


def _template_files(templates: Path | None, output: Path) -> list[Path]:
    with suppress(OSError):
        found = [*templates.glob("[!.]*"), *templates.glob("[!.]*/[!.]*")] if templates else []
        return [path for path in found if path.name != output.name and path.is_file()]
    return []


def _stamps(paths: Iterable[Path]) -> Stamps:
    stamps: Stamps = dict.fromkeys(paths)
    for path in stamps:
        with suppress(OSError, ValueError):
            status = path.stat()
            stamps[path] = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
    return stamps


def _render_once(render: Render, output: Path, preview: Preview) -> None:
    started = time.perf_counter()
    try:
        warnings = render()
        preview.show_report(output.read_bytes())
    except CaseError as error:
        preview.show_problem(str(error))
        complain(error.diagnostics)
    except Exception as error:  # whatever it was, the next save may put it right
        message = f"cascade: error: {error if isinstance(error, CallError | OSError) else repr(error)}"
        preview.show_problem(message)
        say(message, err=True)
    else:
        complain(warnings)
        say(f"Wrote {output} in {time.perf_counter() - started:.2f} s")
