"""What any report was made from: the case's files, and a table's digest."""

from collections.abc import Iterator

from cascade.diagnostics.spans import SourceFile
from cascade.disclosure.disclose import Disclosure
from cascade.report.document import Block, Bullets, Heading, Listing, Mark, Paragraph, Text
from cascade.report.highlighting import highlighted
from cascade.report.numbering import Numbering
from cascade.report.prose import name, say
from cascade.text.display import HIDDEN_CHARACTER

MOST_LINES_IN_BODY = 150


def as_written(disclosure: Disclosure, numbering: Numbering, title: str) -> Iterator[Block]:
    listings = [
        Listing(file.name, disclosure.originals[file.name], _numbered(file), file.stored)
        for file in disclosure.case.files
    ]
    yield Heading(title)
    if disclosure.sources == "relevant":
        yield Paragraph(
            "Only what bears on this result is listed, without comments. Each line keeps its number, and each "
            "SHA-256 is that of the original file."
        )
    if sum(len(listing.lines) for listing in listings) <= MOST_LINES_IN_BODY:
        yield from listings
        return
    yield Paragraph("The appendix has the text in full.")
    yield Bullets([say("{}, SHA-256 {}", name(each.name), Mark("code", each.digest)) for each in listings])
    numbering.appendix += [Heading(title), *listings]


def _numbered(file: SourceFile) -> list[tuple[int, Text]]:
    """Of several blank lines in a row, only the first."""
    is_blank = [True, *(not line.strip() for line in file.lines)]
    lines = enumerate(highlighted(file), 1)
    return [(number, line) for number, line in lines if not (is_blank[number] and is_blank[number - 1])]


def table_digest(file_name: str, digest: str) -> Paragraph:
    shown = HIDDEN_CHARACTER.sub("\ufffd", file_name)
    return Paragraph(say("The table is {}, with SHA-256 {}.", name(shown), Mark("code", digest)))
