"""A report or an export holds only what bears on its result. Whatever is private here has SECRET in it."""

import base64
import hashlib
import re

import pytest

import cascade
from cascade.disclosure.disclose import disclose
from command_line import run, saved, strict_json
from oracle.comparison import load
from oracle.generator import generate

LIBRARY = """# SECRET: the informant's name and address
source guard  # SECRET
  hit rate 0.9,  # SECRET, inside a line
    false alarm rate 0.1
  basis "Survey #4"
parameter secret_rate = 0.3 "SECRET"
source secret_informant "SECRET, in another case"
  hit rate 0.6, false alarm rate secret_rate
  basis "SECRET"
  note "SECRET"
include "secret-others.casc"
finding secret_toxicology "SECRET"
  given guilty: normal(mean 1, sd 1)
  otherwise: normal(mean 2, sd 1)
version secret_other_case "SECRET"
  set secret_rate = 0.4
"""
CASE = """include "library.casc"
hypothesis guilty  # SECRET: what the client told counsel
hypothesis innocent
parameter glare = 0.2 basis "SECRET: as he confessed"
event secret_remand
known secret_remand
event role
  probability informer 0.5, bystander rest
event van
  given guilty and role is bystander: 0.9
  otherwise: glare
finding secret_confession "SECRET, ruled inadmissible"
  given guilty: 50
  otherwise: 1
moment "SECRET: after he confessed"
judged by "SECRET": guilty 0.99, innocent 0.01
event secret_boast "SECRET"
  given guilty: 0.5
  otherwise: 0.1
source secret_cellmate "SECRET"
  given secret_remand: correct 0.7 either way
  otherwise: correct 0.6 either way
report secret_cellmate says secret_boast as secret_label
  note "SECRET"
report guard says van
expect ratio 777.777
version jury "SECRET"
  note "SECRET"
  set glare = 0.1 basis "Site visit"
  set hit rate of secret_informant = secret_rate
  exclude secret_confession, secret_label
version secret_defence "SECRET"
  set glare = 0.3
"""


@pytest.fixture
def case(tmp_path):
    saved(tmp_path, LIBRARY, "library.casc")
    saved(tmp_path, "source secret_other\n correct 0.8 either way\n", "secret-others.casc")
    return saved(tmp_path, CASE)


def embedded(page):
    links = re.findall(r'download="(.*?)" href="data:application/octet-stream;base64,(.*?)"', page)
    return {name: base64.b64decode(content).decode() for name, content in links}


def everything_in(path):
    text = path.read_text(encoding="utf-8")
    return "\n".join([re.sub(r"base64,[^\")]*", "", text), *embedded(text).values()])


@pytest.mark.parametrize("output", ["r.html", "r.tex", "n.bif", "n.net", "n.xdsl"])
def test_nothing_private_is_in_any_form(output, case):
    command, path = "render" if output.startswith("r") else "export", case.with_name(output)
    result = run(command, case, "--as", "jury", "-o", path)
    assert result.exit_code == 0, result.stderr
    assert not re.search(r"(?i)secret|777\.777", everything_in(path))
    # P(van) is 0.5 or 0.1, so Λ = (0.45 + 0.05)/(0.09 + 0.09).
    assert re.search(r"2\.7[78]", everything_in(path))
    run(command, case, "--as", "jury", "--sources", "whole", "-o", path)
    assert "secret" in everything_in(path)


def test_what_is_embedded_verifies_and_keeps_its_lines_and_the_originals_digest(case):
    report = case.with_name("r.html")
    run("render", case, "--as", "jury", "-o", report)
    page = report.read_text(encoding="utf-8")
    files = embedded(page)
    assert list(files) == ["case.casc", "library.casc"]
    assert (
        files["library.casc"]
        == '\nsource guard\n  hit rate 0.9,\n    false alarm rate 0.1\n  basis "Survey #4"\n'
    )
    assert files["case.casc"].split("\n")[24] == CASE.split("\n")[24] == "report guard says van"
    assert '<span data-line="25"><b>report</b>' in page
    digest = hashlib.sha256(case.read_bytes()).hexdigest()
    result = run("verify", report, "--json")
    assert (result.exit_code, strict_json(result.stdout)["originals"]["case.casc"], digest in page) == (
        0,
        digest,
        True,
    )


def test_whole_sources_are_byte_for_byte(case):
    cascade.render(cascade.load(case), case.with_name("r.html"), sources="whole")
    assert embedded(case.with_name("r.html").read_text(encoding="utf-8"))["case.casc"] == CASE


def test_the_main_case_keeps_its_versions_but_not_what_nothing_uses(case):
    run("render", case, "-o", case.with_name("r.html"))
    text = everything_in(case.with_name("r.html"))
    assert "secret_confession" in text and "secret_defence" in text
    assert not re.search("secret_informant|secret_rate|secret.other|toxicology|told counsel|address", text)


def test_a_cohort_report_keeps_what_its_columns_use_and_no_more(tmp_path):
    saved(tmp_path, "source secret_other\n correct 0.8 either way\n", "secret-others.casc")
    saved(tmp_path, LIBRARY.partition("finding")[0], "library.casc")
    text = 'include "library.casc"\nhypothesis ill\nhypothesis well\nask guard about ill # SECRET\n'
    case = saved(tmp_path, text + "event fever\n given ill: 0.8\n otherwise: 0.1\n")
    table, report = saved(tmp_path, "guard,fever\nyes,no\nno,no\n", "t.csv"), tmp_path / "r.html"
    result = run("batch", case, table, "-o", tmp_path / "out.csv", "--report", report)
    assert result.exit_code == 0 and "never used" not in result.stderr + everything_in(report)
    assert "event fever" in everything_in(report) and "secret" not in everything_in(report).lower()


HEARD = """hypothesis guilty
hypothesis innocent
source alice
  correct 0.8 either way
source bob
  given alice says guilty: hit rate 0.9, false alarm rate 0.5
  otherwise: hit rate 0.6, false alarm rate 0.1
report alice says guilty
report bob says guilty
version jury
  exclude alice
"""


def test_the_command_says_what_has_to_stay(tmp_path):
    case = saved(tmp_path, HEARD)
    for command, output in (("render", "r.html"), ("export", "n.bif")):
        assert "'alice' has to stay" in run(command, case, "--as", "jury", "-o", tmp_path / output).stderr
    assert "report alice" not in everything_in(tmp_path / "r.html")
    assert "has to stay" not in everything_in(tmp_path / "r.html")
    with pytest.warns(UserWarning, match="has to stay"):
        cascade.render(cascade.load(case, version="jury"), tmp_path / "r.html")


@pytest.mark.parametrize(
    ("addition", "version"), [('case "Doe"\n background "Bob came late."\n', "v"), ("", "without_bob")]
)
def test_the_command_says_where_the_authors_words_name_what_is_excluded(addition, version, tmp_path):
    case = saved(tmp_path, addition + HEARD + f"version {version}\n exclude bob\n")
    result = run("render", case, "--as", version, "-o", tmp_path / "r.html")
    assert re.search("the reader will see this mention of '[Bb]ob'", result.stderr)


EXCLUDED = """hypothesis guilty
hypothesis innocent
event admitted "He confessed in the cell"
  given guilty: 0.5
  otherwise: 0.1
source examiner
  correct 0.9 either way
source cellmate "Prisoner 41"
  correct 0.8 either way
report examiner says guilty
report cellmate says admitted
version jury
  exclude cellmate
"""


@pytest.mark.parametrize(
    ("addition", "warning"),
    [
        ("", ""),
        ("ask examiner about admitted", "'admitted' has to stay"),
        ("finding f\n given admitted: 2\n otherwise: 1", "'admitted' has to stay"),
        ("report examiner says admitted", ""),
        ('moment "After he confessed"', "straight after evidence that the version excludes"),
        ('case "Doe"\n background "Prisoner 41 shared his cell."', "mention of 'Prisoner 41'"),
        ("finding after_cellmate\n given guilty: 2\n otherwise: 1", "mention of 'cellmate'"),
    ],
)
def test_each_trace_of_what_is_excluded_draws_a_warning(addition, warning):
    found = disclose(cascade.parse(EXCLUDED + addition, version="jury")).warnings
    assert [warning in each.message for each in found] == ([True] if warning else [])


def test_an_export_says_that_it_is_not_the_case_as_written(tmp_path):
    setting = "hit rate of bob given alice says guilty=0.7 # SECRET"
    run("export", saved(tmp_path, HEARD), "--as", "jury", "--set", setting, "-o", tmp_path / "n.bif")
    text = everything_in(tmp_path / "n.bif")
    assert "not the case as its file gives it" in text and "=0.7" in text and "SECRET" not in text


def test_an_unused_source_that_limits_an_unknown_stays_and_is_named():
    text = "parameter p = 3 of 9\n" + HEARD.replace("0.8", "p").replace("0.9", "p")
    case = cascade.parse(
        text + "source other\n hit rate 2 * p, false alarm rate 0.1\nsource idle\n correct 0.6 either way"
    )
    disclosure = disclose(case)
    assert ["'other' is not left out" in each.message for each in disclosure.warnings] == [True]
    assert disclosure.withheld == ("idle",)
    assert cascade.evaluate(disclosure.case).ratios[0].log10 == cascade.evaluate(case).ratios[0].log10


@pytest.mark.parametrize("sharing", ["", "counts", "others"])
def test_what_is_left_of_a_random_case_gives_the_same_result(sharing, tmp_path):
    cut = 0
    for seed in range(80):
        case = load(generate(seed, worlds=40, densities=not sharing, sharing=sharing), tmp_path)
        disclosure = disclose(case)
        assert not any("# remark" in file.text for file in disclosure.case.files)
        try:
            whole = cascade.evaluate(case)
        except cascade.CaseError:
            continue
        for ratio, same in zip(whole.ratios, cascade.evaluate(disclosure.case).ratios, strict=True):
            assert same.log10 == pytest.approx(ratio.log10, abs=1e-9 + 2 * ratio.error), seed
        cut += bool(disclosure.withheld)
    assert cut > 20
