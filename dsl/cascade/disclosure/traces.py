"""Warnings of what could still tell a reader about evidence that the version excludes."""

import re
from collections.abc import Iterator, Sequence

from cascade.diagnostics.messages import Log
from cascade.diagnostics.spans import Span
from cascade.model.case import Case
from cascade.syntax import tree
from cascade.syntax.nodes import name_key
from cascade.syntax.parser import text_pattern
from cascade.syntax.tree import Name, Statement


def traces_of_excluded(excluded: Sequence[Statement], disclosed: Case, log: Log) -> None:
    if not excluded:
        return
    speakers = {
        name_key(source) for item in (*disclosed.evidence, *disclosed.known) for source in item.sources
    }
    staying = {name_key(each.name) for each in disclosed.events} | {
        name_key(each.name) for each in disclosed.sources
    }
    in_question = {name_key(each.name) for each in disclosed.hypotheses}
    gone: dict[str, Name] = {}
    for statement in excluded:
        for name, is_own in _names(statement):
            if name.key not in staying | in_question:
                gone.setdefault(name.key, name)
            elif is_own and name.key not in speakers:
                log.warn(
                    statement.head.span,
                    f"this line is left out, but '{name.text}' has to stay, because something else depends on it",
                    "the reader will see its description and its numbers, and the rows that mention it",
                )
    _warn_of_mentions(gone, disclosed, log)


def _names(statement: Statement) -> Iterator[tuple[Name, bool]]:
    """Each with whether it is the item's own, and not merely what a source spoke about."""
    head = statement.head.content
    if isinstance(head, tree.Declaration):
        yield head.name, True
    elif isinstance(head, tree.Assertion):
        claim = head.claim
        yield from ((name, True) for name in (*claim.speakers, *filter(None, [head.label])))
        yield claim.subject, not claim.speakers


def _warn_of_mentions(gone: dict[str, Name], disclosed: Case, log: Log) -> None:
    """In the author's own words, which nothing here can reword, or in a name such as `no_confession`."""
    if not gone:
        return
    spellings = "|".join(re.escape(key).replace("_", "[ _]") for key in gone)
    mention = re.compile(rf"(?<![^\W_])(?:{spellings})(?![^\W_])", re.IGNORECASE)
    words = re.compile(rf"{text_pattern()}|^[ \t]*(?i:version)\b.*", re.MULTILINE)
    for file in disclosed.files:
        for passage in words.finditer(file.text):
            if found := mention.search(file.text, *passage.span()):
                log.warn(
                    Span(file, *found.span()),
                    f"the reader will see this mention of '{found[0]}', which the version excludes",
                    "reword it, or put it in a note under the excluded item",
                )
        if found := mention.search(file.name):
            log.warn(
                Span(file, 0, 0),
                f"the reader will see this file's name, which mentions '{found[0]}'",
                "the version excludes that, so rename the file",
            )
