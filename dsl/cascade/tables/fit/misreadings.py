"""Refusing a table that would be taken for something that it is not: every number from it would be wrong."""

from collections.abc import Sequence
from itertools import combinations
from math import prod

from cascade.diagnostics.messages import CallError
from cascade.syntax.naming import one_line
from cascade.tables.fit import headings
from cascade.tables.fit.columns import Columns
from cascade.tables.fit.options import FitOptions
from cascade.tables.fit.repeats import Repeats
from cascade.tables.fit.scales import answers_in, spellings_in
from cascade.tables.io.cells import loose_key
from cascade.tables.io.records import Records
from cascade.text.phrases import listing
from cascade.text.shell import shell_words

# A table with a row for each rating is narrow, and the pairs of columns in a wide one are too many to try.
MOST_COLUMNS_PAIRED = 60
# A table of patterns lists most of those that are possible, where a table of items has a scatter of them.
FEWEST_PATTERNS, SHARE_OF_PATTERNS = 4, 0.75


def refuse_misreadings(records: Records, options: FitOptions, columns: Columns) -> None:
    _refuse_summaries(records)
    repeats = Repeats(records.rows.frame)
    if not columns.counts:
        _refuse_unclaimed_counts(records, repeats, columns, options)
    if not columns.rater:
        _refuse_unclaimed_raters(records, repeats, columns, options)
    if not (columns.item or columns.counts):
        _refuse_unclaimed_items(repeats, columns)
    _refuse_sums(records, repeats, columns)
    if not columns.ratings:
        hint = "name each rater's column with --use; or, if a row holds one rating, give --rater and --rating"
        raise records.fault("no column is plainly one of ratings", hint)
    if (columns.counts and columns.item) or (columns.rater and not (columns.item or columns.truth)):
        hint = "name a column of items with --item, or else give --truth; only without items can rows have a --count"
        raise records.fault("it is unclear which ratings belong to one item", hint)


def flag(option: str, column: str) -> str:
    return f"{option} {shell_words(one_line(column))}"


def _refuse_summaries(records: Records) -> None:
    if {"sensitivity", "specificity"} <= set(map(loose_key, records.table.names)):
        raise records.fault(
            "each row of this table sums up a study, and its rates alone do not say how much it weighs",
            "give each study's counts, in the columns TP, FN, FP and TN",
            records.table.find("sensitivity"),
        )


def _refuse_unclaimed_counts(
    records: Records, repeats: Repeats, columns: Columns, options: FitOptions
) -> None:
    """Passing over such a column would quietly give every pattern of ratings the same weight."""
    unchosen = columns.others if options.used or columns.rater else (*columns.ratings, *columns.others)
    for name in unchosen:
        if not (headings.names_counts(name) or name in columns.others):
            continue
        answers = answers_in(spellings_in(records.rows.frame[name]))
        if headings.names_counts(name):
            is_count = any(map(str.isdigit, answers)) and not answers.keys() <= {"0", "1"}
        else:
            is_whole = len(answers) > 1 and all(map(str.isdigit, answers))
            is_count = is_whole and _weighs_patterns(repeats, columns, name, ones=answers["1"])
        if is_count:
            raise CallError(
                f"the column '{one_line(name)}' may say how many items each row stands for: give "
                f"{flag('--count', name)}, or {flag('--ignore', name)}"
            )


def _weighs_patterns(repeats: Repeats, columns: Columns, name: str, ones: int) -> bool:
    """Whether it is the one column left over, in a table with a single row for each pattern of ratings."""
    others = [each for each in columns.others if each == name or not headings.numbers_rows(each)]
    pattern = columns.pattern
    if columns.item or others != [name] or not headings.may_weigh_rows(name):
        return False
    if not pattern or repeats.rows < FEWEST_PATTERNS:
        return False
    is_full = repeats.rows >= SHARE_OF_PATTERNS * prod(map(repeats.levels, pattern))
    # Where few of the possible patterns occur, some occur just once.
    return (is_full or ones > 1) and repeats.are_distinct(pattern)


def _refuse_unclaimed_raters(
    records: Records, repeats: Repeats, columns: Columns, options: FitOptions
) -> None:
    """In a table with a row for each rating, the raters' numbers would pass for one more rater's answers."""
    free = [name for name in records.table.names if name in {*columns.ratings, *columns.others}]
    if options.used:
        free = list(columns.others)
    item, rater = _items_and_raters(repeats, columns, free)
    rater = rater or _headed_raters(records, repeats, columns, free)
    if not rater:
        return
    ratings = [name for name in columns.ratings if name not in (item, rater)]
    flags = [flag("--item", item)] if item else []
    flags += [flag("--rater", rater), flag("--rating", ratings[0] if len(ratings) == 1 else "COLUMN")]
    raise CallError(
        f"the column '{one_line(rater)}' seems to say who gave each rating: if so, give {' '.join(flags)}. "
        f"If not, give {flag('--ignore', rater)}, or name each rater's column with --use"
    )


def _items_and_raters(
    repeats: Repeats, columns: Columns, free: Sequence[str]
) -> tuple[str | None, str | None]:
    if columns.counts or len(free) > MOST_COLUMNS_PAIRED:
        return None, None
    # The likeliest items first, and the likeliest raters last.
    ranked = sorted(
        free,
        key=lambda name: (headings.names_raters(name), not headings.names_items(name), -repeats.levels(name)),
    )
    pairs = [(columns.item, name) for name in ranked] if columns.item else combinations(ranked, 2)
    for item, rater in pairs:
        if repeats.are_crossed(item, rater) or (
            headings.names_items(item) and repeats.never_coincide(item, rater)
        ):
            return item, rater
    return columns.item, None


def _headed_raters(records: Records, repeats: Repeats, columns: Columns, free: Sequence[str]) -> str | None:
    """Beside others like it, or over yeses and noes, such a heading is that of one rater's own column."""
    headed = [name for name in free if headings.names_raters(name) and repeats.levels(name) > 1]
    if len(headed) != 1:
        return None
    name = headed[0]
    rest = [each for each in columns.ratings if each != name]
    if name not in columns.ratings:
        return name if len(rest) == 1 else None
    is_yes_no = answers_in(spellings_in(records.rows.frame[name])).keys() <= {"yes", "no", "0", "1"}
    return name if rest and not is_yes_no else None


def _refuse_unclaimed_items(repeats: Repeats, columns: Columns) -> None:
    """Rows that share an item would count as so many items."""
    if columns.rater:
        rater = columns.rater
        shared = [
            name
            for name in columns.others
            if (headings.names_items(name) and repeats.occur_in(name)) or _is_shared_out(repeats, name, rater)
        ]
    else:
        named = [name for name in columns.others if headings.names_items(name) and repeats.levels(name) > 2]
        # One patient may give several specimens, and each of those is an item.
        shared = named if all(map(repeats.occur_in, named)) else []
    if shared:
        raise CallError(
            f"some rows have the same '{one_line(shared[0])}': if they are ratings of one item, give "
            f"{flag('--item', shared[0])}; if each row is an item of its own, give {flag('--ignore', shared[0])}"
        )


def _is_shared_out(repeats: Repeats, name: str, rater: str) -> bool:
    return repeats.levels(name) > 2 and repeats.are_crossed(name, rater)


def _refuse_sums(records: Records, repeats: Repeats, columns: Columns) -> None:
    """Added up, studies that differ give the rates of none of them, with the certainty of all."""
    pattern = columns.pattern
    strata = [name for name in columns.others if headings.names_studies(name) and repeats.occur_in(name)]
    if columns.counts and pattern and not repeats.are_distinct(pattern):
        strata += [
            name
            for name in columns.others
            if repeats.occur_in(name) and repeats.are_distinct([*pattern, name])
        ]
        if not strata:
            records.warn(
                "some patterns of ratings have several rows, and their counts are added",
                "if the rows come from different studies, fit each study on its own",
                columns.counts,
            )
    if strata:
        name = strata[0]
        values = listing(records.labels(name, blank="blank").names, most=4)
        apart = "fit each on its own"
        if len(columns.ratings) == 1 and not columns.rater:
            apart = f"give {flag('--rater', name)} to make each a source"
        raise CallError(
            f"the column '{one_line(name)}' seems to name different studies ({values}), which `fit` does not add "
            f"together: {apart}. If they are all one study, give {flag('--ignore', name)}"
        )
