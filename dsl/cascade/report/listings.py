"""What any report was made from: the case's files in full, and a table's digest."""

import hashlib
from collections.abc import Iterator

from cascade.model.case import Case
from cascade.report.document import Block, Bullets, Heading, Listing, Mark, Paragraph
from cascade.report.highlighting import highlighted
from cascade.report.numbering import Numbering
from cascade.report.prose import name, say
from cascade.text.display import HIDDEN_CHARACTER

MOST_LINES_IN_BODY = 150


def as_written(case: Case, numbering: Numbering, title: str) -> Iterator[Block]:
    listings = [
        Listing(file.name, hashlib.sha256(file.stored).hexdigest(), highlighted(file), file.stored)
        for file in case.files
    ]
    yield Heading(title)
    if sum(len(listing.lines) for listing in listings) <= MOST_LINES_IN_BODY:
        yield from listings
        return
    yield Paragraph("The appendix has the text in full.")
    yield Bullets([say("{}, SHA-256 {}", name(each.name), Mark("code", each.digest)) for each in listings])
    numbering.appendix += [Heading(title), *listings]


def table_digest(file_name: str, digest: str) -> Paragraph:
    shown = HIDDEN_CHARACTER.sub("\ufffd", file_name)
    return Paragraph(say("The table is {}, with SHA-256 {}.", name(shown), Mark("code", digest)))
