"""Which columns of a table are the items, the raters, the ratings, the truth and the counts."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cascade.diagnostics.messages import CallError
from cascade.syntax.naming import one_line
from cascade.tables.fit import headings
from cascade.tables.fit.options import FitOptions
from cascade.tables.fit.scales import MOST_ANSWERS, answers_in, families, find_scale, spellings_in
from cascade.tables.io.records import Records
from cascade.text.phrases import listing

LONG_COLUMNS = ("item", "rater", "rating")
FEWEST_ROWS_OF_IDENTIFIERS = 6


class Columns(NamedTuple):
    """A long table has a `rater`, and one column of `ratings`. A wide one has a column of them for each rater."""

    item: str | None
    rater: str | None
    ratings: tuple[str, ...]
    truth: str | None
    counts: str | None
    others: tuple[str, ...]  # neither used nor ignored

    @property
    def pattern(self) -> list[str]:
        """Those that a row with a count is a count of."""
        return [*self.ratings, *filter(None, (self.rater, self.truth))]


def sort_columns(records: Records, options: FitOptions) -> Columns:
    """`ratings` may be empty, so that a table of another kind can first be named for what it is."""
    claimed: dict[str, str] = {}

    def claim(name: str, option: str) -> str | None:
        column = records.named(name, option) if name else None
        if column and claimed.setdefault(column, option) != option:
            raise CallError(f"{claimed[column]} and {option} both name the column '{one_line(column)}'")
        return column

    def headed(name: str) -> str | None:
        column = records.table.find(name)
        return None if column in claimed else column

    truth, counts = claim(options.truth, "--truth"), claim(options.counts, "--count")
    item, rater = claim(options.item, "--item"), claim(options.rater, "--rater")
    rating = claim(options.rating, "--rating")
    used = {claim(name, "--use") for name in options.used}
    for name in options.ignored:
        claim(name, "--ignore")
    if used and (rater or rating):
        raise CallError("--use is for a table with a column for each rater; with --rater, give --rating")
    if not used and (rater or (headed("rater") and (rating or headed("rating")))):
        item, rater, rating = item or headed("item"), rater or headed("rater"), rating or headed("rating")
    elif rating:
        raise CallError("--rating needs --rater; where each rater has a column, --use chooses among them")

    free = [name for name in records.table.names if name not in {*claimed, item, rater, rating}]
    if rating:
        ratings = [rating]
    elif used:
        ratings = [name for name in records.table.names if name in used]
    else:
        ratings = _rating_columns(records, free, truth, options)
    if rater and len(ratings) != 1:
        choices = listing([f"'{one_line(name)}'" for name in ratings or free], "or", most=8)
        raise CallError(f"say which column holds the ratings, with --rating: {choices or 'none is left'}")
    others = tuple(name for name in free if name not in ratings)
    return Columns(item, rater, tuple(ratings), truth, counts, others)


def _rating_columns(
    records: Records, names: Sequence[str], truth: str | None, options: FitOptions
) -> list[str]:
    """A column of a few codes may as well be a ward or a reader's number, so it needs a reason to be taken."""
    frame, written = records.rows.frame, dict(zip(records.table.names, records.table.header, strict=True))
    candidates: dict[str, Counter[str]] = {}
    for name in names:
        if headings.is_never_a_rater(written[name]):
            continue
        spellings = spellings_in(frame[name])
        size = len(answers_in(spellings))
        if 0 < size <= MOST_ANSWERS and not size == frame.height >= FEWEST_ROWS_OF_IDENTIFIERS:
            candidates[name] = spellings
    if len(candidates) == 1:
        return list(candidates)
    with_truth = {**candidates, truth: spellings_in(frame[truth])} if truth else candidates
    in_company = {name for family in families(with_truth) if len(family) > 1 for name in family}
    return [
        name
        for name, spellings in candidates.items()
        if name in in_company
        or headings.names_ratings(name)
        or find_scale(spellings, options.yes, may_be_graded=False).is_yes_no
    ]
