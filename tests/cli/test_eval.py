import math
import os
import subprocess
import sys

import pytest

from command_line import run, saved, strict_json
from small_cases import BASE, HYPOTHESES, event, with_prior, witness

GETAWAY = (
    with_prior("10%")
    + event(0.9, 0.09)
    + witness("alice", "x", 0.88, 0.08)
    + witness("bob", "not x", 0.8, 0.2)
)


def test_text(tmp_path):
    result = run("eval", saved(tmp_path, GETAWAY))
    assert (result.exit_code, result.stderr) == (0, "")
    assert "Λ = 1030/463 ≈ 2.22   guilty against innocent" in result.stdout
    rows = [line.split() for line in result.stdout.splitlines()]
    assert ["guilty", "10%", "19.8%"] in rows and ["alice", "says", "x", "5.26", "36.9%"] in rows


def test_json_from_standard_input():
    found = strict_json(run("eval", "-", "--json", stdin=GETAWAY).stdout)
    log10 = pytest.approx(math.log10(1030 / 463))
    assert found["ratios"] == [
        {"against": "innocent", "log10": log10, "exact": "1030/463", "error": 0, "at_estimates": log10}
    ]
    assert found["posterior"] == pytest.approx({"guilty": 1030 / 5197, "innocent": 4167 / 5197})
    # The odds on x are 171:829 before the reports, which multiply them by 11/4.
    assert found["events"] == {"x": pytest.approx({"true": 1881 / 5197, "false": 3316 / 5197})}
    assert [step["label"] for step in found["steps"]] == ["alice says x", "bob says not x"]


def test_without_priors_there_is_no_probability():
    text = BASE + "report alice says x"
    found = strict_json(run("eval", "-", "--json", stdin=text).stdout)
    assert found["posterior"] is found["events"] is found["steps"][0]["posterior"] is None
    assert "%" not in run("eval", "-", stdin=text).stdout


@pytest.mark.parametrize(
    ("first", "second", "log10", "words"),
    [(0.5, 0, "inf", "Λ is infinite"), (0, 0.5, "-inf", "Λ is 0"), (1, "1e-400", 400, "Λ ≈ 1 × 10⁴⁰⁰")],
)
def test_extremes(first, second, log10, words):
    text = with_prior(0.5) + event(first, second) + "observed x"
    assert strict_json(run("eval", "-", "--json", stdin=text).stdout)["ratios"][0]["log10"] == pytest.approx(
        log10
    )
    assert words in run("eval", "-", stdin=text).stdout


def test_warnings_stay_out_of_the_results():
    result = run(
        "eval", "-", "--json", stdin=HYPOTHESES + event() + witness("w", "x", 0.1, 0.9) + "expect ratio 9"
    )
    assert result.exit_code == 0 and strict_json(result.stdout)["ratios"][0]["exact"] == "13/37"
    assert (
        ":7:3: warning: impact reversal" in result.stderr
        and ":9:1: warning: this expectation" in result.stderr
    )


@pytest.mark.parametrize("command", ["eval", "derive"])
@pytest.mark.parametrize(
    "stored", [b"", bytes(range(256)), b"PK\x03\x04", (BASE + "observed x\nobserved not x").encode()]
)
def test_faulty_input_is_status_1(tmp_path, command, stored):
    (path := tmp_path / "case.casc").write_bytes(stored)
    result = run(command, path, "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"{path}:") and ": error: " in result.stderr


def test_a_faulty_call_is_status_2(tmp_path):
    calls = [(), (tmp_path / "none.casc",), (tmp_path,), (saved(tmp_path, BASE), "--jsn")]
    assert [run("eval", *call).exit_code for call in calls] == [2] * 4


def test_a_console_that_has_only_ascii(tmp_path):
    call = [sys.executable, "-m", "cascade", "eval", saved(tmp_path, GETAWAY.replace("alice", "证人"))]
    done = subprocess.run(
        call, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}, check=True
    )
    assert b"Lambda = 1030/463 ~ 2.22" in done.stdout
