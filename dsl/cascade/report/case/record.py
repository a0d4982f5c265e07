"""What another expert needs in order to repeat the work, and the place to sign."""

from collections.abc import Iterator
from itertools import pairwise

from cascade.decisions.verbal_scales import SCALES
from cascade.report.case.composer import Composer
from cascade.report.case.provenance import build
from cascade.report.document import Block, Bullets, Column, Heading, Paragraph, Signature
from cascade.report.listings import as_written
from cascade.report.prose import name, sentence, words
from cascade.version import VERSION

PAPER = (
    "Schum, D. A., and Kelly, C. W. (1973). A problem in cascaded inference: determining the inferential impact of "
    "confirming and conflicting reports from several unreliable sources. Organizational Behavior and Human "
    "Performance."
)
PIP = "Kaplan, R. J., and Newman, J. R. (1963). A study in probabilistic information processing (PIP)."
GUIDELINE = (
    "European Network of Forensic Science Institutes (2015). "
    "ENFSI Guideline for Evaluative Reporting in Forensic Science."
)
CLINICAL = (
    "Jaeschke, R., Guyatt, G. H., and Sackett, D. L. (1994). Users’ guides to the medical literature. III. How to use "
    "an article about a diagnostic test. JAMA."
)


def record(composer: Composer) -> Iterator[Block]:
    case = composer.case
    yield Heading("Warnings")
    if composer.warnings:
        rows = [
            [(name(each.span.file.name), f", line {each.line}"), words(sentence(each.message))]
            for each in composer.warnings
        ]
        yield from composer.table("Warnings", [Column("Where"), Column("Warning")], rows)
    else:
        yield Paragraph("There are none.")
    yield from _scale(composer)
    yield from as_written(case, composer, "The case as written")

    yield Heading("Method and literature")
    yield Paragraph(
        f"Computed by Cascade {VERSION} (build {build()}), by exact summation over the model. "
        "Draws, for intervals only: "
        f"{composer.sampling.draws:,}, with the seed {composer.sampling.seed}. The report is structured after the "
        "ENFSI 2015 guideline, and claims compliance with no standard."
    )
    has_findings = any(item.kind == "finding" for item in case.evidence)
    is_cited = {PAPER: True, PIP: has_findings, GUIDELINE: True, CLINICAL: case.details.scale == "clinical"}
    yield Bullets([work for work, applies in is_cited.items() if applies])
    yield Heading("Declaration")
    yield Signature(("Name", "Signature", "Date"))


def _scale(composer: Composer) -> Iterator[Block]:
    scale = composer.case.details.scale
    if not (bands := SCALES[scale]):
        return
    rows = [["Exactly 1", bands[0].name.capitalize()]]
    for weaker, band in pairwise(bands):
        rows.append(
            [
                f"Above {weaker.up_to:,}" + (f", up to {band.up_to:,}" if band.up_to else ""),
                band.name.capitalize(),
            ]
        )
    yield Heading("The verbal scale")
    yield Paragraph(
        "The words are a convention, and the number is the result. A ratio below 1 is read as its reciprocal, in "
        "favour of the alternative. The limits are taken from secondary sources."
    )
    origin = "after ENFSI" if scale == "enfsi" else "after Jaeschke and others"
    heading = "Support" if scale == "enfsi" else "Shift"
    yield from composer.table(
        f"The verbal scale, {origin}", [Column("Likelihood ratio"), Column(heading)], rows
    )
