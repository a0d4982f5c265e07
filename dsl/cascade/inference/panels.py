"""Adaptive quadrature: where to cut an unknown's line of scores, so that no peak or step falls between nodes.

Each cell is looked at alone, because in a sum a narrow peak can hide behind a larger term. A shared unknown is
also looked at given all the evidence, which may push it far beyond where any one cell would.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from math import ceil, inf, prod

import numpy as np

from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.inference.hidden_variables import HiddenVariables
from cascade.inference.outcomes import normalised
from cascade.inference.rules import Rule, gauss_rule, panel_rule
from cascade.inference.terms import Term
from cascade.inference.unknowns import Unknown
from cascade.inference.valuations import InLogarithms
from cascade.inference.variants import Variants
from cascade.model.gauss import legendre_panels
from cascade.model.quantities import Number

FIRST_EDGES = np.array([-6.5, -4, -2, 0, 2, 4, 6.5])
ORDER = 4
# The share of an integral that one gap between nodes may get wrong.
TOLERANCE = 1e-6
# A panel of order 4 gets a gap wholly wrong at about this change in the logarithm. The error goes as its 8th power.
STEEP = 4.9
# Enough halvings to find a peak a millionth as wide as the distribution, a thousand scores out.
MOST_ROUNDS = 40
MOST_PANELS = 160
FURTHEST_SCORE = 4000
# For the unknowns beside those that are being cut.
NODES_FOR_A_LOOK = 5
MOST_CELLS_IN_A_LOOK = 2**23
CELLS_IN_A_QUICK_LOOK = 2**17


class Panels:
    """`unknowns` are in the order of their hidden variables. Edges are by that position."""

    def __init__(self, hidden: HiddenVariables, unknowns: Mapping[Number, Unknown], most_work: float) -> None:
        self._hidden = hidden
        self._unknowns = list(unknowns.items())
        self._most_work = most_work
        self._pieces: dict[int, list[Term]] = defaultdict(list)
        for term in hidden.pieces:
            if term.piece and term.piece.whole:
                for rule in term.piece.rules:
                    self._pieces[rule].append(term)
        # Of an unknown that shares no cell or term with anything that a variant changes.
        self._as_written: dict[int, Array] = {}

    def edges(self, wanted: Collection[int], variants: Variants) -> dict[int, Array]:
        steady = {rule for rule in wanted if self._is_steady(rule, variants)}
        edges = {
            rule: self._as_written.get(rule, FIRST_EDGES) if rule in steady else FIRST_EDGES
            for rule in wanted
        }
        shared = [rule for rule in wanted if self._unknowns[rule][1].is_shared]
        unsettled = {rule for rule in wanted if rule not in steady or rule not in self._as_written}
        rules = _Rules(self._unknowns, edges)
        for _ in range(MOST_ROUNDS):
            finer = self._finer(edges, rules, self._of_cells(unsettled, edges, rules, variants))
            if shared and not finer:
                finer = self._finer(edges, rules, self._given_the_evidence(shared, rules, variants))
            if not finer:
                break
            edges |= finer
            unsettled = set(finer)
            for rule in finer:
                del rules[rule]
        self._as_written |= {rule: edges[rule] for rule in steady}
        return edges

    def _is_steady(self, rule: int, variants: Variants) -> bool:
        pieces = self._pieces[rule]
        beside = (other for term in pieces if term.piece for other in term.piece.rules)
        return not any(self._unknowns[other][1].is_shared for other in beside) and not any(
            map(variants.affects, pieces)
        )

    def _finer(
        self, edges: dict[int, Array], rules: "_Rules", integrands: Iterator[tuple[int, Array]]
    ) -> dict[int, Array]:
        by_rule = defaultdict(list)
        for rule, logs in integrands:
            by_rule[rule].append(logs)
        finer = {rule: _cut(edges[rule], np.concatenate(logs, axis=1)) for rule, logs in by_rule.items()}
        return {rule: cut for rule, cut in finer.items() if len(edges[rule]) < len(cut) <= MOST_PANELS}

    def _of_cells(
        self, unsettled: set[int], edges: dict[int, Array], rules: "_Rules", variants: Variants
    ) -> Iterator[tuple[int, Array]]:
        """Each cell's weight at each node of an unknown, with its other unknowns integrated, as (node, integrand)."""
        valuation = InLogarithms(variants, rules)
        for rule in sorted(unsettled):
            yield rule, rules[rule].log_weights[:, None]
        for term in {id(term): term for rule in sorted(unsettled) for term in self._pieces[rule]}.values():
            assert term.piece
            own = [rules[rule] for rule in term.piece.rules]
            sizes = [rule.size for rule in own]
            # Many columns are looked at in an even sample of them. The error estimate still covers them all.
            cells = prod(sizes) * len(term.cells)
            if cells > MOST_CELLS_IN_A_LOOK:
                continue
            room = MOST_CELLS_IN_A_LOOK if variants.most_work == inf else CELLS_IN_A_QUICK_LOOK
            stride = ceil(cells * variants.count / room) if variants.affects(term) else 1
            looked_at = (
                valuation if stride == 1 else InLogarithms(variants.part(slice(None, None, stride)), rules)
            )
            logs = looked_at.stack([term])[0]
            logs = logs.reshape(-1, *sizes, logs.shape[-1])
            for axis, each in enumerate(own, 1):
                logs = logs + each.log_weights.reshape(-1, *[1] * (logs.ndim - axis - 1))
            for axis, rule in enumerate(term.piece.rules, 1):
                if rule in edges:
                    others = tuple(each for each in range(1, len(own) + 1) if each != axis)
                    marginal = LOGARITHMS.total(logs, others) if others else logs
                    yield rule, marginal.swapaxes(0, 1).reshape(sizes[axis - 1], -1)

    def _given_the_evidence(
        self, shared: list[int], rules: "_Rules", variants: Variants
    ) -> Iterator[tuple[int, Array]]:
        most_work = min(self._most_work, variants.most_work)
        network = self._hidden.network([rules[rule] for rule in range(len(self._unknowns))], most_work)
        if network:
            shares = network.node_shares(variants)
            yield from ((rule, shares[rule]) for rule in shared)


class _Rules(dict[int, Rule]):
    """Each is made when it is first needed."""

    def __init__(self, unknowns: list[tuple[Number, Unknown]], edges: dict[int, Array]) -> None:
        self._unknowns, self._edges = unknowns, edges

    def __missing__(self, rule: int) -> Rule:
        number, unknown = self._unknowns[rule]
        if rule in self._edges:
            self[rule] = panel_rule(number, unknown.distribution, self._edges[rule], ORDER)
        else:
            self[rule] = gauss_rule(
                number, unknown.distribution, min(NODES_FOR_A_LOOK, unknown.exact_nodes or NODES_FOR_A_LOOK)
            )
        return self[rule]


@np.errstate(all="ignore")
def _cut(edges: Array, log_parts: Array) -> Array:
    """Halves each panel beside a gap that is too steep, and adds one beyond an end that still has weight."""
    scores, widths = (each.ravel() for each in legendre_panels(edges[:-1], edges[1:], ORDER))
    log_parts = log_parts[:, np.isfinite(log_parts.max(axis=0))]
    logs = normalised(log_parts) - np.log(widths)[:, None]
    weights = np.diff(scores)[:, None] * np.exp(np.maximum(logs[:-1], logs[1:]))
    steepness = np.fmin(np.abs(np.diff(logs, axis=0)) / STEEP, 1)
    gaps = np.flatnonzero((weights * steepness**8 > TOLERANCE).any(axis=1))
    panels = np.unique(np.concatenate([gaps, gaps + 1]) // ORDER)
    beyond = [
        2 * edges[end]
        for end in (0, -1)
        if abs(edges[end]) < FURTHEST_SCORE and (logs[end] > np.log(TOLERANCE / 10)).any()
    ]
    return np.sort(np.concatenate([edges, (edges[panels] + edges[panels + 1]) / 2, beyond]))
