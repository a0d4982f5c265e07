"""Results to standard output and messages to standard error, on any console."""

import codecs
import io
import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import click

from cascade.syntax.diagnostics import Diagnostic, display_width

_SPELLED = {"Λ": "Lambda", "≈": "~", "×": "x", "−": "-", "≥": ">=", "≤": "<=", "∏": "prod ", "∞": "inf"}
_SPELLED |= {"→": "->", "…": "...", "“": '"', "”": '"', "’": "'", "–": "-", "—": "-", "±": "+/-"}
_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}


def _spell_out(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text, start = error.object, error.start
    if raised := re.match("[⁰¹²³⁴-⁹⁻]+", text[start:]):
        return "^" + unicodedata.normalize("NFKC", raised[0]).replace("−", "-"), start + raised.end()
    spelled = _SPELLED.get(text[start]) or unicodedata.normalize("NFKC", text[start])
    return spelled.encode("ascii", "backslashreplace").decode(), start + 1


def prepare_streams() -> None:
    codecs.register_error("cascade", _spell_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="cascade")


def say(*lines: str, err: bool = False) -> None:
    stream, text = sys.stderr if err else sys.stdout, "\n".join(lines)
    click.echo(text, stream, color=False if os.environ.get("NO_COLOR") else None)


def say_json(data: dict[str, Any]) -> None:
    say(json.dumps(data, allow_nan=False))


def complain(diagnostics: Iterable[Diagnostic]) -> None:
    def coloured(match: re.Match[str]) -> str:
        return match[1] + click.style(f"{match[2]}:", fg=_COLOURS[match[2]], bold=True)

    for diagnostic in diagnostics:
        say(re.sub(r"(?m)^(\S.*?:\d+:\d+: )(error|warning|note):", coloured, str(diagnostic)), "", err=True)


def bold(text: str) -> str:
    return click.style(text, bold=True)


def columns(rows: Sequence[Sequence[str]], alignment: str, *, header: bool = True) -> list[str]:
    """`alignment` has < or > for each column."""
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, side: str) -> str:
        gap = " " * (width - display_width(cell))
        return cell + gap if side == "<" else gap + cell

    lines = ["  " + "  ".join(map(padded, row, widths, alignment)).rstrip() for row in rows]
    return [click.style(lines[0], dim=True), *lines[1:]] if header else lines
