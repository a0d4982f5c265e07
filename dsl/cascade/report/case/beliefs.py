"""Beliefs as the cells of a table, for the report and the terminal alike."""

from cascade.inference.evaluation import Evaluation
from cascade.inference.results import LN10, MOST_ERROR, Belief, Probabilities, from_log10
from cascade.model.case import Case
from cascade.report.document import Column, Text
from cascade.report.numbering import numeric
from cascade.report.prose import input_name, name, names, say
from cascade.text.figures import figure, float_figure, percent, ratio_figure

# As many as fit across a page.
MOST_RATIO_COLUMNS = 4


def belief_columns(case: Case, most: int = MOST_RATIO_COLUMNS) -> list[Column]:
    first, *others = case.hypotheses
    columns = [numeric(say("Λ against {}", name(each.name))) for each in others[:most]]
    return (
        columns if case.priors == "none" else [*columns, numeric(say("Probability of {}", name(first.name)))]
    )


def belief_cells(belief: Belief, most: int = MOST_RATIO_COLUMNS) -> list[Text]:
    cells: list[Text] = [ratio_figure(ratio) for ratio in belief.ratios[:most]]
    return [*cells, probability_figure(belief.posterior, 0)] if belief.posterior else cells


def probability_figure(probabilities: Probabilities, state: int) -> str:
    """A range, where the integration leaves its odds in doubt by more than a ratio may be."""
    value = probabilities.rational(state)
    if probabilities.error <= 2 * MOST_ERROR * LN10 or value in (0, 1):
        return percent(value)
    factor = from_log10(min(probabilities.error / LN10, 1000))
    return " to ".join(percent(value * each / (value * each + 1 - value), 2) for each in (1 / factor, factor))


def posterior_table(evaluation: Evaluation) -> tuple[list[Column], list[list[Text]]]:
    prior, posterior = evaluation.start.posterior, evaluation.posterior
    assert prior and posterior
    rows: list[list[Text]] = [
        [name(each), probability_figure(prior, state), probability_figure(posterior, state)]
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
