"""A case -> its report: the opinion, and then the workings. Sections with nothing to say are left out."""

from itertools import chain

from cascade.audit.sampling import USUAL_SAMPLING, Sampling
from cascade.diagnostics.messages import Diagnostic, fault
from cascade.diagnostics.spans import Span
from cascade.disclosure.disclose import Disclosure
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import evaluate
from cascade.model.case import Case
from cascade.report.case.assumptions import assumptions
from cascade.report.case.audit_sections import AUDIT_SECTIONS
from cascade.report.case.checks import checks
from cascade.report.case.composer import Composer
from cascade.report.case.contrasts import contrast_parts, own_parts
from cascade.report.case.derivation import derivation
from cascade.report.case.exhibits import exhibits
from cascade.report.case.hindsight import hindsight
from cascade.report.case.inputs import inputs
from cascade.report.case.model import model
from cascade.report.case.posteriors_hidden import as_reported, what_is_hidden
from cascade.report.case.provenance import record_of
from cascade.report.case.record import record
from cascade.report.case.results import results
from cascade.report.case.sequence import sequence
from cascade.report.document import Document, Facts, Paragraph, Section
from cascade.report.kinds import OPINION_ALONE, REPORT
from cascade.report.opinion.compose import opinion
from cascade.report.opinion.draft import Draft
from cascade.report.prose import date_text, paragraphs, words
from cascade.report.sentences import changes_sentence
from cascade.version import VERSION

FOUNDATIONS = (
    ("Exhibits", exhibits),
    ("Assumptions in full", assumptions),
    ("The model", model),
    ("Inputs", inputs),
)
# For each contrast, and then for the hypotheses.
WORKINGS = (
    ("The evidence in sequence", sequence),
    ("Derivation", derivation),
    ("Checks", checks),
    *AUDIT_SECTIONS,
)


def compose(
    disclosure: Disclosure, sampling: Sampling = USUAL_SAMPLING, *, brief: bool = False
) -> tuple[Document, list[Diagnostic]]:
    """Also gives warnings for the author. Raises CaseError if a check fails: no report beats a wrong one.

    A `brief` report is the opinion alone, without the sources.
    """
    case = as_reported(disclosure.case)
    evaluation = evaluate(CompiledCase.of(case))
    composer = Composer(evaluation, case.warnings, sampling, disclosure)
    composer.warnings = [*case.warnings, *composer.unmet]
    for check in composer.derivation.failures:
        raise fault(
            Span(case.files[0], 0, 0),
            f"a check failed, so there is no report: {check.name}",
            "this is a fault in Cascade and not in the file; 'cascade derive' shows the details",
        )
    details = _details(case)
    sections, draft = opinion(composer, details, is_alone=brief)
    document = Document(
        kind=OPINION_ALONE if brief else REPORT,
        title=" ".join(case.title.split()),
        reference=" ".join(case.details.reference.split()),
        details=details,
        notice=changes_sentence(case),
        sections=sections if brief else [*sections, *_workings(composer, draft, len(sections) + 1)],
        program=f"Cascade {VERSION}",
        record="" if brief else record_of(evaluation, sampling, disclosure),
        opening=len(sections),
    )
    return document, [*composer.unmet, *what_is_hidden(disclosure.case)]


def _workings(composer: Composer, draft: Draft, start: int) -> list[Section]:
    composer.follow(draft)
    pictures = (block for picture in draft.pictures_left_out for block in picture(composer))
    first, *others = composer.sections(
        [
            ("results", "The results in full", chain(results(composer), pictures)),
            *(
                (
                    f"section-{number}",
                    " ".join(title.split()),
                    map(Paragraph, paragraphs(text) or [words("")]),
                )
                for number, (title, text) in enumerate(composer.case.details.sections, 1)
            ),
            *((write.__name__, title, write(composer)) for title, write in FOUNDATIONS),
            *contrast_parts(composer, WORKINGS),
            *own_parts(composer, WORKINGS),
            ("hindsight", "Hindsight", hindsight(composer)),
            ("record", "Record", record(composer)),
        ],
        start,
    )
    return [first._replace(part="Workings"), *others]


def _details(case: Case) -> Facts:
    details, day = case.details, case.details.date
    pairs = {
        "Reference": details.reference,
        "Date": date_text(day),
        "Prepared for": details.client,
        "Author": details.author,
        "Qualifications": details.qualifications,
    }
    return Facts([(term, words(text)) for term, text in pairs.items() if text])
