"""Noisy-MAX nodes: each cause brings about a state on its own, and the strongest of those is the node's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Context, Decimal, localcontext
from itertools import islice

from cascade.diagnostics.messages import Log
from cascade.exchange.bayes_network import BayesNetwork, Node, NodeRow
from cascade.exchange.decimals import DIGITS_WRITTEN
from cascade.exchange.declared_nodes import Word, quoted_names, rows_within_limits
from cascade.exchange.noisy_or import noisy_or_of
from cascade.exchange.rounding import probabilities

# Probabilities of the node's states, from the weakest to the strongest.
Effect = Sequence[Decimal]

_WRITTEN = Context(prec=DIGITS_WRITTEN)


def expand_noisy_nodes(network: BayesNetwork, log: Log) -> BayesNetwork:
    """Those that `caused by` cannot state get full tables."""
    gates = {node.name: noisy_or_of(network, node) for node in network.nodes if node.is_noisy}
    if yes_no := [name for name, gate in gates.items() if gate and gate.is_yes_no]:
        log.warn(
            network.named[yes_no[0]].span,
            f"the noisy-MAX of {quoted_names(yes_no)} is written with 'caused by', which makes an event yes/no",
            "claim it as in 'observed fever' or 'observed not fever', without a state",
        )
    if with_states := [name for name, gate in gates.items() if gate and not gate.is_yes_no]:
        log.warn(
            network.named[with_states[0]].span,
            f"the noisy-MAX of {quoted_names(with_states)} is written with 'caused by', in an extra event",
            "the probabilities and the states are the same",
        )
    noisy = [network.named[name] for name, gate in gates.items() if not gate]
    if not noisy:
        return network
    cells = sum(len(node.rows) * len(node.states) for node in network.nodes)
    for node in noisy:
        name, width = Word(node.name, node.span), len(node.states)
        cells += width * rows_within_limits(name, network.states_of(node.parents), width, cells)
    log.warn(
        noisy[0].span,
        f"the noisy-MAX of {quoted_names(node.name for node in noisy)} is written out in full",
        "the probabilities are the same, but the audit treats each row as an input of its own",
    )
    tables = {node.name: node._replace(rows=tuple(_table(network, node)), kind="table") for node in noisy}
    return replace(network, nodes=tuple((network.named | tables).values()))


def _table(network: BayesNetwork, node: Node) -> Iterator[NodeRow]:
    step = -1 if node.kind == "first state strongest" else 1
    *effects, leak = (probabilities(row)[::step] for row in node.rows)
    remaining = iter(effects)
    table: list[Effect] = [leak]
    with localcontext(prec=3 * DIGITS_WRITTEN):
        for states in network.states_of(node.parents):
            of_parent = list(islice(remaining, len(states)))
            table = [_stronger_of(so_far, effect) for so_far in table for effect in of_parent]
    return (NodeRow(tuple(map(_WRITTEN.plus, row[::step])), node.span) for row in table)


def _stronger_of(one: Effect, other: Effect) -> Effect:
    """Nothing is subtracted, so that a tiny probability keeps its digits."""
    result, one_weaker, other_weaker = [], Decimal(0), Decimal(0)
    for one_here, other_here in zip(one, other, strict=True):
        result.append(one_here * (other_weaker + other_here) + one_weaker * other_here)
        one_weaker += one_here
        other_weaker += other_here
    return result
