"""Rows that sum up other rows, or remark on them, and so are not cases."""

from collections.abc import Callable, Collection, Iterable, Sequence

import numpy as np
import polars as pl

from cascade.engine.arithmetic import Array
from cascade.tables.io.amounts import read_amounts
from cascade.tables.io.cells import BLANKS, YES_NO_WORDS, as_text, holds_text, nan_as_null, plain_key

_TOTAL = (
    "(?:sub[- ]?)?total(?:s|e|es|t)?|totaal|gesamt(?:summe|ergebnis)?|insgesamt|(?:zwischen)?summe|ergebnis"
    "|razem|celkem|toplam|yhteensä|i alt|итого|всего|合計|合计|总计|総計|小計|小计|합계"
)
_STATISTIC = (
    "sum|somme|suma|soma|summa|overall|count|anzahl|mean|average|avg|m[eé]dian[ea]?|minimum|maximum"
    "|mittelwert|durchschnitt|moyenne|promedio|gemiddelde|平均|varian(?:ce|z)|standard (?:deviation|error)"
    "|standardabweichung|standardfehler|[eé]cart[- ]type|desviación (?:estándar|típica)"
)
# These start no name and no diagnosis, so anything may follow them.
_OPENING = "(?:zwischen|gesamt)?summe|sub-?total|mittelwert|durchschnitt|standardabweichung|average|moyenne"
_GROUP = (
    "for|of|all|general|général|geral|für|alle[rn]?|de[rs]?|du|ward|station|group|gruppe|groupe|site|service"
    "|unit|cohort|kohorte|patients|patienten|cases|fälle"
)
_EVERYONE = (
    "all (?:patients|cases|subjects|participants|wards|groups|sites)|alle (?:patienten|fälle|stationen)"
    "|tous les (?:patients|cas)|todos los (?:pacientes|casos)"
)
# 'Total', 'Ward 7 total', 'Summe Station A' and 'Mean (n = 20)', but not 'Total knee replacement' or 'Median nerve'.
_LABEL = (
    rf"(?i)^\W*(?:(?:.*\s)?(?:{_TOTAL})|{_STATISTIC}|{_EVERYONE}"
    rf"|(?:{_OPENING}|(?:{_TOTAL}|{_STATISTIC}|mw)\s(?:{_GROUP}))(?:\W.*)?|(?:{_STATISTIC}|mw)\s*(?:±|\+/-).*)"
    r"[\s:.*]*(?:\(.*\)|n ?= ?\d+)?[\s:]*$"
)
_SPREAD = r"sd|std|stabw|st(?:andard|d)?\.? ?(?:dev(?:iation)?|abw(?:eichung)?)"
# These are also names and initials, so they need more to count: a place just below a summary, or the right figures.
DOUBTFUL_LABEL = rf"(?i)^\s*(?:min|max|mw|n|sem?|{_SPREAD}|range|iqr|q[13]|%|percent)[\s:.]*$"
# Alone in its row. A bare name or number is a case with no answers.
_NOTE = (
    r"(?i)\p{L}{2}\s*:|^\s*[*©†]|^\s*(?:\S+\s+){5}\S|\p{L}{2}.*\s(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4})\s*$"
    r"|\b(?:export\w*|printed|generated|created|confidential|erstellt|gedruckt|vertraulich|imprimé|end of)\b"
    r"|^\W*(?:page|seite) \d|^\W*\d+ (?:rows?|records?|patients|cases|zeilen|datensätze|patienten)\b"
)
_WORDS = r"^\D*\p{L}\D*$"


class LabelledTotals:
    """Takes the parts of one table in order. A row that starts with one of the `answers` is always a case."""

    def __init__(self, answers: Collection[str] = ()) -> None:
        self._answers = answers
        self._ended_in_one = False

    def among(self, column_at: Callable[[int], pl.Series], width: int, height: int) -> Array:
        """Which rows sum up others, or hold only a note such as 'Exported 2026-03-01'."""
        labels = RowLabels(column_at, width, height, self._answers)
        is_total, is_doubtful = labels.matching(_LABEL), labels.matching(DOUBTFUL_LABEL)
        if is_doubtful.any():
            is_mean, is_spread = (labels.matching(rf"(?i)^\s*(?:{each})[\s:.]*$") for each in ("mw", _SPREAD))
            is_total[:-1] |= is_mean[:-1] & is_spread[1:]
        filled = np.flatnonzero(labels.is_filled)
        for place in np.flatnonzero(is_doubtful[filled]).tolist():
            is_total[filled[place]] |= is_total[filled[place - 1]] if place else self._ended_in_one
        if len(filled):
            self._ended_in_one = bool(is_total[filled[-1]])
        return is_total | labels.alone(_NOTE)


class RowLabels:
    """The first filled cell of each row, where it is text and none of the `answers`."""

    def __init__(
        self, column_at: Callable[[int], pl.Series], width: int, height: int, answers: Collection[str]
    ) -> None:
        self._column_at, self._width = column_at, width
        self._answers = [plain_key(each) for each in answers]
        self._positions, self._labels = _first_filled(column_at, width, height)
        self.is_filled = self._positions < width
        # The patterns take longer to compile than a table of numbers takes to score.
        self._has_labels = self._labels.null_count() < height

    def matching(self, pattern: str) -> Array:
        """The rows with such a label, and no other cell of words."""
        if not self._has_labels:
            return np.zeros_like(self.is_filled)
        return self._without(self._labels.str.contains(pattern).arg_true().to_numpy(), _are_words)

    def alone(self, pattern: str) -> Array:
        """The rows with such a label in the first of several columns, and nothing else."""
        if self._width < 2 or not self._has_labels:
            return np.zeros_like(self.is_filled)
        # The pattern is slow on accented names, and the second column rules out most rows.
        rows = np.flatnonzero((self._positions == 0) & self._labels.is_not_null().to_numpy())
        rows = rows[~_are_filled(self._column_at(1)[rows])]
        if len(rows):
            rows = rows[self._labels[rows].str.contains(pattern).to_numpy()]
        return self._without(rows, _are_filled)

    def _without(self, rows: Array, are_barred: Callable[[pl.Series], Array]) -> Array:
        is_found = np.zeros_like(self.is_filled)
        if not len(rows):
            return is_found
        rows = rows[~_is_among(self._labels[rows], self._answers)]
        for position in range(self._width):
            if not len(rows):
                break
            rows = rows[~are_barred(self._column_at(position)[rows]) | (self._positions[rows] == position)]
        is_found[rows] = True
        return is_found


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
            is_open &= nan_as_null(column).is_null()
        if not is_open.any():
            break
        positions += is_open.to_numpy()
    return positions, labels


def _is_among(cells: pl.Series, keys: Sequence[str]) -> Array:
    return cells.str.strip_chars().str.to_lowercase().is_in(keys).fill_null(False).to_numpy()


def _are_filled(cells: pl.Series) -> Array:
    return (~as_text(cells).str.strip_chars().is_in(["", "NaN"])).fill_null(False).to_numpy()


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
