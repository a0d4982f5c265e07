"""Jinja's sandbox, with a user's folder of templates in front of ours."""

import traceback
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from cascade.syntax.diagnostics import CallError, fault, listing
from cascade.syntax.files import read_file
from cascade.syntax.source import Span

PACKAGED = Path(str(files("cascade.templates")))


def environment(
    folder: Path | None, filters: dict[str, Callable[..., Any]], **options: Any
) -> jinja2.Environment:
    if folder is not None:
        ours = sorted(
            path.name for path in PACKAGED.iterdir() if {".html", ".tex", ".svg", ".css"} & {*path.suffixes}
        )
        if not any((folder / name).is_file() for name in ours):
            raise CallError(f"{folder} holds no template that can be replaced: {listing(ours, 'or')}")
    sandbox = ImmutableSandboxedEnvironment(
        loader=jinja2.FileSystemLoader([*filter(None, [folder]), PACKAGED], encoding="utf-8-sig"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )
    sandbox.filters.update(filters, kind=lambda block: type(block).__name__.lower())
    return sandbox


def fill(sandbox: jinja2.Environment, template: str, folder: Path | None, **context: Any) -> str:
    """Whatever goes wrong in a user's template is a located error."""
    try:
        return sandbox.get_template(template).render(context)
    except Exception as error:
        if folder is None:
            raise
        frames = [
            (Path(frame.filename), frame.lineno or 1) for frame in traceback.extract_tb(error.__traceback__)
        ]
        own = [
            (path, line)
            for path, line in frames
            if path.resolve().is_relative_to(folder.resolve()) and path.suffix != ".py" and path.is_file()
        ]
        if not own:
            raise CallError(f"the templates in {folder} failed: {error}") from None
        path, line = own[-1]
        file = read_file(path, path.name)
        start = file.line_starts[min(line, len(file.lines)) - 1]
        message = (
            error.message if isinstance(error, jinja2.TemplateError) else f"{type(error).__name__}: {error}"
        )
        raise fault(
            Span(file, start, start),
            f"this template failed: {message}",
            "templates run in Jinja's sandbox, on `document`",
        ) from None
