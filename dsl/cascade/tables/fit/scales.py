"""The answers that some columns hold: yes and no, or the grades of a scale."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import polars as pl

from cascade.diagnostics.messages import CallError
from cascade.engine.arithmetic import Array
from cascade.model.declarations import NO, YES
from cascade.syntax.naming import one_line
from cascade.tables.io.amounts import exact_amount
from cascade.tables.io.cells import BLANK, BLANKS, YES_NO_WORDS, Vocabulary, as_text, loose_key, plain_key
from cascade.tables.io.records import Records
from cascade.text.phrases import listing

MOST_ANSWERS = 20
# With fewer ratings than this, a rater may have missed most of a scale by chance.
FEWEST_RATINGS_TO_SHOW_A_SCALE = 20


class RatingScale(NamedTuple):
    """A yes/no scale has yes first. `answers` are as the table mostly spells them."""

    answers: tuple[str, ...]
    is_yes_no: bool
    vocabulary: Vocabulary

    @property
    def is_uncoded_pair(self) -> bool:
        """Two answers, of which it is not known which means yes."""
        return len(self.answers) == 2 and not self.is_yes_no

    def only(self, spellings: Iterable[str]) -> "RatingScale":
        """Without the grades that do not occur."""
        states = {text: state for text in spellings if (state := self.vocabulary.state_of(text)) >= 0}
        used = sorted(set(states.values()))
        words = {text: used.index(state) for text, state in states.items()}
        return RatingScale(tuple(self.answers[state] for state in used), False, Vocabulary(words))

    def read(self, records: Records, column: str, rows: Array | None = None) -> Array:
        """The answer in each row, or BLANK. One unreadable cell is an error: dropping it would change a rate."""
        cells = records.rows.frame[column]
        own = cells if rows is None else cells[rows]
        answers = self.vocabulary.read(own)
        if (answers < BLANK).any():
            meant = {text: _as_meant(text) for text in as_text(own).drop_nulls().unique()}
            answers = self.vocabulary.read(as_text(own).replace(meant))
        if len(unreadable := np.flatnonzero(answers < BLANK)):
            row = int(unreadable[0] if rows is None else rows[unreadable[0]])
            known = "yes or no" if self.is_yes_no else listing(self.answers, "or", most=8)
            raise records.fault(
                f"'{cells[row]}' in row {records.rows.numbers[row]}, column '{column}' is not {known or 'an answer'}",
                "correct it, or leave it blank if there was no answer. If it is a grade of a scale, name what "
                "is graded with --about; if the column is not a rater, use --ignore",
                column,
                row,
            )
        return answers


def _as_meant(text: str) -> str:
    """A program that saves 2 as 2.0 or 2E+00 has not renamed the grade."""
    text = one_line(text)
    if re.fullmatch(r"(?i)-?\d+(?:[.,]0{1,2}|[.,]0{4,}|(?:[.,]\d+)?e[-+]\d\d)", text):
        number = Fraction(text.replace(",", "."))
        return str(number) if number.denominator == 1 else text
    return text


def spellings_in(column: pl.Series) -> Counter[str]:
    """How often each text occurs, without the blanks. It stops early in a column of identifiers."""
    tally = as_text(column).rename("text").drop_nulls().value_counts(sort=True).head(20 * MOST_ANSWERS)
    found: Counter[str] = Counter()
    for text, count in tally.iter_rows():
        if plain_key(text) not in BLANKS:
            found[_as_meant(text)] += count
    return found


def spellings_by(column: pl.Series, raters: Array) -> list[Counter[str]]:
    """The same for each rater, where all share one column."""
    tally = (
        pl.DataFrame({"rater": raters, "text": as_text(column)}).drop_nulls().group_by("rater", "text").len()
    )
    found = [Counter[str]() for _ in range(raters.max() + 1)]
    for rater, text, count in tally.iter_rows():
        if plain_key(text) not in BLANKS:
            found[rater][_as_meant(text)] += count
    return found


def answer_key(text: str) -> str:
    """As `meaning`, but 1 and + may be grades, and so are not yet a yes."""
    return meaning(text) if text[-1:].isalpha() else loose_key(text)


def answers_in(spellings: Counter[str]) -> Counter[str]:
    answers: Counter[str] = Counter()
    for text, count in spellings.items():
        answers[answer_key(text)] += count
    return answers


def families(spellings: Mapping[str, Counter[str]]) -> list[list[str]]:
    """The raters who seem to use one scale. A test of 0 or 1 and a score of 0 to 9 do not."""
    answers = {name: answers_in(each) for name, each in spellings.items() if each}
    found: list[tuple[list[str], Counter[str]]] = []
    # Those with the most answers go first, so that the sparse ones find their scale already there.
    for name in sorted(answers, key=lambda name: (-len(answers[name]), -answers[name].total())):
        kin = [(members, pooled) for members, pooled in found if _belongs(answers[name], pooled)]
        if not kin:
            kin = [([], Counter())]
            found += kin
        members, pooled = min(kin, key=lambda family: len(family[1].keys() ^ answers[name].keys()))
        members.append(name)
        pooled.update(answers[name])
    return [members for members, _ in found]


def _belongs(own: Counter[str], pooled: Counter[str]) -> bool:
    def is_mostly(first: Counter[str], second: Counter[str]) -> bool:
        return 2 * sum(count for answer, count in first.items() if answer in second) >= first.total()

    shows_no_scale = len(own) == 1 or own.total() < FEWEST_RATINGS_TO_SHOW_A_SCALE
    return is_mostly(own, pooled) and (shows_no_scale or is_mostly(pooled, own))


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
    chosen = [by_key[key] for key in dict.fromkeys(map(loose_key, yes)) if key in by_key]
    if chosen and not (may_be_graded and len(set(map(meaning, texts))) > 2):
        return _coded(chosen, texts)
    if len(texts) == 2 and (denied := [text for text in texts if loose_key(f"not {text}") in by_key]):
        return _coded(denied, texts)
    meanings = set(map(meaning, texts))
    are_numbers = all(exact_amount(text) is not None for text in texts)
    if meanings <= {"yes", "no"} or ({"yes", "no"} < meanings and not are_numbers and not may_be_graded):
        return RatingScale(("yes", "no"), True, Vocabulary.yes_no())
    grades: dict[str, str] = {}
    for text in texts:
        grades.setdefault(answer_key(text), text)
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
