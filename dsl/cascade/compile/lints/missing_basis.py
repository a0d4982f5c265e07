"""Numbers whose source is not given, which `cascade check --strict` refuses."""

from itertools import groupby

from cascade.diagnostics.messages import Diagnostic, Log
from cascade.model.case import Case
from cascade.model.quantities import inputs_of
from cascade.text.phrases import listing


def numbers_without_basis(case: Case) -> tuple[Diagnostic, ...]:
    """A warning for each line that has any. `rest`, and arithmetic on parameters, need no basis."""
    written = [
        number for each in (case, *(version.case for version in case.versions)) for number in each.numbers
    ]
    files = {file: position for position, file in enumerate(case.files)}
    bare = {each.span: each for each in inputs_of(written) if not each.basis and each.span.file in files}
    log, spans = Log(), sorted(bare, key=lambda span: (files[span.file], span.start))
    for _, group in groupby(spans, lambda span: (span.file, span.line)):
        on_line = list(group)
        log.warn(
            on_line[0].to(on_line[-1]),
            f"no basis is given for {listing([bare[span].name for span in on_line], most=3)}",
            'say where it comes from, at the end of the line or on the next: basis "…"',
        )
    return log.finish()
