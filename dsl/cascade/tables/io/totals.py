"""Rows that sum up other rows, and so are not cases."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.tables.io.amounts import read_amounts
from cascade.tables.io.cells import BLANKS, YES_NO_WORDS, as_text, holds_text, plain_key

_TOTAL = (
    "(?:sub[- ]?)?total(?:s|e|es|t)?|totaal|gesamt(?:summe|ergebnis)?|insgesamt|(?:zwischen)?summe|ergebnis"
    "|razem|celkem|toplam|yhteensä|i alt|итого|всего|合計|合计|总计|総計|小計|小计|합계"
)
_STATISTIC = (
    "sum|somme|suma|soma|summa|overall|count|anzahl|mean|average|avg|median|minimum|maximum"
    "|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|平均"
)
# 'Total', 'Ward 7 total', 'Total for March', 'Mean:' and 'Mean (n = 20)', but not 'Total knee replacement'.
_LABEL = (
    rf"(?i)^\W*(?:(?:.*\s)?(?:{_TOTAL})|(?:{_TOTAL})\s(?:for|of|all|general|général|geral)\b.*|{_STATISTIC})"
    r"[\s:.*]*(?:\(.*\)|n ?= ?\d+)?[\s:]*$"
)
# These are also names and initials, so they count only below a row that has one of the others.
_LATER_LABEL = r"(?i)^\s*(?:min|max|n|sd|sem?|std|st(?:andard|d)?\.? ?dev(?:iation)?|%|percent)[\s:.]*$"
_WORDS = r"^\D*\p{L}\D*$"


class LabelledTotals:
    """Takes the parts of one table in order. A row that starts with one of the `answers` is always a case."""

    def __init__(self, answers: Collection[str] = ()) -> None:
        self._answers = [plain_key(each) for each in answers]
        self._has_found_one = False

    def among(self, column_at: Callable[[int], pl.Series], width: int, height: int) -> Array:
        """Which rows start with a label such as 'Total', and have no other cell of words."""
        positions, labels = _first_filled(column_at, width, height)

        def rows_labelled(pattern: str) -> Array:
            rows = labels.str.contains(pattern).arg_true().to_numpy()
            rows = rows[~_is_among(labels[rows], self._answers)]
            for position in range(width if len(rows) else 0):
                rows = rows[~_are_words(column_at(position)[rows]) | (positions[rows] == position)]
            return rows

        is_total = np.zeros(height, dtype=bool)
        is_total[rows_labelled(_LABEL)] = True
        if self._has_found_one or is_total.any():
            later = rows_labelled(_LATER_LABEL)
            is_total[later if self._has_found_one else later[later > is_total.argmax()]] = True
            self._has_found_one = True
        return is_total


def _first_filled(column_at: Callable[[int], pl.Series], width: int, height: int) -> tuple[Array, pl.Series]:
    """For each row, where its first filled cell is, and that cell if it is text."""
    positions, labels = np.zeros(height, dtype=int), pl.repeat(None, height, dtype=pl.String, eager=True)
    is_open = pl.repeat(True, height, eager=True)
    for position in range(width):
        column = column_at(position)
        if holds_text(column):
            labels = as_text(column).zip_with(is_open, labels)
            is_open &= ~as_text(column).str.contains(r"\S").fill_null(False)
        else:
            is_open &= (column.fill_nan(None) if column.dtype.is_float() else column).is_null()
        if not is_open.any():
            break
        positions += is_open.to_numpy()
    return positions, labels


def _is_among(cells: pl.Series, keys: Sequence[str]) -> Array:
    return cells.str.strip_chars().str.to_lowercase().is_in(keys).fill_null(False).to_numpy()


def _are_words(cells: pl.Series) -> Array:
    text = as_text(cells).fill_null("")
    are_words: Array = text.str.contains(_WORDS).to_numpy() & ~_is_among(text, BLANKS)
    return are_words


def sums_the_rest(last: pl.DataFrame, parts: Iterable[pl.DataFrame], mark: Callable[[], str]) -> bool:
    """Whether the `last` row of a table holds the sums of the others, though it does not start with a label.

    `parts` are all the cases, this row among them. They are read only as long as the row could be such a one.
    """
    cells = pl.concat([as_text(column).fill_null("").str.strip_chars() for column in last])
    is_label = cells.str.contains(_LABEL).to_numpy()
    is_summed = cells.str.contains(r"\d").to_numpy() & ~is_label
    summed = [name for name, chosen in zip(last.columns, is_summed, strict=True) if chosen]
    has_label = is_label.any()
    has_answer = (_are_words(cells) & _is_among(cells, list(YES_NO_WORDS))).any()
    is_unnamed = not is_summed[0] and not _are_words(cells[1:]).any()
    if has_answer or not summed or not (has_label or is_unnamed):
        return False

    # Without a label, its first cell has to be unlike the others: the only blank, or the only one with no digit.
    usual_first = r"\d" if cells[0] else r"\S"
    sums, terms, unusual = np.zeros(len(summed)), np.zeros(len(summed)), 0
    for part in parts:
        unusual += part.height - int(as_text(part.to_series()).str.contains(usual_first).sum())
        if unusual > 1 and not has_label:
            return False
        values = np.nan_to_num([read_amounts(part[name], mark).values for name in summed])
        sums += values.sum(axis=1)
        terms += np.count_nonzero(values, axis=1)
    own = np.array([read_amounts(last[name], mark).values[0] for name in summed])
    # A row that merely repeats the only one before it is no sum.
    return bool(terms.max() > 2 and np.allclose(sums - own, own, rtol=1e-6, atol=0))
