"""`cascade diff` and its addendum, on invented cases."""

import hashlib
import math
import re
import zipfile
from html import unescape
from pathlib import Path

import pytest

import cascade
from command_line import run, saved, strict_json
from small_cases import event, with_prior

OLD = """case "The van in the yard"
hypothesis guilty "The defendant was the burglar"
  prior 0.5
hypothesis innocent "Someone else was the burglar"
  prior rest
event van_ev "His van was in the yard"
  given guilty: 0.8
  given innocent: 0.2
source guard_src "The security guard"
  hit rate 0.9, false alarm rate 0.1
report guard_src says van_ev
standard "Sure": guilty above 90%
"""
GLASS = 'finding glass_f "Glass on his coat"\n  given guilty: 4\n  otherwise: 1\n'
NEW = OLD + GLASS


@pytest.fixture
def pair(tmp_path):
    return saved(tmp_path, OLD, "old.casc"), saved(tmp_path, NEW, "new.casc")


@pytest.fixture
def served(tmp_path):
    text = NEW + "version defence\n  exclude glass_f\n  set hit rate of guard_src = 0.6\n"
    case = cascade.load(saved(tmp_path, text, "whole.casc"), version="defence")
    return cascade.render(case, tmp_path / "served.html", draws=0)


def words_in(page: Path) -> str:
    body = page.read_text(encoding="utf-8").partition("<body>")[2]
    return " ".join(unescape(re.sub(r"<[^>]*>", "", body)).split())


def addendum(folder, old, new, *options):
    files = saved(folder, old, "old.casc"), saved(folder, new, "new.casc")
    assert run("diff", *files, "-o", folder / "addendum.html", *options).exit_code == 0
    return words_in(folder / "addendum.html")


def test_json_has_both_ratios_and_the_parts(pair):
    found = strict_json(run("diff", *pair, "--json").stdout)
    assert [found[side][0]["exact"] for side in ("old", "new")] == ["37/13", "148/13"]
    (change,) = found["changes"]
    assert (change["kind"], change["label"]) == ("added", "glass_f")
    assert change["log10"] == pytest.approx(math.log10(4))
    assert found == cascade.diff(*pair).to_dict()


def test_the_terminal_and_a_notebook_give_the_conclusion(pair):
    for shown in (run("diff", *pair).stdout, cascade.diff(*pair)._repr_html_()):
        assert "The ratio has gone from 2.85 to 11.4: it is multiplied by 4.00." in shown


def test_the_addendum_is_in_the_authors_words_and_can_be_signed(tmp_path):
    text = addendum(tmp_path, OLD, NEW.replace("says van_ev", "says not van_ev"))
    assert "the answer of “The security guard” on whether “His van was in the yard”, from yes to no" in text
    assert "Before, the evidence was about 2.8 times more probable if “The defendant was the burglar”" in text
    assert "Signature" in text
    for name in ("old.casc", "new.casc"):
        assert hashlib.sha256((tmp_path / name).read_bytes()).hexdigest() in text
    assert not re.search("Λ|guard_src|van_ev|glass_f|guilty|innocent", text)


def test_a_reversal_is_pointed_out(tmp_path):
    text = addendum(tmp_path, OLD, OLD.replace("says van_ev", "says not van_ev"))
    assert "The evidence now points the other way." in text


def test_hidden_posteriors_leave_no_probability_or_verdict_on_one(tmp_path):
    shown = addendum(tmp_path, OLD, NEW)
    assert "74%" in shown and "91.9%" in shown and "“Sure” was not met, and is now met." in shown
    hiding = NEW.replace("\n", "\n  posteriors hidden\n", 1)
    for old, new in ((OLD, hiding), (hiding, OLD)):
        assert not re.search("%|Sure", addendum(tmp_path, old, new))


def test_what_bears_on_neither_result_stays_out(tmp_path):
    private = """# Counsel thinks that he lied
source informer "A paid informer"
  correct 0.7 either way
finding confession "What he told the police"
  given guilty: 50
  otherwise: 1
version trial
  exclude confession
"""
    text = addendum(tmp_path, OLD + private, NEW + private.replace("50", "70"), "--as", "trial")
    assert "Glass on his coat" in text
    assert not re.search("Counsel|informer|confession|police", text)


def test_the_authors_words_stay_text(tmp_path):
    addendum(tmp_path, OLD, NEW.replace("Glass on his coat", r"<script>{first} $x$ \input{y}"))
    assert "<script>" not in (tmp_path / "addendum.html").read_text(encoding="utf-8")
    run("diff", tmp_path / "old.casc", tmp_path / "new.casc", "-o", tmp_path / "addendum.tex")
    assert r"\input{y}" not in (tmp_path / "addendum.tex").read_text(encoding="utf-8")


def test_word(pair, tmp_path):
    with zipfile.ZipFile(cascade.diff(*pair).write(tmp_path / "addendum.docx")) as archive:
        assert "Glass on his coat" in archive.read("word/document.xml").decode()


def test_a_change_in_an_included_file(tmp_path):
    for folder, weight in (("old", "4"), ("new", "8")):
        (tmp_path / folder).mkdir()
        saved(tmp_path / folder, GLASS.replace("4", weight), "lab.casc")
        saved(tmp_path / folder, OLD + 'include "lab.casc"\n')
    files = tmp_path / "old/case.casc", tmp_path / "new/case.casc"
    found = strict_json(run("diff", *files, "--json").stdout)
    assert [each["log10"] for each in found["changes"]] == [pytest.approx(math.log10(2))]
    assert list(found["sources"]["new"]["files"]) == ["case.casc", "lab.casc"]


def test_a_report_keeps_its_version(served, pair):
    result = run("diff", served, pair[0], "--json")
    found = strict_json(result.stdout)
    assert (result.exit_code, result.stderr, found["old"][0]["exact"]) == (0, "", "5/2")
    assert [each["label"] for each in found["changes"]] == ["hit rate of guard_src"]
    assert found["sources"]["old"]["report"]["verdict"] == "verified"
    assert run("diff", served, served, "--as", "defence").exit_code == 2


def test_a_report_that_does_not_verify_is_said_not_to(served, pair, tmp_path):
    page = served.read_text(encoding="utf-8")
    served.write_text(page.replace("</main>", "<p>He is guilty.</p></main>"), encoding="utf-8")
    result = run("diff", served, pair[0], "-o", tmp_path / "addendum.html")
    assert result.exit_code == 1
    for text in (result.stderr, words_in(tmp_path / "addendum.html")):
        assert "served.html, does not verify" in text
    with pytest.warns(UserWarning, match="does not verify"):
        cascade.diff(served, pair[0])


def test_a_report_in_the_first_format_is_read_but_not_vouched_for():
    report = Path(__file__).parents[1] / "report/format-1.html"
    result = run("diff", report, report, "--json")
    assert (result.exit_code, strict_json(result.stdout)["changes"]) == (0, [])
    assert "could not be verified" in result.stderr


def test_verify_says_what_an_addendum_is(pair, tmp_path):
    run("diff", *pair, "-o", tmp_path / "addendum.html")
    result = run("verify", tmp_path / "addendum.html")
    assert result.exit_code == 1
    assert "it is an addendum" in result.stderr and "cascade diff" in result.stderr


def test_faulty_calls_lose_nothing(served, pair, tmp_path):
    before = served.read_bytes()
    assert run("diff", served, pair[1], "-o", served).exit_code == 2
    with pytest.raises(cascade.CallError, match="is an input"):
        cascade.diff(served, pair[1]).write(served)
    assert served.read_bytes() == before
    assert "give the .casc file" in run("diff", saved(tmp_path, "", "report.pdf"), pair[1]).stderr
    result = run("diff", pair[0], saved(tmp_path, NEW + "report nobody says van_ev\n", "bad.casc"))
    assert result.exit_code == 1 and "bad.casc:16:8: error" in result.stderr


def test_a_case_at_a_moment_has_none_of_its_later_evidence(tmp_path):
    text = addendum(tmp_path, OLD + 'moment "Arrest"\n', OLD + 'moment "Arrest"\n' + GLASS, "--at", "Arrest")
    assert "Nothing that bears on the result differs" in text
    assert "Glass" not in text


def test_a_side_that_now_covers_another_hypothesis_draws_a_caution(tmp_path):
    old = OLD + 'contrast "Offence": guilty against not guilty\n'
    new = old.replace("given innocent", "otherwise") + 'hypothesis kin "His brother did it"\n  prior 0.1\n'
    text = addendum(tmp_path, old, new)
    assert "[“Someone else was the burglar” or “His brother did it”]" in text
    assert text.count("The propositions are worded differently.") == 1


def test_an_addendum_gives_the_interval_and_a_change_of_the_best_course(tmp_path):
    # Odds of 1 to 9 become 1/36 or 4/9, and admitting pays above 1 in 10.
    text = 'case\n exhibit "A/1" "Notes"\n' + with_prior(0.1) + event("0.8 (0.6 to 0.9)", 0.2)
    text += 'action home "Send home"\n given guilty: -9\n otherwise: 0\n'
    text += 'action admit "Admit"\n given guilty: 0\n otherwise: -1\n'
    old = saved(tmp_path, text + "observed not x\n", "old.casc")
    new = saved(tmp_path, text.replace("Notes", "Triage notes") + "observed x\n", "new.casc")
    shown = " ".join(run("diff", old, new).stdout.split())
    assert "it was “Send home”, and is now “Admit”" in shown
    assert "from 0.25 (that is, 4 the other way) to 4" in shown
    assert "95% interval of 3." in shown and "“A/1: Notes” is now “A/1: Triage notes”" in shown


def test_evidence_and_inputs_are_named_as_in_the_opinion(tmp_path):
    test = 'source dimer "The D-dimer test"\n sensitivity 0.9, specificity 0.6\nreport dimer says guilty\n'
    text = addendum(tmp_path, OLD, OLD.replace("guilty: 0.8", "guilty: 0.7") + test)
    assert "Added to the evidence: “The D-dimer test” is positive." in text
    number = "the probability of “His van was in the yard” (given “The defendant was the burglar”)"
    assert f"Changed: {number}, from 0.8 to 0.7." in text


def test_a_definition_keeps_its_brackets(tmp_path):
    events = "".join(f'event {name} "{name.upper()}"\n probability 0.5\n' for name in "ab")
    text = addendum(tmp_path, OLD, OLD + events + "event c = van_ev and a or b\nobserved c\n")
    assert "it is so just when (“His van was in the yard” and “A”) or “B”" in text


def test_a_change_far_down_a_chain_of_hearsay_can_be_seen(tmp_path):
    sources = "".join(f"source s{each}\n correct 0.9 either way\n" for each in range(5))
    chain = "".join(f"s{each} says " for each in range(5))
    text = addendum(tmp_path, *(f"{OLD}{sources}report {chain}{each}\n" for each in ("guilty", "innocent")))
    assert f"({chain}guilty)" in text and f"({chain}innocent)" in text


def test_a_change_at_the_end_of_a_long_proposition_draws_a_caution(tmp_path):
    old = OLD.replace("Someone else", "Someone else, " + "somehow, " * 100 + "alone")
    assert "The propositions are worded differently." in addendum(
        tmp_path, old, old.replace("alone", "helped")
    )
