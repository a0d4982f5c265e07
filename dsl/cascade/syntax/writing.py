"""The lines of a .casc file, for the commands that write one: `import`, `fit` and `learn`.

Text is made safe here. Names must already be legal: see `naming`.
"""

from collections.abc import Iterable, Sequence
from textwrap import wrap

from cascade.syntax.decoding import text_file
from cascade.syntax.formatter import formatted
from cascade.syntax.naming import LINE_WIDTH, distinct_names, one_line, quotable, quoted
from cascade.syntax.spelling import is_name

MOST_ENTRIES_KEPT_TOGETHER = 3


def comment(text: str, *, is_item: bool = False) -> list[str]:
    """An item has a dash, and its later lines hang below its first."""
    first, later = ("# - ", "#   ") if is_item else ("# ", "# ")
    return wrap(one_line(text), LINE_WIDTH, initial_indent=first, subsequent_indent=later)


def label(text: str) -> str:
    return text if is_name(text) else quoted(text)


def labels(texts: Sequence[str]) -> list[str]:
    """For the states of one event, or the answers of one scale: no two come out alike."""
    return list(map(label, distinct_names(texts, quotable)))


def declaration(keyword: str, name: str, description: str = "") -> str:
    """A description that only repeats the name is left out."""
    return f"{keyword} {name}" + (f" {quoted(description)}" if description not in ("", name) else "")


def prose(keyword: str, text: str) -> str:
    """A detail that is one text, such as a `note` or a `unit`."""
    return f"  {keyword} {quoted(text)}"


def basis(text: str) -> str:
    """To stand alone, below its row."""
    return f"    basis {quoted(text)}"


def given(claims: Iterable[str]) -> str:
    return f"given {' and '.join(claims)}:"


def listed_row(opening: str, entries: Sequence[str]) -> str:
    """A detail such as `states` or `bands`. A long one runs over several lines."""
    first, *others = entries
    lines = [f"  {opening} {first}"]
    for entry in others:
        if len(entries) > MOST_ENTRIES_KEPT_TOGETHER and len(f"{lines[-1]}, {entry},") > LINE_WIDTH:
            lines.append(f"    {entry}")
        else:
            lines[-1] += f", {entry}"
    return ",\n".join(lines)


def shares_row(opening: str, states: Sequence[str], numbers: Iterable[object]) -> str:
    return listed_row(opening, [f"{state} {number}" for state, number in zip(states, numbers, strict=True)])


def counts_row(opening: str, states: Sequence[str], counts: Iterable[object]) -> str:
    """`opening` is empty where the row has no condition."""
    return shares_row(f"{opening} counts".lstrip(), states, counts)


def file_text(paragraphs: Iterable[Iterable[str]]) -> str:
    """Each paragraph is some lines. One with none leaves no gap."""
    return "\n\n".join(filter(None, map("\n".join, paragraphs))) + "\n"


def tidied(text: str) -> str:
    """As `cascade fmt` would leave it. This parses the text, which is slow for megabytes."""
    return formatted(text_file(text, "case.casc"))
