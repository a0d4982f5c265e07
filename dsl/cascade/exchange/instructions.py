"""How to check a result in another tool: the same lines on the terminal and inside the file."""

from collections.abc import Iterator, Sequence

from cascade.exchange.bayes_network import Node
from cascade.exchange.lowering import EnteredState
from cascade.exchange.priors import starting_weights
from cascade.inference.evaluation import Evaluation
from cascade.inference.results import LN10
from cascade.syntax.naming import one_line
from cascade.text.figures import figure, log_figure, ratio_figure

DIGITS_TO_CHECK = 10


def instructions(evaluation: Evaluation, compared: Node, entries: Sequence[EnteredState]) -> Iterator[str]:
    case = evaluation.case
    background = [entry for entry in entries if entry.item.kind == "known"]
    if background:
        yield "Enter the background:"
        yield from map(_entry_line, background)
    yield "Enter the evidence:" if case.evidence else "There is no evidence to enter."
    yield from map(_entry_line, entries[len(background) :])

    yield from (_reading_a_contrast if case.asks else _reading)(evaluation, compared, bool(background))
    for finding in case.findings:
        if finding.is_open:
            yield f"Left out, since nothing has been measured: {finding.name}"
    for contrast in case.contrasts:
        yield one_line(
            f'A contrast has a network of its own. To export it, add: --contrast "{contrast.name}"'
        )


def _reading_a_contrast(evaluation: Evaluation, compared: Node, has_background: bool) -> Iterator[str]:
    outcomes, (first, second, *_) = evaluation.outcomes, compared.states
    before, after = (
        log_figure(float(logs[0] - logs[1]) / LN10, DIGITS_TO_CHECK)
        for logs in (outcomes.background[:, 0], outcomes.weights[:, -1])
    )
    when = "with the background alone" if has_background else "before"
    yield one_line(f'The node {compared.name} is the contrast "{evaluation.case.contrast_name}".')
    yield "The probabilities of the hypotheses only weigh them within its sides, and are no result of the case."
    yield f"Then read the odds of {first} against {second} ({when} -> with all the evidence): {before} -> {after}"
    yield "The likelihood ratio is the odds after, divided by the odds before:"
    yield f"  {first} against {second}: {ratio_figure(evaluation.ratios[0], DIGITS_TO_CHECK)}"


def _reading(evaluation: Evaluation, compared: Node, has_background: bool) -> Iterator[str]:
    case = evaluation.case
    if case.priors == "none":
        yield "The case has no priors. Equal ones stand in, so only the ratios below are a result of the case."
    elif case.priors == "odds":
        yield "The case has prior odds, so these probabilities are relative to the hypotheses listed."
    before, end = starting_weights(evaluation), evaluation.posterior
    when = "with the background alone" if has_background else "before"
    if end:
        yield f"Then read the node {compared.name} ({when} -> with all the evidence):"
        for state, name in enumerate(compared.states):
            figures = (figure(each, DIGITS_TO_CHECK) for each in (before[state], end.rational(state)))
            yield f"  {name}: {' -> '.join(figures)}"
        yield "A likelihood ratio is the odds after, divided by the odds before:"
    else:
        yield f"Then read the node {compared.name}. A likelihood ratio is one probability divided by the other:"
    for other, ratio in zip(compared.states[1:], evaluation.ratios, strict=True):
        yield f"  {compared.states[0]} against {other}: {ratio_figure(ratio, DIGITS_TO_CHECK)}"
    if not all(before):
        yield "A ratio that involves a hypothesis with a prior of 0 cannot be read from the network."


def _entry_line(entry: EnteredState) -> str:
    return f"  {entry.node} = {entry.state}   ({one_line(entry.item.label)})"
