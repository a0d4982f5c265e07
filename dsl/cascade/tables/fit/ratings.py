"""A table of past ratings, in either layout -> who gave which answer to each item."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import Array
from cascade.syntax.naming import one_line
from cascade.tables.fit.scales import MOST_ANSWERS, RatingScale, find_scale, meaning, spellings_in
from cascade.tables.io.cells import BLANK, loose_key
from cascade.tables.io.reading import RowBatch
from cascade.tables.io.records import Records
from cascade.text.phrases import counted, listing

LONG_COLUMNS = ("item", "rater", "rating")
_ITEM_NAMES = {"item", "id", "case", "patient", "subject", "sample", "specimen", "slide", "row"}
_COUNT_NAMES = {"count", "counts", "freq", "frequency", "n", "weight"}
_TRUTH_NAMES = {"truth", "gold", "goldstandard", "groundtruth"}
FEWEST_ROWS_OF_IDENTIFIERS = 6
RARE = 0.01


class Options(NamedTuple):
    truth: str = ""
    weight: str = ""  # the column of counts
    yes: tuple[str, ...] = ()
    about: str = ""
    ignored: tuple[str, ...] = ()


class Ratings(NamedTuple):
    """Items that were rated alike may share a pattern, whose weight is their number."""

    raters: tuple[str, ...]
    scale: RatingScale
    given: Any  # sparse, (pattern, rater × answer): how often that rater gave that answer
    weights: Array
    classes: RatingScale  # what an item can truly be
    truth: Array | None  # the class of each pattern

    @property
    def shape(self) -> tuple[int, int, int]:
        """Of an array of rates: (class, rater, answer)."""
        return len(self.classes.answers), len(self.raters), len(self.scale.answers)

    @property
    def looks(self) -> Any:
        """Sparse, (pattern, rater): how often each rater rated the item."""
        _, raters, answers = self.shape
        return (self.given @ sparse.kron(sparse.eye_array(raters), np.ones((answers, 1)))).tocsr()

    def of_patterns(self, kept: Array) -> "Ratings":
        truth = None if self.truth is None else self.truth[kept]
        return self._replace(given=self.given[kept], weights=self.weights[kept], truth=truth)

    def of_raters(self, kept: Array) -> "Ratings":
        columns = np.flatnonzero(kept.repeat(self.shape[2]))
        raters = tuple(rater for rater, is_kept in zip(self.raters, kept, strict=True) if is_kept)
        fewer = self._replace(raters=raters, given=self.given[:, columns])
        return fewer.of_patterns(np.flatnonzero(fewer.given.sum(axis=1)))


def read_ratings(records: Records, options: Options) -> Ratings:
    table, rows = records.table, records.rows
    truth_column, count_column = (
        records.named(name, option) if name else None
        for name, option in ((options.truth, "--truth"), (options.weight, "--count"))
    )
    taken = {truth_column, count_column, *(records.named(name, "--ignore") for name in options.ignored)}
    free = [name for name in table.names if name not in taken]
    if not count_column:
        _refuse_unclaimed_counts(rows, free)
    item, rater, rating = (name if (name := table.find(each)) in free else None for each in LONG_COLUMNS)
    columns = [rating] if rater and rating else _rater_columns(records, free)
    spellings = sum((spellings_in(rows.frame[column]) for column in columns), Counter[str]())
    scale = _scale(records, columns[0], spellings, options)
    if len(scale.answers) == 2 and not scale.is_yes_no:
        raise _needs_yes("the ratings", scale)
    answers = [scale.read(table, rows, column) for column in columns]
    _warn_of_rare_grades(records, scale, columns, answers)

    classes, truth = scale, np.zeros(rows.frame.height, dtype=np.int16)
    if truth_column:
        classes = _scale(records, truth_column, spellings_in(rows.frame[truth_column]), options)
        if scale.is_yes_no and len(classes.answers) == 2 and not classes.is_yes_no:
            raise _needs_yes(f"the truths in '{truth_column}'", classes)
        truth = classes.read(table, rows, truth_column)
        spellings += spellings_in(rows.frame[truth_column])
    if unseen := [each for each in options.yes if meaning(each) not in map(meaning, spellings)]:
        raise CallError(
            f"--yes {unseen[0]} is not in the table, which has {listing(sorted(spellings), most=8)}"
        )
    weights = records.whole_numbers(count_column, 0) if count_column else np.ones(len(truth))

    if rater and rating:
        if (count_column and item) or not (item or truth_column):
            hint = (
                "give each rating an item, or else give --truth; only without items can rows have a --count"
            )
            raise records.fault("it is unclear which ratings belong to one item", hint)
        raters, given, weights, truth = _long(records, item, rater, answers[0], weights, truth, scale)
    else:
        raters, (given, weights, truth) = tuple(map(one_line, columns)), _wide(answers, weights, truth, scale)
    is_rated = (given.sum(axis=1) > 0) & (weights > 0)
    if unverified := int(weights[is_rated & (truth == BLANK)].sum()):
        records.warn(
            f"left out {counted(unverified, 'item')} with no truth",
            "if the ratings decided which items were verified, the rates are biased",
            truth_column,
        )
    if not len(kept := np.flatnonzero(is_rated & (truth != BLANK))):
        raise records.fault("no item can be used", "an item needs a rating, and a truth if there is --truth")
    return Ratings(raters, scale, given, weights, classes, truth if truth_column else None).of_patterns(kept)


def _refuse_unclaimed_counts(rows: RowBatch, names: Sequence[str]) -> None:
    """Passing over such a column would quietly give every pattern of ratings the same weight."""
    for name in names:
        if loose_key(name) in _COUNT_NAMES:
            meanings = set(map(meaning, spellings_in(rows.frame[name])))
            if any(map(str.isdigit, meanings)):
                raise CallError(
                    f"the column '{name}' looks like counts: give --count {name}, or --ignore {name}"
                )


def _scale(records: Records, column: str, spellings: Counter[str], options: Options) -> RatingScale:
    scale = find_scale(spellings, options.yes, may_be_graded=bool(options.about))
    if len(scale.answers) > MOST_ANSWERS:
        hint = f"a scale may have {MOST_ANSWERS}; group measurements into bands first"
        raise records.fault("there are too many different answers for a scale", hint, column)
    return scale


def _needs_yes(what: str, scale: RatingScale) -> CallError:
    first, second = scale.answers
    return CallError(f"{what} are '{first}' and '{second}': say which means yes, as in --yes {second}")


def _rater_columns(records: Records, names: Sequence[str]) -> list[str]:
    """All but those that plainly hold something else, since raters share one scale."""
    frame = records.rows.frame
    answers: dict[str, set[str]] = {}
    for name in names:
        spellings, words = spellings_in(frame[name]), name.lower().replace("_", " ").split()
        meanings = set(map(meaning, spellings))
        are_all_different = len(meanings) == frame.height >= FEWEST_ROWS_OF_IDENTIFIERS
        is_unnamed = not records.table.header[records.table.names.index(name)].strip()
        is_label = loose_key(name) in _ITEM_NAMES | _TRUTH_NAMES or words[-1:] == ["id"] or is_unnamed
        if 0 < len(meanings) <= MOST_ANSWERS and not are_all_different and not is_label:
            answers[name] = meanings
    users = Counter(each for meanings in answers.values() for each in meanings)
    raters = [name for name, own in answers.items() if any(users[each] > 1 for each in own)] or list(answers)
    if not raters:
        hint = "give each rater a column, or have the three columns item, rater and rating"
        raise records.fault("no column holds ratings", hint)
    if others := [f"'{name}'" for name in names if name not in raters]:
        records.note(f"Not taken as raters: {listing(others, most=12)}.")
    return raters


def _warn_of_rare_grades(
    records: Records, scale: RatingScale, columns: Sequence[str], answers: Sequence[Array]
) -> None:
    uses = sum(np.bincount(each[each != BLANK], minlength=len(scale.answers)) for each in answers)
    for grade, count in enumerate(np.asarray(uses).tolist()):
        if not scale.is_yes_no and 0 < count <= 2 and count < RARE * np.sum(uses):
            column, cells = next(pair for pair in zip(columns, answers, strict=True) if grade in pair[1])
            records.warn(
                f"the answer '{scale.answers[grade]}' occurs only {counted(count, 'time')}",
                "it is taken as a grade of its own; correct it if it is a slip",
                column,
                int((cells == grade).argmax()),
            )


def _tallied(items: Array, raters: Array, answers: Array, shape: tuple[int, int], scale: RatingScale) -> Any:
    size, is_given = len(scale.answers), answers != BLANK
    places = items[is_given], (raters * size + answers)[is_given]
    return sparse.csr_array((np.ones(len(places[0])), places), shape=(shape[0], shape[1] * size))


def _wide(
    answers: Sequence[Array], weights: Array, truth: Array, scale: RatingScale
) -> tuple[Any, Array, Array]:
    keys = {f"{index}": column for index, column in enumerate([truth, *answers])}
    patterns = pl.DataFrame({**keys, "weight": weights}).group_by(list(keys), maintain_order=True).sum()
    cells = patterns.select(list(keys)[1:]).to_numpy()
    items, raters = np.indices(cells.shape, dtype=np.int32).reshape(2, -1)
    given = _tallied(items, raters, cells.ravel(), cells.shape, scale)
    return given, patterns["weight"].to_numpy(), patterns["0"].to_numpy()


def _long(
    records: Records,
    item: str | None,
    rater: str,
    answers: Array,
    weights: Array,
    truth: Array,
    scale: RatingScale,
) -> tuple[tuple[str, ...], Any, Array, Array]:
    names, raters = records.labels(rater)
    items = records.labels(item).codes if item else np.arange(len(answers))
    count = int(items.max()) + 1
    # The truth may be written beside only one of an item's ratings.
    truths = np.full(count, BLANK, dtype=truth.dtype)
    np.maximum.at(truths, items, truth)
    if item:
        records.refuse(
            (truth != BLANK) & (truth != truths[items]),
            item,
            "this item has another truth in another row",
            "give each item one truth",
        )
    given = _tallied(items, raters, answers, (count, len(names)), scale)
    return names, given, np.ones(count) if item else weights, truths
