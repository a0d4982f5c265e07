"""Opinions against the calculation. Every ratio here is a power of ten, so the logarithms are whole."""

import math

import pytest

import cascade
from cascade.decisions.judgments import assessments
from cascade.report.case.composer import Composer
from cascade.report.case.judgments import judgments
from cascade.report.document import Bullets, Figure, Heading, Table, unmarked

WITH_PRIORS = "hypothesis a\n prior 0.5\nhypothesis b\n prior rest\n"
WITHOUT_PRIORS = "hypothesis a\nhypothesis b\n"
# The calculation moves by 2 and then by −1; the jury by 1 and then by −1.
EVIDENCE = """
finding one
  given a: 100
  given b: 1
judged by "Jury": a 10, b 1
finding two
  given a: 1
  given b: 10
judged by "jury": a 0.3, b 0.3
"""


def assessed(text):
    return assessments(cascade.evaluate(cascade.parse(text)))


def section(text):
    return list(judgments(Composer(cascade.evaluate(cascade.parse(text)), [])))


def test_with_priors_the_first_change_is_from_them():
    (jury,) = assessed(WITH_PRIORS + EVIDENCE)
    assert [change.accuracy_ratio for change in jury.changes] == pytest.approx([0.5, 1])
    assert jury.accuracy_ratio == pytest.approx((1 * 2 + 1 * 1) / (4 + 1))


def test_without_priors_the_first_opinion_is_the_start():
    (jury,) = assessed(WITHOUT_PRIORS + EVIDENCE)
    assert [change[1:] for change in jury.changes] == [pytest.approx((-1, -1))]


def test_an_opinion_before_the_evidence_replaces_the_priors():
    (jury,) = assessed(WITH_PRIORS + 'judged by "Jury": a 1, b 10' + EVIDENCE)
    assert jury.accuracy_ratio == pytest.approx(1)


def test_certainty_has_no_ratio():
    (jury,) = assessed(WITH_PRIORS + EVIDENCE.replace("a 10, b 1", "a 1, b 0"))
    assert [change.judged for change in jury.changes] == [math.inf, -math.inf]
    assert jury.accuracy_ratio is None


def test_each_alternative_is_compared():
    rows = "finding one\n given a: 100\n given b: 1\n given c: 10\n"
    opinions = 'judged by "J": a 1, b 1, c 1\n', 'judged by "J": a 10, b 1, c 10\n'
    (person,) = assessed(WITHOUT_PRIORS + "hypothesis c\n" + rows.join(opinions))
    assert person.accuracy_ratio == pytest.approx((1 * 2 + 0 * 1) / (4 + 1))


def test_the_section_says_how_conservative_they_were():
    blocks = section(WITH_PRIORS + EVIDENCE)
    by_kind = {type(block): block for block in blocks}
    assert isinstance(blocks[0], Heading)
    assert "Jury was conservative, moving 60% as far" in unmarked(by_kind[Bullets].items[0])
    first_row = ["1", "one", "90.9%", "99.0%", "+1.00", "+2.00", "0.50"]
    assert list(map(unmarked, by_kind[Table].rows[0])) == first_row
    assert Figure in by_kind


def test_the_section_shows_no_calculated_probability_without_priors():
    (table,) = [block for block in section(WITHOUT_PRIORS + EVIDENCE) if isinstance(block, Table)]
    assert "Calculated" not in [column.heading for column in table.columns]


def test_there_is_no_section_without_opinions():
    assert section(WITH_PRIORS) == []
