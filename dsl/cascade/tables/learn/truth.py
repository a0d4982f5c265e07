"""The truth column -> the hypotheses, and which of them held in each row."""

import re

import numpy as np

from cascade.diagnostics.messages import CallError
from cascade.tables.io.cells import BLANK, YES_NO_WORDS, Vocabulary, plain_key
from cascade.tables.learn.past_cases import PastCases
from cascade.tables.learn.readings import Worded, read_words
from cascade.text.phrases import counted, listing

MOST_HYPOTHESES = 30
FEWEST_CASES = 3
FEWEST_ROWS = 20
# With fewer cases of a hypothesis than this, its rates rest much on the ½ that is added to each count.
FEW_CASES = 10
LONGEST_WORD = 100

_ABSENCE = re.compile(
    r"(?i:(?:no|not|non|none|other|normal|healthy|control|benign|absent|good)(?![^\W_]))|no[nt]?[A-Z]"
)


def read_truth(cases: PastCases, position: int) -> Worded:
    """Its words are in the order of the hypotheses. Raises CaseError if they cannot be learnt."""
    heading = cases.heading(position)
    truth = read_words(cases, position)
    if truth is None or len(truth.words) > MOST_HYPOTHESES or any(len(w) > LONGEST_WORD for w in truth.words):
        raise cases.fault(
            f"'{heading}' holds numbers, names or prose, and not one of a few outcomes",
            f"the truth may have up to {MOST_HYPOTHESES} short values; group them in a column of their own",
            position,
        )
    counts = np.bincount(truth.codes[truth.is_filled], minlength=len(truth.words))
    _check_counts(cases, truth, counts.tolist())
    order = _order(cases, truth, counts.tolist())
    codes = np.where(truth.is_filled, np.argsort(order)[truth.codes], BLANK)
    return Worded(position, heading, tuple(truth.words[each] for each in order), codes)


def _check_counts(cases: PastCases, truth: Worded, counts: list[int]) -> None:
    heading, position, total = truth.heading, truth.position, sum(counts)
    if len(counts) < 2:
        found = f"is '{truth.words[0]}' wherever it is filled" if counts else "is blank in every row"
        raise cases.fault(f"'{heading}' {found}", "a model needs cases of two outcomes or more", position)
    if total < FEWEST_ROWS:
        message = f"'{heading}' gives the truth of only {counted(total, 'row')}"
        raise cases.fault(message, f"a model needs {FEWEST_ROWS} at the very least", position)
    for code, (word, count) in enumerate(zip(truth.words, counts, strict=True)):
        message = f"'{heading}' is '{word}' in only {counted(count, 'row')}"
        if count < FEWEST_CASES:
            hint = (
                f"each outcome needs {FEWEST_CASES}: correct it, join it to another, "
                f"or leave those rows out with {cases.options.blanking(heading, word)}"
            )
            raise cases.fault(message, hint, position, int((truth.codes == code).argmax()))
        if count < FEW_CASES:
            cases.warn(message, "its rates are very uncertain; it may be better joined to another", position)
    if unknown := cases.height - total:
        cases.note(f"Left out {counted(unknown, 'row')} where '{heading}' is blank.")


def _order(cases: PastCases, truth: Worded, counts: list[int]) -> list[int]:
    """Ratios are for the first. Of two outcomes the rarer is usually the one sought, and of many the commonest."""
    first = cases.options.first
    chosen = Vocabulary.of_states(truth.words).state_of(first) if first else BLANK
    if first and chosen < 0:
        values = listing([f"'{word}'" for word in truth.words], "or")
        raise CallError(f"{cases.options.spelled('first', first)}: '{truth.heading}' is {values}")

    def rank(code: int) -> tuple[bool, bool, int]:
        word = truth.words[code]
        is_absence = bool(_ABSENCE.match(word)) or YES_NO_WORDS.get(plain_key(word)) == YES_NO_WORDS["no"]
        return code != chosen, is_absence, counts[code] if len(counts) == 2 else -counts[code]

    return sorted(range(len(counts)), key=rank)
