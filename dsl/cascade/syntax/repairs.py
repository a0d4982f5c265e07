"""Small changes that might mend a faulty line. One is only ever suggested, and only if it then parses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from cascade.syntax.characters import DASHES

_NAME_SO_FAR = re.compile(r"(?i)(hypothesis|event|source|finding|action|version|stage)\s+[\w-]+\s+")
_MORE_WORDS = re.compile(r"(?i)(?:(?!(?:says|answers|is|and|or|as|about|not)\b)[^\W\d][\w-]*\s*){1,2}")
_SINGLE_QUOTES = "'‘’"
_SPEECH = ("said", "say", "saw", "sees", "states", "stated", "reports", "reported", "claims", "testifies")


class Repair(NamedTuple):
    complaint: str
    line: str


def repairs(before: str, found: str, after: str) -> Iterator[Repair]:
    """For a line that stops making sense at `found`, the likeliest first."""
    kept, rest = before.rstrip(), found + after
    if found in (":", "=", ".", ";", ",") and not (kept[-1:].isdigit() and after.lstrip()[:1].isdigit()):
        sign = "full stop" if found == "." else f"'{found}'"
        yield Repair(f"this {sign} does not belong here", f"{kept} {after.lstrip()}".rstrip())
    for sign in ":=":
        if found in (":", "=", ";"):
            yield Repair(f"'{sign}' is needed here, not '{found}'", _joined(kept, sign, after))
        elif rest:
            yield Repair(f"'{sign}' is missing before '{found}'", _joined(kept, sign, rest))
    if found.lower() in ("and", ";"):
        yield Repair(f"a comma is needed here, not '{found}'", _joined(kept, ",", after))
    elif found[:1].isalpha():
        yield Repair(f"a comma is missing before '{found}'", _joined(kept, ",", rest))
    if found.lower() in _SPEECH:
        yield Repair(f"the word for what a source states is 'says', not '{found}'", f"{before}says{after}")
    if kept != before and kept[-1:].isalnum() and (words := _MORE_WORDS.match(rest)):
        name, tail = "_".join(words[0].split()), rest[len(words[0].rstrip()) :]
        yield Repair("a name is one word, with no spaces", f"{kept}_{name}{tail}")
    if _NAME_SO_FAR.fullmatch(before) or kept.lower() in ("case", "note", "basis", "moment", "include"):
        yield Repair("text goes in double quotes", f'{kept} "{rest.strip(_SINGLE_QUOTES)}"')
    if ranged := re.search(rf"(?<=[\d%])\s*[-{DASHES},]\s*(?=[\d.]+%?\))", before + rest):
        line = ranged.string
        yield Repair("a range is written with 'to'", f"{line[: ranged.start()]} to {line[ranged.end() :]}")
    if remark := re.fullmatch(r"(.*[\d%])\s*\(([^\W\d].*)\)", before + rest):
        yield Repair("words cannot follow a number in parentheses", f'{remark[1]} basis "{remark[2]}"')


def _joined(before: str, sign: str, after: str) -> str:
    return f"{before}{' ' * (sign == '=')}{sign} {after.lstrip()}"
