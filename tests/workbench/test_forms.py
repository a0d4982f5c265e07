"""The forms change the text, and only where they must."""

from fractions import Fraction
from pathlib import Path

import pytest

import cascade

SCENARIOS = Path(__file__).parents[2] / "scenarios"
CASE = """\
# 🕵 A comment with a wide character.
case "Small"
hypothesis guilty "He did it"
hypothesis innocent

event van "A van was there"   # kept
    given guilty:   0.9   basis "Invented"
    given innocent: 0.1
      basis "Invented too"  # kept too
source guard
    hit rate 0.8, false alarm rate 0.1
report guard says van
version defence
  set hit rate of guard = 0.6
  exclude "guard says van"
"""


def ratio(text):
    return cascade.evaluate(cascade.parse(text)).ratios[0].exact


@pytest.mark.parametrize(
    ("card", "key", "value", "old", "new"),
    [
        ("event van 1", "given 0", "9 of 10", "   0.9   ", "   9 of 10   "),
        ("event van 1", "description", 'A "van" # here', '"A van was there"', '“A "van" # here”'),
        ("event van 1", "description", "", ' "A van was there"', ""),
        (
            "hypothesis innocent 1",
            "description",
            "Not he",
            "hypothesis innocent",
            'hypothesis innocent "Not he"',
        ),
        ("event van 1", "given 0 basis", "", '   basis "Invented"\n', "\n"),
        ("event van 1", "given 1 basis", "Survey", '"Invented too"', '"Survey"'),
        ("event van 1", "given 1 basis", "", 'basis "Invented too"  #', "#"),
        ("source guard 1", "hit rate 0 basis", "Trial", "rate 0.1\n", 'rate 0.1  basis "Trial"\n'),
        ("source guard 1", "hit rate 0 false alarm rate", "5%", "alarm rate 0.1", "alarm rate 5%"),
        ("report 1", "answer", "no", "report guard says van", "report guard says not van"),
        (
            "report 1",
            "date",
            "2026-03-14",
            "report guard says van",
            "report guard says van\n  date 2026-03-14",
        ),
        ("case 1", "assume 0", "None conferred", '"Small"', '"Small"\n  assume "None conferred"'),
    ],
)
def test_an_answer_changes_only_its_own_characters(page_with, card, key, value, old, new):
    page = page_with(CASE)
    page.set(card, key, value)
    assert page.text == CASE.replace(old, new)
    assert page.values()[card, key] == value


@pytest.mark.parametrize(
    "typed", ["", "high", "0.5 # or so", '0.5 basis "x"', "0.5\nobserved van", "0.5, 0.6", "(0.5"]
)
def test_what_is_not_one_number_is_refused(page_with, typed):
    page = page_with(CASE)
    with pytest.raises(page.Refused, match="Write a number"):
        page.set("event van 1", "given 0", typed)


@pytest.mark.parametrize(
    "typed",
    [
        '"',
        '""" observed van',
        'a"\nobserved van\n"',
        "“x",
        'First.\n\nSecond "" "',
        "word " * 40 + '"""x""""',
    ],
)
def test_words_stay_words(page_with, typed):
    page = page_with(CASE)
    page.set("case 1", "background 0", typed)
    assert ratio(page.text) == Fraction(73, 17)
    kept = page.values()["case 1", "background 0"]
    assert kept.replace(" ", "").replace("\n", "") == "".join(typed.split())
    assert kept.count("\n\n") == typed.count("\n\n")


def test_a_new_name_reaches_every_use_in_every_file(page_with):
    text, witness = (
        CASE.replace("source guard\n    hit rate 0.8, false alarm rate 0.1", 'include "w.casc"'),
        "source guard\n  hit rate 0.8, false alarm rate 0.1\n",
    )
    page = page_with(text, **{"w.casc": witness})
    page.set("source guard 1", "name", "night porter")
    assert [each["text"] for each in page.files] == [
        each.replace("guard", "night_porter") for each in (text, witness)
    ]
    with pytest.raises(page.Refused, match="already called Van"):
        page.set("source night_porter 1", "name", "Van")


@pytest.mark.parametrize("old", ["guard", "hit", "rate", "गवाही"])
def test_a_comparison_follows_a_new_name_as_the_forms_do(page_with, old):
    text = (
        'hypothesis a\nhypothesis b\nsource {0} "A guard"\n  hit rate 0.8, false alarm rate 0.1\n'
        "report {0} says a\nversion defence\n  set hit rate of {0} = 0.4\n"
        'version appeal\n  exclude "{0} says a"\n'
    )
    page = page_with(text.format(old))
    page.set(f"source {old} 1", "name", "porter")
    assert page.text == text.format("porter")
    found = cascade.diff(cascade.parse(text.format(old)), cascade.parse(page.text))
    assert {each.subject for each in found.changes} == {"wording"}


def test_the_second_of_two_accounts_takes_the_rest_of_the_prior(page_with):
    page = page_with(CASE)
    page.set("hypothesis guilty 1", "prior", "10%")
    assert 'it"\n  prior 10%\nhypothesis innocent\n  prior rest\n' in page.text
    page.set("hypothesis guilty 1", "prior", "")
    assert page.text == CASE


def test_a_third_account_is_asked_for_its_numbers_and_takes_them_away_again(page_with):
    page = page_with(CASE)
    page.act("add", key="hypothesis", answers={"description": "His brother did it"})
    page.set("event van 1", "given 2", "0.5")
    ratios = cascade.evaluate(cascade.parse(page.text)).ratios
    assert [(each.against, each.exact) for each in ratios][1] == ("his_brother", Fraction(73, 45))
    page.act("remove", card="hypothesis his_brother 1")
    assert page.text == CASE


def test_a_whole_case_can_be_built_from_nothing(page_with):
    page = page_with("")
    assert "Begin with two" in page.ask("answer", choice=page.choice())["why"]
    for key, answers in [
        ("hypothesis", {"description": "He drove", "name": "guilty"}),
        ("hypothesis", {"description": "He did not drive"}),
        ("case", {"title": "R v Doe"}),
        (
            "source",
            {"description": "A neighbour", "hit": "80%", "false alarm": "1 in 10", "basis": "Invented"},
        ),
        (
            "event",
            {
                "description": "The car was there",
                "name": "car",
                "given guilty": "0.9",
                "given not_he_drive": "0.1",
            },
        ),
        ("report", {"speaker": "neighbour", "subject": "car", "answer": "yes"}),
        ("moment", {"moment": "At the arrest"}),
        (
            "event",
            {
                "description": "Tracks",
                "cause": "car",
                "given car": "0.6",
                "given not car": "0.2",
                "given guilty": "x",
            },
        ),
        ("observed", {"subject": "tracks", "answer": "yes"}),
        ("finding", {"description": "Fibres", "given guilty": "0.6", "given not_he_drive": "0.2"}),
    ]:
        page.act("add", key=key, answers=answers)
    assert page.text.startswith('case "R v Doe"\n\nhypothesis guilty')
    # With the car, 0.8 × 0.6 = 0.48; without it, 0.1 × 0.2 = 0.02.
    assert ratio(page.text) == 3 * Fraction(9 * 48 + 2, 48 + 9 * 2)


def test_no_number_is_supplied_for_the_author(page_with):
    page = page_with(CASE)
    with pytest.raises(page.Refused, match="still needs an answer: When it is false"):
        page.act("add", key="source", answers={"description": "A porter", "hit": "0.8"})


def test_what_has_no_form_is_shown_as_written(page_with):
    page = page_with(
        CASE + "source clerk\n  correct 90% either way\nreport clerk says guard says guilty\nnonsense here\n"
    )
    shown = [
        part["text"] for card in page.cards().values() for part in card["parts"] if part["part"] == "verbatim"
    ]
    assert shown == ["report clerk says guard says guilty", "nonsense here"]


def test_removing_the_checks_keeps_their_comments(page_with):
    page = page_with(CASE + "expect ratio 4.294  # 73/17\nexpect ratio 73/17\n")
    page.act("remove checks")
    assert page.text == CASE + "# 73/17\n"


@pytest.mark.parametrize("name", ["two-versions", "glass", "line-up-confidence", "asia", "appeal"])
def test_every_field_of_a_scenario_takes_a_new_value_and_disturbs_no_other(page_with, name):
    text = (SCENARIOS / f"{name}.casc").read_text(encoding="utf-8")
    page = page_with(text)
    before = page.values()
    kinds = {"number": "0.125", "words": "Other words", "basis": "Another basis", "date": "2026-01-02"}
    for key, card in page.cards().items():
        for part in card["parts"]:
            if part.get("kind") in kinds and part["value"]:
                page.files[0]["text"] = text
                page.set(key, part["key"], kinds[part["kind"]])
                assert page.values() == before | {(key, part["key"]): kinds[part["kind"]]}
