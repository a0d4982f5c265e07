"""The Word file, as python-docx and a validator read it."""

import io
import subprocess
import sys
import zipfile
from pathlib import Path

import docx
import pytest

import cascade
from cascade.disclosure.disclose import disclose
from cascade.report.charts.drawing import Drawing, Label, Pen
from cascade.report.compose import compose
from cascade.report.document import Equation, Figure, Mark, Paragraph, Table, unmarked
from cascade.report.writers.word import to_word
from command_line import run, saved
from report_cases import AWKWARD, DOE, HOSTILE, SCENARIOS
from word_cases import NUMBERS, WIDE_TABLE, found, holding, parts, repacked, schema_faults, with_every_block

RESPONSES = Path(__file__).parents[2] / "docs" / "examples" / "simulated-responses.csv"
EVERY_BLOCK = to_word(with_every_block())


def opened(data):
    return docx.Document(io.BytesIO(data))


def test_every_kind_of_block_follows_the_schema(tmp_path):
    assert schema_faults(EVERY_BLOCK, tmp_path) == []


def test_a_real_report_follows_the_schema(tmp_path):
    path = cascade.render(cascade.parse(HOSTILE), tmp_path / "report.docx")
    assert schema_faults(path.read_bytes(), tmp_path) == []
    assert docx.Document(path).core_properties.title == AWKWARD


def test_the_validator_sees_elements_out_of_order_even_in_a_figure(tmp_path):
    contents = parts(EVERY_BLOCK)
    contents["word/document.xml"] = contents["word/document.xml"].replace(
        b"<a:avLst/><a:gdLst/>", b"<a:gdLst/><a:avLst/>"
    )
    assert "custGeom" in schema_faults(repacked(contents), tmp_path)[0]


@pytest.mark.parametrize("path", [each for each in SCENARIOS if each.stem in ("appeal", "missed-embolism")])
def test_it_has_the_documents_sections_figures_and_cells(path):
    document, _ = compose(disclose(cascade.load(path)))
    blocks = [block for section in document.sections for block in section.blocks]
    data = to_word(document)
    word = opened(data)
    headings = found(data, "//w:p[w:pPr/w:pStyle/@w:val='Heading1']/w:r[last()]/w:t/text()")
    assert headings == [section.title for section in document.sections]
    assert found(data, "//wp:docPr/@descr") == [
        each.description for each in blocks if isinstance(each, Figure)
    ]
    cells = {
        cell.text.replace("\u00a0", " ") for table in word.tables for row in table.rows for cell in row.cells
    }
    expected = {
        cell.replace("\u00a0", " ")
        for table in blocks
        if isinstance(table, Table)
        for row in table.rows
        for cell in row
        if isinstance(cell, str)
    }
    assert len(expected) > 20
    assert expected <= cells


def test_headings_lists_and_tables_have_words_own_styles():
    word = opened(EVERY_BLOCK)
    styles = [each.style.name for each in word.paragraphs]
    assert {"Title", "Heading 1", "Heading 2", "List Bullet", "Caption", "Body Text"} <= set(styles)
    part = word.paragraphs[styles.index("Part")]
    assert (part.text, part.style.paragraph_format.page_break_before) == ("Workings", True)
    assert word.tables[-1].style.name == "Report Table"
    assert found(EVERY_BLOCK, "//w:tr[w:trPr/w:tblHeader]//w:t/text()") == ["Words", "Rate"]
    used = found(EVERY_BLOCK, "//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used) <= set(found(EVERY_BLOCK, "//w:style/@w:styleId", "word/styles.xml"))


def test_equations_are_words_own():
    def text(path):
        return "".join(found(EVERY_BLOCK, f"{path}//m:t/text()"))

    assert (text("//m:f/m:num"), text("//m:f/m:den//m:sSup/m:e"), text("//m:sSup/m:sup")) == (
        "p1+v",
        "(1−p)",
        "2",
    )
    assert found(EVERY_BLOCK, "//m:nary/m:naryPr/m:chr/@m:val") == ["∏", "∏"]
    assert (text("(//m:nary)[1]/m:sub"), text("(//m:nary)[2]/m:e"), text("//m:rad/m:e")) == (
        "yes",
        "(1−hi)",
        "2",
    )
    assert "5,335.4" in found(EVERY_BLOCK, "//m:r[m:rPr/m:nor]/m:t/text()")


def test_a_long_equation_is_broken_into_lines_and_loses_nothing():
    data = to_word(holding(Equation(["S", *(f"{{}}+ 0.1234{each}" for each in range(30))])))
    assert len(found(data, "//m:oMathPara")) > 3
    written = "".join(found(data, "//m:t/text()")).replace("\u200b", "")
    assert written == "S" + "".join(f"+0.1234{each}" for each in range(30))


def test_a_figure_is_made_of_shapes_where_the_drawing_has_them():
    drawing = Drawing(100, 50, labels=[Label(90, 20, "Right", "end")])
    drawing.line([(0, 0), (100, 50)], Pen(width=2, dashes=(4, 1)))
    for each in range(50):
        drawing.dot((each, 10), 1, Pen(None, fill="1f4e79"))
    data = to_word(holding(Figure("Figure 1", "", drawing, "A line")))
    # A point is 12,700 EMU, and there is a margin of 5 points.
    assert found(data, "//wp:extent/@*") == ["1397000", "762000"]
    assert found(data, "(//a:path)[1]//a:pt/@*") == ["63500", "63500", "1333500", "698500"]
    assert found(data, "//a:ds/@*") == ["200000", "50000"]
    left, across = found(data, "//wps:wsp[wps:txbx]//a:off/@x | //wps:wsp[wps:txbx]//a:ext/@cx")
    assert int(left) + int(across) == pytest.approx(95 * 12700, abs=200)
    assert (len(found(data, "//a:custGeom")), len(found(data, "//a:path"))) == (2, 51)


def test_a_table_too_wide_for_the_page_goes_on_below():
    tables = opened(to_word(holding(WIDE_TABLE))).tables
    assert len(tables) > 1
    assert all(sum(column.width.mm for column in table.columns) < 165 for table in tables)
    assert {table.cell(1, 0).text for table in tables} == {unmarked(WIDE_TABLE.rows[0][0])}
    assert [cell.text for table in tables for cell in table.rows[2].cells[1:]] == NUMBERS[1]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('</w:t></w:r><w:fldSimple w:instr="DATE"/> & {{ 7*7 }} ]]>', None),
        ("\x13 DATE \x14x\x15\x00\ud800\uffff\u202e", "\ufffd DATE \ufffdx" + "\ufffd" * 5),
    ],
)
def test_the_authors_text_stays_text(written, shown):
    data = to_word(with_every_block(written))
    shown = shown or written
    assert found(data, "//w:t/text()").count(shown) == found(EVERY_BLOCK, "//w:t/text()").count("Words") == 17
    assert found(data, "//wp:docPr/@descr") == [shown]
    assert found(data, "//w:fldSimple | //w:fldChar | //w:instrText") == []
    footer = "word/footer-default.xml"
    assert found(data, "//w:instrText/text() | //@w:instr", footer) == [" PAGE ", " NUMPAGES "]
    assert opened(data).core_properties.title == shown


def test_a_right_to_left_name_does_not_take_the_next_number_with_it():
    data = to_word(holding(Paragraph([Mark("name", "الشاهد الأول"), ": 0.9"])))
    assert found(data, "//w:r[w:rPr/w:rtl]/w:t/text()") == ["الشاهد الأول"]
    assert found(data, "//w:t/text()")[-2:] == ["\u200e", ": 0.9"]


def test_another_process_writes_the_same_bytes_with_nothing_but_pure_python(tmp_path):
    script = (
        "import sys; sys.modules.update(dict.fromkeys(['lxml', 'docx', 'PIL', 'resvg_py', 'scipy', 'polars']))\n"
        "import cascade; cascade.render(cascade.parse(sys.argv[1]), sys.argv[2])"
    )
    subprocess.run([sys.executable, "-c", script, DOE, tmp_path / "other.docx"], check=True)
    own = cascade.render(cascade.parse(DOE), tmp_path / "own.docx")
    assert own.read_bytes() == (tmp_path / "other.docx").read_bytes()
    assert {each.date_time for each in zipfile.ZipFile(own).infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_a_cohort_and_a_study_are_written_too(tmp_path):
    case = saved(tmp_path, DOE[: DOE.index("report alice")] + "ask alice about at_scene\n")
    table = saved(tmp_path, "alice\nyes\nno\nyes\n", "rows.csv")
    assert (
        run("batch", case, table, "-o", tmp_path / "out.csv", "--report", tmp_path / "cohort.docx").exit_code
        == 0
    )
    assert "State v. Doe" in [each.text for each in docx.Document(tmp_path / "cohort.docx").paragraphs]
    assert run("study", RESPONSES, "-o", tmp_path / "study.docx").exit_code == 0
    assert "Simulated" in docx.Document(tmp_path / "study.docx").sections[0].footer.paragraphs[0].text


@pytest.mark.parametrize(
    ("name", "content"), [("a Word file", EVERY_BLOCK), ("a PDF", b"%PDF-1.7\n\xe2")], ids=["word", "pdf"]
)
def test_verify_says_which_report_it_needs(name, content, tmp_path):
    (tmp_path / "report").write_bytes(content)
    result = run("verify", tmp_path / "report")
    assert result.exit_code == 1
    assert f"it is {name}" in result.stderr
    assert "as .html" in result.stderr
