"""Small changes that might mend a faulty line. One is only ever suggested, and only if it then parses."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_NAME_SO_FAR = re.compile(r"(?i)(hypothesis|event|source|profile|finding|action|version|stage)\s+[\w-]+\s+")
_MORE_WORDS = re.compile(r"(?i)(?:(?!(?:says|answers|is|and|or|as|about|not)\b)[^\W\d][\w-]*\s*){1,2}")
_SINGLE_QUOTES = "'‘’"
_SPEECH = ("said", "say", "saw", "sees", "states", "stated", "reports", "reported", "claims", "testifies")
# What people write for a construct: the complaint, the pattern of the whole line, and its mend.
_DECLARED = r"""\s+[\w-]+(?:\s*["“].*["”])?)\s*"""
_NEAR_MISSES = (
    (
        "a source takes the rates of a profile with 'like'",
        rf"((?:source|profile|stage){_DECLARED}(?:\b(?:is\s+)?(?:the\s+)?(?:same\s+as|as|like|is|uses|profile)\b|:)"
        r"\s*(?:an?\s+(?=\S))?(.+)",
        r"\1 like \2",
    ),
    (
        "an event is defined with '='",
        rf"(event{_DECLARED}(?:\b(?:is|means|if|when|iff|defined\s+as)\b|:=|==|:)\s*(.+)",
        r"\1 = \2",
    ),
    (
        "a count of parts begins with 'at least'",
        r"(.*?[=(]|given)\s*(?:any\s+)?(\d+)\s+(?:or\s+more\s+)?(of\b.*)",
        r"\1 at least \2 \3",
    ),
    (
        "the two sides are joined by 'against'",
        r"(contrast\b.*?)\s*(?:\b(?:versus|vs?|rather\s+than|over)\b\.?)\s*([^\"”]+)",
        r"\1 against \2",
    ),
    ("a contrast needs a name", r"contrast:?\s+([^\"“:]+)", r'contrast "Its name": \1'),
    ("the name of a contrast goes in double quotes", r"contrast\s+([^\"“:]+?)\s*:(.+)", r'contrast "\1":\2'),
    (
        "a value in a band follows '='",
        r"((?:observed|known)\s+[\w-]+)\s*(?:\bis\b|:|\s)\s*([-\d.].*)",
        r"\1 = \2",
    ),
    (
        "the unit is the event's own, and does not follow the value",
        r"((?:observed|known)\s.*=\s*[-\d.,]+)\s+\S+",
        r"\1",
    ),
    (
        "a distribution names its numbers",
        r"(.*\bpoisson)\s*\((?:(?:lambda|mean|λ)\s*[=:])?\s*(.*)",
        r"\1(mean \2",
    ),
    ("a distribution names its numbers", r"(.*\bbinomial)\s*\((?:p|rate)\s*[=:]\s*(.*)", r"\1(rate \2"),
)


class Repair(NamedTuple):
    complaint: str
    line: str


def repairs(before: str, found: str, after: str) -> Iterator[Repair]:
    """For a line that stops making sense at `found`, the likeliest first."""
    kept, rest = before.rstrip(), found + after
    yield from _near_misses(before + rest)
    if found in (":", "=", ".", ";", ",") and not (kept[-1:].isdigit() and after.lstrip()[:1].isdigit()):
        sign = "full stop" if found == "." else f"'{found}'"
        yield Repair(f"this {sign} does not belong here", f"{kept} {after.lstrip()}".rstrip())
    # After a declared name, more words are likelier to be the rest of it than a definition.
    is_one_name = _NAME_SO_FAR.fullmatch(before) and not re.search(r"(?i)\b(?:and|or|at\s+least)\b", rest)
    for sign in ":" if is_one_name else ":=":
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
    if remark := re.fullmatch(r"(.*[\d%])\s*\(([^\W\d].*)\)", before + rest):
        yield Repair("words cannot follow a number in parentheses", f'{remark[1]} basis "{remark[2]}"')


def _near_misses(line: str) -> Iterator[Repair]:
    for complaint, pattern, mend in _NEAR_MISSES:
        if match := re.fullmatch(pattern, line, re.IGNORECASE):
            yield Repair(complaint, match.expand(mend))
    if line.lower().startswith("bands"):
        worded = re.sub(r"(?i)\s*(?:<|\bunder\b)\s*", " below ", re.sub(r"\s*(?:<=|≤)\s*", " up to ", line))
        yield Repair(
            "each band but the last ends 'below' a number, or 'up to' it",
            re.sub(r"(?i)\s*(?:>=?|≥|\b(?:above|over|from)\b)[^,]*$", "", worded),
        )


def _joined(before: str, sign: str, after: str) -> str:
    gap = " " if sign == "=" else ""
    return f"{before}{gap}{sign} {after.lstrip()}"
