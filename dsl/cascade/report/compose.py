"""A case -> the document. Sections with nothing to say are left out."""

from cascade.analysis.evaluation import evaluate
from cascade.analysis.expectations import unmet_expectations
from cascade.analysis.sampling import USUAL_SAMPLING, Sampling
from cascade.analysis.sentences import changes_sentence
from cascade.model.case import Case
from cascade.report.audit_sections import AUDIT_SECTIONS
from cascade.report.composer import Composer
from cascade.report.document import Document, Facts
from cascade.report.prose import words
from cascade.report.provenance import record_of
from cascade.report.sections.assumptions import assumptions
from cascade.report.sections.checks import checks
from cascade.report.sections.conclusion import conclusion
from cascade.report.sections.derivation import derivation
from cascade.report.sections.inputs import inputs
from cascade.report.sections.model import model
from cascade.report.sections.record import record
from cascade.report.sections.sequence import sequence
from cascade.syntax.diagnostics import Diagnostic, fault
from cascade.syntax.source import Span
from cascade.version import VERSION

SECTIONS = (
    ("Conclusion", conclusion),
    ("Background and assumptions", assumptions),
    ("The model", model),
    ("Inputs", inputs),
    ("The evidence in sequence", sequence),
    ("Derivation", derivation),
    ("Checks", checks),
    *AUDIT_SECTIONS,
    ("Record", record),
)


def compose(case: Case, sampling: Sampling = USUAL_SAMPLING) -> tuple[Document, list[Diagnostic]]:
    """Also gives the warnings that it records. Raises CaseError if a check fails: no report beats a wrong one."""
    evaluation = evaluate(case)
    warnings = [*case.warnings, *unmet_expectations(evaluation, "warning")]
    composer = Composer(evaluation, warnings, sampling)
    for check in composer.derivation.identities:
        if not check.holds:
            raise fault(
                Span(case.files[0], 0, 0),
                f"a check failed, so there is no report: {check.name}",
                "this is a fault in Cascade and not in the file; 'cascade derive' shows the details",
            )
    sections = composer.sections((write.__name__, title, write(composer)) for title, write in SECTIONS)
    document = Document(
        kind="Report on the weight of evidence",
        title=" ".join(case.title.split()),
        reference=" ".join(case.details.reference.split()),
        details=_details(case),
        notice=changes_sentence(case),
        sections=sections,
        program=f"Cascade {VERSION}",
        record=record_of(evaluation, sampling),
    )
    return document, warnings


def _details(case: Case) -> Facts:
    details, day = case.details, case.details.date
    pairs = {
        "Reference": details.reference,
        "Date": day.isoformat() if day else "",
        "Prepared for": details.client,
        "Author": details.author,
        "Qualifications": details.qualifications,
        "Question": details.question,
    }
    return Facts([(term, words(text)) for term, text in pairs.items() if text])
