"""A table of past ratings, with a column for each rater or a row for each rating -> Ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from scipy import sparse

from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import Array
from cascade.syntax.naming import one_line
from cascade.tables.fit.blanks import HOW_TO_COUNT_THEM, fill_blanks, skipped_ratings
from cascade.tables.fit.columns import Columns, sort_columns
from cascade.tables.fit.misreadings import refuse_misreadings
from cascade.tables.fit.options import FitOptions
from cascade.tables.fit.ratings import Rater, Ratings
from cascade.tables.fit.scales import (
    MOST_ANSWERS,
    RatingScale,
    answer_key,
    answers_in,
    families,
    find_scale,
    meaning,
    spellings_by,
    spellings_in,
)
from cascade.tables.identifiers import identifiers
from cascade.tables.io.cells import BLANK
from cascade.tables.io.layout import headings_in_words
from cascade.tables.io.records import Records
from cascade.text.phrases import counted, listing
from cascade.text.shell import shell_words

# A grade that is this share of the ratings, and occurs no more than twice, may be a slip.
RARE = 0.01


class _Family(NamedTuple):
    """Raters who use one scale, with how often each wrote each text."""

    spellings: dict[str, Counter[str]]
    scale: RatingScale


def read_ratings(records: Records, options: FitOptions) -> Ratings:
    columns = sort_columns(records, options)
    refuse_misreadings(records, options, columns)
    _note_unused(records, options, columns)
    if options.blank:
        fill_blanks(records, columns.ratings, options.blank)
    frame = records.rows.frame
    if columns.rater:
        labels = identifiers(records, columns.rater)
        spellings = dict(
            zip(labels.names, spellings_by(frame[columns.ratings[0]], labels.codes), strict=True)
        )
    else:
        spellings = {name: spellings_in(frame[name]) for name in columns.ratings}
    truths = spellings_in(frame[columns.truth]) if columns.truth else Counter[str]()
    _check_yes_is_seen(options, _pooled([*spellings.values(), truths]))
    if not any(spellings.values()) or (columns.truth and not truths):
        raise records.fault(
            "no item can be used", "the table needs ratings, and some truths if there is --truth"
        )

    by_scale = [
        _family(records, columns, {name: spellings[name] for name in each}, options)
        for each in families(spellings)
    ]
    classes = (
        _scale(records, columns.truth, truths, options) if columns.truth else _classes(by_scale, options)
    )
    scales = _scales(by_scale, classes, options, is_one_column=bool(columns.rater))
    _check_yes_is_known(columns, scales.values(), classes)
    raters, answers = _raters({name: scales[name] for name in spellings if name in scales})

    truth = np.full(frame.height, BLANK, dtype=np.int16)
    if columns.truth:
        truth = classes.read(records, columns.truth)
    weights = records.whole_numbers(columns.counts, 0) if columns.counts else np.ones(frame.height)
    if columns.rater:
        who, said = _long_cells(records, columns.ratings[0], labels.names, labels.codes, raters)
    else:
        said = np.column_stack([_places(records, rater.name, rater) for rater in raters])
        who = np.arange(len(raters))[None, :]
    _warn_of_rare_grades(records, columns, by_scale, answers, said)

    if columns.item:
        items, truth = _items(records, columns.item, truth)
    skipped = skipped_ratings(said, weights, truth[items] if columns.item else truth, classes.answers)
    if skipped and skipped.follows_the_truth:
        message = (
            "blank ratings are commoner under one truth, so giving none is evidence that these rates omit"
        )
        records.warn(message, HOW_TO_COUNT_THEM, columns.ratings[0])

    if columns.item:
        weights = np.ones(len(truth))
    else:
        if not columns.rater:
            said, weights, truth = _patterns(said, weights, truth)
        items = np.arange(len(said))
    given = _tallied(items[:, None], who, said, (len(truth), len(raters), len(answers)))
    named = tuple(rater._replace(name=one_line(rater.name)) for rater in raters)
    ratings = Ratings(named, answers, given, weights, classes, truth, skipped)
    is_rated = given.sum(axis=1) > 0
    if not len(kept := np.flatnonzero(is_rated & (weights > 0))):
        raise records.fault("no item can be used", "an item needs a rating, and a count above 0")
    if unrated := int(weights[~is_rated].sum()):
        records.note(f"Left out {unrated:,} of {counted(int(weights.sum()), 'item')}, for having no rating.")
    return _without_copies(records, ratings.of_patterns(kept))


def _pooled(spellings: Iterable[Counter[str]]) -> Counter[str]:
    pooled: Counter[str] = Counter()
    for each in spellings:
        pooled.update(each)
    return pooled


def _note_unused(records: Records, options: FitOptions, columns: Columns) -> None:
    if columns.rater or options.used:
        records.note_unused(columns.others)
    elif others := headings_in_words(columns.others):
        records.note(f"Not taken as raters: {others}. To choose the raters' columns, give --use for each.")


def _check_yes_is_seen(options: FitOptions, spellings: Counter[str]) -> None:
    if unseen := [each for each in options.yes if meaning(each) not in map(meaning, spellings)]:
        raise CallError(
            f"--yes {unseen[0]} is not in the table, which has {listing(sorted(spellings), most=8)}"
        )


def _check_yes_is_known(columns: Columns, scales: Iterable[RatingScale], classes: RatingScale) -> None:
    if columns.truth and any(scale.is_yes_no for scale in scales) and classes.is_uncoded_pair:
        raise _needs_yes(f"the truths in '{columns.truth}'", classes)
    if not columns.truth and classes.is_uncoded_pair:
        raise _needs_yes("the ratings", classes)


def _needs_yes(what: str, scale: RatingScale) -> CallError:
    first, second = scale.answers
    choices = f"--yes {shell_words(first)} or --yes {shell_words(second)}"
    return CallError(f"{what} are '{first}' and '{second}': say which means yes, with {choices}")


def _scale(records: Records, column: str, spellings: Counter[str], options: FitOptions) -> RatingScale:
    scale = find_scale(spellings, options.yes, may_be_graded=bool(options.about or options.blank))
    if len(scale.answers) > MOST_ANSWERS:
        hint = f"a scale may have {MOST_ANSWERS}; group measurements into bands first"
        raise records.fault("there are too many different answers for a scale", hint, column)
    return scale


def _family(
    records: Records, columns: Columns, spellings: dict[str, Counter[str]], options: FitOptions
) -> _Family:
    column = columns.ratings[0] if columns.rater else next(iter(spellings))
    scale = _scale(records, column, _pooled(spellings.values()), options)
    if scale.is_uncoded_pair:
        raise _needs_yes("the ratings", scale)
    return _Family(spellings, scale)


def _classes(by_scale: Sequence[_Family], options: FitOptions) -> RatingScale:
    """Without the truth, they are the answers of most raters. One that nobody else gives is not a class."""
    yes_no = [family for family in by_scale if family.scale.is_yes_no]
    largest = max(by_scale, key=lambda family: len(family.spellings))
    if sum(len(family.spellings) for family in yes_no) >= len(largest.spellings):
        return yes_no[0].scale
    users = Counter(answer for each in largest.spellings.values() for answer in answers_in(each))
    pooled = _pooled(largest.spellings.values())
    shared = Counter({text: count for text, count in pooled.items() if users[answer_key(text)] > 1})
    if len(answers_in(shared)) < 2:
        return largest.scale
    return find_scale(shared, options.yes, may_be_graded=True)


def _scales(
    by_scale: Sequence[_Family], classes: RatingScale, options: FitOptions, *, is_one_column: bool
) -> dict[str, RatingScale]:
    """A column of grades has only the answers that are in it: two columns of 1 to 5 need not mean the same."""
    scales = {}
    for family in by_scale:
        for name, spellings in family.spellings.items():
            if is_one_column or family.scale.is_yes_no:
                scales[name] = family.scale
                continue
            own = find_scale(spellings, options.yes, may_be_graded=True)
            is_graded = not (own.is_yes_no and classes.is_yes_no and len(answers_in(spellings)) > 1)
            scales[name] = family.scale.only(spellings) if is_graded else own
    return scales


def _raters(scales: Mapping[str, RatingScale]) -> tuple[list[Rater], tuple[str, ...]]:
    """And all their answers. Every yes is one answer, however it is coded."""
    places: dict[int | str, int] = {}
    raters, answers = [], []
    for name, scale in scales.items():
        keys = [
            state if scale.is_yes_no else answer_key(answer) for state, answer in enumerate(scale.answers)
        ]
        for key, answer in zip(keys, scale.answers, strict=True):
            if key not in places:
                places[key] = len(places)
                answers.append(answer)
        raters.append(Rater(name, scale, tuple(places[key] for key in keys)))
    return raters, tuple(answers)


def _places(records: Records, column: str, rater: Rater, rows: Array | None = None) -> Array:
    """Of each cell's answer, among those of all the raters; or BLANK."""
    states = rater.scale.read(records, column, rows)
    return np.where(states == BLANK, BLANK, np.array(rater.places, dtype=np.int16)[states])


def _long_cells(
    records: Records, column: str, names: Sequence[str], codes: Array, raters: Sequence[Rater]
) -> tuple[Array, Array]:
    """The rater and the answer of each row, as columns. One who gave no rating is not among the `raters`."""
    positions = {rater.name: position for position, rater in enumerate(raters)}
    who = np.array([positions.get(name, BLANK) for name in names])[codes]
    sharing = defaultdict(list)
    for position, rater in enumerate(raters):
        sharing[rater.scale].append(position)
    said = np.full(len(codes), BLANK, dtype=np.int16)
    for members in sharing.values():
        rows = np.flatnonzero(np.isin(who, members))
        said[rows] = _places(records, column, raters[members[0]], rows)
    return who[:, None], said[:, None]


def _warn_of_rare_grades(
    records: Records, columns: Columns, by_scale: Sequence[_Family], answers: Sequence[str], said: Array
) -> None:
    graded = [family for family in by_scale if not family.scale.is_yes_no]
    if not graded:
        return
    uses = np.bincount(said[said != BLANK], minlength=len(answers))
    for family in graded:
        total = _pooled(family.spellings.values()).total()
        # One stray word among yeses and noes is likelier a slip than a grade, however small the table.
        has_yes_and_no = {"yes", "no"} < set(map(answer_key, family.scale.answers))
        for place, answer in enumerate(answers):
            count = int(uses[place])
            is_rare = (count <= 2 and count < RARE * total) or (count == 1 and has_yes_and_no)
            if count and is_rare and answer in family.scale.answers:
                row, at = np.argwhere(said == place)[0].tolist()
                records.warn(
                    f"the answer '{answer}' occurs only {counted(count, 'time')}",
                    "it is taken as a grade of its own; correct it if it is a slip",
                    columns.ratings[at],
                    row,
                )


def _items(records: Records, column: str, truth: Array) -> tuple[Array, Array]:
    """The item of each row, and the truth of each item, which may be written beside only one of its ratings."""
    names, items = identifiers(records, column)
    truths = np.full(len(names), BLANK, dtype=truth.dtype)
    np.maximum.at(truths, items, truth)
    records.refuse(
        (truth != BLANK) & (truth != truths[items]),
        column,
        "this item has another truth in another row",
        "give each item one truth",
    )
    return items, truths


def _patterns(said: Array, weights: Array, truth: Array) -> tuple[Array, Array, Array]:
    keys = {f"{index}": column for index, column in enumerate([truth, *said.T])}
    patterns = pl.DataFrame({**keys, "weight": weights}).group_by(list(keys), maintain_order=True).sum()
    return patterns.select(list(keys)[1:]).to_numpy(), patterns["weight"].to_numpy(), patterns["0"].to_numpy()


def _tallied(items: Array, raters: Array, said: Array, shape: tuple[int, int, int]) -> Any:
    is_given = said != BLANK
    rows, raters = (np.broadcast_to(each.astype(np.int32), said.shape)[is_given] for each in (items, raters))
    places = rows, raters * shape[2] + said[is_given]
    return sparse.csr_array((np.ones(len(rows)), places), shape=(shape[0], shape[1] * shape[2]))


def _without_copies(records: Records, ratings: Ratings) -> Ratings:
    """A rater whose second look never differs from the first has been entered twice, or has remembered."""
    if ratings.given.max() <= 1:
        return ratings
    once = ratings._replace(given=ratings.given.minimum(1))
    most_answers, most_looks = (each.looks.max(axis=0).toarray().ravel() for each in (once, ratings))
    is_copied = (most_answers == 1) & (most_looks > 1)
    if not is_copied.any():
        return ratings
    names = listing(list(compress(ratings.names, is_copied)), most=8)
    records.note(f"Repeated ratings by {names} never differ, and count once.")
    given = ratings.given.copy()
    given.data[is_copied[given.indices // ratings.shape[2]]] = 1
    return ratings._replace(given=given)
