from pathlib import Path

from command_line import run, saved

MESSY, TIDY = "EVENT  Λ\nprobability   0.3\n", "event Λ\n  probability 0.3\n"


def test_check_fails_and_changes_nothing_until_the_file_is_tidied(tmp_path):
    file = saved(tmp_path, MESSY)
    result = run("fmt", "--check", file)
    assert (result.exit_code, result.stdout, file.read_text("utf-8")) == (1, f"Would tidy {file}\n", MESSY)
    assert run("fmt", file).exit_code == 0
    assert file.read_text("utf-8") == TIDY
    assert run("fmt", "--check", file).exit_code == 0


def test_a_tidy_file_is_not_written(tmp_path):
    file = saved(tmp_path, TIDY)
    before = file.stat().st_ino
    assert run("fmt", file).output == ""
    assert file.stat().st_ino == before


def test_a_file_with_a_syntax_error_is_left_and_the_others_are_tidied(tmp_path):
    broken, other = saved(tmp_path, MESSY + "given :\n", "broken.casc"), saved(tmp_path, MESSY)
    result = run("fmt", broken, other)
    assert result.exit_code == 1
    assert f"{broken}:3:7: error:" in result.stderr
    assert (broken.read_text("utf-8"), other.read_text("utf-8")) == (MESSY + "given :\n", TIDY)


def test_a_file_from_notepad_keeps_its_line_ends(tmp_path):
    file = tmp_path / "case.casc"
    file.write_bytes(MESSY.replace("\n", "\r\n").encode("utf-16"))
    run("fmt", file)
    assert file.read_bytes() == TIDY.replace("\n", "\r\n").encode()
    assert run("fmt", "--check", file).exit_code == 0


def test_a_full_disk_leaves_the_file_whole(tmp_path, monkeypatch):
    def fill(path, content):
        with path.open("wb") as stream:
            stream.write(content[:5])
        raise OSError(28, "No space left on device")

    file = saved(tmp_path, MESSY)
    monkeypatch.setattr(Path, "write_bytes", fill)
    assert run("fmt", file).exit_code == 2
    assert [each.read_text("utf-8") for each in tmp_path.iterdir()] == [MESSY]


def test_standard_input_goes_to_standard_output():
    assert run("fmt", "-", stdin=MESSY).stdout == TIDY
    assert run("fmt", "-", stdin=TIDY).stdout == TIDY
    assert run("fmt", "-", stdin="event").stdout == ""
