"""Runs the `console` and `python` blocks of the README and the manual, and follows their links.

They run in a folder that has the scenarios, and the page's latest `casc` block as case.casc. A block marked
`file=NAME` is saved under that name. In a `console` block, each line below a command must begin a line of its
output, in order.
"""

import re
import shlex
import shutil
from pathlib import Path

import click
import pytest

from cascade.cli.main import cascade
from command_line import run

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
LINK = re.compile(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)")


def text_of(page):
    return page.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search(r"```(console|python)", text_of(page))],
    ids=lambda page: page.stem,
)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "scenarios", tmp_path / "scenarios")
    shutil.copytree(ROOT / "docs" / "examples", tmp_path / "docs" / "examples")
    monkeypatch.chdir(tmp_path)
    blocks = FENCE.findall(text_of(page))
    assert blocks
    for language, name, text in blocks:
        if name or language == "casc":
            Path(name or "case.casc").write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, {})
        elif language == "console":
            for command, *shown in (part.splitlines() for part in text.split("$ cascade ")[1:]):
                result = run(*shlex.split(command))
                assert (result.exit_code, result.stderr) == (0, "")
                printed = iter(result.stdout.splitlines())
                for line in shown:
                    assert any(each.startswith(line) for each in printed), (
                        f"{line}\n\nis not in\n\n{result.stdout}"
                    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for path, anchor in LINK.findall(text_of(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings]


def test_the_readme_leads_to_every_page():
    reached = [ROOT / "README.md"]
    for page in reached:
        linked = {(page.parent / path).resolve() for path, _ in LINK.findall(text_of(page))}
        reached += [each for each in linked if each.suffix == ".md" and each not in reached]
    assert not set(PAGES) - set(reached)


def test_the_manual_names_every_option():
    named = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", "".join(map(text_of, PAGES))))
    context = click.Context(cascade)
    missing = [
        f"{name} {option.opts[-1]}"
        for name in cascade.list_commands(context)
        for option in cascade.get_command(context, name).params
        if isinstance(option, click.Option) and not option.hidden and named.isdisjoint(option.opts)
    ]
    assert not missing
