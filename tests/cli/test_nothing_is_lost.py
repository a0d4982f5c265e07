"""No command replaces someone's work unasked, leaves a draft behind, or is silent about an unmet expectation."""

import signal
import subprocess
import sys
import time

import pytest

from command_line import run, saved
from report_cases import Page
from small_cases import HYPOTHESES, event, witness

NETWORK = """network n {}
variable a { type discrete [ 2 ] { yes, no }; }
probability ( a ) { table 0.2, 0.8; }
"""
RATINGS = "truth,ann,bob\n" + "yes,yes,yes\nyes,no,yes\nno,no,yes\nno,no,no\n" * 3


@pytest.fixture(params=["import", "fit"])
def generate(request, tmp_path):
    if request.param == "import":
        call = "import", saved(tmp_path, NETWORK, "n.bif"), "--compare", "a"
    else:
        call = "fit", saved(tmp_path, RATINGS, "t.csv"), "--truth", "truth", "--about", "ill"
    return lambda output, *options: run(*call, "-o", output, *options)


def test_a_generated_file_is_replaced_until_someone_edits_it(generate, tmp_path):
    output = tmp_path / "out.casc"
    assert [generate(output).exit_code for _ in range(2)] == [0, 0]
    output.write_bytes(output.read_bytes().replace(b"\n", b"\r\n"))
    assert generate(output).exit_code == 0
    for edited in (output.read_text() + "observed b\n", "# checked\n" + output.read_text()):
        output.write_text(edited)
        result = generate(output)
        assert (result.exit_code, "--force" in result.stderr, output.read_text()) == (2, True, edited)
    assert generate(output, "--force").exit_code == 0
    assert "checked" not in output.read_text()


@pytest.mark.parametrize("name", ["mine.casc", "patients.csv"])
def test_someones_own_file_is_kept(name, generate, tmp_path):
    output = saved(tmp_path, "a week's work\n", name)
    assert (generate(output).exit_code, output.read_text()) == (2, "a week's work\n")
    assert not list(tmp_path.glob(".cascade*"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without a signal")
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_draft(name, tmp_path):
    case = saved(tmp_path, HYPOTHESES + "source a\n correct 0.8 either way\nask a about guilty\n")
    output, number = saved(tmp_path, "earlier\n", "out.csv"), getattr(signal, name)
    call = [sys.executable, "-m", "cascade", "simulate", case, "-n", "1000000000", "-o", output, "--force"]
    with subprocess.Popen(call, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        while process.poll() is None and not any(each.stat().st_size for each in tmp_path.glob(".cascade*")):
            time.sleep(0.02)
        process.send_signal(number)
    assert process.returncode == 128 + number
    assert (sorted(each.name for each in tmp_path.iterdir()), output.read_text()) == (
        ["case.casc", "out.csv"],
        "earlier\n",
    )


# The ratio is (0.8 × 0.9 + 0.2 × 0.1)/(0.2 × 0.9 + 0.8 × 0.1) = 2.846.
UNMET = (
    HYPOTHESES
    + event(0.8, 0.2)
    + witness("guard", "x", 0.9, 0.1)
    + "expect ratio 1000\nsource porter\n correct 0.8 either way\nask porter about x\n"
)


@pytest.mark.parametrize(
    "call",
    [
        "eval",
        "derive",
        "audit",
        "render -o r.html",
        "export -o n.bif",
        "simulate -n 5 -o s.csv",
        "batch t.csv -o out.csv",
        "sweep hit_rate_of_guard -o s.csv",
    ],
)
def test_every_command_says_what_was_expected_and_what_was_found(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "porter\nyes\n", "t.csv")
    command, *options = (each.replace("_", " ") for each in call.split())
    result = run(command, saved(tmp_path, UNMET), *options)
    assert result.exit_code == 0
    assert result.stderr.count("the ratio is 2.8461538, where the file has 'expect ratio 1000'") == 1


def test_the_first_page_says_so_too(tmp_path):
    run("render", saved(tmp_path, UNMET), "-o", tmp_path / "r.html")
    conclusion = Page(tmp_path / "r.html").text["conclusion"]
    assert "the ratio is 2.8461538, where the file has 'expect ratio 1000'" in conclusion
