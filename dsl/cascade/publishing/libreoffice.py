"""Word -> PDF, through LibreOffice, for a computer with no TeX."""

import os
import shutil
import tempfile
from pathlib import Path

from cascade.diagnostics.messages import CallError
from cascade.publishing.programs import find_program, run_program

BY_HAND = "write the report as .docx, open that in Word and save it as PDF"
# Its installers for macOS and Windows do not put it on the PATH.
USUAL_PLACES = (
    "/Applications/LibreOffice.app/Contents/MacOS/soffice",
    *(
        str(Path(os.environ[programs], "LibreOffice", "program", "soffice.exe"))
        for programs in ("PROGRAMFILES", "PROGRAMFILES(X86)")
        if programs in os.environ
    ),
)


def libreoffice() -> str | None:
    return find_program("soffice", "libreoffice") or next(filter(shutil.which, USUAL_PLACES), None)


def _lacks_formulas(program: str) -> bool:
    """Linux packages Math apart from Writer, which without it drops every formula and says nothing."""
    folder = Path(program).resolve().parent
    return (folder / "libswlo.so").exists() and not (folder / "libsmlo.so").exists()


def word_to_pdf(word: bytes, program: str) -> bytes:
    if _lacks_formulas(program):
        raise CallError(
            "LibreOffice would leave out the formulas, because its Math is not installed. "
            f"Install that (on Debian: apt install libreoffice-math), or {BY_HAND}"
        )
    # Windows cannot remove a file that LibreOffice still holds, which is no reason to lose the PDF.
    with tempfile.TemporaryDirectory(prefix="cascade-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "report.docx").write_bytes(word)
        # With the user's own profile, it would hand the work to a LibreOffice that is open, and return at once.
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        conversion = ["--headless", "--convert-to", "pdf", "--outdir", name, str(folder / "report.docx")]
        run = run_program([program, profile, *conversion], f"LibreOffice did not finish; {BY_HAND}")
        if run.returncode or not (folder / "report.pdf").exists():
            cause = run.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it wrote nothing"
            raise CallError(f"LibreOffice failed: {cause}\nIt needs Writer and Math. Or {BY_HAND}")
        return (folder / "report.pdf").read_bytes()
