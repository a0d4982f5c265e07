"""What each examination could have shown, before any evidence."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction

from cascade.audit.pairs import NEUTRAL
from cascade.audit.preassessment import Preassessment, Result
from cascade.inference.results import Ratio
from cascade.model.declarations import Finding
from cascade.report.case.composer import Composer
from cascade.report.document import Block, Column, Paragraph, Text
from cascade.report.numbering import numeric
from cascade.report.prose import name, opening, say, words
from cascade.report.sentences import factor_figure
from cascade.text.figures import float_figure, percent, percent_short_of_certain, range_figures

MOST_RESULTS = 40


def before_any_evidence(composer: Composer) -> Iterator[Block]:
    case = composer.case
    # In a terminal, the tables are of use only until there is evidence.
    assessments = composer.preassessments if composer.is_a_report or not case.evidence else []
    if not assessments:
        return
    introduction = (
        "Each table takes one examination alone, before any evidence: its possible results, how probable each is under "
        "either hypothesis, and the ratio that it would give."
    )
    if len(composer.examinations) > len(composer.assessed):
        introduction += " These are the examinations that matter most."
    yield Paragraph(introduction)
    for each in assessments:
        first, other = (name(case.hypotheses[state].name) for state in each.pair)
        subject = (
            each.subject.name if isinstance(each.subject, Finding) else case.variables[each.subject].owner
        )
        if not each.is_informative:
            yield Paragraph(uninformative_sentence(name(subject), first, other))
            continue
        columns, rows = results_table(
            each, first, other, lambda index, state: name(case.variables[index].claims[state])
        )
        yield from composer.table(say("The possible results of {}", name(subject)), columns, rows)
        yield Paragraph(misleading_sentence(each, first, other), is_aside=True)


def results_table(
    assessed: Preassessment,
    first: Text,
    other: Text,
    state: Callable[[int, int], Text],
    most: int = MOST_RESULTS,
) -> tuple[list[Column], list[list[Text]]]:
    """Past `most` results, the least probable share a row."""
    results, subject = assessed.results, assessed.subject
    room = most - 1 if len(results) > most else most
    kept = sorted(results, key=lambda each: -round(max(each.chances), 12))[:room]
    cuts = sorted({end for each in results if each.values for end in each.values if math.isfinite(end)})
    figures = dict(zip(cuts, range_figures(*cuts), strict=True))
    rows: list[list[Text]] = [
        [
            _values(each, subject, figures)
            if isinstance(subject, Finding)
            else opening(state(subject, each.state or 0)),
            *(_chance(each.chances[side], len(results)) for side in (0, 1)),
            _ratios(each),
        ]
        for each in results
        if each in kept
    ]
    if rest := [each.chances for each in results if each not in kept]:
        totals = (_chance(math.fsum(own), len(results)) for own in zip(*rest, strict=True))
        rows.append([f"Any of {len(rest):,} other results", *totals, "various"])
    headings = say("Probability if {}", first), say("Probability if {}", other), "Ratio"
    return [Column("Result"), *map(numeric, headings)], rows


def _chance(chance: float, results: int) -> str:
    digits = 2 if chance < 0.1 else 3
    return percent(Fraction(chance), digits) if results == 1 else percent_short_of_certain(chance, digits)


def _values(result: Result, finding: Finding, figures: dict[float, str]) -> Text:
    if result.values is None:
        return "Any with such a ratio"
    text = _counts(*result.values) if finding.is_count else _measurements(*result.values, figures)
    return text, (" ", words(finding.unit)) if finding.unit else ""


def _counts(low: float, beyond: float) -> str:
    if math.isinf(beyond):
        return f"{low:,.0f} or more"
    first, last = f"{low:,.0f}", f"{beyond - 1:,.0f}"
    return first if first == last else f"{first} to {last}"


def _measurements(low: float, high: float, figures: dict[float, str]) -> str:
    if math.isinf(low):
        return "Any value" if math.isinf(high) else f"Below {figures[high]}"
    return f"Above {figures[low]}" if math.isinf(high) else f"{figures[low]} to {figures[high]}"


def _ratios(result: Result) -> str:
    low, high = result.ratios
    if low == high:
        return factor_figure(Ratio("", low)) if abs(low) > NEUTRAL else "1"
    least, most = (float_figure(10**each) for each in (low, high))
    if math.isinf(low):
        return f"below {most}"
    return f"above {least}" if math.isinf(high) else f"{least} to {most}"


def uninformative_sentence(examination: Text, first: Text, other: Text) -> Text:
    return say(
        "No result of {} could help: each is just as probable if {} as if {}.", examination, first, other
    )


def misleading_sentence(assessed: Preassessment, first: Text, other: Text) -> Text:
    if_first, if_other = (_chance(each, len(assessed.results)) for each in assessed.misleading)
    return say(
        f"A ratio above 1 favours the first of these. The chance of misleading evidence, a result that favours the "
        f"wrong one, is {if_first} if {{}}, and {if_other} if {{}}.",
        first,
        other,
    )
