"""A case -> a report on disk."""

from pathlib import Path

from cascade.audit.sampling import USUAL_SAMPLING, Sampling
from cascade.diagnostics.messages import Diagnostic
from cascade.disclosure.disclose import Disclosure, Sources, disclose
from cascade.model.case import Case
from cascade.publishing.documents import check_destination, write_document
from cascade.report.compose import compose


def publish(
    case: Case,
    path: Path,
    templates: Path | None = None,
    sampling: Sampling = USUAL_SAMPLING,
    sources: Sources = "relevant",
    *,
    brief: bool = False,
    force: bool = False,
) -> tuple[list[Diagnostic], Disclosure]:
    """Gives warnings for the author, and what was disclosed."""
    inputs = [file.path for file in case.files]
    check_destination(path, inputs, templates, force=force)
    disclosure = disclose(case, sources)
    document, unmet = compose(disclosure, sampling, brief=brief)
    write_document(document, path, inputs, templates, force=force)
    return unmet, disclosure
