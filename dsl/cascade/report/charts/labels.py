"""Fits the author's words into a figure. The tables beside it always have them whole."""

import textwrap

from cascade.text.display import display_width


def shortened(text: str, width: int) -> str:
    if display_width(text) <= width:
        return text
    text = text[: 2 * width]
    while display_width(text) >= width:
        text = text[:-1]
    return text.rstrip() + "…"


def wrapped(text: str, width: int, most_lines: int) -> list[str]:
    text = " ".join(text.split())
    characters = width * len(text) // max(len(text), display_width(text), 1)
    lines = textwrap.wrap(text, max(1, characters))
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [" ".join(lines[most_lines - 1 :])]
    return [shortened(line, width) for line in lines]
