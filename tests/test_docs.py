"""Checks that every `casc` block in the README and the manual is a whole file that draws no warning.

Its result must be stated, by `expect` lines or by a `console` block straight after it, which test_manual.py runs.
"""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from cascade.syntax.spelling import RESERVED
from command_line import run, saved

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```casc\n(.*?)^```$(\s*```console)?", re.MULTILINE | re.DOTALL)


class Example(NamedTuple):
    place: str
    text: str
    is_run_below: bool


def examples_in(page: Path) -> list[Example]:
    markdown = page.read_text(encoding="utf-8")
    return [
        Example(f"{page.name}:{len(markdown[: block.start()].splitlines()) + 1}", block[1], bool(block[2]))
        for block in EXAMPLE.finditer(markdown)
    ]


EXAMPLES = [example for page in PAGES for example in examples_in(page)]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example.place)
def test_example_gives_the_result_that_it_states(example: Example, tmp_path: Path):
    result = run("check", saved(tmp_path, example.text))

    assert (result.exit_code, result.stderr) == (0, "")
    assert example.is_run_below or re.search(r"expectations? met", result.stdout), "add an `expect` line"


def test_examples_are_found():
    assert {example.place.partition(":")[0] for example in EXAMPLES} >= {"language.md", "modelling.md"}


def test_reference_lists_the_reserved_words():
    reference = (ROOT / "docs" / "reference" / "language.md").read_text(encoding="utf-8")
    listed = reference.partition("cannot be names:\n\n")[2].partition("\n\n")[0]
    assert set(re.findall(r"\w+", listed)) == RESERVED
