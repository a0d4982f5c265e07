"""What is always in view: the answer, the chart of what each item adds, and the diagram."""

import math
from functools import lru_cache

from cascade.editor.outline import Outline
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import Evaluation, evaluate
from cascade.model.case import Case
from cascade.report.case.composer import Composer
from cascade.report.case.posteriors_hidden import as_reported
from cascade.report.charts.diagram import Box, model_diagram
from cascade.report.charts.drawing import Point
from cascade.report.document import Figure, Mark, Paragraph, Verdict, unmarked
from cascade.report.opinion.answer import answer
from cascade.report.opinion.draft import Comparison, Draft
from cascade.report.opinion.question import legend
from cascade.report.opinion.reasons import contribution_figures
from cascade.report.prose import say
from cascade.report.sentences import weight_sentence
from cascade.syntax.spelling import name_key
from cascade.workbench.case_files import Json, place
from cascade.workbench.markup import blocks_html, drawing_svg


@lru_cache(maxsize=2)
def _without_posteriors(case: Case) -> Evaluation:
    return evaluate(CompiledCase.of(as_reported(case)))


def as_shown(evaluation: Evaluation) -> Evaluation:
    """The screen may be seen in court, so it hides what the report would."""
    return _without_posteriors(evaluation.case) if evaluation.case.details.hides_posteriors else evaluation


def _composer(evaluation: Evaluation) -> Composer:
    composer = Composer(as_shown(evaluation), ())
    composer.unmet = []  # the page says so itself, with the way to mend it
    return composer


def _leading(evaluation: Evaluation) -> list[Comparison]:
    """The ratios that the opinion sets large, each facing the account that it favours."""
    draft = Draft(_composer(evaluation))
    contrasts = [each for each in draft.comparisons if each.claims.case.asks]
    return contrasts[: draft.room.verdicts] or draft.comparisons


def _figure(comparison: Comparison) -> str:
    return "∞" if comparison.ratio.log10 == math.inf else comparison.figure(comparison.ratio)


def in_brief(evaluation: Evaluation) -> str:
    leading = _leading(evaluation)[0]
    first, other = (leading.claims.case.hypotheses[each].name for each in leading.pair)
    return f"a ratio of {_figure(leading)} for {first} against {other}"


def answer_html(evaluation: Evaluation) -> str:
    """The opinion's figures and its first sentence on each. The rest has to wait for the audit."""
    return blocks_html(map(_verdict, _leading(evaluation)))


def _verdict(comparison: Comparison) -> Verdict:
    first, other = map(comparison.plain.account, comparison.pair)
    sentence = say(weight_sentence(comparison.ratio, comparison.edges), first=first, other=other)
    name = comparison.claims.case.contrast_name.removesuffix(".")
    return Verdict(
        _figure(comparison), "likelihood ratio", [(Mark("strong", f"{name}. ") if name else "", sentence)]
    )


def opinion_html(evaluation: Evaluation) -> str:
    return blocks_html(answer(_composer(evaluation)))


def chart(evaluation: Evaluation) -> Json | None:
    """None with fewer than two items. Its `subject` tells which ratio it is for, where there are several."""
    composer = _composer(evaluation)
    blocks = contribution_figures(composer) if evaluation.steps else ()
    if not (figure := next((each for each in blocks if isinstance(each, Figure)), None)):
        return None
    draft = Draft(composer)
    leading, *others = draft.comparisons
    return {
        "svg": drawing_svg(figure.drawing, figure.description),
        "subject": unmarked(leading.title) if others else "",
        "html": blocks_html([Paragraph(figure.caption), *legend(draft)]),
    }


def diagram(outline: Outline, evaluation: Evaluation) -> Json | None:
    """None if the model is too large to be read as a picture."""
    if not (drawing := model_diagram(evaluation.case)):
        return None
    return {
        "svg": drawing_svg(drawing, "A diagram of the case. An arrow runs from a cause to what it affects."),
        "width": drawing.width,
        "height": drawing.height,
        "boxes": [_link(outline, box, centre) for box, centre in drawing.boxes if box.owner],
    }


def _link(outline: Outline, box: Box, centre: Point) -> Json:
    """From a box to its declaration."""
    (width, height), (x, y) = box.size, centre
    name = outline.declared[name_key(box.owner)].declaration.name
    area = x - width / 2, y - height / 2, x + width / 2, y + height / 2
    return {"name": box.title, "area": area, "place": place(name.span)}
