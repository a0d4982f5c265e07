"""Runs the `cascade` command in this process."""

import json
from pathlib import Path
from typing import Any

from click.testing import CliRunner, Result

from cascade.cli.main import cascade


def run(*arguments: object, stdin: str | None = None) -> Result:
    """An exception that would reach the user as a traceback is raised here."""
    return CliRunner().invoke(cascade, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def saved(folder: Path, text: str, name: str = "case.casc") -> Path:
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def strict_json(text: str) -> Any:
    def refuse(constant: str) -> None:
        raise AssertionError(f"{constant} is not JSON")

    found = json.loads(text, parse_constant=refuse)
    assert found["schema"] == 1
    return found
