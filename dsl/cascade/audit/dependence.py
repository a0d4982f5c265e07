"""How each table depends on each input, and which values an input could validly take.

The likelihoods are linear in an input that one table uses linearly. That makes most of the audit exact.
"""

import math
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from cascade.audit.pairs import followed_pairs
from cascade.audit.partials import PartialsOfCells
from cascade.engine.arithmetic import Array
from cascade.inference.compiled import EVERYTHING
from cascade.inference.evaluation import Evaluation
from cascade.inference.floats import as_float
from cascade.inference.gradients import Gradients
from cascade.inference.integral import Estimate
from cascade.inference.terms import Term
from cascade.model.quantities import Cell, Number, inputs_of
from cascade.model.roles import Domain

_ENDS = {
    Domain.PROBABILITY: (0.0, 1.0),
    Domain.NOT_NEGATIVE: (0.0, math.inf),
    Domain.COUNT: (0.0, math.inf),
    Domain.POSITIVE: (0.0, math.inf),
    Domain.ANY: (-math.inf, math.inf),
    Domain.ABOVE_ONE: (1.0, math.inf),
}


# Each entry of a row with no `rest` has a slope in every other. This many take about two seconds.
MOST_SLOPES = 1_000_000


class Dependence:
    def __init__(self, evaluation: Evaluation) -> None:
        case = self.case = evaluation.case
        self.evaluation = evaluation
        self.compiled = compiled = evaluation.compiled
        self.pairs = followed_pairs(evaluation.final)
        written = tuple(hypothesis.prior for hypothesis in case.hypotheses if hypothesis.prior)
        self.priors = () if case.priors == "none" else written
        self.inputs = [
            number for number in inputs_of(case.weighed_numbers) if number not in case.fixed_inputs
        ]
        self.position = {number: index for index, number in enumerate(self.inputs)}
        self.values = np.array([as_float(number.value) for number in self.inputs])
        self.has_every_slope = self._slopes_within_rows() <= MOST_SLOPES
        self.partials = PartialsOfCells(self.position, case.closed_rows if self.has_every_slope else ())

        self.uses: dict[Number, int] = {}  # how many tables hold each
        self.nonlinear: set[Number] = set()
        self.in_background: set[Number] = set()
        self.in_prior: dict[Number, Sequence[Cell]] = {}
        self._note(self.priors, is_prior=True)
        for term in compiled.terms():
            self._note(term.cells, is_prior=self._is_prior(term))
        self.background_terms = compiled.terms(EVERYTHING.background)
        for term in self.background_terms:
            if not self._is_prior(term):
                self.in_background.update(self.inputs_in(term))
        self.beside_unknowns = self._beside_unknowns()
        self.valid = self._valid_ranges()

    @cached_property
    def gradients(self) -> Estimate[Gradients]:
        return self.compiled.gradients()

    @cached_property
    def cells(self) -> int:
        """About what one more variant of the case costs."""
        return self.evaluation.cells + sum(len(term.cells) for term in self.background_terms)

    @cached_property
    def cells_at_means(self) -> int:
        """The same with every number given."""
        return self.compiled.cells_at_means() if self.evaluation.network.rules else self.cells

    def _slopes_within_rows(self) -> int:
        length_of_row: dict[Cell, int] = {entry: len(row) for row in self.case.closed_rows for entry in row}
        if not length_of_row:
            return 0
        cells = [*self.priors, *(cell for term in self.compiled.terms() for cell in term.cells)]
        return sum(length_of_row.get(cell, 0) for cell in cells)

    def _beside_unknowns(self) -> set[Number]:
        """The unknowns, and the inputs that share a cell with one. What they do is not told by a slope at the means."""
        unknowns, found = self.compiled.unknowns, set[Number]()
        cells = [cell for term in self.compiled.terms() for cell in term.cells] if unknowns else []
        for inputs in (*(self.partials[cell].slopes for cell in cells), inputs_of(self.priors)):
            if not unknowns.keys().isdisjoint(inputs):
                found.update(inputs)
        return found

    def _is_prior(self, term: Term) -> bool:
        """Under `compare`, a table over the hypotheses alone is their prior, and cancels from the ratio."""
        return self.case.priors == "model" and not term.step and term.scope == (self.case.compared,)

    def inputs_in(self, term: Term) -> list[Number]:
        return list({number: None for cell in term.cells for number in self.partials[cell].slopes})

    @cached_property
    def simple(self) -> set[Number]:
        """The inputs that the likelihoods are linear in, or the priors are."""
        used_once = {number for number, count in self.uses.items() if count == 1}
        return used_once - self.nonlinear - self.in_background

    @property
    def solvable(self) -> set[Number]:
        """Those that are simple with the unknowns integrated too."""
        return self.simple - self.beside_unknowns

    def mask_of(self, numbers: Collection[Number]) -> Array:
        """For each input, whether it is one of these."""
        return np.array([number in numbers for number in self.inputs], dtype=bool)

    def _note(self, cells: Sequence[Cell], *, is_prior: bool = False) -> None:
        used: set[Number] = set()
        for cell in cells:
            slopes, nonlinear = self.partials[cell]
            used.update(slopes)
            if nonlinear:
                self.nonlinear |= nonlinear
        for number in used:
            self.uses[number] = self.uses.get(number, 0) + 1
        if is_prior:
            self.in_prior.update(dict.fromkeys(used, cells))

    def _valid_ranges(self) -> Array:
        """As (end, input), from the limits that are linear in an input. Others show as invalid columns in a search."""
        ranges = [_ENDS[number.role.domain] for number in self.inputs]
        for formula in (number for number in self.case.constrained if number.operands):
            slopes, nonlinear = self.partials[formula]
            room = [end - as_float(formula.value) for end in _ENDS[formula.role.domain]]
            for number, slope in slopes.items():
                if slope and math.isfinite(slope) and number not in nonlinear:
                    index = self.position[number]
                    low, high = sorted(_tidy(float(self.values[index]), each / slope) for each in room)
                    ranges[index] = max(ranges[index][0], low), min(ranges[index][1], high)
        return np.array(ranges).reshape(-1, 2).T

    def valid_range(self, number: Number) -> list[float]:
        ends: list[float] = self.valid[:, self.position[number]].tolist()
        return ends


def _tidy(start: float, change: float) -> float:
    """Their sum, without the rounding that would leave a limit of 1 at 0.9999999999999999."""
    end = start + change
    nearest = round(end) if math.isfinite(end) else end
    return float(nearest) if abs(end - nearest) <= 4e-16 * abs(start) + 4e-16 * abs(change) else end
