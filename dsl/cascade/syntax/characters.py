"""Characters that a reader cannot see, or that only look like the ones that the language uses."""

import unicodedata

from cascade.diagnostics.messages import CaseError, Log, fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.text.display import HIDDEN_CHARACTER

# What Word and other programs put for a hyphen or a minus.
DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
SAVE_AS_TEXT = "save it again as plain text (.txt in Word), with the encoding UTF-8"

_IN_PLACE_OF = {
    "«": 'text goes in double quotes, as in "A neighbour"',
    "「": 'text goes in double quotes, as in "A neighbour"',
    "±": "write a range with 'to', as in 0.8 (0.7 to 0.9) or 0.92 (95% CI 0.88 to 0.95)",
    "•": "turn off the bullets: a line starts with its keyword",
    "÷": "write / to divide",
    "、": "type ',' in its place",
}


def _called(character: str) -> str:
    return f"U+{ord(character):04X} {unicodedata.name(character, '').lower()}".strip()


def check_nothing_is_hidden(file: SourceFile, log: Log) -> None:
    """One error for each line that has such a character."""
    if (position := file.text.find("\0")) >= 0:
        span = Span(file, position, position + 1)
        raise fault(span, "this file is not plain text, or is UTF-16 with no byte-order mark", SAVE_AS_TEXT)
    if file.stray_return is not None:
        log.add(
            fault(
                Span(file, file.stray_return, file.stray_return + 1),
                "this line ends in a bare carriage return, unlike the others, so some programs would hide it",
                "delete the line break and type it again",
            )
        )
    position = 0
    while position >= 0 and (hidden := HIDDEN_CHARACTER.search(file.text, position)):
        first, position = Span(file, *hidden.span()), file.text.find("\n", hidden.end())
        log.add(
            fault(
                first,
                f"the invisible character {_called(first.text)} could hide or reorder text for a reader",
                "delete it; if it is a line or page break from Word, press Enter in its place",
            )
        )


def foreign_character(word: Span) -> CaseError | None:
    """The error for the first character of a word that was probably meant as another, or not at all."""
    for position, character in enumerate(word.text, word.start):
        span, plain = Span(word.file, position, position + 1), unicodedata.normalize("NFKC", character)
        category = unicodedata.category(character)
        if character.isascii() or character in "\u2011\u200c\u200d":
            continue
        if category == "Cf":
            return fault(
                span,
                f"there is an invisible character here, {_called(character)}",
                "delete it, or retype the word",
            )
        if category == "Nd" and position == word.start:
            hint = "write numbers with the digits 0 to 9"
        elif "SUPERSCRIPT" in unicodedata.name(character, ""):
            hint = "write a power with ^, as in 10^9"
        elif plain.isascii() and len(plain) == 1 and not plain.isalnum():
            hint = f"type '{plain}' in its place"
        elif not (hint := _IN_PLACE_OF.get(character, "")):
            continue
        return fault(span, f"'{character}' ({_called(character)}) cannot be read here", hint)
    return None
