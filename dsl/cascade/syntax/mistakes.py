"""A line that the grammar refuses -> a message in the author's terms."""

import re
from collections.abc import Iterable
from itertools import islice

from cascade.syntax.diagnostics import CaseError, fault, listing
from cascade.syntax.keywords import KEYWORDS
from cascade.syntax.source import Span

MOST_CHOICES = 500

_EXPECTED = {
    "NUMERAL": "a number",
    "NAME": "a name",
    "TEXT": "text in double quotes",
    "DAY": "a date",
    "RATE": "a rate",
    "COLON": "':'",
    "EQUAL": "'='",
    "CLOSE": "')'",
    "COMMA": "','",
    "_SAYS": "'says'",
    "SIDE": "'above' or 'below'",
    "_TO": "'to'",
    "_EITHER_WAY": "'either way'",
    "$END": "the end of the line",
}
_QUOTES = '"“”„'


def nearest(word: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches  # only a faulty file pays for loading it

    # Comparing two words takes time cubic in their length, at worst.
    by_start = {choice[:40]: choice for choice in islice(choices, MOST_CHOICES)}
    close = get_close_matches(word[:40], by_start, n=1, cutoff=0.7)
    return by_start[close[0]] if close else None


def accuracy_is_not_enough(span: Span) -> CaseError:
    return fault(
        span,
        "an overall accuracy is not enough: it does not say how the mistakes divide into misses and "
        "false alarms, and a report's weight depends on that",
        "give 'hit rate 0.9, false alarm rate 0.2'; if both mistakes are equally likely, "
        "write 'correct 90% either way'",
    )


def intended_keyword(text: str) -> str | None:
    """The keyword that a line opens with, or seems to."""
    words = re.findall(r"[^\W\d]+", text[:60].lower())
    openings = [" ".join(words[:count]) for count in (3, 2, 1)]
    exact = next((opening for opening in openings if opening in KEYWORDS), None)
    return exact or next(filter(None, (nearest(opening, KEYWORDS) for opening in reversed(openings))), None)


def explain(line: Span, stuck_at: int, accepted: set[str]) -> CaseError:
    """`accepted` are the terminals that could have stood at `stuck_at`."""
    text, position, at_end = line.text, stuck_at - line.start, stuck_at == line.end
    word = re.match(r"\w[\w.%-]*|\S|", "" if at_end else text[position:])
    found = word[0] if word else ""
    span = Span(line.file, line.start + position, line.start + position + len(found))
    keyword = intended_keyword(text)

    if position == 0:
        return _unknown_opening(span, keyword)
    if found and found in _QUOTES and not re.search(f"[{_QUOTES}]", text[position:].lstrip(_QUOTES)):
        return fault(span, "this quote is never closed", 'close it with "; text of several lines needs """')
    if "$END" in accepted and keyword == "parameter":
        accepted = accepted - {"TEXT"}  # a description may follow, but a slip in the number is likelier
    wanted = listing([words for token, words in _EXPECTED.items() if token in accepted], "or")
    seen = "the line ends" if at_end else f"found '{found}'"
    return fault(span, f"expected {wanted}, but {seen}", _hint(text[:position], found, keyword, accepted))


def _unknown_opening(span: Span, keyword: str | None) -> CaseError:
    if span.text.lower() in ("accuracy", "accurate", "reliability"):
        return accuracy_is_not_enough(span)
    statements = listing([word for word, use in KEYWORDS.items() if not use.under], "or")
    return fault(
        span,
        f"a line cannot start with '{span.text}'",
        f"did you mean '{keyword}', as in: {KEYWORDS[keyword].example}"
        if keyword
        else f"a statement starts with {statements}; a comment starts with #",
    )


def _hint(before: str, found: str, keyword: str | None, accepted: set[str]) -> str:
    if re.search(r",\s*\n\s*\S*\s*\Z", before[-200:]):
        return "the line above ends in a comma, so this one continues it; remove the comma if it should not"
    if found in ("'", "‘", "’"):
        return 'text goes in double quotes, as in "A neighbour"'
    if found.lower() == "to":
        return "limits go in parentheses after a plain number, as in 0.8 (0.7 to 0.9)"
    if found.lower() in ("hit", "false", "miss", "sensitivity", "specificity") and "COMMA" in accepted:
        return "put a comma between two rates"
    if found == "±" or (found == ")" and "_TO" in accepted):
        return "write a range with 'to', as in 0.8 (0.7 to 0.9) or 0.92 (95% CI 0.88 to 0.95)"
    if found == ":" and keyword == "prior":
        return "for odds of 1:99, give one hypothesis 'prior odds 1' and the other 'prior odds 99'"
    if found.lower() in ("and", "or") and keyword in ("report", "observed", "known"):
        return (
            f"each '{keyword}' line holds one claim; for a combination, declare an event that stands for it"
        )
    if re.search(r":\s*[^\W\d]+\s*\(", before[-200:]):
        return (
            "a distribution is normal(mean 8, sd 2), lognormal(median 90, factor 3) "
            "or circular(x 27, y 60, cep 20)"
        )
    example = f"write it as in: {KEYWORDS[keyword].example}" if keyword else "check the line's form"
    if found[:1].isalpha() and re.fullmatch(
        r"(hypothesis|event|source|finding|action|version)\s+\S+\s+", before.lower()
    ):
        return f"a name is one word (join words with _ or -), and a description goes in quotes; {example}"
    return example
