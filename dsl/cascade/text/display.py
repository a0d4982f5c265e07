"""What text does on a screen: how wide it is, and what it can hide."""

import re
import unicodedata

# Characters that can move the cursor, break a line unseen or reorder what a reader sees.
HIDDEN_CHARACTER = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u206f\ud800-\udfff\ufeff\ufff9-\ufffb\ufffe\uffff]"
)


def display_width(text: str) -> int:
    """Columns in a terminal: none for a combining mark, two for a Chinese character."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(character) in ("W", "F") else 1
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )
