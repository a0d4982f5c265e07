"""Whether the case comes out as its `expect` lines say."""

import math
from fractions import Fraction
from typing import Literal

from cascade.compile.revisions import within_version
from cascade.diagnostics.messages import Diagnostic
from cascade.inference.evaluation import Evaluation, evaluate
from cascade.model.case import Case, Expectation, Proposition
from cascade.text.figures import figure, ratio_figure

# A value known only as a float may miss the edge of its range by rounding alone.
FLOAT_SLACK = Fraction(1, 10**11)


def probability_of(
    evaluation: Evaluation, proposition: Proposition, step: int
) -> tuple[Fraction, bool] | None:
    """The probability and whether it is exact; None if finding it makes the model too dense."""
    variable = proposition.variable
    if variable == evaluation.case.compared:
        distribution = evaluation.after(step).posterior
    else:
        distribution = evaluation.distributions([variable], step).get(variable)
    if distribution is None:
        return None
    states = filter(proposition.allows, range(len(distribution)))
    return distribution.rational(*states), distribution.exact is not None


def unmet_expectations(evaluation: Evaluation, severity: Literal["error", "warning"]) -> list[Diagnostic]:
    hint = "if the inputs were changed on purpose, bring this line up to date"
    return [
        Diagnostic(severity, f"this expectation is not met: {found}", expectation.span, hint)
        for expectation in evaluation.case.expectations
        if (found := _instead(evaluation, expectation))
    ]


def checked(case: Case) -> tuple[Evaluation, list[Diagnostic]]:
    """The evaluation, with an error for each unmet expectation. Raises CaseError if any version is impossible."""
    evaluation = evaluate(case)
    for version in case.versions:
        with within_version(version.name):
            evaluate(version.case)
    return evaluation, unmet_expectations(evaluation, "error")


def _instead(evaluation: Evaluation, expectation: Expectation) -> str:
    """What was found, if it is not what was expected."""
    if expectation.probability_of:
        found = probability_of(evaluation, expectation.probability_of, expectation.step)
        if found is None:
            return "the model is too dense to find this probability"
        return "" if _within(expectation, *found) else f"the probability is {figure(found[0], 8)}"
    assert expectation.against
    ratio = evaluation.after(expectation.step).ratios[expectation.against - 1]
    if (value := ratio.rational) is None:
        is_met = expectation.word == ("infinity" if ratio.log10 == math.inf else "undefined")
    else:
        is_met = _within(expectation, value, ratio.exact is not None)
    return "" if is_met else f"the ratio is {ratio_figure(ratio, 8)}"


def _within(expectation: Expectation, value: Fraction, is_exact: bool) -> bool:
    low, high, slack = expectation.low, expectation.high, 0 if is_exact else FLOAT_SLACK * value
    return low is not None and high is not None and low - slack <= value <= high + slack
