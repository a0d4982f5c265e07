"""What a report shows, and withholds, of profiles, definitions, contrasts and a version's own evidence."""

import re

import pytest

import cascade
from cascade.compile.build import build_case
from cascade.report.verification.stored_report import read_report
from cascade.syntax.decoding import text_file
from command_line import run, saved

CASE = """hypothesis accused
hypothesis brother
hypothesis stranger
event donor
  given accused: novak
  given brother: sibling
  otherwise: unrelated
finding dna
  date 2026-03-14 09:30
  given donor is novak: 1
  given donor is sibling: 0.001
  otherwise: 0.000001
event wbc
  unit "g/L"
  bands low below 10, high
  given accused: low 0.5, high rest
  otherwise: low 0.5, high rest
event marked = wbc is high and accused
profile careful
  correct 100% either way
profile secret_profile "SECRET"
  correct 60% either way
source secret_source like secret_profile
source clerk like careful
report clerk says wbc is high
contrast "Offence <b>&\\\\input{x}": accused against not accused
  weights brother 1, stranger 99
version defence
version secret_appeal "SECRET"
finding alibi
  only in secret_appeal, defence
  given accused: 1
  otherwise: 50
report secret_source says marked
  only in secret_appeal
"""


def rendered(folder, text, *options):
    result = run("render", saved(folder, text), "-o", folder / "r.html", *options)
    assert result.exit_code == 0, result.output
    assert run("verify", folder / "r.html").exit_code == 0
    return (folder / "r.html").read_text(encoding="utf-8")


def words_in(page):
    return " ".join(re.sub(r"<[^>]+>", "", page[page.index("<body") :]).split())


def test_a_contrast_leads_with_its_weights(tmp_path):
    page = rendered(tmp_path, CASE)
    text = words_in(page)
    assert text.index("about 91,000 times more probable if accused than if accused is false") < text.index(
        "if brother"
    )
    assert "relative weights to be brother 1 and stranger 99" in text
    assert "Offence &lt;b&gt;&amp;" in page and "Offence <b>" not in page


def test_definitions_are_set_out(tmp_path):
    text = words_in(rendered(tmp_path, CASE))
    for expected in (
        "always novak given accused",
        "low below 10 g/L; high from 10 g/L",
        "exactly when wbc is high and accused",
        "2026-03-14 09:30",
    ):
        assert expected in text


def test_a_version_holds_nothing_of_another(tmp_path):
    page = rendered(tmp_path, CASE, "--as", "defence")
    assert "about 1,800 times more probable if accused than if not accused" in words_in(page)
    (embedded,) = read_report(page.encode(), tmp_path).files.values()
    assert "secret" not in (page + embedded.decode()).lower()


INDENTED = """hypothesis guilty
hypothesis innocent
version defence
  finding alibi
    given guilty: 1
    otherwise: 50
"""


def test_fmt_gives_an_indented_statement_the_meaning_that_it_had(tmp_path):
    path = saved(tmp_path, INDENTED)
    assert run("check", path).exit_code == 1
    assert "counts in the case and in every version" in run("fmt", path).stderr
    assert cascade.evaluate(cascade.load(path)).ratios[0].value == pytest.approx(1 / 50)


@pytest.mark.parametrize("sources", ["relevant", "whole"])
def test_a_stored_report_with_an_indented_statement_still_verifies(tmp_path, sources):
    stored = build_case(text_file(INDENTED, "case.casc"), None, is_stored=True)
    cascade.render(stored, tmp_path / "r.html", sources=sources)
    assert run("verify", tmp_path / "r.html").exit_code == 0
    assert "indented under the version" in (tmp_path / "r.html").read_text(encoding="utf-8")
