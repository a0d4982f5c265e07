"""The compiled case: the one way to the engine.

It answers: given these values of the inputs and this evidence, what is the joint over these variables, and what
are its gradients? It owns the plans and their caches, and it integrates the unknowns, so no caller can forget to.
"""

from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.constraints import validity_of
from cascade.inference.degrees import DegreeFinder
from cascade.inference.exact import ExactIntegral
from cascade.inference.gradients import Gradients, gradients_of
from cascade.inference.integral import Estimate, Integral
from cascade.inference.kept import Kept
from cascade.inference.network import Network
from cascade.inference.outcomes import Outcomes
from cascade.inference.priors import linking_term, prior_cells
from cascade.inference.terms import Term, open_answer, probes, terms_of
from cascade.inference.unknowns import Unknown
from cascade.inference.variants import Variants
from cascade.model.case import Case
from cascade.model.declarations import Evidence, Potential
from cascade.model.quantities import ONE, Number, Quantity, exact_values, numbers_in

# Panels are cut to suit all the columns of a run, so a wide run makes them needlessly fine.
COLUMNS_FOR_ONE_RULE = 1024
# Answers that are not yet in cannot show whether a rule is fine enough, so it is made this fine if that is cheap.
NODES_FOR_ANY_ANSWERS = 17


class Inquiry(NamedTuple):
    """Which evidence is in, and which variables besides the hypotheses are kept.

    Steps count from 1, through `extra` and then the case's own. Those of `extra` that are `known` come first.
    """

    steps: Sequence[int] | None = None  # of the case's evidence; by default all. A range or a tuple.
    extra: tuple[Evidence, ...] = ()
    over: tuple[int, ...] = ()
    wanted: tuple[int, ...] = ()  # are summed out, but are never pruned
    times: Potential | None = None  # multiplies the joint, which makes it an expectation
    drawn: tuple[Number, ...] = ()  # get nodes close enough together to stand for draws
    forgotten: tuple[Evidence, ...] = ()  # of what is known

    @classmethod
    def up_to(cls, step: int) -> "Inquiry":
        return cls(range(1, step + 1))

    @classmethod
    def observing(cls, case: Case, variables: Sequence[int]) -> "Inquiry":
        """All the evidence, after a step for each of the variables. `Variants.answers` gives their states."""
        return cls(
            extra=tuple([open_answer("observed", "", case.variables[each].span, each) for each in variables])
        )

    @property
    def background(self) -> "Inquiry":
        return Inquiry(
            (), tuple([item for item in self.extra if item.kind == "known"]), forgotten=self.forgotten
        )


EVERYTHING = Inquiry()


class CompiledCase:
    """Any method raises CaseError if the model is too dense. Unless it `integrates`, numbers stay at their means."""

    def __init__(self, case: Case, *, integrates: bool = True) -> None:
        self.case = case
        self.as_written = Variants(case)
        self.integrates = integrates and case.is_uncertain
        self.kept = Kept()
        self._finders = DegreeFinder(), DegreeFinder(powers_vary=True)

    @classmethod
    def of(cls, case: Case) -> "CompiledCase":
        """The same one each time, for as long as the case itself lives."""
        if cls not in case.companions:
            case.companions[cls] = cls(case)
        compiled: CompiledCase = case.companions[cls]
        return compiled

    @cached_property
    def at_means(self) -> "CompiledCase":
        return CompiledCase(self.case, integrates=False) if self.integrates else self

    @cached_property
    def reweighted(self) -> "CompiledCase | None":
        """A contrast with other values for its open weights. A result that then changes is no result."""
        other = self.case.reweighted
        return CompiledCase(other, integrates=self.integrates) if other else None

    # ---- What is asked

    def outcomes(self, variants: Variants | None = None, inquiry: Inquiry = EVERYTHING) -> Outcomes:
        variants = variants or self.as_written
        integral = self.integral(inquiry, variants)
        weights, error = self._log_weights(integral, variants)
        background, background_error = self._log_weights(
            self._background(inquiry, integral, variants), variants
        )
        for _, invalid in variants.faults:
            weights[:, invalid] = np.nan
        priors, prior_error = self._priors(background, variants)
        outcomes = Outcomes.of(weights, background, priors, error + background_error, prior_error)
        if self.reweighted:
            weights[:, outcomes.differs_from(self.reweighted.outcomes(variants, inquiry))] = np.nan
        return outcomes

    def joint(self, inquiry: Inquiry, variants: Variants | None = None) -> Array:
        """log P(evidence, the variables that are kept | H, K), as (hypothesis, those variables…, column)."""
        variants = variants or self.as_written
        integral = self.integral(inquiry, variants)
        weights, _ = self._log_weights(integral, variants)
        background, _ = self._log_weights(self._background(inquiry, integral, variants), variants)
        with np.errstate(invalid="ignore"):
            joint: Array = weights - background.reshape(len(weights), *[1] * len(inquiry.over), -1)
        return joint

    def sequence(self, variant: Variants | None = None) -> tuple[Outcomes, Network]:
        """A column for the start and for each step, and the network that was fine enough for them."""
        one = variant or self.as_written
        steps, integral = range(len(self.case.evidence) + 1), self.integral(EVERYTHING, one, in_sequence=True)
        weights, error, network = integral.estimate(one, lambda each: each.log_sequence(one, steps), _itself)
        priors, prior_error = self._priors(weights[:, :1], one)
        error = np.broadcast_to(error, weights.shape)
        error = np.concatenate([np.zeros_like(error[:, :1]), error[:, 1:] + error[:, :1]], axis=1)
        return Outcomes.of(weights, weights[:, :1], priors, error, prior_error), network

    def exact(self, inquiry: Inquiry = EVERYTHING) -> ExactIntegral:
        return ExactIntegral(self.integral(inquiry, in_sequence=True))

    @cached_property
    def exact_priors(self) -> list[Fraction] | None:
        """In proportion to the written priors, if they are rational and not too long."""
        integral = self._prior_integral(self.as_written)
        if any(cell.is_rounded for cell in self._prior_cells):
            return None
        if not integral.unknowns:
            return exact_values(self._prior_cells)
        found = ExactIntegral(integral).sequence([0])
        return None if found is None else list(map(Fraction, found[0]))

    def gradients(self, inquiry: Inquiry = EVERYTHING) -> Estimate[Gradients]:
        """The error is that of the result without each item, and last with them all."""
        integral = self.integral(inquiry, in_sequence=inquiry is EVERYTHING)

        def must_converge(found: Gradients) -> Array:
            return np.concatenate([found.by_item(found.slopes), found.result[:, None]], axis=1)

        return integral.estimate(
            self.as_written, lambda each: gradients_of(each, integral.terms), must_converge
        )

    @cached_property
    def unknowns(self) -> dict[Number, Unknown]:
        """Those of the evidence, and of the priors."""
        of_priors = self._prior_integral(self.as_written).unknowns
        return of_priors | self.integral(EVERYTHING, in_sequence=True).unknowns

    def discretised(self, inquiry: Inquiry) -> Network:
        """With rules that serve for whatever is then found of the variables that are wanted."""
        one = self.as_written
        return (
            self.integral(inquiry)
            .estimate(one, lambda each: each.log_weights(one), _itself, least_nodes=NODES_FOR_ANY_ANSWERS)
            .network
        )

    def cells_at_means(self, inquiry: Inquiry = EVERYTHING) -> int:
        """About what one variant costs with nothing integrated."""
        return self.at_means.integral(inquiry).at_means.cells

    def unknowns_with(self, inquiry: Inquiry) -> dict[Number, Unknown]:
        return self.integral(inquiry).unknowns

    def terms(self, inquiry: Inquiry = EVERYTHING) -> Sequence[Term]:
        return self.kept.get(("terms", inquiry), lambda: self._terms(inquiry))

    # ---- How it is answered

    def _terms(self, inquiry: Inquiry) -> list[Term]:
        case = self.case
        own = case.evidence if inquiry.steps is None else [case.evidence[step - 1] for step in inquiry.steps]
        known = [item for item in case.known if item not in inquiry.forgotten]
        wanted = (*inquiry.over, *inquiry.wanted)
        terms = terms_of(case, [*inquiry.extra, *own], known, set(wanted)) + probes(case, wanted)
        terms += [Term((), [validity_of(number)]) for number in inquiry.drawn]
        if inquiry.times:
            terms.append(Term(*inquiry.times, is_unbounded=True))
        return [*terms, self.prior_link] if self.prior_link else terms

    def integral(
        self,
        inquiry: Inquiry,
        variants: Variants | None = None,
        *,
        in_sequence: bool = False,
        also: frozenset[Number] = frozenset(),
    ) -> Integral:
        """For the other modules of `inference`, and for `derivation`."""
        return self._integral(
            inquiry, lambda: self.terms(inquiry), inquiry.over, variants or self.as_written, in_sequence, also
        )

    def _integral(
        self,
        name: Hashable,
        terms: Callable[[], Sequence[Term]],
        over: tuple[int, ...],
        variants: Variants,
        in_sequence: bool = False,
        also: frozenset[Number] = frozenset(),
    ) -> Integral:
        finder, held = None, frozenset[Number]()
        if self.integrates:
            finder = self._finders[not self.case.powers.isdisjoint(numbers_in(variants.values))]
            held = frozenset(number for number in variants.held if number.is_uncertain)
            if formulas := {number for number in held if number.operands}:
                finder = DegreeFinder(powers_vary=finder.powers_vary, held=formulas)
        key = "integral", name, bool(finder and finder.powers_vary), held, also, in_sequence
        return self.kept.get(
            key,
            lambda: Integral(
                self.case, terms(), over, finder=finder, held=held, also=also, in_sequence=in_sequence
            ),
        )

    def _background(self, inquiry: Inquiry, integral: Integral, variants: Variants) -> Integral:
        """With the same unknowns, so that whatever reweighs their values does so on both sides."""
        return self.integral(inquiry.background, variants, also=frozenset(integral.unknowns))

    def _log_weights(self, integral: Integral, variants: Variants) -> tuple[Array, Array | float]:
        """Also their error."""
        if not (integral.unknowns and variants.count > COLUMNS_FOR_ONE_RULE):
            return integral.estimate(variants, lambda network: network.log_weights(variants), _itself)[:2]
        parts = [self._log_weights(integral, part) for part in variants.parts(COLUMNS_FOR_ONE_RULE)]
        errors = [np.broadcast_to(error, (len(logs), logs.shape[-1])) for logs, error in parts]
        return np.concatenate([logs for logs, _ in parts], axis=-1), np.concatenate(errors, axis=-1)

    @cached_property
    def _prior_cells(self) -> list[Quantity]:
        return prior_cells(self.case)

    @cached_property
    def prior_link(self) -> Term | None:
        return linking_term(self.case, self._prior_cells)

    def _prior_integral(self, variants: Variants) -> Integral:
        cells = self._prior_cells or [ONE] * len(self.case.hypotheses)
        return self._integral(
            "priors", lambda: [Term((self.case.compared,), cells, is_unbounded=True)], (), variants
        )

    def _priors(self, background: Array, variants: Variants) -> tuple[Array, Array | float]:
        if self.case.priors == "none":
            return np.zeros((len(background), 1)), 0.0
        if self.case.priors == "model":
            return background, 0.0
        integral = self._prior_integral(variants)
        if integral.unknowns:
            return self._log_weights(integral, variants)
        logs = np.broadcast_arrays(*map(variants.log, self._prior_cells))
        return np.array(logs).reshape(len(logs), -1), 0.0


def _itself(logs: Array) -> Array:
    return logs
