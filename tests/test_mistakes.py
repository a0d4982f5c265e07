"""The mistakes of a new user. Beside each file in `mistakes/` is what `cascade check` says of it.

After changing a message, run with CASCADE_UPDATE_SNAPSHOTS=1 and read the difference as its author would.
"""

import os
from pathlib import Path

import pytest

from command_line import run

FOLDER = Path(__file__).parent / "mistakes"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.casc")), ids=lambda path: path.stem)
def test_message(path, monkeypatch):
    monkeypatch.chdir(FOLDER)
    result, snapshot = run("check", path.name), path.with_suffix(".txt")
    assert result.stderr
    if os.environ.get("CASCADE_UPDATE_SNAPSHOTS"):
        snapshot.write_text(result.stderr + result.stdout, encoding="utf-8")
    assert result.stderr + result.stdout == snapshot.read_text(encoding="utf-8")
