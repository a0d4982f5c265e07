"""A report, chart or network replaces Cascade's own earlier file, and never one that someone has worked on."""

import shutil
import subprocess

import docx
import pytest
from PIL import Image
from pypdf import PdfReader, PdfWriter

import cascade
from command_line import run, saved
from small_cases import HYPOTHESES, event, witness

CASE = HYPOTHESES + event(0.8, 0.2) + witness("guard", "x", 0.9, 0.1)
ASKING = CASE + "source porter\n correct 0.8 either way\nask porter about x\n"
RESPONSES = (
    "assessor,case,step,kind,truth,a,b\n"
    "reference,1,1,likelihood,a,0.8,0.2\nreference,2,1,likelihood,b,0.3,0.6\n"
    "first,1,1,posterior,a,0.7,0.3\nfirst,2,1,posterior,b,0.4,0.6\n"
)
CALLS = [
    *(f"render case.casc -o out.{suffix}" for suffix in ("html", "docx", "tex")),
    *(f"export case.casc -o out.{suffix}" for suffix in ("bif", "net", "xdsl")),
    *(f"sweep case.casc hit_rate_of_guard -o out.{suffix}" for suffix in ("csv", "svg", "png")),
    "diff case.casc case.casc -o out.html",
    "verify served.html -o out.tex",
    "study responses.csv -o out.docx",
    "batch asking.casc rows.csv -o results.csv --report out.html",
]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "case.casc": CASE,
        "asking.casc": ASKING,
        "responses.csv": RESPONSES,
        "rows.csv": "porter\nyes\n",
    }
    for name, text in files.items():
        saved(tmp_path, text, name)
    return tmp_path


def status(call, *options):
    return run(*(word.replace("_", " ") for word in call.split()), *options).exit_code


def is_kept(call, output):
    before = output.read_bytes()
    return status(call) == 2 and output.read_bytes() == before


@pytest.mark.parametrize("call", CALLS)
def test_only_its_own_earlier_file_is_replaced(call, folder):
    if call.startswith("verify"):
        status("render case.casc -o served.html")
    output = saved(folder, "a week's work\n", call.split()[-1])
    assert is_kept(call, output)
    assert not (folder / "results.csv").exists(), "refused before the work"
    assert status(call, "--force") == 0 and b"a week's work" not in output.read_bytes()
    saved(folder, CASE.replace("0.8", "0.7"))
    assert status(call) == 0


@pytest.mark.parametrize("call", [each for each in CALLS[:8] if not each.endswith(("html", "docx"))])
def test_an_edit_counts_and_new_line_endings_do_not(call, folder):
    output = folder / call.split()[-1]
    status(call)
    output.write_bytes(output.read_bytes().replace(b"\n", b"\r\n"))
    assert status(call) == 0
    output.write_bytes(output.read_bytes().replace(b"\n", b"\nchecked by me\n", 1))
    assert is_kept(call, output)


def test_a_word_file_that_a_program_saved_is_kept(folder):
    call, output = CALLS[1], folder / "out.docx"
    status(call)
    edited = docx.Document(output)
    edited.add_paragraph("I have since seen the second statement.")
    edited.save(output)
    assert is_kept(call, output)


def test_a_word_file_that_a_word_processor_saved_is_kept(libreoffice, folder):
    call, profile = CALLS[1], f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    status(call)
    subprocess.run([libreoffice, profile, "--convert-to", "docx", "--outdir", "new", "out.docx"], check=True)
    assert is_kept(call, shutil.copy(folder / "new" / "out.docx", folder / "out.docx"))


def test_a_pdf_is_replaced_until_it_is_signed_or_annotated(lualatex, folder):
    call, output = "render case.casc --brief -o out.pdf", folder / "out.pdf"
    assert [status(call), status(call)] == [0, 0]
    assert "2.8times" in "".join(PdfReader(output, strict=True).pages[0].extract_text().split())
    added_to = PdfWriter(output, incremental=True)  # as a signature is
    added_to.add_metadata({"/Author": "The expert"})
    added_to.write(output)
    assert is_kept(call, output)


def test_a_picture_is_still_sound(folder):
    status(CALLS[8])
    with Image.open(folder / "out.png") as picture:
        picture.verify()


def test_the_results_of_a_batch_are_not_taken_for_a_sweep(folder):
    status("batch asking.casc rows.csv -o out.csv")
    assert is_kept(CALLS[6], folder / "out.csv")


def test_python_keeps_such_a_file_too(folder):
    case, output = cascade.parse(CASE), folder / "mine.tex"
    for write in (
        lambda **options: cascade.render(case, output, **options),
        lambda **options: cascade.diff(case, case).write(output, **options),
        lambda **options: cascade.study(folder / "responses.csv").write(output, **options),
    ):
        output.write_text("mine")
        with pytest.raises(cascade.CallError, match="someone's work"):
            write()
        assert output.read_text() == "mine"
        write(force=True)
        assert "documentclass" in output.read_text(encoding="utf-8")
