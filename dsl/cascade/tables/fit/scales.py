"""The answers that some columns hold: yes and no, or the grades of a scale."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import Array
from cascade.model.declarations import NO, YES
from cascade.syntax.naming import one_line
from cascade.tables.io.amounts import exact_amount
from cascade.tables.io.cells import BLANK, BLANKS, YES_NO_WORDS, Vocabulary, as_text, loose_key, plain_key
from cascade.tables.io.reading import RowBatch, TableFile
from cascade.text.phrases import listing

MOST_ANSWERS = 20


class RatingScale(NamedTuple):
    """A yes/no scale has yes first. `answers` are as the table mostly spells them."""

    answers: tuple[str, ...]
    is_yes_no: bool
    vocabulary: Vocabulary

    def read(self, table: TableFile, rows: RowBatch, column: str) -> Array:
        """The answer in each row, or BLANK. One unreadable cell is an error: dropping it would change a rate."""
        answers = self.vocabulary.read(rows.frame[column])
        if len(unreadable := np.flatnonzero(answers < BLANK)):
            row = int(unreadable[0])
            known = "yes or no" if self.is_yes_no else listing(self.answers, "or", most=8)
            raise table.fault(
                rows,
                row,
                column,
                f"'{rows.frame[row, column]}' in row {rows.numbers[row]}, column '{column}' is not {known}",
                "correct it, or leave it blank if there was no answer. If it is a grade of a scale, name what "
                "is graded with --about; if the column is not a rater, use --ignore",
            )
        return answers


def spellings_in(column: pl.Series) -> Counter[str]:
    """How often each text occurs, without the blanks. It stops early in a column of identifiers."""
    tally = as_text(column).rename("text").drop_nulls().value_counts(sort=True).head(20 * MOST_ANSWERS)
    found: Counter[str] = Counter()
    for text, count in tally.iter_rows():
        if plain_key(text) not in BLANKS:
            found[one_line(text)] += count
    return found


def meaning(text: str) -> str:
    """The same for every spelling of one answer."""
    side = NO if plain_key(text) == "-" else _side(text)
    return loose_key(text) if side is None else ("yes", "no")[side]


def _side(text: str) -> int | None:
    return YES_NO_WORDS.get(loose_key(text))


def find_scale(spellings: Counter[str], yes: Collection[str], *, may_be_graded: bool) -> RatingScale:
    """Unless `may_be_graded`, a word among yeses and noes is taken for a slip, and `read` will refuse it."""
    by_key: dict[str, str] = {}
    for text in sorted(spellings, key=lambda text: (-spellings[text], text)):
        # A mark such as ? or . is nobody's grade, and a dash is one only beside a plus.
        if re.search(r"[\w+]", text) or (plain_key(text) == "-" and "+" in spellings):
            by_key.setdefault(loose_key(text), text)
    texts = list(by_key.values())
    if chosen := [by_key[key] for key in dict.fromkeys(map(loose_key, yes)) if key in by_key]:
        return _coded(chosen, texts)
    if len(texts) == 2 and (denied := [text for text in texts if loose_key(f"not {text}") in by_key]):
        return _coded(denied, texts)
    meanings = set(map(meaning, texts))
    are_numbers = all(exact_amount(text) is not None for text in texts)
    if meanings <= {"yes", "no"} or ({"yes", "no"} < meanings and not are_numbers and not may_be_graded):
        return RatingScale(("yes", "no"), True, Vocabulary.yes_no())
    grades: dict[str, str] = {}
    for text in texts:
        grades.setdefault(meaning(text) if text[-1].isalpha() else loose_key(text), text)
    answers = tuple(sorted(grades.values(), key=_in_order))
    return RatingScale(answers, False, Vocabulary.of_states(answers))


def _coded(chosen: Sequence[str], texts: Sequence[str]) -> RatingScale:
    """The commonest other code is no. Any further one is unreadable, never a silent no."""
    if len(chosen) > 1 and len(set(map(meaning, chosen))) > 1:
        raise CallError(f"--yes names both {listing(chosen[:2])}, which occur in the same columns")
    yes = chosen[0]
    if meaning(yes) == "yes" and "no" in map(meaning, texts):
        return RatingScale(("yes", "no"), True, Vocabulary.yes_no())
    others = [text for text in texts if meaning(text) != meaning(yes)][:1]
    words = {yes: YES, **dict.fromkeys(others, NO)}
    return RatingScale((yes, *(others or [f"not {yes}"])), True, Vocabulary(words))


def _in_order(answer: str) -> tuple[bool, object, str]:
    amount = exact_amount(answer)
    return amount is None, amount or 0, plain_key(answer)
