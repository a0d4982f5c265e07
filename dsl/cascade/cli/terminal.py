"""The report's blocks as text for a terminal, so that its sentences are written only once."""

import textwrap
from collections.abc import Iterable, Iterator

from cascade.cli.console import bold, columns
from cascade.report.document import Block, Bullets, Heading, Paragraph, Table, Text, unmarked

WIDTH = 100


def _plain(text: Text) -> str:
    return unmarked(text).replace("\u00a0", " ")


def as_lines(blocks: Iterable[Block]) -> Iterator[str]:
    """Figures are left out: each has a table beside it."""
    for block in blocks:
        match block:
            case Heading():
                yield from ("", bold(_plain(block.text)))
            case Paragraph():
                yield from textwrap.wrap(
                    _plain(block.text), WIDTH, initial_indent="  ", subsequent_indent="  "
                )
            case Bullets():
                for item in block.items:
                    yield from textwrap.wrap(
                        _plain(item), WIDTH, initial_indent="  - ", subsequent_indent="    "
                    )
            case Table():
                rows = [[column.heading for column in block.columns], *block.rows]
                alignment = "".join(">" if column.is_numeric else "<" for column in block.columns)
                yield from ("", f"  {block.label}. {_plain(block.caption)}")
                yield from (*columns([list(map(_plain, row)) for row in rows], alignment), "")
