"""The results that the sections of a case's report are written from. Each is worked out when first needed."""

from collections.abc import Sequence
from functools import cached_property

from cascade.analysis.audit.result import Audit
from cascade.analysis.audit.run import audit
from cascade.analysis.evaluation import Evaluation
from cascade.analysis.formulas import Derivation
from cascade.analysis.sampling import USUAL_SAMPLING, Sampling
from cascade.report.numbering import Numbering
from cascade.syntax.diagnostics import Diagnostic


class Composer(Numbering):
    def __init__(
        self, evaluation: Evaluation, warnings: Sequence[Diagnostic], sampling: Sampling = USUAL_SAMPLING
    ) -> None:
        super().__init__()
        self.evaluation = evaluation
        self.case = evaluation.case
        self.warnings = warnings
        self.sampling = sampling

    @cached_property
    def derivation(self) -> Derivation:
        from cascade.analysis.derivation import derive

        return derive(self.evaluation)

    @cached_property
    def audit(self) -> Audit:
        return audit(self.evaluation, self.sampling)
