"""The word that was probably meant."""

from collections.abc import Iterable, Mapping
from itertools import islice

MOST_CHOICES = 500


def nearest(word: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches  # only a faulty file pays for loading it

    # Comparing two words takes time cubic in their length, at worst.
    by_start = {choice[:40]: choice for choice in islice(choices, MOST_CHOICES)}
    close = get_close_matches(word[:40], by_start, n=1, cutoff=0.7)
    return by_start[close[0]] if close else None


def suggestion(word: str, choices: Iterable[str] | Mapping[str, str], otherwise: str = "") -> str:
    """A hint. `choices` may map what is compared, such as a name without its capitals, to what is shown."""
    close = nearest(word, choices)
    if close is None:
        return otherwise
    return did_you_mean(choices[close] if isinstance(choices, Mapping) else close)


def did_you_mean(word: str) -> str:
    return f"did you mean '{word}'?"
