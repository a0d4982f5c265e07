"""The report's blocks as text for a terminal, so that its sentences and tables are written only once."""

import re
import textwrap
from collections.abc import Iterable, Iterator

import click

from cascade.cli.console import bold, columns, say
from cascade.report.document import (
    Block,
    Bullets,
    Facts,
    Heading,
    Mark,
    Paragraph,
    Table,
    Text,
    Verdict,
    unmarked,
)

WIDTH = 100


def show(blocks: Iterable[Block]) -> None:
    text = "\n".join(line for block in blocks for line in _lines(block))
    say(re.sub(r"\n{3,}", "\n\n", text).strip("\n"))


def _plain(text: Text) -> str:
    return unmarked(text).replace("\u00a0", " ")


def _flagged(text: Text) -> str:
    if isinstance(text, Mark) and text.kind == "flag":
        return click.style(text.text, fg="red", bold=True)
    return _plain(text) if isinstance(text, str | Mark) else "".join(map(_flagged, text))


def _lines(block: Block) -> Iterator[str]:
    """Figures are left out: each has a table beside it."""
    match block:
        case Heading():
            yield from ("", bold(_plain(block.text)))
        case Paragraph():
            yield from textwrap.wrap(_plain(block.text), WIDTH, initial_indent="  ", subsequent_indent="  ")
        case Bullets():
            for item in block.items:
                yield from textwrap.wrap(_plain(item), WIDTH, initial_indent="  - ", subsequent_indent="    ")
        case Verdict():
            yield from ("", f"{bold(block.figure)}   {_plain(block.against)}")
            yield from (f"  {_plain(sentence)}" for sentence in block.sentences)
        case Facts():
            for term, detail in block.pairs:
                yield from (f"  {_flagged(term)}", click.style(f"         {_plain(detail)}", dim=True))
        case Table():
            rows = [[column.heading for column in block.columns], *block.rows]
            alignment = "".join(">" if column.is_numeric else "<" for column in block.columns)
            caption = _plain(block.caption)
            yield from ("", f"  {block.label}. {caption}" if block.label else bold(caption))
            yield from (*columns([list(map(_plain, row)) for row in rows], alignment), "")
