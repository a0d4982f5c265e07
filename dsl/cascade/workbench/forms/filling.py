"""The whole form for a case, and what the page does to it -> edits of the text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cascade.diagnostics.messages import CallError, CaseError, Log
from cascade.editor.outline import Outline
from cascade.syntax import tree
from cascade.syntax.decoding import text_file
from cascade.syntax.parser import parse_file
from cascade.syntax.tree import Statement
from cascade.workbench.case_files import Json, place
from cascade.workbench.forms import wording
from cascade.workbench.forms.additions import added, additions
from cascade.workbench.forms.cards import Card, account_of
from cascade.workbench.forms.fields import Field
from cascade.workbench.text_edits import Edit, edited_text, extent, removal, with_its_basis

# More would be slow to draw, and no easier to read than the text.
MOST_CARDS = 400


class Section(NamedTuple):
    title: str
    short: str
    purpose: str
    keywords: tuple[str, ...]


SECTIONS = (
    Section("The case", "Case", "", ("case",)),
    Section(
        "The rival accounts",
        "Accounts",
        "Give at least two, of which only one can be true. The evidence is weighed for the first against each other.",
        ("hypothesis", "compare"),
    ),
    Section(
        "What may have happened",
        "Events",
        "Things that a witness could speak to, and that are more probable on one account than on another.",
        ("event",),
    ),
    Section("The witnesses and tests", "Witnesses", "How far each can be relied on.", ("source", "profile")),
    Section(
        "The evidence",
        "Evidence",
        "What was said, established or found, in the order in which it is to be weighed.",
        ("report", "observed", "known", "finding", "moment"),
    ),
)
# These two have nothing to add, so they are shown only if the case has something for them.
_SHARED = Section(
    "Shared numbers",
    "Numbers",
    "Each stands wherever its short name is given in place of a number.",
    ("parameter",),
)
_REST = Section(
    "The rest of the case",
    "The rest",
    "A line that has no form is shown as it is written, and is left alone.",
    (),
)
_KINDS = {
    "case": "Particulars",
    "hypothesis": "Account",
    "source": "Witness or test",
    "report": "Testimony",
    "observed": "Established fact",
    "known": "Agreed background",
    "parameter": "Shared number",
    "expect": "Check of the result",
    "ask": "Not yet asked",
    "judged": "Judgment",
    "": "Unreadable line",
}


def _keyed(outline: Outline) -> Iterator[tuple[str, Statement]]:
    """A key outlasts an edit of its statement, unless that renames it."""
    seen: Counter[str] = Counter()
    for statement in outline.all_statements:
        head = statement.head
        stem = (
            f"{head.keyword} {head.content.name.key}"
            if isinstance(head.content, tree.Declaration)
            else head.keyword
        )
        seen[stem] += 1
        yield f"{stem} {seen[stem]}", statement


def forms(outline: Outline) -> Json:
    choices = wording.choices(outline)
    offered = list(additions(outline, choices)) if outline.files else []
    keyed = list(_keyed(outline))
    cards: dict[Section, list[Json]] = {section: [] for section in (*SECTIONS, _SHARED, _REST)}
    for key, statement in islice(keyed, MOST_CARDS):
        keyword = statement.head.keyword
        section = next((each for each in cards if keyword in each.keywords), _REST)
        parts = [each.to_dict() for each in Card(outline, choices, statement).parts()]
        kind = _KINDS.get(keyword, keyword.capitalize())
        cards[section].append({"key": key, "kind": kind, "parts": parts, "place": place(extent(statement))})
    sections = [
        {
            "title": section.title,
            "short": section.short,
            "purpose": section.purpose,
            "cards": cards[section],
            "additions": [each.to_dict() for each in offered if each.keyword in section.keywords],
        }
        for section in cards
        if cards[section] or section in SECTIONS
    ]
    return {
        "sections": sections,
        "choices": choices,
        "not_shown": max(0, len(keyed) - MOST_CARDS),
    }


def next_step(outline: Outline) -> str:
    """For a case that has no result because it has only been begun."""
    statements = outline.all_statements
    is_begun = all(each.head.keyword in ("case", "hypothesis") and not each.damaged for each in statements)
    if outline.files and is_begun and len(wording.declared(outline, "hypothesis")) < 2:
        return "Begin with two rival accounts of what happened. The answer will appear here."
    return ""


def edits_for(outline: Outline, action: Json) -> list[Edit]:
    """Raises CallError, with words for the person who is typing."""
    choices = wording.choices(outline)
    statements = dict(_keyed(outline))
    gone = CallError("The text has changed, and this is no longer in it.")
    if action["do"] == "remove checks":
        return [removal(extent(each)) for each in statements.values() if each.head.keyword == "expect"]
    if action["do"] == "add":
        addition = next((each for each in additions(outline, choices) if each.keyword == action["key"]), None)
        if not addition:
            raise gone
        return _readable([added(outline, choices, addition, action["answers"])])
    if not (statement := statements.get(action["card"])):
        raise gone
    if action["do"] == "remove":
        return list(_removals(statement, list(statements.values())))
    for part in Card(outline, choices, statement).parts():
        if isinstance(part, Field) and part.question.key == action["key"]:
            return [] if action["value"] == part.value else _readable(part.change(action["value"]))
    raise gone


def _removals(statement: Statement, statements: Sequence[Statement]) -> Iterator[Edit]:
    """An account takes its rows with it, since no form could remove those afterwards."""
    yield removal(extent(statement))
    if statement.head.keyword == "hypothesis" and isinstance(statement.head.content, tree.Declaration):
        for row, line in (found for each in statements for found in each.each(tree.Row)):
            if account_of(row) == statement.declaration.name.key and row.body:
                yield removal(with_its_basis(line))


def _readable(edits: list[Edit]) -> list[Edit]:
    """A line that could not be read would lose its form, so it is never written."""
    for file in {each.span.file for each in edits}:
        faults = _faults(edited_text(file, edits))
        # The earlier text is parsed only if there is something to look for in it.
        if faults and (fresh := faults - _faults(file.text)):
            raise CallError(f"That cannot be written here: {next(iter(fresh))}.")
    return edits


def _faults(text: str) -> Counter[str]:
    log = Log()
    try:
        parse_file(text_file(text, ""), log)
        log.finish()
    except CaseError as error:
        return Counter(each.message for each in error.diagnostics if each.severity == "error")
    return Counter()
