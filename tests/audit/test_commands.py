"""`cascade audit` and `sweep`."""

import csv
import math
from xml.etree import ElementTree

import pytest

from command_line import run, saved, strict_json
from report_cases import SCENARIOS
from small_cases import event, with_prior, witness

CASE = (
    with_prior(0.5)
    + "parameter f = 0.1 (0.05 to 0.3)\n"
    + event()
    + witness("alice", false_alarm="f")
    + witness("bob", "not x", 0.6, 0.4)
    + "version other\n exclude bob\n"
)


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.stem)
def test_every_scenario_is_audited(path):
    found = strict_json(run("audit", path, "--json", "--draws", 200).stdout)
    assert len(found["without"]) == len(strict_json(run("eval", path, "--json").stdout)["steps"])


def test_the_terminal_shows_the_audit(tmp_path):
    text = run("audit", saved(tmp_path, CASE), "--set", "f=0.3").stdout
    assert all(part in text for part in ("f=0.3 set from outside", "Tipping points", "Where other differs"))


def test_a_sweep_by_hand(tmp_path):
    run(
        "sweep",
        saved(tmp_path, CASE),
        "F",
        "hit rate of alice=0.5:1",
        "--as",
        "other",
        "--points",
        3,
        "-o",
        tmp_path / "s.csv",
    )
    header, *rows = csv.reader((tmp_path / "s.csv").read_text().splitlines())
    assert header == ["f", "the hit rate of alice", "log10_ratio_innocent", "p_guilty", "p_innocent"]
    expected = [(f, h, (4 * h + f) / (h + 4 * f)) for f in (0.05, 0.175, 0.3) for h in (0.5, 0.75, 1)]
    assert [list(map(float, row[:4])) for row in rows] == [
        pytest.approx([f, h, math.log10(r), r / (1 + r)]) for f, h, r in expected
    ]


@pytest.mark.parametrize("names", [["f"], ["f", "hit rate of bob"]])
def test_a_sweep_as_a_picture(names, tmp_path):
    for suffix in ("svg", "png"):
        assert run("sweep", saved(tmp_path, CASE), *names, "-o", tmp_path / f"s.{suffix}").exit_code == 0
    labels = [each.text for each in ElementTree.parse(tmp_path / "s.svg").findall(".//{*}text")]
    assert set(names) <= set(labels)
    assert (tmp_path / "s.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["hit rate of alise"], "did you mean 'hit rate of alice'"),
        (["f=0:2"], "from 0 to 1"),
        (["f=a"], "cannot read"),
        (["f", "f"], "two different"),
    ],
)
def test_a_bad_sweep_is_the_calls_fault(names, message, tmp_path):
    result = run("sweep", saved(tmp_path, CASE), *names, "-o", tmp_path / "s.csv")
    assert (result.exit_code, message in result.stderr) == (2, True)
