"""What counts as a change, and its part, on invented cases that are worked by hand."""

import math
from fractions import Fraction
from math import log10

import pytest

import cascade

HYPOTHESES = "hypothesis guilty\nhypothesis innocent\n"
VAN = "event van\n  given guilty: 0.8\n  given innocent: 0.2\n"
GUARD = "source guard\n  hit rate 0.9, false alarm rate 0.1\n"
CASE = HYPOTHESES + VAN + GUARD + "report guard says van\n"  # 0.74/0.26
PORTER = "source porter\n  hit rate 0.9, false alarm rate 0.1\nreport porter says van\n"
GLASS = "finding glass\n  given guilty: 4\n  otherwise: 1\n"


def diff(old, new):
    found = cascade.diff(*(cascade.parse(each) if isinstance(each, str) else each for each in (old, new)))
    for ratio, (before, after) in enumerate(zip(found.old, found.new, strict=True)):
        if math.isfinite(gap := after.log10 - before.log10):
            assert sum(each.parts[ratio] for each in found.changes) == pytest.approx(gap, abs=1e-10)
    return found


def parts(old, new):
    return {(each.kind, each.label): each.log10 for each in diff(old, new).changes}


def test_a_new_witness_is_one_change_with_his_source():
    (change,) = diff(CASE, CASE + PORTER).changes
    assert (change.kind, change.label) == ("added", "porter says van")
    assert change.log10 == pytest.approx(log10(65 / 17 * 13 / 37))
    assert [each.label for each in change.declared] == ["source porter"]


def test_removing_is_the_reverse_of_adding():
    assert parts(CASE + PORTER + GLASS, CASE) == pytest.approx(
        {("removed", "porter says van"): -log10(65 / 17 * 13 / 37), ("removed", "glass"): -log10(4)}
    )


def test_another_answer_and_another_rate_share_what_they_do_together():
    new = CASE.replace("says van", "says not van").replace("hit rate 0.9", "hit rate 0.6")
    neither, answer, rate, both = map(log10, (74 / 26, 26 / 74, 50 / 20, 50 / 80))
    assert parts(CASE, new) == pytest.approx(
        {
            ("changed", "guard says not van"): (answer - neither + both - rate) / 2,
            ("changed", "hit rate of guard"): (rate - neither + both - answer) / 2,
        }
    )


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CASE, "# A comment\nreport guard says van\n\n" + GUARD + VAN + HYPOTHESES),
        (CASE, CASE.replace("0.8", "80%").replace("0.2", "1 in 5").replace("guard", "Guard")),
        (CASE, CASE.replace("given innocent", "otherwise")),
        (
            CASE,
            CASE.replace("hit rate 0.9, false alarm rate 0.1", "false positive rate 0.1\n sensitivity 0.9"),
        ),
        (CASE.replace("says van", "says not van"), CASE.replace("guard says", "not guard says")),
        (CASE, CASE + "source unused\n  correct 0.7 either way\nexpect ratio 37/13\n"),
        (CASE, CASE + "version defence\n  set hit rate of guard = 0.5\n" + GLASS + "  only in defence\n"),
        (CASE + "event a = van and guilty\nobserved a\n", CASE + "event a = guilty and van\nobserved a\n"),
        tuple(
            f"{HYPOTHESES}profile lab\n given guilty: counts {row}\n otherwise: counts a 1, b 5, c 9\n"
            "source x like lab\nreport x answers a\n"
            for row in ("a 9, b 4, c 1", "c 1, a 9, b 4")
        ),
    ],
)
def test_another_way_of_writing_it_is_no_change(old, new):
    assert diff(old, new).changes == ()


def test_wording_is_a_change_without_effect():
    new = CASE.replace("event van", 'event van "His van"').replace("rate 0.1", 'rate 0.1 basis "A trial"')
    assert parts(CASE, new) == {
        ("changed", "wording of event van"): 0,
        ("changed", "wording of source guard"): 0,
    }


def test_a_parameter_is_one_change_wherever_it_is_used():
    old = "parameter slip = 0.1\n" + (CASE + PORTER).replace("rate 0.1", "rate slip")
    # (0.8 × 0.81 + 0.2 × 0.09)/(0.2 × 0.81 + 0.8 × 0.09)
    assert parts(old, old.replace("= 0.1", "= 0.3")) == pytest.approx(
        {("changed", "slip"): log10(666 / 234 * 17 / 65)}
    )


def test_a_profile_whose_mean_stays_but_whose_study_grows_is_a_change():
    old = f"{HYPOTHESES}profile passer\n hit rate 0.5, false alarm rate 0 of 4\n" + "".join(
        f"source {each} like passer\nreport {each} says guilty\n" for each in "ab"
    )
    # The mean square of Beta(1/2, 9/2) is 0.75/30, and that of Beta(3/2, 27/2) is 3.75/240.
    assert parts(old, old.replace("0 of 4", "1 of 14") + GLASS) == pytest.approx(
        {("changed", "false alarm rate of passer"): log10(1.6), ("added", "glass"): log10(4)}
    )


def test_a_row_of_states_changes_as_one():
    old = f"{HYPOTHESES}event car\n given guilty: red 0.6, blue 0.3, other 0.1\n"
    old += " otherwise: red 0.2, blue 0.2, other rest\nobserved car is red\n"
    assert parts(old, old.replace("red 0.6, blue 0.3", "blue 0.5, red 0.4") + GLASS) == pytest.approx(
        {("changed", "probabilities of car given guilty"): log10(2 / 3), ("added", "glass"): log10(4)}
    )


def test_an_answer_that_needs_a_new_state_shares_its_part():
    rows = "event car\n given guilty: red 0.6, {}other rest\n otherwise: red 0.2, {}other rest\n"
    old = HYPOTHESES + rows.format("", "") + "observed car is red\n"
    new = HYPOTHESES + rows.format("pink 0.3, ", "pink 0.05, ") + "observed car is pink\n" + GLASS
    assert parts(old, new) == pytest.approx(
        {("changed", "car is pink; event car"): log10(6 / 3), ("added", "glass"): log10(4)}
    )


def test_hearsay_and_the_report_that_replaces_it_share_a_part():
    old = (
        CASE.replace("report", "report officer says")
        + "source officer\n hit rate 0.95, false alarm rate 0.1\n"
    )
    assert parts(old, CASE + GLASS) == pytest.approx(
        {
            ("changed", "guard says van; officer says guard says van"): log10(37 / 13 * 107 / 243),
            ("added", "glass"): log10(4),
        }
    )


def test_an_event_that_two_new_reports_use_acts_through_them():
    new = CASE + (VAN + PORTER + PORTER.replace("porter", "nurse")).replace("van", "limp")
    half = log10(65 / 17) / 2
    assert parts(CASE, new) == pytest.approx(
        {("added", "porter says limp"): half, ("added", "nurse says limp"): half, ("added", "event limp"): 0}
    )


def test_a_fact_that_becomes_background_loses_its_weight():
    old = HYPOTHESES + VAN + "observed van\n"
    assert parts(old, old.replace("observed", "known") + GLASS) == pytest.approx(
        {("changed", "known van"): -log10(4), ("added", "glass"): log10(4)}
    )


def test_causes_and_definitions():
    model = "compare flu\nevent flu\n probability 0.1\nevent cold\n probability 0.2\nobserved fever\n"
    causes = model + "event fever\n caused by flu: 0.8\n caused by cold: 0.5\n"  # 0.82/0.1
    assert parts(causes, causes.replace("0.8", "0.5")) == pytest.approx(
        {("changed", "probability that flu causes fever"): log10(0.55 / 0.82)}
    )
    assert parts(causes, model + "event fever = flu or cold\n") == pytest.approx(
        {("changed", "event fever"): log10(5 / 8.2)}
    )


def test_measurements_counts_and_bands():
    old = (
        HYPOTHESES
        + "finding bits\n measured 3\n given guilty: poisson(mean 6)\n otherwise: poisson(mean 2)\n"
    )
    old += (
        "finding size\n measured 1\n given guilty: normal(mean 1, sd 1)\n otherwise: normal(mean 0, sd 1)\n"
    )
    old += "event wbc\n bands low below 10, high\n given guilty: low 0.2, high rest\n otherwise: low 0.6, high rest\n"
    new = old.replace("measured 3", "measured 5").replace("measured 1", "measured 2")
    assert parts(old + "observed wbc = 9\n", new + "observed wbc = 12\n") == pytest.approx(
        {
            ("changed", "measured bits"): log10(9),
            ("changed", "measured size"): log10(math.e),
            ("changed", "wbc is high"): log10(6),
        }
    )


def test_versions_and_settings_are_in_force():
    text = CASE + GLASS + "version defence\n set hit rate of guard = 0.6\n exclude glass\n"
    expected = {("changed", "hit rate of guard"): log10(2.5 * 13 / 37), ("removed", "glass"): -log10(4)}
    assert parts(text, cascade.parse(text, version="defence")) == pytest.approx(expected)
    old = cascade.parse(CASE + GLASS, settings={"hit rate of guard": 0.6})
    assert parts(old, CASE + GLASS.replace("4", "8")) == pytest.approx(
        {
            ("changed", "hit rate of guard"): -log10(2.5 * 13 / 37),
            ("changed", "likelihood of glass given guilty"): log10(2),
        }
    )


def test_reordered_hypotheses_are_compared_the_same_way_up():
    found = diff(CASE, CASE.replace(HYPOTHESES, "hypothesis innocent\nhypothesis guilty\n") + GLASS)
    assert [each.ratio.exact for each in (*found.old, *found.new)] == [Fraction(13, 37), Fraction(13, 148)]
    assert [(each.label, each.log10) for each in found.changes] == [("glass", pytest.approx(-log10(4)))]


def test_a_description_tells_a_renaming_from_another_hypothesis():
    described = CASE.replace("hypothesis guilty", 'hypothesis guilty "He did it"')
    assert parts(
        described, described.replace("guilty", "accused") + GLASS.replace("guilty", "accused")
    ) == pytest.approx({("added", "glass"): log10(4), ("changed", "wording of hypothesis accused"): 0})
    unlike = diff(CASE, CASE.replace("innocent", "brother"))
    assert (unlike.old, unlike.new) == ((), ())
    assert [each.ratio.against for each in (*unlike.only_old, *unlike.only_new)] == ["innocent", "brother"]
    assert {each.log10 for each in unlike.changes} == {None}


def test_hypotheses_that_swap_names_are_followed_by_their_descriptions():
    text = (
        'hypothesis {0} "He did it"\nhypothesis {1} "Another did"\nfinding f\n given {0}: 4\n given {1}: 1\n'
    )
    found = diff(text.format("a", "b"), text.format("b", "a"))
    assert found.old[0].ratio.exact == found.new[0].ratio.exact == 4
    assert {each.subject for each in found.changes} == {"wording"}


def test_a_new_hypothesis_leaves_the_common_ratio_comparable():
    new = (
        "hypothesis brother\n"
        + CASE.replace("  given innocent", "  given brother: 0.5\n  given innocent")
        + GLASS
    )
    found = diff(CASE, new)
    assert [each.ratio.exact for each in (*found.old, *found.new)] == [Fraction(37, 13), Fraction(148, 13)]
    assert len(found.only_new) == 2
    assert {each.label: each.log10 for each in found.changes} == pytest.approx(
        {"glass": log10(4), "event van; hypothesis brother": 0}
    )


def test_priors_move_a_contrast_and_not_the_other_ratios():
    text = "hypothesis him\n prior odds 1\nhypothesis kin\n prior odds {}\nhypothesis other\n prior odds 9\n"
    text += 'finding dna\n given him: 100\n given kin: 10\n otherwise: 1\ncontrast "Offence": {}\n'
    found = diff(text.format(1, "him against not him"), text.format(9, "not him against him"))
    (change,) = found.changes
    # 100 against 19/10, and then against 99/18; the new case asks it the other way up.
    assert change.parts == pytest.approx((0, 0, log10(99 / 18 / 1.9)))
    other_sides = diff(text.format(1, "him against not him"), text.format(1, "him against kin"))
    assert [len(other_sides.new), len(other_sides.only_old), len(other_sides.only_new)] == [2, 1, 1]


def test_an_infinite_gap_goes_to_the_change_that_makes_it():
    proof = "finding proof\n given guilty: 1\n otherwise: 0\n"
    assert parts(CASE, CASE + proof + GLASS) == {("added", "proof"): math.inf, ("added", "glass"): None}
    assert parts(CASE + proof, CASE + proof + GLASS) == {("added", "glass"): None}
    assert diff(CASE + proof, CASE).to_dict()["changes"][0]["log10"] == "-inf"


def test_changes_that_alone_would_rule_a_hypothesis_out_share_a_part():
    old = CASE.replace("innocent: 0.2", "innocent: 0")  # 0.74/0.1
    new = CASE.replace("rate 0.1", "rate 0") + GLASS  # 4 × 4
    assert parts(old, new) == pytest.approx(
        {
            ("changed", "false alarm rate of guard; probability of van given innocent"): log10(4 / 7.4),
            ("added", "glass"): log10(4),
        }
    )


def test_a_standard_that_flips_and_the_posteriors():
    old = CASE.replace("guilty\n", "guilty\n prior 0.5\n", 1).replace(
        "innocent\n", "innocent\n prior rest\n", 1
    )
    old += 'standard "Sure": guilty above 90%\n'
    found = diff(old, old + GLASS).to_dict()
    assert found["standards"] == [{"name": "Sure", "old": "not met", "new": "met", "redefined": False}]
    assert [found["posterior"][side]["guilty"] for side in ("old", "new")] == pytest.approx([0.74, 148 / 161])


def test_many_changes_on_one_event_are_sampled_and_add_up_in_any_written_order():
    witnesses = [
        f"source w{each}\n hit rate 0.6, false alarm rate 0.5\nreport w{each} says van\n"
        for each in range(20)
    ]
    found, backwards = (diff(CASE, CASE + "".join(each)) for each in (witnesses, witnesses[::-1]))
    assert found.to_dict()["changes"] == backwards.to_dict()["changes"]
    assert not found.is_exact
    # They are all alike, so each has a twentieth of the gap.
    odds = 9 * 1.2**20
    share = log10((0.8 * odds + 0.2) / (0.2 * odds + 0.8) * 13 / 37) / 20
    assert all(abs(each.log10 - share) < 4 * found.error < share / 4 for each in found.changes)


def test_many_changes_in_separate_strands_are_exact():
    findings = "".join(GLASS.replace("glass", f"f{each}").replace("4", str(each)) for each in range(2, 30))
    found = diff(CASE, CASE + findings)
    assert found.is_exact
    assert [each.log10 for each in found.changes] == pytest.approx([log10(each) for each in range(29, 1, -1)])


def test_a_change_within_a_version_is_not_called_no_change(tmp_path):
    def with_version(false_alarms):
        return CASE + f'version defence "Their figures"\n  set false alarm rate of guard = {false_alarms}\n'

    found = diff(with_version(0.4), with_version(0.65))
    (version,) = found.to_dict()["versions"]
    assert (version["old"]["exact"], version["new"]["exact"]) == ("8/5", "17/14")  # 0.8/0.5 and 0.85/0.7
    page = found.write(tmp_path / "addendum.html").read_text(encoding="utf-8")
    assert "Nothing that bears" not in page and "1.21" in page

    page = (
        diff(with_version(0.4), with_version("40%")).write(tmp_path / "same.html").read_text(encoding="utf-8")
    )
    assert "On each other version, the ratio is unchanged" in page
    assert diff(CASE, with_version(0.4)).to_dict()["versions"][0]["old"] is None
