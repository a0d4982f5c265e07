"""Damage to a sound file: mostly slight, so that what is left gets past the parser."""

import re
from collections.abc import Sequence
from random import Random

_PIECE = re.compile(r'"[^"\n]*"|[\d.]+%?|\w+|\s+|.')
NUMBERS = [
    *[
        "0",
        "1",
        "2",
        "-1",
        "0.5",
        "100%",
        "1e-400",
        "1e400",
        "1e-3999",
        "1e99999",
        "1e308",
        "10^400",
        "1/3",
        "1/0",
        "0^0",
        "0^-1",
        "0,5",
        "8,543",
        "rest",
        "nan",
    ],
    *(
        "0 of 0",
        "3 of 10",
        "1 in 0",
        "0.5 (0 to 1)",
        "0.5 (0.5 to 0.5)",
        "0.5 (95% CI 0.1 to 0.9)",
        "9" * 400,
    ),
]
ODDITIES = [
    *"\"“”„'#,:;=()[]{}<>|&%^*/\\-−–\n\r\t\0\x1b\u00a0\u00ad\u200b\u202e\u0301\ufeffİß²٣证😀",
    *(
        '"""',
        '""',
        "/*",
        "*/",
        "//",
        "<!--",
        "&amp;",
        "&#0;",
        "<![CDATA[",
        " not ",
        " says ",
        " and ",
        " or ",
    ),
]


def mutated(samples: Sequence[str], random: Random) -> bytes:
    text = random.choice(samples)
    for _ in range(random.choice((1, 1, 1, 2, 3, 8))):
        change = random.choice((_change_piece, _change_piece, _change_line))
        text = change(text or " ", random.choice(samples), random)
    stored = text.encode(random.choice(["utf-8"] * 30 + ["utf-16"]))
    if random.random() < 0.03:
        cut = random.randrange(len(stored) + 1)
        stored = stored[:cut] + random.randbytes(random.randrange(3)) + random.choice((b"", stored[cut:]))
    return stored


def _change_piece(text: str, donor: str, random: Random) -> str:
    pieces = _PIECE.findall(text)
    numbers = [index for index, piece in enumerate(pieces) if piece[0].isdigit()] or [0]
    words = [index for index, piece in enumerate(pieces) if piece[0].isalpha()] or [0]
    anywhere = random.randrange(len(pieces))
    match random.randrange(9):
        case 0 | 1 | 2:
            pieces[random.choice(numbers)] = random.choice(NUMBERS)
        case 3 | 4:
            pieces[random.choice(words)] = pieces[random.choice(words)]
        case 5:
            pieces.insert(anywhere, random.choice(ODDITIES))
        case 6:
            pieces[anywhere] = random.choice(["", *_PIECE.findall(donor)[:: random.randint(1, 50)]])
        case 7:
            del pieces[anywhere : anywhere + random.randint(1, 4)]
        case _:
            pieces[anywhere:anywhere] = pieces[anywhere : anywhere + 4] * random.choice((1, 2, 200))
    return "".join(pieces)


def _change_line(text: str, donor: str, random: Random) -> str:
    lines = text.split("\n")
    here, there = random.randrange(len(lines)), random.randrange(len(lines))
    match random.randrange(4):
        case 0:
            del lines[here : here + random.randint(1, 3)]
        case 1:
            lines.insert(there, lines.pop(here))
        case 2:
            lines.insert(there, lines[here])
        case _:
            lines.insert(here, random.choice(donor.split("\n")))
    return "\n".join(lines)
