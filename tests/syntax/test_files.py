from fractions import Fraction

import pytest

import cascade
from small_cases import BASE, HYPOTHESES, diagnostics, event, source


def load(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return cascade.load(folder / "case/main.casc")


def test_an_include_expands_in_place_and_once(tmp_path):
    main = 'report alice says x\ninclude "sub/a.casc"\nobserved x\ninclude "sub/../sub/b.casc"'
    files = {"case/main.casc": BASE + main, "case/sub/a.casc": 'include "b.casc"'}
    case = load(tmp_path, files | {"case/sub/b.casc": source("bob") + "report bob says x"})
    ratios = [step.ratios[0].exact for step in cascade.evaluate(case).steps]
    assert ratios == [Fraction(37, 13), Fraction(65, 17), 4]


@pytest.mark.parametrize(
    ("included", "files", "place", "words"),
    [
        ("../out.casc", {"out.casc": source("bob")}, ("main.casc", 3), "outside the case's folder"),
        ("none.casc", {}, ("main.casc", 3), "there is no file none.casc"),
        ("a.casc", {"case/a.casc": 'include "main.casc"'}, ("a.casc", 1), "in a circle"),
        ("a.casc", {"case/a.casc": source("bob", 2)}, ("a.casc", 2), "from 0 to 1"),
        ("a.casc", {"case/a.casc": b"\n# M\xfcller"}, ("a.casc", 2), "not plain text in UTF-8"),
    ],
)
def test_a_faulty_include_draws_one_error(tmp_path, included, files, place, words):
    main = HYPOTHESES + f'include "{included}"\n' + event() + "report bob says x"
    with pytest.raises(cascade.CaseError) as raised:
        load(tmp_path, files | {"case/main.casc": main})
    (error,) = raised.value.diagnostics
    assert error.file.endswith(place[0]) and error.line == place[1] and words in error.message


def test_a_link_cannot_lead_out_of_the_folder(tmp_path):
    (tmp_path / "case").mkdir()
    (tmp_path / "case/link.casc").symlink_to(tmp_path / "out.casc")
    with pytest.raises(cascade.CaseError, match="outside the case's folder"):
        load(tmp_path, {"out.casc": "", "case/main.casc": BASE + 'include "link.casc"'})


def test_text_without_a_folder_includes_nothing():
    assert "no folder" in diagnostics(BASE + 'include "a.casc"')[0].message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_encodings(tmp_path, encoding):
    assert load(tmp_path, {"case/main.casc": f'case "Müller"\n{BASE}'.encode(encoding)}).title == "Müller"
