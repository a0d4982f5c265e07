"""Text -> LaTeX that prints exactly that text, in any script."""

import re
import unicodedata
from functools import lru_cache

from cascade.report.document import Mark, Text

_COMMANDS = {
    "\\": "textbackslash",
    "~": "textasciitilde",
    "^": "textasciicircum",
    "|": "textbar",
    "<": "textless",
}
_COMMANDS |= {">": "textgreater", '"': "textquotedbl", "'": "textquotesingle", "`": "textasciigrave"}
_SIGNS = {
    "Λ": r"\Lambda",
    "∏": r"\prod",
    "≥": r"\geq",
    "≤": r"\leq",
    "≈": r"\approx",
    "∞": r"\infty",
    "−": "-",
}
_SIGNS |= {"×": r"{\times}", "→": r"\to"}
_ESCAPES = {
    **{character: f"\\{command}{{}}" for character, command in _COMMANDS.items()},
    **{sign: f"\\ensuremath{{{command}}}" for sign, command in _SIGNS.items()},
    **{character: f"\\{character}" for character in "{}$&#%"},
    # In braces, these join no ligature and cannot be taken for part of a command before them.
    **{character: f"{{{character}}}" for character in "[]*"},
    "_": r"\_",
    "\u00a0": "~",
    "\u00ad": r"\-",
    "\u200b": r"\allowbreak{}",
}
_SPECIAL = re.compile(
    r"([⁰¹²³⁴-⁹⁻]+)|([₀-₉]+)|([-,])(?=\3)|([^\S\u00a0]+)|(?!Λ[\u0370-\u03ff\u1f00-\u1fff])(?<![\u0370-\u03ff](?=Λ))"
    + f"[{re.escape(''.join(_ESCAPES))}]"
)
# Scripts written without spaces may break after any character, and a very long word has to break somewhere.
_UNSPACED = re.compile(r"([\u3040-\u30ff\u3400-\u9fff，。、])(?=[\u3040-\u30ff\u3400-\u9fff])")
_LONG_WORD = re.compile(r"[^\s\u200b]{22,}")
_MARKS = {"strong": "textbf", "words": "words", "name": "name", "flag": "flag", "code": "texttt"}
_MARKS |= {"keyword": "codekeyword", "comment": "codecomment", "quoted": "codequoted"}


def _replacement(match: re.Match[str]) -> str:
    raised, lowered, doubled, space = match.groups()
    if raised or lowered:
        digits = unicodedata.normalize("NFKC", match[0]).replace("−", r"\textminus{}")
        return f"\\text{'super' if raised else 'sub'}script{{{digits}}}"
    if doubled:
        return doubled + r"\kern0pt{}"
    if space:
        return r"\ " * len(space) if len(space) > 1 else " "
    return _ESCAPES[match[0]]


def _breakable(word: re.Match[str]) -> str:
    return (
        re.sub(r"(?<=[_/.]|(?<=.{6})[^\u200b])(?=[\x21-\x7e])", "\u200b", word[0])
        if word[0].isascii()
        else "".join(
            ("\u200b" if position % 6 == 0 and unicodedata.category(character) in ("Ll", "Lu", "Nd") else "")
            + character
            for position, character in enumerate(word[0], 1)
        )
    )


@lru_cache(maxsize=16384)
def escaped(text: str) -> str:
    if not text.isascii():
        text = text.replace(" × 10", "\u00a0×\u00a010")
        text = _UNSPACED.sub("\\1\u200b", unicodedata.normalize("NFC", text))
    return _SPECIAL.sub(_replacement, _LONG_WORD.sub(_breakable, text))


def inline(text: Text) -> str:
    if isinstance(text, str):
        return escaped(text)
    if not isinstance(text, Mark):
        return "".join(map(inline, text))
    return f"${text.text}$" if text.kind == "math" else f"\\{_MARKS[text.kind]}{{{escaped(text.text)}}}"
