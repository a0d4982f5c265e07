"""Beliefs as the cells of a table, for the report and the terminal alike."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from cascade.decisions.verbal_scales import bands_of
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import LN10, MOST_ERROR, Belief, Pair, Probabilities, Ratio, from_log10
from cascade.inference.terms import settled_by
from cascade.model.case import Case
from cascade.model.declarations import Event, Proposition
from cascade.report.document import Column, Text
from cascade.report.numbering import numeric
from cascade.report.prose import about, input_name, name, names, say, words
from cascade.report.sentences import factor_figure
from cascade.text.figures import chance_figure, digits_for, figure, float_figure, percent

# As many as fit across a page.
MOST_RATIO_COLUMNS = 4


class BeliefColumns:
    """The ratios of some pairs and, with priors, the probability of the first hypothesis and of any other in them."""

    def __init__(self, case: Case, pairs: Sequence[Pair]) -> None:
        self.case, self.pairs = case, pairs
        self._edges = [ratio_edges(case, pair) for pair in pairs]
        leaders = [pair.first for pair in pairs if rival_in(pair) is None]
        self._hypotheses = [] if case.priors == "none" else [0, *leaders]
        self._written: dict[object, list[str]] = {}

    @property
    def columns(self) -> list[Column]:
        names = [name(self.case.hypotheses[each].name) for each in self._hypotheses]
        ratios = [ratio_heading(self.case, pair) for pair in self.pairs]
        return [*map(numeric, ratios), *(numeric(say("Probability of {}", each)) for each in names)]

    def cells(self, belief: Belief) -> list[Text]:
        """Many reports on an event take its ratio to a limit, and from there on the rows are alike."""
        ratios, posterior = tuple(map(belief.between, self.pairs)), belief.posterior
        key = ratios, None if posterior is None else (posterior.logs, posterior.error)
        if key not in self._written:
            self._written[key] = list(self._figures(ratios, posterior))
        return list(self._written[key])

    def _figures(self, ratios: Sequence[Ratio], posterior: Probabilities | None) -> Iterator[str]:
        for ratio, edges in zip(ratios, self._edges, strict=True):
            yield factor_figure(ratio, edges, 3)
        if posterior is not None:
            for hypothesis in self._hypotheses:
                yield probability_figure(posterior, hypothesis, self.case)


def rival_in(pair: Pair) -> int | None:
    """The hypothesis that the pair sets against the first. None if it is between two others."""
    return max(pair) if 0 in pair else None


def ratio_heading(case: Case, pair: Pair) -> Text:
    if pair.first == 0:
        return about("Λ against {other}", case, pair)
    return about("1/Λ, for {first}" if pair.other == 0 else "{first} against {other}", case, pair)


def pair_title(case: Case, pair: Pair) -> Text:
    """With the name of its contrast, if it is one."""
    contrast = (words(case.contrast_name), ": ") if case.asks else ""
    return contrast, about("{first} against {other}", case, pair)


def ratio_edges(case: Case, pair: Pair, *, with_the_scale: bool = False) -> tuple[Fraction | int, ...]:
    """The values at which what is said of a ratio changes."""
    rival = rival_in(pair)
    thresholds = [each.threshold for each in case.standards if rival and each.against == rival]
    bands = [each.up_to for each in bands_of(case.details.scale) if each.up_to] if with_the_scale else []
    return 1, *(1 / each if pair.first else each for each in thresholds), *bands


def probability_figure(probabilities: Probabilities, state: int, case: Case | None = None) -> str:
    """Never rounded across a standard of the `case`. A range, if its odds are in more doubt than a ratio may be."""
    value = probabilities.rationals[state]
    if probabilities.error <= 2 * MOST_ERROR * LN10 or value in (0, 1):
        edges = list(_probability_edges(case, state)) if case else []
        return chance_figure(value, digits_for(value, 3, edges))
    factor = from_log10(min(probabilities.error / LN10, 1000))
    return " to ".join(percent(value * each / (value * each + 1 - value), 2) for each in (1 / factor, factor))


def _probability_edges(case: Case, state: int) -> Iterator[Fraction]:
    """From the standards on this hypothesis alone, and from those on all the others together."""
    for standard in case.standards:
        if standard.of == (state,):
            yield standard.threshold
        elif len(standard.of) == len(case.hypotheses) - 1 and state not in standard.of:
            yield 1 - standard.threshold


def differential(evaluation: Evaluation) -> list[tuple[Event, Fraction]]:
    """Under `compare`, the yes/no events that cause others and are not settled, the most probable first."""
    case = evaluation.case
    causes = {
        each.variable
        for event in case.events
        for wording in event.cause_wordings
        for each in wording
        if isinstance(each, Proposition) and case.variables[each.variable].kind == "event"
    }
    causes = {
        each
        for each in causes - settled_by(case, (*case.known, *case.evidence)).keys()
        if case.variables[each].is_yes_no
    }
    if case.compared not in causes or len(causes) < 2 or not evaluation.events:
        return []
    found = [
        (event, own.rational(0))
        for event in case.events
        if event.variable in causes and (own := evaluation.events[event.name])
    ]
    return sorted(found, key=lambda each: -round(float(each[1]), 12))


def posterior_table(evaluation: Evaluation) -> tuple[list[Column], list[list[Text]]]:
    prior, posterior = evaluation.start.posterior, evaluation.posterior
    assert prior and posterior
    rows: list[list[Text]] = [
        [name(each), probability_figure(prior, state), probability_figure(posterior, state, evaluation.case)]
        for state, each in enumerate(prior)
    ]
    return [Column("Hypothesis"), numeric("Before the evidence"), numeric("After the evidence")], rows


def learnt_table(evaluation: Evaluation) -> tuple[list[Column], list[list[Text]]]:
    shown = evaluation.hypotheses[:MOST_RATIO_COLUMNS]
    columns = [Column("Number"), Column("Shared by"), numeric("Mean before")]
    columns += [numeric(say("After, if {}", name(each))) for each in shown]
    rows: list[list[Text]] = [
        [
            input_name(each.number, as_heading=True),
            names(each.users, 6),
            figure(each.number.value, 3),
            *(
                "–" if (mean := each.after[hypothesis]) is None else float_figure(mean)
                for hypothesis in shown
            ),
        ]
        for each in evaluation.learnt
    ]
    return columns, rows
