"""The `name = value;` lines of a block in Hugin's NET language."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from lark import Token

from cascade.diagnostics.messages import fault
from cascade.diagnostics.spans import SourceFile, Span
from cascade.exchange.decimals import WrittenNumber, read_numbers
from cascade.exchange.grammars import parts_of, span_of

_ESCAPES = {"n": "\n", "t": "\t", "r": "", '"': '"', "\\": "\\"}
_ONLY_ONCE = ("states", "state_values", "subtype", "data", "model_nodes", "model_data")


def unquoted(string: str) -> str:
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[0]), string[1:-1])


class Attributes:
    def __init__(self, file: SourceFile, block: Any) -> None:
        self._file = file
        self._values: dict[str, list[Token]] = {}
        self.spans: dict[str, Span] = {}  # of the name; for `model_data`, of the whole line
        for first, *values in parts_of(block, "attribute"):
            name = "model_data" if first.type == "MODEL_DATA" else str(first)
            if name in self._values and name in _ONLY_ONCE:
                raise fault(span_of(file, first), f"'{name}' is given twice", "keep one")
            self._values[name], self.spans[name] = values, span_of(file, first)

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def items(self, name: str) -> list[str]:
        items = []
        for token in self._values.get(name, ()):
            items += [unquoted(token)] if token.type == "STRING" else token.replace(",", " ").split()
        return items

    def text(self, name: str) -> str:
        return "".join(self.items(name))

    def numbers(self, name: str, read: Callable[[str], Decimal]) -> list[WrittenNumber]:
        return read_numbers((span_of(self._file, token) for token in self._values.get(name, ())), read)
