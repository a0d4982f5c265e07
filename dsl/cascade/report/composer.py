"""The results that the sections of a case's report are written from."""

from collections.abc import Sequence

from cascade.analysis.formulas import Derivation
from cascade.report.numbering import Numbering
from cascade.syntax.diagnostics import Diagnostic


class Composer(Numbering):
    def __init__(self, derivation: Derivation, warnings: Sequence[Diagnostic]) -> None:
        super().__init__()
        self.derivation = derivation
        self.evaluation = derivation.evaluation
        self.case = self.evaluation.case
        self.warnings = warnings
