"""`cascade audit`, `sweep` and `verify`."""

import base64
import csv
import math
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from command_line import run, saved, strict_json
from report_cases import HOSTILE, SCENARIOS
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


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    (folder / "parts").mkdir()
    saved(folder / "parts", CASE, "model.casc")
    main = saved(folder, 'case "Doe"\ninclude "parts/model.casc"\n')
    (folder / "letterhead.html.j2").write_text("<header>County Laboratory</header>")
    run(
        "render",
        main,
        "--set",
        "f=0.1 (0.05 to 0.2)",
        "--seed",
        7,
        "--draws",
        500,
        "--templates",
        folder,
        "-o",
        folder / "r.html",
    )
    return (folder / "r.html").read_text(encoding="utf-8")


def verified(folder, html, *options):
    return run("verify", saved(folder, html, "report.html"), *options)


def test_a_report_verifies_alone_and_its_letterhead_is_unverified(report, tmp_path):
    found = strict_json(verified(tmp_path, report, "--json").stdout)
    assert (found["consistent"], found["compared"], found["unverified"]) == (
        True,
        "everything",
        ["County Laboratory"],
    )
    assert "consistency, not authorship" in verified(tmp_path, report.replace("\n", "\r\n")).stdout


def test_awkward_text_verifies(tmp_path):
    run("render", saved(tmp_path, HOSTILE), "-o", tmp_path / "r.html")
    assert run("verify", tmp_path / "r.html").exit_code == 0


def _other_source(html):
    old, new = (base64.b64encode(text.encode()).decode() for text in (CASE, CASE.replace("0.6", "0.7")))
    return html.replace(old, new)


TAMPERINGS = {
    "a sentence": (lambda html: html.replace("weak support", "strong support", 1), "Conclusion"),
    "a number": (lambda html: html.replace("about 2.5 times", "about 25 times", 1), "onclusion"),  # 5/2
    "a table": (lambda html: html.replace('<td class="n">0.6</td>', '<td class="n">0.7</td>', 1), "nputs"),
    "a chart": (
        lambda html: re.sub(r'(id="sequence".*?<path d="M)', r"\g<1>1", html, count=1, flags=re.S),
        "sequence",
    ),
    "the source": (_other_source, "recorded results"),
    "the listing": (lambda html: html.replace("</b> 0.6,", "</b> 0.7,", 1), "Record|listed"),
    "a hidden row": (lambda html: html.replace("<li>", "<li hidden>", 1), "Conclusion"),
    "added text": (lambda html: html.replace("</h2>", "</h2>He did it.", 1), "Conclusion"),
    "a lost section": (
        lambda html: re.sub(r'<section id="checks".*?</section>', "", html, flags=re.S),
        "order",
    ),
    "the notice": (lambda html: re.sub(r'<p class="notice">.*', "", html), "title block"),
    "the seed": (lambda html: html.replace("seed&#34;: 7", "seed&#34;: 8"), "robust"),
    "a script": (lambda html: html.replace("</body>", "<script>1</script></body>"), "script"),
}


@pytest.mark.parametrize("name", TAMPERINGS)
def test_a_change_is_found_and_placed(name, report, tmp_path):
    change, where = TAMPERINGS[name]
    assert change(report) != report
    result = verified(tmp_path, change(report))
    assert result.exit_code == 1
    assert re.search(where, result.stderr)


def test_other_styles_are_unverified(report, tmp_path):
    styled = report.replace("</style>", ".verdict { display: none }</style>")
    assert "styles" in strict_json(verified(tmp_path, styled, "--json").stdout)["unverified"][0]


@pytest.mark.parametrize("name", [None, "a number", "a table", "the source", "the listing"])
def test_with_another_version_the_numbers_are_compared(name, report, tmp_path):
    older = report.replace("0.1.0", "0.0.9").replace("What this rests on most", "Main points")
    result = verified(tmp_path, TAMPERINGS[name][0](older) if name else older)
    assert result.exit_code == (1 if name else 0)
    assert "another version" in result.stdout
    assert "Main points" in result.stdout


@pytest.mark.parametrize(
    ("pattern", "replacement", "listed"),
    [
        ("</h2>", "</h2>He did it.", "He did it."),
        ("</h2>", "</h2><div>He did it.</div>", "He did it."),
        ("</h2>", "</h2><p>Computed by Cascade: he did it.</p>", "he did it."),
        ("Conclusion</h2>", "He did it.</h2>", "He did it."),
        ("</nav>", "He did it.</nav>", "He did it."),
        ('<p class="notice">.*', "", "left out or reworded: This is not the case as its file gives it"),
    ],
)
def test_with_another_version_no_change_of_text_passes_in_silence(
    pattern, replacement, listed, report, tmp_path
):
    older = report.replace("0.1.0", "0.0.9")
    assert (
        len(strict_json(verified(tmp_path, older, "--json").stdout)["unverified"]) == 2
    )  # letterhead, charts
    assert listed in verified(tmp_path, re.sub(pattern, replacement, older, count=1)).stdout


def test_a_report_of_format_1_still_verifies():
    """Made by the first release, with its embedded fonts taken out. Never regenerate it."""
    result = run("verify", Path(__file__).parent / "format-1.html")
    assert result.exit_code == 0, result.stderr


@pytest.mark.parametrize(
    "html", ["", "<p>Hello</p>", '<meta name="cascade-record" content="[">', "<div>" * 10_000]
)
def test_what_is_no_report_is_refused(html, tmp_path):
    result = verified(tmp_path, html)
    assert (result.exit_code, "cannot be verified" in result.stderr) == (1, True)
