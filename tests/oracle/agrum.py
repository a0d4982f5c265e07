"""Answers from pyAgrum's junction tree. The network is built through its API, as its file readers round."""

from collections.abc import Iterable

import numpy as np
import pyagrum as gum

from oracle.model import Answer, Model, Table


def network(model: Model) -> gum.BayesNet:
    """The model's nodes, and a yes/no child for each item of background and of evidence."""
    net = gum.BayesNet()

    def add(name: str, size: int, parents: tuple[str, ...], table: Table) -> None:
        net.add(gum.RangeVariable(name, name, 0, size - 1))
        for parent in parents:
            net.addArc(parent, name)
        # pyAgrum's first axis, the node itself, runs fastest.
        keys = sorted(table, key=lambda key: key[::-1])
        net.cpt(name).fillWith([float(chance) for key in keys for chance in table[key]])

    for node in model.nodes:
        add(node.name, len(node.states), node.parents, node.table)
    for node in model.nodes:
        if allowed := model.known.get(node.name):
            rows = {(state,): (state in allowed, state not in allowed) for state in range(len(node.states))}
            add(f"known {node.name}", 2, (node.name,), rows)
    for index, datum in enumerate(model.evidence):
        peak = max(datum.likelihood.values()) or 1
        rows = {key: (value / peak, 1 - value / peak) for key, value in datum.likelihood.items()}
        add(f"item {index}", 2, datum.scope, rows)
    return net


def solve(model: Model, items: Iterable[int] | None = None, net: gum.BayesNet | None = None) -> Answer:
    """As `enumeration.solve`, for possible cases; the likelihoods are right up to a common factor."""
    net = network(model) if net is None else net
    known = {f"known {name}": 0 for name in model.known}
    seen = known | {f"item {index}": 0 for index in (range(len(model.evidence)) if items is None else items)}
    before, after = (_inference(net, given).posterior(model.target).toarray() for given in (known, seen))
    likelihoods = after / before
    if not model.compared and model.priors is None:
        return Answer(tuple(likelihoods), None, None)
    weights = after if model.compared else np.array(model.priors, dtype=float) * likelihoods
    posterior = weights / weights.sum()
    if items is not None:
        return Answer(tuple(likelihoods), tuple(posterior), None)
    parts = [(share, _inference(net, seen | {model.target: i})) for i, share in enumerate(posterior) if share]
    events = {}
    for node in model.nodes:
        if node.kind == "event":
            chances = sum(share * part.posterior(node.name).toarray() for share, part in parts)
            events[node.name] = dict(zip(node.states, chances, strict=True))
    return Answer(tuple(likelihoods), tuple(posterior), events)


def _inference(net: gum.BayesNet, evidence: dict[str, int]) -> gum.LazyPropagation:
    inference = gum.LazyPropagation(net)
    inference.setNumberOfThreads(1)
    inference.setEvidence(evidence)
    return inference
