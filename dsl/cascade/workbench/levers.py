"""What can be moved in a "what if": the version, the moment, each item of evidence and each number."""

import math
from collections.abc import Iterator

from cascade.audit.dependence import Dependence
from cascade.audit.ranges import stated_range
from cascade.audit.run import MOST_CELLS_IN_REVERSE
from cascade.audit.sensitivity import sensitivities
from cascade.audit.tipping import Crossing
from cascade.compile.moments import THE_END
from cascade.editor.outline import Outline
from cascade.inference.evaluation import Evaluation
from cascade.inference.floats import as_float
from cascade.model.case import Case
from cascade.model.declarations import Evidence
from cascade.model.quantities import Number, inputs_of
from cascade.model.roles import MAGNITUDES, UTILITIES
from cascade.report.document import unmarked
from cascade.syntax.spelling import name_key
from cascade.text.figures import figure_beyond, range_figures
from cascade.workbench.case_files import Json
from cascade.workbench.descriptions import Descriptions
from cascade.workbench.results import as_shown
from cascade.workbench.trials import answers_to

# A slider for a probability reaches at least this near to 0 and to 1.
NEAREST_TO_CERTAINTY = 0.001
# And no nearer to 1 than this, where a float has few steps left.
NEAREST_TO_ONE = 1e-9
# One for a weight reaches this many times more and less than its value.
REACH = 100


def levers(outline: Outline, start: Evaluation, tried: Evaluation) -> Json:
    case, described = start.case, Descriptions(start.case)
    moments = [(each.text, each.text) for each in case.whole.moments]
    if case.details.as_at:
        moments = [("", f"As the case has it: {case.details.as_at}"), *moments, (THE_END, "At the end")]
    elif moments:
        moments.append(("", "At the end"))
    return {
        "versions": [
            (each.name.text, each.description or each.name.text) for each in outline.versions.values()
        ],
        "moments": moments,
        "items": list({item.label: _item(outline, case, described, item) for item in case.evidence}.values()),
        "known": [described.of_claim(item.proposition) for item in case.known if item.proposition],
        "dials": list(_dials(outline, described, start, tried.case)),
    }


def _item(outline: Outline, case: Case, described: Descriptions, item: Evidence) -> Json:
    owner, about = item.label, ""
    if item.proposition:
        variable = case.variables[item.proposition.variable]
        owner = variable.owner
        about = described.of_claim(variable.question) if variable.question else ""
    return {
        "label": item.label,
        "title": outline.description(name_key(owner)) or owner,
        "about": about or item.reading,
        "claim": item.wording,
        "answers": list(answers_to(case, item).items()),
    }


def _dials(outline: Outline, described: Descriptions, start: Evaluation, tried: Case) -> Iterator[Json]:
    valid: dict[Number, list[float]] = {}
    for each in (start, *start.contrasts):
        dependence = Dependence(each)
        valid = {number: dependence.valid_range(number) for number in dependence.inputs} | valid
    for number in inputs_of(start.case.numbers):
        value = as_float(number.value)
        if not (number in valid or number.role in UTILITIES) or not math.isfinite(value):
            continue
        owner = (number.identity.within or number.identity).owner
        stated = stated_range(start.case, number)
        low, high = valid.get(number, (-math.inf, math.inf))
        yield _scale(start.case, number, [value, *(stated or ())], low, high) | {
            "name": number.identity.label,
            "title": described.of_number(number),
            "group": outline.description(name_key(owner)) or owner,
            "value": value,
            "figure": _as_typed(value),
            "now": as_float(tried.identified.get(number.identity, number).value),
            "stated": stated,
            "stated_words": stated and "Stated range {} to {}.".format(*range_figures(*stated)),
        }


def _as_typed(value: float) -> str:
    """In a form that can be edited and read back, and never rounded to a certainty."""
    short = f"{value:.4g}"
    return repr(value) if short == "1" and value != 1 else short


def _scale(case: Case, number: Number, shown: list[float], low: float, high: float) -> Json:
    """The ends of the slider take in all that is to be `shown`, and nothing that is invalid."""
    least, most = min(shown), max(shown)
    if number in case.probability_inputs and low >= 0 and high <= 1:
        to_one = [1 - each for each in shown]
        bottom = max(low, _margin([*shown, *to_one]))
        top = min(high, 1 - max(_margin(to_one), NEAREST_TO_ONE))
        if bottom < top:
            return {"scale": "odds", "low": bottom, "high": top}
    elif least > 0 and number.role not in MAGNITUDES | UTILITIES:
        return {"scale": "log", "low": max(low, least / REACH), "high": min(high, most * REACH)}
    reach = max(abs(least), abs(most)) or 1
    return {"scale": "even", "low": max(low, least - reach), "high": min(high, most + reach)}


def _margin(distances: list[float]) -> float:
    """How near to certainty a slider ends: a power of ten, at least ten times nearer than any of these."""
    nearest = min([NEAREST_TO_CERTAINTY, *(each / 10 for each in distances if 0 < each < 1)])
    return 10.0 ** math.floor(math.log10(nearest))


def tipping_points(tried: Evaluation) -> Json:
    """By the name of each number, with every other where the trial has it."""
    found: dict[str, list[Json]] = {}
    unsearched: list[str] = []
    shown = as_shown(tried)
    for each in (*shown.contrasts, shown):
        case, dependence = each.case, Dependence(each)
        if not dependence.has_every_slope or dependence.cells * len(case.hypotheses) > MOST_CELLS_IN_REVERSE:
            unsearched += [number.identity.label for number in dependence.inputs]
            continue
        described = Descriptions(case)
        for sensitivity in sensitivities(dependence):
            name = sensitivity.number.identity.label
            if sensitivity.method == "not searched":
                unsearched.append(name)
            found.setdefault(name, []).extend(
                {
                    "value": crossing.value,
                    "words": _tipping_words(case, described, crossing, sensitivity.value),
                }
                for crossing in sensitivity.crossings
                if math.isfinite(crossing.value)
                and not crossing.is_at_an_end
                and not sensitivity.is_far_fetched(crossing)
            )
    return {"points": found, "unsearched": unsearched}


def _tipping_words(case: Case, described: Descriptions, crossing: Crossing, now: float) -> str:
    """What would be so on the far side of the point."""
    target, is_ahead = crossing.target, crossing.value > now
    holds_there = crossing.holds_above == is_ahead

    def in_order(first: int, other: int) -> list[str]:
        return [
            unmarked(described.hypothesis(each))
            for each in ((first, other) if holds_there else (other, first))
        ]

    if target.wording:
        outcome = f"“{target.text}” is {'met' if holds_there else 'not met'}"
    elif target.rival is not None:
        verb = "fits the evidence better" if case.priors == "none" else "is more probable"
        ahead, behind = in_order(target.of[0], target.rival)
        outcome = f"{ahead} {verb} than {behind}"
    else:
        assert target.against
        ahead, behind = in_order(0, target.against)
        outcome = f"the evidence favours {ahead} rather than {behind}"
    contrast = f", for “{case.contrast_name}”" if case.asks else ""
    point = figure_beyond(crossing.value, [now], upwards=is_ahead)
    return f"{'Above' if is_ahead else 'Below'} {point}, {outcome}{contrast}."
