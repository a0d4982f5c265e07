"""A line that the grammar refuses -> a message in the author's terms."""

import re
from collections.abc import Callable

from cascade.diagnostics.messages import CaseError, fault
from cascade.diagnostics.spans import Span
from cascade.syntax.characters import SAVE_AS_TEXT, foreign_character
from cascade.syntax.keywords import KEYWORDS
from cascade.syntax.misprinted_intervals import about_an_interval
from cascade.syntax.nodes import CALLS
from cascade.syntax.openings import accuracy_is_not_enough, intended_keyword, opening_of
from cascade.syntax.repairs import repairs
from cascade.text.phrases import listing
from cascade.text.suggestions import did_you_mean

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
    "ABOVE": "'above'",
    "BELOW": "'below'",
    "_TO": "'to'",
    "_AGAINST": "'against'",
    "UP_TO": "'up to'",
    "_EITHER_WAY": "'either way'",
    "$END": "the end of the line",
}
_QUOTES = '"“”„'
LONGEST_LINE_TO_REPAIR = 300
_DETAIL_ON_A_LINE_OF_ITS_OWN = re.compile(r"(?i)(?:only\s+in|caused\s+by|other\s+causes|weights|bands)\b")
_BOUND = r"\s*(-?[\d.,]*\d%?)"
# The side, the step to the nearest count that is left out, and how people write it.
_BOUNDS = (
    (
        "above",
        -1,
        rf"(?:at\s+least|no\s+(?:less|fewer)\s+than|>=|≥){_BOUND}|{_BOUND}(?:\s+or\s+(?:more|above|over)|\s*\+\s*\Z)",
    ),
    (
        "below",
        1,
        rf"(?:at\s+most|no\s+more\s+than|up\s+to|<=|≤){_BOUND}|{_BOUND}\s+or\s+(?:less|fewer|below|under)",
    ),
    ("above", 0, rf"(?:(?:more|greater)\s+than|over|>){_BOUND}"),
    ("below", 0, rf"(?:(?:less|fewer)\s+than|under|<){_BOUND}"),
)


def explain(line: Span, stuck_at: int, accepted: set[str], parses: Callable[[str], bool]) -> CaseError:
    """`accepted` are the terminals that could have stood at `stuck_at`."""
    text, position = line.text, stuck_at - line.start
    word = re.match(r"\w[\w.%-]{0,60}(?<![.])|\S|", text[position:])
    found = word[0] if word else ""
    span = Span(line.file, stuck_at, stuck_at + len(found))
    before, after = text[:position], text[position + len(found) :]

    def is_sound(repaired: str) -> bool:
        return len(repaired) <= LONGEST_LINE_TO_REPAIR and "\n" not in repaired and parses(repaired)

    if foreign := foreign_character(span):
        return foreign
    if position == 0:
        return _unknown_opening(line, span, is_sound)
    if found and found in _QUOTES and not re.search(f"[{_QUOTES}]", after.lstrip(_QUOTES)):
        hint = f'write: {text}"' if is_sound(f'{text}"') else "add the closing quote"
        return fault(span, "this quote is never closed", f'{hint} (text of several lines goes between """)')
    comma_above = re.search(r",\s*(?:#.*\s*)?\n\s*\Z" if found else r",\s*(?:#.*\s*)?\Z", before[-200:])
    is_final_comma = found == "," and re.match(r"[^\S\n]*(?:#|\n|\Z)", after)
    if comma_above or is_final_comma:
        at = stuck_at - len(comma_above[0]) if comma_above and found != "," else stuck_at
        return fault(
            Span(line.file, at, at + 1),
            "this line ends in a comma, so it goes on in the next, which does not fit",
            "remove the comma if the line is complete",
        )
    if _DETAIL_ON_A_LINE_OF_ITS_OWN.match(text, position) and is_sound(before) and is_sound(text[position:]):
        return fault(span, "this goes on a line of its own", f"put it on the next line: {text[position:]}")
    if bound := _hint_for_a_bound(text):
        return fault(span, "a measurement that is not exact is 'above' or 'below' a number", bound)
    near = max(0, position - LONGEST_LINE_TO_REPAIR)
    nearby = text[near : position + LONGEST_LINE_TO_REPAIR]
    if interval := about_an_interval(
        nearby, position - near, lambda mended: nearby == text and is_sound(mended)
    ):
        return fault(span, *interval)
    for complaint, repaired in repairs(before, found, after) if len(text) <= LONGEST_LINE_TO_REPAIR else ():
        if is_sound(repaired):
            return fault(span, complaint, f"write: {repaired}")
    keyword = intended_keyword(text)
    if "$END" in accepted and keyword == "parameter":
        accepted = accepted - {"TEXT"}  # a description may follow, but a slip in the number is likelier
    wanted = listing([words for token, words in _EXPECTED.items() if token in accepted], "or")
    message = f"expected {wanted or 'more'}, but {_in_its_place(found)}"
    return fault(span, message, _hint(before, found, keyword, accepted))


def _in_its_place(found: str) -> str:
    if not found:
        return "the line ends"
    return "found quoted text" if found in _QUOTES else f"found '{found}'"


def _unknown_opening(line: Span, word: Span, is_sound: Callable[[str], bool]) -> CaseError:
    text = line.text
    if word.text.lower() in ("accuracy", "accurate", "reliability"):
        return accuracy_is_not_enough(word)
    if text.startswith("{\\rtf"):
        return fault(word, "this file is in Rich Text Format", SAVE_AS_TEXT)
    hint = (
        "a line starts with a keyword, such as hypothesis, event, source or report; a comment starts with #"
    )
    if opening := opening_of(text):
        keyword, end = opening
        written = "judged by" if keyword == "judged" else keyword
        repaired = f"{written} {text[end:].lstrip()}"
        if keyword in ("otherwise", "other causes"):
            repaired = f"{written}: {text[end:].lstrip(': ')}"
        if is_sound(repaired):
            word = word._replace(end=max(word.end, line.start + end))
            hint = f"{did_you_mean(written)} Write: {repaired}"
        else:
            hint = f"did you mean '{written}', as in: {KEYWORDS[keyword].example}? A comment starts with #"
    elif not word.text[:1].isalnum():
        hint = "a comment starts with #, and any other line with a keyword"
    return fault(word, f"a line cannot start with '{word.text}'", hint)


def _hint_for_a_bound(text: str) -> str | None:
    """`above` and `below` leave their own number out, which matters only for a count."""
    for side, outward, pattern in _BOUNDS:
        if match := re.match(rf"(?i)measured\s*(?:{pattern})", text[:100]):
            number = next(filter(None, match.groups()))
            if not (outward and number.isdecimal()):
                return f"write: measured {side} {number}"
            if int(number) + outward < 0:
                return "every count is at least 0, so remove the finding; for any other value, write: measured above 0"
            return (
                f"for a count, write: measured {side} {int(number) + outward}; "
                f"for any other value, write: measured {side} {number}"
            )
    return None


def _hint_for_a_construct(before: str, found: str, keyword: str | None) -> str | None:
    if re.search(r"(?i)\bat\s+least\b", before[-300:]) or found.lower() == "least":
        return (
            "write it as in: at least 2 of fever, rash, swelling; beside 'and' or 'or' it goes in parentheses"
        )
    if keyword == "event" and "=" in before:
        return (
            "a definition joins claims, as in: event dna = direct or secondary; "
            "a number goes on the next line, as in: probability 0.3"
        )
    if re.search(r"(?i)\b(?:log|log10|logit|expit|sigmoid)\s*\([^()]*\Z", before[-200:]):
        return "the functions are exp(…), ln(…), sqrt(…) and logistic(…); for a common logarithm, write ln(x)/ln(10)"
    return None


def _hint(before: str, found: str, keyword: str | None, accepted: set[str]) -> str:
    may_be_an_answer = re.search(r"(?i)\bsays\s*\Z", before[-200:])
    on_a_scale = "for an answer on a source's scale, write 'answers' in place of 'says'"
    if found and found in _QUOTES and keyword in ("report", "observed", "known", "given", "ask"):
        otherwise = (
            "a claim names a hypothesis or an event; declare an event with these words as its description"
        )
        return f"{on_a_scale}. Otherwise {otherwise}" if may_be_an_answer else otherwise
    if may_be_an_answer and found[:1].isdigit():
        return f'{on_a_scale}, as in: report alice answers "3"'
    if (mend := _hint_for_a_construct(before, found, keyword)) is not None:
        return mend
    if found.lower() == "rest":
        return "'rest' stands only in a row of states or among the priors; here, give the number"
    if found in ("'", "‘", "’"):
        return 'text goes in double quotes, as in "A neighbour"'
    if found.lower() == "to":
        return "limits go in parentheses after a plain number, as in 0.8 (0.7 to 0.9)"
    if found == ")" and "_TO" in accepted:
        return "write a range with 'to', as in 0.8 (0.7 to 0.9) or 0.92 (95% CI 0.88 to 0.95)"
    if found == ":" and keyword == "prior":
        return "for odds of 1:99, give one hypothesis 'prior odds 1' and the other 'prior odds 99'"
    if found.lower() in ("and", "or") and keyword in ("report", "observed", "known"):
        return (
            f"each '{keyword}' line holds one claim; for a combination, declare an event that stands for it"
        )
    if re.search(r":\s*[^\W\d]+\s*\(", before[-200:]):
        return CALLS
    return f"write it as in: {KEYWORDS[keyword].example}" if keyword else "check the line's form"
