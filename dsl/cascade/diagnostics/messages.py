"""Errors and warnings as data, and their plain-text form."""

from collections.abc import Iterable
from dataclasses import dataclass
from types import TracebackType
from typing import Any, Literal

from cascade.diagnostics.spans import Span
from cascade.text.display import HIDDEN_CHARACTER, display_width

EXCERPT_WIDTH = 120
MOST_MESSAGES = 100


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `related` has other places that bear on it, each with a label."""

    severity: Literal["error", "warning"]
    message: str
    span: Span
    hint: str
    related: tuple[tuple[Span, str], ...] = ()

    @property
    def file(self) -> str:
        return self.span.file.path

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def to_dict(self) -> dict[str, Any]:
        keys = ("severity", "file", "line", "column", "message", "hint")
        return {key: getattr(self, key) for key in keys}

    def __str__(self) -> str:
        lines = _excerpt(self.span, f"{self.severity}: {self.message}")
        for span, label in self.related:
            lines += _excerpt(span, f"note: {label}")
        return HIDDEN_CHARACTER.sub("\ufffd", "\n".join([*lines, f"  hint: {self.hint}"]))


class CaseError(Exception):
    """The input is at fault. `diagnostics` holds all that was found, in the order of the file."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))


class CallError(ValueError):
    """The call is at fault: a name that the case lacks, a path that cannot be written, a missing program."""


def fault(span: Span, message: str, hint: str, *related: tuple[Span, str]) -> CaseError:
    return CaseError([Diagnostic("error", message, span, hint, related)])


def already_reported() -> CaseError:
    """Abandons work that rests on an earlier error, without a second message for the same mistake."""
    return CaseError([])


class Log:
    """Collects diagnostics. `with log:` records a CaseError and carries on after the block.

    Past MOST_MESSAGES errors it stops the work, by raising them. Past as many warnings it takes no more.
    """

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}
        self._counts = {"error": 0, "warning": 0}
        self.failed = False

    def __enter__(self) -> None:
        return None

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> bool:
        if isinstance(error, CaseError):
            self.add(error)
        return isinstance(error, CaseError)

    def add(self, error: CaseError) -> None:
        self.failed = True
        for diagnostic in error.diagnostics:
            self._record(diagnostic)
        if self._counts["error"] > MOST_MESSAGES:
            self.finish()

    def warn(self, span: Span, message: str, hint: str, *related: tuple[Span, str]) -> None:
        self._record(Diagnostic("warning", message, span, hint, related))

    def _record(self, diagnostic: Diagnostic) -> None:
        severity = diagnostic.severity
        if diagnostic in self._found or self._counts[severity] > MOST_MESSAGES:
            return
        if self._counts[severity] == MOST_MESSAGES:
            message = f"there are more than {MOST_MESSAGES} {severity}s, and the rest are not shown"
            diagnostic = Diagnostic(severity, message, diagnostic.span, "mend the others first")
        self._counts[severity] += 1
        self._found[diagnostic] = None

    def finish(self) -> tuple[Diagnostic, ...]:
        """The warnings, or a CaseError if anything failed."""
        found = in_file_order(self._found)
        if self.failed:
            raise CaseError(found)
        return found


def in_file_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    return tuple(sorted(diagnostics, key=lambda each: (each.file, each.span.start)))


def _excerpt(span: Span, title: str) -> list[str]:
    line, offset = span.source_line.replace("\t", " "), span.column - 1
    first = max(0, offset - EXCERPT_WIDTH + 20)
    shown = line[first : first + EXCERPT_WIDTH]
    offset -= first
    marked = shown[offset : offset + span.end - span.start]
    gutter = f"{span.line:>5} | "
    return [
        f"{span.file.path}:{span.line}:{span.column}: {title}",
        gutter + shown,
        "| ".rjust(len(gutter)) + " " * display_width(shown[:offset]) + "^" * max(1, display_width(marked)),
    ]
