"""Whether a column says who or when, and not what was found. None of its cells may reach the case."""

import re
from collections.abc import Sequence

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.tables.learn.personal_names import are_personal_names, are_serial_codes
from cascade.tables.learn.readings import Measured, Reading, Worded

# A finding has a few values, each of which comes often.
MANY_WORDS, ROWS_TO_A_WORD = 12, 5
MOST_WORDS = 100
LONGEST_WORD = 60
# With fewer values, a column of numbers is more likely a grade, and an `id` that of a ward or a site.
FEWEST_PEOPLE = 20
# Fewer words than this may go with the truth, or come in runs, because they are a good finding.
FEWEST_WORDS_FOR_PEOPLE = 8
# In `_settles`: the differences that chance should have given, and the share of them that slips may leave.
DIFFERENCES_EXPECTED, SLIPS = 8, 0.05
ROWS_FOR_A_TRAIT = 2000
MOST_VISITS = 20

_NUMBER = r"(?:no|nr|num|number|code|ref|#)"
_OF_A_PERSON = re.compile(
    r"\b(?:id|uid|uuid|mrn|ssn|identifier|accession|patientid|subjectid|caseid)\b"
    rf"|\b(?:patient|pat|pt|case|record|hospital|nhs|subject|participant|study|sample|serial|row|fall) ?{_NUMBER}$"
    rf"|^(?:patient|subject|participant|no|nr|ref|#)$"
)
_OF_OTHER_PARTICULARS = re.compile(
    r"\b(?:name|surname|forename|firstname|lastname|initials|vorname|nachname|nom|prénom|nombre|dob|birthday"
    r"|birthdate|date|datum|timestamp|phone|telephone|e ?mail|address|post ?code|zip|zipcode)\b"
    r"|^(?:index|row|rownames|unnamed \d+|column \d+)$"
)
_DATE_OR_EMAIL = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d\d|\S@\S+\.")


def heading_words(heading: str) -> str:
    """'PatientID' and 'patient_id' as 'patient id'."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))).lower()


def names_a_person(heading: str) -> bool:
    return bool(_OF_A_PERSON.search(heading_words(heading)))


def seems_to_identify(reading: Reading) -> bool:
    """By signs that can mislead, so the user may overrule it."""
    if names_a_person(reading.heading) or _OF_OTHER_PARTICULARS.search(heading_words(reading.heading)):
        return True
    return isinstance(reading, Measured) and _is_serial(reading)


def _is_serial(reading: Measured) -> bool:
    """Whole numbers that hardly repeat and run on, or that all have the same many digits."""
    values = reading.values[reading.is_filled]
    if not _are_whole(values):
        return False
    different = np.unique(values)
    are_long = different[0] >= 10_000 and len(str(different[0])) == len(str(different[-1]))
    if len(different) < 0.95 * len(values):
        # A count of platelets is as long, and repeats because it is rounded.
        is_rounded = (different % 10 == 0).mean() > 0.5
        return bool(are_long and not is_rounded and len(different) >= FEWEST_WORDS_FOR_PEOPLE)
    return bool(are_long or (np.diff(values) > 0).all() or _run_on(different))


def _are_whole(values: Array) -> bool:
    return bool(len(values) and (values % 1 == 0).all() and values.min() >= 0)


def _run_on(different: Array) -> bool:
    return bool(np.ptp(different) < 1.5 * len(different))


def sign_of_people(reading: Reading, truth: Worded, others: Sequence[Reading]) -> str:
    """Why its values seem each to stand for a person with several rows, whatever its heading. It follows 'it'."""
    if isinstance(reading, Measured):
        different = np.unique(reading.values[reading.is_filled])
        if not (len(different) >= FEWEST_PEOPLE and _are_whole(different) and _run_on(different)):
            return ""
        # A good score settles the truth too, but in one sweep from low to high.
        in_order = truth.codes[reading.is_filled][reading.values[reading.is_filled].argsort(kind="stable")]
        is_erratic = np.count_nonzero(np.diff(in_order)) > len(different) / 5
        return (
            "numbers groups of rows that share one truth" if is_erratic and _settles(reading, truth) else ""
        )
    if are_personal_names(reading.words):
        return "holds what look like personal names"
    if are_serial_codes(reading.words):
        return "holds what look like serial codes"
    if len(reading.words) < FEWEST_WORDS_FOR_PEOPLE:
        return ""
    if len(reading.words) > 2 * len(truth.words) and _settles(reading, truth):
        return f"has many values, each with only one '{truth.heading}'"
    if any(_is_a_trait(each, reading) for each in others):
        return "has many values, each with a measurement of its own that never changes"
    return "has many values, each in one run of rows" if _comes_in_runs(reading) else ""


def may_group_rows(reading: Reading, truth: Worded) -> bool:
    """Whole numbers that may be people's, though not so surely as to lose the column for it."""
    if not isinstance(reading, Measured) or not _are_whole(values := reading.values[reading.is_filled]):
        return False
    sizes = np.unique(values, return_counts=True)[1]
    if not FEWEST_WORDS_FOR_PEOPLE <= len(sizes) <= len(values) / 1.5:
        return False
    # A table may be sorted by a grade, but then has many rows of each, and uneven numbers of them.
    is_no_grade = (len(sizes) >= FEWEST_PEOPLE and sizes.mean() <= MOST_VISITS) or np.ptp(sizes) == 0
    return bool(is_no_grade and _comes_in_runs(reading)) or _settles(reading, truth)


def _is_a_trait(other: Reading, reading: Worded) -> bool:
    """As a height is of a person. Numbers that run on are rather the codes of the words."""
    if not isinstance(other, Measured):
        return False
    first = np.arange(min(len(reading.codes), ROWS_FOR_A_TRAIT))
    trait, owner = other.only(first), reading.only(first)
    if not (_settles(owner, trait) and _settles(trait, owner, slips=0.5)):
        return False
    different = np.unique(trait.values[trait.is_filled])
    return not (_are_whole(different) and _run_on(different))


def may_be_a_few_people(identifier: Reading, truth: Worded) -> bool:
    """As against wards or sites, where the truth differs from row to row."""
    return _settles(identifier, truth)


def _comes_in_runs(reading: Reading) -> bool:
    cells = reading.cells[reading.is_filled]
    runs = 1 + np.count_nonzero(np.diff(cells))
    return bool(runs == len(np.unique(cells)) and 1.5 * runs <= len(cells))


def _settles(reading: Reading, other: Reading, slips: float = SLIPS) -> bool:
    """Whether rows with one value hardly ever differ in the `other`, where by chance they often would."""
    both = reading.is_filled & other.is_filled
    if not both.any():
        return False
    own, theirs = (np.unique(each.cells[both], return_inverse=True)[1] for each in (reading, other))

    def pairs_alike(labels: Array) -> float:
        sizes = np.unique(labels, return_counts=True)[1]
        return float(sizes @ (sizes - 1))

    chance_to_differ = 1 - np.square(np.bincount(theirs) / len(theirs)).sum()
    if (len(own) - own.max() - 1) * chance_to_differ < DIFFERENCES_EXPECTED:
        return False
    pairs = pairs_alike(own)
    return bool(pairs - pairs_alike(own * (theirs.max() + 1) + theirs) <= slips * chance_to_differ * pairs)


def is_names_or_prose(reading: Worded) -> bool:
    words, filled = reading.words, int(reading.is_filled.sum())
    if len(words) > MOST_WORDS or (len(words) > MANY_WORDS and len(words) * ROWS_TO_A_WORD > filled):
        return True
    unlike_findings = [word for word in words if len(word) > LONGEST_WORD or _DATE_OR_EMAIL.search(word)]
    return 2 * len(unlike_findings) > len(words)
