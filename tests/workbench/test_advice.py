"""Someone with only a browser is never told to give an option or run a command."""

import re
from base64 import b64encode
from pathlib import Path

import pytest

import cascade
from cascade.workbench.advice import INSTEAD
from command_line import run, saved

CASE = "hypothesis a\nhypothesis b\nsource guard\n  hit rate 0.8, false alarm rate 0.1\nreport guard says a\n"
FOR_A_TERMINAL = re.compile(r"--templates|cascade [a-z]+")


def upload(path):
    return {"name": path.name, "stored": b64encode(path.read_bytes()).decode()}


def test_a_letterhead_is_explained_in_a_verdict_and_in_a_comparison(page_with, tmp_path):
    (tmp_path / "letterhead.html.j2").write_text("<p>County Laboratory</p>")
    run("render", saved(tmp_path, CASE), "--templates", tmp_path, "-o", report := tmp_path / "theirs.html")
    page = page_with(CASE)
    sides = {"earlier": {"kind": "report", **upload(report)}, "later": {"kind": "case", "files": page.files}}
    verdict, addendum = page.send("verify", **upload(report)), page.send("compare", **sides, suffix="html")
    for html in (verdict["html"], addendum["file"]["text"]):
        assert "it has a letterhead, which the workbench cannot check" in html
        assert "--templates" not in html
    assert "--templates" in run("verify", report).output


def test_a_page_that_is_no_report_is_refused_with_what_to_do_here(page_with, tmp_path):
    page = page_with(CASE)
    case = {"kind": "case", "files": page.files}
    addendum = page.send("compare", earlier=case, later=case, suffix="html")["file"]["text"]
    for text, advice in (("<p>A letter</p>", "ask its author"), (addendum, "Choose two files")):
        (path := tmp_path / "theirs.html").write_text(text, encoding="utf-8")
        with pytest.raises(page.Refused, match=advice) as refusal:
            page.send("verify", **upload(path))
        assert not FOR_A_TERMINAL.search(str(refusal.value))


def test_a_missing_include_is_asked_for(page_with):
    page = page_with(f'{CASE}include "lab.casc"\n')
    assert page.ask("answer", choice=page.choice())["messages"][0]["hint"] == "drop that file on this page"


def test_no_advice_has_been_reworded_where_it_is_given():
    package = Path(cascade.__file__).parent
    paths = set(package.rglob("*.py")) - set(package.glob("workbench/*.py"))
    source = "".join(each.read_text(encoding="utf-8") for each in paths)
    assert [each for each in INSTEAD if each not in source] == []
