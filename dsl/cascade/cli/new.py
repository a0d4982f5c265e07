"""`cascade new`."""

import os
import shlex
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

import click
from click.shell_completion import CompletionItem

from cascade.cli.console import columns, say, say_bytes
from cascade.diagnostics.messages import CallError, Log
from cascade.syntax.decoding import decode_file
from cascade.syntax.parser import parse_file
from cascade.syntax.tree import Title
from cascade.text.suggestions import suggestion

SUFFIX = ".casc"


def _examples() -> dict[str, Traversable]:
    found = [each for each in files("cascade.scenarios").iterdir() if each.name.endswith(SUFFIX)]
    return dict(sorted((each.name.removesuffix(SUFFIX), each) for each in found))


def _complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    names = [] if context.params.get("names") else [name for name in _examples() if name.startswith(typed)]
    return [CompletionItem(name) for name in names] or [CompletionItem(typed, type="file")]


@click.command("new", epilog="Example: cascade new eyewitness my-case.casc")
@click.argument("names", nargs=-1, metavar="[[EXAMPLE] FILE]", shell_complete=_complete)
def command(names: tuple[str, ...]) -> None:
    """Start a case file, from an example or from a commented starter.

    Alone, it lists the examples. It never overwrites a file. With - as FILE it prints the text.
    """
    examples = _examples()
    if not names:
        say(*columns([["example", "case"], *[[name, _title(each)] for name, each in examples.items()]], "<<"))
        say(
            "", "Copy one with: cascade new EXAMPLE my-case.casc", "Or start afresh: cascade new my-case.casc"
        )
        return
    if len(names) > 2:
        raise click.UsageError("Give a FILE, or an EXAMPLE and a FILE.")
    if len(names) == 1 and names[0] in examples:
        raise CallError(f"name the file to write too, as in: cascade new {names[0]} my-case.casc")
    origin = _chosen(names[0], examples) if len(names) == 2 else files("cascade.editor") / "starter.casc"
    if names[-1] == "-":
        say_bytes(origin.read_bytes())
        return
    _create(names[-1], origin.read_bytes())
    say(
        f"Wrote {names[-1]}",
        f"See its report as you edit: cascade render {shlex.quote(names[-1])} --watch --open",
    )


def _title(example: Traversable) -> str:
    statements = parse_file(decode_file(example.read_bytes(), example.name, example.name), Log())
    return next((each.head.content.text for each in statements if isinstance(each.head.content, Title)), "")


def _chosen(name: str, examples: dict[str, Traversable]) -> Traversable:
    key = name.lower().removesuffix(SUFFIX)
    if key not in examples:
        advice = suggestion(key, list(examples), "'cascade new' lists them")
        raise CallError(f"there is no example '{name}'; {advice}")
    return examples[key]


def _create(name: str, content: bytes) -> None:
    path, is_ours = Path(name), False
    try:
        # Opened only if it is new, so that there is no moment between looking and writing.
        with path.open("xb") as stream:
            is_ours = True
            stream.write(content)
    except OSError as error:
        if is_ours:
            path.unlink()
        elif os.path.lexists(path):
            raise CallError(
                f"{path} already exists, and will not be overwritten; choose another name"
            ) from None
        raise CallError(f"cannot write {path}: {error.strerror}") from None
