"""The Word file as LibreOffice sets it, which is also how a PDF is made with no TeX."""

import pytest
from pypdf import PdfReader

import cascade
from cascade.publishing import libreoffice as office
from cascade.publishing import pdf
from cascade.publishing.documents import write_document
from cascade.report.document import Section
from report_cases import AWKWARD, DOE, rendered
from word_cases import LONG_FORMULA, NUMBERS, WIDE_TABLE, stationery, with_every_block


def pages(path):
    return ["".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_a_word_letterhead_gives_a_pdf_with_every_block_on_it(libreoffice, tmp_path):
    stationery().save(tmp_path / "letterhead.docx")
    document = with_every_block(AWKWARD)
    document = document._replace(
        sections=[*document.sections, Section("c", "3", "Wide", [WIDE_TABLE, LONG_FORMULA])]
    )
    write_document(document, tmp_path / "report.pdf", [], tmp_path, force=False)
    text, awkward = pages(tmp_path / "report.pdf"), "".join(AWKWARD.split())
    assert ["CountyLaboratory" in page for page in text] == [True] + [False] * (len(text) - 1)
    assert all(f"Page{number}of{len(text)}" in page for number, page in enumerate(text, 1))
    assert "Workings" in text[1]
    assert all(f"{awkward}Rate" in page for page in text[1:3]), "the table's headings repeat"
    whole = "".join(text)
    assert whole.count(awkward) >= 17
    assert "5,335.4" in whole
    assert whole.count("0.81234") == 2
    assert "¿" not in whole, "how LibreOffice marks a formula that it cannot read"
    lines = "\n".join(page.extract_text() for page in PdfReader(tmp_path / "report.pdf").pages)
    assert all(number in lines for row in NUMBERS for number in row)


def test_without_tex_libreoffice_makes_the_pdf(libreoffice, tmp_path, monkeypatch):
    monkeypatch.setattr(pdf, "lualatex", lambda: None)
    path = rendered(DOE, tmp_path, "pdf")
    assert "LibreOffice" in PdfReader(path).metadata.producer
    text = pages(path)
    assert "2.2times" in text[0]
    assert "1030463" in "".join(text), "the exact ratio, as a fraction"
    assert "¿" not in "".join(text)


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder in which any is looked for."""
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(office, "USUAL_PLACES", ())
    return tmp_path


def test_with_neither_the_message_says_to_save_it_from_word(programs):
    with pytest.raises(cascade.CallError, match=r"\.docx, open that in Word and save it as PDF"):
        rendered(DOE, programs, "pdf")


@pytest.mark.parametrize(
    ("libraries", "message"), [((), "LibreOffice failed: no filter"), (("libswlo.so",), "libreoffice-math")]
)
def test_a_libreoffice_that_fails_or_lacks_formulas_leaves_the_earlier_pdf(libraries, message, programs):
    (programs / "soffice").write_text("#!/bin/sh\necho no filter >&2\n")
    (programs / "soffice").chmod(0o755)
    for name in libraries:
        (programs / name).touch()
    (programs / "report.pdf").write_bytes(b"earlier")
    with pytest.raises(cascade.CallError, match=message):
        rendered(DOE, programs, "pdf", force=True)
    assert (programs / "report.pdf").read_bytes() == b"earlier"
