"""Builds the report's sentences. Only our own wording is read for markup; what fills it in stays text."""

import datetime
import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TypeAlias

from cascade.inference.results import Pair
from cascade.model.case import Case
from cascade.model.declarations import (
    Event,
    Evidence,
    Finding,
    Hypothesis,
    Proposition,
    Source,
)
from cascade.model.quantities import Number
from cascade.model.roles import Condition
from cascade.report.document import Mark, Text, unmarked
from cascade.text.phrases import capitalised

# All that has a name and a description.
Declared: TypeAlias = Hypothesis | Event | Source | Finding

_MARKUP = re.compile(r"\$([^$]+)\$|\*\*([^*]+)\*\*|\{(\w*)\}")


@cache
def _parts(wording: str) -> list[str | None]:
    return _MARKUP.split(wording)


def say(wording: str, *fillers: Text, **named: Text) -> Text:
    """`wording` may hold $mathematics$, **emphasis**, and {} or {name} for the fillers."""
    parts, unused = _parts(wording), iter(fillers)
    text: list[Text] = [parts[0] or ""]
    for start in range(1, len(parts), 4):
        math, strong, field, after = parts[start : start + 4]
        if field is None:
            text.append(Mark("math", math) if math else Mark("strong", strong or ""))
        else:
            text.append(named[field] if field else next(unused))
        text.append(after or "")
    return together(*text)


def together(*parts: Text) -> Text:
    """Without the empty parts and needless nesting, through which every writer would have to walk."""
    kept = tuple(filter(None, parts))
    if len(kept) > 1:
        return kept
    return kept[0] if kept else ""


def name(text: str) -> Mark:
    return Mark("name", text)


def words(text: str) -> Mark:
    return Mark("words", " ".join(text.split()))


def quoted(text: str) -> Text:
    return "“", words(text.removesuffix(".")), "”"


def paragraphs(text: str) -> list[Mark]:
    return [words(each) for each in re.split(r"\n\s*\n", text) if each.strip()]


def joined(items: Iterable[Text], separator: str) -> Text:
    parts = [part for item in items for part in (separator, item)]
    return together(*parts[1:])


def series(items: Sequence[Text], most: int = 8, joiner: str = "and") -> Text:
    """'a, b and c', or 'a, b and 7 others'."""
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} others"]
    return (joined(items[:-1], ", "), f" {joiner} ", items[-1]) if len(items) > 1 else together(*items)


def names(texts: Iterable[str], most: int = 8) -> Text:
    return series(list(map(name, dict.fromkeys(texts))), most)


def named(hypothesis: Hypothesis) -> Text:
    """A side that joins several claims is bracketed, so that its `and` is not read as the sentence's."""
    is_compound = sum(isinstance(each, Proposition) for each in hypothesis.wording) > 1
    return ("[", name(hypothesis.name), "]") if is_compound else name(hypothesis.name)


def filled(wording: str, case: Case, first: Text, other: Text) -> Text:
    """Fills in a sentence about two hypotheses, which may also name a band of the author's own scale."""
    own_bands = () if isinstance(case.details.scale, str) else case.details.scale
    bands = {f"band{place}": quoted(text) for place, (text, _) in enumerate(own_bands, 1)}
    return say(wording, first=first, other=other, **bands) if wording else ""


def about(wording: str, case: Case, pair: Pair) -> Text:
    return filled(wording, case, *(named(case.hypotheses[each]) for each in pair))


def given(condition: Condition) -> Text:
    """To follow what a row says. Empty for a row that always holds."""
    if condition.is_all_other_cases:
        return condition.suffix
    return (" given ", name(condition.claims)) if condition.claims else ""


def introduced(case: Case, item: Evidence) -> Text:
    """An item of evidence, with the author's description of its source or event."""
    if item.proposition:
        variable = case.variables[item.proposition.variable]
        owner = (
            case.source_named[variable.source]
            if variable.source
            else case.event_of[item.proposition.variable]
        )
        description = owner.description
    else:
        description = next(finding.description for finding in case.findings if finding.name == item.label)
    return name(item.wording), reading_of(item), (" (", words(description), ")") if description else ""


def reading_of(item: Evidence) -> Text:
    return (", at ", words(item.reading)) if item.reading else ""


def date_text(day: datetime.date | None) -> str:
    if isinstance(day, datetime.datetime):
        return day.isoformat(" ", "seconds" if day.second else "minutes")
    return day.isoformat() if day else ""


def input_name(number: Number, *, as_heading: bool = False) -> Text:
    if number.description:
        return name(number.parameter), " (", words(number.description), ")"
    if number.parameter:
        return name(number.parameter)
    label = number.identity.label
    return words(capitalised(label) if as_heading else number.name)


def sentence(text: str) -> str:
    """Only a word known to be ours is given a capital: a name or a symbol must keep its case."""
    is_ours = re.match(r"(?:the|a|an|all|there|this|part|so|impact) ", text)
    return (capitalised(text) if is_ours else text) + "."


def opening(text: Text) -> Text:
    """To start a sentence or a cell. Only our own words get a capital."""
    if isinstance(text, str):
        return capitalised(text)
    if isinstance(text, Mark):
        return text
    parts = [each for each in text if unmarked(each)]
    return (opening(parts[0]), *parts[1:]) if parts else ""
