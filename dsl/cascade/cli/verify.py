"""`cascade verify`."""

import sys
from os.path import commonprefix
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cascade.cli.console import say, say_json
from cascade.cli.options import OUTPUT, force_option, json_option, templates_option
from cascade.cli.terminal import show
from cascade.files.disk import read_bytes
from cascade.report.case.summary import headline
from cascade.text.display import HIDDEN_CHARACTER
from cascade.text.phrases import listing

if TYPE_CHECKING:
    from cascade.report.verification.verify import Verification

LONGEST_QUOTE = 300
EXIT_STATUS = {"verified": 0, "differs": 1, "not vouched for": 3}
OTHER_FORMATS = {b"PK\x03\x04": "a Word file or another archive", b"%PDF": "a PDF"}


@click.command("verify", epilog="Example: cascade verify report.html -o fresh.html")
@click.argument("report", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("-o", "--output", type=OUTPUT, help="Write the report that the sources give.")
@force_option
@templates_option
@json_option
def command(report: Path, output: Path | None, force: bool, templates: Path | None, as_json: bool) -> None:
    """Make an HTML report again from the sources inside it, and compare.

    Exit status: 0 the page is what its sources give, 1 it is not, 3 its sources and recorded results agree but this
    release cannot vouch for the page. None of these shows who wrote it.
    """
    from cascade.publishing.documents import check_destination, template_folder, write_document
    from cascade.report.verification.verify import Verification

    if output:
        check_destination(output, [report], templates, force=force)
    result = Verification(_page_in(report), report, template_folder(templates))
    for where, found, recomputed in result.differences:
        shared = len(commonprefix([found, recomputed]))  # noqa: RUF071 (texts, not paths)
        start = max(0, shared - LONGEST_QUOTE // 2)
        say(
            f"{report}: error: the sources do not give {_quoted(where)}",
            f"  the report has: {_quoted(found, start)}",
            f"  recomputed:     {_quoted(recomputed, start)}",
            err=True,
        )
    if output:
        write_document(result.fresh, output, [report], templates, force=force)
    if as_json:
        say_json(result.to_dict())
    else:
        _explain(result, report, output)
    sys.exit(EXIT_STATUS[result.verdict])


def _page_in(report: Path) -> bytes:
    from cascade.report.verification.stored_report import LARGEST_REPORT, unverifiable

    data = read_bytes(report, LARGEST_REPORT)
    if other := OTHER_FORMATS.get(data[:4]):
        raise unverifiable(
            report,
            f"it is {other}, which does not hold the files that it was made from",
            "ask for the same report as .html; 'cascade verify report.html -o fresh.docx' checks that, and writes "
            "a Word file to compare with this one",
        )
    return data


def _explain(result: "Verification", report: Path, output: Path | None) -> None:
    from cascade.report.verification.page_comparison import words_of

    if result.verdict == "verified":
        say(f"{report} is consistent with the sources and options inside it.")
    elif result.verdict == "differs":
        say(f"{report} is NOT what the sources inside it give. Do not rely on it.")
    else:
        checked = "NONE of its printed sentences or figures has been checked, only its sources and its hidden record."
        if result.is_page_compared:
            checked = "Apart from what its templates put in, it is what its sources give."
        say(f"This Cascade CANNOT VOUCH for {report}: {_quoted(result.why_not_vouched_for)}.", checked)
    if earlier := result.superseded_ratios:
        say(
            f"Its ratio of {listing(earlier, most=3)} DIFFERS from the one below: it took every number at its "
            "estimate, and this release allows for their uncertainty."
        )
    if letterhead := words_of(result.letterhead):
        say(f"The letterhead is the author's own, and reads: {_quoted(letterhead)}")
    if result.verdict != "verified" or result.letterhead:
        say("", "The sources give:", "")
        show(headline(result.evaluation))
        say("")
    if result.verdict != "verified" and not output:
        say("To read the report that they give, add: -o fresh.html")
    if output:
        say(f"Wrote {output}")
    say("This shows consistency, not authorship: anyone can change the sources and make the report again.")
    if result.stored.sources == "relevant":
        say("The sources are excerpts, so the SHA-256 of their originals is only the report's own claim.")


def _quoted(text: str, start: int = 0) -> str:
    end = start + LONGEST_QUOTE
    before, after = "…" if start else "", "…" if len(text) > end else ""
    return before + HIDDEN_CHARACTER.sub("\ufffd", text[start:end]) + after
