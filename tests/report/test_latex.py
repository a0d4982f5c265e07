"""The LaTeX, compiled for real."""

import re
import subprocess

import pytest
from pypdf import PdfReader

import cascade
from cascade.report.writers.latex import to_latex
from cascade.report.writers.latex_fonts import fallback_fonts
from report_cases import AWKWARD, DOE, HOSTILE, SCENARIOS, crowd, forty_events, rendered
from word_cases import LONG_FORMULA, NUMBERS, WIDE_TABLE, holding

CASES = {path.stem: path for path in SCENARIOS} | {"forty": forty_events(), "crowd": crowd(200)}


def pages(path):
    """Without spaces, which a PDF does not store."""
    return [squeezed(page.extract_text()) for page in PdfReader(path).pages]


def squeezed(text):
    return "".join(text.split())


def compiled(program, tex):
    command = [program, "--no-shell-escape", "--interaction=nonstopmode", "--halt-on-error", tex.name]
    run = subprocess.run(command, cwd=tex.parent, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout[-2000:]
    return run.stdout, pages(tex.with_suffix(".pdf"))


@pytest.mark.parametrize("name", CASES)
def test_a_report_compiles_as_written_within_its_margins(name, lualatex, tmp_path):
    case = CASES[name]
    log, text = compiled(
        lualatex, rendered(case if isinstance(case, str) else cascade.load(case), tmp_path, "tex")
    )
    assert [
        excess for excess in re.findall(r"Overfull \\[hv]box \(([\d.]+)pt", log) if float(excess) > 3
    ] == []
    assert any(page.startswith("Workings") for page in text[1:4]), "three pages of opinion"


def test_latin_text_compiles_with_pdflatex_too(pdflatex, tmp_path):
    _, text = compiled(pdflatex, rendered(DOE.replace("Doe", "Müller"), tmp_path, "tex"))
    assert "about2.2timesmoreprobable" in text[0]


def test_a_pdf_says_the_same_as_the_html(lualatex, tmp_path):
    text = pages(rendered(DOE, tmp_path, "pdf"))
    assert "2.2times" in text[0]
    assert "weaksupport" in text[0]
    assert f"Page1of{len(text)}" in text[0]
    assert "saysno" in "".join(text), "the diagram's labels"


def test_the_authors_text_stays_text_in_any_script(world_fonts, tmp_path):
    text = "".join(pages(rendered(HOSTILE, tmp_path, "pdf")))
    for written in (
        AWKWARD,
        "证人",
        "Müller",
        "Свидетель",
        "μάρτυρας",
        "{{ 7*7 }} << 7*7 >> -- ~ ^ # [x]",
        r"]\end{document}",
    ):
        assert squeezed(written) in text


def test_a_character_that_no_font_has_is_an_error_and_the_earlier_pdf_is_kept(lualatex, tmp_path):
    (tmp_path / "report.pdf").write_bytes(b"earlier")
    with pytest.raises(cascade.CallError, match=r"no installed font has .*U\+10FFF0"):
        rendered(DOE.replace("Doe", "\U0010fff0"), tmp_path, "pdf", force=True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


def test_a_wide_table_and_a_long_formula_stay_within_the_margins(lualatex, tmp_path):
    (tmp_path / "wide.tex").write_text(to_latex(holding(WIDE_TABLE, LONG_FORMULA)), encoding="utf-8")
    log, text = compiled(lualatex, tmp_path / "wide.tex")
    assert "Overfull" not in log
    assert all(number in "".join(text) for row in NUMBERS for number in row)


def test_a_template_cannot_run_a_command(lualatex, tmp_path):
    (tmp_path / "own").mkdir()
    witness = tmp_path / "ran"
    (tmp_path / "own" / "letterhead.tex.j2").write_text(
        rf'\directlua{{if os.execute then os.execute("touch {witness}") end}}Chambers'
    )
    assert "Chambers" in pages(rendered(DOE, tmp_path, "pdf", templates=tmp_path / "own"))[0]
    assert not witness.exists()


@pytest.mark.parametrize(
    ("text", "font", "tag"),
    [
        ("شاهد", "Noto Naskh Arabic", "arab"),
        ("۱۲", "Noto Naskh Arabic", "arab"),
        ("עד", "Noto Serif Hebrew", "hebr"),
        ("साक्षी", "Noto Serif Devanagari", "dev2"),
        ("৳", "Noto Serif Bengali", "bng2"),
        ("พยาน", "Noto Serif Thai", "thai"),
        ("ᱥᱟ", "Noto Sans Ol Chiki", "olck"),
        ("ᐃᓄᒃ", "Noto Sans Canadian Aboriginal", "cans"),
    ],
)
def test_each_script_is_given_its_font_and_its_opentype_tag(text, font, tag):
    assert (font, f"script={tag};") in fallback_fonts(text)


def test_latin_greek_cyrillic_and_symbols_need_no_shaping():
    assert fallback_fonts("Müller’s") == []
    assert {options for _, options in fallback_fonts("Łódź μάρτυρας Свидетель ★")} == {""}
