"""A file as Word, Notepad or another keyboard leaves it gives what the clean one gives."""

import unicodedata
from fractions import Fraction

import pytest

import cascade

# The payoff and the parameter are there for their minus signs. Λ = 37/13, as in `small_cases`.
CLEAN = """case "The café"
parameter slip = 1e-1
hypothesis guilty
  prior 1/2
hypothesis innocent
  prior rest
event café
  given guilty: 80%
  given innocent: 1 in 5
source d-dimer "A test"
  hit rate 1 - slip, false alarm rate slip
report d-dimer says café
  date 2026-03-14
action treat
  otherwise: -5
"""
SAVED = {
    "clean": CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CRLF converted twice": CLEAN.replace("\n", "\r\r\n"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 5),
    "old Macintosh": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(" ", "\t"),
    "no indentation": CLEAN.replace("  ", ""),
    "no-break spaces": CLEAN.replace(" ", "\u00a0"),
    "ideographic spaces": CLEAN.replace(" ", "\u3000"),
    "curly quotes": CLEAN.replace(' "', " “").replace('"', "”"),
    "German quotes": CLEAN.replace(' "', " „").replace('"', "“"),
    "Word's fraction": CLEAN.replace("1/2", "½"),
    "no-break hyphens": CLEAN.replace("-", "\u2011"),
    "one no-break hyphen": CLEAN.replace("report d-", "report d\u2011"),
    "space before %": CLEAN.replace("%", " %"),
    "French spacing": CLEAN.replace("%", "\u202f%").replace(":", "\u00a0:"),
    "capitals": CLEAN.upper(),
    "Turkish capitals": CLEAN.replace("hit", "HİT").replace("given", "GİVEN").replace(" in ", " İN "),
    "sentence case": "\n".join(line.strip().capitalize() for line in CLEAN.split("\n")),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "decomposed once": CLEAN.replace("says café", "says cafe\u0301"),
    "Hindi": CLEAN.replace("d-dimer", "साक्षी").replace("café", "घटना"),
    "Chinese": CLEAN.replace("d-dimer", "证人").replace("guilty", "有罪"),
    **{f"minus as {dash}": CLEAN.replace("-", dash).replace(f"d{dash}d", "d-d") for dash in "–—−"},
}


def loaded(folder, stored):
    (folder / "case.casc").write_bytes(stored)
    return cascade.load(folder / "case.casc")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", SAVED.values(), ids=SAVED)
def test_same_result(tmp_path, text, encoding):
    case = loaded(tmp_path, text.encode(encoding))
    assert cascade.evaluate(case).ratios[0].exact == Fraction(37, 13)
    assert (case.hypotheses[0].prior.value, case.actions[0].payoffs.table().cells[0].value) == (0.5, -5)
    assert not case.warnings


@pytest.mark.parametrize(
    ("stored", "line", "cause"),
    [
        (CLEAN.encode("cp1252"), 1, "not plain text in UTF-8"),
        (CLEAN.replace("é", "e").encode("utf-16-le"), 1, "UTF-16 with no byte-order mark"),
        (b"PK\x03\x04\x14\x00", 1, "not plain text"),
        (b"{\\rtf1\\ansi\n" + CLEAN.encode(), 1, "Rich Text Format"),
        (CLEAN.replace("says ", "says \u200b").encode(), 12, "U+200B zero width space"),
        (CLEAN.replace("guilty:", "guil\u00adty:").encode(), 8, "U+00AD soft hyphen"),
        (CLEAN.replace("80%", "८०%").encode(), 8, "the digits 0 to 9"),
        (CLEAN.replace("in 5", "in 10⁹").encode(), 9, "a power with ^"),
        (CLEAN.replace('"A test"', "«A test»").encode(), 10, "double quotes"),
        (CLEAN.replace("  hit", "•\thit").encode(), 11, "bullets"),
        (CLEAN.replace("  date", "\x0cdate").encode(), 13, "page break from Word"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, stored, line, cause):
    with pytest.raises(cascade.CaseError) as raised:
        loaded(tmp_path, stored)
    (error,) = raised.value.diagnostics
    assert error.line == line and cause in f"{error.message} / {error.hint}"
