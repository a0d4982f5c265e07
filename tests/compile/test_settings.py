"""One name for each input, and one meaning of moving it, for `set`, `--set`, `sweep`, `batch` and `query`."""

import math
from fractions import Fraction

import polars as pl
import pytest

import cascade
from command_line import run, saved
from small_cases import BASE, HYPOTHESES, assert_marked, event, witness

REPORTED = BASE + "report alice says x\n"


def set_ratio(text, **options):
    return cascade.evaluate(cascade.parse(text, **options)).ratios[0].exact


@pytest.mark.parametrize("name", ["hit rate of alice", "The  HIT rate of Alice"])
def test_an_input_is_set_by_the_name_that_the_audit_prints(name):
    expected = Fraction(50, 20)  # (0.8 × 0.6 + 0.2 × 0.1)/(0.2 × 0.6 + 0.8 × 0.1)
    assert set_ratio(REPORTED, settings={name: 0.6}) == expected
    assert set_ratio(f"{REPORTED}version v\n  set {name} = 0.6  # lower\n", version="v") == expected
    assert cascade.query(cascade.parse(REPORTED), settings={name: "60%"}).ratios[0].value == pytest.approx(
        2.5
    )


VARIED = (
    HYPOTHESES
    + """parameter k = 0.5 "Described"
event c
  given guilty: counts "<=5" 3, high 6, "a, b" 1
  otherwise: "<=5" 0.2, high 0.5, "a, b" rest
source s
  stage seeing
    given c is "<=5" or guilty: sensitivity 0.9 * k + 0.9 * (1 - k), specificity 0.8
    otherwise: positive ratio 4, negative ratio 0.25
  stage telling
    correct 9 of 10 either way
report s says c is high
finding f
  measured above 3
  given guilty: normal(mean 4, sd 2)
  otherwise: lognormal(median 2, factor 3)
"""
)


def test_every_name_in_an_audit_can_be_set_and_swept(tmp_path):
    inputs = cascade.audit(cascade.parse(VARIED), draws=0).inputs
    assert len({each.name for each in inputs}) == len(inputs) == 17
    for each in inputs:
        value = round(each.value * 0.93, 6)
        text = f"{VARIED}version v\n  set {each.name} = {value}\n"
        expected = cascade.evaluate(cascade.parse(text, version="v")).ratios[0].log10
        assert run("fmt", "-", stdin=text).stdout.endswith(f"  set {each.name} = {value}\n")
        run(
            "sweep",
            saved(tmp_path, VARIED),
            f"{each.name}={value}:{each.value}",
            "--points",
            2,
            "-o",
            tmp_path / "s.csv",
        )
        assert pl.read_csv(tmp_path / "s.csv")[0, 1] == pytest.approx(expected), each.name
        (part,) = cascade.audit(cascade.parse(text), draws=0).to_dict()["versions"][0]["parts"]
        assert part["log10"] == pytest.approx(
            expected - cascade.evaluate(cascade.parse(VARIED)).ratios[0].log10
        )


ROW = (
    HYPOTHESES
    + "parameter k = 0.5\nevent s\n given guilty: p k, q 0.3, r 0.2\n otherwise: p 0.1, q 0.3, r 0.6\nobserved s is q\n"
)


def test_the_others_of_a_row_take_up_a_change_in_proportion_everywhere(tmp_path):
    """With k at 0.6, q is 0.3 × 0.4/0.5."""
    assert set_ratio(ROW, settings={"k": 0.6}) == Fraction(4, 5)
    assert "scaled in proportion" in cascade.parse(ROW, settings={"k": 0.6}).warnings[0].message
    run("sweep", saved(tmp_path, ROW), "k=60%:0.7", "--points", 2, "-o", tmp_path / "s.csv")
    found = [
        pl.read_csv(tmp_path / "s.csv")[0, 1],
        cascade.batch(cascade.parse(ROW), pl.DataFrame({"k": [0.6]}))[0, 1],
        cascade.query(cascade.parse(ROW), settings={"k": 0.6}).ratios[0].log10,
    ]
    assert found == pytest.approx([math.log10(0.8)] * 3)


def test_a_gap_is_not_split_through_a_row_that_misses_1():
    text = (
        HYPOTHESES
        + "parameter a = 0.7\nparameter b = 0.3\n"
        + event("blue a, green b", "blue 0.1, green 0.9", "c")
    )
    text += "observed c is blue\nversion d\n set a = 0.2\n set b = 0.8\n"
    (version,) = cascade.audit(cascade.parse(text)).to_dict()["versions"]
    assert (version["ratios"][0]["exact"], [part["log10"] for part in version["parts"]]) == (
        "2",
        [None, None],
    )


SHARED = (
    HYPOTHESES + "parameter fa = 0 of 1\n" + witness("a", "guilty", 1, "fa") + witness("b", "guilty", 1, "fa")
)


def test_to_set_an_unknown_is_to_hold_it_or_to_give_it_another_distribution():
    """The mean of fa² is 1/8 for `0 of 1`, and 5/8 for `1 of 1`."""
    assert [set_ratio(SHARED, settings={"fa": each}) for each in ("0 of 1", 0.25, "1 of 1")] == [
        8,
        16,
        Fraction(8, 5),
    ]
    (version,) = cascade.audit(cascade.parse(SHARED + "version v\n set fa = 1 of 1\n exclude b")).to_dict()[
        "versions"
    ]
    own, theirs, without, both = map(math.log10, (8, 8 / 5, 4, 4 / 3))
    shapley = [(theirs - own + both - without) / 2, (without - own + both - theirs) / 2]
    assert [part["log10"] for part in version["parts"]] == pytest.approx(shapley)


def test_a_wrong_name_is_located_and_has_a_mend():
    assert_marked(
        REPORTED + "version v\n set ▸hit rate of alise = 0.5", "error", "did you mean 'hit rate of alice'?"
    )
    assert_marked(REPORTED + "version v\n set hit rate of alice = ▸1.5", "error", "must be from 0 to 1")
    with pytest.raises(cascade.CallError, match="it has 'hit rate of alice' and 'false alarm rate of alice'"):
        cascade.parse(REPORTED, settings={"alice": 0.5})
    with pytest.raises(cascade.CallError, match="is not from 0 to 1"):
        cascade.query(cascade.parse(REPORTED), settings={"hit rate of alice": 2})
    with pytest.raises(cascade.CallError, match="only a plain number"):
        cascade.query(cascade.parse(REPORTED), settings={"hit rate of alice": "3 of 4"})


@pytest.mark.parametrize("state", ['"a=b"', "“a=b”", "„a=b“"])
def test_an_equals_sign_within_any_quotes_is_part_of_a_claim(state):
    rows = ' given t: "a=b" 0.9, c rest\n otherwise: "a=b" 0.2, c rest\n'
    case = cascade.parse("compare t\nevent t\n probability 0.3\nevent s\n" + rows)
    assert cascade.query(case, f"s is {state}").ratios[0].value == pytest.approx(0.9 / 0.2)
