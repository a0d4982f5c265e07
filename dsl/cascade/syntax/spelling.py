"""How a name may be spelled, and when two spellings are one name."""

import re
import unicodedata
from functools import lru_cache

from cascade.syntax.characters import DASHES

RESERVED = frozenset(
    {"not", "and", "or", "is", "says", "answers", "rest", "of", "in", "to", "as", "about", "against"}
    | {"basis", "counts", "odds", "ratio", "correct", "sensitivity", "specificity"}
)
PLAIN_SIGNS = str.maketrans(dict.fromkeys(DASHES, "-") | {"×": "*"})
_JOINERS = str.maketrans("", "", "-\u2010\u2011\u200c\u200d")
# Two names that look the same are the same, whatever unseen characters they hold.
_UNSEEN = re.compile("[\u00ad\u034f\u061c\u115f\u1160\u200b-\u200f\u2060-\u2064\ufe00-\ufe0f]")


def name_key(text: str) -> str:
    if text.isascii():
        return text.lower()
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    return _UNSEEN.sub("", folded).replace("\u2010", "-")


def is_name(text: str) -> bool:
    """Whether `text` can be written without quotes."""
    return (
        text.translate(_JOINERS).isidentifier()
        and not re.search(r"^-|-(?![^\W\d])", text.translate(PLAIN_SIGNS))
        and name_key(text) not in RESERVED
    )


@lru_cache(maxsize=256)
def words_of(token: str) -> str:
    # A search that ignores case also takes the Turkish İ and ı for an i, and the long ſ for an s.
    plain = token.translate(PLAIN_SIGNS).translate(str.maketrans("İıſ-", "iis "))
    return " ".join(plain.lower().split())


_NO_QUOTES = str.maketrans("", "", '"“”„')


def typed_key(text: str) -> str:
    """What is left of a number's name, or of a claim, once the ways of typing it are set aside."""
    return " ".join(name_key(text).translate(_NO_QUOTES).split())


def input_key(name: str) -> str:
    return typed_key(name).removeprefix("the ")


def as_written(state: str) -> str:
    """A state or an answer, in quotes if it needs them."""
    if is_name(state):
        return state
    return f"“{state}”" if '"' in state else f'"{state}"'
