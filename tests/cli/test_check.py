import pytest

from command_line import run, saved, strict_json
from small_cases import BASE, witness

CASE = BASE + "report alice says x\n"


@pytest.mark.parametrize(
    ("lines", "status", "summary", "message"),
    [
        ("expect ratio 2.85", 0, "ok, 1 expectation met", ""),
        (
            "expect ratio 2.84",
            1,
            "1 error",
            ":9:1: error: this expectation is not met: the ratio is 2.8461538",
        ),
        (witness("bob", "x", 0.5, 0.5), 0, "ok, 1 warning", ":10:3: warning: bob is worthless"),
        ("observed y\nobserved z", 1, "2 errors", ":10:10: error: there is no hypothesis or event named 'z'"),
        ("observed x\nobserved not x", 1, "1 error, 1 warning", ":10:1: error: the evidence is impossible"),
    ],
)
def test_one_file(tmp_path, lines, status, summary, message):
    path = saved(tmp_path, CASE + lines)
    result = run("check", path)
    assert (result.exit_code, result.stdout) == (status, f"{path}: {summary}\n")
    assert f"{path}{message}" in result.stderr if message else not result.stderr


def test_a_faulty_file_does_not_stop_the_next(tmp_path):
    result = run("check", saved(tmp_path, CASE + "oops", "a.casc"), saved(tmp_path, CASE, "b.casc"), "--json")
    first, second = strict_json(result.stdout)["files"]
    assert (result.exit_code, first["ok"], second["ok"]) == (1, False, True)
    assert [(each["line"], each["column"]) for each in first["diagnostics"]] == [(9, 1)]


def test_no_file_is_status_2():
    assert run("check").exit_code == 2


GROUNDED = """hypothesis guilty
  prior 0.1 basis "Census"
hypothesis innocent
  prior rest
parameter slip = 0.1 basis "Trial"
source alice
  hit rate 1 - slip, false alarm rate slip
report alice says guilty
"""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GROUNDED, ""),
        (GROUNDED.replace(' basis "Census"', ""), ":2:9: warning: no basis is given for the prior of guilty"),
        (GROUNDED.replace(' basis "Trial"', ""), ":5:18: warning: no basis is given for slip"),
        (GROUNDED.replace("1 - slip", "0.99 - slip"), ":7:12: warning: no basis is given for the 0.99 in"),
        (GROUNDED + "version v\n  set slip = 0.2", ":10:14: warning: no basis"),
        (GROUNDED + 'parameter k = 2 basis "Guess"', ":9:11: warning: the parameter 'k' is never used"),
    ],
)
def test_strict_also_fails_on_warnings_and_numbers_without_a_basis(tmp_path, text, message):
    path = saved(tmp_path, text)
    assert run("check", path).exit_code == 0
    result = run("check", "--strict", path)
    assert result.exit_code == bool(message) and result.stderr.count("warning:") == bool(message)
    assert message in result.stderr
