"""`cascade verify`."""

import sys
from os.path import commonprefix
from pathlib import Path

import click

from cascade.cli.console import say, say_json
from cascade.cli.options import json_option
from cascade.files.disk import read_bytes
from cascade.text.display import HIDDEN_CHARACTER

LONGEST_QUOTE = 300


@click.command("verify", epilog="Example: cascade verify report.html")
@click.argument("report", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@json_option
def command(report: Path, as_json: bool) -> None:
    """Recompute an HTML report from the sources inside it.

    This shows that the report is consistent with those sources, not who wrote either.
    """
    from cascade.report.case.verification import LARGEST_REPORT, verify

    result = verify(read_bytes(report, LARGEST_REPORT), report)
    for where, found, recomputed in result.differences:
        shared = len(commonprefix([found, recomputed]))  # noqa: RUF071 (texts, not paths)
        start = max(0, shared - LONGEST_QUOTE // 2)
        say(
            f"{report}: error: {_quoted(where)} does not follow from the sources",
            f"  the report has: {_quoted(found, start)}",
            f"  recomputed:     {_quoted(recomputed, start)}",
            err=True,
        )
    if as_json:
        say_json(result.to_dict())
    else:
        say(
            f"{report} is {'NOT ' * bool(result.differences)}consistent with the sources and options inside it."
        )
        if not result.is_same_build:
            say(
                f"It was made by another version (Cascade {_quoted(result.made_by)}), so only its "
                "sources and numbers were compared."
            )
        if result.unverified:
            say("Unverified:", *(f"  {_quoted(text)}" for text in result.unverified))
        say(
            "This shows consistency, not authorship: anyone can change the sources and make the report again."
        )
    sys.exit(1 if result.differences else 0)


def _quoted(text: str, start: int = 0) -> str:
    part = text[start : start + LONGEST_QUOTE]
    return (
        "…" * bool(start) + HIDDEN_CHARACTER.sub("\ufffd", part) + "…" * (len(text) > start + LONGEST_QUOTE)
    )
