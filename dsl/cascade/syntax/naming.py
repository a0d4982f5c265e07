"""Carrying names and text into a language with other rules for them."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from cascade.syntax.spelling import is_name, name_key
from cascade.text.display import HIDDEN_CHARACTER

LINE_WIDTH = 110


def one_line(text: str) -> str:
    return HIDDEN_CHARACTER.sub("\ufffd", " ".join(text.split()))


def lines_of(*texts: str) -> tuple[str, ...]:
    return tuple(line for text in texts for part in text.split("\n") if (line := one_line(part)))


def distinct_names(wanted: Sequence[str], made_legal: Callable[[str], str]) -> tuple[str, ...]:
    """Legal names that differ by more than letter case. One that was legal already has the first claim."""
    legal = [made_legal(name) for name in wanted]
    owners: dict[str, int] = {}
    for index in sorted(range(len(legal)), key=lambda index: legal[index] != wanted[index]):
        owners.setdefault(name_key(legal[index]), index)
    clashes: Counter[str] = Counter()
    for index, stem in enumerate(legal):
        while owners.setdefault(name_key(legal[index]), index) != index:
            clashes[name_key(stem)] += 1
            legal[index] = f"{stem}_{clashes[name_key(stem)] + 1}"
    return tuple(legal)


def legal_name(name: str) -> str:
    if is_name(name):
        return name
    word = re.sub(" +", "_", "".join(each if f"_{each}".isidentifier() else " " for each in name).strip())
    return next(each for each in (word, f"{word}_" if word else "node", f"n_{word}") if is_name(each))


def quotable(text: str) -> str:
    """The language has no escapes, so one text cannot hold both straight and curly quotes."""
    text = one_line(text) or "unnamed"
    return text.translate(str.maketrans("“”", "‘’")) if '"' in text else text


def quoted(text: str) -> str:
    text = quotable(text)
    # The space, which is dropped on reading, keeps three quotes from opening a long text.
    text = f" {text}" if text[0] in '"“”' else text
    return f"“{text}”" if '"' in text else f'"{text}"'
