"""LaTeX -> PDF, through LuaLaTeX with no shell escape."""

import os
import re
import tempfile
from pathlib import Path

from cascade.diagnostics.messages import CallError
from cascade.publishing.programs import find_program, run_program

INSTEAD = "or write the report as .docx and save that as PDF in Word"


def lualatex() -> str | None:
    return find_program("lualatex")


def to_pdf(latex: str, program: str, pictures: Path | None = None) -> bytes:
    """`pictures` is a folder in which a template's \\includegraphics may look."""
    command = [program, "--no-shell-escape", "--interaction=batchmode", "--halt-on-error", "report.tex"]
    variables = {**os.environ, "max_print_line": "1000"}
    if_too_slow = f"LuaLaTeX did not finish; write the report as .tex, {INSTEAD}"
    if pictures:
        variables["TEXINPUTS"] = os.pathsep.join(
            [".", str(pictures.resolve()), os.environ.get("TEXINPUTS", "")]
        )
    with tempfile.TemporaryDirectory(prefix="cascade-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        (folder / "report.tex").write_text(latex, encoding="utf-8")
        # The second run knows the number of pages.
        for _ in range(2):
            run = run_program(command, if_too_slow, folder, variables)
            if run.returncode or not (folder / "report.pdf").exists():
                log = folder / "report.log"
                raise _failure((log.read_bytes() if log.exists() else run.stderr).decode(errors="replace"))
        return (folder / "report.pdf").read_bytes()


def _failure(log: str) -> CallError:
    if missing := re.search(r"Missing character: There is no (.*?\(U\+\w+\))", log):
        return CallError(
            f"no installed font has the character {missing[1]}. Install the Noto fonts "
            f"(on Debian: apt install fonts-noto-core fonts-noto-cjk fonts-noto-color-emoji), {INSTEAD}"
        )
    cause = re.search(r"(?m)^! ?(.*)", log)
    return CallError(
        f"LuaLaTeX failed: {cause[1] if cause else log.strip()[-300:]}\n"
        f"It needs TeX Live's luatex and latex-recommended collections. Write the .tex to see more, {INSTEAD}"
    )
