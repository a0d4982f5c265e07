"""What a faulty line was probably meant to open with."""

import re

from cascade.diagnostics.messages import CaseError, fault
from cascade.diagnostics.spans import Span
from cascade.syntax.keywords import KEYWORDS
from cascade.text.suggestions import nearest

_OTHER_WORDS = {
    **dict.fromkeys(("witness", "test", "expert"), "source"),
    **dict.fromkeys(("if", "when"), "given"),
    "else": "otherwise",
    "evidence": "finding",
    "fact": "observed",
    "let": "parameter",
    "title": "case",
    "as of": "as at",
    **dict.fromkeys(("hide posteriors", "no posteriors"), "posteriors hidden"),
    **dict.fromkeys(("same as", "as for", "is like", "uses"), "like"),
    **dict.fromkeys(("template", "type"), "profile"),
    **dict.fromkeys(("cause", "causes", "caused", "due to", "because of"), "caused by"),
    **dict.fromkeys(("leak", "other cause", "others", "other"), "other causes"),
    **dict.fromkeys(("only for", "only under", "only"), "only in"),
    "true positive rate": "hit rate",
    "false negative rate": "miss rate",
    "true negative rate": "correct rejection rate",
}


def opening_of(text: str) -> tuple[str, int] | None:
    """The keyword that a line opens with, or seems to, and where the words that stand for it end."""
    if re.match(r"(?i)[\w-]+\s+(?:says|answers)\b", text[:300]):
        return "report", 0
    matches = (re.match(rf"[^\W\d]+(?:[\s_-]+[^\W\d]+){{{more}}}", text[:60]) for more in (2, 1, 0))
    openings = {re.sub(r"[\s_-]+", " ", match[0].lower()): match.end() for match in matches if match}
    for words, end in openings.items():
        if words in KEYWORDS or words in _OTHER_WORDS:
            return _OTHER_WORDS.get(words, words), end
    for words, end in reversed(openings.items()):
        if keyword := nearest(words, KEYWORDS):
            return keyword, end
    return None


def intended_keyword(text: str) -> str | None:
    opening = opening_of(text)
    return opening[0] if opening else None


def accuracy_is_not_enough(span: Span) -> CaseError:
    return fault(
        span,
        "an overall accuracy is not enough: it does not say how the mistakes divide into misses and "
        "false alarms, and a report's weight depends on that",
        "give 'hit rate 0.9, false alarm rate 0.2'; if both mistakes are equally likely, "
        "write 'correct 90% either way'",
    )
