"""Results as a notebook shows them: sections of the report, without the page around them."""

from collections.abc import Callable, Iterable

from cascade.analysis.derivation import derive
from cascade.analysis.evaluation import Evaluation
from cascade.analysis.formulas import Derivation
from cascade.report.composer import Composer
from cascade.report.document import Block
from cascade.report.html import html_environment
from cascade.report.sections.checks import checks
from cascade.report.sections.conclusion import conclusion
from cascade.report.sections.derivation import derivation
from cascade.report.sections.sequence import sequence


def _fragment(derived: Derivation, *sections: Callable[[Composer], Iterable[Block]]) -> str:
    composer = Composer(derived, derived.evaluation.case.warnings)
    blocks = [block for section in sections for block in section(composer)]
    return (
        html_environment(None).get_template("notebook.j2").render(blocks=blocks, appendix=composer.appendix)
    )


def evaluation_html(evaluation: Evaluation) -> str:
    return _fragment(derive(evaluation), conclusion, sequence)


def derivation_html(derived: Derivation) -> str:
    return _fragment(derive(derived.evaluation), derivation, checks)
