"""The sum of some terms over all but the hypotheses, with their unknowns integrated out.

Each unknown becomes a hidden variable whose states are quadrature nodes, and one plan does the rest. Where enough
Gauss nodes to be exact would cost too much, or none would be, finer and finer rules are run until two agree.
"""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from cascade.diagnostics.messages import fault
from cascade.engine.arithmetic import LOGARITHMS, Array
from cascade.engine.plan import MOST_WORK as MOST_WORK_OF_A_PLAN
from cascade.inference.constraints import Constraints, gap_terms
from cascade.inference.degrees import DegreeFinder
from cascade.inference.hidden_variables import HiddenVariables
from cascade.inference.network import Network
from cascade.inference.panels import Panels
from cascade.inference.rules import Rule, gauss_rule, panel_rule
from cascade.inference.terms import Term
from cascade.inference.unknowns import Unknown, unknowns_in
from cascade.inference.variants import Variants
from cascade.model.case import Case
from cascade.model.quantities import Number, Quantity
from cascade.text.phrases import listing

T = TypeVar("T")

# The Gauss nodes for each unknown, level by level. A panel has 3 at the first level, and one more at each.
NODES = (2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 28, 36, 48, 64, 84, 110, 144, 190, 250, 330, 430, 560)
# For each likelihood, as a share of it. Two of them, and their backgrounds, then keep a ratio within 0.5%.
TOLERANCE = 0.002
# While a run costs next to nothing, it goes on to this.
FINE_TOLERANCE = 1e-6
# In cells, of which about 200 million are multiplied in a second.
CHEAP_COLUMN, CHEAP_RUN = 3_000, 200_000
WORK_WORTH_BEING_EXACT = 12_000_000
# What Python spends on each term over all the levels of a ladder.
CELLS_FOR_A_LADDER = 20_000
MOST_WORK = 400_000_000
# What is no polynomial may converge so slowly that the last step is less than the error that it leaves.
SAFETY_FACTOR = 3
# The most that one level is believed to shrink the error by.
SHRINKAGE = 20
# Among many columns a few may be hopeless, such as the far ends of a search.
LEVELS_FOR_THE_LAST_COLUMNS = 2


class Estimate(NamedTuple, Generic[T]):
    """`error` is a share of each result, as (hypothesis, column), and is 0 where the rules are exact."""

    found: T
    error: Array | float
    network: Network


class Integral:
    """The terms are fixed, and so are the numbers that are `held`. `also` is as in `unknowns_in`."""

    def __init__(
        self,
        case: Case,
        terms: Sequence[Term],
        over: Sequence[int] = (),
        *,
        finder: DegreeFinder | None,
        held: Collection[Number] = (),
        also: Collection[Number] = (),
        in_sequence: bool = False,
    ) -> None:
        """With no `finder`, every uncertain number stays at its mean."""
        self.case, self.terms, self.over, self.in_sequence = case, terms, over, in_sequence
        self._finder = finder or DegreeFinder()
        self.unknowns = unknowns_in(case, terms, finder, held, also) if finder else {}
        self._candidates = {*self.unknowns, *also}.difference(held) if finder else set()
        self._ladders: dict[tuple[Quantity, ...], Ladder] = {}

    @cached_property
    def _constraints(self) -> Constraints:
        return Constraints(self.case, self._candidates)

    @cached_property
    def at_means(self) -> Network:
        return Network(self.case, self.terms, self.over, in_sequence=self.in_sequence)

    def ladder(self, variants: Variants) -> "Ladder | None":
        """None if there is nothing to integrate."""
        if not self._candidates:
            return None
        at_risk = self._constraints.at_risk(variants)
        if at_risk not in self._ladders:
            terms = [
                *self.terms,
                *gap_terms(self.case, self._candidates),
                *(Term((), [cell]) for cell in at_risk),
            ]
            found = unknowns_in(self.case, terms, self._finder, (), self._candidates)
            unknowns = {number: each for number, each in found.items() if number in self._candidates}
            self._ladders[at_risk] = Ladder(self, terms, unknowns, self._finder)
        return self._ladders[at_risk] if self._ladders[at_risk].unknowns else None

    def estimate(
        self,
        variants: Variants,
        run: Callable[[Network], T],
        logs_of: Callable[[T], Array],
        *,
        least_nodes: int = 0,
    ) -> Estimate[T]:
        """`logs_of` gives what must converge, with the hypotheses as its first axis and columns as its last."""
        if ladder := self.ladder(variants):
            with np.errstate(all="ignore"):
                return ladder.estimate(variants, run, logs_of, least_nodes)
        return Estimate(run(self.at_means), 0.0, self.at_means)


class Ladder:
    """The networks for one set of unknowns, from the coarsest rules up."""

    def __init__(
        self,
        integral: Integral,
        terms: Sequence[Term],
        unknowns: Mapping[Number, Unknown],
        finder: DegreeFinder,
    ) -> None:
        self.unknowns = unknowns
        self._integral, self._terms, self._finder = integral, terms, finder
        self.hidden = self._hidden({number: index for index, number in enumerate(unknowns)})
        self._panels = Panels(self.hidden, unknowns, MOST_WORK)
        self._gauss_rules: dict[tuple[Number, int], Rule] = {}
        self._networks: dict[tuple[int, ...], Network | None] = {}

    def _hidden(self, rule_of: Mapping[Number, int]) -> HiddenVariables:
        integral = self._integral
        return HiddenVariables(
            integral.case, self._terms, rule_of, self._finder, integral.over, in_sequence=integral.in_sequence
        )

    @cached_property
    def _starts_exact(self) -> bool:
        """Whether each unknown that has an exact rule can afford it from the start."""
        sizes = [unknown.exact_nodes or NODES[1] for unknown in self.unknowns.values()]
        most_work = max(WORK_WORTH_BEING_EXACT, CELLS_FOR_A_LADDER * len(self.hidden.pieces))
        return self.hidden.planned(sizes, most_work) is not None

    def _nodes(self, unknown: Unknown, level: int) -> int | None:
        """Of its Gauss rule, or None where it needs panels."""
        if unknown.exact_nodes:
            return unknown.exact_nodes if self._starts_exact else min(unknown.exact_nodes, NODES[level])
        # Many uses make a peak that is narrower by the square root of their number.
        count = round(NODES[level] * max(1, math.sqrt(unknown.degree if unknown.is_polynomial else 1) / 7))
        return None if unknown.is_rough or count > unknown.distribution.most_gauss_nodes else count

    def _levels(self, variants: Variants) -> Iterator[tuple[Network, bool]]:
        """Each network that can be afforded, and whether it is exact."""
        edges: dict[int, Array] = {}
        for level in range(len(NODES)):
            counts = [self._nodes(unknown, level) for unknown in self.unknowns.values()]
            if len(edges) < counts.count(None):
                edges = self._panels.edges([rule for rule, count in enumerate(counts) if not count], variants)
            if not (network := self._network(counts, edges, order=3 + level)):
                return
            yield network, all(counts) and counts == [each.exact_nodes for each in self.unknowns.values()]

    def _network(self, counts: list[int | None], edges: dict[int, Array], order: int) -> Network | None:
        sizes = tuple(count or order * (len(edges[rule]) - 1) for rule, count in enumerate(counts))
        if not edges and sizes in self._networks:
            return self._networks[sizes]
        if network := self.hidden.planned(sizes, MOST_WORK):
            rules = []
            for rule, (number, unknown) in enumerate(self.unknowns.items()):
                if count := counts[rule]:
                    rules.append(self._gauss_rule(number, count))
                else:
                    rules.append(panel_rule(number, unknown.distribution, edges[rule], order))
            network.rules = rules
        if not edges:
            self._networks[sizes] = network
        return network

    def _gauss_rule(self, number: Number, count: int) -> Rule:
        if (number, count) not in self._gauss_rules:
            self._gauss_rules[number, count] = gauss_rule(number, self.unknowns[number].distribution, count)
        return self._gauss_rules[number, count]

    def estimate(
        self, variants: Variants, run: Callable[[Network], T], logs_of: Callable[[T], Array], least_nodes: int
    ) -> Estimate[T]:
        safety = 1 if all(each.is_polynomial for each in self.unknowns.values()) else SAFETY_FACTOR
        best, coarser, last_step, levels_left = None, None, None, LEVELS_FOR_THE_LAST_COLUMNS
        for nodes, (network, is_exact) in zip(NODES, self._levels(variants), strict=False):
            if network.cells > variants.most_work:
                break
            found = run(network)
            if is_exact:
                return Estimate(found, 0.0, network)
            if coarser is not None:
                step = _difference(logs_of(found), coarser)
                # Two rules can agree by chance, so the step before them counts too.
                doubt = step * SHRINKAGE if last_step is None else np.maximum(step, last_step / SHRINKAGE)
                best, last_step = Estimate(found, safety * doubt, network), step
                cost = network.plan.work + network.table_cells
                is_cheap = cost <= CHEAP_COLUMN or cost * variants.count <= CHEAP_RUN
                is_close = np.max(best.error, axis=0) <= (FINE_TOLERANCE if is_cheap else TOLERANCE)
                if is_close.all() and (nodes >= least_nodes or not is_cheap):
                    return best
                if variants.count > 1 and is_close.mean() >= 0.5:
                    levels_left -= 1
                if levels_left < 0:
                    return best
            coarser = logs_of(found)
        if best and np.median(np.max(best.error, axis=0)) <= TOLERANCE and variants.count > 1:
            return best
        if best and np.max(best.error) <= TOLERANCE:
            return best
        if variants.most_work < math.inf:
            return best or Estimate(run(self._integral.at_means), math.inf, self._integral.at_means)
        return self._sampled(variants, run, logs_of)

    def _sampled(
        self, variants: Variants, run: Callable[[Network], T], logs_of: Callable[[T], Array]
    ) -> Estimate[T]:
        from cascade.inference.importance import sampled_networks

        together = self._hidden(dict.fromkeys(self.unknowns, 0))
        middle = variants.part(slice(variants.count // 2, variants.count // 2 + 1))
        networks = sampled_networks(together, self.unknowns, middle, MOST_WORK / 4)
        networks = networks or sampled_networks(together, self.unknowns, middle, MOST_WORK_OF_A_PLAN)
        if networks is None:
            _ = self._integral.at_means  # if the events are to blame, this says which
            first, names = next(iter(self.unknowns)), [number.name for number in self.unknowns]
            raise fault(
                first.span,
                f"this model is too large to integrate {listing(names, most=8)}",
                "give plain numbers for those that matter least, or let fewer events depend on each other",
            )
        whole, blocks, is_fitted = networks
        found = run(whole)
        strays = np.max([_difference(logs_of(run(block)), logs_of(found)) for block in blocks], axis=0)
        # The furthest block is some five standard errors out. Where it is far, the weights rest on a few points,
        # and the whole is then too low by about the square of that.
        error = strays + 4 * np.square(strays)
        return Estimate(found, error if is_fitted else np.where(strays > TOLERANCE, np.inf, error), whole)


def _difference(logs: Array, others: Array) -> Array:
    """How far two results are apart, as (hypothesis, column). It is 0 where they are invalid."""
    logs, others = (each.reshape(len(each), -1, each.shape[-1]) for each in (logs, others))
    totals, other_totals = LOGARITHMS.total(logs, 1), LOGARITHMS.total(others, 1)
    shares = np.abs(np.exp(logs - totals[:, None]) - np.exp(others - other_totals[:, None])).sum(axis=1)
    apart = np.nan_to_num(np.abs(totals - other_totals), nan=0, posinf=np.inf) + np.nan_to_num(shares)
    rounding = np.finfo(float).eps * (8 + np.abs(np.nan_to_num(totals, neginf=0)))
    return np.asarray(np.maximum(apart, rounding))
