"""An influence diagram's decisions and utilities -> what a case can hold: one choice among actions.

An action cannot change an event. So a decision that does is fixed as background, and only one that affects
nothing but utilities can become actions.
"""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Context, Decimal, localcontext
from itertools import product
from math import prod
from typing import NamedTuple

from cascade.diagnostics.messages import Log
from cascade.exchange.bayes_network import BayesNetwork, Node
from cascade.exchange.decimals import DIGITS_WRITTEN
from cascade.exchange.declared_nodes import quoted_names
from cascade.exchange.influence_diagram import InfluenceDiagram, Utility

# Payoffs, times the utilities that each adds up.
MOST_TERMS = 50_000
# A payoff is written out in full, so its size is its length.
LARGEST_EXPONENT = 99
# Without traps, an absurd weight gives a payoff that is out of range, and no exception.
PAYOFF_ARITHMETIC = Context(prec=3 * DIGITS_WRITTEN, traps=[])


class Choice(NamedTuple):
    """For each state of the decision, a payoff for each combination of the parents' states."""

    decision: Node
    parents: tuple[str, ...]
    payoffs: dict[str, list[Decimal]]


class _DoesNotFitError(Exception):
    """Why there are no actions."""


def settle_decisions(diagram: InfluenceDiagram, log: Log) -> tuple[BayesNetwork, Choice | None]:
    """The decisions that stay in the network are those to be fixed, each at its first state."""
    network, utilities = diagram
    parents = {parent for node in network.nodes for parent in node.parents}
    decisions = [node for node in network.nodes if node.kind == "decision"]
    for node in decisions:
        if node.name in parents:
            log.warn(
                node.span,
                f"the decision '{node.name}' affects events, so it is fixed as '{node.states[0]}'",
                "every result assumes that; for another choice, edit the 'known' line",
            )
    free = [node for node in decisions if node.name not in parents]
    kept = [node for node in network.nodes if node.kind != "decision" or node.name in parents]
    events = replace(network, nodes=tuple(kept))
    if not (free or utilities):
        return events, None
    try:
        choice = _choice(network, free, utilities)
    except _DoesNotFitError as reason:
        dropped: list[Node | Utility] = [*free, *utilities]
        log.warn(
            dropped[0].span,
            f"left out {quoted_names(each.name for each in dropped)}: {reason}",
            "no probability depends on this; to weigh a choice, add 'action' statements",
        )
        return events, None
    summed = [each for each in utilities if each.weight]
    weighted = "" if all(each.weight == 1 for each in summed) else "weighted "
    total = f"the {weighted}sum of " if weighted or len(summed) > 1 else ""
    log.warn(
        choice.decision.span,
        f"the decision '{choice.decision.name}' became actions, with payoffs from {total}"
        f"{quoted_names(each.name for each in summed)}",
        "they are weighed on the evidence that you add, whatever the diagram says is known by then",
    )
    return events, choice


def _choice(network: BayesNetwork, free: Sequence[Node], utilities: Sequence[Utility]) -> Choice:
    if len(free) != 1:
        raise _DoesNotFitError(
            "a case weighs only one decision" if free else "there is no decision left to weigh"
        )
    if any(each.weight is None for each in utilities):
        raise _DoesNotFitError("the total utility is not a weighted sum of tables")
    (decision,) = free
    terms = [each for each in utilities if each.weight]
    scope = dict.fromkeys(parent for each in terms for parent in each.parents)
    if decision.name not in scope:
        raise _DoesNotFitError("no utility depends on the decision")
    parents = tuple(name for name in scope if name != decision.name)
    axes = (decision.name, *parents)
    if len(terms) * prod(map(len, network.states_of(axes))) > MOST_TERMS:
        raise _DoesNotFitError("the actions would need too many payoffs")
    totals = dict.fromkeys(product(*network.states_of(axes)), Decimal(0))
    with localcontext(PAYOFF_ARITHMETIC):
        for term in terms:
            table = dict(zip(product(*network.states_of(term.parents)), term.values, strict=True))
            positions = [axes.index(parent) for parent in term.parents]
            for states in totals:
                totals[states] += (term.weight or 0) * table[tuple(states[each] for each in positions)]
    payoffs: dict[str, list[Decimal]] = {state: [] for state in decision.states}
    for (state, *_), payoff in totals.items():
        if not payoff.is_finite() or (payoff and abs(payoff.adjusted()) > LARGEST_EXPONENT):
            raise _DoesNotFitError("a payoff is too large or too small")
        payoffs[state].append(payoff)
    return Choice(decision, parents, payoffs)
