"""Blocks as a notebook shows them, without a page around them."""

from collections.abc import Sequence
from html import escape

from cascade.report.document import Block, Heading, Section
from cascade.report.writers.html import html_environment


def blocks_html(blocks: Sequence[Block], appendix: Sequence[Block]) -> str:
    return html_environment(None).fill("notebook.j2", blocks=blocks, appendix=appendix)


def sections_html(sections: Sequence[Section]) -> str:
    blocks: list[Block] = [
        block
        for each in sections
        if each.anchor != "appendix"
        for block in (Heading(each.title), *each.blocks)
    ]
    appendix = [block for each in sections if each.anchor == "appendix" for block in each.blocks]
    return blocks_html(blocks, appendix)


def written_text_html(text: str) -> str:
    return f'<pre style="max-height: 40em; overflow: auto">{escape(text)}</pre>'
