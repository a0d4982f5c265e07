"""What is always in view: the answer, the chart of what each item adds, and the diagram."""

import math
from functools import lru_cache

from cascade.audit.pairs import NEUTRAL
from cascade.editor.outline import Outline
from cascade.inference.compiled import CompiledCase
from cascade.inference.evaluation import Evaluation, evaluate
from cascade.model.case import Case
from cascade.report.case.composer import Composer
from cascade.report.case.posteriors_hidden import as_reported
from cascade.report.charts.diagram import Box, model_diagram
from cascade.report.charts.drawing import Point
from cascade.report.document import Figure, Mark, Paragraph, Text, Verdict, unmarked
from cascade.report.opinion.answer import answer
from cascade.report.opinion.draft import Comparison, Draft
from cascade.report.opinion.question import legend
from cascade.report.opinion.reasons import contribution_figures
from cascade.report.prose import say
from cascade.report.sentences import weight_sentence
from cascade.syntax.spelling import name_key
from cascade.workbench.case_files import Json, place
from cascade.workbench.descriptions import Descriptions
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


def _leading(draft: Draft) -> list[Comparison]:
    """The ratios that the opinion sets large, each facing the account that it favours."""
    contrasts = [each for each in draft.comparisons if each.claims.case.asks]
    return contrasts[: draft.room.verdicts] or draft.comparisons


def _figure(comparison: Comparison) -> str:
    return "∞" if comparison.ratio.log10 == math.inf else comparison.figure(comparison.ratio)


def in_brief(evaluation: Evaluation) -> str:
    """This is shown far from the legend, so no account goes by a letter."""
    leading = _leading(Draft(_composer(evaluation)))[0]
    first, other = map(unmarked, map(Descriptions(leading.claims.case).hypothesis, leading.pair))
    return f"a ratio of {_figure(leading)} for {first} against {other}"


def before_the_trial(start: Evaluation, tried: Evaluation) -> str:
    turned = "The evidence has changed sides. " if _has_changed_sides(start, tried) else ""
    return f"{turned}Before your changes, the answer was {in_brief(start)}."


def _has_changed_sides(start: Evaluation, tried: Evaluation) -> bool:
    before = _leading(Draft(_composer(start)))[0]
    contrast = before.claims.case.contrast_name
    after = next(each for each in (tried, *tried.contrasts) if each.case.contrast_name == contrast)
    least_before, most_after = before.ratio.ends[0], after.final.between(before.pair).ends[1]
    return (least_before.log10 or 0) > NEUTRAL and (most_after.log10 or 0) < -NEUTRAL


def answer_html(evaluation: Evaluation) -> str:
    """The opinion's figures and its first sentence on each. The rest has to wait for the audit."""
    draft = Draft(_composer(evaluation))
    return blocks_html([*legend(draft), *map(_verdict, _leading(draft))])


def _with_sides(comparison: Comparison, label: Text) -> Text:
    """A large number always faces the account that it favours, so alone it would hide a change of sides."""
    first, other = map(comparison.plain.hypothesis, comparison.pair)
    return say("{}, for {} against {}", label, Mark("strong", unmarked(first)), other)


def _verdict(comparison: Comparison) -> Verdict:
    first, other = map(comparison.plain.account, comparison.pair)
    sentence = say(weight_sentence(comparison.ratio, comparison.edges), first=first, other=other)
    name = comparison.claims.case.contrast_name.removesuffix(".")
    return Verdict(
        _figure(comparison),
        _with_sides(comparison, "likelihood ratio"),
        [(Mark("strong", f"{name}. ") if name else "", sentence)],
    )


def opinion_html(evaluation: Evaluation) -> str:
    composer = _composer(evaluation)
    leading = iter(_leading(Draft(composer)))
    return blocks_html(
        each._replace(against=_with_sides(next(leading), each.against)) if isinstance(each, Verdict) else each
        for each in answer(composer)
    )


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
