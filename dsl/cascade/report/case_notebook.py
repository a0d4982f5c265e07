"""Results as a notebook shows them: sections of the report, without the page around them."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from cascade.audit.result import Audit
from cascade.derivation.formulas import Derivation
from cascade.inference.evaluation import Evaluation
from cascade.report.case.audit_sections import AUDIT_SECTIONS
from cascade.report.case.checks import checks
from cascade.report.case.composer import Composer
from cascade.report.case.contrasts import Writer, contrast_parts, own_parts
from cascade.report.case.derivation import derivation
from cascade.report.case.derivation_summary import derivation_summary
from cascade.report.case.sequence import sequence
from cascade.report.document import Block, Heading, Mark, Paragraph, Table, Verdict
from cascade.report.notebook import blocks_html
from cascade.report.opinion.answer import answer_section
from cascade.report.opinion.doubts import doubts
from cascade.report.opinion.draft import Draft
from cascade.report.opinion.question import legend


def _fragment(composer: Composer, *sections: Callable[[Composer], Iterable[Block]]) -> str:
    blocks = [block for section in sections for block in section(composer)]
    return blocks_html(blocks, composer.whole_appendix())


def _with_contrasts(writers: Sequence[Writer]) -> Callable[[Composer], Iterable[Block]]:
    def write(composer: Composer) -> Iterator[Block]:
        for _, title, blocks in [*contrast_parts(composer, writers), *own_parts(composer, writers)]:
            written = list(blocks)
            yield from [Heading(title), *written] if written and composer.contrasts else written

    return write


def _opinion(composer: Composer) -> Iterator[Block]:
    draft = Draft(composer)
    yield from (*legend(draft), *answer_section(draft), *doubts(draft))
    composer.follow(draft)


def evaluation_html(evaluation: Evaluation) -> str:
    return _fragment(Composer(evaluation, evaluation.case.warnings), _opinion, sequence)


def _narrowed(composer: Composer) -> Iterator[Block]:
    """The report's section is for the whole formula, so this is what the terminal shows."""
    for block in derivation_summary(composer.derivation):
        if isinstance(block, Table):
            yield from composer.table(block.caption, block.columns, block.rows)
        elif isinstance(block, Verdict):
            yield Paragraph((block.against, ": ", Mark("strong", block.figure)))
        else:
            yield block


def derivation_html(derived: Derivation) -> str:
    composer = Composer(derived.evaluation, ())
    composer.derivation = derived
    if derived.is_narrowed:
        return _fragment(composer, _narrowed)
    return _fragment(composer, _with_contrasts([("Derivation", derivation), ("Checks", checks)]))


def audit_html(audited: Audit) -> str:
    composer = Composer(audited.evaluation, (), audited.sampling)
    composer.audit = audited
    return _fragment(composer, _with_contrasts(AUDIT_SECTIONS))
