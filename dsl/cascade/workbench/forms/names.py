"""Short names: one made from a description, and a change of one wherever it is used."""

import re
from collections.abc import Iterator

from cascade.comparison.renaming import with_new_names
from cascade.diagnostics.messages import CallError
from cascade.diagnostics.spans import Span
from cascade.editor.outline import Outline
from cascade.syntax import tree
from cascade.syntax.naming import distinct_names, legal_name, one_line
from cascade.syntax.spelling import name_key
from cascade.workbench.text_edits import Edit

WORDS_IN_A_NAME = 2
_SMALL_WORDS = frozenset(
    {"a", "an", "and", "at", "by", "for", "from", "had", "has", "in", "is", "it", "of", "on", "that", "the"}
    | {"to", "are", "be", "been", "did", "do", "does", "have", "was", "were", "who", "with"}
)


def new_name(outline: Outline, typed: str, description: str) -> str:
    """Raises CallError if the one that was typed is taken."""
    if not typed.strip():
        return distinct_names([*outline.declared, _name_from(description)], legal_name)[-1]
    name = legal_name(one_line(typed))
    if name_key(name) in outline.declared:
        raise CallError(f"Something else is already called {name}. Choose another short name.")
    return name


def _name_from(description: str) -> str:
    words = re.findall(r"[^\W\d]\w+", description.partition(",")[0].lower())
    telling = [word for word in words if word not in _SMALL_WORDS and word not in ("not", "no", "never")]
    # What is left of a denial without its 'not' would name the opposite.
    denial = ["not"] if re.search(r"(?i)\b(?:not|no|never)\b|n['’]t\b", description) else []
    return legal_name("_".join([*denial, *telling[:WORDS_IN_A_NAME]]) or "item")


def renaming(outline: Outline, old: tree.Name, typed: str) -> list[Edit]:
    if not typed.strip():
        raise CallError("This cannot be left empty.")
    legal = legal_name(one_line(typed))
    new = legal if name_key(legal) == old.key else new_name(outline, typed, "")
    uses = outline.references(old.span.file, old.span.start, with_origin=True)
    edits = dict.fromkeys(uses, new)
    for phrase in _phrases(outline):
        if (text := with_new_names(phrase.text, {old.key: new})) != phrase.text:
            edits[phrase] = text
    return [Edit(span, text) for span, text in edits.items()]


def _phrases(outline: Outline) -> Iterator[Span]:
    """Of `set` and `exclude` lines. The outline does not look inside them."""
    for statement in outline.all_statements:
        names = [each.name for each, _ in statement.each(tree.Setting)]
        names += [label for each, _ in statement.each(tree.Exclusion) for label in each.labels]
        yield from (name.span for name in names if " " in name.text)
