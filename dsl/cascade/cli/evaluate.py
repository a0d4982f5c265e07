"""`cascade eval`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from cascade.cli.console import bold, columns, complain, say, say_json
from cascade.cli.options import case_argument, change_options, json_option, read_case
from cascade.inference.evaluation import Evaluation, evaluate
from cascade.inference.expectations import unmet_expectations
from cascade.inference.results import Belief, Ratio, fraction_text
from cascade.model.case import Case, Changes
from cascade.report.sentences import changes_sentence, support_sentence, weight_sentence
from cascade.text.figures import percent, ratio_figure

LONGEST_FRACTION = 60


@click.command("eval", epilog="Example: cascade eval case.casc")
@case_argument
@change_options
@json_option
def command(file: Path, changes: Changes, as_json: bool) -> None:
    """Print Λ, the posteriors and the sequence."""
    evaluation = evaluate(read_case(file, changes))
    complain(unmet_expectations(evaluation, "warning"))
    if as_json:
        say_json(evaluation.to_dict())
        return
    # With uncertain numbers the band also depends on the averaged ratio, which takes an audit.
    is_uncertain = evaluation.case.is_uncertain
    lines = list(headline(evaluation, with_band=not is_uncertain))
    if is_uncertain:
        lines.append("  This uses the best estimate of each number. 'cascade audit' gives the interval.")
    say(*lines, *_posteriors(evaluation), *_sequence(evaluation))


def stated(ratio: Ratio) -> str:
    """As in '= 1030/463 ≈ 2.22'."""
    exact, about = fraction_text(ratio.exact), ratio_figure(ratio)
    if ratio.rational is None or not ratio.rational:
        return f"is {about}"
    if exact and ratio.exact is not None and len(exact) <= LONGEST_FRACTION:
        return f"= {exact}" if exact == about.replace(",", "") else f"= {exact} ≈ {about}"
    return f"≈ {about}"


def headline(evaluation: Evaluation, *, with_band: bool) -> Iterator[str]:
    case, first = evaluation.case, evaluation.hypotheses[0]
    yield bold(case.title)
    if notice := changes_sentence(case):
        yield notice
    for ratio in evaluation.ratios:
        yield ""
        yield bold(f"Λ {stated(ratio)}") + f"   {first} against {ratio.against}"
        for sentence in (
            weight_sentence(ratio),
            support_sentence(ratio, case.details.scale if with_band else "none"),
        ):
            if sentence:
                yield "  " + sentence.format(first=first, other=ratio.against)
    if evaluation.why_inexact:
        yield f"  There is no exact fraction, because {evaluation.why_inexact}."


def _posteriors(evaluation: Evaluation) -> Iterator[str]:
    prior, posterior = evaluation.start.posterior, evaluation.posterior
    if prior and posterior:
        rows = [
            [name, percent(prior.rational(i)), percent(posterior.rational(i))]
            for i, name in enumerate(posterior)
        ]
        yield ""
        yield bold("Probabilities") + (
            ", relative to those listed" if evaluation.case.priors == "odds" else ""
        )
        yield from columns([["hypothesis", "prior", "posterior"], *rows], "<>>")


def belief_columns(case: Case, beliefs: Sequence[Belief], first_heading: str) -> list[str]:
    first, *others = (hypothesis.name for hypothesis in case.hypotheses)
    headings = ["Λ"] if len(others) == 1 else [f"Λ against {name}" for name in others]
    headings += [] if case.priors == "none" else [f"P({first})"]
    rows = [
        [label, *map(ratio_figure, ratios), *([percent(posterior.rational(0))] if posterior else [])]
        for label, ratios, posterior in beliefs
    ]
    return columns([[first_heading, *headings], *rows], "<" + ">" * len(headings))


def _sequence(evaluation: Evaluation) -> Iterator[str]:
    if evaluation.steps:
        yield ""
        yield bold("The evidence in sequence")
        yield from belief_columns(evaluation.case, evaluation.steps, "after")
