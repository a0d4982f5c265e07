"""Input that is made to exhaust or to mislead is refused, with its cause."""

import re
import resource
import subprocess
import sys

import pytest

import cascade
from cascade.files.outputs import replacing
from command_line import run, saved
from small_cases import BASE, HYPOTHESES, diagnostics, source


def each(count, line, joiner=""):
    return joiner.join(line.replace("§", str(number)) for number in range(count))


def events(count):
    return each(count, "event e§\n probability 0.5\n")


def joined(count):
    return f" given {each(count, 'e§', ' and ')}: 0.1\n"


PAST_A_LIMIT = {
    "20,000,000 bytes": lambda: "#" * 20_000_001,
    "500,000 lines": lambda: "\n" * 500_001,
    "3,000,000 words": lambda: "(" * 3_000_001,
    "more than 200 characters": lambda: "event " + "a" * 201,
    "4,000 digits": lambda: "parameter k = 10^(10^9)",
    "nested more than 100": lambda: "parameter k = " + "(" * 50_000 + "1" + ")" * 50_000,
    "300 steps": lambda: (
        "parameter p = 1\n" + "".join(f"parameter p{'_' * (n + 1)} = -(-p{'_' * n})\n" for n in range(150))
    ),
    "digits in numbers of more than": lambda: each(600, "parameter p§ = 1e3999\n"),
    "count is too large": lambda: "parameter k = 1 of 1e400",
    "exact total": lambda: "event y\n probability " + each(200, "s§ 1/(10^90 + §), ") + "z rest",
    "262,144 combinations": lambda: events(60) + "event y\n" + joined(60),
    "cells in its tables": lambda: events(18) + each(12, f"event y§\n{joined(18)} otherwise: 0.2\n"),
    "tests of a claim": lambda: events(18) + "event y\n" + joined(18) * 2200,
    "more than 10,000 hypotheses": lambda: each(10_000, "hypothesis h§\n"),
    "more than 10,000 states": lambda: "event y\n states " + each(10_001, "s§", ", "),
    "more than 2,000 sources": lambda: "report " + "alice says " * 2001 + "x",
    "characters to spell out": lambda: source("a" * 200) + "report " + f"{'a' * 200} says " * 999 + "x",
    "400,000 stages": lambda: (
        events(700)
        + "source a\n"
        + each(600, "stage s§\n correct 0.9 either way\n")
        + each(700, "report a says e§\n")
    ),
    "no 'rest' can go negative": lambda: (
        each(10, "parameter p§ = 0.01 (0 to 0.02)\n")
        + "".join(f"event y{n}\n probability {each(10, 's§ 2 * p§, ')}z rest\n" for n in range(6))
    ),
}


@pytest.mark.parametrize("cause", PAST_A_LIMIT)
def test_one_error_names_the_limit(cause):
    (error,) = diagnostics(BASE + PAST_A_LIMIT[cause]())
    assert error.severity == "error" and cause in f"{error.message} / {error.hint}"


@pytest.mark.parametrize(("line", "severity"), [("oops\n", "error"), ("parameter p§ = 1\n", "warning")])
def test_messages_stop_after_a_hundred(line, severity):
    found = diagnostics(HYPOTHESES + each(5000, line))
    assert len(found) == 101 and found[-1].message.startswith(f"there are more than 100 {severity}s")


@pytest.mark.parametrize(
    ("count", "text", "cause"),
    [(1000, "", "more than 1,000 files"), (2, "\n" * 300_000, "500,000 lines")],
    ids=["files", "lines"],
)
def test_included_files_count_together(tmp_path, count, text, cause):
    for number in range(count):
        saved(tmp_path, text, f"{number}.casc")
    with pytest.raises(cascade.CaseError, match=cause):
        cascade.parse(HYPOTHESES + each(count, 'include "§.casc"\n'), folder=tmp_path)


def test_an_absolute_path_is_not_followed(tmp_path):
    secret = saved(tmp_path, "secret words")
    (tmp_path / "case").mkdir()
    with pytest.raises(cascade.CaseError, match="outside the case's folder") as raised:
        cascade.parse(f'{HYPOTHESES}include "{secret}"', folder=tmp_path / "case")
    assert "secret words" not in str(raised.value)


@pytest.mark.parametrize("character", "\x08\x0b\x1b\x7f\x85\r\u2028\u202d\u202e\u2066\u206e\ufff9")
@pytest.mark.parametrize("line", ["# harmless {}# really", 'note "a{}b"', "observed x {}# note"])
def test_no_character_hides_a_line(character, line):
    found = diagnostics(f"{BASE}{line.format(character)}\nreport alice says x")
    assert any(each.line == 8 and each.severity == "error" and "hide" in each.message for each in found)
    assert character not in "".join(map(str, found))


def test_two_names_cannot_differ_by_what_is_unseen():
    assert "already the name" in diagnostics(BASE + source("ali\u200dce"))[0].message


def test_a_small_network_cannot_stand_for_a_huge_case(tmp_path):
    states = f'states = ("{"y" * 200}" "{"n" * 200}");'
    rows = "".join(f"0.{100 + row % 900} 0.{900 - row % 900:03} " for row in range(2**13))
    text = each(13, f"node v§ {{ {states} }} potential (v§) {{ data = (0.5 0.5); }}\n")
    text += f"node w {{ {states} }} potential (w | {each(13, 'v§ ')}) {{ data = ({rows}); }}"
    result = run("import", saved(tmp_path, text, "wide.net"), "--compare", "w", "-o", tmp_path / "out.casc")
    assert result.exit_code == 1 and "wide.net:14:6: error: with the table of 'w'" in result.stderr


def test_an_interrupt_leaves_the_earlier_output_whole(tmp_path):
    output = saved(tmp_path, "earlier", "out.net")
    with pytest.raises(KeyboardInterrupt), replacing(output, []) as draft:
        draft.write_text("half of the")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == "earlier"


def test_a_write_that_runs_out_of_room_leaves_the_earlier_output_whole(tmp_path):
    case, output = saved(tmp_path, BASE + "report alice says x"), saved(tmp_path, "earlier", "out.net")
    result = subprocess.run(
        [sys.executable, "-B", "-m", "cascade", "export", case, "-o", output, "--force"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert result.returncode == 2 and result.stderr.startswith(f"cascade: error: cannot write {output}")
    assert set(tmp_path.iterdir()) == {case, output} and output.read_text() == "earlier"


def _hypotheses(count):
    return "".join(f"hypothesis h{index}\n prior odds 1\n" for index in range(count))


_TALLY = "counts " + ", ".join(f"a{index} {1 + index % 7}" for index in range(3000))
LARGE_BUT_ALLOWED = {
    "a finding that is not measured": _hypotheses(200)
    + "finding f\n"
    + "".join(f" given h{index}: normal(mean {index}, sd 3)\n" for index in range(200)),
    "answers": _hypotheses(2) + f"source s\n given h0: {_TALLY}\n otherwise: {_TALLY}\nask s\n",
    "actions": _hypotheses(2)
    + "".join(f"action a{index}\n given h0: {index}\n otherwise: -{index**2}/300\n" for index in range(300)),
    "hypotheses": _hypotheses(3000)
    + "source w\n hit rate 0.8, false alarm rate 0.1 (0.05 to 0.2)\nreport w says h0\n",
}


@pytest.mark.skipif(sys.platform != "linux", reason="peak memory is read as Linux gives it")
@pytest.mark.parametrize("name", LARGE_BUT_ALLOWED)
def test_a_large_case_is_rendered_in_two_gigabytes(name, tmp_path):
    (tmp_path / "case.casc").write_text(LARGE_BUT_ALLOWED[name])
    # The high-water mark is the child's own; `ru_maxrss` would start from this process's.
    script = "import cascade; cascade.render(cascade.load('case.casc'), 'r.html'); "
    script += "print(open('/proc/self/status').read())"
    status = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, check=True, capture_output=True, text=True
    )
    assert int(re.search(r"VmHWM:\s*(\d+) kB", status.stdout)[1]) < 2_000_000
