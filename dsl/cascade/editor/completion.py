"""What may be typed next. The line is unfinished, so it is judged by its last words and is not parsed."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile
from typing import NamedTuple, TypeAlias

from cascade.compile.details import SCALES
from cascade.editor.outline import Outline
from cascade.syntax.keywords import KEYWORDS
from cascade.syntax.limits import LONGEST_NAME
from cascade.syntax.parser import text_pattern
from cascade.syntax.spelling import as_written, name_key, typed_key, words_of

MOST_SUGGESTIONS = 200
_CLAIMS = ("hypothesis", "event", "source")
_SOURCES = ("source", "profile")
_KINDS_AFTER = {
    **dict.fromkeys(("given", "and", "or", "not", "says", "about", "expect", "against"), _CLAIMS),
    **dict.fromkeys(("observed", "known", "compare"), ("event",)),
    **dict.fromkeys(("report", "ask"), ("source",)),
    "set": ("parameter",),
}
_RATES = [word for word, use in KEYWORDS.items() if use.under == _SOURCES and use.has_basis]
_FUNCTIONS = ("exp(", "ln(", "sqrt(", "logistic(")
_DISTRIBUTIONS = (
    "normal(mean 8, sd 2)",
    "lognormal(median 90, factor 3)",
    "poisson(mean 6)",
    "binomial(rate 0.3)",
    "circular(x 27, y 60, cep 20)",
)
_WORD = r"[^\s,:()=+*/^]"

_Choice: TypeAlias = tuple[str, str, str]  # a suggestion's text, kind and detail


class Suggestion(NamedTuple):
    text: str
    kind: str  # "keyword", "function", "state", "label", or the keyword that declares it
    detail: str
    replaces: int  # how many of the characters before the cursor


def suggestions(outline: Outline, before_the_cursor: str) -> list[Suggestion]:
    *above, typed = before_the_cursor.split("\n")
    return list(islice(_all_suggestions(outline, above, typed), MOST_SUGGESTIONS))


def _all_suggestions(outline: Outline, above: Sequence[str], typed: str) -> Iterator[Suggestion]:
    """`typed` is the line up to the cursor, and `above` the lines before it."""
    if quoted := re.fullmatch(r'\s*expect\s+ratio\s+(["“„][^"“”]*)', typed, re.IGNORECASE):
        contrasts = _contrasts(outline, quoted[1][1:])
        yield from (Suggestion(*each, len(quoted[1])) for each in contrasts)
        return
    code = re.sub(text_pattern(), "…", typed)
    if re.search('[#"“„]', code):
        return
    keyword, name = _enclosing(above)
    carried = _carried(above)
    # A keyword may be several words, so all of the clause is held against it.
    clause = re.split("[,:]", code)[-1].lstrip()
    if clause == code.lstrip() and not carried:
        allowed = [word for word, use in KEYWORDS.items() if not use.under or keyword in use.under]
        openings = list(_keywords(allowed, clause))
        if openings or not re.search(r"\s", clause):
            yield from openings
            return
    elif keyword in _SOURCES:
        yield from _keywords(_RATES, clause)
    words = [name_key(word) for word in re.findall(rf"{_WORD}+|[^\s(]", carried + code)]
    # Only the end is searched, since the search starts again from every character.
    replaces = len(re.findall(rf"{_WORD}*$", code[-LONGEST_NAME:])[0])
    begun = words.pop() if replaces else ""
    for text, kind, detail in _after(outline, words, keyword, name):
        # The language's own words are offered by their start, and the author's by any part.
        is_the_authors = kind not in ("keyword", "function")
        if name_key(text).startswith(begun) or (is_the_authors and begun in name_key(text)):
            yield Suggestion(text, kind, detail, replaces)


def _carried(above: Sequence[str]) -> str:
    """The start of the line, where commas have carried it over."""
    codes = (re.sub(text_pattern(), "…", line).partition("#")[0].rstrip() for line in reversed(above))
    return "".join(reversed(list(takewhile(lambda code: code.endswith(","), codes))))


def _enclosing(above: Sequence[str]) -> tuple[str, str]:
    """The keyword and the name of the statement that the cursor is under."""
    for line in reversed(above):
        keyword, name, *_ = [*map(name_key, line.split(maxsplit=2)), "", ""]
        if keyword in KEYWORDS and not KEYWORDS[keyword].under:
            return keyword, name
    return "", ""


def _keywords(allowed: Sequence[str], clause: str) -> Iterator[Suggestion]:
    start = words_of(clause) + (" " if clause[-1:].isspace() else "")
    for word in allowed:
        if word.startswith(start):
            yield Suggestion(word, "keyword", KEYWORDS[word].example, len(clause))


def _after(outline: Outline, words: list[str], keyword: str, enclosing: str) -> Iterator[_Choice]:
    """`keyword` and `enclosing` are those of the statement above."""
    first, last = (words[0], words[-1]) if words else ("", "")
    if words[-2:] == ["is", "not"]:
        words, last = words[:-1], "is"
    kind_of_last = outline.declared[last].head.keyword if last in outline.declared and len(words) > 1 else ""
    if first in (*_SOURCES, "stage", "like"):
        yield from _likeness(outline, [word for word in words if word != name_key("…")], enclosing)
    elif words[:2] == ["only", "in"]:
        versions = outline.versions.values() if last in ("in", ",") else ()
        yield from ((each.name.text, "version", each.description) for each in versions)
    elif first == "weights" and (len(words) == 1 or last == ","):
        yield from _hypotheses(outline)
    elif first == "bands":
        yield from _words("below", "up to") if words[-2:-1] in (["bands"], [","]) else ()
    elif words == ["expect", "ratio"]:
        yield from _contrasts(outline, "")
        yield from _words("against", "at estimates")
    elif last in ("is", "answers") and len(words) > 1:
        yield from _states(outline, words[-2])
    elif kind_of_last == "source" and first != "exclude":
        verb = "answers" if outline.states_of(last) else "says"
        yield from _words("about" if words[-2] == "ask" else verb)
    elif kind_of_last == "event" and outline.states_of(last) and words[-2] != "event":
        yield from _words("is")
    elif first == "scale":
        yield from _words(*SCALES)
    elif first == "exclude":
        yield from ((as_written(label.text), "label", "") for label in outline.labels.values())
        yield from _names(outline, ("finding",))
    elif _opens_a_condition(words):
        yield from _names(outline, _CLAIMS)
        yield from _words("at least")
    elif last in ("of", ",") and _is_counting(words):
        yield from _names(outline, _CLAIMS)
    elif last in _KINDS_AFTER:
        yield from _names(outline, _KINDS_AFTER[last])
        if last == "expect":
            yield from _words("ratio")
    elif first in ("standard", "judged") and last in (":", ","):
        yield from _hypotheses(outline)
    elif first == "contrast":
        yield from _words("against") if ":" in words and "against" not in words else ()
    elif first in KEYWORDS and not KEYWORDS[first].under and ("=" not in words or first == "event"):
        return
    else:
        if last in (":", ",", "probability", "counts"):
            yield from _row_openings(outline, last, keyword, enclosing)
        yield from _names(outline, ("parameter",))
        yield from ((function, "function", "") for function in _FUNCTIONS)


def _likeness(outline: Outline, words: list[str], enclosing: str) -> Iterator[_Choice]:
    """By their places, since the source itself may be named `like`."""
    if words == ["like"] or words[2:] == ["like"]:
        own = words[1] if words[0] in _SOURCES else enclosing
        for name, kind, description in _names(outline, ("profile",)):
            if name_key(name) != own:
                yield name, kind, description
    elif len(words) == 2 and words[0] != "like":
        yield from _words("like")


def _opens_a_condition(words: list[str]) -> bool:
    match words:
        case ["given"] | ["caused", "by"] | ["event", *_, "="] | ["contrast", *_, ":" | "against"]:
            return True
    return False


def _is_counting(words: list[str]) -> bool:
    """Whether the parts of an `at least` are being listed. A colon would have ended the condition."""
    return bool(re.search(r"\bat least \d+ of[^:]*$", " ".join(words)))


def _row_openings(outline: Outline, last: str, keyword: str, enclosing: str) -> Iterator[_Choice]:
    states = list(_states(outline, enclosing))
    yield from states
    if keyword == "finding" and last == ":":
        yield from ((each[: each.index("(") + 1], "function", each) for each in _DISTRIBUTIONS)
    elif keyword == "event" and last != "," and not states:
        yield from _words(*(word for word in ("always", "never") if word not in outline.declared))


def _words(*words: str) -> Iterator[_Choice]:
    return ((word, "keyword", "") for word in words)


def _contrasts(outline: Outline, begun: str) -> Iterator[_Choice]:
    for key, (name, sides) in outline.contrasts.items():
        if typed_key(begun) in key:
            quoted = f"“{name.text}”" if '"' in name.text else f'"{name.text}"'
            yield quoted, "contrast", " against ".join(side.span.text for side in sides)


def _hypotheses(outline: Outline) -> Iterator[_Choice]:
    yield from _names(outline, ("hypothesis",))
    yield from _states(outline, outline.compared)


def _states(outline: Outline, owner: str) -> Iterator[_Choice]:
    return ((as_written(state.text), "state", "") for state in outline.states_of(owner).values())


def _names(outline: Outline, kinds: Sequence[str]) -> Iterator[_Choice]:
    for statement in outline.declared.values():
        if statement.head.keyword in kinds:
            yield statement.declaration.name.text, statement.head.keyword, statement.declaration.description
