"""Names and answers as people type them. Numbers are in `amounts`."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.model.declarations import NO, YES
from cascade.syntax.spelling import name_key

BLANK, UNREADABLE, LONE_DASH = -1, -2, -3
FEW_SPELLINGS, ROWS_FOR_SPELLINGS = 8, 200
BLANKS = ("", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null")
YES_NO_WORDS = {
    **dict.fromkeys(("yes", "y", "positive", "pos", "true", "1", "+", "+ve"), YES),
    **dict.fromkeys(("no", "n", "negative", "neg", "false", "0", "-ve"), NO),
}

_DASHES = str.maketrans("−–—‐", "----", "\u200b\ufeff")
_GAP = re.compile(r"(?<=[^\W\d_])[ _-]+(?=[^\W_])|(?<=\d)[ _-]+(?=[^\W\d_])")


@lru_cache(maxsize=4096)
def plain_key(text: str) -> str:
    return " ".join(name_key(text).translate(_DASHES).split())


@lru_cache(maxsize=4096)
def loose_key(text: str) -> str:
    """'D dimer', 'd_dimer' and 'D-Dimer' are one; '1-2' and '12' are not, nor 'A-' and 'A'."""
    return _GAP.sub("", without_zero_decimals(plain_key(text)))


def without_zero_decimals(text: str) -> str:
    """2.0 and 2,00 as 2. Three zeros may be thousands."""
    return re.sub(r"^(-?\d+)[.,]0{1,2}$", r"\1", text)


def as_text(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested() or column.dtype in (pl.Object, pl.Binary, pl.Duration):
        return pl.Series(
            column.name, [None if each is None else str(each) for each in column.to_list()], pl.String
        )
    return column.cast(pl.String)


def nan_as_null(column: pl.Series) -> pl.Series:
    return column.fill_nan(None) if column.dtype.is_float() else column


def holds_text(column: pl.Series) -> bool:
    return column.dtype in (pl.String, pl.Categorical, pl.Enum)


def holds_plus(column: pl.Series) -> bool:
    return holds_text(column) and bool(as_text(column).str.contains(r"^\s*'?[+＋]\s*$").any())


class Vocabulary:
    """The words for each state of one variable. A state's own name comes before any other reading."""

    def __init__(self, words: Mapping[str, int], *, takes_signs: bool = False) -> None:
        self._plain = {plain_key(word): state for word, state in words.items()}
        self._loose: dict[str, int] = {}
        for word, state in words.items():
            if self._loose.setdefault(loose_key(word), state) != state:
                self._loose[loose_key(word)] = UNREADABLE
        self._dash = self._plain.get("no") if takes_signs else None

    @classmethod
    def yes_no(cls, others: Mapping[str, int] | None = None) -> "Vocabulary":
        return cls({**YES_NO_WORDS, **(others or {})}, takes_signs=True)

    @classmethod
    def of_states(cls, states: Sequence[str], others: Mapping[str, int] | None = None) -> "Vocabulary":
        """A scale with the answers 'positive' and 'negative', or 'yes' and 'no', takes their other spellings too."""
        own = {state: index for index, state in enumerate(states)}
        sides = [
            [index for state, index in own.items() if plain_key(state) in spellings]
            for spellings in (("yes", "positive", "pos", "true"), ("no", "negative", "neg", "false"))
        ]
        if not all(len(side) == 1 for side in sides):
            return cls({**(others or {}), **own})
        # Beside a third answer, 1 and 0 could be the codes of any two, and N could be its initial.
        thirds = [plain_key(state) for state, index in own.items() if [index] not in sides]
        unclear = {"1", "0", *(state[:1] for state in thirds if state[:1].isalpha())} if thirds else set()
        spelled = {word: sides[side][0] for word, side in YES_NO_WORDS.items() if word not in unclear}
        return cls({**spelled, **(others or {}), **own}, takes_signs=True)

    def state_of(self, text: str) -> int:
        """A state, BLANK, UNREADABLE or LONE_DASH."""
        key = plain_key(text)
        for spelling in (key, key.removeprefix("'")):  # an apostrophe marks text that is not a formula
            if spelling in self._plain:
                return self._plain[spelling]
        if key in BLANKS:
            return BLANK
        if key == "-" and self._dash is not None:
            return LONE_DASH
        return self._loose.get(loose_key(text), UNREADABLE)

    def read(self, column: pl.Series, has_plus: Callable[[], bool] | None = None) -> Array:
        """The state of each cell. `-` is 'no' only in a column that also holds `+`: elsewhere it may be 'not done'.

        If this is only a part of the column, `has_plus` answers for the whole.
        """
        spellings, codes = _spellings(column)
        states = [BLANK, *map(self.state_of, spellings)]
        if (
            LONE_DASH in states
            and self._dash is not None
            and (has_plus() if has_plus else holds_plus(column))
        ):
            states = [self._dash if state == LONE_DASH else state for state in states]
        return np.array(states, dtype=np.int16).take(codes)


def _spellings(column: pl.Series) -> tuple[list[str], Array]:
    """The different cells, and which of them each row has: counted from 1, with 0 for null."""
    if column.dtype == pl.Boolean:
        numbers = column.cast(pl.UInt8) + 1
        return ["False", "True"], (numbers.fill_null(0) if numbers.has_nulls() else numbers).to_numpy()
    if column.dtype.is_numeric() and (found := _among(nan_as_null(column), [0, 1])):
        return found
    if not isinstance(column.dtype, pl.Enum):
        text = as_text(column)
        # The first rows nearly always show every spelling, and comparing is several times faster than hashing.
        usual = text.head(ROWS_FOR_SPELLINGS).drop_nulls().unique().to_list()
        if len(usual) <= FEW_SPELLINGS and (found := _among(text, usual)):
            return found
        column = text.cast(pl.Enum(text.drop_nulls().unique()))
    assert isinstance(column.dtype, pl.Enum)
    codes = (column.to_physical().cast(pl.UInt32) + 1).fill_null(0)
    return column.dtype.categories.to_list(), codes.to_numpy()


def _among(column: pl.Series, values: Sequence[str | int]) -> tuple[list[str], Array] | None:
    """As `_spellings`, or None if some cell is not one of the `values`."""
    codes = np.zeros(len(column), dtype=np.uint8)
    for code, value in enumerate(values, 1):
        is_it = column == value
        matches = (is_it.fill_null(False) if is_it.has_nulls() else is_it).to_numpy()
        codes += matches.view(np.uint8) * np.uint8(code)
    # `Series.count` would run a whole query.
    is_complete = np.count_nonzero(codes) == len(column) - column.null_count()
    return ([str(value) for value in values], codes) if is_complete else None
