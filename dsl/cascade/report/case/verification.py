"""Whether an HTML report follows from the sources inside it. That shows consistency, not authorship.

The report is made again, with the packaged templates only, and the two are compared as a browser would parse them.
"""

import json
import math
import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import PurePath
from typing import Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from cascade.audit.sampling import Sampling
from cascade.compile.build import build_case
from cascade.diagnostics.messages import CallError, CaseError, fault
from cascade.diagnostics.spans import Span
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate_at_estimates
from cascade.inference.results import SCHEMA
from cascade.model.declarations import Changes
from cascade.report.case.compose import compose
from cascade.report.case.provenance import FORMAT, RECORD_NAME, recorded_results
from cascade.report.writers.html import to_html
from cascade.syntax.decoding import decode_file, text_file
from cascade.syntax.folder import StoredFolder

LARGEST_REPORT = 200_000_000
MOST_OPEN_TAGS = 5_000
_PARTS = "main > header, main > section, main > nav"
_WORDED = "h1, h2, h3, p, li, dt, dd, caption, figcaption, tr"
_PASSAGES = f"{_WORDED}, svg, pre > span"
_MADE_BY = re.compile(r"(?<=^Computed by )Cascade [\w.+]+ \(build [0-9a-f]{12}\)")
_NUMBER = re.compile(r"[−-]?\d[\d,]*(?:\.\d+)?(?:\s×\s10[⁰¹²³⁴-⁹⁻]+)?")


class Difference(NamedTuple):
    where: str
    found: str
    recomputed: str


class Verification(NamedTuple):
    """If `made_by` another build, only the sources and the numbers were compared."""

    made_by: str
    is_same_build: bool
    differences: tuple[Difference, ...]
    unverified: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "schema": SCHEMA,
            "consistent": not self.differences,
            "made_by": self.made_by,
            "compared": "everything" if self.is_same_build else "sources and numbers",
            "differences": [each._asdict() for each in self.differences],
            "unverified": list(self.unverified),
        }


def verify(data: bytes, path: PurePath) -> Verification:
    """Raises CaseError if the file is no report, or its sources do not give one."""
    page = _parsed(data, path)
    try:
        record = json.loads(page.css(f'meta[name="{RECORD_NAME}"]')[0].attributes["content"] or "")
        if record["format"] > FORMAT:
            raise _unreadable(path, "it was made by a later Cascade", "upgrade Cascade")
        links = {
            link.attributes["download"]: link.attributes["href"] or ""
            for link in page.css("main .file a[download]")
        }
        stored = {name: b64decode(links[name].partition(",")[2], validate=True) for name in record["files"]}
        main = str(record["files"][0])
        changes = Changes(str(record["version"]), tuple(map(str, record["settings"])))
        sampling, made_by = (
            Sampling(int(record["draws"]), int(record["seed"])),
            f"{record['program']}, build {record['build']}",
        )
        recorded = [*record["ratios"], *(record["posterior"] or ())]
    except (LookupError, TypeError, ValueError, OverflowError, RecursionError):
        raise _unreadable(path, "its record or its sources are missing or damaged") from None
    try:
        compiled = CompiledCase(
            build_case(decode_file(stored[main], main, main), StoredFolder(stored), changes)
        )
        document, _ = compose(compiled, sampling)
    except CallError as error:
        raise _unreadable(path, f"its options do not fit its sources: {error}") from None

    fresh, own = LexborHTMLParser(to_html(document)), json.loads(document.record)
    if record["format"] == 1:
        own |= recorded_results(evaluate_at_estimates(compiled))
    is_same_build = made_by == f"{own['program']}, build {own['build']}"
    unverified = list(_outside(page, fresh))
    differences = [*_recorded(recorded, [*own["ratios"], *(own["posterior"] or ())]), *_scripts(page)]
    differences += (
        _whole(page, fresh) if is_same_build else _numbers(page, fresh, unverified, record["format"])
    )
    return Verification(made_by, is_same_build, tuple(differences), tuple(unverified))


def _unreadable(
    path: PurePath, why: str, hint: str = "give the .html file that 'cascade render' wrote"
) -> CaseError:
    return fault(Span(text_file("", str(path)), 0, 0), f"this cannot be verified: {why}", hint)


def _parsed(data: bytes, path: PurePath) -> LexborHTMLParser:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise _unreadable(path, "it cannot be read as text in UTF-8") from None
    if len(data) > LARGEST_REPORT:
        raise _unreadable(path, f"it has more than {LARGEST_REPORT:,} bytes")
    # Parsing deep nesting takes quadratic time.
    if text.count("<") - 2 * text.count("</") - text.count("/>") > MOST_OPEN_TAGS:
        raise _unreadable(path, "too many of its tags are left open")
    return LexborHTMLParser(text)


def _text(node: LexborNode) -> str:
    return " ".join(node.text(separator=" " * (node.tag in ("tr", "svg"))).split())


def _title(part: LexborNode) -> str:
    heading = part.css_first("h2")
    return (
        f"section {_text(heading)}" if heading else "the contents" if part.tag == "nav" else "the title block"
    )


def _recorded(found: list[Any], recomputed: list[Any]) -> Iterator[Difference]:
    for old, new in zip_longest(found, recomputed):
        are_numbers = isinstance(old, float) and isinstance(new, float)
        if not (math.isclose(old, new, rel_tol=1e-9, abs_tol=1e-12) if are_numbers else old == new):
            yield Difference("the recorded results", str(old), str(new))


def _scripts(page: LexborHTMLParser) -> Iterator[Difference]:
    for node in page.css("script, iframe, object, embed, meta[http-equiv=refresh i]"):
        yield Difference("the page", f"a <{node.tag}> element, which can change what is shown", "none")


def _whole(page: LexborHTMLParser, fresh: LexborHTMLParser) -> Iterator[Difference]:
    parts, fresh_parts = page.css(_PARTS), fresh.css(_PARTS)
    outline, fresh_outline = ([part.id or part.tag or "" for part in each] for each in (parts, fresh_parts))
    if outline != fresh_outline:
        yield Difference("the order of the sections", ", ".join(outline), ", ".join(fresh_outline))
    titles = [" ".join(map(_text, each.css("head > title"))) for each in (page, fresh)]
    if titles[0] != titles[1]:
        yield Difference("the page's title", *titles)
    found = dict(zip(outline, parts, strict=True))
    for key, expected in zip(fresh_outline, fresh_parts, strict=True):
        if key in found and found[key].html != expected.html:
            yield _first_difference(found[key], expected)


def _first_difference(part: LexborNode, expected: LexborNode) -> Difference:
    where = _title(expected)
    for old, new in zip_longest(part.css(_PASSAGES), expected.css(_PASSAGES)):
        if old is None or new is None or _text(old) != _text(new):
            return Difference(where, *("nothing" if each is None else _text(each) for each in (old, new)))
        if old.html != new.html:
            what = "a chart with other data" if new.tag == "svg" else f"other markup or data in: {_text(old)}"
            return Difference(where, what, new.attributes.get("aria-label") or _text(new))
    return Difference(where, "text or markup that Cascade did not write", "none")


def _numbers(
    page: LexborHTMLParser, fresh: LexborHTMLParser, unverified: list[str], form: int
) -> Iterator[Difference]:
    """Another build may word things otherwise, so numbers are compared wherever the words around them agree."""
    for selector, where in (
        ("main .file", "a source's name and SHA-256"),
        ("main pre", "a source as it is listed"),
    ):
        for old, new in zip_longest(
            *([*map(_text, each.css(selector))] for each in (page, fresh)), fillvalue="nothing"
        ):
            if old != new:
                yield Difference(where, old, new)
    found, recomputed = _by_wording(page), _by_wording(fresh)
    for (where, wording), passages in found.items():
        expected = recomputed.get((where, wording), [])
        # Format 1 has other intervals, and other ratios where a number is shared.
        if len(expected) != len(passages) or (form == 1 and sorted(passages) != sorted(expected)):
            unverified += passages
            continue
        for old, new in zip(sorted(passages), sorted(expected), strict=True):
            if old != new:
                yield Difference(f"the section '{where}'", old, new)
    unverified += [
        f"left out or reworded: {text}"
        for key, texts in recomputed.items()
        if key not in found
        for text in texts
    ]
    unverified += _between_passages(page)
    unverified.append("the charts, and the markup, which can hide text")


def _by_wording(page: LexborHTMLParser) -> dict[tuple[str, str], list[str]]:
    found = defaultdict(list)
    for part in page.css(_PARTS):
        for node in part.css(_WORDED):
            text = _MADE_BY.sub("Cascade", re.sub(r"\b(Table|Figure) A?\d+", r"\1", _text(node)))
            # Sections are numbered as they come, so another build may number them otherwise.
            if node.tag == "h2" or part.tag == "nav":
                text = text.lstrip("0123456789 ")
            found[part.id or "title", _NUMBER.sub("#", text)].append(text)
    return found


def _between_passages(page: LexborHTMLParser) -> Iterator[str]:
    """Text in the report's own parts that is in no passage, and so was compared with nothing."""
    rest = LexborHTMLParser(page.html or "")
    for node in rest.css(f"{_WORDED}, svg, pre"):
        node.decompose(recursive=False)
    return filter(None, map(_text, rest.css(_PARTS)))


def _outside(page: LexborHTMLParser, fresh: LexborHTMLParser) -> Iterator[str]:
    """What a reader sees, or that changes what is seen, apart from the report's own parts."""

    def styling(each: LexborHTMLParser) -> list[object]:
        return [
            *(node.html for node in each.css("style, link")),
            *(n.attributes for n in each.css("html, body, main")),
        ]

    if styling(page) != styling(fresh) or len(page.css("body > main")) != 1:
        yield "the styles and the layout of the page, which differ from this build's and can hide or add text"
    rest = LexborHTMLParser(page.html or "")
    for node in rest.css(f"{_PARTS}, style"):
        node.decompose(recursive=False)
    if rest.body and (text := " ".join(rest.body.text(separator=" ").split())):
        yield text
    yield from (
        f"a picture or control outside the report (<{node.tag}>)"
        for node in rest.css("img, svg, canvas, video, input")
    )
