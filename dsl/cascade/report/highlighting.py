"""A source file's lines, with keywords, quoted text and comments marked."""

import re
from functools import cache
from typing import Literal

from cascade.diagnostics.spans import SourceFile
from cascade.report.document import Mark, Text
from cascade.syntax.keywords import KEYWORDS
from cascade.syntax.nodes import RESERVED
from cascade.syntax.parser import text_pattern

# What splitting on the tokens gives in turn: the text between them, then each of the pattern's groups.
_KINDS: tuple[Literal["quoted", "comment", "keyword"] | None, ...] = (None, "quoted", "comment", "keyword")


@cache
def _tokens() -> re.Pattern[str]:
    def any_of(words: list[str]) -> str:
        return "|".join(sorted(words, key=lambda word: (-len(word), word)))

    anywhere = any_of(
        [
            *RESERVED,
            "either way",
            "judged by",
            "above",
            "below",
            *(word for word in KEYWORDS if word.endswith((" rate", " ratio"))),
        ]
    )
    keyword = rf"(?:^[ \t]*(?i:{any_of([*KEYWORDS, 'judged by'])})|(?<![\w-])(?i:{anywhere}))(?![\w-])"
    return re.compile(rf"({text_pattern()})|(#.*)|({keyword})", re.MULTILINE)


def highlighted(file: SourceFile) -> list[Text]:
    lines: list[list[Text]] = [[]]
    parts = _tokens().split(file.text.removesuffix("\n").expandtabs(4))
    for position, part in enumerate(parts):
        for number, piece in enumerate(part.split("\n") if part else ()):
            if number:
                lines.append([])
            kind = _KINDS[position % len(_KINDS)]
            lines[-1].append(Mark(kind, piece) if kind else piece)
    return [*lines]
