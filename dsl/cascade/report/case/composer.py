"""The results that the sections of a case's report are written from. Each is worked out when first needed."""

from collections.abc import Sequence
from functools import cached_property

from cascade.audit.result import Audit
from cascade.audit.run import audit
from cascade.audit.sampling import USUAL_SAMPLING, Sampling
from cascade.derivation.formulas import Derivation
from cascade.diagnostics.messages import Diagnostic
from cascade.disclosure.disclose import Disclosure, disclose
from cascade.inference.evaluation import Evaluation
from cascade.report.numbering import Numbering


class Composer(Numbering):
    def __init__(
        self,
        evaluation: Evaluation,
        warnings: Sequence[Diagnostic],
        sampling: Sampling = USUAL_SAMPLING,
        disclosure: Disclosure | None = None,
    ) -> None:
        super().__init__()
        self.evaluation = evaluation
        self.case = evaluation.case
        self.warnings = warnings
        self.sampling = sampling
        self.disclosure = disclosure or disclose(self.case, "whole")

    @cached_property
    def derivation(self) -> Derivation:
        from cascade.derivation.derive import derive

        return derive(self.evaluation)

    @cached_property
    def audit(self) -> Audit:
        return audit(self.evaluation, self.sampling)
