"""A trial gives what the case would, if it were written so; and it gives the same once it is kept."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

import cascade

SCENARIOS = Path(__file__).parents[2] / "scenarios"
CASE = """\
hypothesis guilty
hypothesis innocent
event van
  given guilty: 0.9
  given innocent: 0.1
source guard
  hit rate 0.8 (0.7 to 0.9), false alarm rate 0.1
source porter
  hit rate 0.6, false alarm rate 0.2
source cellmate
  hit rate 0.5, false alarm rate 0.25
report guard says van
moment "Arrest"
report guard says guilty as identification
report porter says van
  only in defence
version defence
  set false alarm rate of guard = 0.2  basis "Invented"
  exclude identification
"""
PLAIN = CASE.replace("0.8 (0.7 to 0.9)", "0.8")
GETAWAY = """\
hypothesis h_drove "He drove"
hypothesis h_else "Another drove"
event e_car "The car was there"
  given h_drove: 90%
  given h_else: 9%
event e_dark "It was dark"
  probability 0.5
source s_neighbour "A neighbour"
  hit rate 88%, false alarm rate 8%
source s_porter "A porter"
  hit rate 80%, false alarm rate 20%
known e_dark
report s_neighbour says e_car as seen
report s_porter says not e_car as unseen
"""


def by_van(if_there, if_not):
    if_there, if_not = Fraction(if_there), Fraction(if_not)
    return (9 * if_there + if_not) / (if_there + 9 * if_not)


@pytest.mark.parametrize(
    ("choice", "expected", "shown"),
    [
        ({"left_out": ["guard says van"]}, 8, "8 for guilty"),
        (
            {"answers": {"identification": "guard says not guilty"}},
            by_van(8, 1) * Fraction(2, 9),
            "1.05 for innocent",
        ),
        (
            {"answers": {"guard says van": "guard says not van"}, "at": "Arrest"},
            by_van(2, 9),
            "3.1 for innocent",
        ),
        ({"values": {"hit rate of guard": "40%"}}, by_van(4, 1) * 4, "11 for guilty"),
        ({"version": "defence", "values": {"hit rate of porter": "0.4"}}, by_van(32, 4), "4.3 for guilty"),
        ({"version": "defence", "left_out": ["porter says van"]}, by_van(8, 2), "2.8 for guilty"),
        (
            {"version": "defence", "answers": {"porter says van": "porter says not van"}},
            by_van(32, 16),
            "1.7 for guilty",
        ),
        (
            {"version": "defence", "values": {"false alarm rate of guard": "0.4"}},
            by_van(48, 8),
            "3.7 for guilty",
        ),
        (
            {"settings": ["hit rate of guard=0.4"], "left_out": ["identification"]},
            by_van(4, 1),
            "2.8 for guilty",
        ),
    ],
)
def test_a_trial_gives_the_same_tried_and_kept(page_with, choice, expected, shown):
    page = page_with(PLAIN)
    answer = page.ask("answer", choice=page.choice(**choice))["answer"]
    assert answer["in_brief"].startswith(f"a ratio of {shown}")
    assert answer["before_the_trial"]

    kept = page.ask("keep", choice=page.choice(**choice), name="my view", description="Mine")
    page.apply(kept["edits"])

    def ratio(**changes):
        return cascade.evaluate(cascade.parse(page.text, **changes)).ratios[0].exact

    assert ratio(version="my_view", at=choice.get("at", "")) == expected
    assert (ratio(), ratio(version="defence")) == (by_van(8, 1) * 8, by_van(48, 4))


def test_a_slider_has_its_range_and_its_tipping_point(page_with):
    page = page_with(CASE)
    choice = page.choice(at="Arrest")
    dial = next(
        each for each in page.ask("levers", choice=choice)["dials"] if each["name"] == "hit rate of guard"
    )
    assert (dial["value"], dial["stated"]) == (0.8, [0.7, 0.9])
    # One report is worth nothing where the hit rate is the false alarm rate.
    (point,) = page.ask("tipping", choice=choice)["points"]["hit rate of guard"]
    assert point == {
        "value": pytest.approx(0.1),
        "words": "Below 0.1, the evidence favours innocent rather than guilty.",
    }


def test_a_trial_with_no_result_says_why_and_leaves_the_levers(page_with):
    page = page_with(PLAIN)
    choice = page.choice(values={"hit rate of guard": "2"})
    reply = page.ask("answer", choice=choice)
    assert reply["answer"] is None
    assert reply["why"].startswith("This trial has no result")
    assert page.ask("levers", choice=choice)["dials"]
    smuggled = page.choice(values={"hit rate of guard": "0.5\nobserved van"})
    assert "Write a number" in page.ask("answer", choice=smuggled)["why"]


def test_what_the_text_no_longer_has_is_let_go(page_with):
    page = page_with(PLAIN)
    gone = page.choice("appeal", "Trial", values={"hit rate of nobody": "0.5"}, left_out=["nobody says van"])
    assert page.ask("answer", choice=gone)["answer"]["choice"] == page.choice()


def test_hidden_posteriors_stay_off_the_screen(page_with):
    text = PLAIN.replace(
        "guilty\nhypothesis innocent", "guilty\n  prior 0.5\nhypothesis innocent\n  prior rest"
    )
    shown, hidden = page_with(text), page_with(f"case\n  posteriors hidden\n{text}")
    assert "97.2%" in shown.ask("opinion", choice=shown.choice())["html"]  # 584 to 17
    assert "%" not in hidden.ask("opinion", choice=hidden.choice())["html"]


@pytest.mark.parametrize("path", sorted(SCENARIOS.glob("*.casc")), ids=lambda path: path.stem)
def test_each_kind_of_lever_works_in_every_scenario(page_with, path):
    library = {
        f"library/{each.name}": each.read_text(encoding="utf-8") for each in SCENARIOS.glob("library/*")
    }
    page = page_with(path.read_text(encoding="utf-8"), **library)
    levers = page.ask("levers", choice=page.choice())
    assert all(
        each["low"] <= each["value"] <= each["high"] or each["value"] in (0, 1) for each in levers["dials"]
    )
    assert len({each["title"] for each in levers["dials"]}) == len(levers["dials"])
    trials = [{"left_out": [each["label"] for each in levers["items"]]}] if levers["items"] else []
    for dial in levers["dials"][:: 1 + len(levers["dials"]) // 4]:
        trials.append({"values": {dial["name"]: repr(dial["value"] + (dial["low"] - dial["value"]) / 10)}})
    for trial in trials:
        reply = page.ask("answer", choice=page.choice(**trial))
        assert reply["answer"], (trial, reply["why"])
        assert reply["answer"]["before_the_trial"]
    opinion = page.ask("opinion", choice=page.choice())["html"]
    assert all(" against " in each for each in re.findall(r'class="ratio".*?</p>', opinion, re.DOTALL))


def test_each_box_of_the_diagram_leads_to_its_own_declaration(page_with):
    names = ["a_witness_with_a_very_long_name_1", "a_witness_with_a_very_long_name_2", "Hypotheses"]
    sources = "".join(
        f"source {each}\n  correct 0.8 either way\nreport {each} says guilty\n" for each in names
    )
    page = page_with("hypothesis guilty\nhypothesis innocent\n" + sources)
    boxes = page.ask("figures", choice=page.choice())["diagram"]["boxes"]
    assert [page.text[box["place"]["from"] : box["place"]["to"]] for box in boxes] == ["guilty", *names]


def test_a_slider_takes_in_the_whole_of_a_wide_range(page_with):
    event = "event x\n  given guilty: 0.9 (0.4 to 0.9999)\n  otherwise: 0.1\nobserved x\n"
    page = page_with("hypothesis guilty\nhypothesis innocent\n" + event)
    dial = page.ask("levers", choice=page.choice())["dials"][0]
    assert dial["low"] < 0.4 and 0.9999 < dial["high"] < 1


def test_a_note_on_a_report_names_the_file_of_its_line(page_with):
    part = "finding glass\n  given guilty: 4\n  otherwise: 1\nexpect ratio 5\n"
    page = page_with('hypothesis guilty\nhypothesis innocent\ninclude "lab.casc"\n', **{"lab.casc": part})
    served = page.ask("report", choice=page.choice(), sources="relevant", brief=True, suffix="html")
    assert served["notes"][0].startswith("lab.casc, line 4: ")


def in_words(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split()).replace("“ ", "“").replace(" ”", "”")


@pytest.mark.parametrize(
    ("left_out", "large", "turned"),
    [
        # Alone, the porter gives 0.26/0.746 and the neighbour 0.8/0.152.
        (["seen"], "2.9 for “Another drove” against “He drove”", "The evidence has changed sides. "),
        (["unseen"], "5.3 for “He drove” against “Another drove”", ""),
    ],
)
def test_a_trial_gives_each_number_with_its_sides(page_with, left_out, large, turned):
    page = page_with(GETAWAY)
    choice = page.choice(left_out=left_out)
    answer = page.ask("answer", choice=choice)["answer"]
    assert answer["before_the_trial"] == (
        f"{turned}Before your changes, the answer was a ratio of 2.2 for “He drove” against “Another drove”."
    )
    assert answer["in_brief"] == f"a ratio of {large}"
    for html in (answer["html"], page.ask("opinion", choice=choice)["html"]):
        assert in_words(html).startswith(large.replace(" for ", " likelihood ratio, for "))


def test_evidence_that_comes_to_nothing_has_not_changed_sides(page_with):
    page = page_with(GETAWAY)
    answer = page.ask("answer", choice=page.choice(left_out=["seen", "unseen"]))["answer"]
    assert answer["before_the_trial"].startswith("Before")


def test_a_letter_for_a_long_account_is_never_left_unexplained(page_with):
    account = "He drove the car from the bank to the river, and left it there"
    page = page_with(GETAWAY.replace("He drove", account))
    answer = page.ask("answer", choice=page.choice())["answer"]
    assert f"Proposition A “{account}”" in in_words(answer["html"])
    assert "2.2 likelihood ratio, for proposition A against proposition B" in in_words(answer["html"])
    assert account in answer["in_brief"]


def test_the_levers_use_the_authors_descriptions(page_with):
    page = page_with(GETAWAY)
    levers, tipping = (page.ask(each, choice=page.choice()) for each in ("levers", "tipping"))
    shown = [
        *levers["known"],
        *(each[part] for each in levers["items"] for part in ("title", "about")),
        *(each[part] for each in levers["dials"] for part in ("title", "group")),
        *(point["words"] for points in tipping["points"].values() for point in points),
    ]
    assert not [each for each in shown if "_" in each]
    assert {"It was dark", "The probability of “The car was there” (given “He drove”)"} <= set(shown)
    (point,) = tipping["points"]["false alarm rate of s_neighbour"]
    assert point["words"].endswith("favours “Another drove” rather than “He drove”.")


@pytest.mark.parametrize(
    ("more", "left_out", "not_in_evidence", "not_heard_directly"),
    [
        ("", [], 0, 0),
        ("", ["seen"], 1, 0),
        ("finding glass\n  given h_drove: 4\n  otherwise: 1\n", ["glass"], 1, 0),
        ("report s_porter says s_neighbour says h_drove\n", ["seen"], 1, 1),
    ],
)
def test_the_diagram_tells_what_is_left_out_from_hearsay(
    page_with, more, left_out, not_in_evidence, not_heard_directly
):
    page = page_with(GETAWAY + more)
    svg = page.ask("figures", choice=page.choice(left_out=left_out))["diagram"]["svg"]
    assert (svg.count("not in evidence"), svg.count("not heard directly")) == (
        not_in_evidence,
        not_heard_directly,
    )
