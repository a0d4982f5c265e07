"""Whole worlds drawn from a case, given all that its file holds."""

from collections.abc import Collection, Sequence

import numpy as np

from cascade.engine.arithmetic import Array
from cascade.inference.compiled import CompiledCase, Inquiry
from cascade.inference.outcomes import normalised
from cascade.inference.terms import settled_by
from cascade.inference.valuations import InLogarithms
from cascade.inference.variants import Variants
from cascade.model.quantities import Number, uncertain_inputs_of


class Worlds:
    """Each world has a state for all that is `wanted`, and its own values of the uncertain inputs of `arguments`.

    The variables of `background` have no numbers. Written priors hold whatever is known, so they are set for each
    of their states.
    """

    def __init__(
        self,
        compiled: CompiledCase,
        wanted: Collection[int],
        background: Sequence[int],
        arguments: Collection[Number],
    ) -> None:
        self._case = case = compiled.case
        inquiry = Inquiry(
            over=tuple(background), wanted=tuple(sorted(set(wanted) - {case.compared, *background}))
        )
        elsewhere = set(uncertain_inputs_of(cell for term in compiled.terms(inquiry) for cell in term.cells))
        # An input of a formula may be invalid with others, so it too is drawn from the network.
        elsewhere.update(uncertain_inputs_of(each for each in arguments if each.unaliased.operands))
        numbers = uncertain_inputs_of(arguments)
        self._free = [number for number in numbers if number not in elsewhere]
        self._network = compiled.discretised(
            inquiry._replace(drawn=tuple(number for number in numbers if number in elsewhere))
        )
        with np.errstate(all="ignore"):
            tables = self._network.tables(
                InLogarithms(compiled.as_written, self._network.rules), keep_all=True
            )
        self._tables = [table.values[..., 0] for table in tables]
        self._start = self._tables[-1]
        if case.priors != "model":
            known = compiled.joint(Inquiry((), over=tuple(background)))[..., 0]
            outcomes = compiled.outcomes(inquiry=Inquiry(()))
            shape = (-1, *[1] * len(background))
            factors = (outcomes.priors - outcomes.background).reshape(shape) - np.where(
                np.isfinite(known), known, 0
            )
            self._start = self._start + factors.transpose(np.argsort([case.compared, *background]))

    def draw(self, random: np.random.Generator, count: int) -> tuple[dict[int, Array], Variants]:
        """Exact draws: the plan is walked backwards, and each variable drawn where it was summed out."""
        case, network, plan = self._case, self._network, self._network.plan
        states = {variable: np.full(count, state) for variable, state in settled_by(case, case.known).items()}
        chances = np.exp(normalised(self._start.ravel()))
        drawn = random.choice(len(chances), count, p=chances / chances.sum())
        states.update(zip(network.keep, np.unravel_index(drawn, self._start.shape), strict=True))
        for move in reversed(plan.moves):
            if move.summed is None:
                continue
            states[move.summed] = np.arange(network.sizes[move.summed])[:, None]
            logs = random.gumbel(size=(network.sizes[move.summed], count))  # the largest is then a fair draw
            for table in (move.left, move.right):
                if table is not None:
                    logs += self._tables[table][tuple(states[each] for each in plan.scopes[table])]
            states[move.summed] = logs.argmax(axis=0)
        values = {
            number: points.values[states[variable]]
            for variable, rule in enumerate(network.rules, len(case.variables))
            for number, points in rule.points.items()
        }
        for number in self._free:
            values[number] = case.distribution_of(number).quantiles(random.random(count))
        return states, Variants(case, count, values)

    @property
    def most_states(self) -> int:
        return max(self._network.sizes)
