"""How a table's rows repeat, which shows its layout whatever its headings say."""

from collections.abc import Sequence

import polars as pl
from scipy import special

from cascade.tables.io.cells import BLANKS, as_text

# So small that no pair of unrelated columns reaches it.
CHANCE_OF_A_DESIGN = 1e-6
# A rater may see an item again, so items and raters need not be free of repeats.
MOST_OF_EXPECTED_REPEATS = 0.6
MOST_LOOKS = 3


class Repeats:
    def __init__(self, frame: pl.DataFrame) -> None:
        self._frame = frame
        self.rows = frame.height
        self._levels: dict[str, int] = {}

    def _texts(self, columns: Sequence[str]) -> pl.DataFrame:
        return pl.DataFrame([_plain(self._frame[name]).rename(f"{at}") for at, name in enumerate(columns)])

    def levels(self, column: str) -> int:
        if column not in self._levels:
            self._levels[column] = _plain(as_text(self._frame[column]).unique()).drop_nulls().n_unique()
        return self._levels[column]

    def are_distinct(self, columns: Sequence[str]) -> bool:
        return self._texts(columns).n_unique() == self.rows

    def occur_in(self, column: str) -> bool:
        """Whether it has several values, and some row shares its value with another."""
        return 1 < self.levels(column) < self.rows and _matches(self._texts([column])) > 0

    def could_cross(self, first: str, second: str) -> bool:
        """Whether both mostly repeat, and yet have enough values between them to tell the rows apart."""
        sizes = self.levels(first), self.levels(second)
        return min(sizes) > 1 and 2 * max(sizes) <= self.rows <= MOST_LOOKS * sizes[0] * sizes[1]

    def never_coincide(self, first: str, second: str) -> bool:
        return self.could_cross(first, second) and not _matches(self._texts([first, second]))

    def are_crossed(self, first: str, second: str) -> bool:
        """Whether the two repeat together far less than chance would have it, as items and their raters do."""
        if not self.could_cross(first, second):
            return False
        both = self._texts([first, second]).drop_nulls()
        pairs = max(1, both.height * (both.height - 1) / 2)
        observed, expected = _matches(both), _matches(both[:, :1]) * _matches(both[:, 1:]) / pairs
        is_rare = special.pdtr(observed, expected) < CHANCE_OF_A_DESIGN
        return bool(is_rare and observed <= MOST_OF_EXPECTED_REPEATS * expected)


def _plain(column: pl.Series) -> pl.Series:
    return as_text(column).str.strip_chars().str.to_lowercase().replace(BLANKS, None)


def _matches(cells: pl.DataFrame) -> float:
    """The pairs of rows that are alike."""
    sizes = cells.drop_nulls().group_by(pl.all()).len()["len"].to_numpy().astype(float)
    return float(sizes @ (sizes - 1) / 2)
