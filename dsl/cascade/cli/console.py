"""Results to standard output and messages to standard error, on any console."""

import codecs
import errno
import io
import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, TextIO

import click

from cascade.diagnostics.messages import Diagnostic
from cascade.text.display import display_width

_SPELLED = {"Λ": "Lambda", "≈": "~", "×": "x", "−": "-", "≥": ">=", "≤": "<=", "∏": "prod ", "∞": "inf"}
_SPELLED |= {"→": "->", "…": "...", "“": '"', "”": '"', "’": "'", "–": "-", "—": "-", "±": "+/-"}
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_ENABLE_VIRTUAL_TERMINAL_PROCESSING = 4


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text, start = error.object, error.start
    if raised := re.match("[⁰¹²³⁴-⁹⁻]+", text[start:]):
        return "^" + unicodedata.normalize("NFKC", raised[0]).replace("−", "-"), start + raised.end()
    spelled = _SPELLED.get(text[start]) or unicodedata.normalize("NFKC", text[start])
    return spelled.encode("ascii", "backslashreplace").decode(), start + 1


class _SpelledHelp(click.HelpFormatter):
    """Left to itself, click sends UTF-8 to a console that only knows ASCII."""

    def getvalue(self) -> str:
        return _as_shown(super().getvalue())


def prepare_streams() -> None:
    codecs.register_error("cascade", _spell_out)
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # the caller closed it
            setattr(sys, name, Path(os.devnull).open(mode, encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cascade")
    click.Context.formatter_class = _SpelledHelp


def _discard(stream: TextIO) -> None:
    """Whatever is still to be written goes nowhere, so that Python does not fail again on leaving."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _is_closed_pipe(error: OSError) -> bool:
    if sys.platform == "win32" and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def _shows_colour(stream: TextIO) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or not stream.isatty():
        return False
    if sys.platform == "win32":
        # Its older console prints the codes themselves, unless it is asked to obey them.
        import ctypes
        import msvcrt

        console, mode = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno())), ctypes.c_ulong()
        windows = ctypes.windll.kernel32
        return bool(
            windows.GetConsoleMode(console, ctypes.byref(mode))
            and windows.SetConsoleMode(console, mode.value | _ENABLE_VIRTUAL_TERMINAL_PROCESSING)
        )
    return True


def _write(content: str | bytes, stream: TextIO) -> None:
    try:
        click.echo(content, stream, nl=False, color=_shows_colour(stream))
    except OSError as error:
        if not _is_closed_pipe(error):
            raise
        # The reader has had enough, as `head` does. The work goes on, so the exit status still tells of it.
        _discard(stream)


def give_up(error: OSError) -> NoReturn:
    _discard(sys.stdout)
    if _is_closed_pipe(error):  # under click's own output, such as --help, where it too leaves in silence
        sys.exit(1)
    with suppress(OSError):
        say(
            f"cascade: error: {error.filename or 'cannot read or write'}: {error.strerror or error}", err=True
        )
    _discard(sys.stderr)
    sys.exit(2)


def say(*lines: str, err: bool = False) -> None:
    _write("\n".join(lines) + "\n", sys.stderr if err else sys.stdout)


def say_bytes(content: bytes) -> None:
    """For a file's content, which must not be respelled to suit the console."""
    _write(content, sys.stdout)


def say_json(data: dict[str, Any]) -> None:
    say(json.dumps(data, allow_nan=False))


def complain(diagnostics: Iterable[Diagnostic]) -> None:
    def coloured(match: re.Match[str]) -> str:
        return match[1] + click.style(f"{match[2]}:", fg=_COLOURS[match[2]], bold=True)

    for diagnostic in diagnostics:
        say(re.sub(r"(?m)^(\S.*?:\d+:\d+: )(error|warning|note):", coloured, str(diagnostic)), "", err=True)


def bold(text: str) -> str:
    return click.style(text, bold=True)


def _as_shown(text: str) -> str:
    """Λ may be spelled out on this console, and then takes more room."""
    if text.isascii() or sys.stdout.errors != "cascade":
        return text
    return text.encode(sys.stdout.encoding, "cascade").decode(sys.stdout.encoding)


def columns(rows: Sequence[Sequence[str]], alignment: str, *, header: bool = True) -> list[str]:
    """`alignment` has < or > for each column."""
    rows = [[_as_shown(cell) for cell in row] for row in rows]
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        gap = " " * (width - display_width(cell))
        return cell + gap if side == "<" else gap + cell

    lines = ["  " + "  ".join(map(padded, row, widths, alignment)).rstrip() for row in rows]
    return [click.style(lines[0], dim=True), *lines[1:]] if header else lines


def open_for_reading(path: Path) -> None:
    import webbrowser

    # Windows opens a path in the program for its kind of file, with no address to decode.
    if not webbrowser.open(str(path.absolute()) if sys.platform == "win32" else path.resolve().as_uri()):
        say(f"cascade: warning: no browser could be started, so open {path} yourself", err=True)
