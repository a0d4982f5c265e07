"""A declaration that has another name but the same description is the same thing, renamed."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from cascade.compile.build import build_case
from cascade.diagnostics.messages import CallError, CaseError
from cascade.disclosure.references import references
from cascade.model.case import Case
from cascade.syntax import tree
from cascade.syntax.characters import DASHES
from cascade.syntax.decoding import text_file
from cascade.syntax.folder import StoredFolder
from cascade.syntax.spelling import name_key
from cascade.syntax.tree import Name, Statement

# Many scripts write their vowels as marks, which \w does not take.
_LETTER = rf"(?:\w|[^\x00-\x7f\s“”„×{re.escape(DASHES)}])"
_WORD = re.compile(rf"{_LETTER}+(?:-(?!\d){_LETTER}+)*")
# The words that open a number's name are the language's, whatever the author has called something.
_AFTER_OUR_WORD = re.compile(r"\s+(?:of|rate|ratio|odds|alarm|that)\b", re.IGNORECASE)


class _Described(NamedTuple):
    keyword: str
    description: str


def renamings(old: Sequence[Statement], new: Sequence[Statement]) -> dict[Name, str]:
    """Each new name, by the old one."""
    before, after = _by_description(old), _by_description(new)
    old_names, new_names = ({head.name.key for _, head in _declarations(each)} for each in (old, new))
    found = {
        name: after[described].text
        for described, name in before.items()
        if described in after and after[described].key != name.key
        # Hypotheses may even swap names. Anything else that keeps its name has only been described anew.
        if described.keyword == "hypothesis" or name.key not in new_names
    }
    # No name can be taken from a declaration that keeps it. Each that is refused keeps its own in turn.
    while True:
        kept = old_names - {name.key for name in found}
        allowed = {name: new_name for name, new_name in found.items() if name_key(new_name) not in kept}
        if allowed == found:
            return found
        found = allowed


def _declarations(statements: Sequence[Statement]) -> list[tuple[str, tree.Declaration]]:
    heads = (each.head for each in statements)
    return [(head.keyword, head.content) for head in heads if isinstance(head.content, tree.Declaration)]


def _by_description(statements: Sequence[Statement]) -> dict[_Described, Name]:
    """A description that several share tells none of them apart."""
    described = [
        (_Described(keyword, " ".join(head.description.split())), head.name)
        for keyword, head in _declarations(statements)
        if head.description
    ]
    uses = Counter(key for key, _ in described)
    return {key: name for key, name in described if uses[key] == 1}


def with_new_names(phrase: str, by_key: Mapping[str, str]) -> str:
    """As in `hit rate of guard` and `"guard says van"`, which the parser takes whole."""

    def new_word(word: re.Match[str]) -> str:
        is_ours = _AFTER_OUR_WORD.match(phrase, word.end())
        return word[0] if is_ours else by_key.get(name_key(word[0]), word[0])

    return _WORD.sub(new_word, phrase)


def renamed(case: Case, statements: Sequence[Statement], names: Mapping[Name, str]) -> Case | None:
    """The same case under the new names. None if it cannot take them, as where one is already a label."""
    by_key = {name.key: new_name for name, new_name in names.items()}
    spans = defaultdict(set)
    for name in (name for each in statements for name in _names(each)):
        spans[name.span.file.name].add((name.span.start, name.span.end))
    texts = {}
    for file in case.files:
        pieces, done = [], 0
        for start, end in sorted(spans[file.name]):
            pieces += [file.text[done:start], with_new_names(file.text[start:end], by_key)]
            done = end
        texts[file.name] = "".join([*pieces, file.text[done:]])
    main, folder = case.files[0].name, StoredFolder({name: text.encode() for name, text in texts.items()})
    settings = (each.partition('"') for each in case.changes.settings)
    changes = case.changes._replace(
        settings=tuple(with_new_names(words, by_key) + quote + basis for words, quote, basis in settings)
    )
    try:
        return build_case(text_file(texts[main], main), folder, changes, is_stored=True)
    except (CaseError, CallError):
        return None


def _names(statement: Statement) -> Iterator[Name]:
    for line in (statement.head, *statement.details):
        yield from references(line.content)
        match line.content:
            case tree.Declaration(name=name) | tree.Setting(name=name):
                yield name
            case tree.Exclusion(labels=labels):
                yield from labels
            case tree.Weights(entries=entries):
                yield from (name for name, _ in entries)
