"""A case's names -> identifiers that are legal in all three formats, so one list of evidence fits each."""

import re
from collections.abc import Sequence

from anyascii import anyascii

from cascade.syntax.naming import distinct_names

LONGEST_IDENTIFIER = 60

_BIF_WORDS = frozenset(
    {"network", "variable", "probability", "property", "type", "discrete", "default", "table"}
)
_HUGIN_WORDS = frozenset(
    {"net", "node", "potential", "data", "continuous", "decision", "utility", "function", "class", "instance"}
    | {"temporal", "inputs", "outputs", "experience", "fading", "normal", "true", "false"}
)
# Dropping these would make the states `<5` and `>5` look alike.
_SIGNS = {"<=": "le", ">=": "ge", "<": "lt", ">": "gt", "+": "plus", "%": "percent"}
_SIGN = re.compile("|".join(map(re.escape, _SIGNS)))


def node_identifiers(names: Sequence[str]) -> tuple[str, ...]:
    return distinct_names(names, lambda name: _identifier(name, "n", _BIF_WORDS | _HUGIN_WORDS))


def state_identifiers(states: Sequence[str]) -> tuple[str, ...]:
    return distinct_names(states, lambda state: _identifier(state, "s", _BIF_WORDS))


def _identifier(name: str, prefix: str, reserved: frozenset[str]) -> str:
    spelled = _SIGN.sub(
        lambda sign: f" {_SIGNS[sign[0]]} ", anyascii(name.replace("≤", "<=").replace("≥", ">="))
    )
    spelled = re.sub(r"^-(?=\d)|(?<=\w)-$", " minus ", spelled)
    word = "_".join(re.findall(r"\w+", spelled))[:LONGEST_IDENTIFIER]
    if not word[:1].isalpha():
        return f"{prefix}_{word}"
    return f"{word}_" if word.lower() in reserved else word
